#pragma once

#include "model/exec/context.hpp"
#include "model/value/compare.hpp"

/// Expressions once their names are resolved and their types known.
namespace replsim {

struct Function;
struct ConstantList;

struct Node {
  struct ColumnRead {
    std::uint32_t depth = 0;  // how many queries out
    std::uint32_t source = 0;
    std::uint32_t column = 0;
    bool operator==(const ColumnRead&) const = default;
  };
  /// A literal, a routine's variable or a parameter, in a plan that can be run again with another value for it.
  struct Slot {
    std::uint32_t index = 0;
  };
  struct UserVariableRead {
    std::string name;
  };
  struct AggregateRead {
    std::size_t index = 0;
  };
  /// What is worked out for each row once the rows are grouped: a window function, or a key of a ROLLUP.
  struct ComputedRead {
    std::size_t index = 0;
  };
  struct SequenceUse {
    sql::SequenceCall::Kind kind = sql::SequenceCall::Kind::next;
    TableId sequence = 0;
  };
  struct BuiltIn {
    const Function* function = nullptr;
    std::shared_ptr<const void> identity;      // tells apart calls that keep state, such as RAND(1)
    std::shared_ptr<const ConstantList> list;  // of an IN whose many constants can be looked up
    bool is_silent = false;                    // its text is read as a number without a warning
  };
  /// The arguments are what each row is compared with.
  struct Subquery {
    sql::Subquery::Kind kind;
    std::shared_ptr<const QueryPlan> plan;
    const Function* comparison = nullptr;
    bool runs_once = false;
  };
  struct Cast {};

  std::variant<Value, Slot, ColumnRead, UserVariableRead, AggregateRead, ComputedRead, SequenceUse, BuiltIn, RoutinePtr,
               Subquery, Cast>
      what;
  Type type;
  std::vector<Node> arguments;
  std::uint64_t sources = 0;  // a bit for each table of its own query that it reads
  bool is_volatile = false;   // whether evaluating it twice for one row can differ

  static Node constant(Value value);
  /// Takes its sources and volatility from its arguments.
  static Node over(decltype(what) operation, Type type, std::vector<Node> arguments);

  template <typename What>
  const What* as() const {
    return std::get_if<What>(&what);
  }
  /// The column, if this is just a column of its own query.
  const ColumnRead* own_column() const;
  bool calls(std::string_view function) const;
  /// Whether it is a value or a slot.
  bool is_constant() const { return as<Value>() != nullptr || as<Slot>() != nullptr; }
  /// Null unless it is constant. To read a slot while binding ties the plan to its value, so ask only if that matters.
  const Value* constant_value(const Context& context) const;
};

bool same_expression(const Node& a, const Node& b);

/// The rows that an expression sees. A null row is one that an outer join made up.
struct Env {
  Context& context;
  std::span<const Value* const> rows;
  const Env* outer = nullptr;
  std::span<const Value> aggregates;
  std::span<const Value> computed;
};

Value evaluate(const Node& node, const Env& env);
std::vector<Value> evaluate_all(std::span<const Node> nodes, const Env& env);
bool holds(const Node& condition, const Env& env);
bool all_hold(std::span<const Node> conditions, const Env& env);

Value user_variable(const Session& session, const std::string& name);
/// Reads it as an input of the statement, which the log must then carry.
Value read_user_variable(Session& session, const std::string& name);
void write_user_variable(Session& session, const std::string& name, const Value& value);

}  // namespace replsim
