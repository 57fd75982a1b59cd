#include "model/exec/settings.hpp"

#include <mutex>

#include "model/base/text.hpp"
#include "model/exec/variable_table.hpp"
#include "model/policy/rules.hpp"
#include "model/storage/schema.hpp"
#include "model/value/convert.hpp"

namespace replsim {
namespace {

using Domain = VariableInfo::Domain;

[[noreturn]] void wrong_value(const VariableInfo& variable, std::string_view value) {
  fail(ErrorCode::wrong_value_for_variable, "Variable '{}' can't be set to the value of '{}'", variable.name, value);
}

[[noreturn]] void wrong_type(const VariableInfo& variable) {
  fail(ErrorCode::wrong_type_for_variable, "Incorrect argument type to variable '{}'", variable.name);
}

std::int64_t parse_choice(const VariableInfo& variable, const Value& value, std::string_view list) {
  const std::vector<std::string_view> choices = split(list, ',');
  if (value.kind() == Value::Kind::integer && value.as_integer() >= 0 && value.as_integer() < choices.size()) {
    return static_cast<std::int64_t>(value.as_integer());
  }
  const std::string word = value.to_string();

  const auto index = index_of_word(same_word(word, "TRUE") ? "ON" : same_word(word, "FALSE") ? "OFF" : word, choices);
  if (!index) wrong_value(variable, word);
  return static_cast<std::int64_t>(*index);
}

std::uint64_t parse_flags(const VariableInfo& variable, const Value& value, std::span<const std::string_view> names) {
  if (value.kind() == Value::Kind::integer) return static_cast<std::uint64_t>(value.as_integer());
  std::uint64_t bits = 0;
  for (const std::string_view word : split(value.as_text(), ',')) {
    if (word.empty()) continue;
    const auto index = index_of_word(trim_trailing_spaces(word), names);
    if (!index) wrong_value(variable, word);
    bits |= std::uint64_t{1} << *index;
  }
  return bits;
}

std::string format_flags(std::int64_t bits, std::span<const std::string_view> names) {
  std::vector<std::string> words;
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (((bits >> index) & 1) != 0) words.emplace_back(names[index]);
  }
  return join(words, ",");
}
/// A name as the release expands it. The rule accepts-no-auto-create-user has the say on that one.
SqlMode modes_set_by(std::string_view name, const VariableInfo& variable, const Inventory& inventory) {
  if (same_word(name, "NO_AUTO_CREATE_USER")) return {Mode::no_auto_create_user};
  const Inventory::Entry* entry = inventory.find(Inventory::Section::sql_modes, name);
  if (entry == nullptr) wrong_value(variable, name);
  SqlMode mode;
  for (const std::string_view part : split(entry->detail, ',')) {
    const std::optional<std::size_t> bit = index_of_word(part, mode_names);
    if (!bit) not_modelled(fmt::format("sql_mode {}", part));
    mode.add(static_cast<Mode>(*bit));
  }
  return mode;
}

SqlMode parse_mode(const VariableInfo& variable, const Value& value, const Inventory& inventory) {
  SqlMode mode;
  if (value.kind() != Value::Kind::integer) {
    for (const std::string_view word : split(value.as_text(), ',')) {
      if (!word.empty()) mode.add(modes_set_by(trim_trailing_spaces(word), variable, inventory));
    }
    return mode;
  }
  for (const Inventory::Entry& entry : inventory.entries(Inventory::Section::sql_modes)) {
    if (((value.as_integer() >> parse_integer(entry.kind).value_or(0)) & 1) != 0)
      mode.add(modes_set_by(entry.name, variable, inventory));
  }
  return mode;
}

std::int64_t parse_bounded(const VariableInfo& variable, const Value& value) {
  if (value.kind() != Value::Kind::integer) wrong_type(variable);
  const std::vector<std::string_view> bounds = split(variable.choices, ',');
  const std::int64_t block =
      variable.id == Variable::max_allowed_packet || variable.id == Variable::max_heap_table_size ? 1024 : 1;
  return static_cast<std::int64_t>(
             std::clamp<WideInteger>(value.as_integer(), *parse_integer(bounds[0]), *parse_integer(bounds[1]))) /
         block * block;
}

std::int64_t parse_instant(const VariableInfo& variable, const Value& value) {
  if (value.kind() == Value::Kind::text) wrong_type(variable);
  Diagnostics unused;
  const WideInteger instant = (to_decimal(value, unused) * Decimal(one_second)).to_integer();
  if (instant < 0 || instant >= WideInteger{one_second} << 35) wrong_value(variable, value.to_string());
  return static_cast<std::int64_t>(instant);
}

constexpr std::int64_t seconds_in_day = one_day / one_second;

std::int64_t parse_days(const Value& value) {
  Diagnostics unused;
  return static_cast<std::int64_t>(std::clamp(to_real(value, unused), 0.0, 99.0) * seconds_in_day);
}

std::int64_t parse_number(const Settings& settings, const VariableInfo& variable, const Value& value) {
  if (value.is_null() &&
      (variable.id == Variable::character_set_results || variable.id == Variable::default_tmp_storage_engine))
    return Settings::unset;
  if (value.is_null()) wrong_value(variable, "NULL");
  const bool is_number = value.kind() == Value::Kind::integer;
  const auto number = static_cast<std::uint64_t>(value.as_integer());
  switch (variable.domain) {
    case Domain::boolean: return parse_choice(variable, value, "OFF,ON");
    case Domain::choice: return parse_choice(variable, value, variable.choices);
    case Domain::flags: return static_cast<std::int64_t>(parse_flags(variable, value, split(variable.choices, ',')));
    case Domain::mode: return static_cast<std::int64_t>(parse_mode(variable, value, settings.inventory()).bits());
    case Domain::days: return parse_days(value);
    case Domain::locale: return is_one_of(value.to_string(), {"en_US", "0"}) ? 0 : 1;
    case Domain::instant: return parse_instant(variable, value);
    case Domain::engine: return static_cast<std::int64_t>(engine_named(value.to_string()));
    case Domain::charset:
      return static_cast<std::int64_t>(is_number ? collation_with_id(number)
                                                 : settings.default_collation_of(charset_named(value.to_string())));
    case Domain::collation:
      return static_cast<std::int64_t>(is_number ? collation_with_id(number) : collation_named(value.to_string()));
    default: return parse_bounded(variable, value);
  }
}

/// As 8K or 4G, or a number too large for us, which stands for no limit.
std::optional<std::int64_t> parse_size(std::string_view text) {
  constexpr std::int64_t most = std::numeric_limits<std::int64_t>::max();
  if (!text.empty() && std::ranges::all_of(text, is_digit)) return parse_integer(text).value_or(most);
  const std::size_t unit = text.empty() ? std::string_view::npos : std::string_view("kmg").find(to_lower(text.back()));
  if (unit == std::string_view::npos) return std::nullopt;
  const std::optional<std::int64_t> count = parse_integer(text.substr(0, text.size() - 1));
  const std::int64_t factor = std::int64_t{1} << (10 * (unit + 1));
  return count >= 0 ? std::optional(std::min(*count, most / factor) * factor) : std::nullopt;
}

/// ON and 1 are one value, and so are 1K and 1024.
std::string normal_form(std::string_view text) {
  if (is_one_of(text, {"ON", "TRUE", "YES"})) return "1";
  if (is_one_of(text, {"OFF", "FALSE", "NO", "0.000000", "NO_CHAIN"})) return "0";
  const std::optional<std::int64_t> size = parse_size(text);
  return size ? std::to_string(*size) : lower(text);
}

Value option_value(std::string_view text) {
  const std::optional<std::int64_t> number = parse_integer(text);
  return number ? Value::integer(*number) : Value::system_text(text);
}

/// The list of optimizer_switch with those changes. Only the flags that choose among strategies for joins and
/// subqueries may leave their defaults, since the others change what is locked or accepted.
std::string switched(const std::string& flags, std::string_view changes, std::string_view defaults) {
  std::vector<std::string_view> items = split(flags, ',');
  const std::vector<std::string_view> usual = split(defaults, ',');
  const std::string wanted = lower(changes);
  for (const std::string_view change : split(wanted, ',')) {
    if (change == "default") items = usual;
    if (change == "default" || change.empty()) continue;
    const std::string_view name = change.substr(0, change.find('=') + 1);
    const auto at = static_cast<std::size_t>(
        std::ranges::find_if(usual, [name](std::string_view one) { return one.starts_with(name); }) - usual.begin());
    if (name.empty() || at == usual.size() || !is_one_of(change.substr(name.size()), {"on", "off", "default"}))
      wrong_value(variable_named("optimizer_switch"), change);
    items[at] = change.ends_with("=default") ? usual[at] : change;
    if (items[at] != usual[at] && !is_one_of(name, {"semijoin=", "materialization=", "loosescan=", "firstmatch=",
                                                    "duplicateweedout=", "block_nested_loop=", "hash_join="}))
      not_modelled(fmt::format("optimizer_switch = {}", change));
  }
  return join(std::vector<std::string>(items.begin(), items.end()), ",");
}

/// A switch reads as a number.
Value as_read(const Value& value) {
  const std::string word = value.to_string();
  return is_one_of(word, {"ON", "OFF"}) ? Value::integer(same_word(word, "ON") ? 1 : 0) : value;
}

}  // namespace

