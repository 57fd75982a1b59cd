#include "model/value/json.hpp"

#include "model/base/error.hpp"
#include "model/base/limits.hpp"
#include "model/base/text.hpp"
#include "model/value/json_tree.hpp"

namespace replsim::json {
namespace {

void check_depth(int depth, Json::parse_event_t event) {
  const bool opens = event == Json::parse_event_t::array_start || event == Json::parse_event_t::object_start;
  if (opens && static_cast<std::size_t>(depth) >= limits::json_depth)
    past_limit("levels in a JSON document", limits::json_depth);
}

Json parse(std::string_view text) {
  const auto limit_depth = [](int depth, Json::parse_event_t event, Json&) {
    check_depth(depth, event);
    return true;
  };
  return Json::parse(text, limit_depth, false);
}

/// Takes the next number off the front of well-formed JSON.
std::string_view take_number(std::string_view& text) {
  std::size_t start = 0;
  for (bool is_in_string = false; is_in_string || (!is_digit(text[start]) && text[start] != '-'); ++start) {
    is_in_string = is_in_string != (text[start] == '"');
    if (text[start] == '\\') ++start;
  }
  text.remove_prefix(start);
  const std::string_view number = text.substr(0, text.find_first_not_of("0123456789+-.eE"));
  text.remove_prefix(number.size());
  return number;
}

}  // namespace

template <typename Tree>
Tree parse_tree(std::string_view text) {
  const auto keep_digits = [rest = text](int depth, Json::parse_event_t event, Tree& parsed) mutable {
    check_depth(depth, event);
    if (event != Json::parse_event_t::value || !parsed.is_number()) return true;
    const std::string_view digits = take_number(rest);
    if (parsed.is_number_float()) parsed = Tree::binary({digits.begin(), digits.end()});
    return true;
  };
  return Tree::parse(text, keep_digits, false);
}

Json parse_keeping_digits(std::string_view text) { return parse_tree<Json>(text); }

std::string quote(std::string_view text) { return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace); }

std::string print_real(double number) {
  const std::string digits = format_real(number);
  return digits.find_first_of(".e") == std::string::npos ? digits + ".0" : digits;
}

std::vector<std::string> sorted_keys(const Json& object) {
  std::vector<std::string> names;
  for (const auto& item : object.items()) names.push_back(item.key());
  std::ranges::stable_sort(names, {}, &std::string::size);
  return names;
}

