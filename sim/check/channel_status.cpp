// Findings about a channel's threads: stopped with an error, or merely behind.

#include "model/policy/rules.hpp"
#include "reports/event_text.hpp"
#include "sim/check/causes.hpp"

namespace replsim {
namespace {

Cause explain_refusal(const Link& link, const Condition& error) {
  const std::string why = error.message + ", so the replica cannot read its log.";
  using enum ErrorCause;
  const bool is_ahead = error.cause == replica_has_more_than_source || error.cause == unknown_start_gtid;
  const std::string rebuild = fmt::format("rebuild {} from a backup of {}", link.replica_name(), link.source_name());
  if (!link.source.binlog.lost.empty() && (is_ahead || error.cause == position_past_end_of_log))
    return {
        "replica-ahead-of-source",
        why + " The source sent events that it had not synced, and then lost them from its binary log in a power loss.",
        fmt::format("Promote {}, or {}. Set sync_binlog=1.", link.replica_name(), rebuild)};
  if (error.code == ErrorCode::applier_metadata_unusable)
    return {"gaps-lost-with-relay-log",
            "Workers had committed out of order, and the transactions in the gaps were lost with the relay log in the "
            "power loss. No binary log position describes what the replica has applied.",
            fmt::format("To recover, {}. Set replica_preserve_commit_order=ON, or use GTIDs with auto-positioning.",
                        rebuild)};
  if (error.code == ErrorCode::auth_plugin_missing)
    return {"login-plugin-missing", why,
            fmt::format("On {}, run ALTER USER for that account with IDENTIFIED WITH mysql_native_password.",
                        link.source_name())};
  if (error.cause == same_server_uuid)
    return {"cloned-server-uuid",
            why +
                " A server keeps its UUID in auto.cnf in its data directory, so a copied directory, disk or virtual "
                "machine has the original's.",
            fmt::format("Shut {0} down, delete its auto.cnf, and start it: it then makes a UUID of its own.",
                        link.replica_name())};
  if (error.cause == log_purged && link.source.binlog.expired_through > 0 &&
      link.source.binlog.expired_through == link.source.binlog.first_kept())
    return {"source-log-purged", why + " The files had expired while the replica was not reading them.",
            fmt::format("Point it at a server that still has those transactions, or {}. Keep logs for longer than a "
                        "replica may be away.",
                        rebuild)};
  if (error.cause == log_purged)
    return {"source-log-purged", why,
            fmt::format("Point it at a server that still has those transactions, or {}.", rebuild)};
  if (error.cause == unknown_start_gtid && link.replica.channels.size() > 1)
    return {"shared-gtid-domain", why + " It keeps one position for each domain, whichever source that came from.",
            "Give each of its sources a gtid_domain_id of its own."};
  if (is_ahead) {
    return {"replica-ahead-of-source", why,
            link.channel.positioning == sql::Positioning::current_pos
                ? fmt::format("If that is a write made on {} itself, use MASTER_USE_GTID=slave_pos. Otherwise {}.",
                              link.replica_name(), rebuild)
                : fmt::format("Promote the server that has the most transactions, or {}.", rebuild)};
  }
  return {"receiver-refused", why, "Correct that, and run START REPLICA."};
}

Finding stranded(const Link& link) {
  Finding finding = link.finding(
      FindingKind::replication_stopped, {},
      fmt::format("{} looks healthy, but receives nothing from {} any more", link.replica_name(), link.source_name()));
  finding.cause = {
      "source-log-reset",
      "The source's log was reset while the replica was connected, so it waits at a position that no longer exists.",
      "Stop and reset replicas before resetting their source's log."};
  return finding;
}

Cause explain_lag(const Link& link) {
  const Channel& channel = link.channel;
  if (!link.replica.is_running) return {"server-down", link.replica_name() + " is not running.", "Start it."};
  if (!channel.applier.running || !channel.receiver.running)
    return {"stopped-by-command", "STOP REPLICA or an UNTIL is still in effect.", "Run START REPLICA."};
  if (channel.applier.held || channel.receiver.held) return {"held", "A .hold is still in effect.", "Use .release."};
  if (channel.applier.is_waiting())
    return {"applier-lock-wait", "The applier is waiting for a lock.", "End the transaction that holds it."};
  if (!link.world.is_reachable(link.source.id, link.replica.id))
    return {"source-unreachable", link.source.is_running ? "The link is cut." : link.source_name() + " is not running.",
            "Restore the source or the link, or promote a replica."};
  return {"delayed",
          fmt::format("It applies each transaction {} after its source did.",
                      count_of(static_cast<std::size_t>(channel.delay / one_second), "second")),
          "Use .advance."};
}

}  // namespace

std::optional<Finding> check_stopped(const Link& link) {
  const std::optional<UnappliedEvent>& stop = link.channel.applier.stop;
  const Condition& error = stop ? stop->error : link.channel.receiver.error;
  if (!stop && (error.code == ErrorCode::none || error.code == ErrorCode::cannot_connect))
    return is_stranded(link.channel, link.source.binlog) ? std::optional(stranded(link)) : std::nullopt;
  Finding finding = link.finding(
      FindingKind::replication_stopped, {},
      fmt::format("{} stopped with {}: {}", link.replica_name(),
                  error.number() == 0 ? "an error" : fmt::format("error {}", error.number()), error.message));
  finding.error = error.number();
  if (!stop || stop->group->events.empty()) {
    if (link.channel.pointed_at > 0) finding.place = link.scenario.place_of(link.channel.pointed_at);
    if (stop && stop->group->is_incident) finding.place = link.scenario.place_of(stop->group->ended_at);
    finding.cause = stop ? explain_stop(link, {stop->group->ended_at, {}, std::make_shared<const Query>()}, error)
                         : explain_refusal(link, error);
    return finding;
  }
  const Event& event = stop->group->events[stop->event.value_or(0)];
  finding.place = link.scenario.place_of(event.step);
  finding.event = event_name(event);
  if (!stop->group->name().empty()) finding.details.emplace_back("gtid", stop->group->name());
  if (const std::vector<ObjectName> tables = tables_of(event); !tables.empty())
    finding.table = tables.front().qualified();
  finding.cause = explain_stop(link, event, error);
  return finding;
}

std::optional<Finding> check_behind(const Link& link) {
  const std::size_t behind = link.groups_behind();
  if (behind == 0 && link.source.is_running && link.replica.is_running) return std::nullopt;
  const std::string state =
      behind > 0
          ? fmt::format("{} is {} behind {}", link.replica_name(), count_of(behind, "transaction"), link.source_name())
          : (link.replica.is_running ? link.source_name() + ", the source of " + link.replica_name() + ","
                                     : link.replica_name()) +
                " is not running";
  Finding finding = link.finding(FindingKind::behind, {}, state + ", so its data was not compared");
  finding.is_fault = false;
  finding.cause = explain_lag(link);
  return finding;
}

}  // namespace replsim
