#pragma once

#include <unordered_set>

#include "sim/commands/diagnose/baseline.hpp"

namespace replsim::incident {

/// The rows of a large log that can bear on a fault: those that some chosen transactions change, with their parents by
/// foreign key, and the children of those that they delete. Rows are known by a hash of their table and primary key.
class RowSlice {
 public:
  /// `schemas` has the definitions that were in force for the group.
  void add(const Group& group, const Store& schemas);
  bool empty() const { return keys_.empty(); }
  /// A RowChooser. A row that it keeps is followed from then on, under its new key too.
  void choose(RowCursor& rows, const Store& schemas, const std::function<void()>& keep_row);

 private:
  std::unordered_set<std::uint64_t> keys_;
  std::unordered_set<std::uint64_t> deleted_;
};

}  // namespace replsim::incident