namespace {

std::vector<std::string> keys_in_order(const Json& object) { return sorted_keys(object); }

std::vector<std::string> keys_in_order(const nlohmann::ordered_json& object) {
  std::vector<std::string> names;
  for (const auto& item : object.items()) names.push_back(item.key());
  return names;
}

template <typename Tree>
std::string print(const Tree& value) {
  std::vector<std::string> parts;
  if (value.is_array()) {
    for (const Tree& item : value) parts.push_back(print(item));
    return '[' + join(parts, ", ") + ']';
  }
  if (value.is_object()) {
    for (const std::string& name : keys_in_order(value)) parts.push_back(quote(name) + ": " + print(value[name]));
    return '{' + join(parts, ", ") + '}';
  }
  if (value.is_binary()) return {value.get_binary().begin(), value.get_binary().end()};
  return value.is_number_float() ? print_real(value.template get<double>()) : value.dump();
}

struct Leg {
  bool is_index = false;
  bool is_wildcard = false;
  std::string name;
  std::size_t index = 0;
};

[[noreturn]] void bad_path() { fail(ErrorCode::invalid_json_path, "Invalid JSON path expression."); }

Leg parse_index(std::string_view& path) {
  const std::size_t close = path.find(']');
  if (close == std::string_view::npos) bad_path();
  const std::string_view inside = trim(path.substr(1, close - 1));
  path.remove_prefix(close + 1);
  if (inside.find("last") != std::string_view::npos || inside.find(" to ") != std::string_view::npos)
    not_modelled("ranges in a JSON path");
  const std::int64_t index = parse_integer(inside).value_or(-1);
  if (inside != "*" && index < 0) bad_path();
  return {true, inside == "*", {}, static_cast<std::size_t>(index)};
}

Leg parse_member(std::string_view& path) {
  path.remove_prefix(1);
  const bool quoted = path.starts_with('"');
  const std::size_t end = quoted ? path.find('"', 1) + 1 : std::min(path.find_first_of(".["), path.size());
  const std::string_view name = path.substr(0, end);
  if (name.empty() || (!quoted && name.find_first_of(" -") != std::string_view::npos)) bad_path();
  path.remove_prefix(end);
  return {false, name == "*", std::string(quoted ? name.substr(1, name.size() - 2) : name)};
}

std::vector<Leg> parse_path(std::string_view path) {
  path = trim(path);
  if (!path.starts_with('$')) bad_path();
  if (path.find("**") != std::string_view::npos) not_modelled("** in a JSON path");
  std::vector<Leg> legs;
  for (path.remove_prefix(1); !path.empty();) {
    if (path.front() != '[' && path.front() != '.') bad_path();
    if (legs.size() > limits::json_depth) past_limit("levels in a JSON document", limits::json_depth);
    legs.push_back(path.front() == '[' ? parse_index(path) : parse_member(path));
  }
  return legs;
}

template <typename Tree>
void follow(Tree& value, std::span<const Leg> legs, std::vector<Tree*>& found) {
  if (legs.empty()) return found.push_back(&value);
  const Leg& leg = legs.front();
  if (!leg.is_index) {
    for (const std::string& name : value.is_object() ? keys_in_order(value) : std::vector<std::string>{}) {
      if (leg.is_wildcard || name == leg.name) follow(value[name], legs.subspan(1), found);
    }
  } else if (value.is_array()) {
    for (std::size_t index = 0; index < value.size(); ++index) {
      if (leg.is_wildcard || index == leg.index) follow(value[index], legs.subspan(1), found);
    }
  } else if (!leg.is_wildcard && leg.index == 0) {
    follow(value, legs.subspan(1), found);  // anything else counts as an array of one
  }
}

template <typename Tree>
Tree* find_one(Tree& value, std::span<const Leg> legs) {
  std::vector<Tree*> found;
  follow(value, legs, found);
  return found.empty() ? nullptr : found.front();
}

template <typename Tree>
void append_to(Tree& target, Tree item) {
  if (!target.is_array()) target = Tree::array({target});
  target.push_back(std::move(item));
}

template <typename Tree>
std::string edit_tree(std::string_view document, Edit kind, std::string_view path, const Value& value) {
  Tree root = parse_tree<Tree>(document);
  const std::vector<Leg> legs = parse_path(path);
  if (std::ranges::any_of(legs, &Leg::is_wildcard))
    fail(ErrorCode::json_path_wildcard, "In this situation, path expressions may not contain the * token.");
  if (kind == Edit::remove && legs.empty())
    fail(ErrorCode::json_vacuous_path, "The path expression '$' is not allowed in this context.");
  Tree item = parse_tree<Tree>(from_value(value));
  Tree* existing = find_one(root, legs);
  Tree* parent = legs.empty() ? nullptr : find_one(root, std::span(legs).first(legs.size() - 1));
  if (existing == nullptr && parent != nullptr && (kind == Edit::set || kind == Edit::insert)) {
    if (legs.back().is_index) {
      append_to(*parent, std::move(item));
    } else if (parent->is_object()) {
      (*parent)[legs.back().name] = std::move(item);
    }
  } else if (existing != nullptr && (kind == Edit::set || kind == Edit::replace)) {
    *existing = std::move(item);
  } else if (existing != nullptr && kind == Edit::append) {
    append_to(*existing, std::move(item));
  } else if (existing != nullptr && kind == Edit::remove && parent != nullptr && parent != existing) {
    if (legs.back().is_index) {
      parent->erase(legs.back().index);
    } else {
      parent->erase(legs.back().name);
    }
  }
  return print(root);
}

Json as_array(const Json& value) { return value.is_array() ? value : Json::array({value}); }

Json merged(Json left, const Json& right) {
  if (!left.is_object() || !right.is_object()) {
    left = as_array(left);
    for (const Json& item : as_array(right)) left.push_back(item);
    return left;
  }
  for (const auto& item : right.items())
    left[item.key()] = left.contains(item.key()) ? merged(left[item.key()], item.value()) : item.value();
  return left;
}

std::size_t depth_of(const Json& value) {
  std::size_t below = 0;
  for (auto item = value.begin(); value.is_structured() && item != value.end(); ++item)
    below = std::max(below, depth_of(*item));
  return below + 1;
}

bool holds(const Json& target, const Json& candidate) {
  if (target.is_object() && candidate.is_object()) {
    const std::vector<std::string> names = sorted_keys(candidate);
    return std::ranges::all_of(
        names, [&](const std::string& name) { return target.contains(name) && holds(target[name], candidate[name]); });
  }
  if (!target.is_array()) return target == candidate;
  const auto held = [&target](const Json& wanted) {
    return std::any_of(target.begin(), target.end(), [&wanted](const Json& item) { return holds(item, wanted); });
  };
  return candidate.is_array() ? std::all_of(candidate.begin(), candidate.end(), held) : held(candidate);
}

}  // namespace

