#pragma once

#include "model/binlog/event.hpp"
#include "model/exec/context.hpp"

/// Row events carry columns by position, and values as bytes: without names, signedness or character sets.
namespace replsim {

/// Which of an event's columns go to which of the replica's. A generated primary key that only one side has is left
/// out.
class ColumnMap {
 public:
  ColumnMap(const TableMap& source, const TableSchema& replica, const Policy& policy);

  /// These take a column of the replica's table.
  bool has(std::size_t column) const { return first_ <= column && column < end_; }
  std::size_t source_of(std::size_t column) const { return column - first_ + source_first_; }
  std::size_t first() const { return first_; }
  std::size_t end() const { return end_; }

 private:
  std::size_t source_first_ = 0;
  std::size_t first_ = 0;
  std::size_t end_ = 0;
};

/// Raises the applier's error unless replica_type_conversions lets each column of the source's table into the
/// replica's.
void check_column_types(const TableMap& source, const TableSchema& replica, const Instance& server);

/// Raises the applier's error if it would misread a DATETIME, TIMESTAMP or TIME whose fraction has another size here.
void check_fractions(const Rows& event, const TableSchema& replica, const Policy& policy);

/// The integer that the replica takes the source's bytes for, before it is fitted to its own column.
Value read_integer(const Value& value, const Type& source, const Type& replica, const Instance& server);

/// What the replica's column makes of the bytes that the source's column wrote.
Value reinterpret(const Value& value, const Type& source, const Type& replica, const Instance& server);

}  // namespace replsim