Settings::Settings(const Inventory& inventory) : inventory_(&inventory) {
  set(Variable::default_tmp_storage_engine, unset);
  for (const VariableInfo& variable : modelled_variables()) {
    const bool is_by_rule = variable.domain == Domain::charset || variable.domain == Domain::collation ||
                            variable.domain == Domain::mode || variable.domain == Domain::days;
    if (variable.id == Variable::none || (variable.initial.empty() && is_by_rule)) continue;
    if (const std::string_view initial = default_of(variable); !initial.empty()) configure(variable, initial);
  }
  set(Variable::rows_search_algorithms, unset);
  if (!inventory.variable_spelt("sql_require_primary_key")) set(Variable::require_primary_key, unset);
  // A script that opens more connections than the default allows comes from a server that allows them.
  set(Variable::max_connections, unset);
  // A release that has dropped these two keeps both in tables.
  if (inventory.variable_spelt("master_info_repository") || !inventory.variable_spelt("gtid_mode")) return;
  set(Variable::source_info_in_table, true);
  set(Variable::relay_log_info_in_table, true);
}

const Settings& Settings::initial(const Inventory& inventory) {
  static std::vector<std::once_flag> once(Inventory::all().size());
  static std::vector<std::optional<Settings>> made(once.size());
  const auto at = static_cast<std::size_t>(std::ranges::find(Inventory::all(), &inventory) - Inventory::all().begin());
  std::call_once(once[at], [&] { made[at] = Settings(inventory); });
  return *made[at];
}

