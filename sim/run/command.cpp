#include "sim/run/command.hpp"

#include <chrono>
#include <fstream>

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>

#include "reports/dot.hpp"
#include "reports/events.hpp"
#include "reports/json.hpp"
#include "reports/junit.hpp"
#include "reports/terminal.hpp"
#include "sim/run/runner.hpp"

namespace replsim {
namespace {

/// A line on the terminal, once a run has gone on long enough to make one wonder.
class ProgressLine {
 public:
  explicit ProgressLine(const Console& console) : console_(console) {}

  void show(std::size_t done, std::size_t total, std::string_view unit) {
    const auto now = std::chrono::steady_clock::now();
    const std::unique_lock lock(mutex_, std::try_to_lock);
    if (!console_.shows_progress || !lock || now < next_) return;
    console_.err << fmt::format("\r{} of {} {} ({}%)\x1b[K", done, total, unit, 100 * done / total) << std::flush;
    next_ = now + std::chrono::milliseconds(200);
    shown_ = true;
  }
  void clear() const {
    if (shown_) console_.err << "\r\x1b[K" << std::flush;
  }

 private:
  const Console& console_;
  std::mutex mutex_;
  std::chrono::steady_clock::time_point next_ = std::chrono::steady_clock::now() + std::chrono::milliseconds(500);
  bool shown_ = false;
};

std::vector<RunReport> run_all(const RunOptions& options, const Console& console) {
  const std::vector<std::string>& files = options.files;
  std::vector<RunReport> reports(files.size());
  ProgressLine progress(console);
  if (files.size() == 1) {
    reports[0] = run_file(files[0], options.overrides,
                          [&progress](std::size_t done, std::size_t total) { progress.show(done, total, "steps"); });
  } else {
    const tbb::global_control stack(tbb::global_control::thread_stack_size, stack_bytes);
    std::atomic<std::size_t> done = 0;
    tbb::parallel_for(std::size_t{0}, files.size(), [&](std::size_t at) {
      reports[at] = run_file(files[at], options.overrides);
      progress.show(++done, files.size(), "files");
    });
  }
  progress.clear();
  return reports;
}

/// The file appears whole or not at all.
void save(const std::filesystem::path& path, void (*write)(std::ostream&, std::span<const RunReport>),
          std::span<const RunReport> reports) {
  const bool is_special = std::filesystem::exists(path) && !std::filesystem::is_regular_file(path);
  const std::filesystem::path partial = is_special ? path : std::filesystem::path(path.string() + ".partial");
  std::ofstream file(partial, std::ios::binary);
  write(file, reports);
  file.close();
  std::error_code error(file ? 0 : errno, std::generic_category());
  if (!error && !is_special) std::filesystem::rename(partial, path, error);
  if (!error) return;
  const std::string cause = error.message();
  if (!is_special) std::filesystem::remove(partial, error);
  throw Refusal(fmt::format("cannot write {}: {}", path.string(), cause));
}

void print(const RunReport& report, const RunOptions& options, const Console& console) {
  if (report.refusal) write_diagnostic(console.err, *report.refusal, {console.colours_errors});
  if (options.json) return write_json(console.out, report);
  if (report.refusal) return;
  write_report(console.out, report, {console.colours_output, options.files.size() > 1});
  for (ServerId id = 0; options.binlog && id < report.world.server_count(); ++id)
    write_binlog(console.out << '\n', report.world.server(id));
}

}  // namespace

ExitStatus run_command(const RunOptions& options, const Console& console) {
  check_overrides(options.overrides);
  if (std::ranges::count(options.files, "-") > 1) throw Refusal("standard input can be read only once");
  const auto results = std::make_shared<const std::vector<RunReport>>(run_all(options, console));
  if (console.results != nullptr) *console.results = results;
  const std::vector<RunReport>& reports = *results;
  ExitStatus status = ExitStatus::ok;
  for (const RunReport& report : reports) {
    print(report, options, console);
    status = std::max(status, report.status());
  }
  if (reports.size() > 1 && !options.json) {
    const auto count = [&reports](ExitStatus wanted) {
      return std::ranges::count(reports, wanted, &RunReport::status);
    };
    console.out << fmt::format("\n{} scenarios: {} ok, {} with faults, {} without a verdict\n", reports.size(),
                               count(ExitStatus::ok), count(ExitStatus::fault), count(ExitStatus::bad_input));
  }
  if (!options.junit.empty()) save(options.junit, write_junit, reports);
  if (!options.dot.empty()) save(options.dot, write_dot, reports);
  return status;
}

}  // namespace replsim
