#include "sim/commands/explore/variation.hpp"

#include "model/base/text.hpp"
#include "reports/explore/report.hpp"

namespace replsim {
namespace {

std::string faults_of(const Variation& variation) {
  constexpr std::array<std::string_view, 4> names{"a crash", "a power loss", "a link cut for up to an hour",
                                                  "a disconnect"};
  if (!variation.has_faults()) return "no faults except those written in the scenario";
  std::vector<std::string> kinds;
  for (std::size_t at = 0; at < names.size(); ++at) {
    if (variation.faults.has(static_cast<Variation::Fault>(at))) kinds.emplace_back(names[at]);
  }
  return fmt::format("up to {} ({})", count_of(variation.most_faults, "fault"), join(kinds, " or "));
}

}  // namespace

std::vector<std::string> bounds_of(const Variation& variation, double orders) {
  std::vector<std::string> bounds{
      variation.orders ? orders_of(orders) : "statements in the order written",
      variation.timing ? "any replica lag: every timing of the receiver (I/O), applier (SQL) and worker threads"
                       : "replicas that never lag",
      variation.row_order ? "rows and ORDER BY ties read in stored order or in reverse, on one server at a time"
                          : "rows read in stored order",
      variation.clock ? "where SYSDATE() is used, a clock that is correct or 403 days ahead, on one server at a time"
                      : "correct clocks on every server"};
  if (variation.rollback_race && variation.orders)
    bounds.emplace_back("a ROLLBACK that reaches the binary log at any time after it releases its locks");
  bounds.push_back(faults_of(variation));
  if (!variation.failover.empty()) bounds.push_back("failover with the strategy " + variation.failover);
  return bounds;
}

}  // namespace replsim
