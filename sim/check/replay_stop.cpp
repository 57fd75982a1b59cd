// The finding that `mysqlbinlog | mysql` stopped part-way.

#include "reports/event_text.hpp"
#include "sim/check/all_findings.hpp"

namespace replsim {
namespace {

Cause explain_failed_replay(const ReplayLog& replay, const Outcome& outcome) {
  const Query* query = outcome.failed_event ? outcome.failed_event->query() : nullptr;
  const ErrorCode code = outcome.error.code;
  if (code == ErrorCode::program_failed)
    return {"mysqlbinlog-failed", "mysqlbinlog itself gave up.", "Leave that flag out."};
  if (code == ErrorCode::gtid_next_with_mode_off || code == ErrorCode::anonymous_with_mode_on)
    return {"replay-gtid-mode",
            "The output sets gtid_next for each transaction, and the target's gtid_mode forbids that value.",
            "Add --skip-gtids."};
  if (outcome.error.cause == ErrorCause::incident_in_replay)
    return {"incident-stops-replay",
            "The log has an incident event, which says that changes are missing at this point.",
            "Start from a backup that was taken after the incident."};
  if (outcome.error.cause == ErrorCause::format_description_in_replay)
    return {"no-format-description-for-5-0-logs",
            "mysqlbinlog opens its output with a BINLOG statement that describes the log, and MySQL 5.0 has no such "
            "statement.",
            "Add --base64-output=never."};
  if (code == ErrorCode::skip_replication_inside_transaction)
    return {"skip-replication-not-per-statement",
            "SET STATEMENT marked the statement but not its BEGIN, so the output sets skip_replication inside a "
            "transaction.",
            "Use SET skip_replication before the statement, and again after it."};
  if (code == ErrorCode::no_such_table && query != nullptr &&
      std::ranges::any_of(query->notes.tables, &TableSchema::temporary))
    return {"replay-lacks-temporary-table",
            "It uses a temporary table that the replay did not create, or created under another pseudo_thread_id.",
            "Replay from before the table's creation, in one run. Before MySQL 5.1.32, create it without LIKE."};
  if (query != nullptr && query->error == code) {
    return {"replay-of-failed-statement",
            "The statement was logged although it failed. An applier expects the same error, but the mysql client "
            "stops at it.",
            "Replay in two parts, with --stop-position and --start-position, or let a replica apply the log."};
  }
  if (code == ErrorCode::row_event_with_statement_format)
    return {"row-event-under-statement-format",
            "The target logs what it replays, and cannot turn a row event back into a statement.",
            "Set binlog_format to ROW or MIXED there, or add --disable-log-bin."};
  if (code == ErrorCode::out_of_order_gtid)
    return {"gtid-strict-mode",
            "The output gives each transaction its old GTID, and the target has logged that sequence number already.",
            "Turn gtid_strict_mode off for the replay, or add --disable-log-bin."};
  const bool filters = std::ranges::any_of(
      replay.flags, [](std::string_view flag) { return flag == "-d" || flag.starts_with("--database"); });
  return {"replay-error",
          fmt::format("The client stops at the first error, so the rest of the log was not run. {}",
                      filters ? "--database keeps a statement by the database that was current, and a row event by its "
                                "table's, so it can leave out what later events need."
                              : "The target's data is not what the source had at the start of these logs."),
          "Restore the backup that goes with the first position, and replay everything after it once."};
}

}  // namespace

Finding describe_failed_replay(const Scenario& scenario, StepId step, const Outcome& outcome) {
  const auto& replay = std::get<ReplayLog>(*scenario.step(step).directive);
  const auto declared = [&scenario](std::string_view name) {
    const std::optional<ServerId> server = scenario.find_server(name);
    return std::string(server ? scenario.servers[*server].name : name);
  };
  Finding finding{.kind = FindingKind::replay_failed,
                  .servers = {declared(replay.source), declared(replay.target)},
                  .summary = fmt::format("the replay of {} on {} stopped with error {}: {}", replay.source,
                                         replay.target, outcome.error.number(), outcome.error.message),
                  .place = scenario.place_of(step),
                  .cause = explain_failed_replay(replay, outcome),
                  .error = outcome.error.number()};
  if (outcome.failed_event) {
    finding.event = event_name(*outcome.failed_event);
    finding.details.emplace_back(
        "from", scenario.find_server(replay.source)
                    ? line_of(scenario, outcome.failed_event->step)
                    : fmt::format("the transaction that ends at position {}", outcome.failed_group_end));
  }
  return finding;
}

}  // namespace replsim
