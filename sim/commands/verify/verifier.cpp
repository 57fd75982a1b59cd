#include "sim/commands/verify/verifier.hpp"

#include "model/base/text.hpp"
#include "sim/commands/verify/real/real_run.hpp"
#include "sim/runner/runner.hpp"
#include "sim/scenario/script_writer.hpp"

namespace replsim {
namespace {

/// With no flag or other file needed, and without its checks.
std::string standalone_text(const Scenario& scenario, const Overrides& overrides, std::span<const Step> steps) {
  std::string text = setup_text(scenario, overrides);
  for (const Step& step : steps) {
    if (directive_of<Expectation>(step) == nullptr) text += script_of(scenario, step);
  }
  return text;
}

std::string recording_of(Json recorded, const Scenario& scenario, const Overrides& overrides, const RunReport& run) {
  const std::string text = standalone_text(scenario, overrides, scenario.steps);
  if (!recorded.at("loop")) {
    const RunReport renumbered = run_scenario("recording", text);
    for (std::size_t at = 0; at < renumbered.steps.size(); ++at)
      recorded["steps"][at]["line"] = renumbered.steps[at].line;
  }
  const std::string name = fmt::format("verify/{}/{}", run.world.server(0).instance.policy.profile(),
                                       std::filesystem::path(run.file).stem().string());
  return dump({{"name", name}, {"scenario", text}, {"recorded", std::move(recorded)}}) + '\n';
}

}  // namespace

/// The model is of the server that was given, unless the scenario's own release is among those.
Overrides Verifier::overrides_for(const Scenario& scenario) const {
  Overrides overrides = overrides_;
  if (overrides.profile) return overrides;
  const std::string_view own = scenario.profile.empty() ? Policy::default_profile : scenario.profile;
  const bool is_policy_file = find_profile(own) == nullptr;
  if (!is_policy_file && std::ranges::count(pool_.installations(), lower(own), &real::Installation::profile) == 0)
    overrides.profile = load_policy(pool_.installations().front().profile());
  return overrides;
}

std::string Verifier::versions_for(const World& world) const {
  std::vector<std::string> versions;
  for (ServerId id = 0; id < world.server_count(); ++id) {
    const auto found = std::ranges::find(pool_.installations(), world.server(id).instance.policy.profile(),
                                         &real::Installation::profile);
    if (found != pool_.installations().end() && std::ranges::count(versions, found->version()) == 0)
      versions.push_back(found->version());
  }
  return join(versions, " and ");
}

void Verifier::attempt(Trial& trial, const Scenario& scenario, bool confirms, bool records) {
  using enum Verification::Result;
  Verification& verification = trial.verification;
  const Overrides overrides = overrides_for(scenario);
  const RunReport prediction = run_scenario(scenario, overrides);
  if (prediction.refusal) throw PlacedRefusal(*prediction.refusal);
  verification.versions = versions_for(prediction.world);
  verification.verdict = prediction.verdict();
  const auto compared = [&](const Json& seen) {
    Comparison comparison = compare_with(seen, prediction, scenario, overrides);
    if (lengths_ == Lengths::required)
      std::ranges::copy(comparison.lengths, std::back_inserter(comparison.discrepancies));
    return comparison;
  };
  Json recorded = real::act_out(scenario, overrides, pool_, real::Pace::brisk);
  if (recorded.at("loop") == true && !prediction.loops &&
      std::ranges::count(prediction.findings, FindingKind::loop, &Finding::kind) > 0)
    throw real::RealRunFailure(
        "events loop on the real servers, as they do in the model, and the steps that end the loop cannot be compared");
  verification.comparison = compared(recorded);
  const std::vector<Discrepancy>& discrepancies = verification.comparison.discrepancies;
  verification.result = discrepancies.empty() ? agrees : differs;
  const real::Pace pace = discrepancies.empty() ? real::Pace::brisk : real::Pace::unhurried;
  if (((confirms && !discrepancies.empty()) || records) &&
      compared(real::act_out(scenario, overrides, pool_, pace)).discrepancies != discrepancies)
    verification.result = races;
  if (records && verification.result != races)
    trial.recording = recording_of(std::move(recorded), scenario, overrides, prediction);
}

Verifier::Trial Verifier::run(const std::string& name, const std::string& text, bool confirms, bool records) {
  Trial trial{{name}};
  Scenario scenario;
  try {
    read_scenario(scenario, name, text);
    check_has_steps(scenario);
    attempt(trial, scenario, confirms, records);
  } catch (const Refusal& refusal) {
    trial.verification.result = Verification::Result::refused;
    trial.verification.trouble =
        diagnostic_of(refusal, scenario.sources.locate(refusal.position()).value_or(Place{name}));
  } catch (const real::RealRunFailure& failure) {
    check_interrupt();
    trial.verification.result = Verification::Result::unfinished;
    trial.verification.trouble = {{name}, failure.what()};
  }
  check_interrupt();
  return trial;
}

Verifier::Trial Verifier::verify(const std::string& name, const std::string& text, bool records) {
  return run(name, text, true, records);
}

/// Leaves out runs of steps, ever shorter, from the end backwards: later steps depend on earlier ones.
std::string Verifier::shrunk(const std::string& text, const Comparison& comparison) {
  Scenario scenario;
  read_scenario(scenario, "case", text);
  const Overrides overrides = overrides_for(scenario);
  const auto still_differs = [&](std::span<const Step> steps) {
    const Comparison own =
        run("case", standalone_text(scenario, overrides, steps), false, false).verification.comparison;
    return !own.discrepancies.empty() && own.discrepancies.front().kind == comparison.discrepancies.front().kind;
  };
  std::vector<Step> steps = scenario.steps;
  for (const std::ptrdiff_t length : {8, 3, 1}) {
    for (auto end = std::ssize(steps); end > 0; end -= length) {
      std::vector<Step> fewer = steps;
      fewer.erase(fewer.begin() + std::max<std::ptrdiff_t>(end - length, 0), fewer.begin() + end);
      if (still_differs(fewer)) steps = std::move(fewer);
    }
  }
  for (const auto& file : InlineFiles(*scenario.files)) {
    scenario.files->erase(file.first);
    if (!still_differs(steps)) scenario.files->insert(file);
  }
  return standalone_text(scenario, overrides, steps);
}

}  // namespace replsim
