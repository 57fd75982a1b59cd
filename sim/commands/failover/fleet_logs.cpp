#include "sim/commands/failover/fleet_logs.hpp"

#include <algorithm>

#include "model/cluster/gtid_only_groups.hpp"
#include "sim/logs/group_description.hpp"

namespace replsim {
namespace {

bool is_among(const Group& group, const GtidSet& gtids) {
  if (const Gtid* gtid = group.gtid()) return gtids.contains(*gtid);
  const DomainGtid* own = group.domain_gtid();
  return own != nullptr && std::ranges::any_of(gtids.ranges(), [own](const GtidRange& range) {
           const DomainGtid last = last_of(range);
           return last.domain == own->domain && last.server_id == own->server_id &&
                  std::cmp_less_equal(range.first, own->sequence) && own->sequence <= last.sequence;
         });
}

}  // namespace

FleetLogs::FleetLogs(const Fleet& fleet, std::span<const ServerFiles> files) : fleet_(fleet) {
  for (const ServerFiles& server : files) {
    if (server.logs.empty()) continue;
    ServerLog log(server.logs, {}, {});
    const std::uint32_t writer = log.description() ? log.description()->server_id : 0;
    // A dead source has no status, and so is known by the server_id that its replicas give.
    auto member =
        std::ranges::find_if(fleet.members, [&server](const Member& one) { return same_word(one.name, server.name); });
    if (member == fleet.members.end() && fleet.source().server_id == writer) member = fleet.members.begin();
    if (member == fleet.members.end())
      throw Refusal(fmt::format("there are logs of {}, which is not one of these servers", server.name), {},
                    "give its status too");
    if (writer != 0 && member->server_id.value_or(writer) != writer)
      throw Refusal(fmt::format("the status of {} has server_id {}, but its logs were written by server_id {}",
                                server.name, *member->server_id, writer),
                    {}, "give each server its own logs");
    logs_.emplace(static_cast<ServerId>(member - fleet.members.begin()), std::move(log));
  }
}

std::vector<std::string> FleetLogs::defects() const {
  std::vector<std::string> all;
  for (const auto& entry : logs_) std::ranges::copy(entry.second.defects(), std::back_inserter(all));
  return all;
}

std::vector<std::string> FleetLogs::describe(ServerId id, const std::vector<std::size_t>& indexes) const {
  constexpr std::size_t most_described = 10;
  const ServerLog& log = logs_.at(id);
  std::vector<std::string> texts;
  log.read(
      0, [&](std::size_t at) { return texts.size() < most_described && std::ranges::binary_search(indexes, at); },
      keep_all_rows,
      [&](std::size_t at, const LoggedGroup& logged) {
        const LoggedTransaction one = describe_transaction(fleet_[id].name, log.start_of(at).file, logged);
        texts.push_back(
            fmt::format("{} {}{}", one.place(), one.summary, one.statement.empty() ? "" : ", by " + one.statement));
      });
  if (indexes.size() > texts.size()) texts.push_back(fmt::format("and {} more", indexes.size() - texts.size()));
  return texts;
}

std::vector<std::string> FleetLogs::describe(const GtidSet& gtids) const {
  ServerId best = 0;
  std::vector<std::size_t> most;
  for (const auto& [id, log] : logs_) {
    std::vector<std::size_t> indexes;
    log.read(
        0, [this, &log = log](std::size_t at) { return log[at].server_id != fleet_.source().server_id; }, keep_no_rows,
        [&](std::size_t at, const LoggedGroup& logged) {
          if (is_among(logged.group, gtids)) indexes.push_back(at);
        });
    if (indexes.size() > most.size()) std::tie(best, most) = std::pair{id, std::move(indexes)};
  }
  return most.empty() ? std::vector<std::string>{} : describe(best, most);
}

}  // namespace replsim
