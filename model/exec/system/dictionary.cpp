#include "model/exec/system/dictionary.hpp"

#include "model/policy/rules.hpp"
#include "model/value/assign.hpp"

namespace replsim {
namespace {

using TypeKind = Type::Kind;

/// Of an integer, without its sign.
int integer_precision(const Type& type) {
  constexpr std::array<int, 9> digits{0, 3, 5, 7, 10, 0, 0, 0, 19};
  return digits[type.bytes] + (type.bytes == 8 && type.is_unsigned ? 1 : 0);
}

int usual_display_width(const Type& type) {
  return integer_precision(type) + (type.is_unsigned ? 0 : 1) + (type.bytes == 3 ? 1 : 0);
}

std::uint64_t longest_member_text(const Type& type) {
  std::uint64_t longest = 0;
  for (const std::string& member : type.members) {
    const std::uint64_t length = character_count(member, type.charset());
    longest = type.kind == TypeKind::set ? longest + length + 1 : std::max(longest, length);
  }
  return type.kind == TypeKind::set && longest > 0 ? longest - 1 : longest;
}

void add_number_fields(const Type& type, Fields& fields) {
  const bool has_digits = !type.is_floating() || type.scale != Value::any_scale;
  const std::int64_t precision = type.kind == TypeKind::integer  ? integer_precision(type)
                                 : has_digits                    ? type.length
                                 : type.kind == TypeKind::single ? 12
                                                                 : 22;
  fields.emplace_back("numeric_precision", precision);
  if (has_digits && type.kind != TypeKind::bit) fields.emplace_back("numeric_scale", type.scale);
}

std::string default_text(const Column& column, const TimeZone& zone) {
  const Value& value = *column.default_value;
  if (column.type.kind == TypeKind::bit) return fmt::format("b'{:b}'", value.as_integer());
  return (column.type.kind == TypeKind::timestamp ? timestamp_in_zone(value, zone) : value).to_string();
}

}  // namespace

Dictionary::Dictionary(const Policy& policy)
    : style_(policy.value(Rule::dictionary) == "mariadb"   ? Style::mariadb
             : policy.value(Rule::dictionary) == "mysql-5" ? Style::mysql_5
                                                           : Style::mysql_8) {}

std::string Dictionary::spelt(std::string_view name) const {
  return is(Style::mysql_5) && name.starts_with("utf8mb3") ? "utf8" + std::string(name.substr(7)) : std::string(name);
}

std::string Dictionary::column_type(const Type& type) const {
  std::string text = type.to_string();
  if (type.kind == TypeKind::year && !is(Style::mysql_8)) return "year(4)";
  if (type.kind != TypeKind::integer || text.find('(') != std::string::npos) return text;
  const int width = type.display_width != 0 ? type.display_width : usual_display_width(type);
  const bool is_boolean = type.bytes == 1 && width == 1 && !type.is_unsigned;
  if (!is(Style::mysql_8) || type.zerofill || is_boolean)
    text.insert(std::min(text.find(' '), text.size()), fmt::format("({})", width));
  return text;
}

Fields Dictionary::type_fields(const Type& type) const {
  const std::string text = type.to_string();
  Fields fields{{"data_type", text.substr(0, text.find_first_of("( "))}};
  if (type.is_number() && type.kind != TypeKind::year) add_number_fields(type, fields);
  if (type.is_temporal() && type.kind != TypeKind::date) fields.emplace_back("datetime_precision", type.scale);
  if (!type.has_collation() || type.is_spatial()) return fields;
  const std::uint64_t length = type.has_members() ? longest_member_text(type) : type.length;
  fields.emplace_back("character_maximum_length", length);
  fields.emplace_back("character_octet_length",
                      type.kind == TypeKind::long_text ? length : length * max_bytes_per_character(type.charset()));
  if (type.charset() == Charset::binary) return fields;
  fields.emplace_back("character_set_name", name(type.charset()));
  fields.emplace_back("collation_name", name(type.rules.collation));
  return fields;
}

std::string Dictionary::current_timestamp(const Type& type) const {
  const std::string digits = type.scale == 0 ? "" : std::to_string(type.scale);
  if (is(Style::mariadb)) return fmt::format("current_timestamp({})", digits);
  return digits.empty() ? "CURRENT_TIMESTAMP" : fmt::format("CURRENT_TIMESTAMP({})", digits);
}

std::optional<std::string> Dictionary::default_clause(const Column& column, const TimeZone& zone) const {
  if (column.default_expression)
    return defaults_to_now(column) ? current_timestamp(column.type) : std::string(column.default_expression->text.view);
  if (column.auto_increment || (!column.default_value && !column.nullable)) return std::nullopt;
  if (!column.default_value || column.default_value->is_null()) return "NULL";
  const bool is_bare = column.type.kind == TypeKind::bit || (is(Style::mariadb) && column.type.is_number());
  std::string text = default_text(column, zone);
  if (is_bare) return text;
  std::string quoted = "'";
  for (const char character : text) quoted.append(character == '\'' || character == '\\' ? 2 : 1, character);
  return quoted + '\'';
}

Cell Dictionary::default_value(const Column& column, const TimeZone& zone, bool is_bare) const {
  const std::optional<std::string> clause = default_clause(column, zone);
  if (!clause) return {};
  if (column.default_expression || (is(Style::mariadb) && !is_bare)) return *clause;
  if (!column.default_value || column.default_value->is_null()) return {};
  if (is(Style::mysql_8) && column.type.is_text() && column.type.charset() == Charset::binary &&
      !column.default_value->as_text().empty())
    return "0x" + to_hex(column.default_value->as_text());
  return default_text(column, zone);
}

std::string Dictionary::extra(const Column& column) const {
  std::vector<std::string> words;
  if (column.auto_increment) words.emplace_back("auto_increment");
  if (column.default_expression && is(Style::mysql_8)) words.emplace_back("DEFAULT_GENERATED");
  if (column.on_update_now) words.push_back("on update " + current_timestamp(column.type));
  if (column.generated) words.emplace_back(column.stored ? "STORED GENERATED" : "VIRTUAL GENERATED");
  if (column.invisible) words.emplace_back("INVISIBLE");
  return join(words, " ");
}

bool defaults_to_now(const Column& column) {
  const auto* call = column.default_expression ? column.default_expression->expression.as<sql::Call>() : nullptr;
  return call != nullptr && column.type.has_date() &&
         is_one_of(call->function.name, {"now", "current_timestamp", "localtime", "localtimestamp"});
}

std::string account_text(const AccountName& account) { return account.user + '@' + account.host; }

std::string mode_text(SqlMode mode, const Policy& policy) {
  Settings settings(policy);
  settings.set(Variable::sql_mode, mode.bits());
  return settings.text("sql_mode");
}

Value local_time(Microseconds utc, const TimeZone& zone) {
  return Value::datetime(DateTime::from_epoch(zone.to_local(utc)).value_or(DateTime{}), 0);
}

}  // namespace replsim
