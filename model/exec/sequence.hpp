#pragma once

#include <span>

#include "model/exec/context.hpp"

/// MariaDB's sequences. One is a table of one row, which is written and logged each time a cache of values is taken.
namespace replsim {

/// The row.
struct SequenceRow {
  std::int64_t next_not_cached = 1;
  std::int64_t minimum = 1;
  std::int64_t maximum = 1;
  std::int64_t start = 1;
  std::int64_t increment = 1;
  std::int64_t cache = 0;
  bool cycles = false;
  std::int64_t round = 0;

  static SequenceRow of(std::span<const Value> row);
  static SequenceRow of(const Table& sequence);
  Row to_row() const;
  /// Raises 4085 if its values contradict each other.
  void check(const ObjectName& name) const;
};

/// Raises the server's error if there is none of that name.
Table& find_sequence(const Context& context, const ObjectName& name);
Value use_sequence(Context& context, sql::SequenceCall::Kind kind, TableId sequence, std::span<const Value> arguments);
/// Replaces its row, without logging that, and drops the values that were cached.
void store_sequence(Context& context, Table& sequence, const Row& row);

}  // namespace replsim
