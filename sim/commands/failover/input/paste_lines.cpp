#include "sim/commands/failover/input/paste_lines.hpp"

#include <map>
#include <set>

#include "model/base/text.hpp"
#include "sim/commands/failover/input/client_messages.hpp"
#include "sim/commands/failover/input/paste.hpp"
#include "sim/formats/line_prefix.hpp"

namespace replsim {
namespace {

/// `db1: ` looks like the name of a field, so it is a host only if a result starts, or a client fails, after it.
bool shows_host(const PrefixedLine& line) {
  const std::string name = field_name(line.origin);
  const bool is_field = name.starts_with("last_") || is_one_of(name, {"info", "value", "error", "ssh", "mysql"});
  return !name.empty() && !is_field && (opens_result(line.text) || client_error_in(trim(line.text)));
}

/// Of kubectl's `pod/db-0/mysql` it is the pod, and of grep's `db1.txt` the stem.
std::string host_named_by(std::string_view origin) {
  if (const std::vector<std::string_view> parts = split(origin, '/'); parts.size() == 3) origin = parts[1];
  if (origin.ends_with(".txt")) origin.remove_suffix(4);
  return std::string(origin);
}

/// Drops the escapes with which a terminal is told to colour text.
std::string without_colours(std::string_view line) {
  std::string text;
  for (std::size_t start = line.find("\x1B["); start != std::string_view::npos; start = line.find("\x1B[")) {
    const std::size_t end = line.find_first_not_of("0123456789;", start + 2);
    if (end == std::string_view::npos || (line[end] != 'm' && line[end] != 'K')) break;
    text += line.substr(0, start);
    line.remove_prefix(end + 1);
  }
  return text.append(line);
}

}  // namespace

std::vector<HostLines> lines_by_host(std::span<const std::string> lines) {
  std::vector<std::pair<std::string, PasteLine>> untimed;  // each with the host that syslog names
  std::set<std::string, std::less<>> origins;
  for (std::string_view line : lines) {
    const bool has_ending = line.ends_with('\n');
    if (has_ending) line.remove_suffix(1);
    std::string storage;
    const std::string plain = without_colours(with_plain_spaces(line, storage));
    const PrefixedLine timed = without_time_prefix(plain);
    const auto number = static_cast<std::uint32_t>(untimed.size() + 1);
    untimed.emplace_back(timed.origin, PasteLine{std::string(timed.text), number, has_ending});
    const PrefixedLine named = without_origin_prefix(timed.text);
    if (shows_host({named.origin, without_time_prefix(named.text).text})) origins.emplace(named.origin);
  }
  std::vector<HostLines> hosts;
  std::map<std::string, std::size_t> indexes;
  for (auto& [host, line] : untimed) {
    if (const PrefixedLine named = without_origin_prefix(line.text); origins.contains(named.origin)) {
      host = host_named_by(named.origin);
      line.text = std::string(without_time_prefix(named.text).text);
    }
    const auto [entry, is_new] = indexes.emplace(host, hosts.size());
    if (is_new) hosts.push_back({host});
    hosts[entry->second].lines.push_back(std::move(line));
  }
  return hosts;
}

}  // namespace replsim
