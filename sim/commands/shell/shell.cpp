#include "sim/commands/shell/shell.hpp"

#include <sstream>

#include "model/base/text.hpp"
#include "reports/run/text.hpp"
#include "sim/runner/runner.hpp"
#include "sim/scenario/script_writer.hpp"

namespace replsim {

Shell::Shell(const std::string& file, std::string text, const Overrides& overrides, const Console& console)
    : console_(console),
      file_(file),
      session_(file, std::move(text), overrides),
      narrator_(session_, {console.colours_output}) {}

void Shell::open(bool steps) {
  std::ostream& out = console_.out;
  const Scenario& scenario = session_.scenario();
  if (console_.is_interactive) {
    std::vector<std::string> names(scenario.servers.size());
    std::ranges::transform(scenario.servers, names.begin(),
                           [](const ServerDeclaration& server) { return std::string(server.name); });
    out << fmt::format("Simulated servers: {}. Type SQL or .help; Ctrl-D leaves.\n",
                       one_line(join(names, ", "), page_width));
  }
  if (!scenario.title.empty()) out << printable(scenario.title) << '\n';
  if (session_.cues().empty()) return;
  if (steps) {
    out << (console_.is_interactive ? "Enter plays the next step, and .continue plays up to a fault.\n"
                                    : ".next plays the next step, and .continue plays up to a fault.\n");
    return;
  }
  advance(session_.cues().size(), Narrator::Voice::only_findings, false);
  if (console_.is_interactive) out << ".undo goes back to the file's start, and .next then steps through it.\n";
}

std::string Shell::prompt() const {
  const std::string name = prompt_of(session_.scenario(), session_.bookmark().client);
  return entry_.empty() ? name + "> " : fmt::format("{:>{}} ", "->", name.size() + 1);
}

void Shell::take(std::string line) {
  if (++line_ == 1 && line.starts_with("\xEF\xBB\xBF")) line.erase(0, 3);
  if (line.ends_with('\r')) line.pop_back();
  if (!session_.scenario().find_server("mysql")) std::fill_n(line.begin(), noise_.size_in(line), ' ');
  if (trim(line).ends_with("\\c")) return abandon_entry();
  if (is_in_entry() && console_.is_interactive && index_of_word(trim(line), command_names())) {
    console_.out << "The statement that had no delimiter yet was dropped.\n";
    abandon_entry();
  }
  if (entry_.empty()) {
    if (take_command(trim(line)) || trim(line).empty()) return;
    entry_line_ = line_;
  }
  entry_.append(line).push_back('\n');
  // A statement can end only on a line that has its delimiter, which spares a long one being read again and again.
  const std::string_view delimiter = session_.bookmark().delimiter;
  const bool may_end = entry_line_ == line_ || line.find(delimiter) != std::string::npos ||
                       line.find_first_of("\\/") != std::string::npos;
  if (may_end && !ScriptReader(entry_, delimiter).ends_open()) enter(std::exchange(entry_, {}), entry_line_);
}

/// A line that was pasted from a session has its prompt before the command.
bool Shell::take_command(std::string_view line) {
  const std::string_view prompt = line.substr(0, ScriptReader(line).prompt_size());
  if (!prompt.empty()) line = trim(line.substr(prompt.size() + 1));
  if (line.ends_with(';')) line = trim(line.substr(0, line.size() - 1));
  const std::string_view word = line.substr(0, line.find_first_of(" \t"));
  const auto is_named = [word](const Command& command) {
    return same_word(word, command.name) || index_of_word(word, split(command.aliases, ' ')).has_value();
  };
  const auto command = std::ranges::find_if(commands(), is_named);
  if (word.empty() || command == commands().end()) return false;
  try {
    if (!prompt.empty()) connect(prompt);
    const std::string_view argument = trim(line.substr(word.size()));
    if (command->argument.empty() ? !argument.empty() : argument.empty() && !command->argument.starts_with('['))
      throw Refusal(std::string(trim(fmt::format("it is written {} {}", command->name, command->argument))));
    (this->*command->act)(unquoted(argument));
  } catch (const Refusal& refusal) {
    complain(diagnostic_of(refusal, {ShellSession::input_name, line_}));
  } catch (const std::filesystem::filesystem_error& error) {
    complain(
        {{ShellSession::input_name, line_}, fmt::format("{}: {}", error.path1().string(), error.code().message())});
  }
  return true;
}

/// Nothing is printed until all of it has run, since one refusal takes all of it back.
void Shell::enter(std::string text, std::uint32_t line) {
  const std::string word = text.substr(0, text.find_first_of(" \t\n"));
  const bool includes = same_word(word, ".include");
  const std::string_view delimiter = session_.bookmark().delimiter;
  const bool has_several = text.find(delimiter) != text.rfind(delimiter);
  std::ostringstream out;
  session_.remember();
  try {
    if (session_.read(std::move(text), line) && session_.scenario().steps.size() > 1) {
      out << "The servers were started afresh with that, and all the steps played again.\n";
      narrator_.announce(out);
    }
    while (const std::optional<StepId> step = session_.unplayed())
      narrator_.play(out, includes ? Narrator::Voice::only_findings : Narrator::Voice::answers,
                     *step + 1 == session_.scenario().steps.size());
    session_.forget_if_unchanged();
    console_.out << out.view();
  } catch (const Refusal& refusal) {
    Diagnostic diagnostic = session_.diagnose(refusal);
    if (refusal.kind() == Refusal::Kind::unknown_directive) {
      std::vector<std::string_view> names = directive_names();
      std::ranges::copy(command_names(), std::back_inserter(names));
      const std::string guess = suggest(word, names);
      diagnostic.hint = guess.empty() ? ".help lists the commands" : guess;
    }
    complain(diagnostic);
    if (has_several) console_.out << "Nothing of that entry took effect.\n";
    session_.undo();
    narrator_.forget();
  }
}

void Shell::advance(std::size_t count, Narrator::Voice voice, bool stops_at_fault) {
  const auto is_at_check = [this] {
    return !session_.cues().empty() && directive_of<Expectation>(session_.cues().front()) != nullptr;
  };
  const auto read_cue = [&] {
    const std::size_t told = session_.scenario().asides.size();
    session_.read_cue();
    if (voice == Narrator::Voice::steps_too) narrator_.tell_notes(console_.out, told);
  };
  session_.remember();
  try {
    while (!session_.cues().empty() && (count > 0 || is_at_check())) {
      count -= is_at_check() ? 0U : 1U;
      read_cue();
      if (narrator_.play(console_.out, voice, count == 0 || session_.cues().empty()) && stops_at_fault) count = 0;
    }
  } catch (const Refusal& refusal) {
    complain(session_.diagnose(refusal));
    session_.take_back_last_step();
    console_.out << "The file has stopped before that step; .skip passes over it.\n";
    return session_.forget_if_unchanged();
  }
  if (!session_.cues().empty()) return;
  read_cue();
  console_.out << printable(fmt::format("End of {}.\n", file_));
}

void Shell::complain(const Diagnostic& diagnostic) {
  has_refused_ = true;
  console_.out.flush();
  write_diagnostic(console_.err, diagnostic, {console_.colours_errors});
  console_.err.flush();
}

ExitStatus Shell::conclude() {
  if (!entry_.empty()) enter(std::exchange(entry_, {}), entry_line_);
  if (has_refused_) return ExitStatus::bad_input;
  return run_scenario(session_.scenario(), session_.overrides()).status();
}

}  // namespace replsim
