#include "sim/explore/counterexample.hpp"

#include "model/base/text.hpp"
#include "sim/play/runner.hpp"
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
           own->error == fault->error && own->cause.rule == fault->cause.rule;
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

  Schedule shrink() && {
    constexpr std::size_t longest_shrunk_by_step = 400;
    // A failed .expect is a claim about the whole script, which would fail for lack of any part.
    const bool may_cut_script = first_fault(first_) != nullptr;
    try_without([this](StepId step) { return step >= program_.written_steps; });
    try_without(
        [this](StepId step) { return step >= program_.written_steps && directive_of<Pace>(step_at(step)) != nullptr; });
    if (may_cut_script)
      try_without([this](StepId step) { return directive_of<Expectation>(step_at(step)) != nullptr; });
    for (std::size_t before = 0;
         schedule_.size() <= longest_shrunk_by_step && std::exchange(before, schedule_.size()) != schedule_.size();) {
      for (std::size_t at = schedule_.size(); at-- > 0;) {
        if (schedule_[at] >= program_.written_steps || (may_cut_script && can_go(at))) try_without_one(at);
      }
    }
    return std::move(schedule_);
  }

 private:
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
    if (candidate.size() < schedule_.size() && shows_the_same(run(candidate), first_)) schedule_ = std::move(candidate);
  }

  template <typename Predicate>
  void try_without(Predicate is_left_out) {
    Schedule candidate = schedule_;
    std::erase_if(candidate, is_left_out);
    try_candidate(std::move(candidate));
  }

  void try_without_one(std::size_t at) {
    Schedule candidate = schedule_;
    candidate.erase(candidate.begin() + static_cast<std::ptrdiff_t>(at));
    try_candidate(std::move(candidate));
  }

  const Program& program_;
  const Overrides& overrides_;
  Schedule schedule_;
  RunReport first_;
};

std::string lane_of(const Program& program, const Step& step) {
  if (!step.directive) return prompt_of(program.scenario, step.client);
  const std::vector<std::string_view> words = directive_words(text_of(step));
  if (directive_of<Advance>(step) != nullptr) return "time";
  return directive_of<Expectation>(step) != nullptr || words.size() < 2 ? "" : std::string(words[1]);
}

}  // namespace

Schedule shrunk(const Program& program, const Overrides& overrides, Schedule schedule) {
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
