// Why a change reached only one of two servers, or reached one of them twice.

#include "sim/check/causes.hpp"
#include "sim/check/statement_kind.hpp"

namespace replsim {
namespace {

constexpr std::string_view marked_rule = "skip-replication";

bool concerns(const UnappliedEvent& unapplied, StepId step) {
  const std::vector<Event>& events = unapplied.group->events;
  return unapplied.event ? events[*unapplied.event].step == step : std::ranges::count(events, step, &Event::step) > 0;
}

Cause explain_filtered(const std::string& replica, const Event& event) {
  if (event.query() != nullptr && statement_kind(event.query()->text.view).starts_with("RENAME"))
    return {
        "filter-meets-rename",
        fmt::format("The replicate-* filters of {} dropped this RENAME whole. They judge it by the current database "
                    "and the first of its tables that a rule names, though it also renames a table that is replicated.",
                    replica),
        "Let the filters treat a table and its shadow copies alike, such as with a pattern in replicate_wild_do_table. "
        "Copy the table again."};
  const std::string how = event.query() == nullptr
                              ? "by the table of a row event"
                              : fmt::format(
                                    "by the database that was current ({}) and the first changed table that a rule "
                                    "names, not by all that it changes",
                                    event.query()->database.empty() ? "none" : event.query()->database);
  return {"replication-filter",
          fmt::format("The replicate-* filters of {} dropped this event. They decide {}.", replica, how),
          event.query() != nullptr && event.query()->notes.tables.empty()
              ? "Run it on the replica too. In one DDL statement, name only replicated tables or only excluded ones, "
                "and USE their database first."
              : "Filter with replicate_wild_do_table or replicate_wild_ignore_table and set binlog_format to ROW, or "
                "USE the table's own database first."};
}

Cause explain_gtid_taken(const std::string& replica, const Group& group, const std::string& repair) {
  return {"gtid-already-executed",
          fmt::format("{} already had GTID {}, from an empty transaction, gtid_purged or another transaction under the "
                      "same number, so it never ran this one.",
                      replica, group.name()),
          repair + ": a GTID that is used up is never sent again."};
}

Cause explain_unapplied(const Server& server, const UnappliedEvent& unapplied, const std::string& repair) {
  using enum UnappliedEvent::Kind;
  const std::string& name = server.instance.name;
  const std::string_view option =
      unapplied.kind == skipped_error ? "replica_skip_errors" : "replica_exec_mode=IDEMPOTENT";
  switch (unapplied.kind) {
    case skipped_by_counter:
      return {"skip-counter",
              name + " skipped this statement's whole transaction, because sql_replica_skip_counter was set.",
              repair + ". Repair the cause of a stop rather than skip it."};
    case filtered: return explain_filtered(name, unapplied.group->events[*unapplied.event]);
    case marked_for_skip:
      return {std::string(marked_rule),
              fmt::format("This ran with skip_replication on, and {} filters such events.", name),
              "Nothing, if that was meant."};
    case own_server_id:
      return {"same-server-id",
              fmt::format("{} discarded this event, because it carries the same server_id, {}.", name,
                          unapplied.group->server_id),
              repair + ", and give every server an id of its own."};
    case ignored_server_id:
      return {
          "ignore-server-ids",
          fmt::format("{} discarded this event, because IGNORE_SERVER_IDS lists {}.", name, unapplied.group->server_id),
          repair + "."};
    case gtid_executed: return explain_gtid_taken(name, *unapplied.group, repair);
    case relay_log_discarded:
      return {"relay-log-discarded",
              fmt::format("{} had received this, but discarded its relay log before applying it.", name),
              repair + ". Let the applier finish before CHANGE MASTER or RESET REPLICA."};
    default:
      return {unapplied.kind == skipped_error ? "skip-errors" : "idempotent",
              fmt::format("On {} this event failed with error {} ({}), and {} made it go on without the change.", name,
                          unapplied.error.number(), unapplied.error.message, option),
              fmt::format("{}, and run without {}.", repair, option)};
  }
}

/// A whole group that was passed over counts only if the server did not get it some other way.
std::optional<Cause> explain_passed_over(const Link& link, const Server& server, StepId step,
                                         const std::string& holder) {
  for (std::size_t at = server.unapplied_events.size(); at-- > 0;) {
    const UnappliedEvent& unapplied = server.unapplied_events[at];
    if (concerns(unapplied, step) && (unapplied.event || !link.log_of(server).has_had(step)))
      return explain_unapplied(server, unapplied, "Copy the missing changes from " + holder);
  }
  return std::nullopt;
}

bool has_omission(const Server& server, StepId step, Omission::Reason reason) {
  const AppendLog<Omission>& omissions = server.binlog.omissions;
  for (std::size_t at = 0; at < omissions.size(); ++at) {
    if (omissions[at].step == step && omissions[at].reason == reason) return true;
  }
  return false;
}

/// Nothing for an unflushed commit, which the log kept and the engine lost.
std::optional<Cause> explain_left_out(const std::string& server, Omission::Reason reason) {
  using enum Omission::Reason;
  switch (reason) {
    case unsynced_log:
      return Cause{"unsynced-log",
                   fmt::format("{} kept the change, but its event had not been synced when the power failed.", server),
                   "Copy the table again, and set sync_binlog=1."};
    case overflow:
      return Cause{
          "cache-overflow",
          "The change to a non-transactional table stayed, but its events outgrew their cache and were dropped.",
          "Copy the table again, and raise the cache's limit."};
    case truncate_as_rows:
      return Cause{"truncate-is-always-a-statement",
                   "Under READ COMMITTED, MIXED chose row format for this TRUNCATE, and InnoDB emptied the table "
                   "without producing any row events.",
                   "Use DELETE, or MySQL 5.1.32 or later."};
    case crash:
      return Cause{"lost-in-crash",
                   fmt::format("The change to a non-transactional table stayed, but its event was still in the "
                               "transaction cache when {} crashed.",
                               server),
                   "Make the table InnoDB, or set binlog_format to ROW."};
    case filter:
      return Cause{
          "binlog-filter",
          fmt::format("binlog_do_db or binlog_ignore_db kept this out of the log of {}. They judge a statement "
                      "by the database that was current, not by the tables that it changes.",
                      server),
          "Log everything and filter on the replica by table, or USE the table's own database first."};
    case unflushed_commit: break;
  }
  return std::nullopt;
}

std::optional<Cause> explain_omission(const Server& server, StepId step) {
  if (has_omission(server, step, Omission::Reason::unsynced_log))
    return explain_left_out(server.instance.name, Omission::Reason::unsynced_log);
  const AppendLog<Omission>& omissions = server.binlog.omissions;
  for (std::size_t at = 0; at < omissions.size(); ++at) {
    if (omissions[at].step != step) continue;
    if (std::optional<Cause> cause = explain_left_out(server.instance.name, omissions[at].reason)) return cause;
  }
  return std::nullopt;
}

std::optional<Cause> explain_never_sent(const Link& link, StepId step) {
  const Logged logged = link.log_of(link.source).find_event(step, {});
  if (link.log_of(link.replica).has_had(step) || (!logged && step >= link.source.restored_through)) return std::nullopt;
  const Gtid* gtid = logged ? logged.group->gtid() : nullptr;
  if (gtid != nullptr && link.replica.binlog.executed.contains(*gtid))
    return explain_gtid_taken(link.replica_name(), *logged.group,
                              "Copy the missing changes from " + link.source_name());
  if (step > link.channel.pointed_at) return std::nullopt;
  if (link.scenario.step(link.channel.pointed_at).directive) {
    return Cause{
        "before-replication-began",
        fmt::format("This was logged before {} began to replicate from {}.", link.replica_name(), link.source_name()),
        fmt::format("Load the same data on {} first, or put .replicate earlier.", link.replica_name())};
  }
  return Cause{
      "position-skips-events",
      fmt::format("At {}, {} was pointed at a later position in the binary log of {}, so this event was never sent.",
                  link.line_of(link.channel.pointed_at), link.replica_name(), link.source_name()),
      "Copy the missing changes. MySQL's auto-positioning sends whatever a replica lacks, gaps included."};
}

std::optional<Cause> explain_on_replica(const Link& link, const Provenance& cause) {
  const std::string& source = link.source_name();
  const std::string& replica = link.replica_name();
  if (std::optional<Cause> passed = explain_passed_over(link, link.source, cause.step, replica)) return passed;
  if (has_omission(link.source, cause.step, Omission::Reason::unflushed_commit))
    return Cause{
        "unflushed-commit",
        fmt::format("{} had sent this, but its engine had not flushed it when it stopped, and so lost it.", source),
        fmt::format("Promote {} instead, and set innodb_flush_log_at_trx_commit=1.", replica)};
  if (cause.is_replicated()) return std::nullopt;
  if (link.log_of(link.source).has_had(cause.step) && cause.route != Route::replay &&
      cause.route != Route::unlogged_replay)
    return std::nullopt;
  if (cause.step < link.replica.restored_through) return explain_ahead(link, cause);
  if (cause.route == Route::client && cause.step < link.channel.pointed_at &&
      link.channel.pointed_at < link.scenario.step_count() && !link.scenario.step(link.channel.pointed_at).directive)
    return Cause{
        "written-before-repointing",
        fmt::format("{0} committed this before it was pointed at {1}, at {2}, and {1} never received it.", replica,
                    source, link.line_of(link.channel.pointed_at)),
        fmt::format("If {0} was the source then, a client was told that this is committed: make the change on {1}, "
                    "and let a replica catch up before promoting it. Otherwise undo it on {0}.",
                    replica, source)};
  return Cause{
      "write-on-replica",
      fmt::format("This was {} on {} itself, and never reached {}.", cause.route >= Route::replay ? "replayed" : "run",
                  replica, source),
      fmt::format("Undo it on {}, and make changes on {}. super_read_only=ON keeps clients from writing to a replica.",
                  replica, source)};
}

}  // namespace

std::optional<Cause> explain_one_sided(const Link& link, const Provenance& cause, bool on_source) {
  const std::string& source = link.source_name();
  const std::string& replica = link.replica_name();
  if (cause.route == Route::restart)
    return Cause{"memory-table-emptied",
                 fmt::format("A MEMORY table loses its rows when its server stops, as {} did here.",
                             on_source ? source : replica),
                 "Make the table InnoDB, or copy its rows again."};
  if (!on_source) return explain_on_replica(link, cause);
  if (cause.route == Route::unlogged_client && cause.step >= link.replica.restored_through) {
    return Cause{
        "sql-log-bin-off",
        fmt::format("This ran on {} with sql_log_bin off, so it was not logged and {} never saw it.", source, replica),
        fmt::format("Run it on {} too (for a dump: .include FILE on {} {}), or leave sql_log_bin on.", replica, source,
                    replica)};
  }
  if (cause.route == Route::unlogged_replay)
    return Cause{"replay-not-logged",
                 fmt::format("This was replayed on {} with --disable-log-bin, so {} never saw it.", source, replica),
                 fmt::format("Replay it on {} too, or leave that flag out.", replica)};
  if (std::optional<Cause> omitted = explain_omission(link.source, cause.step)) return omitted;
  if (std::optional<Cause> passed = explain_passed_over(link, link.replica, cause.step, source)) return passed;
  if (cause.is_replicated() && !link.log_of(link.source).find_event(cause.step, {}) &&
      !link.log_of(link.replica).has_had(cause.step)) {
    return Cause{
        "log-replica-updates-off",
        fmt::format("{} got this from its own source, and with log_replica_updates off it does not pass that on.",
                    source),
        fmt::format("Set log_replica_updates=ON on {}.", source)};
  }
  return explain_never_sent(link, cause.step);
}

std::optional<Cause> explain_ahead(const Link& link, const Provenance& cause) {
  if (link.log_of(link.source).has_had(cause.step)) return std::nullopt;
  for (const Channel& other : link.replica.channels) {
    if (!link.log_of(link.world.server(other.source)).has_had(cause.step)) continue;
    return Cause{
        "sources-share-table",
        fmt::format(
            "{} had this from its other source, {}. Replication does not merge what two sources do to the same rows.",
            link.replica_name(), link.world.name_of(other.source)),
        "Give each source tables or keys of its own, and keep it from changing the other's rows."};
  }
  return Cause{"ahead-of-source",
               fmt::format("{} had this change before it began to replicate from {}, which never received it.",
                           link.replica_name(), link.source_name()),
               fmt::format("Promote the replica that is furthest ahead, or let {} catch up from {} first.",
                           link.source_name(), link.replica_name())};
}

std::optional<Cause> explain_repeat(const Link& link, StepId step, std::size_t attempts) {
  const Server& replica = link.replica;
  const std::size_t logged = link.log_of(link.source).times_logged(step, false);
  const std::size_t had = link.log_of(replica).times_applied(step) + link.log_of(replica).times_logged(step, true) +
                          (step < replica.restored_through ? logged : 0);
  if (logged == 0 || had + attempts <= logged) return std::nullopt;
  return Cause{"applied-twice",
               fmt::format("{} had this change already and was sent it again: by a position that is too early, by a "
                           "second path, or round a ring.",
                           link.replica_name()),
               "Start it from the position or GTIDs that match its data, and change a server_id only while no event is "
               "in flight."};
}

void excuse_if_marked(Finding& finding) {
  if (finding.cause.rule != marked_rule) return;
  finding.kind = FindingKind::filtered;
  finding.is_fault = false;
  finding.summary += ", as skip_replication intends";
}

}  // namespace replsim
