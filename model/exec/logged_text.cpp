#include "model/exec/logged_text.hpp"

#include "model/base/text.hpp"
#include "model/policy/rules.hpp"
#include "model/value/assign.hpp"

namespace replsim {
namespace {

std::string as_shown(const Value& value) {
  return value.kind() == Value::Kind::real ? value.to_string() : logged_literal(value);
}

}  // namespace

std::string logged_literal(const Value& value) {
  if (value.is_date()) return (value.kind() == Value::Kind::date ? "DATE " : "TIMESTAMP ") + value.to_literal();
  if (value.kind() == Value::Kind::time) return "TIME " + value.to_literal();
  if (value.kind() != Value::Kind::text && value.kind() != Value::Kind::json) return value.to_literal();
  // Hexadecimal means the same whatever sql_mode says of backslashes.
  const std::string bytes = encode(value.as_text(), value.charset());
  const bool is_plain = std::ranges::all_of(bytes, [](char c) { return c >= ' ' && c != '\\' && c != '\''; });
  return fmt::format("_{} {}", name_of(value.charset()), is_plain ? quote_string(bytes) : "X'" + to_hex(bytes) + '\'');
}

std::string logged_variable(const Activation& routine, std::size_t slot, const Context& context) {
  const Type& type = routine.routine->local_types[slot];
  Value value =
      timestamp_in_zone(routine.locals[slot], type.kind == Type::Kind::timestamp ? context.zone() : TimeZone{});
  if (value.is_null()) return value.to_literal();
  if (type.kind == Type::Kind::year || type.zerofill) return fmt::format("{}", value.as_integer());
  if (type.is_temporal() && !context.server.policy.is_on(Rule::temporal_variables_keep_their_type))
    value = Value::text(value.to_string(), {Collation::latin1_swedish_ci});
  const bool is_text = value.kind() == Value::Kind::text || value.kind() == Value::Kind::json;
  if (!is_text || value.charset() == Charset::binary) return as_shown(value);
  return fmt::format("{} COLLATE '{}'", logged_literal(value), name_of(value.rules().collation));
}

sql::Text logged_text(const sql::Statement& statement, const Context& context) {
  if (statement.placeholders.empty()) return statement.text;
  const Session& session = context.session;
  std::string text;
  const char* done = statement.text.view.data();
  for (const sql::Placeholder& placeholder : statement.placeholders) {
    text.append(done, placeholder.source.data());
    done = placeholder.source.data() + placeholder.source.size();
    if (placeholder.is_parameter) {
      text += as_shown(session.running.parameters[placeholder.index]);
      continue;
    }
    const std::string literal = logged_variable(session.running.activations.back(), placeholder.index, context);
    text += placeholder.is_bare ? literal : fmt::format("NAME_CONST({},{})", quote_string(placeholder.source), literal);
  }
  return sql::Text::of(text.append(done, statement.text.view.data() + statement.text.view.size()));
}

}  // namespace replsim
