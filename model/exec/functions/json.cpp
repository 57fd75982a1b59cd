// The everyday JSON functions.

#include "model/value/json.hpp"

#include "model/base/text.hpp"
#include "model/exec/functions/function.hpp"
#include "model/policy/rules.hpp"

namespace replsim {
namespace {

struct NullArgument {};

bool is_text_only(const Call& call) { return call.is_on(Rule::json_is_text); }

/// Reads the arguments in order, as the server does: a NULL ends the call, and a fault before it is still an error.
template <Value (*Body)(const Call&)>
Value in_order(const Call& call) {
  try {
    return Body(call);
  } catch (const NullArgument&) {
    return {};
  } catch (const SqlError& error) {
    // MariaDB gives NULL or a partial result instead, with warnings that depend on how far its scanner came.
    if (is_text_only(call))
      not_modelled(fmt::format("where JSON is text, a call that MySQL answers with: {}", error.what()));
    throw;
  }
}

const Value& given(const Call& call, std::size_t index) {
  if (call[index].is_null()) throw NullArgument{};
  return call[index];
}

std::string document(const Call& call, std::size_t index) {
  std::string normalized = cast(given(call, index), Type::json(), call.context()).to_string();
  return is_text_only(call) && call[index].kind() == Value::Kind::text
             ? json::normalize_keeping_digits(call[index].as_text()).value()
             : normalized;
}

/// MariaDB's functions work on the text, and differ from MySQL's in such corners.
void refuse_where_text(const Call& call, bool applies, std::string_view what) {
  if (applies && is_text_only(call)) not_modelled(fmt::format("{}, where JSON is text", what));
}

/// A JSON column there is a LONGTEXT in utf8mb4_bin, which counts as a document only if it has its CHECK.
void check_members(const Call& call, std::size_t first) {
  const auto may_be_json = [](const Node& argument) {
    return argument.as<Node::ColumnRead>() != nullptr && argument.type.kind == Type::Kind::long_text &&
           argument.type.rules.collation == Collation::utf8mb4_bin;
  };
  refuse_where_text(call, std::ranges::any_of(std::span(call.node().arguments).subspan(first), may_be_json),
                    "a JSON column inside another document");
}

/// The arguments as members of a document. Where JSON is text, a time or a DOUBLE stands there as it is shown.
std::vector<Value> members_of(const Call& call) {
  std::vector<Value> members(call.values().begin(), call.values().end());
  note_json_members(members, call.context());
  if (!is_text_only(call)) return members;
  for (Value& member : members) {
    if (member.kind() == Value::Kind::real) member = Value::json(member.to_string());
    if (member.is_date() || member.kind() == Value::Kind::time) member = Value::system_text(member.to_string());
  }
  return members;
}

std::string single_path(const Call& call, std::size_t index) {
  std::string path = given(call, index).to_string();
  if (json::has_wildcard(path))
    fail(ErrorCode::json_path_wildcard, "In this situation, path expressions may not contain the * token.");
  return path;
}

/// The first argument, or the part of it that the paths from argument `first_path` on select.
std::optional<std::string> selected(const Call& call, std::size_t first_path) {
  const std::string whole = document(call, 0);
  std::vector<std::string> paths;
  for (std::size_t at = first_path; at < call.size(); ++at) {
    paths.push_back(given(call, at).to_string());
    json::has_wildcard(paths.back());  // which checks it
  }
  return paths.empty() ? whole : json::extract(whole, paths);
}

Value within_packet(const Call& call, const std::string& document) {
  return call.fits_packet(document.size()) ? Value::json(document) : Value{};
}

/// The model keeps an object's keys in MySQL's order, not in the order written.
Value result(const Call& call, const std::optional<std::string>& text) {
  if (text && call.context().server.policy.is_on(Rule::json_is_text) && text->find("\": ") != text->rfind("\": "))
    not_modelled("a function that gives JSON with several keys, where JSON is text");
  return text ? within_packet(call, *text) : Value{};
}

/// For a function that only selects from its first argument, and so keeps the order of its keys.
Value part_of_first(const Call& call, const std::optional<std::string>& text) {
  const auto packed = [](std::string json) {
    std::erase_if(json, is_space);
    return json;
  };
  return text && packed(call[0].to_string()) == packed(document(call, 0)) ? Value::json(*text) : result(call, text);
}

template <json::Edit Kind>
Value edit(const Call& call) {
  constexpr std::size_t step = Kind == json::Edit::remove ? 1 : 2;
  if ((call.size() - 1) % step != 0)
    fail(ErrorCode::wrong_parameter_count, "Incorrect parameter count in the call to a JSON function");
  check_members(call, 1);
  if (Kind == json::Edit::remove && !call[0].is_null() && std::ranges::any_of(call.values(), &Value::is_null))
    not_modelled("JSON_REMOVE() at a path that is NULL");
  std::string text = document(call, 0);
  if (is_text_only(call)) text = call[0].to_string();
  const std::vector<Value> members = members_of(call);
  for (std::size_t at = 1; at < call.size(); at += step) {
    refuse_where_text(call, Kind == json::Edit::append && !json::extract(text, std::array{given(call, at).to_string()}),
                      "appending at a path that leads nowhere");
    text = json::edit(text, Kind, given(call, at).to_string(), members[at + step - 1],
                      is_text_only(call) ? json::KeyOrder::as_written : json::KeyOrder::sorted);
  }
  return within_packet(call, text);
}

Value make_object(const Call& call) {
  if (call.size() % 2 != 0)
    fail(ErrorCode::wrong_parameter_count, "Incorrect parameter count in the call to native function 'json_object'");
  check_members(call, 0);
  if (!is_text_only(call)) return within_packet(call, json::make_object(members_of(call)));
  // As text, the members stay as they were written.
  const std::vector<Value> items = members_of(call);
  std::vector<std::string> members;
  for (std::size_t at = 0; at < call.size(); at += 2) {
    const std::string member = json::make_object(std::span(items).subspan(at, 2));
    members.push_back(member.substr(1, member.size() - 2));
  }
  return within_packet(call, '{' + join(members, ", ") + '}');
}
/// A patch that is no object replaces all that came before it, even a NULL.
Value merge_patch(const Call& call) {
  std::optional<std::string> text;
  for (std::size_t at = 0; at < call.size(); ++at) {
    const std::optional<std::string> patch = call[at].is_null() ? std::nullopt : std::optional(document(call, at));
    text = at == 0 || !patch || !patch->starts_with('{') ? patch
           : text                                        ? std::optional(json::merge_patch(*text, *patch))
                                                         : std::nullopt;
  }
  return result(call, text);
}

Value merge_preserve(const Call& call) {
  std::string text = document(call, 0);
  for (std::size_t at = 1; at < call.size(); ++at) text = json::merge_preserve(text, document(call, at));
  return result(call, text);
}

Value contains_path(const Call& call) {
  const std::string whole = document(call, 0);
  const std::string how_many = lower(given(call, 1).to_string());
  if (how_many != "one" && how_many != "all")
    fail(ErrorCode::json_bad_one_or_all,
         "The oneOrAll argument to json_contains_path may take these values: 'one' or 'all'.");
  if (is_text_only(call)) selected(call, 2);  // which checks every path
  for (std::size_t at = 2; at < call.size(); ++at) {
    if (json::extract(whole, std::array{given(call, at).to_string()}).has_value() == (how_many == "one"))
      return Value::boolean(how_many == "one");
  }
  return Value::boolean(how_many == "all");
}

Value overlaps(const Call& call) {
  const std::string first = document(call, 0);
  return Value::boolean(json::overlaps(first, document(call, 1)));
}

Value member_of(const Call& call) {
  const std::string item = json::from_value(given(call, 0));
  return Value::boolean(json::has_member(document(call, 1), item));
}

Value scalar_at(const Call& call) {
  if (call[1].is_null() || json::has_wildcard(call[1].to_string()) ||
      (!call[0].is_null() && !json::normalize(call[0].to_string())))
    not_modelled("JSON_VALUE() of text that is not JSON, or with a path that is NULL or has a wildcard");
  const std::optional<std::string> part = selected(call, 1);
  if (!part || part == "null") return {};
  if (part->starts_with('{') || part->starts_with('[')) return is_text_only(call) ? Value{} : call.result(*part);
  return call.result(is_text_only(call) && part == "true"    ? "1"
                     : is_text_only(call) && part == "false" ? "0"
                                                             : json::unquote(*part));
}

Value unquote(const Call& call) {
  const std::string text = call[0].to_string();
  if (text.size() > 1 && text.starts_with('"') && text.ends_with('"')) document(call, 0);  // which checks it
  return call.result(json::unquote(text));
}

Value quote(const Call& call) {
  if (call[0].kind() != Value::Kind::text || call[0].charset() == Charset::binary)
    not_modelled("JSON_QUOTE() of what is not a character string");
  return call.result(json::from_value(call[0]));
}

Value contains(const Call& call) {
  const std::string whole = document(call, 0);
  const std::string candidate = document(call, 1);
  const std::optional<std::string> part =
      call.size() > 2 ? json::extract(whole, std::array{single_path(call, 2)}) : whole;
  refuse_where_text(call, !part, "JSON_CONTAINS() at a path that leads nowhere");
  return part ? Value::boolean(json::contains(*part, candidate)) : Value{};
}

Value length(const Call& call) {
  given(call, 0);
  if (call.size() > 1 && !call[1].is_null() && json::has_wildcard(call[1].to_string()))
    not_modelled("JSON_LENGTH() with a wildcard");
  const std::optional<std::string> part = selected(call, 1);
  return part ? Value::integer(static_cast<std::int64_t>(json::length(*part))) : Value{};
}

Value keys(const Call& call) {
  const std::optional<std::string> part = selected(call, 1);
  if (call.size() > 1 && single_path(call, 1).ends_with("[0]") && part == document(call, 0))
    not_modelled("JSON_KEYS() of an object that is taken for an array");
  return part ? result(call, json::keys(part_of_first(call, part).to_string())) : Value{};
}

Value is_valid(const Call& call) {
  return Value::boolean(call[0].kind() == Value::Kind::json ||
                        (call[0].kind() == Value::Kind::text && json::normalize(call[0].as_text())));
}

Type json_text(const Signature& /*call*/) { return Type::text({Collation::utf8mb4_bin, Derivation::literal}, ~0U); }

Value make_array(const Call& call) {
  check_members(call, 0);
  return within_packet(call, json::make_array(members_of(call)));
}

Value extract(const Call& call) {
  const std::optional<std::string> found = selected(call, 1);
  refuse_where_text(call, call.size() > 2 && found && json::length(*found) > 1,
                    "the order of what several paths select");
  return part_of_first(call, found);
}

Value depth(const Call& call) { return Value::integer(static_cast<std::int64_t>(json::depth(document(call, 0)))); }
/// Whether the expression's JSON can have come from an SQL value that is a DECIMAL.
bool may_hold_decimal(const Node& node) {
  const bool is_opaque = node.as<Node::BuiltIn>() == nullptr && node.arguments.empty();
  return node.type.kind == Type::Kind::decimal || (is_opaque && node.type.kind == Type::Kind::json) ||
         std::ranges::any_of(node.arguments, may_hold_decimal);
}

Value type_name(const Call& call) {
  const std::string_view name = json::type_name(document(call, 0));
  if (name == "DOUBLE" && !is_text_only(call) && may_hold_decimal(call.node().arguments.front()))
    not_modelled("JSON_TYPE() of a number that may be a DECIMAL or a DOUBLE");
  return call.result(name);
}

using enum Passing;

constexpr auto json_table = std::to_array<Function>({
    {"json_extract", 2, many, yields::json, in_order<extract>, eager},
    {"json_value", 2, 2, json_text, in_order<scalar_at>, eager},
    {"json_unquote", 1, 1, json_text, in_order<unquote>},
    {"json_quote", 1, 1, json_text, quote},
    {"json_array", 0, many, yields::json, make_array, eager},
    {"json_object", 0, many, yields::json, in_order<make_object>, eager},
    {"json_set", 3, many, yields::json, in_order<edit<json::Edit::set>>, eager},
    {"json_insert", 3, many, yields::json, in_order<edit<json::Edit::insert>>, eager},
    {"json_replace", 3, many, yields::json, in_order<edit<json::Edit::replace>>, eager},
    {"json_array_append", 3, many, yields::json, in_order<edit<json::Edit::append>>, eager},
    {"json_remove", 2, many, yields::json, in_order<edit<json::Edit::remove>>, eager},
    {"json_merge_patch", 2, many, yields::json, in_order<merge_patch>, eager},
    {"json_merge_preserve", 2, many, yields::json, in_order<merge_preserve>, eager},
    {"json_contains", 2, 3, yields::boolean, in_order<contains>, eager},
    {"json_contains_path", 3, many, yields::boolean, in_order<contains_path>, eager},
    {"json_overlaps", 2, 2, yields::boolean, in_order<overlaps>, eager},
    {"member of", 2, 2, yields::boolean, in_order<member_of>, eager},
    {"json_length", 1, 2, yields::integer, in_order<length>, eager},
    {"json_depth", 1, 1, yields::integer, in_order<depth>},
    {"json_keys", 1, 2, yields::json, in_order<keys>, eager},
    {"json_type", 1, 1, json_text, in_order<type_name>},
    {"json_valid", 1, 1, yields::boolean, is_valid},
});

}  // namespace

std::span<const Function> json_functions() { return json_table; }

}  // namespace replsim
