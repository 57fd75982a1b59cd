#pragma once

#include "sim/audit/proof/argument.hpp"
#include "sim/audit/witness/wishes.hpp"

namespace replsim::audit {

/// Something that may be so of a sound replica, or happen beside the statement, and that may bring a doubt out.
struct Twist {
  std::string rests_on;
  std::vector<std::string> on_replica;  // statements that it runs outside its log
  std::string before;                   // these two are lines of the scenario, around the statement
  std::string after;
  bool loads_in_reverse = false;  // the replica was given the rows in the other order
  bool is_forced = false;
};

/// Those that a real server can act out come first.
std::vector<Twist> twists_for(Doubt::Kind doubt, const Outline& outline, const Wishes& wishes);

}  // namespace replsim::audit
