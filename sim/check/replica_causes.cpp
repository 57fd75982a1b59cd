// Causes that lie in what was done to the replica itself: how it was seeded, its own events, and its own copies.

#include "sim/check/causes.hpp"
#include "sim/check/statement_kind.hpp"

namespace replsim {
namespace {

/// The first change to the table that satisfies the predicate, or null.
template <typename Predicate>
const Provenance* find_change(const Table& table, Predicate is_wanted) {
  for (const Era& era : table.history()) {
    for (std::size_t at = 0; at < era.changes.size(); ++at) {
      if (is_wanted(era.changes[at].cause)) return &era.changes[at].cause;
    }
  }
  return nullptr;
}

bool made_trigger_between(const Link& link, StepId first, StepId end) {
  return std::any_of(link.scenario.steps.begin() + first, link.scenario.steps.begin() + end, [&link](const Step& step) {
    return !step.directive &&
           link.scenario.server_named(link.scenario.clients[step.client].server) == link.replica.id &&
           statement_kind(step.text) == "CREATE TRIGGER";
  });
}

}  // namespace

std::optional<Cause> explain_early_start(const Link& link, const ObjectName& name, std::optional<StepId> sent) {
  const Table* table = link.replica.instance.store.find_table(name);
  if (table == nullptr) return std::nullopt;
  const Provenance& loaded = table->definitions().front();
  if (loaded.is_replicated() || loaded.step > link.channel.pointed_at) return std::nullopt;
  const Provenance* applied =
      find_change(*table, [&](const Provenance& cause) { return cause.is_replicated() && cause.step < loaded.step; });
  if (applied != nullptr) sent = applied->step;
  if (!sent || *sent > loaded.step) return std::nullopt;
  return Cause{"start-position-older-than-dump",
               fmt::format("{0} was given its copy of {1} at {2}, after {3} had run {4}. At {5} it was started from a "
                           "position before that statement, and so was sent a change that is older than its data.",
                           link.replica_name(), name.qualified(), link.line_of(loaded.step), link.source_name(),
                           link.line_of(*sent), link.line_of(link.channel.pointed_at)),
               "Load a new dump, and start from the position or GTIDs that were recorded with it. A dump of MyISAM "
               "tables matches its position only if they were locked."};
}

std::optional<Cause> explain_own_event(const Link& link, const ObjectName& name) {
  const Table* table = link.replica.instance.store.find_table(name);
  const Provenance* run = table == nullptr ? nullptr : find_change(*table, [](const Provenance& cause) {
    return cause.is_scheduled && !cause.is_replicated();
  });
  if (run == nullptr) return std::nullopt;
  return Cause{"event-runs-on-replica",
               fmt::format("A scheduled event is enabled on {0}, and changed {1} there while time passed at {2}. An "
                           "event that arrives by replication is disabled, but one that is loaded from a dump is not.",
                           link.replica_name(), name.qualified(), link.line_of(run->step)),
               fmt::format("On {}, run SET GLOBAL event_scheduler = OFF, and copy the table from {} again.",
                           link.replica_name(), link.source_name())};
}

std::optional<Cause> explain_swapped_table(const Link& link, const Table& replica, StepId step) {
  const Provenance& made = replica.definitions().front();
  const auto swap = std::ranges::find_if(
      replica.definitions(), [step](const Provenance& cause) { return cause.step > step && !cause.is_replicated(); });
  if (made.is_replicated() || made.step > step || swap == replica.definitions().end() ||
      !link.log_of(link.replica).has_had(step))
    return std::nullopt;
  const std::string swapped =
      fmt::format("{} applied this row event to the table that had the name then, and at {} put a copy in its place.",
                  link.replica_name(), link.line_of(swap->step));
  if (!made_trigger_between(link, made.step, step))
    return Cause{"table-swapped-on-replica", swapped,
                 "Copy the table again, and stop the applier while such a copy is made."};
  return Cause{
      "replica-triggers-not-fired",
      swapped + " Triggers were to keep that copy current, but a replica's triggers do not fire for row events.",
      fmt::format(
          "Copy the table again. Run a trigger-based schema change on {}, or use a tool that reads the binary log.",
          link.source_name())};
}

}  // namespace replsim
