#pragma once

#include "model/exec/bound_expression.hpp"
#include "model/exec/frame.hpp"
#include "model/exec/partitioner.hpp"

namespace replsim {

/// A table that a statement changes, with its defaults, generated columns and checks bound.
class Target {
 public:
  Target(Context& context, const Table& table);

  TableId id() const { return id_; }
  const TableSchema& schema() const { return *schema_; }
  const SchemaPtr& shared_schema() const { return schema_; }

  /// Converts the value and puts it in the row.
  void put(Context& context, std::vector<Value>& row, std::size_t column, const Value& value) const;
  /// Likewise for a value that a statement gives, which a column that the server sets does not take.
  void put_given(Context& context, std::vector<Value>& row, std::size_t column, const Value& value) const;
  void put_now(Context& context, std::vector<Value>& row, std::size_t column) const;
  /// The column's default. One that has none gets its type's zero.
  void put_default(Context& context, std::vector<Value>& row, std::size_t column) const;
  /// Warns, or fails in strict mode, if the column has no default to fall back on.
  void check_has_default(Context& context, std::size_t column) const;
  void generate(Context& context, std::vector<Value>& row) const;
  /// Fails, or warns and puts the type's zero, if a NOT NULL column holds NULL.
  void check_null(Context& context, std::vector<Value>& row, std::size_t column) const;
  void check_nulls(Context& context, std::vector<Value>& row) const;
  void check_constraints(Context& context, std::span<const Value> row) const;
  /// Whether the table has a place for the finished row: a partition, and room in a page.
  void check_place(Context& context, std::span<const Value> row) const;
  bool has_trigger(RowOperation operation) const;

  ColumnSet written;
  /// Of an upsert's update, whose after image has the columns of its insert too.
  std::optional<ColumnSet> logged;
  bool null_always_fails = false;  // as in a single-row INSERT, whatever sql_mode says
  bool is_being_created = false;   // by CREATE ... SELECT, whose columns hold whatever its query gives
  std::vector<Node> view_checks;
  PartitionSet partitions;  // that the statement has named

 private:
  TableId id_;
  SchemaPtr schema_;
  PartitionerPtr partitioner_;
  std::map<std::size_t, Node> expressions_;  // of defaults and generated columns
  std::vector<std::pair<std::string, Node>> checks_;
};

struct ColumnAssignment {
  std::size_t column = 0;
  std::optional<Node> value;  // none for DEFAULT
};

/// Fails if the release does not let a statement give that column a value at all.
void check_can_be_given(const Context& context, const Column& column);

/// Runs assignments from left to right. `env` reads `row`, so each sees those before it.
void run_assignments(const Target& target, std::span<const ColumnAssignment> assignments, std::vector<Value>& row,
                     const Env& env);

/// Adds the default expressions that the assignments ask for with DEFAULT.
void add_defaults_used(const Target& target, std::span<const ColumnAssignment> assignments,
                       std::vector<sql::StoredExprPtr>& defaults);

/// Under IGNORE these errors skip the row.
bool is_ignorable(ErrorCode code);

/// A place in the list of a table's triggers.
class TriggerCursor {
 public:
  /// The next trigger to run, or null after the last. It takes back the NEW row that the one before left.
  FramePtr next(Context& context, const Target& target, sql::TriggerTiming timing, RowOperation operation,
                const Row& old_row, std::vector<Value>& new_row);

 private:
  std::size_t next_ = 0;
  bool running_ = false;
};

/// The update or deletion of one row, with its triggers.
class RowEdit {
 public:
  /// `values` is the row after the statement's assignments; none to delete it.
  RowEdit(Key record_key, Row old_row, std::vector<Value> values = {})
      : record_key_(std::move(record_key)),
        old_row_(std::move(old_row)),
        values_(std::move(values)),
        operation_(values_.empty() ? RowOperation::erase : RowOperation::update) {}

  /// Gives a trigger to run, or null when it is done.
  FramePtr resume(Context& context, const Target& target, bool ignore);
  /// As every check of a unique key does in ON DUPLICATE KEY UPDATE.
  void lock_duplicates_exclusively() { duplicate_lock_ = LockMode::exclusive; }
  bool changed() const { return changed_; }
  /// As it now is or, if it is deleted, as it was.
  std::span<const Value> row() const { return values_.empty() ? std::span<const Value>(old_row_) : values_; }

 private:
  enum class Phase : std::uint8_t { before_triggers, store, after_triggers };

  void store(Context& context, const Target& target);
  bool finish_row(Context& context, const Target& target);

  Key record_key_;
  Row old_row_;
  std::vector<Value> values_;
  RowOperation operation_;
  TriggerCursor triggers_;
  Phase phase_ = Phase::before_triggers;
  LockMode duplicate_lock_ = LockMode::shared;
  bool changed_ = false;
};

}  // namespace replsim
