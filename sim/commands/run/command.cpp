#include "sim/commands/run/command.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>

#include "reports/dot.hpp"
#include "reports/event_text.hpp"
#include "reports/junit.hpp"
#include "reports/run/json.hpp"
#include "reports/run/suite.hpp"
#include "reports/run/text.hpp"
#include "sim/commands/run/binlog_folder.hpp"
#include "sim/io/output.hpp"
#include "sim/mysqltest/test_folder.hpp"
#include "sim/mysqltest/test_writer.hpp"
#include "sim/runner/runner.hpp"
#include "sim/scenario/course.hpp"
#include "sim/snapshot/trace_page.hpp"

namespace replsim {
namespace {

/// Of a folder's tests, those that its disabled.def lists are skipped. One that is `named` itself is run.
std::vector<RunReport> run_all(std::span<const std::string> files, std::span<const std::string> named,
                               const Overrides& overrides, const Console& console) {
  std::vector<RunReport> reports(files.size());
  ProgressBar progress(console);
  if (files.size() == 1) {
    reports[0] = run_file(files[0], overrides,
                          [&progress](std::size_t done, std::size_t total) { progress.show(done, total, "steps"); });
  } else {
    const tbb::global_control stack(tbb::global_control::thread_stack_size, stack_bytes);
    std::atomic<std::size_t> done = 0;
    tbb::parallel_for(std::size_t{0}, files.size(), [&](std::size_t at) {
      const bool is_disabled = std::ranges::count(named, files[at]) == 0 && mysqltest::is_disabled(files[at]);
      reports[at] = is_disabled ? RunReport{.file = files[at], .test = TestSummary{.skipped = "disabled.def lists it"}}
                                : run_file(files[at], overrides);
      progress.show(++done, files.size(), "files");
    });
  }
  return reports;
}

void print(const RunReport& report, const RunOptions& options, const Console& console) {
  if (report.refusal) write_diagnostic(console.err, *report.refusal, {console.colours_errors});
  if (options.json) return write_json(console.out, report);
  if (report.refusal) return;
  write_report(console.out, report, {console.colours_output, options.files.size() > 1});
  for (ServerId id = 0; options.binlog && id < report.world.server_count(); ++id)
    write_binlog(console.out << '\n', report.world.server(id));
}

void save_html(std::span<const RunReport> reports, const RunOptions& options, const Overrides& overrides) {
  std::vector<TracedRun> runs(reports.size());
  std::ranges::transform(reports, runs.begin(), [&overrides](const RunReport& report) {
    return TracedRun{report.file, &report, overrides};
  });
  const RunReport& first = reports.front();
  if (reports.size() > 1) return save_page(options.html, {"runs", count_of(reports.size(), "scenario")}, runs);
  const bool can_ask = !first.refusal && !first.test;
  const char* kind = can_ask && options.is_quiz                              ? "quiz"
                     : can_ask && lesson_with_text(*first.script) != nullptr ? "lesson"
                                                                             : "runs";
  save_page(options.html, {kind, first.title.empty() ? first.file : first.title}, runs);
}

void print_count(std::span<const RunReport> reports, const Console& console) {
  const auto count = [&reports](ExitStatus wanted) { return std::ranges::count(reports, wanted, &RunReport::status); };
  const auto failing = std::ranges::count_if(
      reports, [](const RunReport& report) { return report.status() == ExitStatus::ok && !report.errors.empty(); });
  console.out << fmt::format("\n{} scenarios: {}{} ok, {} with faults, {} without a verdict\n", reports.size(),
                             failing == 0 ? "" : fmt::format("{} with failed statements, ", failing),
                             count(ExitStatus::ok) - failing, count(ExitStatus::fault),
                             count(ExitStatus::bad_input) + count(ExitStatus::inconclusive));
}

/// In a suite, a test that fails matters more than one that is refused, and one that is skipped does not matter.
ExitStatus status_of_suite(std::span<const RunReport> tests) {
  for (const ExitStatus status : {ExitStatus::fault, ExitStatus::bad_input, ExitStatus::ok}) {
    if (std::ranges::count(tests, status, &RunReport::status) > 0) return status;
  }
  return ExitStatus::inconclusive;
}

ExitStatus print_all(std::span<const RunReport> reports, const RunOptions& options, const Console& console) {
  const bool is_suite = reports.size() > 1 &&
                        std::ranges::all_of(reports, [](const RunReport& report) { return report.test.has_value(); });
  if (is_suite && !options.json && !options.binlog) {
    write_suite(console.out, reports, {console.colours_output});
  } else {
    for (const RunReport& report : reports) print(report, options, console);
    if (reports.size() > 1 && !options.json) print_count(reports, console);
  }
  return is_suite ? status_of_suite(reports) : std::ranges::max_element(reports, {}, &RunReport::status)->status();
}

void check(const RunOptions& options) {
  if (std::ranges::count(options.files, "-") > 1) throw Refusal("standard input can be read only once");
  if (!options.binlog_folder.empty() && options.files.size() > 1)
    throw Refusal("--binlog-dir takes the logs of one scenario");
  if (!options.mtr.empty() && options.files.size() > 1) throw Refusal("--mtr writes one scenario as a test");
  FileGuard::add_outputs(
      {{"--html", options.html}, {"--junit", options.junit}, {"--dot", options.dot}, {"--mtr", options.mtr}});
}

}  // namespace

ExitStatus run_command(RunOptions options, const Overrides& overrides, const Console& console) {
  const std::vector<std::string> named = std::exchange(options.files, mysqltest::with_tests_of_folders(options.files));
  check(options);
  const auto results =
      std::make_shared<const std::vector<RunReport>>(run_all(options.files, named, overrides, console));
  if (console.results != nullptr) *console.results = results;
  const std::vector<RunReport>& reports = *results;
  const ExitStatus status = print_all(reports, options, console);
  const RunReport& first = reports.front();
  if (!options.junit.empty())
    save(options.junit, [&reports](std::ostream& out) { write_junit(out, test_cases_of(reports)); });
  if (!options.dot.empty()) save(options.dot, [&reports](std::ostream& out) { write_dot(out, reports); });
  if (!options.binlog_folder.empty() && !first.refusal) save_binary_logs(first.world, options.binlog_folder);
  if (!options.html.empty()) save_html(reports, options, overrides);
  if (!options.mtr.empty() && first.script) mysqltest::save_test(options.mtr, first.file, *first.script, overrides);
  return status;
}

}  // namespace replsim
