#include "sim/snapshot/trace_page.hpp"

#include "model/base/text.hpp"
#include "sim/io/output.hpp"
#include "sim/mysqltest/test_run.hpp"
#include "sim/runner/stepwise_run.hpp"
#include "sim/scenario/script_writer.hpp"
#include "sim/snapshot/snapshot.hpp"

namespace replsim {
namespace {

/// Each frame compares every table, so a run that has done more gets fewer.
std::size_t affordable_frames(const RunReport& report) {
  constexpr std::size_t budget = 12'000'000;
  constexpr std::size_t fewest = 24;
  std::size_t work = report.steps.size() + 1;
  for (ServerId id = 0; id < report.world.server_count(); ++id)
    work += report.world.server(id).instance.store.changes_made() + report.world.server(id).binlog.groups.size();
  return std::max(budget / work, fewest);
}

/// The earliest step that a fault or a failed check is blamed on.
std::optional<StepId> first_blamed(const Scenario& scenario, const RunReport& report) {
  std::set<std::pair<std::string_view, std::uint32_t>> lines;
  for (const Finding& finding : report.findings) {
    if (finding.is_fault && finding.place) lines.emplace(finding.place->file, finding.place->line);
  }
  for (const Check& check : report.checks) {
    if (!check.failure.empty()) lines.emplace(check.place.file, check.place.line);
  }
  for (StepId step = 0; step < scenario.steps.size(); ++step) {
    if (lines.contains({scenario.sources.name(scenario.steps[step].file), scenario.steps[step].line})) return step;
  }
  return std::nullopt;
}

/// The steps that get a frame: all, or else those around the blamed one, at the start and at the end.
std::set<StepId> steps_to_show(const Scenario& scenario, std::optional<StepId> blamed, std::size_t most) {
  std::vector<StepId> steps;
  for (StepId step = 0; step < scenario.steps.size(); ++step) {
    if (directive_of<Expectation>(scenario.steps[step]) == nullptr) steps.push_back(step);
  }
  const auto middle = static_cast<std::size_t>(std::ranges::upper_bound(steps, blamed.value_or(0)) - steps.begin());
  std::set<StepId> shown;
  for (std::size_t far = 0; shown.size() < std::min(most, steps.size()); ++far) {
    for (const std::size_t at : {middle - 1 - far, middle + far, far, steps.size() - 1 - far}) {
      if (at < steps.size() && shown.size() < most) shown.insert(steps[at]);
    }
  }
  return shown;
}

class TraceRecorder {
 public:
  TraceRecorder(const Scenario& scenario, const TracedRun& traced_run, const Detail& detail, HtmlPage& page)
      : scenario_(scenario),
        traced_run_(traced_run),
        detail_(detail),
        page_(page),
        run_(scenario, traced_run.overrides) {
    std::ranges::copy_if(scenario.asides, std::back_inserter(role_marks_),
                         [](const Aside& aside) { return aside.is(".fault") || aside.is(".fix"); });
  }

  /// Gives up once the page is too large.
  void trace() {
    if (const std::optional<Quiz> quiz = quiz_in(scenario_.asides)) page_.set_quiz(*quiz);
    const std::optional<StepId> blamed = first_blamed(scenario_, *traced_run_.report);
    const std::set<StepId> shown =
        steps_to_show(scenario_, blamed, std::min(detail_.frames, affordable_frames(*traced_run_.report)));
    const auto end = static_cast<StepId>(scenario_.steps.size());
    for (StepId step = 0; step < end && page_.size() < largest_page; ++step) {
      const bool is_check = directive_of<Expectation>(scenario_.steps[step]) != nullptr;
      if (!is_check) flush();
      if (shown.contains(step)) {
        shoot(step, run_.play(step));
      } else if (is_check && frame_) {
        add_checks(run_.play(step).checks);
      } else {
        run_.pass(step);
        left_out_ += is_check ? 0 : 1;
      }
      if (step == blamed) page_.mark_blamed();
    }
    flush();
    if (page_.size() >= largest_page) return;
    shoot(end, run_.finish());
    frame_->checks = {};  // the verdict has them
    flush();
  }

 private:
  void flush() {
    if (frame_) page_.add_frame(*std::exchange(frame_, std::nullopt));
  }

  void add_checks(std::span<const Check> checks) {
    for (const Check& check : checks) offer(frame_->checks, detail_.items, [&check] { return check; });
  }

  /// The first of the .expect lines that come just before a step; or that step.
  StepId first_check_before(StepId step) const {
    while (step > 0 && directive_of<Expectation>(scenario_.steps[step - 1]) != nullptr) --step;
    return step;
  }

  /// The notes since the last step that is not an .expect.
  std::string story_before(StepId step) const {
    std::vector<std::string> lines;
    for (const Aside& aside : scenario_.asides_before(first_check_before(step), step)) {
      if (!aside.note().empty()) lines.emplace_back(aside.note());
    }
    return join(lines, " ");
  }