std::string_view Settings::default_of(const VariableInfo& variable) const {
  if (!variable.initial.empty() || variable.domain == Domain::list) return variable.initial;
  return inventory_->variable_spelt(variable.name).value_or(Inventory::Variable{}).initial;
}

void Settings::check_is_covered(const VariableInfo& variable, const Value& value) const {
  if (variable.domain == Domain::unmodelled) not_modelled(fmt::format("the variable {}", variable.name));
  const std::string given = normal_form(value.to_string());
  const std::string usual = normal_form(default_of(variable));
  const bool is_default = given == usual || (usual.empty() && given == "0");
  const bool is_covered = variable.domain == Domain::fixed ? is_default
                          : variable.domain == Domain::limit
                              ? is_default || parse_integer(given) > parse_integer(usual)
                              : variable.domain != Domain::derived && variable.domain != Domain::state;
  if (!is_covered)
    not_modelled(fmt::format("{} = {}", variable.name, value.to_string()), {},
                 variable.is_modelled() || usual.empty() ? "" : fmt::format("its default is {}", default_of(variable)));
}

Settings::Settings(const Policy& policy) : Settings(initial(policy.inventory())) {
  for (const std::string_view option : split(policy.value(Rule::defaults), ' '))
    configure(variable_named(option.substr(0, option.find('='))), option.substr(option.find('=') + 1));
  // The release's own collation stands for utf8mb4.
  for (const Variable variable : {Variable::character_set_client, Variable::character_set_results})
    set(variable, default_collation_of(charset_of(as<Collation>(variable))));
}

Collation Settings::default_collation_of(Charset charset) const {
  return charset == Charset::utf8mb4 ? as<Collation>(Variable::utf8mb4_collation) : default_collation(charset);
}

std::string Settings::text(std::string_view name) const { return read(variable_named(name)).to_string(); }

Value Settings::read(const VariableInfo& variable) const {
  if (variable.id == Variable::none) {
    if (const auto found = lasting_->others->find(variable.name); found != lasting_->others->end())
      return found->second;
    const std::string_view initial = default_of(variable);
    const bool is_known = variable.is_modelled() || variable.domain == Domain::fixed ||
                          (variable.domain != Domain::unmodelled && !initial.empty());
    if (!is_known) not_modelled(fmt::format("the value of {}", variable.name));
    return variable.is_modelled() ? option_value(initial) : as_read(option_value(initial));
  }
  const std::int64_t held = number(variable.id);
  if ((variable.id == Variable::max_connections || variable.id == Variable::rows_search_algorithms) && held == unset)
    return option_value(default_of(variable));
  switch (variable.domain) {
    case Domain::choice: return Value::system_text(split(variable.choices, ',')[static_cast<std::size_t>(held)]);
    case Domain::flags: return Value::system_text(format_flags(held, split(variable.choices, ',')));
    case Domain::mode: return Value::system_text(format_flags(held, mode_names));
    case Domain::zone: return Value::system_text(zone().name());
    case Domain::engine: return held == unset ? Value{} : Value::system_text(name_of(static_cast<Engine>(held)));
    case Domain::charset:
      return held == unset ? Value{} : Value::system_text(name_of(charset_of(static_cast<Collation>(held))));
    case Domain::collation: return Value::system_text(name_of(static_cast<Collation>(held)));
    case Domain::days: return Value::integer(held / seconds_in_day);
    case Domain::locale:
      if (held != 0) not_modelled("reading an lc_time_names other than en_US");
      return Value::system_text("en_US");
    default: return Value::integer(held);
  }
}

