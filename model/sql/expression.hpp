#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

/// The syntax tree of expressions and queries. Each `source` views the text of the statement, which outlives the tree.
namespace replsim::sql {

/// SQL text that keeps its buffer alive. The buffer may be a whole script.
struct Text {
  std::shared_ptr<const std::string> buffer;
  std::string_view view;

  static Text of(std::string sql) {
    auto owned = std::make_shared<const std::string>(std::move(sql));
    return {owned, *owned};
  }
};

/// The name of a table, view, trigger or routine. An empty database means the current one.
struct ObjectName {
  std::string database;
  std::string name;

  auto operator<=>(const ObjectName&) const = default;  // NOLINT(modernize-use-nullptr): clang 14 misreads it
  std::string qualified() const { return database + '.' + name; }
};

struct TypeSpec {
  std::string name;  // in lower case
  std::optional<std::uint32_t> length;
  std::optional<std::uint32_t> scale;
  bool is_unsigned = false;
  bool zerofill = false;
  bool binary_collation = false;
  std::vector<std::string> members;
  std::string charset;
  std::string collation;
  std::string_view source;
};

struct Expr;
struct OrderItem;
struct Query;
struct Window;
using QueryPtr = std::shared_ptr<const Query>;

struct Literal {
  enum class Kind : std::uint8_t { null, boolean, integer, decimal, real, string, bytes, date, time, timestamp };
  Kind kind = Kind::null;
  std::string text;
  std::string charset;                // the introducer, as in _latin1'a'
  std::optional<std::uint32_t> slot;  // among the literals of its statement's Shape
};

struct ColumnRef {
  ObjectName table;
  std::string name;
};

/// `*` or `t.*`
struct Star {
  ObjectName table;
};

struct UserVariable {
  std::string name;  // in lower case
};

enum class VariableScope : std::uint8_t { unspecified, session, global };

struct SystemVariable {
  VariableScope scope = VariableScope::unspecified;
  std::string name;  // in lower case
};

/// A routine's parameter or declared variable.
struct LocalVariable {
  std::size_t slot = 0;
  bool operator==(const LocalVariable&) const = default;
};

/// NEW.name or OLD.name
struct TriggerColumn {
  bool is_new = false;
  std::string name;
  bool operator==(const TriggerColumn&) const = default;
};

struct Parameter {
  std::size_t index = 0;
  bool operator==(const Parameter&) const = default;
};

/// The keyword DEFAULT in place of a value.
struct Default {};

/// A function call. Operators are calls too, under names such as "+" and "is null".
struct Call {
  ObjectName function;  // the name in lower case
  std::vector<Expr> arguments;
};

bool is_operator(std::string_view name);
bool is_aggregate(std::string_view name);

struct Aggregate {
  std::string name;
  std::vector<Expr> arguments;  // none for COUNT(*)
  bool distinct = false;
  std::vector<OrderItem> order;
  std::string separator = ",";
};

/// A ranking function, or an aggregate, with OVER.
struct WindowCall {
  std::string name;
  std::vector<Expr> arguments;
  bool distinct = false;
  std::shared_ptr<const Window> window;
};

/// NEXT VALUE FOR, PREVIOUS VALUE FOR and SETVAL().
struct SequenceCall {
  enum class Kind : std::uint8_t { next, previous, set };
  Kind kind = Kind::next;
  ObjectName sequence;
  std::vector<Expr> arguments;
};

struct Subquery {
  enum class Kind : std::uint8_t { scalar, exists, any, all };
  Kind kind = Kind::scalar;
  QueryPtr query;
  std::string comparison;      // for ANY and ALL; IN is "=" ANY
  std::vector<Expr> operands;  // what is compared with each row
};

struct Cast {
  std::vector<Expr> operand;
  std::shared_ptr<const TypeSpec> type;
};

struct Expr {
  std::variant<Literal, ColumnRef, Star, UserVariable, SystemVariable, LocalVariable, TriggerColumn, Parameter, Default,
               Call, Aggregate, WindowCall, SequenceCall, Subquery, Cast>
      node;
  std::string_view source;

