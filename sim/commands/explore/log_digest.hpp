#pragma once

#include "model/base/fingerprint.hpp"
#include "model/binlog/binlog.hpp"

namespace replsim {

/// Stands for a binary log in the identity of a search's state. It has the GTIDs of all groups, and the contents of
/// only those that may still be read.
class LogDigest {
 public:
  /// Takes in the groups that are new, and forgets the contents of those before `first_needed`.
  void update(const Binlog& log, std::size_t first_needed, bool with_dependencies, StateWriter& scratch);
  /// How many groups it has taken in.
  std::size_t size() const { return end_; }
  void write_state(StateWriter& out) const { out.add(first_, end_, contents_, gtids_); }

 private:
  std::size_t first_ = 0;
  std::size_t end_ = 0;
  Fingerprint contents_;  // a sum, so that a group can be taken out again
  Fingerprint gtids_;
};

}  // namespace replsim
