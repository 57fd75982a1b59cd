#include "sim/commands/explore/command.hpp"

#include <oneapi/tbb/global_control.h>

#include "reports/merge/shard_file.hpp"
#include "sim/commands/explore/counterexample.hpp"
#include "sim/commands/explore/explorer.hpp"
#include "sim/commands/explore/space.hpp"
#include "sim/io/output.hpp"
#include "sim/io/shard_job_id.hpp"
#include "sim/mysqltest/test_run.hpp"
#include "sim/mysqltest/test_writer.hpp"
#include "sim/runner/runner.hpp"
#include "sim/scenario/course.hpp"
#include "sim/snapshot/trace_page.hpp"

namespace replsim {
namespace {

/// The budgets are left out, so that a shard that ran out can be given more.
std::string job_of(const Program& program, const ExploreOptions& options, const Overrides& overrides) {
  const Variation& variation = options.variation;
  std::vector<std::string> parts = bounds_of(variation, 0);
  parts.push_back(fmt::format("{} {} {} {}", variation.reduces, variation.merges, options.walks, options.seed));
  parts.push_back(setup_text(program.scenario, overrides));
  for (std::uint32_t file = 0; file < program.scenario.sources.names().size(); ++file)
    parts.push_back(*program.scenario.sources.text(file));
  return job_name(parts);
}

void check(const ExploreOptions& options) {
  const Variation& variation = options.variation;
  if (!variation.failover.empty() &&
      !variation.faults.intersects({Variation::Fault::crash, Variation::Fault::power_loss}))
    throw Refusal("--failover needs a server to fail", {}, "add --faults crash or --faults powerloss");
  FileGuard::add_outputs(
      {{"--counterexample", options.counterexample}, {"--html", options.html}, {"--mtr", options.mtr}});
}

/// The schedule as the user wrote its steps. Those that the search put in have no line.
Scenario played_schedule(const Program& program, const Schedule& schedule) {
  Scenario played = program.scenario_of(schedule);
  played.asides.clear();
  for (std::size_t at = 0; at < schedule.size(); ++at) {
    if (schedule[at] >= program.written_steps) played.steps[at].line = 0;
  }
  return played;
}

/// It steps through the schedule that goes wrong, or else through the order written.
void save_html(const Program& program, const Exploration& exploration, const RunReport& as_written,
               const Overrides& overrides, const std::string& path) {
  const PageHead head{"explore", as_written.title.empty() ? as_written.file : as_written.title,
                      text_of([&](std::ostream& out) { write_exploration_json(out, exploration); })};
  if (exploration.violations.empty())
    return save_page(path, head, std::array{TracedRun{"The order written", &as_written, overrides}});
  const Scenario played = played_schedule(program, exploration.violations.front().schedule);
  const RunReport violation = run_scenario(played, overrides);
  save_page(path, head, std::array{TracedRun{"The schedule that goes wrong", &violation, overrides, &played}});
}

}  // namespace

ExitStatus explore_command(ExploreOptions options, const Overrides& overrides, const Console& console) {
  check(options);
  const std::string name = input_name(options.file);
  std::string text = read_script(options.file);
  // A test fixes the order of its statements, and waits for its replicas where that matters.
  if (mysqltest::is_test(name, text)) options.variation.orders = options.variation.timing = false;
  Scenario scenario =
      scenario_from(mysqltest::scenario_name(name, text), mysqltest::as_scenario(name, text, overrides));
  const RunReport as_written = run_scenario(scenario, overrides);
  if (as_written.refusal) throw PlacedRefusal(*as_written.refusal);
  const Program program(std::move(scenario), as_written.world, options.variation);
  const tbb::global_control stack(tbb::global_control::thread_stack_size, stack_bytes);
  Exploration report;
  try {
    report = explore(program, options, overrides, console);
  } catch (const ScheduleSpace::Uncovered& uncovered) {
    Diagnostic diagnostic = uncovered.diagnostic;
    if (diagnostic.place.file == Program::added_file) diagnostic.place = {name};
    diagnostic.message += " (in a schedule other than the one written; --counterexample saves it)";
    if (!options.counterexample.empty())
      save(options.counterexample,
           [&](std::ostream& out) { out << scenario_text(program, overrides, uncovered.schedule); });
    throw PlacedRefusal(diagnostic);
  }
  report.failures = as_written.failures();
  report.notes = notes_of(as_written);
  if (!options.html.empty()) save_html(program, report, as_written, overrides, options.html);
  if (!options.shard) {
    const ExitStatus status = present(report, options.json, options.counterexample, console);
    if (!options.mtr.empty() && !report.violations.empty())
      mysqltest::save_test(options.mtr, "the counterexample", report.violations.front().scenario, {});
    return status;
  }
  write_shard(console.out, {*options.shard, job_of(program, options, overrides), std::move(report)});
  return ExitStatus::ok;
}

ExitStatus present(const Exploration& exploration, bool json, const std::string& counterexample,
                   const Console& console) {
  json ? write_exploration_json(console.out, exploration)
       : write_exploration(console.out, exploration, {console.colours_output});
  if (!exploration.violations.empty() && !counterexample.empty())
    save(counterexample, [&](std::ostream& out) { out << exploration.violations.front().scenario; });
  return exploration.status();
}

}  // namespace replsim
