// The finding that a table's rows differ.

#include "reports/events.hpp"
#include "sim/check/causes.hpp"

namespace replsim {

std::optional<Finding> check_rows(const Link& link, const Table& source, const Table& replica) {
  const TablePair pair(link, source, replica);
  std::optional<Difference> difference = pair.difference();
  if (!difference) return std::nullopt;
  const std::string table = source.schema().name.qualified();
  Finding finding = link.finding(FindingKind::divergence, table,
                                 fmt::format("{} differs between {} and {} in {}", table, link.source_name(),
                                             link.replica_name(), count_of(difference->total, "row")));
  if (!difference->columns.empty()) finding.difference = std::move(difference);
  const std::optional<TablePair::Parting> parting = pair.parting();
  ensure(parting.has_value(), "rows that differ have histories that differ");
  finding.place = link.scenario.place_of(parting->step);
  if (const Logged logged = find_event(link.source, parting->step, source.schema().name))
    finding.event = event_name(*logged.event);
  finding.cause = explain_parting(link, source, replica, *parting);
  return finding;
}

}  // namespace replsim
