#pragma once

#include "reports/audit/report.hpp"
#include "sim/commands/audit/witness/script.hpp"

namespace replsim::audit {

struct Shown {
  Witness witness;
  const NondeterminismRisk* risk = nullptr;
};

/// Runs scenarios until one bears a risk out. If it finds none, the statement may still be unsafe.
std::optional<Shown> find_witness(const Trial& trial, const Argument& argument);

}  // namespace replsim::audit
