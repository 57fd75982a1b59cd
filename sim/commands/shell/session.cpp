#include "sim/commands/shell/session.hpp"

#include "model/base/text.hpp"
#include "sim/scenario/script_reader.hpp"
#include "sim/scenario/script_writer.hpp"

namespace replsim {

ShellSession::ShellSession(const std::string& name, std::string text, Overrides overrides)
    : overrides_(std::move(overrides)) {
  try {
    read_scenario(scenario_, name.empty() ? input_name : name, std::move(text));
    file_steps_ = std::exchange(scenario_.steps, {});
    file_asides_ = std::exchange(scenario_.asides, {});
    scenario_.blocks.clear();
    while (!cues().empty() && directive_of<Replicate>(cues().front()) != nullptr)
      scenario_.steps.push_back(file_steps_[progress_.next_cue++]);
    played_ = static_cast<StepId>(scenario_.steps.size());
    replay();
  } catch (const Refusal& refusal) {
    throw PlacedRefusal(diagnose(refusal));
  }
}

void ShellSession::replay() {
  run_.emplace(scenario_, overrides_);
  for (StepId step = 0; step < played_; ++step) run_->pass(step);
  run_->world();
}

void ShellSession::remember() {
  const std::vector<Step>& steps = scenario_.steps;
  points_.push_back({scenario_, scenario_.title, scenario_.blocks, scenario_.clients.size(), steps.size(),
                     scenario_.asides.size(), steps.size() == 1 ? std::optional(steps.front()) : std::nullopt,
                     progress_});
}

bool ShellSession::undo(std::size_t count) {
  if (points_.empty()) return false;
  points_.resize(points_.size() - std::min(count, points_.size()) + 1);
  run_.reset();
  Point& point = points_.back();
  static_cast<Declarations&>(scenario_) = std::move(point.declarations);
  scenario_.title = point.title;
  scenario_.blocks = std::move(point.blocks);
  scenario_.clients.resize(point.clients);
  scenario_.steps.resize(point.steps);
  if (point.only_step) scenario_.steps.front() = *point.only_step;
  scenario_.asides.resize(point.asides);
  point.progress.bookmark.delimiter = progress_.bookmark.delimiter;
  progress_ = point.progress;
  played_ = static_cast<StepId>(point.steps);
  points_.pop_back();
  replay();
  return true;
}

/// A change of prompt or delimiter is not worth it.
void ShellSession::forget_if_unchanged() {
  const Point& point = points_.back();
  if (point.steps == scenario_.steps.size() && point.asides == scenario_.asides.size() &&
      point.title == scenario_.title && point.declarations == scenario_ &&
      point.progress.next_cue == progress_.next_cue)
    points_.pop_back();
}

void ShellSession::take_back_last_step() {
  run_.reset();
  scenario_.steps.pop_back();
  played_ = static_cast<StepId>(scenario_.steps.size());
  --progress_.next_cue;
  replay();
}

bool ShellSession::has_only_default_pair() const {
  return scenario_.steps.size() == 1 && scenario_.steps.front().text.empty() && cues().empty();
}

bool ShellSession::read(std::string text, std::uint32_t line) {
  const Declarations before = scenario_;
  if (has_only_default_pair() && starts_with_word(trim(text), ".server")) {  // as in a file, it replaces them
    scenario_.servers.clear();
    scenario_.server_ids.clear();
    scenario_.steps.clear();
    scenario_.clients.resize(1);
    for (Aside& aside : scenario_.asides) aside.before = 0;
    progress_.bookmark.client = played_ = 0;
  }
  progress_.bookmark.line = line;
  const std::size_t known_clients = scenario_.clients.size();
  read_more(scenario_, input_name, std::move(text), progress_.bookmark);
  for (const Client& client : std::span(scenario_.clients).subspan(known_clients))
    scenario_.server_named(client.server);
  if (before == scenario_) return false;
  replay();
  return true;
}

void ShellSession::read_cue() {
  const auto here = static_cast<StepId>(scenario_.steps.size());
  for (std::size_t& at = progress_.next_aside;
       at < file_asides_.size() && file_asides_[at].before <= progress_.next_cue; ++at)
    scenario_.asides.push_back({here, file_asides_[at].text});
  if (cues().empty()) return;
  const Step& step = scenario_.steps.emplace_back(file_steps_[progress_.next_cue++]);
  if (!step.directive) progress_.bookmark.client = step.client;
}

std::optional<StepId> ShellSession::unplayed() const {
  return played_ < scenario_.steps.size() ? std::optional(played_) : std::nullopt;
}

std::string ShellSession::script() const {
  std::string text = scenario_.title.empty() ? "" : fmt::format(".title {}\n", scenario_.title);
  text += setup_text(scenario_, overrides_);
  for (StepId step = 0; step <= played_; ++step) {
    for (const Aside& aside : scenario_.asides_before(step, step)) text.append(aside.text).push_back('\n');
    if (step < played_) text += script_of(scenario_, scenario_.steps[step]);
  }
  return text;
}

Diagnostic ShellSession::diagnose(const Refusal& refusal) const {
  const bool is_running = run_ && run_->blamed() < scenario_.steps.size();
  const Place otherwise = is_running ? scenario_.place_of(run_->blamed()) : Place{input_name};
  return diagnostic_of(refusal, scenario_.sources.locate(refusal.position()).value_or(otherwise));
}

}  // namespace replsim
