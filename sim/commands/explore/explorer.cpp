#include "sim/commands/explore/explorer.hpp"

#include <csignal>
#include <sstream>

#include "reports/run/json.hpp"
#include "reports/run/text.hpp"
#include "sim/commands/explore/counterexample.hpp"
#include "sim/commands/explore/search.hpp"
#include "sim/commands/explore/space.hpp"
#include "sim/io/output.hpp"
#include "sim/runner/runner.hpp"

namespace replsim {
namespace {

using Result = SearchResult<ScheduleSpace>;

std::atomic<bool> is_interrupted = false;

/// While it lasts, the first Ctrl-C ends the search and not the process.
class InterruptGuard {
 public:
  InterruptGuard() {
    is_interrupted = false;
    previous_ = std::signal(SIGINT, [](int number) {
      is_interrupted = true;
      std::signal(number, SIG_DFL);
    });
  }
  InterruptGuard(const InterruptGuard&) = delete;
  InterruptGuard& operator=(const InterruptGuard&) = delete;
  ~InterruptGuard() { std::signal(SIGINT, previous_); }

 private:
  void (*previous_)(int) = SIG_DFL;
};

class Explorer {
 public:
  Explorer(const Program& program, const ExploreOptions& options, const Overrides& overrides, const Console& console)
      : program_(program),
        options_(options),
        overrides_(overrides),
        style_{console.colours_output && !options.shard},
        progress_(console),
        open_orders_(program.servers.size()) {
    report_.file = program.scenario.sources.name(0);
    report_.orders = options.variation.orders ? program.orders() : 1;
    report_.bounds = bounds_of(options.variation, report_.orders);
    for (const StepId step : program.settled_faults)
      report_.bounds.push_back(
          fmt::format("replicas that have caught up by the fault on line {}, as other steps come before it",
                      program.scenario.steps[step].line));
    report_.is_sampled = options.walks > 0;
  }

  /// What SQL leaves open is the last thing to vary, since a real server cannot be made to act it out.
  Exploration run() && {
    std::optional<Schedule> violation = search({});
    for (const StepId premise : violation ? Schedule{} : premises()) {
      if (!violation && report_.bound_reached.empty()) violation = search({premise});
    }
    if (!violation) return std::move(report_);
    const Shrunk smallest = shrunk(program_, overrides_, std::move(*violation));
    report_.violations.push_back(describe(smallest.schedule));
    if (smallest.gave_up)
      report_.notes.push_back(
          fmt::format("shrinking gave up at {}, so the schedule may have steps that are not needed to cause the fault",
                      count_of(smallest.schedule.size(), "step")));
    return std::move(report_);
  }

 private:
  /// The directives that make one server choose otherwise, wherever the plain search has shown that it has a choice.
  Schedule premises() {
    Schedule steps;
    for (ServerId id = 0; id < program_.servers.size(); ++id) {
      if (!options_.variation.row_order || !open_orders_[id]) continue;
      steps.push_back(program_.servers[id].reverse);
      report_.reordered.emplace(program_.scenario.servers[id].name);
    }
    for (const Program::ServerSteps& server : program_.servers) {
      if (options_.variation.clock && program_.reads_clocks) steps.push_back(server.set_clock);
    }
    return steps;
  }

  Violation describe(const Schedule& schedule) const {
    RunReport run = run_scenario(program_.scenario_of(schedule), overrides_);
    for (Remark& note : run.notes) {
      if (note.place.file == Program::added_file) note.place = {report_.file};
    }
    std::ostringstream text;
    std::ostringstream json;
    write_report(text, run, style_);
    write_json(json, run);
    return {timeline_of(program_, schedule, run), scenario_text(program_, overrides_, schedule), text.str(), json.str(),
            schedule};
  }

  std::string bound_reached(const SearchCounts& counts) const {
    if (is_interrupted) return "it was interrupted";
    if (elapsed() > options_.seconds) return fmt::format("--time {} ran out", options_.seconds);
    return counts.bytes >> 20U >= options_.mebibytes ? fmt::format("--memory {} ran out", options_.mebibytes) : "";
  }

  double elapsed() const { return std::chrono::duration<double>(std::chrono::steady_clock::now() - started_).count(); }

  bool should_stop(const SearchCounts& counts) {
    const std::uint64_t states = report_.states + counts.states;
    progress_.show(
        [&] { return fmt::format("{} states, {:.0f} a second", states, static_cast<double>(states) / elapsed()); });
    return !bound_reached(counts).empty();
  }

  Result search_with(const Variation& variation, const Schedule& premises, bool is_parallel) {
    const SpaceMaker<ScheduleSpace> make = [&] {
      return std::make_unique<ScheduleSpace>(program_, overrides_, variation, open_orders_);
    };
    const SearchOptions options{variation.merges, is_parallel, options_.shard.value_or(Shard{}),
                                [this](const SearchCounts& counts) { return should_stop(counts); }};
    const ScheduleSpace::State start = make()->start(premises);
    if (options_.walks > 0) return sample(make, start, options_.walks, options_.seed, options);
    return Search(make, options).run(start);
  }

  /// Shards must all divide the same space, so they cannot each find out whether the order of workers matters.
  Result search_on_all_cores(const Schedule& premises) {
    Variation hopeful = options_.variation;
    hopeful.assumes_workers_commute = !options_.shard && !report_.is_sampled;
    try {
      return search_with(hopeful, premises, true);
    } catch (const ScheduleSpace::WorkerOrderMatters&) {
      return search_with(options_.variation, premises, true);
    }
  }

  /// Which violation or uncovered schedule the cores meet first is a matter of chance, so the one to report is looked
  /// for again on one core: first among the schedules that need only an order of statements.
  std::optional<Schedule> search(const Schedule& premises) {
    const Variation& variation = options_.variation;
    Result result;
    std::exception_ptr uncovered;
    try {
      result = search_on_all_cores(premises);
    } catch (const ScheduleSpace::Uncovered&) {
      if (report_.is_sampled) throw;
      uncovered = std::current_exception();
    }
    note(result);
    if (!result.violation && !uncovered) return std::nullopt;
    for (const Variation& narrower : {variation.only_orders(), variation}) {
      Result first = report_.is_sampled ? Result{} : search_with(narrower, premises, false);
      if (first.violation) return schedule_of(*first.violation);
    }
    if (uncovered) std::rethrow_exception(uncovered);
    return schedule_of(*result.violation);
  }

  Schedule schedule_of(const ScheduleSpace::State& end) {
    return ScheduleSpace(program_, overrides_, options_.variation, open_orders_).judge(end).schedule;
  }

  void note(const Result& result) {
    report_.states += result.counts.states;
    report_.transitions += result.counts.transitions;
    report_.ends += result.counts.ends;
    report_.visited_bytes += result.counts.bytes;
    if (result.was_stopped) report_.bound_reached = bound_reached(result.counts);
  }

  const Program& program_;
  const ExploreOptions& options_;
  const Overrides& overrides_;
  TerminalStyle style_;
  ProgressBar progress_;
  InterruptGuard guard_;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  OpenOrders open_orders_;
  Exploration report_;
};

}  // namespace

Exploration explore(const Program& program, const ExploreOptions& options, const Overrides& overrides,
                    const Console& console) {
  return Explorer(program, options, overrides, console).run();
}

}  // namespace replsim
