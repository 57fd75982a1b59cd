#pragma once

#include "sim/commands/audit/proof/nondeterminism.hpp"
#include "sim/commands/audit/witness/row_constraints.hpp"

namespace replsim::audit {

/// A legitimate difference on the replica, such as an extra index, or an event around the statement, that may make an
/// unsafe statement give different results on the source and the replica.
struct Perturbation {
  std::string rests_on;
  std::vector<std::string> on_replica;  // statements that it runs outside its log
  std::string before;                   // these two are lines of the scenario, around the statement
  std::string after;
  bool loads_in_reverse = false;  // the replica was given the rows in the other order
  bool is_forced = false;
};

/// Those that a real server can act out come first.
std::vector<Perturbation> perturbations_for(NondeterminismRisk::Kind risk, const Outline& outline,
                                            const RowConstraints& row_constraints);

}  // namespace replsim::audit
