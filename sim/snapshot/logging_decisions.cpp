// What one step had the servers decide. Each decision is read from what the model recorded when it made it.

#include "reports/event_text.hpp"
#include "reports/logging_reasons.hpp"
#include "sim/scenario/script_writer.hpp"
#include "sim/snapshot/snapshot.hpp"

namespace replsim {
namespace {

class DecisionReader {
 public:
  DecisionReader(const Server& before, const Server& after, const Sight& sight, Few<Decision>& found)
      : before_(before), after_(after), sight_(sight), found_(found) {
    for (const auto& entry : before.connections) {
      for (const Event& event : entry.second.log.transaction_cache) cached_before_.insert(event.step);
    }
  }

  void read(StepId step) {
    for (std::size_t at = before_.binlog.groups.size(); at < after_.binlog.groups.size(); ++at)
      read_group(*after_.binlog.groups[at]);
    for (const auto& [name, connection] : after_.connections) {
      for (const Event& event : connection.log.transaction_cache) read_event(event);
    }
    read_discarded_caches();
    for (std::size_t at = before_.binlog.omissions.size(); at < after_.binlog.omissions.size(); ++at) {
      const Omission& omission = after_.binlog.omissions[at];
      add(text_of(omission.step), {ruling_on(omission)});
    }
    read_unlogged(step);
    for (std::size_t at = before_.unapplied_events.size(); at < after_.unapplied_events.size(); ++at)
      read_unapplied(after_.unapplied_events[at]);
  }

 private:
  void add(std::string_view subject, std::vector<Ruling> rulings) {
    offer(found_, sight_.detail.items, [&] { return Decision{after_.instance.name, std::string(subject), rulings}; });
  }

  std::string text_of(StepId step) const {
    return step < sight_.scenario.steps.size() ? shown_text(sight_.scenario.steps[step]) : "the end";
  }

  void read_event(const Event& event) {
    kept_.insert(event.step);
    if (!cached_before_.contains(event.step)) add(event_name(event), rulings_on(event, after_.instance.policy));
  }

  /// What an applier logs again is shown in its log, and would only repeat the source's decisions here.
  void read_group(const Group& group) {
    if (group.trail.from && !group.trail.is_replayed) return;
    for (const Event& event : group.events) read_event(event);
    if (!group.events.empty() && cached_before_.contains(group.events.front().step))
      add("the transaction cache", {ruling_on_ending(group, after_.instance.policy)});
  }

  void read_discarded_caches() {
    if (!after_.is_running || std::ranges::includes(kept_, cached_before_)) return;
    add("the transaction cache", {{"rollback-discards-cache", "What was undone is dropped, and never logged."}});
  }

  /// A statement that changed something and left no event, for a reason that needs no record.
  void read_unlogged(StepId step) {
    if (kept_.contains(step)) return;
    for (const auto& [name, connection] : after_.connections) {
      const Session& session = connection.session;
      if (session.running.cause.step != step || !has_changed(name, session)) continue;
      if (!session.settings.is_on(Variable::sql_log_bin) || after_.binlog.files.empty()) {
        add(text_of(step), {{"logging-off", "Not logged: sql_log_bin or log_bin is off."}});
      } else if (has_changed_temporary_table(name, session) && session.settings.format() != BinlogFormat::statement) {
        add(text_of(step), {{"temporary-table", "Not logged: with row events, a replica needs no temporary table."}});
      }
    }
  }

  bool has_changed_temporary_table(const std::string& name, const Session& session) const {
    const auto earlier = before_.connections.find(name);
    const std::size_t had = earlier == before_.connections.end() ? 0 : earlier->second.session.temporary_tables.size();
    return session.temporary_tables.size() != had ||
           std::ranges::any_of(session.running.statement.facts.tables,
                               [](const TableUse& use) { return use.written && use.schema->temporary; });
  }

  bool has_changed(const std::string& name, const Session& session) const {
    const Store& store = after_.instance.store;
    const auto is_redefined = [&session](const auto& entry) {
      return entry.second.schema().defined.step == session.running.cause.step;
    };
    return store.changes_made() != before_.instance.store.changes_made() ||
           &store.catalog() != &before_.instance.store.catalog() || std::ranges::any_of(store.tables(), is_redefined) ||
           has_changed_temporary_table(name, session);
  }

  void read_unapplied(const UnappliedEvent& unapplied) {
    const std::vector<Event>& events = unapplied.group->events;
    add(events.empty() ? "a transaction with no events" : event_name(events[unapplied.event.value_or(0)]),
        {ruling_on(unapplied)});
  }

  const Server& before_;
  const Server& after_;
  const Sight& sight_;
  Few<Decision>& found_;
  std::set<StepId> cached_before_;
  std::set<StepId> kept_;  // the steps that have events in a new group or in a cache
};

}  // namespace

Few<Decision> decisions_between(const World& before, const Sight& after, StepId step) {
  Few<Decision> found;
  const std::vector<Step>& steps = after.scenario.steps;
  if (step < steps.size() && directive_of<Checkpoint>(steps[step]) != nullptr) return found;
  for (ServerId id = 0; id < before.server_count(); ++id)
    DecisionReader(before.server(id), after.world.server(id), after, found).read(step);
  return found;
}

}  // namespace replsim
