#include "sim/commands/shell/narrator.hpp"

#include "model/base/text.hpp"
#include "reports/run/text.hpp"
#include "reports/shell/client_text.hpp"
#include "sim/scenario/script_writer.hpp"
#include "sim/snapshot/snapshot.hpp"

namespace replsim {
namespace {

/// A survey compares every table, so far into a long script it is made only now and then.
bool is_surveyed(StepId step) {
  constexpr std::size_t every_step_until = 2000;
  const std::size_t lengths = step / every_step_until;
  return step % (1 + lengths * lengths) == 0;
}

bool ends_in_capital_g(const Scenario& scenario, const Step& step) {
  const std::string_view file = *scenario.sources.text(step.file);
  const std::string_view rest = file.substr(static_cast<std::size_t>(step.text.end() - file.begin()));
  return rest.substr(std::min(rest.find_first_not_of(" \t\n"), rest.size())).starts_with("\\G");
}

std::string echo_of(const Scenario& scenario, const Step& step, const std::string& text) {
  return printable(step.directive ? text : fmt::format("{}> {};", prompt_of(scenario, step.client), text));
}

std::vector<Finding> faults_in(Survey survey) {
  std::erase_if(survey.findings, [](const Finding& finding) { return !finding.is_fault; });
  return std::move(survey.findings);
}

}  // namespace

void Narrator::tell_notes(std::ostream& out, std::size_t first_aside) const {
  std::vector<std::string> paragraphs;
  bool follows_note = false;
  for (const Aside& aside : std::span(session_.scenario().asides).subspan(first_aside)) {
    const std::string text = narration_of(aside);
    if (text.empty()) continue;
    if (std::exchange(follows_note, aside.is(".note")) && follows_note) {
      paragraphs.back() += ' ' + text;
    } else {
      paragraphs.push_back(text);
    }
  }
  for (const std::string& paragraph : paragraphs) write_wrapped(out << '\n', "--", "--", printable(paragraph));
}

void Narrator::tell_answer(std::ostream& out, const StepwiseRun::Answer& answer, StepId played) const {
  const Scenario& scenario = session_.scenario();
  const Step& step = scenario.steps[answer.step];
  if (answer.step != played)
    out << "The wait is over for "
        << one_line(echo_of(scenario, step, session_.run().text_played(answer.step)), page_width) << '\n';
  write_answer(out, answer.outcome, !step.directive && ends_in_capital_g(scenario, step));
}

void Narrator::tell_checks(std::ostream& out, std::span<const Check> checks, Voice voice) const {
  for (const Check& check : checks) {
    const std::string text = one_line(trim(check.place.text), page_width);
    if (!check.failure.empty()) {
      out << headline("failed", false, style_) << ": " << text << '\n';
      write_field(out, "", check.failure);
    } else if (voice == Voice::answers) {
      out << headline("held", true, style_) << ": " << text << '\n';
    }
  }
}

bool Narrator::play(std::ostream& out, Voice voice, bool is_last) {
  const Scenario& scenario = session_.scenario();
  const StepId id = *session_.unplayed();
  const bool is_check = directive_of<Expectation>(scenario.steps[id]) != nullptr;
  const bool looks = is_last || is_surveyed(id);
  if (voice == Voice::only_findings && !looks && !is_check) {
    session_.pass_next();
    return false;
  }
  if (voice == Voice::steps_too && !is_check)
    out << echo_of(scenario, scenario.steps[id], session_.run().text_to_play(id)) << '\n';
  const StepwiseRun::Effects effects = session_.play_next();
  if (voice != Voice::only_findings) {
    for (const StepwiseRun::Answer& answer : effects.answers) tell_answer(out, answer, id);
    if (effects.waits) out << "Waiting; .status says for what. Other connections can go on.\n";
  }
  for (const Remark& note : effects.notes) write_wrapped(out, "note:", " ", printable(note.text));
  tell_checks(out, effects.checks, voice);
  if (!is_check) decisions_ = decisions_between(effects.before, {scenario, session_.run().world(), Survey{}}, id);
  return looks && announce(out);
}

bool Narrator::announce(std::ostream& out) {
  const Survey survey = session_.run().survey();
  const std::vector<Finding> before = std::exchange(faults_, faults_in(survey));
  bool has_arisen = false;
  for (const Finding& fault : faults_) {
    const auto known = std::ranges::find_if(before, [&fault](const Finding& one) { return same_finding(one, fault); });
    if (known == before.end()) {
      write_fault(out, fault, session_.scenario().sources.name(0), style_);
      has_arisen = has_had_fault_ = true;
    } else if (known->summary != fault.summary) {
      out << name_of(fault.kind) << ": " << printable(fault.summary) << '\n';
    }
  }
  if (has_arisen) out << '\n';
  const bool is_all_compared = std::ranges::count(survey.findings, FindingKind::behind, &Finding::kind) == 0;
  if (faults_.empty() && is_all_compared && std::exchange(has_had_fault_, false))
    out << headline("No fault is left.", true, style_) << '\n';
  return has_arisen;
}

void Narrator::forget() {
  faults_ = faults_in(session_.run().survey());
  has_had_fault_ = !faults_.empty();
  decisions_ = {};
}

}  // namespace replsim
