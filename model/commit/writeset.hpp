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

/// Nothing where keys cannot show what the group changed: it has a statement, or changes a foreign key's parent table.
std::optional<Writeset> writeset_of(const Group& group, const Store& store);

}  // namespace replsim