  /// A .fault marks the next step that is not an .expect. A .fix marks every step up to the next .fault.
  TraceFrame::Role role_of(StepId step) const {
    using enum TraceFrame::Role;
    const auto after = std::ranges::upper_bound(role_marks_, step, {}, &Aside::before);
    if (after == role_marks_.begin()) return none;
    const Aside& mark = *std::prev(after);
    return mark.is(".fix") ? fix : mark.before >= first_check_before(step) ? fault : none;
  }

  AnswerSnapshot answer_of(const StepwiseRun::Answer& answer, StepId step) const {
    const Outcome& outcome = answer.outcome;
    AnswerSnapshot shown{answer.step == step ? "" : run_.text_played(answer.step), summary_of(outcome),
                         outcome.error.code != ErrorCode::none,
                         first_few(outcome.warnings, detail_.items, [](const Condition& warning) {
                           return fmt::format("Warning {}: {}", warning.number(), warning.message);
                         })};
    if (const std::shared_ptr<const ResultSet>& result = outcome.result.rows; result && !shown.is_error) {
      shown.columns = first_few(result->columns, detail_.columns, std::identity{});
      shown.rows = first_few(result->rows, detail_.rows, [this](const Row& row) {
        return RowSnapshot{first_few(row, detail_.columns, std::mem_fn(&Value::to_cell)).shown};
      });
    }
    return shown;
  }

  /// One past the last step is the end of the run.
  void shoot(StepId step, const StepwiseRun::Effects& effects) {
    const Survey survey = run_.survey();
    const Sight sight{scenario_, run_.world(), survey, detail_};
    frame_ = {.steps_left_out = std::exchange(left_out_, 0),
              .story = story_before(step),
              .waits = effects.waits,
              .answers = first_few(effects.answers, detail_.items,
                                   [&](const StepwiseRun::Answer& answer) { return answer_of(answer, step); }),
              .decisions = decisions_between(effects.before, sight, step),
              .notes = first_few(effects.notes, detail_.items, [](const Remark& note) { return note.text; }),
              .snapshot = snapshot_of(sight)};
    add_checks(effects.checks);
    for (const ServerSnapshot& server : frame_->snapshot.servers.shown)
      frame_->logged_before.push_back(effects.before.server(scenario_.server_named(server.name)).binlog.groups.size());
    if (step == scenario_.steps.size()) return;
    const Step& written = scenario_.steps[step];
    frame_->place = written.line == 0 ? "" : line_of(scenario_, step);
    frame_->line = written.file == 0 ? written.line : 0;
    frame_->role = role_of(step);
    frame_->prompt = written.directive ? "" : prompt_of(scenario_, written.client);
    frame_->text = run_.text_played(step);
  }

  const Scenario& scenario_;
  const TracedRun& traced_run_;
  Detail detail_;
  HtmlPage& page_;
  StepwiseRun run_;
  std::vector<Aside> role_marks_;
  std::optional<TraceFrame> frame_;  // that the coming .expect lines belong to
  std::size_t left_out_ = 0;
};

Scenario scenario_played_in(const TracedRun& run) {
  const RunReport& report = *run.report;
  if (run.scenario != nullptr) return *run.scenario;
  if (report.test) return mysqltest::run_test(report.file, *report.script, run.overrides).scenario;
  Scenario scenario;
  read_scenario(scenario, report.file, *report.script);
  return scenario;
}

HtmlPage page_of(const PageHead& head, std::span<const TracedRun> runs, Detail detail) {
  constexpr std::size_t frames_of_a_short_script = 100;
  HtmlPage page(head, {detail.characters, detail.items});
  const std::vector<std::size_t> traced =
      choose(runs.size(), std::min(most_traces, detail.frames),
             [runs](std::size_t at) { return runs[at].report->status() == ExitStatus::fault; });
  detail.frames = std::min(detail.frames,
                           std::max(detail.frames / std::max<std::size_t>(traced.size(), 1), frames_of_a_short_script));
  for (std::size_t at = 0; at < runs.size(); ++at) {
    const RunReport& report = *runs[at].report;
    const bool is_traced = report.script && !report.refusal && std::ranges::binary_search(traced, at);
    page.begin_run(runs[at].label, report, is_traced);
    if (!is_traced) continue;
    const Scenario scenario = scenario_played_in(runs[at]);
    TraceRecorder(scenario, runs[at], detail, page).trace();
  }
  return page;
}

}  // namespace

void save_page(const std::filesystem::path& path, const PageHead& head, std::span<const TracedRun> runs) {
  Detail detail;
  HtmlPage page = page_of(head, runs, detail);
  while (page.size() >= largest_page && !runs.empty() && detail.characters > 2)
    page = page_of(head, runs, detail = detail.halved());
  save(path, [&page](std::ostream& out) { page.write(out); });
}

}  // namespace replsim
