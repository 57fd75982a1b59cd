#include "sim/commands/serve/trials.hpp"

#include <fstream>
#include <sstream>

#include <boost/algorithm/string/replace.hpp>

#include "sim/commands/serve/trial.hpp"
#include "sim/io/output.hpp"

namespace replsim::serve {
namespace {

constexpr unsigned usual_timeout = 60;

struct TrialRun {
  Perturbation perturbation;
  EndedSession ended;
  std::string output;

  ExitStatus status() const { return ended.report.status(); }
  /// Nothing if only the command failed.
  std::optional<FindingKind> harm() const {
    const auto fault =
        std::ranges::find_if(ended.report.findings, [](const Finding& one) { return one.is_fault && !one.expected; });
    return fault == ended.report.findings.end() ? std::nullopt : std::optional(fault->kind);
  }
};

/// Its last lines, without the fleet's password.
std::string output_in(const std::filesystem::path& path, const std::string& password) {
  constexpr std::uintmax_t most_bytes = 2000;
  const std::uintmax_t size = std::filesystem::file_size(path);
  std::ifstream file(path, std::ios::binary);
  file.seekg(static_cast<std::streamoff>(size - std::min(size, most_bytes)));
  std::ostringstream text;
  text << file.rdbuf();
  const std::string_view end = text.view().substr(size > most_bytes ? text.view().find('\n') + 1 : 0);
  return boost::algorithm::replace_all_copy(std::string(trim(end)), password, "***");
}

class TrialRunner {
 public:
  TrialRunner(Scenario scenario, const ServeOptions& options, const Overrides& overrides)
      : setting(std::move(scenario), overrides), options_(options), overrides_(overrides) {}

  TrialRun run(const Perturbation& perturbation) const {
    ServedFleet served(setting.scenario_for(perturbation), options_, overrides_);
    TrialDriver driver(served.fleet(), perturbation, setting);
    const std::filesystem::path output = served.folder() / "output";
    std::string failure =
        served.serve_command({output, output}, options_.timeout.value_or(usual_timeout), [&driver] { driver.tick(); });
    driver.end_lags();
    return {perturbation, served.finish(std::move(failure)), output_in(output, served.addresses().password)};
  }

  /// The harm must stay of the same kind.
  TrialRun shrink(TrialRun harmful) const {
    std::vector<Perturbation> candidates = simpler_than(harmful.perturbation);
    for (std::size_t next = 0; next < candidates.size() && !was_interrupted();) {
      TrialRun simpler = run(candidates[next++]);
      if (was_interrupted() || simpler.status() != ExitStatus::fault || simpler.harm() != harmful.harm()) continue;
      harmful = std::move(simpler);
      candidates = simpler_than(harmful.perturbation);
      next = 0;
    }
    return harmful;
  }

  TrialSetting setting;

 private:
  const ServeOptions& options_;
  const Overrides& overrides_;
};

/// Higher for the trial that is more worth showing: one with harm, and of those, the gravest kind.
std::pair<int, int> interest_of(const TrialRun& run) {
  const std::optional<FindingKind> harm = run.harm();
  return {run.status() == ExitStatus::fault ? 2
          : run.status() == ExitStatus::ok  ? 0
                                            : 1,
          harm ? -static_cast<int>(*harm) : -static_cast<int>(finding_names.size())};
}

}  // namespace

Trials run_trials(Scenario scenario, const ServeOptions& options, const Overrides& overrides, const Console& console) {
  const TrialRunner runner(std::move(scenario), options, overrides);
  std::mt19937_64 random(options.seed);
  TrialsReport report{.seed = options.seed};
  std::optional<TrialRun> shown;
  for (ProgressBar progress(console); report.trials < options.trials && !was_interrupted();
       progress.show(report.trials, options.trials, "trials")) {
    TrialRun run = runner.run(runner.setting.draw(random));
    if (was_interrupted()) break;
    ++report.trials;
    report.harmful += run.status() == ExitStatus::fault ? 1U : 0U;
    report.open += run.status() == ExitStatus::inconclusive ? 1U : 0U;
    if (!shown || interest_of(run) > interest_of(*shown)) shown = std::move(run);
  }
  if (!shown) throw Refusal("interrupted before the first trial had ended");
  report.is_interrupted = report.trials < options.trials;
  if (report.harmful > 0) shown = runner.shrink(std::move(*shown));
  if (report.harmful > 0) report.state = runner.setting.describe(shown->perturbation);
  report.output = std::move(shown->output);
  report.run = std::move(shown->ended.report);
  return {std::move(report), std::move(shown->ended.session)};
}

}  // namespace replsim::serve
