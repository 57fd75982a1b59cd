#pragma once

#include "sim/check/replication_link.hpp"

/// Compares the rows of one table on two servers, and finds in its history where they parted.
namespace replsim {

/// The same table on a source and a replica, seen through the columns that both have.
class TablePair {
 public:
  /// `others` are the tables of other sources that feed the same one, and so account for some of its rows.
  TablePair(const Server& from, const Table& source, const Server& to, const Table& replica,
            std::span<const Feed> others = {});
  TablePair(const Link& link, const Table& source, const Table& replica, std::span<const Feed> others = {})
      : TablePair(link.source, source, link.replica, replica, others) {}

  /// Nothing if they hold the same rows.
  std::optional<Difference> difference() const;

  /// For each committed row of one side, whether the other lacks it.
  std::vector<bool> unmatched(bool on_source) const;

  /// The step from which the rows that differ now have differed, and what each server did to them in it.
  struct DivergencePoint {
    StepId step = 0;
    std::optional<Provenance> on_source;
    std::optional<Provenance> on_replica;
  };
  std::optional<DivergencePoint> divergence() const;
  /// Likewise for the rows that a step changed on the source, as they were before it.
  std::optional<DivergencePoint> divergence_before(StepId step) const;
  /// For the rows that differ now, returns the step at which they diverged, followed by each later step that changed
  /// them differently on the source and the replica.
  std::vector<DivergencePoint> unequal_steps() const;

  /// Whether the histories account for the whole difference, as they do unless they have been trimmed.
  bool is_explained_by_history() const;

 private:
  struct Side {
    const Store& store;
    const Table& table;
    std::vector<std::uint32_t> column_ids;
  };
  using Cells = Difference::Cells;

  static std::vector<std::optional<std::size_t>> positions(const Side& side, const TableSchema& schema);
  static Cells project(const Row& row, std::span<const std::optional<std::size_t>> positions);
  Cells key_of(const Cells& cells) const;
  bool counts(const Row& row, const TableSchema& schema) const {
    return row && (has_shared_history_ || schema.is_current(row));
  }
  bool are_plainly_equal() const;
  /// Calls `visit(on_source, cause, cells, count)` for each row that a change took away or put there.
  template <typename Visit>
  void for_each_change(Visit visit) const;
  std::vector<DivergencePoint> unequal_steps(const std::set<Cells>& keys, StepId end) const;
  /// Positive for rows that the source has more of, and negative for the replica's.
  std::map<Cells, int> surplus() const;

  std::array<Side, 2> sides_;
  std::span<const Feed> others_;
  bool has_shared_history_;  // both are system-versioned; otherwise only current rows count
  std::vector<std::string> columns_;
  std::vector<std::size_t> key_;  // into `columns_`; empty without a primary key
};

}  // namespace replsim
