// The finding that a table's rows differ.

#include "reports/event_text.hpp"
#include "sim/check/causes.hpp"
#include "sim/check/statement_kind.hpp"

namespace replsim {
namespace {

/// Most later steps differ only because the rows already did. One that reached a single server is a cause of its own.
bool add_later_cause(const Link& link, std::span<const TablePair::DivergencePoint> steps, Cause& cause) {
  constexpr std::size_t most_examined = 20;
  for (const TablePair::DivergencePoint& step : steps.first(std::min(steps.size(), most_examined))) {
    const std::optional<Cause> later =
        explain_one_sided(link, step.on_source ? *step.on_source : *step.on_replica, step.on_source.has_value());
    if (!later || later->rule == cause.rule) continue;
    cause.why += fmt::format(" The difference grew at {}: {}", link.line_of(step.step), later->why);
    return true;
  }
  return false;
}

/// A later RENAME on the source that never reached the replica. The two tables' histories are then those of different
/// tables, and nothing before it is to blame.
const Provenance* unshared_swap(const Link& link, const Table& source, const Table& replica, StepId divergence) {
  const Provenance& last = source.definitions().back();
  const bool is_swap = last.step > divergence &&
                       source.definitions().front().step != replica.definitions().front().step &&
                       statement_kind(link.scenario.step(last.step).text) == "RENAME";
  return is_swap && explain_one_sided(link, last, true) ? &last : nullptr;
}

}  // namespace

std::optional<Finding> check_rows(const Link& link, const Table& source, const Table& replica,
                                  std::span<const Feed> others) {
  const TablePair pair(link, source, replica, others);
  std::optional<Difference> difference = pair.difference();
  if (!difference) return std::nullopt;
  const std::string table = source.schema().name.qualified();
  Finding finding = link.finding(FindingKind::divergence, table,
                                 fmt::format("{} differs between {} and {} in {}", table, link.source_name(),
                                             link.replica_name(), count_of(difference->total, "row")));
  if (!difference->columns.empty()) finding.difference = std::move(difference);
  if (link.world.horizon() > 0 && !pair.is_explained_by_history()) {
    finding.cause = trimmed_cause();
    return finding;
  }
  const std::vector<TablePair::DivergencePoint> steps = pair.unequal_steps();
  ensure(!steps.empty(), "rows that differ have histories that differ");
  const TablePair::DivergencePoint& divergence = steps.front();
  if (const Provenance* swap = unshared_swap(link, source, replica, divergence.step)) {
    finding.place = link.scenario.place_of(swap->step);
    finding.cause = explain_one_sided(link, *swap, true).value();
    return finding;
  }
  finding.place = link.scenario.place_of(divergence.step);
  if (const Logged logged = link.log_of(link.source).find_event(divergence.step, source.schema().name))
    finding.event = event_name(*logged.event);
  finding.cause = explain_divergence(link, source, replica, divergence);
  if (!add_later_cause(link, std::span(steps).subspan(1), finding.cause)) excuse_if_marked(finding);
  return finding;
}

}  // namespace replsim
