#include "sim/mysqltest/interpreter.hpp"

#include <algorithm>

#include "model/base/text.hpp"
#include "sim/mysqltest/include_actions.hpp"
#include "sim/mysqltest/limits.hpp"

namespace replsim::mysqltest {
namespace {

/// These run a program or look at the host, or are about the protocol.
bool is_refused_command(std::string_view word) {
  return is_one_of(word, {"exec",
                          "execw",
                          "exec_in_background",
                          "system",
                          "perl",
                          "chmod",
                          "list_files",
                          "list_files_write_file",
                          "list_files_append_file",
                          "remove_files_wildcard",
                          "copy_files_wildcard",
                          "force-cpdir",
                          "output",
                          "require",
                          "result",
                          "send_quit",

                          "ps_prepare",
                          "ps_bind",
                          "ps_execute",
                          "ps_close",
                          "query_attributes",

                          "skip_if_hypergraph"});
}

/// Folders need no making, the protocol changes no result, and a simulated server is not timed.
bool is_idle_command(std::string_view word) {
  return is_one_of(word, {"mkdir", "rmdir", "force-rmdir", "ping", "character_set", "start_timer", "end_timer"});
}

bool* mode_named(Modes& modes, std::string_view name) {
  constexpr std::array<std::string_view, 7> names{"query_log",    "result_log", "warnings", "abort_on_error",
                                                  "column_names", "info",       "metadata"};
  constexpr std::array members{&Modes::query_log,    &Modes::result_log, &Modes::warnings, &Modes::abort_on_error,
                               &Modes::column_names, &Modes::info,       &Modes::metadata};
  const std::optional<std::size_t> at = index_of_word(name, names);
  return at ? &(modes.*members[*at]) : nullptr;
}

/// A variable may stand for the patterns of replace_regex, or for the last of them.
std::string with_pattern_variables(TestDriver& test, const std::string& patterns) {
  const std::size_t last = patterns.rfind(' ') + 1;
  const bool is_variable = patterns.substr(last).starts_with('$') &&
                           last + 1 + name_size(std::string_view(patterns).substr(last + 1)) == patterns.size();
  return is_variable ? patterns.substr(0, last) + test.variables.text(patterns.substr(last + 1)) : patterns;
}

/// Returns whether it was one of the commands that say something about the next.
bool prepare_next(TestDriver& test, const Command& command) {
  const std::string& word = command.word;
  const auto words = [&] {
    std::vector<std::string> all = spaced_arguments(command.argument);
    for (std::string& one : all) one = one.starts_with('$') ? test.variables.expand(one).text : one;
    return all;
  };
  if (word == "error") {
    test.next.errors = {test.variables.expand(command.argument).text, test.policy()};
  } else if (word == "replace_column") {
    test.next.replacements.set_columns(words());
  } else if (word == "replace_result") {
    test.next.replacements.set_strings(words());
  } else if (word == "replace_regex") {
    test.next.replacements.set_patterns(with_pattern_variables(test, command.argument));
  } else if (word == "sorted_result" || word == "partially_sorted_result") {
    test.next.sorts = true;
  } else if (word == "lowercase_result") {
    test.next.lowercases = true;
  } else if (word == "replace_numeric_round") {
    test.next.uncompared = "results under replace_numeric_round";
  } else {
    return false;
  }
  return true;
}

/// The others leave what has been said about the next command to a later one.
bool uses_next(std::string_view word) {
  return !is_one_of(word, {"let", "inc", "dec", "expr", "connection", "sleep", "real_sleep"});
}

}  // namespace

const std::map<std::string_view, Interpreter::Handler>& Interpreter::handlers() {
  static const std::map<std::string_view, Handler> all{
      {"let", [](Interpreter& it, const Command& command) { it.let(command); }},
      {"inc", [](Interpreter& it, const Command& command) { it.count(command, 1); }},
      {"dec", [](Interpreter& it, const Command& command) { it.count(command, -1); }},
      {"expr", [](Interpreter& it, const Command& command) { it.calculate(command); }},
      {"echo", [](Interpreter& it, const Command& command) { it.test_.echo(it.expand(command)); }},
      {"source", [](Interpreter& it, const Command& command) { it.source(command); }},
      {"eval", [](Interpreter& it, const Command& command) { it.query(it.expand(command), command); }},
      {"evalp", [](Interpreter& it, const Command& command) { it.query_unexpanded(command); }},
      {"query", [](Interpreter& it, const Command& command) { it.query({command.argument}, command); }},
      {"query_vertical", [](Interpreter& it, const Command& command) { it.query_laid_out(command, true); }},
      {"query_horizontal", [](Interpreter& it, const Command& command) { it.query_laid_out(command, false); }},
      {"send", [](Interpreter& it, const Command& command) { it.send({command.argument}, command); }},
      {"send_eval", [](Interpreter& it, const Command& command) { it.send(it.expand(command), command); }},
      {"reap", [](Interpreter& it, const Command& /*command*/) { it.reap(); }},
      {"connect", [](Interpreter& it, const Command& command) { it.connect(command); }},
      {"connection", [](Interpreter& it, const Command& command) { it.select(it.words_of(command, 1, 1)[0]); }},
      {"disconnect", [](Interpreter& it, const Command& command) { it.disconnect(command); }},
      {"dirty_close", [](Interpreter& it, const Command& command) { it.disconnect(command); }},
      {"change_user", [](Interpreter& it, const Command& command) { it.change_user(command); }},
      {"reset_connection", [](Interpreter& it, const Command& command) { it.change_user(command); }},
      {"save_master_pos",
       [](Interpreter& it, const Command& /*command*/) { it.test_.saved_place = it.test_.log_end(); }},
      {"sync_with_master", [](Interpreter& it, const Command& command) { it.sync_with_master(command); }},
      {"sync_slave_with_master", [](Interpreter& it, const Command& command) { it.sync_slave_with_master(command); }},
      {"shutdown_server", [](Interpreter& it, const Command& command) { it.shut_down(command); }},
      {"send_shutdown", [](Interpreter& it, const Command& command) { it.shut_down(command); }},
      {"sleep", [](Interpreter& it, const Command& command) { it.sleep(command); }},
      {"real_sleep", [](Interpreter& it, const Command& command) { it.sleep(command); }},
      {"write_file", [](Interpreter& it, const Command& command) { it.write_file(command); }},
      {"append_file", [](Interpreter& it, const Command& command) { it.write_file(command); }},
      {"write_line", [](Interpreter& it, const Command& command) { it.write_line(command); }},
      {"copy_file", [](Interpreter& it, const Command& command) { it.copy_file(command); }},
      {"move_file", [](Interpreter& it, const Command& command) { it.copy_file(command); }},
      {"cat_file", [](Interpreter& it, const Command& command) { it.cat_file(command); }},
      {"diff_files", [](Interpreter& it, const Command& command) { it.diff_files(command); }},
  };
  return all;
}

std::optional<Place> Interpreter::outer_place() const {
  return stack_.size() > 1 ? std::optional(stack_.front().script->place_of(*stack_.front().command)) : std::nullopt;
}

std::vector<std::string> Interpreter::words_of(const Command& command, std::size_t least, std::size_t most) {
  std::vector<std::string> words = spaced_arguments(test_.rely_on(expand(command)));
  words.erase(std::ranges::find_if(words, [](const std::string& word) { return word.starts_with('#'); }), words.end());
  if (words.size() < least || words.size() > most)
    throw Refusal(fmt::format("{} takes {} {}", command.word, words.size() < least ? "at least" : "at most",
                              count_of(words.size() < least ? least : most, "argument")));
  return words;
}

void Interpreter::run(const Script& script) {
  stack_.push_back({&script});
  for (std::size_t at = 0; at < script.commands.size() && !has_exited_; ++at) {
    const Command& command = script.commands[at];
    stack_.back().command = &command;
    test_.fleet.move_to(script.name, command.line);
    test_.output.move_to(script, command);
    show_state();
    if (++commands_ > most_commands) past_limit("commands in one run of a test", most_commands);
    if (command.word == "}") {
      if (script.commands[command.partner].word == "while") at = command.partner - 1;
    } else if (command.word == "if" || command.word == "while") {
      if (!is_met(command.argument)) at = command.partner;
    } else if (!prepare_next(test_, command) && !switch_mode(command)) {
      perform(command);
      if (uses_next(command.word) && !sends_next_) test_.next = {};
      if (modes_to_restore_) test_.modes = *std::exchange(modes_to_restore_, std::nullopt);
    }
  }
  stack_.pop_back();
}

void Interpreter::show_state() {
  Variables& variables = test_.variables;
  const std::string& current = test_.connections.current();
  variables.set("CURRENT_CONNECTION", current.empty() ? "-closed_connection-" : current);
  const Modes& modes = test_.modes;
  for (const auto& [name, is_on] : {std::pair{"ENABLED_QUERY_LOG", modes.query_log},
                                    {"ENABLED_RESULT_LOG", modes.result_log},
                                    {"ENABLED_WARNINGS", modes.warnings},
                                    {"ENABLED_ABORT_ON_ERROR", modes.abort_on_error}})
    variables.set(name, is_on ? "1" : "0");
}

bool Interpreter::switch_mode(const Command& command) {
  if (command.word == "vertical_results" || command.word == "horizontal_results") {
    test_.modes.vertical = command.word == "vertical_results";
    return true;
  }
  const bool enables = command.word.starts_with("enable_");
  if (!enables && !command.word.starts_with("disable_")) return false;
  const std::string_view name = std::string_view(command.word).substr(command.word.find('_') + 1);
  if (bool* mode = mode_named(test_.modes, name)) {
    if (command.argument.ends_with("ONCE") && !modes_to_restore_) modes_to_restore_ = test_.modes;
    // MySQL's may name the warnings to hide, of which few are compared in any case.
    if (command.argument.empty() || command.argument == "ONCE" || command.argument.starts_with('#')) *mode = enables;
  } else if (name == "reconnect") {
    test_.connections.set_reconnecting(enables);
  } else if (!name.ends_with("_protocol") && !is_one_of(name, {"connect_log", "prepare_warnings", "service_connection",
                                                               "non_blocking_api", "async_client"})) {
    not_modelled("the command " + command.word);
  }
  return true;
}

void Interpreter::perform(const Command& command) {
  const std::string& word = command.word;
  if (const auto handler = handlers().find(word); handler != handlers().end()) return handler->second(*this, command);
  if (word == "die") throw TestFailure{"the test died: " + test_.rely_on(expand(command))};
  if (word == "skip") throw TestSkipped{expand(command).text};
  if (word == "exit") return void(has_exited_ = true);
  if (word == "wait_for_slave_to_stop") return wait_for_threads(test_, Threads::receiver, false);
  if (word == "assert") {
    if (!is_met(command.argument)) throw TestFailure{fmt::format("the assertion {} does not hold", command.argument)};
  } else if (word == "remove_file" || word == "file_exists") {
    const std::string path = words_of(command, 1, 2)[0];
    judge_file_command(word == "remove_file" ? test_.files.remove(path) : test_.files.read(path) != nullptr,
                       "there is no file " + path);
  } else if (is_refused_command(word) || word == "result_format") {
    not_modelled("the command " + word);
  } else if (command.has_dashes && !is_idle_command(word)) {
    throw Refusal(fmt::format("unknown command --{}", word), {}, "in a test, a comment starts with #");
  } else if (!is_idle_command(word)) {
    query({command.text}, command);
  }
}

}  // namespace replsim::mysqltest