  template <typename Node>
  const Node* as() const {
    return std::get_if<Node>(&node);
  }
};

struct OrderItem {
  Expr expression;
  bool descending = false;
};

struct FrameBound {
  enum class Kind : std::uint8_t { unbounded_preceding, preceding, current_row, following, unbounded_following };
  Kind kind = Kind::current_row;
  std::optional<Expr> offset;
  std::optional<Expr> unit;  // of an INTERVAL
};

struct WindowFrame {
  bool is_range = true;
  FrameBound start{FrameBound::Kind::unbounded_preceding};
  FrameBound end;
};

/// What it takes from a named window has been copied in.
struct Window {
  std::vector<Expr> partition;
  std::vector<OrderItem> order;
  std::optional<WindowFrame> frame;
};

struct JsonColumn {
  enum class Kind : std::uint8_t { ordinality, value, exists, nested };
  /// ON EMPTY or ON ERROR.
  struct Fallback {
    bool fails = false;
    std::optional<std::string> text;  // none for NULL
  };

  Kind kind = Kind::value;
  std::string name;
  TypeSpec type;
  std::string path;
  Fallback on_empty;
  Fallback on_error;
  std::vector<JsonColumn> nested;
};

struct JsonTable {
  Expr document;
  JsonColumn root;  // a nested one, with the path of the rows
};

/// FOR SYSTEM_TIME, and the BEFORE of DELETE HISTORY.
struct SystemTime {
  enum class Kind : std::uint8_t { as_of, from_to, between, all, history };
  Kind kind = Kind::all;
  std::vector<Expr> moments;
};

struct Limit {
  Expr count;
  std::optional<Expr> offset;
};

struct IndexHint {
  enum class Kind : std::uint8_t { use, ignore };
  Kind kind = Kind::use;
  std::vector<std::string> indexes;
};

/// One table of a FROM clause, or a group of them, with the way it joins those before it.
struct TableRef {
  enum class Join : std::uint8_t { inner, left, right };
  /// Of a table of WITH RECURSIVE: whether this is a use of it, or its query's reference to its own rows.
  enum class Recursion : std::uint8_t { none, use, self_reference };
  ObjectName name;
  QueryPtr derived;
  std::string alias;
  std::vector<std::string> column_names;
  std::vector<IndexHint> hints;
  std::vector<std::string> partitions;
  Join join = Join::inner;
  bool natural = false;
  std::vector<std::string> using_columns;
  std::shared_ptr<const Expr> on;
  std::string_view source;
  std::vector<TableRef> group;  // in place of a table, where parentheses matter
  std::shared_ptr<const JsonTable> json_table;
  std::shared_ptr<const SystemTime> system_time;
  Recursion recursion = Recursion::none;
  bool is_lateral = false;

  /// Whether it names a table or view.
  bool is_named() const { return !derived && !json_table && group.empty() && recursion == Recursion::none; }
};

/// The tables themselves, taken out of their groups.
std::vector<const TableRef*> tables_in(std::span<const TableRef> from);

struct SelectItem {
  Expr expression;
  std::string alias;
  bool has_empty_alias = false;  // AS ''
};

enum class OnLocked : std::uint8_t { wait, fail, skip };
enum class RowLocking : std::uint8_t { none, shared, exclusive };

struct Select {
  bool distinct = false;
  std::vector<SelectItem> items;
  std::vector<TableRef> from;
  std::optional<Expr> where;
  std::vector<Expr> group_by;
  std::optional<Expr> having;
  RowLocking locking = RowLocking::none;
  OnLocked on_locked = OnLocked::wait;
  bool with_rollup = false;
};

struct SetOperation {
  enum class Kind : std::uint8_t { unite, intersect, except };
  Kind kind = Kind::unite;
  bool distinct = true;
  QueryPtr left;
  QueryPtr right;
};

struct Query {
  std::variant<Select, SetOperation> body;
  std::vector<OrderItem> order;
  std::optional<Limit> limit;
  bool counts_found_rows = false;
};

}  // namespace replsim::sql
