#pragma once

#include <algorithm>
#include <map>
#include <vector>

#include "sim/commands/diagnose/named_row.hpp"

namespace replsim::incident {

/// A row that is on one server alone, or on both with other values. A row that is not there is empty.
struct RowDifference {
  Key key;
  Row source;
  Row replica;
};

struct TableDifference {
  ObjectName name;  // on the replica
  TableId id = 0;   // on the source
  SchemaPtr source;
  SchemaPtr replica;                     // null if it lacks the table
  std::vector<std::string> alterations;  // the statements that give it the source's definition
  std::vector<RowDifference> rows;       // in the columns that both have, by their keys

  bool has_row(const Key& key) const { return std::ranges::binary_search(rows, key, {}, &RowDifference::key); }
};

/// The source's tables that the replica's filter keeps, and that differ there. A table of the replica's own does not
/// count, and nor does an index that is not unique.
std::vector<TableDifference> differences_between(const Store& source, const Store& replica,
                                                 const ReplicaFilter& filter = {});
bool is_same_cell(const Value& one, const Value& other);

struct TableChange {
  TableId table = 0;
  SchemaPtr schema;  // at the time
  Change change;

  /// Of the row before the change and after it.
  std::vector<Key> keys() const;
};
using ChangesByStep = std::map<StepId, std::vector<TableChange>>;

/// The changes since the baseline, to the tables that the store still has. A step that defined one has an entry too,
/// with neither a row before nor a row after.
ChangesByStep changes_in(const Store& store);

}  // namespace replsim::incident