std::optional<std::string> normalize(std::string_view text) {
  const Json value = parse(text);
  return value.is_discarded() ? std::nullopt : std::optional(print(value));
}

std::optional<std::string> normalize_keeping_digits(std::string_view text) {
  const Json value = parse_keeping_digits(text);
  return value.is_discarded() ? std::nullopt : std::optional(print(value));
}

std::string from_value(const Value& value) {
  switch (value.kind()) {
    case Value::Kind::null: return "null";
    case Value::Kind::integer:
      if (value.flavor() == Value::Flavor::boolean) return value.as_integer() != 0 ? "true" : "false";
      return fmt::format("{}", value.as_integer());
    case Value::Kind::decimal:
    case Value::Kind::json: return value.to_string();
    case Value::Kind::real: return print_real(value.as_real());
    case Value::Kind::datetime: return quote(format_datetime(value.as_datetime(), max_fraction_digits));
    case Value::Kind::time: return quote(format_time(value.as_time(), max_fraction_digits));
    default:
      if (value.kind() == Value::Kind::text && value.charset() == Charset::binary)
        not_modelled("binary strings in JSON");
      return quote(value.to_string());
  }
}

Value to_scalar(std::string_view document) {
  const Json value = parse(document);
  if (value.is_number_unsigned()) return Value::unsigned_integer(value.get<std::uint64_t>());
  if (value.is_number_integer()) return Value::integer(value.get<std::int64_t>());
  if (value.is_number()) return Value::real(value.get<double>());
  if (value.is_boolean()) return Value::boolean(value.get<bool>());
  if (value.is_string()) return Value::text(value.get<std::string>(), {Collation::utf8mb4_bin, Derivation::literal});
  return Value::json(document);
}

std::string unquote(std::string_view document) {
  const Json value = document.starts_with('"') ? parse(document) : Json();
  return value.is_string() ? value.get<std::string>() : std::string(document);
}

std::string make_array(std::span<const Value> items) {
  std::vector<std::string> parts;
  for (const Value& item : items) parts.push_back(from_value(item));
  return '[' + join(parts, ", ") + ']';
}

std::string make_object(std::span<const Value> items) {
  std::map<std::pair<std::size_t, std::string>, std::string> members;
  for (std::size_t i = 0; i + 1 < items.size(); i += 2) {
    if (items[i].is_null()) fail(ErrorCode::json_null_key, "JSON documents may not contain NULL member names.");
    const std::string name = items[i].to_string();
    members[{name.size(), name}] = quote(name) + ": " + from_value(items[i + 1]);
  }
  std::vector<std::string> parts;
  parts.reserve(members.size());
  for (auto& member : members) parts.push_back(std::move(member.second));
  return '{' + join(parts, ", ") + '}';
}

