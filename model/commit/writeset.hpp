#pragma once

#include "model/binlog/event.hpp"

namespace replsim {

/// The hashes of the unique keys that a transaction's rows have had, and of the parent keys that they refer to.
struct Writeset {
  std::vector<std::uint64_t> keys;
  /// A table had no primary key. The transaction then keeps to commit order, but holds up no later one, since any that
  /// uses the table does the same.
  bool has_missing_keys = false;
};

/// Returns the transaction's write set for WRITESET dependency tracking. Returns nullopt if the transaction has a
/// statement-format event or changes the parent table of a foreign key, since its keys then miss some conflicts.
std::optional<Writeset> writeset_of(const Group& group, const Store& store);

}  // namespace replsim
