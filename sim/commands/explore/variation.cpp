#include "sim/commands/explore/variation.hpp"

#include "model/base/text.hpp"
#include "reports/explore/report.hpp"

namespace replsim {
namespace {

std::string faults_of(const Variation& variation) {
  constexpr std::array<std::string_view, 4> names{"a crash", "a power loss", "a link cut for up to an hour",
                                                  "a disconnect"};
  if (!variation.has_faults()) return "no faults but the script's";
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
      variation.timing ? "any timing of receivers, appliers and their workers" : "replicas that never lag",
      variation.row_order ? "rows and ties read in stored order or in reverse, on one server at a time"
                          : "rows read in stored order",
      variation.clock ? "one clock at a time right or a year ahead, where SYSDATE() reads it"
                      : "clocks that are right"};
  if (variation.rollback_race && variation.orders)
    bounds.emplace_back("a logged ROLLBACK written any time after it frees its locks");
  bounds.push_back(faults_of(variation));
  if (!variation.failover.empty()) bounds.push_back("failover by " + variation.failover);
  return bounds;
}

}  // namespace replsim
