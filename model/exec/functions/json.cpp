// The everyday JSON functions.

#include "model/value/json.hpp"

#include "model/exec/functions/function.hpp"
#include "model/policy/rules.hpp"

namespace replsim {
namespace {

std::string document(const Call& call, std::size_t index) {
  return cast(call[index], Type::json(), call.conversion()).to_string();
}

/// The first argument, or the part of it that the paths from argument `first_path` on select.
std::optional<std::string> selected(const Call& call, std::size_t first_path) {
  std::vector<std::string> paths;
  for (std::size_t at = first_path; at < call.size(); ++at) paths.push_back(call[at].to_string());
  return paths.empty() ? document(call, 0) : json::extract(document(call, 0), paths);
}

/// The model keeps an object's keys in MySQL's order, not in the order written.
Value result(const Call& call, const std::optional<std::string>& text) {
  if (text && call.context().server.policy.is_on(Rule::json_is_text) && text->find("\": ") != text->rfind("\": "))
    not_modelled("a function that gives JSON with several keys, where JSON is text");
  return text ? Value::json(*text) : Value{};
}

template <json::Edit Kind>
Value edit(const Call& call) {
  constexpr std::size_t step = Kind == json::Edit::remove ? 1 : 2;
  if ((call.size() - 1) % step != 0)
    fail(ErrorCode::wrong_parameter_count, "Incorrect parameter count in the call to a JSON function");
  if (call[0].is_null()) return {};
  std::string text = document(call, 0);
  for (std::size_t at = 1; at < call.size(); at += step) {
    if (call[at].is_null()) return {};
    text = json::edit(text, Kind, call[at].to_string(), call[at + step - 1]);
  }
  return result(call, text);
}

Value make_object(const Call& call) {
  if (call.size() % 2 != 0)
    fail(ErrorCode::wrong_parameter_count, "Incorrect parameter count in the call to native function 'json_object'");
  return result(call, json::make_object(call.values()));
}

Value merge_patch(const Call& call) {
  std::string text = document(call, 0);
  for (std::size_t at = 1; at < call.size(); ++at) text = json::merge_patch(text, document(call, at));
  return result(call, text);
}

Value contains(const Call& call) {
  const std::optional<std::string> part = selected(call, 2);
  return part ? Value::boolean(json::contains(*part, document(call, 1))) : Value{};
}

Value length(const Call& call) {
  const std::optional<std::string> part = selected(call, 1);
  return part ? Value::integer(static_cast<std::int64_t>(json::length(*part))) : Value{};
}

Value keys(const Call& call) {
  const std::optional<std::string> part = selected(call, 1);
  return part ? result(call, json::keys(result(call, part).to_string())) : Value{};
}

Value is_valid(const Call& call) {
  return Value::boolean(call[0].kind() == Value::Kind::json ||
                        (call[0].kind() == Value::Kind::text && json::normalize(call[0].as_text())));
}

Type json_text(const Signature& /*call*/) { return Type::text({Collation::utf8mb4_bin, Derivation::literal}, ~0U); }

constexpr auto json_table = std::to_array<Function>({
    {"json_extract", 2, many, yields::json, [](const Call& call) { return result(call, selected(call, 1)); }},
    {"json_unquote", 1, 1, json_text, [](const Call& call) { return call.result(json::unquote(call[0].to_string())); }},
    {"json_quote", 1, 1, json_text, [](const Call& call) { return call.result(json::from_value(call[0])); }},
    {"json_array", 0, many, yields::json, [](const Call& call) { return Value::json(json::make_array(call.values())); },
     Passing::eager},
    {"json_object", 0, many, yields::json, make_object, Passing::eager},
    {"json_set", 3, many, yields::json, edit<json::Edit::set>, Passing::eager},
    {"json_insert", 3, many, yields::json, edit<json::Edit::insert>, Passing::eager},
    {"json_replace", 3, many, yields::json, edit<json::Edit::replace>, Passing::eager},
    {"json_array_append", 3, many, yields::json, edit<json::Edit::append>, Passing::eager},
    {"json_remove", 2, many, yields::json, edit<json::Edit::remove>},
    {"json_merge_patch", 2, many, yields::json, merge_patch},
    {"json_contains", 2, 3, yields::boolean, contains},
    {"json_length", 1, 2, yields::integer, length},
    {"json_keys", 1, 2, yields::json, keys},
    {"json_type", 1, 1, json_text, [](const Call& call) { return call.result(json::type_name(document(call, 0))); }},
    {"json_valid", 1, 1, yields::boolean, is_valid},
});

}  // namespace

std::span<const Function> json_functions() { return json_table; }

}  // namespace replsim
