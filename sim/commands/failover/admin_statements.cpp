#include "sim/commands/failover/admin_statements.hpp"

#include "model/base/text.hpp"
#include "model/policy/rules.hpp"

namespace replsim {
namespace {

constexpr int timeout_seconds = 600;
constexpr std::uint64_t most_injected_singly = 10;

}  // namespace

std::string Wording::on_channel(std::string head, std::string_view rest) const {
  const std::string name = member_.link ? member_.link->channel : "";
  if (release_.is_mariadb && !name.empty()) head += " " + quote_string(name);
  if (!rest.empty()) head.append(" ").append(rest);
  if (!release_.is_mariadb && (!name.empty() || !member_.links.empty())) head += " FOR CHANNEL " + quote_string(name);
  return head;
}

std::string Wording::change(std::vector<std::string> options) const {
  for (std::string& option : options) option.insert(0, release_.says_source() ? "SOURCE_" : "MASTER_");
  return on_channel(change_verb(), "TO " + join(options, ", "));
}

std::string Wording::point_at(const Member& source, std::optional<std::int64_t> delay, const std::string& user) const {
  std::vector<std::string> options{"HOST = " + quote_string(source.name)};
  if (source.port) options.push_back(fmt::format("PORT = {}", *source.port));
  if (!member_.link && !user.empty()) options.push_back("USER = " + quote_string(user));
  options.emplace_back(release_.is_mariadb ? "USE_GTID = slave_pos" : "AUTO_POSITION = 1");
  if (delay) options.push_back(fmt::format("DELAY = {}", *delay));
  return change(std::move(options));
}

std::string Wording::point_at(const Member& source, const LogCoordinates& position) const {
  std::vector<std::string> options{"HOST = " + quote_string(source.name)};
  if (source.port) options.push_back(fmt::format("PORT = {}", *source.port));
  options.insert(options.end(),
                 {"LOG_FILE = " + quote_string(position.file), fmt::format("LOG_POS = {}", position.offset)});
  if (release_.has_gtids()) options.emplace_back(release_.is_mariadb ? "USE_GTID = no" : "AUTO_POSITION = 0");
  return change(std::move(options));
}

std::string Wording::wait_for(const LogCoordinates& position) const {
  const std::string channel =
      member_.link && !member_.link->channel.empty() ? ", " + quote_string(member_.link->channel) : "";
  return fmt::format("SELECT {}_POS_WAIT({}, {}, {}{})",
                     !release_.is_mariadb && release_.number >= 80'026 ? "SOURCE" : "MASTER",
                     quote_string(position.file), position.offset, timeout_seconds, channel);
}

std::string Wording::ignore_no_ids() const { return on_channel(change_verb(), "TO IGNORE_SERVER_IDS = ()"); }

std::string Wording::wait_for(const std::string& target) const {
  return fmt::format("SELECT {}({}, {})", release_.is_mariadb ? "MASTER_GTID_WAIT" : "WAIT_FOR_EXECUTED_GTID_SET",
                     quote_string(target), timeout_seconds);
}

std::string Wording::fence() const {
  return release_.has_super_read_only() ? "SET GLOBAL super_read_only = ON" : "SET GLOBAL read_only = ON";
}

std::vector<std::string> Wording::skip_one() const {
  std::vector<std::string> statements;
  if (release_.is_mariadb && member_.link && !member_.link->channel.empty())
    statements.push_back("SET default_master_connection = " + quote_string(member_.link->channel));
  statements.push_back(fmt::format("SET GLOBAL sql_{}_skip_counter = 1",
                                   release_.number >= 80'026 && !release_.is_mariadb ? "replica" : "slave"));
  return statements;
}

bool Wording::injection_resets(const GtidSet& set) const {
  return set.count() > most_injected_singly && !release_.policy().is_on(Rule::purged_gtids_can_be_added);
}

std::vector<std::string> Wording::inject(const GtidSet& set, const GtidSet& executed) const {
  if (injection_resets(set)) {
    GtidSet all = executed;
    all.add(set);
    return {"RESET MASTER", "SET GLOBAL gtid_purged = " + quote_string(all.to_string())};
  }
  if (set.count() > most_injected_singly) return {"SET GLOBAL gtid_purged = " + quote_string("+" + set.to_string())};
  std::vector<std::string> statements;
  for (const GtidRange& range : set.ranges()) {
    for (std::int64_t number = range.first; number <= range.last; ++number)
      statements.insert(statements.end(),
                        {"SET gtid_next = " + quote_string(Gtid{range.source, number}.to_string()), "BEGIN", "COMMIT"});
  }
  statements.emplace_back("SET gtid_next = 'AUTOMATIC'");
  return statements;
}

}  // namespace replsim
