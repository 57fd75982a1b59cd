#pragma once

#include <functional>

#include "model/exec/bound_expression.hpp"
#include "model/exec/partitioner.hpp"
#include "model/storage/scan.hpp"

/// How a query will be run. Plans are immutable, so a parked statement shares its plan with its copies.
namespace replsim {

/// The way into one table. It decides both the order of the rows and what is locked.
struct Access {
  struct Bound {
    Node value;
    bool inclusive = false;
  };

  std::size_t index = Table::storage_order;  // into the schema's indexes
  std::vector<std::vector<Node>> equal;      // for each leading part, the values that it may have
  std::optional<Bound> low;                  // these two are on the part after those
  std::optional<Bound> high;
  bool backwards = false;
  bool is_covering = false;  // whether the index has every column that is read
  bool gives_order = false;  // whether the rows come in the order that the query asks for
};

/// An equality by which the rows of an inner table can be looked up, where no index serves.
struct HashJoin {
  Node inner;  // reads only that table
  Node outer;
  EqualityKeys keys;
};

/// The conditions that an outer join of several tables has on one of them.
struct NestGuard {
  std::size_t nest = 0;  // the position of its first table
  std::vector<Node> terms;
  bool closes = false;  // this is its last table, so a row that passes is a match
};

struct Source {
  TableId table = 0;
  SchemaPtr schema;
  std::shared_ptr<const QueryPlan> derived;  // in place of a table
  std::vector<sql::IndexHint> hints;
  PartitionerPtr partitioner;
  PartitionSet partitions;
  std::optional<LockMode> lock;
  ReadMethod::OnConflict on_conflict = ReadMethod::OnConflict::wait;
  std::optional<RowOperation> changed_by;  // where it is the one table of an UPDATE or DELETE
  std::uint64_t columns_read = 0;          // a bit each; the last stands for all from there on
  /// How many tables, from this one on, an outer join fills with NULLs together. Zero if no outer join starts here.
  std::size_t nest_size = 0;
  bool is_optional = false;       // some outer join may fill it with NULLs
  bool is_lateral = false;        // its rows depend on those of the tables before it
  bool leads = false;             // a recursive query reads its own rows first
  std::vector<Node> on;           // what a row must meet to join
  std::vector<NestGuard> guards;  // the innermost nest first
  std::vector<Node> filters;      // what is tested once it has, or once an outer join has made one up
  Access access;
  std::shared_ptr<const HashJoin> hash_join;
};

struct JoinPlan {
  std::vector<Source> sources;       // as written
  std::vector<std::size_t> nesting;  // their positions, from the outermost loop inwards
  std::vector<Node> preconditions;   // conditions that read no table
  /// The const tables of a locking join, if it has several. The optimizer reads and locks their rows while it plans, so
  /// all of them are locked even if one lookup finds no row.
  std::vector<Source> pinned;
};

struct SortKey {
  Node value;
  bool descending = false;
  std::optional<std::size_t> output;  // where it names a column of the result
};

struct AggregatePlan {
  std::string name;
  std::vector<Node> arguments;
  Type type;
  bool distinct = false;
  std::vector<SortKey> order;
  std::string separator;
};

struct WindowPlan {
  struct Bound {
    sql::FrameBound::Kind kind = sql::FrameBound::Kind::current_row;
    std::uint64_t rows = 0;
    std::optional<Node> edge;  // of a RANGE with an offset: the value that it reaches from the current row
  };

  AggregatePlan function;
  std::size_t slot = 0;  // among the row's computed values
  std::vector<SortKey> partition;
  std::vector<SortKey> order;
  bool is_range = true;
  Bound start;
  Bound end;
};

struct SelectPlan {
  JoinPlan join;
  bool is_grouped = false;
  std::vector<Node> group_by;
  std::vector<AggregatePlan> aggregates;
  std::vector<JoinPlan> extremes;  // in place of the join, where each aggregate is the first value of some index
  std::vector<Node> having;
  std::vector<WindowPlan> windows;
  /// Under WITH ROLLUP, the computed values go on with each key, and then with whether each is rolled up.
  bool rolls_up = false;
  std::vector<Node> outputs;
  bool distinct = false;
  std::vector<SortKey> order;
  std::uint64_t offset = 0;
  std::uint64_t limit = ~std::uint64_t{0};
};

struct SetPlan {
  sql::SetOperation::Kind kind;
  bool distinct = true;
  std::shared_ptr<const QueryPlan> left;
  std::shared_ptr<const QueryPlan> right;
};

/// WITH RECURSIVE. Each member is run on the rows that the last round has added.
struct RecursivePlan {
  std::shared_ptr<const QueryPlan> anchor;
  std::vector<std::shared_ptr<const QueryPlan>> members;
  bool distinct = false;
  std::uint64_t offset = 0;
  std::uint64_t limit = ~std::uint64_t{0};
};

/// Rows that come from no table: those of JSON_TABLE, of a system schema, or of a recursive query's last round.
using RowGenerator = std::function<std::vector<Row>(Context&, const Env* outer)>;

struct QueryPlan {
  std::vector<ResultColumn> columns;
  std::variant<SelectPlan, SetPlan, RecursivePlan, RowGenerator> body;
  bool is_volatile = false;
};
using QueryPlanPtr = std::shared_ptr<const QueryPlan>;

}  // namespace replsim
