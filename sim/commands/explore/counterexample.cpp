#include "sim/commands/explore/counterexample.hpp"

#include "model/base/text.hpp"
#include "sim/runner/runner.hpp"
#include "sim/scenario/script_writer.hpp"

namespace replsim {
namespace {

const Finding* first_fault(const RunReport& report) {
  const auto found =
      std::ranges::find_if(report.findings, [](const Finding& one) { return one.is_fault && !one.expected; });
  return found == report.findings.end() ? nullptr : &*found;
}

bool is_same_place(const Place& a, const Place& b) { return a.file == b.file && a.line == b.line; }

/// A report that has no more failed statements, failed checks or findings than the first, so that a step is not missed
/// by breaking another.
bool shows_the_same(const RunReport& report, const RunReport& first) {
  const auto errors = [](const RunReport& one) {
    return std::ranges::count_if(
        one.steps, [](const StepReport& step) { return step.details && step.details->error.code != ErrorCode::none; });
  };
  const auto failures = [](const RunReport& one) {
    return std::ranges::count_if(one.checks, [](const Check& check) { return !check.failure.empty(); });
  };
  if (report.status() != ExitStatus::fault || failures(report) > failures(first) || errors(report) > errors(first) ||
      report.findings.size() > first.findings.size())
    return false;
  if (const Finding* fault = first_fault(first)) {
    const Finding* own = first_fault(report);
    return own != nullptr && own->kind == fault->kind && own->table == fault->table && own->servers == fault->servers &&
           own->error == fault->error && own->cause.rule == fault->cause.rule &&
           is_same_place(own->place.value_or(Place{}), fault->place.value_or(Place{}));
  }
  const Check& failed = *std::ranges::find_if(first.checks, [](const Check& check) { return !check.failure.empty(); });
  return std::ranges::any_of(report.checks, [&failed](const Check& check) {
    return check.failure == failed.failure && is_same_place(check.place, failed.place);
  });
}

class Shrinker {
 public:
  Shrinker(const Program& program, const Overrides& overrides, Schedule schedule)
      : program_(program), overrides_(overrides), schedule_(std::move(schedule)), first_(run(schedule_)) {}

  Shrunk shrink() && {
    try_without([this](StepId step) { return is_added(step); });
    needs_added_steps_ = std::ranges::any_of(schedule_, [this](StepId step) { return is_added(step); });
    try_without([this](StepId step) { return is_added(step) && directive_of<Pace>(step_at(step)) != nullptr; });
    if (may_cut_script())
      try_without([this](StepId step) { return directive_of<Expectation>(step_at(step)) != nullptr; });
    for (std::size_t length = schedule_.size() / 2; length > 1; length /= 2) try_without_runs(length);
    for (std::size_t before = 0; std::exchange(before, schedule_.size()) != schedule_.size();) try_without_runs(1);
    return {std::move(schedule_), steps_run_ > most_steps_run};
  }

 private:
  static constexpr std::size_t most_steps_run = 500'000;

  bool is_added(StepId step) const { return step >= program_.written_steps; }
  /// A failed .expect is a claim about the whole script, which would fail for lack of any part.
  bool may_cut_script() const { return first_fault(first_) != nullptr; }
  bool shows_fault(const Schedule& schedule) {
    steps_run_ += schedule.size();
    return shows_the_same(run(schedule), first_);
  }
  const Step& step_at(StepId step) const { return program_.scenario.steps[step]; }
  RunReport run(const Schedule& schedule) const { return run_scenario(program_.scenario_of(schedule), overrides_); }

  /// A transaction that is left open would end when its connection does, which is harder to follow.
  bool can_go(std::size_t at) const {
    const Step& step = step_at(schedule_[at]);
    const auto starts = [&step](std::string_view word) { return same_word(step.text.substr(0, word.size()), word); };
    if (step.directive) return false;
    if (!starts("COMMIT") && !starts("ROLLBACK")) return true;
    return std::none_of(schedule_.begin(), schedule_.begin() + static_cast<std::ptrdiff_t>(at), [&](StepId earlier) {
      const Step& other = step_at(earlier);
      return !other.directive && other.client == step.client &&
             is_one_of(other.text.substr(0, 5), {"BEGIN", "START", "SET a"});
    });
  }

  void try_candidate(Schedule candidate) {
    if (candidate.size() == schedule_.size() || steps_run_ > most_steps_run || !shows_fault(candidate)) return;
    Schedule plain = candidate;
    std::erase_if(plain, [this](StepId step) { return is_added(step); });
    if (!needs_added_steps_ || !shows_fault(plain)) schedule_ = std::move(candidate);
  }

  template <typename Predicate>
  void try_without(Predicate is_left_out) {
    Schedule candidate = schedule_;
    std::erase_if(candidate, is_left_out);
    try_candidate(std::move(candidate));
  }

  /// From the end backwards, since later steps depend on earlier ones.
  void try_without_runs(std::size_t length) {
    for (std::size_t end = schedule_.size(); end > 0 && steps_run_ <= most_steps_run; end -= std::min(end, length)) {
      Schedule candidate;
      for (std::size_t at = 0; at < schedule_.size(); ++at) {
        if (at >= end || at + length < end || !(is_added(schedule_[at]) || (may_cut_script() && can_go(at))))
          candidate.push_back(schedule_[at]);
      }
      try_candidate(std::move(candidate));
    }
  }

  const Program& program_;
  const Overrides& overrides_;
  Schedule schedule_;
  RunReport first_;
  bool needs_added_steps_ = false;
  std::size_t steps_run_ = 0;
};

std::string lane_of(const Program& program, const Step& step) {
  if (!step.directive) return prompt_of(program.scenario, step.client);
  const std::vector<std::string_view> words = directive_words(text_of(step));
  if (directive_of<Advance>(step) != nullptr) return "time";
  return directive_of<Expectation>(step) != nullptr || words.size() < 2 ? "" : std::string(words[1]);
}

}  // namespace

Shrunk shrunk(const Program& program, const Overrides& overrides, Schedule schedule) {
  return Shrinker(program, overrides, std::move(schedule)).shrink();
}

std::string scenario_text(const Program& program, const Overrides& overrides, const Schedule& schedule) {
  const Scenario& scenario = program.scenario;
  std::string text = fmt::format(".title A schedule of {}\n{}\n", one_line(scenario.sources.name(0), page_width),
                                 setup_text(scenario, overrides));
  for (const StepId step : schedule) text += masked_script_of(scenario, scenario.steps[step]);
  return text;
}

std::vector<TimelineEntry> timeline_of(const Program& program, const Schedule& schedule, const RunReport& run) {
  const Schedule& setup = program.phases.front().fixed;
  std::vector<TimelineEntry> entries;
  const std::vector<const StepReport*> results = program.results_of(schedule, run);
  for (std::size_t at = 0; at < schedule.size(); ++at) {
    const StepId id = schedule[at];
    const Step& step = program.scenario.steps[id];
    const StepReport* own = results[at];
    const std::string lane = lane_of(program, step);
    if (lane.empty() || std::ranges::binary_search(setup, id)) continue;
    entries.push_back({lane, shown_text(step), id < program.written_steps ? step.line : 0,
                       own != nullptr && own->waited,
                       own != nullptr && own->details ? own->details->error.number() : 0});
  }
  return entries;
}

}  // namespace replsim
