// A test's variables and conditions.
#include "model/base/text.hpp"
#include "sim/mysqltest/interpreter.hpp"

namespace replsim::mysqltest {
namespace {

/// Of the first comparison outside backticks.
std::size_t operator_in(std::string_view condition) {
  return condition.starts_with('$') ? condition.find_first_of("=!<>") : std::string_view::npos;
}

bool compares(std::string_view left, std::string_view comparison, std::string_view right) {
  const std::optional<std::int64_t> a = parse_integer(trim(left));
  const std::optional<std::int64_t> b = parse_integer(trim(right));
  if (comparison == "==" || comparison == "!=") return (a && b ? *a == *b : left == right) == (comparison == "==");
  if (!a || !b || !is_one_of(comparison, {"<", "<=", ">", ">="}))
    throw Refusal(fmt::format("cannot compare '{}' {} '{}'", left, comparison, right), {},
                  "text takes == and !=, and whole numbers also <, <=, > and >=");
  return (comparison.ends_with('=') && *a == *b) || (comparison.starts_with('<') ? *a < *b : *a > *b);
}

std::string_view variable_in(std::string_view text) {
  const std::string_view name = text.substr(text.starts_with('$') ? 1 : 0);
  if (name_size(name) == 0) throw Refusal("expected the name of a variable");
  return name.substr(0, name_size(name));
}

}  // namespace

TestValue Interpreter::query_value(std::string_view call) {
  const std::vector<std::string> words = bracketed_arguments(test_.variables.expand(call).text);
  const std::int64_t row = words.size() == 3 ? parse_integer(words[2]).value_or(0) : 0;
  if (row < 1) throw Refusal("query_get_value takes a query, the name of a column and the number of a row");
  const Reply reply = test_.connections.execute({std::string(unquoted(words[0]))});
  test_.judge(reply);
  test_.next = {};
  return reply.error.code == ErrorCode::none ? reply.cell(unquoted(words[1]), static_cast<std::size_t>(row))
                                             : TestValue{};
}

/// As in mysqltest, text that has been expanded once is expanded again if it is a variable or a query.
TestValue Interpreter::evaluate(TestValue text) {
  constexpr std::string_view get_value = "query_get_value";
  constexpr std::string_view convert_error = "convert_error(";
  const std::string_view whole = text.text;
  TestValue value;
  if (whole.starts_with('$') && name_size(whole.substr(1)) + 1 == whole.size()) {
    value = test_.variables[whole.substr(1)];
  } else if (whole.starts_with('`') && whole.rfind('`') > 0) {
    const Reply reply = test_.connections.execute(test_.variables.expand(whole.substr(1, whole.rfind('`') - 1)));
    test_.judge(reply);
    if (reply.error.code != ErrorCode::none) test_.print(reply);
    value = reply.first_row();
    value.text = test_.next.replacements.applied(value.text);
    test_.next = {};
  } else if (whole.starts_with(get_value)) {
    value = query_value(whole.substr(get_value.size()));
  } else if (whole.starts_with(convert_error) && test_.policy().product() == "mysql") {
    const std::string name = bracketed_arguments(whole.substr(convert_error.size() - 1)).front();
    const std::optional<int> number = error_number(name, test_.policy());
    value.text = number ? std::to_string(*number)
                        : error_name(static_cast<int>(parse_integer(name).value_or(0)), test_.policy());
  } else {
    return text;
  }
  if (value.inexact.empty()) value.inexact = text.inexact;
  return value;
}

bool Interpreter::is_met(std::string_view condition) {
  condition = trim(condition);
  if (condition.starts_with('(') && condition.ends_with(')'))
    condition = trim(condition.substr(1, condition.size() - 2));
  const bool is_negated = condition.starts_with('!');
  condition = trim(condition.substr(is_negated ? 1 : 0));
  const std::size_t at = operator_in(condition);
  const bool has_two_parts =
      at != std::string_view::npos &&
      (is_negated || condition.find("&&") != std::string_view::npos || condition.find("||") != std::string_view::npos);
  if (has_two_parts || condition.empty() || is_letter(condition.front()))
    throw Refusal("a condition is a variable, a query or a number, with a ! before it or one comparison after it");
  const TestValue left = evaluate({std::string(trim(condition.substr(0, at)))});
  if (at == std::string_view::npos) return is_true(test_.rely_on(left)) != is_negated;
  const std::string_view comparison = condition.substr(at, condition.substr(at + 1).starts_with('=') ? 2 : 1);
  const TestValue right = evaluate({std::string(unquoted(trim(condition.substr(at + comparison.size()))))});
  return compares(test_.rely_on(left), comparison, test_.rely_on(right)) != is_negated;
}

void Interpreter::let(const Command& command) {
  if (command.argument.find('=') == std::string::npos) throw Refusal("let takes $name = value");
  // White space at the end is part of the value.
  const std::string_view value = std::string_view(command.text).substr(command.text.find('=') + 1);
  test_.variables.set(
      variable_in(command.argument),
      evaluate(test_.variables.expand(value.substr(std::min(value.find_first_not_of(" \t\n"), value.size())))));
}

void Interpreter::count(const Command& command, std::int64_t by) {
  const std::string_view name = variable_in(command.argument);
  const TestValue old = test_.variables[name];
  std::int64_t number = 0;
  const std::optional<std::int64_t> before = old.text.empty() ? 0 : parse_integer(trim(old.text));
  if (!before || __builtin_add_overflow(*before, by, &number))
    throw Refusal(fmt::format("${} is '{}', which {} cannot count from", name, old.text, command.word));
  test_.variables.set(name, TestValue{std::to_string(number), old.inexact});
}

/// MySQL's `expr $sum = $a + $b`, whose operators are those of SQL.
void Interpreter::calculate(const Command& command) {
  const std::size_t equals = command.argument.find('=');
  if (equals == std::string::npos) throw Refusal("expr takes $name = $a OPERATOR $b");
  const TestValue sum = test_.variables.expand(std::string_view(command.argument).substr(equals + 1));
  test_.variables.set(
      variable_in(command.argument),
      TestValue{test_.require(fmt::format("SELECT ({}) + 0e0", sum.text)).first_row().text, sum.inexact});
}

}  // namespace replsim::mysqltest
