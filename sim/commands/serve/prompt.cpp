#include "sim/commands/serve/prompt.hpp"

#include <ostream>

#include <poll.h>
#include <unistd.h>

#include "reports/run/text.hpp"
#include "reports/shell/client_text.hpp"
#include "reports/text_layout.hpp"
#include "sim/scenario/script_reader.hpp"
#include "sim/scenario/script_writer.hpp"
#include "sim/snapshot/snapshot.hpp"

namespace replsim::serve {
namespace {

/// A job in the background would be stopped for reading its terminal.
bool has_input() {
  pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
  return (isatty(STDIN_FILENO) == 0 || tcgetpgrp(STDIN_FILENO) == getpgrp()) && poll(&input, 1, 0) == 1;
}

constexpr std::string_view prompt_help =
    "Type a directive, such as .crash source, .hold replica or .cut source -> replica; or SQL that ends with a "
    "semicolon.\n"
    "A prompt such as replica> changes the server. .status shows the servers, .diff the findings, and .quit ends.\n";

}  // namespace

Prompt::Prompt(LiveFleet& fleet, const Console& console, std::ostream& out)
    : fleet_(fleet), console_(console), out_(out), client_(fleet.client_named(0, Client{}.connection)) {
  if (console.is_interactive) out_ << prompt_help;
  show_prompt();
}

void Prompt::show_prompt() {
  if (console_.is_interactive) out_ << (entry_.empty() ? prompt_of(fleet_.scenario(), client_) + "> " : "-> ");
  out_.flush();
}

/// The end of a file or a pipe leaves the fleet running.
bool Prompt::tick() {
  if (!is_open_ || !has_input()) return true;
  std::array<char, 65536> buffer{};
  const ssize_t size = read(STDIN_FILENO, buffer.data(), buffer.size());
  is_open_ = size > 0;
  unread_ += is_open_ ? std::string_view(buffer.data(), static_cast<std::size_t>(size)) : "\n";
  for (std::size_t end = 0; !has_quit_ && (end = unread_.find('\n')) != std::string::npos; unread_.erase(0, end + 1))
    take(std::string_view(unread_).substr(0, end));
  if (!has_quit_ && is_open_) show_prompt();
  return !has_quit_ && (is_open_ || !console_.is_interactive);
}

void Prompt::take(std::string_view line) {
  entry_.append(line.substr(0, line.find_last_not_of('\r') + 1)).push_back('\n');
  try {
    if (!ScriptReader(entry_, delimiter_).ends_open()) enter(std::exchange(entry_, {}));
  } catch (const Refusal& refusal) {
    entry_.clear();
    out_.flush();
    write_diagnostic(console_.err, diagnostic_of(refusal, {"input"}), {console_.colours_errors});
  }
  out_.flush();
}

void Prompt::enter(const std::string& entry) {
  using enum ScriptReader::Item::Kind;
  ScriptReader reader(entry, delimiter_);
  while (const std::optional<ScriptReader::Item> item = reader.next()) {
    if (item->kind == prompt) {
      const Client named = parse_client(item->text);
      client_ = fleet_.client_named(fleet_.scenario().server_named(named.server), named.connection);
      if (fleet_.is_network_client(client_)) {
        client_ = fleet_.client_named(0, Client{}.connection);
        throw Refusal(fmt::format("{} is the name of a client's connection", item->text));
      }
    }
    if (item->kind == source) throw Refusal("a served fleet reads no script", {}, "pipe the file into a client");
    if (item->kind == directive) direct(trim(item->text));
    if (item->kind == statement) fleet_.send(client_, std::string(item->text), *this);
    has_quit_ |= item->kind == exit;
  }
  delimiter_ = std::string(reader.delimiter());
}

void Prompt::direct(std::string_view text) {
  if (is_one_of(text, {".quit", ".exit"})) {
    has_quit_ = true;
  } else if (same_word(text, ".help")) {
    out_ << prompt_help;
  } else if (same_word(text, ".status")) {
    const Survey survey = fleet_.survey();
    const Snapshot snapshot =
        snapshot_of({fleet_.scenario(), fleet_.world(), survey, {.servers = fleet_.world().server_count()}});
    for (const ServerSnapshot& server : snapshot.servers.shown) write_status(out_, server);
  } else if (same_word(text, ".diff")) {
    const std::vector<Finding> findings = fleet_.survey().findings;
    for (const Finding& finding : findings)
      write_fault(out_, finding, fleet_.scenario().sources.name(0), {console_.colours_output});
    if (findings.empty()) out_ << "No problem has been found.\n";
  } else {
    const LiveFleet::Directed result = fleet_.direct(std::string(text), LiveFleet::Origin::console);
    fleet_.deliver();
    for (const std::string& note : result.notes) out_ << "note: " << printable(note) << '\n';
    out_ << (result.failure.empty() ? "Done." : "failed: " + printable(result.failure)) << '\n';
  }
}

void Prompt::answered(const Outcome& outcome) {
  write_answer(out_, outcome, false);
  out_.flush();
}

}  // namespace replsim::serve
