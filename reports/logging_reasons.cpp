#include "reports/logging_reasons.hpp"

#include "model/policy/rules.hpp"

namespace replsim {
namespace {

/// Named after the rule, with its value if that is not "on".
Ruling by_rule(Rule rule, const Policy& policy, std::string why) {
  return {fmt::format("{}{}", info_of(rule).name, policy.is_on(rule) ? "" : "=off"), std::move(why)};
}

Ruling ruling_on_text(const FormatGround& ground, const Policy& policy) {
  using enum FormatGround::Kind;
  if (ground.kind == mixed_and_safe)
    return {"mixed-safe", "Logged as text: the format is MIXED, and the server sees nothing unsafe in it."};
  if (ground.kind != statement_format)
    return {"always-text", "Logged as text: in every format, only changes to rows can be logged as rows."};
  if (!policy.is_on(Rule::row_logging))
    return by_rule(Rule::row_logging, policy, "Logged as text: this release cannot log rows.");
  if (!ground.unsafe) return {"statement-format", "Logged as text: the format is STATEMENT."};
  return {fmt::format("statement-format, unsafe: {}", name_of(*ground.unsafe)),
          fmt::format("Logged as text because the format is STATEMENT, though {}.", describe(*ground.unsafe))};
}

Ruling ruling_on_rows(const FormatGround& ground, const Policy& policy) {
  using enum FormatGround::Kind;
  switch (ground.kind) {
    case row_format: return {"row-format", "Logged as rows: the format is ROW."};
    case mixed_and_unsafe:
      return {fmt::format("mixed-unsafe: {}", name_of(*ground.unsafe)),
              fmt::format("Logged as rows: the format is MIXED, and {}.", describe(*ground.unsafe))};
    case mixed_without_gap_locks:
      return {"mixed-without-gap-locks", "Logged as rows: below REPEATABLE READ, InnoDB's changes cannot be text."};
    case mixed_with_temporary_table:
      return by_rule(Rule::mixed_keeps_temporary_tables_out, policy,
                     "Logged as rows: it uses a temporary table, which MIXED keeps out of the log.");
    case pinned_by_temporary_table:
      return by_rule(Rule::temporary_tables_pin_format, policy,
                     "Logged as rows: the session has turned to rows, and still has a temporary table.");
    case mixed_load: return {"load-data", "Logged as rows: MIXED does so for every LOAD DATA."};
    case pinned_by_procedure:
      return {"call-stays-in-rows", "Logged as rows: an earlier statement of the same CALL has turned to rows."};
    case applied_rows: return {"rows-stay-rows", "Logged as rows: it came as rows."};
    default: return {"unlogged-temporary-table", "Logged as rows: its temporary table is not in the log."};
  }
}

Ruling ruling_on_placement(const Event& event, const Policy& policy) {
  switch (event.placement) {
    case Placement::at_once: return {"logged-at-once", "It goes straight to the log."};
    case Placement::at_statement_end:
      return {"statement-cache", "No rollback can undo it, so it is logged as soon as its statement ends."};
    case Placement::with_transaction:
      return {"transaction-cache", "It goes to the transaction cache, and is logged with its transaction."};
    case Placement::held_behind_transactional:
      return {"held-in-transaction-cache",
              "It takes effect at once, but waits behind what its transaction has cached already."};
    case Placement::held_as_mixed:
      return {"held-in-transaction-cache", "It uses both kinds of table, so it waits for its transaction."};
    case Placement::held_as_rows:
      return by_rule(Rule::single_transaction_cache, policy, "Rows of any engine go to the session's only cache.");
    case Placement::flushed_early: break;
  }
  return by_rule(event.flushed_by.value(), policy, "The cache is written out before its transaction has ended.");
}

}  // namespace

std::string_view describe(Placement placement) {
  switch (placement) {
    case Placement::at_once: return "went straight to the log";
    case Placement::at_statement_end: return "went through the statement cache, and was logged when it ended";
    case Placement::with_transaction: return "was logged with its transaction";
    case Placement::held_behind_transactional: return "waited behind what the transaction had cached";
    case Placement::held_as_mixed: return "waited for its transaction, as it used both kinds of table";
    case Placement::held_as_rows: return "waited in the cache, as all rows do";
    case Placement::flushed_early: break;
  }
  return "was flushed from the cache before its transaction ended";
}

std::vector<Ruling> rulings_on(const Event& event, const Policy& policy) {
  return {event.rows() != nullptr ? ruling_on_rows(event.ground, policy) : ruling_on_text(event.ground, policy),
          ruling_on_placement(event, policy)};
}

Ruling ruling_on_ending(const Group& group, const Policy& policy) {
  if (group.events.front().placement == Placement::flushed_early)
    return ruling_on_placement(group.events.front(), policy);
  if (group.ending == Group::Ending::prepare)
    return {"prepare-writes-cache", "XA PREPARE writes it to the log. Its XA COMMIT or XA ROLLBACK is logged apart."};
  if (group.ending == Group::Ending::commit) return {"commit-writes-cache", "The commit writes it to the log."};
  return {"rollback-is-logged",
          "The transaction did something that a rollback cannot undo, so all of it is logged, and then ROLLBACK."};
}

Ruling ruling_on(const Omission& omission) {
  using enum Omission::Reason;
  switch (omission.reason) {
    case filter: return {"binlog-filter", "Not logged: binlog_do_db or binlog_ignore_db leaves it out."};
    case crash: return {"lost-in-crash", "Not logged: it was still in a cache when the server died."};
    case overflow: return {"cache-overflow", "Not logged: it did not fit its cache."};
    case truncate_as_rows:
      return {"truncate-is-always-a-statement=off", "Not logged: rows were chosen, and the engine reported none."};
    case unsynced_log: return {"unsynced-log", "Lost from the log, which had not been synced."};
    case unflushed_commit: break;
  }
  return {"unflushed-commit", "Lost from InnoDB, which had not flushed the commit."};
}

Ruling ruling_on(const UnappliedEvent& unapplied) {
  using enum UnappliedEvent::Kind;
  const std::string error = fmt::format("error {}: {}", unapplied.error.number(), unapplied.error.message);
  switch (unapplied.kind) {
    case stopped: return {"applier-stops", "The applier stops at it with " + error};
    case skipped_by_counter: return {"skip-counter", "Passed over, by the skip counter."};
    case skipped_error: return {"skip-errors", "Passed over, since replica_skip_errors lists " + error};
    case skipped_as_idempotent: return {"idempotent", "Passed over in IDEMPOTENT mode, after " + error};
    case filtered: return {"replica-filter", "Passed over: a replicate_* filter leaves it out."};
    case marked_for_skip: return {"skip-replication", "Passed over: it is marked with skip_replication."};
    case own_server_id: return {"own-server-id", "Discarded: it carries this server's own server_id."};
    case ignored_server_id: return {"ignored-server-id", "Discarded: IGNORE_SERVER_IDS lists its server_id."};
    case gtid_executed: return {"gtid-executed", "Passed over: this server has had its GTID."};
    case relay_log_discarded: break;
  }
  return {"relay-log-discarded", "Thrown away with the relay log, before it was applied."};
}

}  // namespace replsim
