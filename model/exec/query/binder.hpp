#pragma once

#include <functional>

#include "model/exec/query/annotations.hpp"
#include "model/exec/query/plan.hpp"

/// Resolves the names in a statement against the server as it is now, and opens its tables.
namespace replsim {

struct NamedNode {
  std::string name;
  Node node;
};

/// Something with columns in a FROM clause: a table, a derived table, or a view merged into the query.
struct Relation {
  ObjectName name;  // its alias, if it has one
  SchemaPtr schema;
  std::uint32_t source = 0;              // where there is a schema
  std::vector<NamedNode> columns;        // where there is none
  std::vector<std::string> merged_away;  // by USING, in favour of an earlier relation's column
  bool needs_qualifier = false;
  std::optional<const sql::TableRef*> reference;  // that it stands for, in Annotations
  std::vector<std::string> unmodelled_columns;    // of a system table, in capitals: NULL in *, and refused by name
  bool is_system_view = false;
};

/// An outer join whose optional side is several tables.
struct Nest {
  std::size_t first = 0;
  std::size_t last = 0;
  std::vector<Node> conditions;
};

/// One level of query while it is being bound.
struct Block {
  JoinPlan join;
  std::vector<Node> conditions;
  std::vector<Node> view_checks;  // WITH CHECK OPTION
  std::vector<AggregatePlan> aggregates;
  std::vector<WindowPlan> windows;
  std::vector<Nest> nests;  // each after those inside it
  bool allows_aggregates = false;
  bool allows_windows = false;
  std::uint64_t read_by_subqueries = 0;  // a bit for each source
  std::size_t outer_reads = 0;
  bool is_volatile = false;
};

struct Scope {
  Block& block;
  Scope* outer = nullptr;
  std::vector<Relation> relations;
  std::span<const NamedNode> aliases;   // of the select list, where the clause may use them
  const sql::Select* select = nullptr;  // that has them
  bool prefers_aliases = false;
  std::optional<std::uint32_t> inserted_source;  // what VALUES(column) reads
  std::function<Node(const sql::Expr&)> last_resort;
};

class Binder {
 public:
  /// `lock` is what reading a table takes, where the query itself asks for none.
  explicit Binder(Context& context, std::optional<LockMode> lock = std::nullopt) : context_(context), lock_(lock) {}

  Context& context() const { return context_; }
  /// Names without a database are then looked up there, and not in the session's.
  void set_home(std::string database) { home_ = std::move(database); }
  ObjectName resolve(ObjectName name) const;

  Node bind(const sql::Expr& expression, Scope& scope);
  /// The value for a column of that type.
  Node bind_assigned(const sql::Expr& value, const Type& column, Scope& scope);
  /// An expression that reads no table but through subqueries.
  Value evaluate_alone(const sql::Expr& expression);
  Node bind_column(const sql::ColumnRef& column, Scope& scope, const sql::Expr* written = nullptr);
  /// Adds each of the terms that AND joins.
  void bind_condition(const sql::Expr& condition, Scope& scope, std::vector<Node>& terms);
  std::vector<SortKey> bind_order(std::span<const sql::OrderItem> order, Scope& scope);
  std::uint64_t bind_count(const sql::Expr& count);
  Node call(std::string_view function, std::vector<Node> arguments) const;

  void bind_from(std::span<const sql::TableRef> tables, Scope& scope);
  /// The tables of a statement that changes rows. A view's ORDER BY does not keep it from being changed.
  void bind_targets(std::span<const sql::TableRef> tables, Scope& scope);
  std::vector<NamedNode> bind_items(std::span<const sql::SelectItem> items, Scope& scope);
  QueryPlanPtr bind_query(const sql::Query& query, Scope* outer = nullptr);
  /// For a query that is one SELECT. It gives the `borrowed` values after its own.
  QueryPlanPtr bind_select(const sql::Query& query, Scope* outer, std::span<const sql::Expr* const> borrowed = {});

