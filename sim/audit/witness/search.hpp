#pragma once

#include "reports/audit_report.hpp"
#include "sim/audit/witness/script.hpp"

namespace replsim::audit {

struct Shown {
  Witness witness;
  const Doubt* doubt = nullptr;
};

/// Runs scenarios until one bears a doubt out. If it finds none, the statement may still be unsafe.
std::optional<Shown> find_witness(const Trial& trial, const Argument& argument);

}  // namespace replsim::audit
