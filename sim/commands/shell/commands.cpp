// The shell's own commands, which are no part of the scenario.

#include "model/base/text.hpp"
#include "reports/event_text.hpp"
#include "reports/run/text.hpp"
#include "reports/shell/client_text.hpp"
#include "sim/commands/shell/shell.hpp"
#include "sim/io/output.hpp"
#include "sim/runner/runner.hpp"
#include "sim/scenario/script_writer.hpp"
#include "sim/snapshot/snapshot.hpp"
#include "sim/snapshot/trace_page.hpp"

namespace replsim {
namespace {

std::size_t count_in(std::string_view argument) {
  const std::optional<std::int64_t> count = argument.empty() ? 1 : parse_integer(argument);
  if (!count || *count < 1) throw Refusal(fmt::format("expected a count, found '{}'", argument));
  return static_cast<std::size_t>(*count);
}

}  // namespace

std::span<const Shell::Command> Shell::commands() {
  static constexpr auto all = std::to_array<Command>({
      {".connect", "connect \\r", "SERVER[/NAME]",
       "Switch to that server or connection; so does a prompt, as in replica>", &Shell::connect},
      {".status", "status \\s", "", "Links, GTIDs, and each connection's caches and locks", &Shell::status},
      {".log", "", "[SERVER]", "The end of a binary log, with the rules behind each event", &Shell::log},
      {".binlog", "", "[SERVER]", "All of it, as mysqlbinlog would print it", &Shell::binlog},
      {".why", "", "", "How the last step was logged or passed over, and why", &Shell::why},
      {".diff", "", "", "Every difference and fault that there is now", &Shell::diff},
      {".next", "next", "[COUNT]", "Play the file's next step; so does an empty line", &Shell::next},
      {".continue", "", "", "Play the file up to a new fault, or to its end", &Shell::resume},
      {".skip", "", "", "Pass over the file's next step", &Shell::skip},
      {".list", "", "", "The last steps, and the file's next ones", &Shell::list},
      {".undo", "", "[COUNT]", "Take back the last entry, .next or .continue", &Shell::undo},
      {".save", "", "FILE", "Write all that has been played as a scenario", &Shell::save_script},
      {".html", "", "FILE", "Write it as a page to step through", &Shell::save_html},
      {".help", "help ? \\h \\?", "", "This", &Shell::help},
      {".quit", ".exit quit exit \\q", "", "Leave; so does Ctrl-D", &Shell::quit},
  });
  return all;
}

std::vector<std::string_view> Shell::command_names() {
  std::vector<std::string_view> names(commands().size());
  std::ranges::transform(commands(), names.begin(), &Command::name);
  return names;
}

void Shell::help(std::string_view /*argument*/) {
  std::ostream& out = console_.out;
  out << "End SQL with ; or \\G. Tab completes, and Ctrl-C or \\c drops what you have typed.\n\n";
  for (const Command& command : commands())
    out << fmt::format("  {:<24}{}\n", fmt::format("{} {}", command.name, command.argument), command.help);
  const std::vector<std::string_view> directives = directive_names();
  write_wrapped(out << '\n', "Every directive of a scenario works too:", " ",
                join(std::vector<std::string>(directives.begin(), directives.end()), " "));
  out << "To step through replication: .hold replica, then .step replica for each transaction, and .release replica.\n";
}

void Shell::connect(std::string_view argument) {
  const std::string prompt = fmt::format("{}>", argument);
  if (ScriptReader(prompt).prompt_size() != argument.size())
    throw Refusal(fmt::format("'{}' is not the name of a server or connection", argument));
  session_.scenario().server_named(parse_client(argument).server);
  enter(prompt, line_);
}

void Shell::require_cue() const {
  if (file_.empty()) throw Refusal("there is no file to step through", {}, "start with replsim shell FILE");
  if (session_.cues().empty()) throw Refusal(fmt::format("{} has ended", file_), {}, ".undo goes back");
}

void Shell::next(std::string_view argument) {
  require_cue();
  advance(count_in(argument), Narrator::Voice::steps_too, false);
}

void Shell::resume(std::string_view /*argument*/) {
  require_cue();
  advance(session_.cues().size(), Narrator::Voice::steps_too, true);
}

void Shell::skip(std::string_view /*argument*/) {
  require_cue();
  session_.remember();
  session_.skip_cue();
}

void Shell::list(std::string_view /*argument*/) {
  constexpr std::size_t around = 8;
  const Scenario& scenario = session_.scenario();
  const auto write = [&](const Step& step, std::string_view mark) {
    const std::string prompt = step.directive ? "" : prompt_of(scenario, step.client) + "> ";
    console_.out << fmt::format("{:<2}{:>5}  {}\n", mark, step.line == 0 ? "" : std::to_string(step.line),
                                one_line(fmt::format("{}{}", prompt, shown_text(step)), page_width));
  };
  for (const Step& step : std::span(scenario.steps).last(std::min(around, scenario.steps.size()))) write(step, "");
  const std::span<const Step> cues = session_.cues();
  for (const Step& step : cues.first(std::min(around, cues.size()))) write(step, &step == cues.data() ? "=>" : "");
}

void Shell::status(std::string_view /*argument*/) {
  const Survey survey = session_.run().survey();
  const World& world = session_.run().world();
  const Snapshot snapshot = snapshot_of({session_.scenario(), world, survey, {.servers = world.server_count()}});
  for (const ServerSnapshot& server : snapshot.servers.shown) write_status(console_.out, server);
}

/// With no name, the prompt's.
const Server& Shell::server_named(std::string_view name) {
  const Scenario& scenario = session_.scenario();
  return session_.run().world().server(
      scenario.server_named(name.empty() ? scenario.clients[session_.bookmark().client].server : name));
}

void Shell::log(std::string_view argument) { write_log(console_.out, log_of(server_named(argument), {})); }

void Shell::binlog(std::string_view argument) {
  const Server& server = server_named(argument);
  console_.out << printable(text_of([&server](std::ostream& out) { write_binlog(out, server); }));
}

void Shell::why(std::string_view /*argument*/) { write_decisions(console_.out, narrator_.decisions()); }

void Shell::diff(std::string_view /*argument*/) {
  const Survey survey = session_.run().survey();
  for (const Finding& finding : survey.findings) {
    finding.is_fault
        ? write_fault(console_.out, finding, session_.scenario().sources.name(0), {console_.colours_output})
        : write_wrapped(console_.out, "note:", " ", printable(finding.summary));
  }
  if (survey.findings.empty())
    console_.out << (survey.compared.empty() ? "There is no replica to compare.\n"
                                             : "Every replica agrees with its source.\n");
}

void Shell::undo(std::string_view argument) {
  const std::size_t wanted = count_in(argument);
  const std::size_t steps = session_.scenario().steps.size();
  if (!session_.undo(wanted)) throw Refusal("there is nothing to undo");
  console_.out << fmt::format("Undone: {}.\n",
                              count_of(steps - std::min(steps, session_.scenario().steps.size()), "step"));
  narrator_.announce(console_.out);
  narrator_.forget();
}

std::string Shell::path_to_write(std::string_view argument) {
  std::string path(argument);
  if (const char* home = std::getenv("HOME"); home != nullptr && path.starts_with("~/")) path.replace(0, 1, home);
  if (std::filesystem::is_regular_file(path) && !std::filesystem::is_empty(path) && !written_.contains(path))
    throw Refusal(fmt::format("that would overwrite {}", path), {}, "choose another name, or remove the file first");
  written_.insert(path);
  return path;
}

void Shell::save_script(std::string_view argument) {
  const std::string path = path_to_write(argument);
  save(path, [this](std::ostream& out) { out << session_.script(); });
  console_.out << printable(fmt::format("Saved; replsim run {} plays it again.\n", path));
}

void Shell::save_html(std::string_view argument) {
  const std::string path = path_to_write(argument);
  const RunReport report = run_scenario("the session", session_.script());
  save_page(path, {"runs", report.title.empty() ? "A shell session" : report.title},
            std::array{TracedRun{report.file, &report}});
  console_.out << printable(fmt::format("Wrote {}.\n", path));
}

void Shell::quit(std::string_view /*argument*/) { has_quit_ = true; }

}  // namespace replsim
