#pragma once

#include "model/exec/context.hpp"

namespace replsim {

/// The AUTO_INCREMENT values of one statement. InnoDB reserves them in batches and never takes one back, which is
/// where gaps come from. MyISAM and MEMORY count only the rows that are written.
class AutoIncrement {
 public:
  /// `expected_rows` is zero where the statement cannot know, as in INSERT ... SELECT.
  explicit AutoIncrement(std::uint64_t expected_rows = 0) : expected_rows_(expected_rows) {}

  /// Unless innodb_autoinc_lock_mode is 2, a statement that cannot count its rows has the counter to itself.
  [[nodiscard]] bool lock_counter(Context& context, const Table& table) const;
  /// Gives the row a value unless it has its own. Returns the value that it gave, or zero.
  std::uint64_t fill(Context& context, Table& table, std::vector<Value>& row);
  /// The row was not inserted after all, so the next may have its value.
  void give_back() { next_ = before_row_ != 0 ? before_row_ : given_; }

  /// A partitioned table takes back the value of a row that was not inserted.
  void release_unused(Table& table);

 private:
  void reserve(Context& context, Table& table);

  std::uint64_t expected_rows_;
  WideInteger next_ = 0;
  WideInteger reserved_end_ = 0;
  WideInteger before_row_ = 0;
  WideInteger given_ = 0;
  std::uint64_t rows_left_ = 0;
  unsigned reservations_ = 0;
};

}  // namespace replsim
