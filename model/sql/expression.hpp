#pragma once

#include <cstdint>
#include <memory>
#include <optional>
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

struct Aggregate {
  std::string name;
  std::vector<Expr> arguments;  // none for COUNT(*)
  bool distinct = false;
  std::vector<OrderItem> order;
  std::string separator = ",";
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
               Call, Aggregate, Subquery, Cast>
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

struct Limit {
  Expr count;
  std::optional<Expr> offset;
};

struct IndexHint {
  enum class Kind : std::uint8_t { use, ignore };
  Kind kind = Kind::use;
  std::vector<std::string> indexes;
};

/// One table of a FROM clause, with the way it joins those before it.
struct TableRef {
  enum class Join : std::uint8_t { inner, left, right };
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
};

struct SelectItem {
  Expr expression;
  std::string alias;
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
