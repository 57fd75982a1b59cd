#pragma once

#include <map>

#include "sim/commands/diagnose/history.hpp"
#include "sim/commands/diagnose/named_row.hpp"

namespace replsim::incident {

/// The rows that tables must have had at a baseline that does not hold them, by the before images and foreign keys of
/// the transactions since. A cell that no image shows is NULL in the model.
class InferredRows {
 public:
  InferredRows() = default;
  InferredRows(const Baseline& baseline, const History& history);

  /// Adds those that the source's tables lack to each server.
  void put_into(World& world) const;
  /// The row, without the cells that are NULL only because nothing shows them.
  NamedRow known_part(TableId table, NamedRow row) const;

  /// The rows that the table had, as far as images show them.
  std::vector<NamedRow> rows_of(TableId table) const;

 private:
  struct Seed {
    bool exists = false;
    NamedRow row;
    std::vector<bool> is_written;  // since the baseline, so that a later image says nothing of it
  };

  void learn(const Rows& event, const SchemaFollower& now);
  void learn_parents(const NamedRow& child, const Store& now);
  /// The cells, as those of the baseline's table. Nothing for a table that was created since.
  std::optional<NamedRow> at_baseline(TableId table, const NamedRow& row) const;
  /// Null unless the row's key is known.
  Seed* seed_for(TableId table, const NamedRow& row, bool exists);

  Store baseline_;
  std::map<std::pair<TableId, Key>, Seed> seeds_;
};

}  // namespace replsim::incident
