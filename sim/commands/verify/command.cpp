#include "sim/commands/verify/command.hpp"

#include "reports/run/text.hpp"
#include "sim/commands/verify/generator/generator.hpp"
#include "sim/commands/verify/inventory.hpp"
#include "sim/commands/verify/verifier.hpp"
#include "sim/commands/verify/weights.hpp"
#include "sim/io/output.hpp"
#include "sim/mysqltest/test_run.hpp"
#include "sim/scenario/course.hpp"

namespace replsim {
namespace {

class VerifyRun {
 public:
  VerifyRun(const VerifyOptions& options, const Overrides& overrides, const Console& console)
      : options_(options),
        console_(console),
        pool_(options.servers),
        verifier_(pool_, overrides,
                  options.needs_exact_lengths ? Verifier::Lengths::required : Verifier::Lengths::reported) {
    for (const real::Installation& installation : pool_.installations()) {
      releases_.push_back(installation.release());
      if (!installation.release().is_modelled())
        console.err << fmt::format("replsim: note: {} is compared with the nearest profile, {}\n",
                                   installation.version(), installation.profile());
    }
  }

  void verify_file(const std::string& file, const std::string& text) {
    report(verifier_.verify(input_name(file), text, !options_.record.empty()));
  }

  /// Only what does not agree is printed and recorded.
  void verify_generated(std::size_t number) {
    const std::string name = fmt::format("{}-{}", options_.seed, number);
    std::string text = generated_scenario(releases_, sweep_of(number), options_.seed, number);
    Verifier::Trial trial = verifier_.verify(name, text, false);
    const Verification whole = trial.verification;
    if (whole.result == Verification::Result::differs) {
      const std::string fewer = shrunk_++ < options_.most_shrunk ? verifier_.shrunk(text, whole.comparison) : text;
      const bool needs_trial = fewer != text || !options_.record.empty();
      Verifier::Trial small = needs_trial ? verifier_.verify(name, fewer, !options_.record.empty()) : trial;
      if (small.verification.result == Verification::Result::differs) {
        trial = std::move(small);
        text = fewer;
      }
    }
    trial.verification.comparison.is_wrong_verdict |= whole.comparison.is_wrong_verdict;
    trial.verification.scenario = text;
    report(trial);
  }

  ExitStatus conclude(bool is_complete) {
    if (!options_.json && (options_.files.size() != 1 || !is_complete)) tally_.write(console_.out);
    if (!options_.record.empty() && is_complete)
      save(options_.record, [this](std::ostream& out) { out << recordings_; });
    if (statuses_.contains(ExitStatus::bad_input)) return ExitStatus::bad_input;
    if (statuses_.contains(ExitStatus::fault)) return ExitStatus::fault;
    return statuses_.contains(ExitStatus::inconclusive) || !is_complete ? ExitStatus::inconclusive : ExitStatus::ok;
  }

 private:
  /// The sweeps take turns.
  Sweep sweep_of(std::size_t number) const {
    if (options_.sweeps.empty()) return static_cast<Sweep>(number % sweep_names.size());
    return static_cast<Sweep>(std::ranges::find(sweep_names, options_.sweeps[number % options_.sweeps.size()]) -
                              sweep_names.begin());
  }

  void report(const Verifier::Trial& trial) {
    const Verification& verification = trial.verification;
    tally_.add(verification);
    statuses_.insert(verification.status());
    recordings_ += trial.recording;
    const bool is_bad_file = verification.status() == ExitStatus::bad_input;
    if (is_bad_file && verification.trouble)
      write_diagnostic(console_.err, *verification.trouble, {console_.colours_errors});
    if (options_.json) {
      write_verification_json(console_.out, verification);
    } else if (!is_bad_file && (options_.generated == 0 || verification.status() != ExitStatus::ok)) {
      write_verification(console_.out << (console_.shows_progress && console_.colours_output ? "\r\x1b[K" : ""),
                         verification, {console_.colours_output});
    }
    console_.out.flush();
  }

  const VerifyOptions& options_;
  const Console& console_;
  real::ServerPool pool_;
  Verifier verifier_;
  std::vector<Release> releases_;
  VerificationTally tally_;
  std::set<ExitStatus> statuses_;
  std::string recordings_;
  std::size_t shrunk_ = 0;
};

/// Writes what `ask` learns from one real server to the file that a flag names.
ExitStatus write_server_facts(const VerifyOptions& options, const std::string& flag, const std::string& file,
                              const std::function<std::string(real::ServerPool&)>& ask) {
  if (options.servers.size() > 1) throw Refusal(flag + " takes only one --server");
  FileGuard::add_outputs({{flag, file}});
  const InterruptScope interrupts;
  try {
    real::ServerPool pool(options.servers);
    const std::string text = ask(pool);
    save(file, [&text](std::ostream& out) { out << text; });
  } catch (const real::RealRunFailure& failure) {
    throw Refusal(failure.what());
  } catch (const Interrupted&) {
    return ExitStatus::inconclusive;
  }
  return ExitStatus::ok;
}

}  // namespace

ExitStatus verify_command(const VerifyOptions& options, const Overrides& overrides, const Console& console) {
  if (!options.inventory.empty()) return write_server_facts(options, "--inventory", options.inventory, take_inventory);
  if (!options.weights.empty()) {
    const Collation collation = collation_named(std::filesystem::path(options.weights).stem().string());
    return write_server_facts(options, "--weights", options.weights,
                              [collation](real::ServerPool& pool) { return take_weights(pool, collation); });
  }
  if (options.files.empty() && options.generated == 0) throw Refusal("verify needs scenarios, or --generate");
  FileGuard::add_outputs({{"--record", options.record}});
  std::vector<std::string> texts(options.files.size());
  std::ranges::transform(options.files, texts.begin(), [](const std::string& file) { return read_script(file); });
  const InterruptScope interrupts;
  std::optional<VerifyRun> run;
  try {
    run.emplace(options, overrides, console);
    for (std::size_t at = 0; at < texts.size(); ++at)
      run->verify_file(mysqltest::scenario_name(options.files[at], texts[at]),
                       mysqltest::as_scenario(options.files[at], texts[at], overrides));
    ProgressBar progress(console);
    for (std::size_t number = 1; number <= options.generated; ++number) {
      progress.show(number - 1, options.generated, "scenarios");
      run->verify_generated(number);
    }
  } catch (const Interrupted&) {
    console.err << "replsim: interrupted\n";
    return run ? run->conclude(false) : ExitStatus::inconclusive;
  }
  return run->conclude(true);
}

}  // namespace replsim
