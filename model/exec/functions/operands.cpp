// The line between operands whose effect is modelled and those that are refused.

#include <set>

#include "model/base/text.hpp"
#include "model/exec/context.hpp"
#include "model/exec/functions/function.hpp"

namespace replsim {
namespace {

enum class Form : std::uint8_t { regular, malformed, zero_part, irregular };

bool is_text(const Value& value) { return value.kind() == Value::Kind::text && !value.has_number(); }

Form form_as_date(const Value& value, const Conversion& conversion) {
  if (looks_like_time(value)) return Form::irregular;
  const auto parsed = read_datetime(value, conversion);
  if (parsed && parsed->value.has_zero_part() && !(parsed->value.is_zero() && is_text(value))) return Form::zero_part;
  return parsed && parsed->value.day_exists() && !parsed->value.is_zero() && !parsed->has_trailing_text
             ? Form::regular
             : Form::malformed;
}

Form form_as_time(const Value& value) {
  const auto parsed = read_time(value);
  if (parsed && !parsed->has_trailing_text && std::abs(parsed->value) <= longest_time) return Form::regular;
  return parsed && is_text(value) ? Form::malformed : Form::irregular;
}

Form form_as_number(const Value& value) {
  if (!is_text(value)) return Form::regular;
  const NumberPrefix prefix = number_prefix(value.as_text());
  return prefix.is_whole_text && !prefix.digits.empty() ? Form::regular : Form::malformed;
}

Form form_of(const Value& value, char kind, const Conversion& conversion) {
  if (value.is_null()) return Form::regular;
  if (kind == 'm')
    kind = is_text(value) && !looks_like_time(value) && value.as_text().find(':') != std::string_view::npos ? 'd' : 't';
  return kind == 'd' ? form_as_date(value, conversion) : kind == 't' ? form_as_time(value) : form_as_number(value);
}

/// What an operand of that type makes the others of a comparison count as. Nothing for text and NULL.
std::optional<char> kind_imposed_by(const Type& type) {
  if (type.is_number()) return 'n';
  return type.has_date() ? std::optional('d') : type.kind == Type::Kind::time ? std::optional('t') : std::nullopt;
}

}  // namespace

bool looks_like_time(const Value& value) {
  if (!is_text(value)) return value.kind() == Value::Kind::time;
  const std::string_view text = trim(value.as_text());
  return text.find(':') != std::string_view::npos && text.find_first_of("-/", 1) == std::string_view::npos &&
         text.size() < std::string_view("2024:01:01 00:00:00").size();
}

void check_operands(const Call& call, std::string_view kinds) {
  kinds = kinds.substr(0, call.size());
  const bool has_null = std::ranges::any_of(call.values(), &Value::is_null);
  const bool has_two_moments = kinds.size() > 1 && kinds.find('n') == std::string_view::npos;
  for (std::size_t at = 0; at < kinds.size(); ++at) {
    if (kinds[at] == 'n' && !has_null) continue;
    const Form form = form_of(call[at], kinds[at], call.conversion());
    if (form == Form::regular) continue;
    const std::string what = fmt::format("{} as an operand of {}", call[at].to_literal(),
                                         upper(call.node().as<Node::BuiltIn>()->function->name));
    if (form == Form::irregular) not_modelled(what);
    if (form == Form::zero_part || has_null || has_two_moments) call.diagnostics().may_complain(what);
  }
}

void check_mixed_operands(const Signature& call) {
  std::set<char> kinds;
  for (const Node& argument : call.arguments) {
    if (const std::optional<char> kind = kind_imposed_by(argument.type)) kinds.insert(*kind);
  }
  const Conversion conversion = call.context.conversion();
  if (kinds.size() > 1 && call.arguments.size() > 2 && call.arguments.front().own_column() == nullptr)
    conversion.diagnostics.may_complain("dates, times and numbers in one comparison");
  for (const Node& argument : call.arguments) {
    const Value* value = kinds.empty() || argument.type.is_number() ? nullptr : argument.constant_value(call.context);
    if (value != nullptr && is_text(*value) && form_of(*value, *kinds.begin(), conversion) != Form::regular) {
      conversion.diagnostics.may_complain(fmt::format("{} among operands of another type", value->to_literal()));
    }
  }
}

WideInteger integer_operand(const Value& value, Diagnostics& diagnostics) {
  const WideInteger number = to_integer(value, diagnostics);
  const bool may_be_past = value.kind() == Value::Kind::real || value.kind() == Value::Kind::decimal;
  if (may_be_past &&
      (number > std::numeric_limits<std::int64_t>::max() || number < std::numeric_limits<std::int64_t>::min()))
    not_modelled(fmt::format("{} where a BIGINT is expected", value.to_string()));
  return number;
}

}  // namespace replsim
