#pragma once

#include "sim/commands/diagnose/recovery.hpp"

namespace replsim::incident {

struct LinkFindings {
  ReplicaDiagnosis diagnosis;
  Repair repair;
  std::optional<std::string> scenario;  // that reproduces its fault
};

struct LinkTask {
  const GivenLink& link;
  Baselines& baselines;
  const Repair& upstream;  // of the link's source, if that is a replica too
  bool wants_scenario = false;
};

/// Adds its doubts and notes to the report.
LinkFindings diagnose_link(const LinkTask& task, IncidentReport& report);

}  // namespace replsim::incident
