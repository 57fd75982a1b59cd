#pragma once

#include "model/exec/query/plan.hpp"

namespace replsim {

/// One row from each source, with where each is stored.
struct Tuple {
  std::vector<Row> rows;
  std::vector<Key> record_keys;

  std::vector<const Value*> pointers() const;
};

/// A position in the nested loops of a join. It is a value, so a statement can be parked in mid-scan.
class JoinCursor {
 public:
  explicit JoinCursor(const JoinPlan& plan) : levels_(plan.sources.size()), rows_(plan.sources.size()) {}

  /// Moves to the next combination of rows that meets the conditions.
  bool next(const JoinPlan& plan, Context& context, const Env* outer);

  std::span<const Value* const> rows() const { return rows_; }
  const Row& row(std::size_t source) const { return levels_[source].row; }
  const Key& record_key(std::size_t source) const { return levels_[source].record_key(); }
  Tuple tuple() const;

 private:
  struct Level {
    bool is_open = false;
    bool has_matched = false;
    std::optional<Scan> scan;
    std::shared_ptr<const std::vector<Row>> derived;
    std::shared_ptr<const std::vector<std::pair<Row, Key>>> by_partition;  // all that the scan found
    std::size_t next_held = 0;                                             // of either
    Row row;

    const Key& record_key() const {
      return by_partition && next_held > 0 ? (*by_partition)[next_held - 1].second : scan->record_key();
    }
  };

  bool advance(const Source& source, std::size_t position, const Env& env);
  static void open(const Source& source, Level& level, const Env& env);
  static void read_partitions(const Source& source, Level& level, const Env& env);
  Row read(const Source& source, std::size_t position, const Env& env);

  std::vector<Level> levels_;
  std::vector<const Value*> rows_;  // into the immutable rows that `levels_` holds
  std::size_t depth_ = 0;
  bool started_ = false;
  bool finished_ = false;
};

}  // namespace replsim
