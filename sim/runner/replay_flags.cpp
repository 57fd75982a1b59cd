#include "sim/runner/replay_flags.hpp"

#include "model/base/text.hpp"
#include "sim/scenario/expectation.hpp"

namespace replsim {
namespace {

constexpr std::array<std::string_view, 9> flags_with_values{
    "--start-datetime", "--stop-datetime", "-d", "--database", "-j", "--start-position", "--stop-position",
    "--include-gtids",  "--exclude-gtids"};

std::uint64_t position_from(const std::string& value, std::string_view flag) {
  const std::optional<std::int64_t> number = parse_integer(value);
  if (!number || *number < 0) throw Refusal(fmt::format("'{}' is not a byte position", value), flag);
  return static_cast<std::uint64_t>(*number);
}

/// In UTC.
Microseconds time_from(const std::string& value, std::string_view flag) {
  const std::optional<ParsedDateTime> time = parse_datetime(value);
  if (!time || !time->has_time || time->has_trailing_text || time->value.has_zero_part() || !time->value.day_exists())
    throw Refusal(fmt::format("'{}' is not a date and time", value), flag, "write it as '2027-01-31 23:59:00'");
  return time->value.to_epoch() - time->zone.value_or(0);
}

GtidSet gtids_from(const std::string& value, std::string_view flag) {
  const std::optional<GtidSet> set = GtidSet::parse(value);
  if (!set) throw Refusal(fmt::format("'{}' is not a GTID set", value), flag);
  return *set;
}

void set(ReplayOptions& options, std::string_view name, const std::string& value, std::string_view flag) {
  if (name == "-d" || name == "--database") {
    options.database = value;
  } else if (name == "-j" || name == "--start-position") {
    options.start_position = position_from(value, flag);
  } else if (name == "--stop-position") {
    options.stop_position = position_from(value, flag);
  } else if (name == "--start-datetime" || name == "--stop-datetime") {
    (name == "--start-datetime" ? options.start_time : options.stop_time) = time_from(value, flag);
  } else if (name == "--include-gtids") {
    options.included = gtids_from(value, flag);
  } else if (name == "--exclude-gtids") {
    options.excluded = gtids_from(value, flag);
  } else if (name == "--skip-gtids") {
    options.skips_gtids = !is_one_of(value, {"false", "0", "off"});
  } else if (name == "-D" || name == "--disable-log-bin") {
    options.disables_log = true;
  } else if (name == "--base64-output") {
    const auto mode = index_of_word(value, std::array<std::string_view, 3>{"auto", "never", "decode-rows"});
    if (!mode) throw Refusal("--base64-output takes AUTO, NEVER or DECODE-ROWS", flag);
    options.rows = static_cast<ReplayOptions::RowOutput>(*mode);
  } else if (name != "-v" && name != "-vv" && name != "--verbose") {
    not_modelled(fmt::format("the mysqlbinlog flag {}", name), flag, suggest(name, flags_with_values));
  }
}

}  // namespace

ReplayOptions parse_replay_flags(std::span<const std::string_view> flags,
                                 const std::function<std::string(std::string_view)>& expand) {
  ReplayOptions options;
  for (std::size_t at = 0; at < flags.size(); ++at) {
    const std::string_view flag = flags[at];
    if (!flag.starts_with('-')) {
      const std::string file = expand(unquoted(flag));
      if (options.files.empty() || options.files.back() != file) options.files.push_back(file);
      continue;
    }
    const std::size_t equals = std::min(flag.find('='), flag.size());
    std::string name(flag.substr(0, equals));
    std::ranges::replace(name, '_', '-');
    const bool takes_next = equals == flag.size() && std::ranges::count(flags_with_values, name) > 0;
    if (takes_next && at + 1 == flags.size()) throw Refusal(fmt::format("{} needs a value", flag), flag);
    set(options, name, expand(unquoted(takes_next ? flags[++at] : flag.substr(std::min(equals + 1, flag.size())))),
        flag);
  }
  return options;
}

}  // namespace replsim
