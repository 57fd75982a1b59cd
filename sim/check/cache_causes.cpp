// Why a log says that work was committed when it was undone, or the other way round, or has it out of order.

#include "model/policy/rules.hpp"
#include "sim/check/causes.hpp"

namespace replsim {
namespace {

/// The fix is the release in which the rule came.
Cause for_want_of(Rule rule, std::string why) {
  const RuleInfo& info = info_of(rule);
  return {std::string(info.name), std::move(why),
          fmt::format("Make the tables InnoDB, or use a release with the rule {} ({}).", info.name, info.origin)};
}

std::optional<Cause> explain_undone_rows(const Server& source, const Logged& logged) {
  const Policy& policy = source.instance.policy;
  const std::vector<Event>& events = logged.group->events;
  const bool changed_nontransactional = std::ranges::any_of(events, [&logged](const Event& event) {
    return event.step == logged.event->step && event.rows() != nullptr &&
           !event.rows()->table.source_definition().can_roll_back();
  });
  const std::string why =
      "The statement failed and the source rolled its InnoDB rows back, but their events stayed in "
      "the cache and were committed with the rest of the transaction.";
  if (!changed_nontransactional && !policy.is_on(Rule::failed_statement_rows_discarded))
    return for_want_of(Rule::failed_statement_rows_discarded, why);
  if (events.front().step == logged.event->step && !policy.is_on(Rule::flush_early_failed_mixed_rows))
    return for_want_of(Rule::flush_early_failed_mixed_rows, why);
  return Cause{"single-transaction-cache",
               why + " A single cache cannot drop them and keep its changes to a non-transactional table.",
               "Make the tables InnoDB, or use MySQL 5.5 or later, which has a cache for each kind."};
}

std::optional<Cause> explain_undone(const Link& link, const Logged& logged) {
  const Policy& policy = link.source.instance.policy;
  const Query* query = logged.event->query();
  if (query != nullptr && query->error != ErrorCode::none &&
      !link.replica.instance.policy.is_on(Rule::applier_undoes_expected_error))
    return for_want_of(Rule::applier_undoes_expected_error,
                       "The statement failed on both servers, but only the source rolled its InnoDB rows back.");
  if (!policy.is_on(Rule::single_transaction_cache)) return std::nullopt;
  if (logged.event->placement == Placement::flushed_early &&
      !policy.is_on(Rule::first_mixed_statement_waits_for_commit))
    return for_want_of(Rule::first_mixed_statement_waits_for_commit,
                       "As its transaction's first change to a non-transactional table, the statement was logged at "
                       "once as committed. The source then rolled its InnoDB rows back.");
  if (logged.event->placement == Placement::at_once && !policy.is_on(Rule::mixed_statement_uses_cache))
    return for_want_of(Rule::mixed_statement_uses_cache,
                       "The statement's own table is not transactional, so it went straight to the log and the replica "
                       "committed it. The source then rolled back what its trigger did in InnoDB.");
  return query == nullptr ? explain_undone_rows(link.source, logged) : std::nullopt;
}

}  // namespace

std::optional<Cause> explain_wrong_ending(const Link& link, const Logged& logged,
                                          const TablePair::DivergencePoint& divergence) {
  const bool is_rolled_back = logged.group->ending == Group::Ending::rollback;
  if (!divergence.on_source && !is_rolled_back) return explain_undone(link, logged);
  if (!divergence.on_source && !link.replica.instance.policy.is_on(Rule::filters_spare_transaction_ends) &&
      !link.channel.applier.filter.passes_database(logged.group->database))
    return for_want_of(Rule::filters_spare_transaction_ends,
                       "The replica's filter dropped BEGIN and ROLLBACK because of their current database, so the "
                       "replica committed the statements between them.");
  if (divergence.on_replica || !is_rolled_back || logged.event->placement != Placement::flushed_early)
    return std::nullopt;
  const std::string why = fmt::format(
      "When {} failed, the whole cache was logged as rolled back, with this in it. The source went on and committed "
      "it.",
      link.line_of(logged.group->ended_at));
  if (!link.source.instance.policy.is_on(Rule::failed_statement_keeps_transaction))
    return for_want_of(Rule::failed_statement_keeps_transaction, why);
  return Cause{"single-transaction-cache", why + " A transaction that has made or dropped a temporary table does that.",
               "Keep temporary tables out of transactions, or use MySQL 5.5 or later."};
}

std::optional<Cause> explain_overtaking(const Link& link, const Event& overtaker) {
  const AppendLog<GroupPtr>& groups = link.source.binlog.groups;
  const std::vector<ObjectName> tables = tables_of(overtaker);
  const Logged own =
      link.log_of(link.source).find_event(overtaker.step, tables.empty() ? ObjectName{} : tables.front());
  for (const std::size_t at : link.log_of(link.source).groups_on(tables)) {
    if (!own || at <= own.position) continue;
    for (const Event& held : groups[at]->events) {
      const bool was_held = held.placement != Placement::with_transaction && held.step < overtaker.step &&
                            groups[at]->server_id == own.group->server_id;
      if (was_held && std::ranges::any_of(tables, [&held](const ObjectName& table) { return uses_table(held, table); }))
        return explain_overtaken(link, *groups[at], held, overtaker);
    }
  }
  return std::nullopt;
}

Cause explain_overtaken(const Link& link, const Group& held_group, const Event& held, const Event& overtaker) {
  const std::string_view reason = held.placement == Placement::held_behind_transactional
                                      ? "Its change to a non-transactional table took effect at once, but came after a "
                                        "transactional change, so its event"
                                  : held.placement == Placement::held_as_mixed
                                      ? "It used a non-transactional table, which others can change at "
                                        "once, together with a transactional one, so it"
                                  : held.placement == Placement::held_as_rows
                                      ? "Its change to a non-transactional table took effect at once, but its event"
                                      : "It";
  const std::string end = held_group.ended_at < link.scenario.step_count()
                              ? fmt::format("at {}", link.line_of(held_group.ended_at))
                              : "with its connection";
  return {"held-in-transaction-cache",
          fmt::format("The source ran {0} before {1}, but the binary log has them in the opposite order. {2} waited in "
                      "the transaction cache until its transaction ended {3}, and {1} was logged first.",
                      link.line_of(held.step), link.line_of(overtaker.step), reason, end),
          link.source.instance.policy.is_on(Rule::single_transaction_cache)
              ? "Make the tables InnoDB, or log rows on MySQL 5.5 or later."
              : "Set binlog_format to ROW or MIXED, or make the tables InnoDB."};
}

}  // namespace replsim
