#include "sim/commands/serve/announcer.hpp"

#include <algorithm>
#include <ostream>

#include "reports/serve/report.hpp"

namespace replsim::serve {

void Announcer::tick() {
  constexpr std::chrono::milliseconds least_pause{100};
  constexpr int pause_for_each_survey = 20;
  const Clock::time_point start = Clock::now();
  if (start < next_survey_ || std::exchange(surveyed_activity_, fleet_.activity()) == fleet_.activity()) return;
  std::vector<Finding> now = fleet_.survey().findings;
  std::erase_if(now, [](const Finding& finding) { return !finding.is_fault; });
  for (const Finding& fault : now) {
    if (std::ranges::any_of(faults_, [&fault](const Finding& known) { return same_finding(known, fault); })) continue;
    as_json_ ? write_finding_line(console_.out, fault)
             : write_fault(console_.out, fault, fleet_.scenario().sources.name(0), {console_.colours_output});
  }
  console_.out.flush();
  faults_ = std::move(now);
  next_survey_ = Clock::now() + std::max<Clock::duration>(least_pause, (Clock::now() - start) * pause_for_each_survey);
}

}  // namespace replsim::serve
