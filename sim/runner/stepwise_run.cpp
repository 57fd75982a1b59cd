#include "sim/runner/stepwise_run.hpp"

#include "sim/scenario/script_writer.hpp"

namespace replsim {
namespace {

template <typename Item>
std::vector<Item> added_to(const std::vector<Item>& items, std::size_t had) {
  return {items.begin() + static_cast<std::ptrdiff_t>(had), items.end()};
}

}  // namespace

StepwiseRun::StepwiseRun(const Scenario& scenario, const Overrides& overrides)
    : scenario_(scenario),
      started_(start_world(scenario, overrides)),
      builder_(scenario, started_, report_),
      runner_(scenario, overrides, started_, parsed_, builder_, blamed_) {}

template <typename Act>
StepwiseRun::Effects StepwiseRun::watch(Act act) {
  Effects effects{world()};
  const std::size_t checks = report_.checks.size();
  const std::size_t notes = report_.notes.size();
  builder_.on_finished = [&effects](StepId step, const Outcome& outcome) {
    effects.answers.push_back({step, outcome});
  };
  act();
  world();
  builder_.on_finished = nullptr;
  effects.checks = added_to(report_.checks, checks);
  effects.notes = added_to(report_.notes, notes);
  return effects;
}

std::string StepwiseRun::text_to_play(StepId step) {
  world();
  return runner_.state().expand(scenario_, shown_text(scenario_.step(step)));
}

std::string StepwiseRun::text_played(StepId step) const {
  const auto found = expanded_.find(step);
  return found == expanded_.end() ? shown_text(scenario_.step(step)) : found->second;
}

StepwiseRun::Effects StepwiseRun::play(StepId step) {
  if (scenario_.step(step).text.find("${") != std::string_view::npos) expanded_[step] = text_to_play(step);
  Effects effects = watch([&] { runner_.play(step); });
  effects.waits = builder_.is_pending(step);
  return effects;
}

StepwiseRun::Effects StepwiseRun::finish() {
  return watch([this] { runner_.finish(); });
}

}  // namespace replsim
