#include "sim/runner/runner.hpp"

#include "sim/mysqltest/test_run.hpp"
#include "sim/runner/parse_ahead.hpp"
#include "sim/runner/report_builder.hpp"
#include "sim/runner/scenario_runner.hpp"
#include "sim/scenario/course.hpp"

namespace replsim {
namespace {

constexpr std::size_t steps_between_progress = 4096;
constexpr StepId no_step = ~StepId{0};

RunReport refused(std::string file, Place place, const Refusal& refusal) {
  return {.file = std::move(file), .refusal = diagnostic_of(refusal, std::move(place))};
}

RunReport refused(const Scenario& scenario, StepId step, const Refusal& refusal) {
  const std::string& name = scenario.sources.name(0);
  const Place running = step < scenario.steps.size() ? scenario.place_of(step) : Place{name};
  return refused(name, scenario.sources.locate(refusal.position()).value_or(running), refusal);
}

}  // namespace

RunReport run_scenario(const Scenario& scenario, const Overrides& overrides, World started, Statements& parsed,
                       const Progress& progress) {
  StepId step = no_step;
  try {
    RunReport report{.file = scenario.sources.name(0),
                     .title = std::string(scenario.title),
                     .script = scenario.sources.text(0),
                     .files = scenario.sources.names()};
    report.notes = notes_on_setup(scenario, overrides, started);
    ReportBuilder builder(scenario, started, report);
    ScenarioRunner runner(scenario, overrides, std::move(started), parsed, builder, step);
    for (StepId next = 0; next < scenario.steps.size(); ++next) {
      runner.play(next);
      if (progress && next % steps_between_progress == 0) progress(next, scenario.steps.size());
    }
    runner.finish();
    return report;
  } catch (const Refusal& refusal) {
    return refused(scenario, step, refusal);
  }
}

RunReport run_scenario(const Scenario& scenario, const Overrides& overrides, const Progress& progress) {
  try {
    ParseAhead parsed(scenario);
    return run_scenario(scenario, overrides, start_world(scenario, overrides), parsed, progress);
  } catch (const Refusal& refusal) {
    guard_named_files(scenario.sources);
    return refused(scenario, no_step, refusal);
  }
}

RunReport run_scenario(std::string name, std::string text, const Overrides& overrides, const Progress& progress) {
  if (mysqltest::is_test(name, text)) return mysqltest::run_test(name, text, overrides).report;
  try {
    return run_scenario(scenario_from(name, std::move(text)), overrides, progress);
  } catch (const PlacedRefusal& refusal) {
    return refused(std::move(name), refusal.place, refusal);
  }
}

RunReport run_file(const std::string& path, const Overrides& overrides, const Progress& progress) {
  const std::string name = input_name(path);
  try {
    return run_scenario(name, read_script(path), overrides, progress);
  } catch (const Refusal& refusal) {
    return refused(name, {name}, refusal);
  }
}

}  // namespace replsim