void Settings::set_zone(const TimeZone& zone) {
  set(Variable::time_zone, zone.code());
  if (zone.named()) lasting_.edit().named_zone = zone;
}

void Settings::write(const VariableInfo& variable, const Value& value) {
  if (variable.domain == Domain::zone && !value.is_null()) {
    const std::optional<TimeZone> given = TimeZone::parse(value.to_string());
    if (!given) fail(ErrorCode::unknown_time_zone, "Unknown or incorrect time zone: '{}'", value.to_string());
    return set_zone(*given);
  }
  if (variable.id == Variable::character_set_client && !value.is_null() &&
      is_wide(charset_of(static_cast<Collation>(parse_number(*this, variable, value)))))
    wrong_value(variable, value.to_string());
  if (variable.id != Variable::none) {
    set(variable.id, parse_number(*this, variable, value));
    // super_read_only is on only together with read_only.
    if (variable.id == Variable::super_read_only && is_on(variable.id)) set(Variable::read_only, true);
    if (variable.id == Variable::read_only && !is_on(variable.id)) set(Variable::super_read_only, false);
    return;
  }
  if (variable.name == "optimizer_switch")
    return change(variable.name,
                  Value::system_text(switched(read(variable).to_string(), value.to_string(), default_of(variable))));
  check_is_covered(variable, value);
  change(variable.name, variable.is_modelled() ? value : as_read(value));
}

void Settings::configure(const VariableInfo& variable, std::string_view value) {
  // Any value of log_bin but a refusal is the base name of the log files.
  if (variable.id == Variable::log_bin) {
    const bool is_switch = is_one_of(value, {"OFF", "0", "FALSE", "ON", "1", "TRUE", ""});
    write(variable_named("log_bin_basename"),
          Value::system_text(is_switch ? "binlog" : value.substr(value.rfind('/') + 1)));
    return set(variable.id, !is_one_of(value, {"OFF", "0", "FALSE"}));
  }
  if (const auto size = variable.domain == Domain::number ? parse_size(value) : std::nullopt)
    return write(variable, Value::integer(*size));
  if (variable.domain != Domain::list) return write(variable, option_value(value));
  const std::string earlier = value.empty() ? "" : text(variable.name);
  write(variable, Value::system_text(earlier + (earlier.empty() ? "" : ",") + std::string(value)));
}

std::vector<std::string> Settings::named_settings() const {
  std::vector<std::string> names;
  for (const auto& entry : *lasting_->others) names.push_back(entry.first);
  return names;
}

void Settings::change(Variable variable, std::int64_t value) {
  const auto index = static_cast<std::size_t>(variable);
  if (index < changing_.size()) return void(changing_[index] = value);
  Lasting& own = lasting_.edit();
  own.sum -= fingerprint_of(std::array{static_cast<std::int64_t>(index), std::exchange(own.numbers[index], value)});
  own.sum += fingerprint_of(std::array{static_cast<std::int64_t>(index), value});
}

void Settings::change(std::string_view name, Value value) {
  const auto fingerprint = [name](const Value& held) {
    StateWriter out;
    out.add(name);
    held.write_state(out);
    return out.take();
  };
  Lasting& own = lasting_.edit();
  Value& held = own.others.edit()[std::string(name)];
  own.sum -= fingerprint(held);
  own.sum += fingerprint(held = std::move(value));
}

void Settings::write_state(StateWriter& out) const {
  auto changing = changing_;
  changing[static_cast<std::size_t>(Variable::timestamp)] = 0;  // an applier's follows the clock
  out.add(changing, lasting_->sum, lasting_->others->size());
}

void check_mode(SqlMode mode, const Policy& policy) {
  if (mode.has(Mode::no_auto_create_user) && !policy.is_on(Rule::accepts_no_auto_create_user))
    wrong_value(variable_named("sql_mode"), "NO_AUTO_CREATE_USER");
}

}  // namespace replsim
