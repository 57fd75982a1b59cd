#include "sim/commands/failover/risky_settings.hpp"

#include "model/base/text.hpp"
#include "model/policy/rules.hpp"
#include "sim/commands/failover/model_world.hpp"

namespace replsim {
namespace {

using HazardList = std::vector<FailoverHazard>;

/// A source tells its replicas apart by UUID, or on MariaDB by id.
void add_duplicates(const Fleet& fleet, HazardList& hazards) {
  std::map<std::uint32_t, std::vector<std::string>> ids;
  std::map<std::string, std::vector<std::string>> uuids;
  for (const Member& member : fleet.members) {
    if (member.server_id) ids[*member.server_id].push_back(member.name);
    if (!member.uuid.empty()) uuids[member.uuid].push_back(member.name);
  }
  for (const auto& [id, names] : ids) {
    if (names.size() < 2) continue;
    hazards.push_back(
        {"duplicate-server-id", names,
         fmt::format("{} share server_id {}. None can replicate from another, and each discards the others' writes{}.",
                     list_names(names), id,
                     fleet.is_mariadb() ? ". Under one source they keep cutting each other off" : "")});
  }
  for (const auto& [uuid, names] : uuids) {
    if (names.size() < 2) continue;
    hazards.push_back(
        {"duplicate-server-uuid", names,
         fmt::format(
             "{} share server_uuid {}. None can replicate from another, and under one source each cuts the others off.",
             list_names(names), uuid),
         true});
  }
}

void add_own(const Member& member, bool is_source, HazardList& hazards) {
  const auto add = [&](const std::string& kind, const std::string& text, bool is_fault = false) {
    hazards.push_back({kind, {member.name}, member.name + text, is_fault});
  };
  for (const std::string& fault : member.faults)
    add("other-data", " is at fault in the scenario: " + fault + ".", true);
  if (!member.links.empty())
    add("other-sources",
        is_source
            ? " has a source of its own, which the promoted server is not pointed at."
            : " has other sources too. Their channels are left alone, and their transactions are not called errant.");
  if (is_source) return;
  if (member.applier_error() != 0)
    add("applier-stopped",
        fmt::format("'s applier has stopped with error {}, and changing its source will not fix that.",
                    member.applier_error()));
  if (member.delay() > 0)
    add("delayed", fmt::format(" is a delayed replica: it applies transactions {} seconds late.", member.delay()));
  if (!member.filters().empty())
    add("filters",
        fmt::format(
            " has filters ({}), so its GTIDs can include transactions whose changes it neither holds nor passes on.",
            join(member.filters(), "; ")));
}

void add_unfit_followers(const Fleet& fleet, const Member& own, HazardList& hazards) {
  const auto older = fleet.replica_names([&own](const Member& other) {
    return own.release && other.release && !other.is_release_guessed && other.release->is_older_than(*own.release);
  });
  if (!older.empty())
    hazards.push_back(
        {"older-version", older,
         fmt::format("It runs {}, and replicating to an older release is not supported. These replicas are older: {}.",
                     own.release.value().series(), list_names(older)),
         true});
  const auto by_statement = fleet.replica_names([&](const Member& other) {
    if (other.release && other.release->policy().with(fleet.rules).is_on(Rule::row_events_pass_statement_format))
      return false;
    return own.format && own.format != BinlogFormat::statement && other.format == BinlogFormat::statement &&
           logs_updates(other, Assumption::logs_kept);
  });
  if (!by_statement.empty())
    hazards.push_back({"format", by_statement,
                       fmt::format("It logs rows, and a replica that logs with binlog_format=STATEMENT stops at the "
                                   "first row event, with error 1666. This affects {}.",
                                   list_names(by_statement)),
                       true});
}

}  // namespace

std::vector<FailoverHazard> common_hazards(const Fleet& fleet) {
  HazardList hazards;
  add_duplicates(fleet, hazards);
  for (ServerId id = 0; id < fleet.size(); ++id) add_own(fleet[id], id == Fleet::old_source, hazards);
  return hazards;
}

std::vector<FailoverHazard> relay_log_hazards(const Fleet& fleet, const TransactionOrigins& origins,
                                              const World& drained) {
  HazardList hazards;
  for (ServerId id = 1; id < fleet.size(); ++id) {
    const Member& member = fleet[id];
    const GtidSet& pending = origins.of(id).pending;
    if (pending.empty()) continue;
    const GtidSet left = pending.without(executed_on(drained, id));
    const std::string_view advice =
        left.empty()         ? "Let it apply them first, as this report assumes"
        : member.delay() > 0 ? "Its delay holds them back"
        : channel_of(drained, id).applier.stop
            ? "Its applier cannot get through them"
            : "With both threads stopped, START SLAVE would discard them too: copy the relay log first";
    hazards.push_back({"relay-log",
                       {member.name},
                       fmt::format("{}'s relay log has {} that re-pointing would discard. {}.", member.name,
                                   origins.describe(left.empty() ? pending : left).phrase("unapplied"), advice)});
  }
  return hazards;
}

std::vector<FailoverHazard> candidate_hazards(const Fleet& fleet, ServerId candidate) {
  const Member& own = fleet[candidate];
  HazardList hazards;
  const auto add = [&](const std::string& kind, const std::string& text, bool is_fault) {
    hazards.push_back({kind, {own.name}, text, is_fault});
  };
  if (own.log_bin == false) add("no-binary-log", "It has log_bin off, so no server can replicate from it.", true);
  if (own.log_bin != false && own.logs_updates == false)
    add("log-replica-updates-off", "It has log_replica_updates off, so it can send a replica only its own writes.",
        false);
  if (!own.filters().empty())
    add("filters", "It has filters, so it may lack data, or fail to pass data on to its replicas.", true);
  for (ServerId up = own.upstream; up != Fleet::old_source; up = fleet[up].upstream) {
    if (!fleet[up].filters().empty())
      add("filters", fmt::format("It replicates through {}, which has filters, so it may lack data.", fleet[up].name),
          true);
  }
  if (own.applier_error() != 0)
    add("applier-stopped",
        fmt::format("Its applier has stopped with error {}, so its data may differ from the source's.",
                    own.applier_error()),
        true);
  if (own.delay() > 0) add("delayed", "It is a delayed replica, and promoting it ends that protection.", false);
  add_unfit_followers(fleet, own, hazards);
  return hazards;
}

}  // namespace replsim
