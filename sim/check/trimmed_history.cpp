#include "sim/check/trimmed_history.hpp"

#include <algorithm>

#include "sim/check/causes.hpp"

namespace replsim {
namespace {

/// One that is about events, and that no survey can find once those are forgotten.
bool is_only_in_history(const Finding& finding) {
  return finding.kind == FindingKind::lost_write || finding.kind == FindingKind::gtid_reused ||
         finding.kind == FindingKind::dropped_events;
}

bool is_same_fault(const Finding& a, const Finding& b) {
  return std::tie(a.kind, a.servers, a.table, a.error) == std::tie(b.kind, b.servers, b.table, b.error);
}

bool is_before(const std::optional<Place>& place, const Place& horizon) {
  return place && (place->file != horizon.file || place->line < horizon.line);
}

}  // namespace

Cause trimmed_cause() {
  return {"history-trimmed", "It began before the oldest step whose history is still kept.",
          "Save the session, take the .trim lines out of it, and run that."};
}

Survey FindingMemory::survey(const Scenario& scenario, const World& world, const std::optional<Loop>& loop) const {
  Survey found = replsim::survey(scenario, world, loop);
  if (world.horizon() == 0) return found;
  const Place horizon = scenario.place_of(world.horizon());
  for (Finding& finding : found.findings) {
    const auto known =
        std::ranges::find_if(known_, [&finding](const Finding& one) { return is_same_fault(one, finding); });
    const bool is_old = is_before(finding.place, horizon);
    if (known != known_.end() && (is_old || (!finding.place && known->place))) {
      finding.place = known->place;
      finding.event = known->event;
      finding.cause = known->cause;
    } else if (is_old && finding.kind == FindingKind::schema_difference) {
      finding.cause = trimmed_cause();
    }
  }
  for (const Finding& known : known_) {
    if (is_only_in_history(known) && is_before(known.place, horizon) &&
        std::ranges::none_of(found.findings, [&known](const Finding& one) { return is_same_fault(one, known); }))
      found.findings.push_back(known);
  }
  return found;
}

}  // namespace replsim