  bool is_read_by_subquery(const Table& target) const {
    return std::ranges::count(read_by_subqueries_, target.id()) > 0;
  }
  /// Raises 1093 if a subquery reads this table other than through a derived table.
  void check_not_read_by_subquery(const Table& target) const;

 private:
  Node bind_call(const sql::Call& call, std::string_view source, Scope& scope);
  Node bind_stored_call(const sql::Call& call, std::string_view source, Scope& scope);
  Node bind_column_function(const sql::Call& call, Scope& scope);
  Node bind_aggregate(const sql::Aggregate& aggregate, Scope& scope);
  Node bind_subquery(const sql::Subquery& subquery, Scope& scope);
  std::vector<Node> bind_all(std::span<const sql::Expr> expressions, Scope& scope);

  // In bind_window.cpp.
  Node bind_window(const sql::WindowCall& call, Scope& scope);
  WindowPlan::Bound bind_frame_bound(const sql::FrameBound& bound, const WindowPlan& window, Scope& scope);
  Node bind_sequence(const sql::SequenceCall& call, Scope& scope);

  /// Where the tables of an operand stand.
  struct Operand {
    std::vector<Node>& conditions;  // that its rows must meet
    bool is_optional = false;
  };
  void add_joins(std::span<const sql::TableRef> tables, Operand within, Scope& scope);
  /// `joint` has the kind of join and its condition. The left operand's relations are those from `left` on.
  void add_join(const sql::TableRef& table, const sql::TableRef& joint, std::size_t left, Operand within, Scope& scope);
  void add_table(const sql::TableRef& table, Operand within, Scope& scope);
  void add_relation(const sql::TableRef& table, Operand within, Scope& scope);
  void add_view(const View& view, const sql::TableRef& table, bool is_optional, Scope& scope);
  void add_derived(const sql::TableRef& table, ObjectName name, Scope& scope);

  void join_using(const sql::TableRef& joint, std::span<Relation> left, std::span<Relation> right, Block& block,
                  std::vector<Node>& terms) const;
  // In recursion.cpp.
  QueryPlanPtr bind_recursive(const sql::TableRef& table, Scope* outer);
  QueryPlanPtr bind_self_reference(const sql::TableRef& table) const;

  std::optional<std::size_t> named_output(const sql::Expr& expression, const Scope& scope) const;
  QueryPlanPtr bind_set_operation(const sql::Query& query, Scope* outer);

  Context& context_;
  std::optional<LockMode> lock_;
  TableHold hold_ = TableHold::reading;  // for the tables of the FROM clause that is being bound
  std::string home_;                     // the database for bare names in the text of a view or default
  const std::vector<ResultColumn>* recursive_columns_ = nullptr;  // while the members of a recursive query are bound
  std::vector<const View*> open_views_;
  std::vector<TableId> read_by_subqueries_;
  const Block* target_block_ = nullptr;
  const sql::Expr* assigned_ = nullptr;  // the variable on the left of the last :=
  std::size_t subquery_depth_ = 0;
  std::size_t derived_depth_ = 0;
};

/// A column of a relation by name, or nothing.
std::optional<Node> find_column(const Relation& relation, std::string_view name, Block& block);
/// Where that column is, for a relation that has it.
Annotations::Column place_of(const Relation& relation, std::string_view name);
std::vector<std::string> visible_columns(const Relation& relation);
/// Adds a table whose rows the plan gives. `columns` are in place of the plan's names.
void add_planned(const QueryPlanPtr& plan, ObjectName name, std::span<const std::string> columns, Scope& scope);
Node read_of(std::uint32_t source, std::size_t column, const Type& type);
Value literal_value(const sql::Literal& literal, std::string_view source, const Context& context);

/// Binds a default, generated column or check. The table's row is source 0.
Node bind_stored(Context& context, const sql::StoredExpr& expression, const SchemaPtr& schema);

}  // namespace replsim
