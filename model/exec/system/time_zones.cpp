#include "model/exec/system/time_zones.hpp"

#include "model/exec/system/mysql_tables.hpp"

namespace replsim {
namespace {

std::int64_t number_in(const Fields& row, std::string_view column) {
  return parse_integer(field_of(row, column).to_string()).value_or(0);
}

/// Before its first transition a zone has its first offset that is not daylight saving time.
NamedZonePtr load_zone(const Store& store, std::string_view name) {
  const std::vector<Fields> names = read_mysql_table(store, "time_zone_name");
  const auto named = std::ranges::find_if(
      names, [name](const Fields& row) { return same_word(field_of(row, "name").to_string(), name); });
  if (named == names.end()) return nullptr;
  const auto own_rows = [&](std::string_view table) {
    std::vector<Fields> rows = read_mysql_table(store, table);
    std::erase_if(
        rows, [&](const Fields& row) { return number_in(row, "time_zone_id") != number_in(*named, "time_zone_id"); });
    return rows;
  };
  const std::vector<Fields> own = own_rows("time_zone");
  const std::vector<Fields> types = own_rows("time_zone_transition_type");
  if (own.empty() || types.empty()) return nullptr;
  if (field_of(own.front(), "use_leap_seconds").to_string() == "Y") not_modelled("a time zone with leap seconds");
  const auto standard = std::ranges::find_if(types, [](const Fields& type) { return number_in(type, "is_dst") == 0; });
  NamedZone zone{std::string(name),
                 number_in(standard == types.end() ? types.front() : *standard, "offset") * one_second};
  std::map<std::int64_t, Microseconds> offsets;
  for (const Fields& type : types)
    offsets[number_in(type, "transition_type_id")] = number_in(type, "offset") * one_second;
  constexpr std::int64_t farthest = std::int64_t{1} << 40;
  for (const Fields& row : own_rows("time_zone_transition"))
    zone.transitions.push_back({std::clamp(number_in(row, "transition_time"), -farthest, farthest) * one_second,
                                offsets[number_in(row, "transition_type_id")]});
  std::ranges::sort(zone.transitions, {}, &NamedZone::Transition::at);
  return std::make_shared<const NamedZone>(std::move(zone));
}

}  // namespace

std::optional<TimeZone> find_time_zone(Instance& server, std::string_view name) {
  if (std::optional<TimeZone> zone = TimeZone::parse(name); !zone || !zone->named()) return zone;
  if (const auto known = server.time_zones.find(lower(name)); known != server.time_zones.end()) return known->second;
  NamedZonePtr loaded = load_zone(server.store, name);
  if (!loaded) return std::nullopt;
  return server.time_zones[lower(name)] = TimeZone(std::move(loaded));
}

TimeZone require_time_zone(Instance& server, std::string_view name) {
  const std::optional<TimeZone> zone = find_time_zone(server, name);
  if (!zone) fail(ErrorCode::unknown_time_zone, "Unknown or incorrect time zone: '{}'", name);
  return *zone;
}

}  // namespace replsim
