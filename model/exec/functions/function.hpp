#pragma once

#include <limits>

#include "model/exec/bound_expression.hpp"
#include "model/policy/rules.hpp"
#include "model/value/compare.hpp"

/// Built-in functions and operators. Each is a row of a table: its name, arity, result type and body.
namespace replsim {

/// A call while it is being bound.
struct Signature {
  std::span<const Node> arguments;
  const Context& context;

  const Type& operator[](std::size_t index) const { return arguments[index].type; }
  /// The rules of a string made from the arguments; the connection's if none is a string.
  TextRules merged_rules() const;
  /// The argument's value, if it is a constant integer.
  std::optional<std::int64_t> constant(std::size_t index) const;
};

/// A call while it runs.
class Call {
 public:
  Call(const Node& node, const Env& env, std::span<const Value> values) : node_(node), env_(env), values_(values) {}

  std::size_t size() const { return node_.arguments.size(); }
  const Node& node() const { return node_; }
  const Type& type() const { return node_.type; }
  Context& context() const { return env_.context; }
  Diagnostics& diagnostics() const { return env_.context.diagnostics(); }
  Conversion conversion() const { return env_.context.conversion(); }

  std::span<const Value> values() const { return values_; }
  const Value& operator[](std::size_t index) const { return values_[index]; }
  /// For a lazy function, which has no `values`.
  Value evaluate_argument(std::size_t index) const { return evaluate(node_.arguments[index], env_); }

  /// Saturates at the range of BIGINT.
  std::int64_t integer(std::size_t index) const;
  double real(std::size_t index) const { return to_real(values_[index], diagnostics()); }
  /// In the result's character set.
  std::string text(std::size_t index) const {
    return to_text(values_[index], type().has_collation() ? type().charset() : Charset::utf8mb4);
  }
  std::string bytes(std::size_t index) const { return to_text(values_[index], Charset::binary); }
  /// The collation under which the first two arguments are matched with each other.
  Collation operand_collation() const;
  int compare_values(const Value& a, const Value& b) const;

  Value result(std::string_view text) const { return Value::text(text, type().rules); }
  /// Whether a result may have so many bytes. If max_allowed_packet forbids it, warns; the result is then NULL.
  bool fits_packet(std::size_t bytes) const;
  bool is_on(Rule rule) const { return context().server.policy.is_on(rule); }
  Value widened(const Value& value) const { return widen(value, type(), conversion()); }

 private:
  const Node& node_;
  const Env& env_;
  std::span<const Value> values_;
};

enum class Passing : std::uint8_t {
  strict,  // NULL in any argument gives NULL
  eager,
  lazy,
};

enum class Nature : std::uint8_t {
  pure,
  contextual,  // reads what the log carries along with a statement, such as its time
  stateful,    // changes the session
  unsafe,      // may give a replica another value
};

struct Function {
  std::string_view name;
  std::size_t least_arguments;
  std::size_t most_arguments;
  Type (*type)(const Signature&);
  Value (*apply)(const Call&);
  Passing passing = Passing::strict;
  Nature nature = Nature::pure;
  /// How it reads its first arguments, for `check_operands`: d as a date, t as a time, m as either, n as a number.
  std::string_view operands;
};

inline constexpr std::size_t many = std::numeric_limits<std::size_t>::max();

/// Releases agree on well-formed operands, and on the plain ways of being malformed. This refuses the rest: a time
/// where a date is expected, a date with a zero month, a malformed operand beside a NULL and the like. In operands.cpp.
void check_operands(const Call& call, std::string_view kinds);
/// 10:11:12 is a time, though some releases also read it as a day in 2010.
bool looks_like_time(const Value& value);
/// Checks, at bind time, operands of different types that are compared with each other. In strict mode it throws
/// Refusal where releases differ in whether they warn, as for a malformed date string compared with a date.
void check_mixed_operands(const Signature& call);
/// The integer that a value rounds to. Refuses a fraction or a double that is past the range of BIGINT.
WideInteger integer_operand(const Value& value, Diagnostics& diagnostics);

/// `name` is in lower case. Null if there is none.
const Function* find_function(std::string_view name);
/// Null too if the release lacks it, when the name is free for a stored function.
const Function* find_function(std::string_view name, const Policy& policy);
std::string suggest_function(std::string_view name);
bool calls_unsafe_function(const sql::Mentions& mentions);
/// Whether it reads nothing but its own row.
bool is_pure(const sql::StoredExpr& expression);
bool calls_waiting_function(const sql::Mentions& mentions, const Instance& server);
/// SLEEP() as a wait, during which other sessions run. Gives its result.
Value wait_for_time(const Call& call);

std::span<const Function> logic_functions();
std::span<const Function> numeric_functions();
std::span<const Function> string_functions();
std::span<const Function> list_functions();
std::span<const Function> pattern_functions();
std::span<const Function> regexp_functions();
std::span<const Function> encoding_functions();
std::span<const Function> address_functions();
std::span<const Function> date_functions();
std::span<const Function> date_format_functions();
std::span<const Function> json_functions();
std::span<const Function> spatial_functions();
std::span<const Function> session_functions();
std::span<const Function> waiting_functions();

/// For values that go into a JSON document.
void note_json_members(std::span<const Value> members, const Context& context);

Value cast(const Value& value, const Type& type, const Context& context);

/// Result types that many functions share.
namespace yields {
Type boolean(const Signature& call);
Type integer(const Signature& call);
Type unsigned_integer(const Signature& call);
Type real(const Signature& call);
/// No longer than its arguments together.
Type joined_text(const Signature& call);
/// Part of its first argument.
Type part_of_first(const Signature& call);
/// Of any length, under the rules of its first argument.
Type grown_first(const Signature& call);
Type short_text(const Signature& call);
Type long_text(const Signature& call);
Type bytes(const Signature& call);
Type json(const Signature& call);
Type date(const Signature& call);
}  // namespace yields

}  // namespace replsim