std::optional<std::string> extract(std::string_view document, std::span<const std::string> paths) {
  Json value = parse_keeping_digits(document);
  std::vector<Json*> found;
  bool several = paths.size() > 1;
  for (const std::string& path : paths) {
    const std::vector<Leg> legs = parse_path(path);
    several |= std::ranges::any_of(legs, &Leg::is_wildcard);
    follow(value, legs, found);
  }
  if (found.empty()) return std::nullopt;
  Json all = Json::array();
  for (const Json* match : found) all.push_back(*match);
  return print(several ? all : all.front());
}

std::vector<std::string> matches(std::string_view document, std::string_view path) {
  Json value = parse_keeping_digits(document);
  std::vector<Json*> found;
  follow(value, parse_path(path), found);
  std::vector<std::string> texts(found.size());
  std::ranges::transform(found, texts.begin(), [](const Json* match) { return print(*match); });
  return texts;
}

std::string edit(std::string_view document, Edit kind, std::string_view path, const Value& value, KeyOrder order) {
  return (order == KeyOrder::sorted ? edit_tree<Json> : edit_tree<nlohmann::ordered_json>)(document, kind, path, value);
}

std::optional<std::string> apply(std::string_view document, const Diff& diff) {
  Json root = parse_keeping_digits(document);
  const std::vector<Leg> legs = parse_path(diff.path);
  Json* existing = find_one(root, legs);
  if (diff.kind != Diff::Kind::insert && (existing == nullptr || legs.empty())) return std::nullopt;
  if (diff.kind == Diff::Kind::remove) return edit(document, Edit::remove, diff.path, {});
  if (diff.kind == Diff::Kind::replace) return edit(document, Edit::replace, diff.path, Value::json(diff.value));
  Json* parent = legs.empty() ? nullptr : find_one(root, std::span(legs).first(legs.size() - 1));
  if (parent == nullptr || !(legs.back().is_index ? parent->is_array() : parent->is_object())) return std::nullopt;
  if (parent->is_object()) return edit(document, Edit::set, diff.path, Value::json(diff.value));
  parent->insert(parent->begin() + static_cast<std::ptrdiff_t>(std::min(legs.back().index, parent->size())),
                 parse_keeping_digits(diff.value));
  return print(root);
}

std::string merge_patch(std::string_view document, std::string_view patch) {
  Json root = parse_keeping_digits(document);
  root.merge_patch(parse_keeping_digits(patch));
  return print(root);
}

bool contains(std::string_view document, std::string_view candidate) {
  return holds(parse(document), parse(candidate));
}

std::string merge_preserve(std::string_view document, std::string_view other) {
  return print(merged(parse_keeping_digits(document), parse_keeping_digits(other)));
}

bool overlaps(std::string_view document, std::string_view other) {
  const Json left = parse(document);
  const Json right = parse(other);
  if (left.is_object() && right.is_object()) {
    return std::ranges::any_of(
        sorted_keys(left), [&](const std::string& name) { return right.contains(name) && left[name] == right[name]; });
  }
  const Json some = as_array(left);
  const Json others = as_array(right);
  return std::find_first_of(some.begin(), some.end(), others.begin(), others.end()) != some.end();
}

bool has_member(std::string_view document, std::string_view item) {
  const Json items = as_array(parse(document));
  return std::find(items.begin(), items.end(), parse(item)) != items.end();
}

std::size_t depth(std::string_view document) { return depth_of(parse(document)); }

bool has_wildcard(std::string_view path) { return std::ranges::any_of(parse_path(path), &Leg::is_wildcard); }

std::size_t length(std::string_view document) {
  const Json value = parse(document);
  return value.is_structured() ? value.size() : 1;
}

std::string_view type_name(std::string_view document) {
  const Json value = parse(document);
  if (value.is_number()) return value.is_number_float() ? "DOUBLE" : "INTEGER";
  if (value.is_structured()) return value.is_array() ? "ARRAY" : "OBJECT";
  return value.is_string() ? "STRING" : value.is_boolean() ? "BOOLEAN" : "NULL";
}

std::optional<std::string> keys(std::string_view document) {
  const Json value = parse(document);
  return value.is_object() ? std::optional(print(Json(sorted_keys(value)))) : std::nullopt;
}

}  // namespace replsim::json
