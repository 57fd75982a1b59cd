#pragma once

#include <unordered_map>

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
  /// Rows that have been read already, each with its record key.
  using HeldRows = std::vector<std::pair<Row, Key>>;
  /// An inner table's rows by the key of their join column, in the order in which they were read.
  using HashTable = std::unordered_map<Key, std::shared_ptr<HeldRows>>;

  /// Of a later table in a nest that is being filled with NULLs: whether the loops have yet to pass it, or to come
  /// back.
  enum class Fill : std::uint8_t { none, ahead, behind };

  struct Level {
    Fill fill = Fill::none;
    bool is_open = false;
    bool has_matched = false;
    std::size_t rows_read = 0;  // since it was opened
    std::optional<Scan> scan;
    std::shared_ptr<const HeldRows> derived;
    std::shared_ptr<const HashTable> hashed;
    std::shared_ptr<const HeldRows> held;  // what it goes through in place of the scan
    bool is_unhashable = false;
    Row row;

    const Key& record_key() const { return held && row ? (*held)[rows_read - 1].second : scan->record_key(); }
  };

  bool advance(const JoinPlan& plan, std::size_t position, const Env& env);
  bool passes(std::span<const NestGuard> guards, const Source& source, const Env& env);
  bool fill_with_nulls(const JoinPlan& plan, std::size_t position, const Env& env);
  static void open(const Source& source, std::size_t position, Level& level, const Env& env);
  static void build_hash_table(const Source& source, std::size_t position, Level& level, const Env& env);
  static bool look_up(const Source& source, Level& level, const Env& env);
  static void read_partitions(const Source& source, Level& level, const Env& env);
  Row read(const Source& source, std::size_t position, const Env& env);

  std::vector<Level> levels_;
  std::vector<const Value*> rows_;  // into the immutable rows that `levels_` holds
  std::size_t depth_ = 0;
  bool started_ = false;
  bool finished_ = false;
};

}  // namespace replsim
