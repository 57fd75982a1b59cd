#include "sim/commands/serve/command.hpp"

#include <ostream>

#include "reports/junit.hpp"
#include "reports/run/json.hpp"
#include "sim/commands/serve/announcer.hpp"
#include "sim/commands/serve/prompt.hpp"
#include "sim/commands/serve/trials.hpp"
#include "sim/io/file_guard.hpp"
#include "sim/io/output.hpp"
#include "sim/io/placed_refusal.hpp"
#include "sim/mysqltest/test_run.hpp"
#include "sim/runner/runner.hpp"
#include "sim/runner/server_setup.hpp"
#include "sim/scenario/course.hpp"
#include "sim/snapshot/trace_page.hpp"

namespace replsim::serve {
namespace {

/// It may do no more than declare and link its servers.
Scenario scenario_to_serve(const std::string& file, const Overrides& overrides) {
  if (file == "-") throw Refusal("serve takes directives on standard input", {}, "name a file, or leave the - out");
  const std::string name = file.empty() ? "the default pair" : file;
  Scenario scenario;
  try {
    const std::string text = file.empty() ? "" : read_script(file);
    read_scenario(scenario, mysqltest::scenario_name(name, text), mysqltest::as_scenario(name, text, overrides));
    for (const Client& client : scenario.clients) scenario.server_named(client.server);
    start_world(scenario, overrides);
  } catch (const PlacedRefusal&) {
    throw;
  } catch (const Refusal& refusal) {
    throw PlacedRefusal(diagnostic_of(refusal, scenario.sources.locate(refusal.position()).value_or(Place{name})));
  }
  return scenario;
}

/// A session cannot be had again, so a report that could not be written is refused before it begins.
void check_outputs(const ServeOptions& options) {
  FileGuard::add_outputs({{"--save", options.save}, {"--html", options.html}, {"--junit", options.junit}});
  for (const std::string& path : {options.save, options.html, options.junit}) {
    if (!path.empty() && (std::filesystem::is_directory(path) ||
                          !std::filesystem::is_directory(std::filesystem::absolute(path).parent_path())))
      throw Refusal(fmt::format("cannot write {}: it is a folder, or its folder does not exist", path));
  }
}

void save_outputs(const RunReport& report, const std::string& session, const ServeOptions& options) {
  if (!options.save.empty()) save(options.save, [&session](std::ostream& out) { out << session; });
  if (!options.junit.empty())
    save(options.junit, [&report](std::ostream& out) { write_junit(out, test_cases_of({&report, 1})); });
  if (options.html.empty()) return;
  const RunReport again = run_scenario(options.save.empty() ? "session" : options.save, session);
  save_page(options.html, {"runs", report.title.empty() ? "A served session" : report.title},
            std::array{TracedRun{again.file, &again}});
}

EndedSession serve_once(Scenario scenario, const ServeOptions& options, const Overrides& overrides,
                        const Console& console) {
  ServedFleet served(std::move(scenario), options, overrides);
  if (options.json) console.out << addresses_json(served.addresses()) << '\n';
  if (!options.json && options.command.empty()) write_addresses(console.out, served.addresses());
  console.out.flush();
  Announcer announcer(served.fleet(), console, options.json);
  if (!options.command.empty())
    return served.finish(served.serve_command({.input = {}, .prints_to_errors = options.json}, options.timeout, [] {}));
  Prompt prompt(served.fleet(), console, options.json ? console.err : console.out);
  served.serve([&] {
    announcer.tick();
    return prompt.tick();
  });
  if (!options.json) console.out << '\n';
  return served.finish();
}

}  // namespace

ExitStatus serve_command(const ServeOptions& options, const Overrides& overrides, const Console& console) {
  if (options.command.empty() && (options.trials > 0 || options.timeout))
    throw Refusal("--trials and --timeout need a command", {}, "give it after --");
  check_outputs(options);
  Scenario scenario = scenario_to_serve(options.file, overrides);
  const InterruptScope interrupts;
  if (options.trials > 0) {
    const Trials trials = run_trials(std::move(scenario), options, overrides, console);
    options.json ? write_json(console.out, trials.report)
                 : write_report(console.out, trials.report, {console.colours_output});
    save_outputs(trials.report.run, trials.session, options);
    return trials.report.status();
  }
  const EndedSession ended = serve_once(std::move(scenario), options, overrides, console);
  options.json ? write_json(console.out, ended.report)
               : write_report(console.out, ended.report, {console.colours_output});
  save_outputs(ended.report, ended.session, options);
  return ended.report.status();
}

}  // namespace replsim::serve
