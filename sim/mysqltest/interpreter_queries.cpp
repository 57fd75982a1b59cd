// The commands that connect, send queries and wait.
#include <charconv>

#include "model/base/text.hpp"
#include "model/sql/scanner.hpp"
#include "sim/mysqltest/interpreter.hpp"

namespace replsim::mysqltest {
namespace {

/// A release build has no such variables, so these would be taken for statements that fail.
void refuse_debug_points(std::string_view query) {
  if (lower(query).find("debug") == std::string::npos) return;
  const std::vector<sql::Lexeme> words = sql::scan_code(query);
  for (const sql::Lexeme& word : words) {
    const std::string_view name = word.text.substr(word.text.find_last_of("@.") + 1);
    if (word.kind == sql::Lexeme::Kind::word &&
        (is_one_of(name, {"debug_dbug", "debug_sync"}) || (same_word(name, "debug") && words.front().is("set"))))
      not_modelled(fmt::format("debug points ({})", lower(name)));
  }
}

/// A test names a server by its port or socket, and the first by neither.
ServerId server_at(const World& world, const std::string& host, const std::string& port) {
  for (ServerId id = 0; is_one_of(host, {"localhost", "127.0.0.1", ""}) && id < world.server_count(); ++id) {
    if (port.empty() || port == "0" || port == std::to_string(port_of(id))) return id;
  }
  not_modelled("a connection to anything but the test's own servers");
}

}  // namespace

void Interpreter::send(const TestValue& query, const Command& command) {
  sends_next_ = query.text.empty();
  if (sends_next_) return;
  refuse_debug_points(query.text);
  if (lower(query.text).find("load_file(") != std::string::npos) not_modelled("LOAD_FILE() of a test's file");
  test_.rely_on(query);
  if (test_.modes.query_log) test_.print_text({query.text + command.delimiter, query.inexact});
  test_.connections.send(query);
}

void Interpreter::reap() {
  const Reply reply = test_.connections.reap();
  test_.judge(reply);
  test_.print(reply);
  test_.obey_expect_files();
}

void Interpreter::query(const TestValue& text, const Command& command) {
  if (text.text.empty()) throw Refusal("this query is empty");
  const bool only_sends = sends_next_;
  send(text, command);
  if (!only_sends) reap();
}

/// evalp prints its query with the names of the variables.
void Interpreter::query_unexpanded(const Command& command) {
  const bool logs = std::exchange(test_.modes.query_log, false);
  if (logs) test_.print_text({command.argument + command.delimiter});
  query(expand(command), command);
  test_.modes.query_log = logs;
}

void Interpreter::query_laid_out(const Command& command, bool vertical) {
  const bool before = std::exchange(test_.modes.vertical, vertical);
  query({command.argument}, command);
  test_.modes.vertical = before;
}

/// connect (NAME, HOST, USER, PASSWORD, DATABASE, PORT, SOCKET, OPTIONS)
void Interpreter::connect(const Command& command) {
  std::vector<std::string> words = bracketed_arguments(expand(command).text);
  words.resize(8);
  for (std::string& word : words) word = std::string(unquoted(word));
  if (words[0].empty()) throw Refusal("connect takes (NAME, HOST, USER, PASSWORD, DATABASE, PORT)");
  if (words[7].find("SSL") != std::string::npos) not_modelled("a connection with TLS");
  const bool is_by_socket = words[1] == "localhost" && !words[6].empty();
  const Credentials credentials{
      server_at(test_.fleet.world(), words[1], is_by_socket ? words[6] : words[5]),
      words[2].empty() ? "root" : words[2], words[3],
      words[4].empty() ? std::nullopt : std::optional(words[4] == "*NO-ONE*" ? "" : words[4])};
  Reply reply;
  try {
    test_.connections.connect(words[0], credentials);
  } catch (const SqlError& error) {
    reply.error = test_.policy().shown(error.condition());
    test_.output.add_uncompared({}, "the messages of failed connections");
  }
  test_.judge(reply);
  test_.print(reply);
}

void Interpreter::select(const std::string& name) {
  test_.connections.select(name);
  if (test_.modes.query_log) test_.output.add_lines(fmt::format("connection {};", name));
}

void Interpreter::disconnect(const Command& command) { test_.connections.disconnect(words_of(command, 1, 1)[0]); }

void Interpreter::change_user(const Command& command) {
  Credentials credentials = test_.connections.credentials();
  std::vector<std::string> words = bracketed_arguments(expand(command).text);
  words.resize(3);
  if (!words[0].empty()) credentials = {credentials.server, words[0], words[1], words[2]};
  const std::string name = test_.connections.current();
  test_.connections.disconnect(name);
  try {
    test_.connections.connect(name, credentials);
  } catch (const SqlError& error) {
    not_modelled("a change_user that fails", {}, error.what());
  }
}

/// sync_with_master [OFFSET[, CHANNEL]]
void Interpreter::sync_with_master(const Command& command) {
  const std::vector<std::string> words = bracketed_arguments(expand(command).text);
  LogPlace place = test_.saved_place;
  place.position =
      words[0].empty() ? place.position : fmt::format("{} + {}", place.position, parse_integer(words[0]).value_or(0));
  test_.sync_with(place, words.size() > 1 ? std::optional<std::string>(unquoted(words[1])) : std::nullopt);
}

void Interpreter::sync_slave_with_master(const Command& command) {
  const std::vector<std::string> words = words_of(command, 0, 1);
  test_.saved_place = test_.log_end();
  select(words.empty() ? "slave" : words[0]);
  test_.sync_with(test_.saved_place);
}

/// With a timeout of 0 the server is killed.
void Interpreter::shut_down(const Command& command) {
  const bool crashes = trim(expand(command).text) == "0";
  test_.fleet.direct(fmt::format("{} {}", crashes ? ".crash" : ".stop", server_name(test_.connections.server())));
  test_.obey_expect_files();
}

void Interpreter::sleep(const Command& command) {
  constexpr double longest = 86'400;
  const std::string text = words_of(command, 1, 1)[0];
  double seconds = -1;
  std::from_chars(text.data(), text.data() + text.size(), seconds);
  if (!(seconds >= 0 && seconds <= longest))
    throw Refusal(fmt::format("sleep takes a number of seconds, up to {}", longest));
  test_.fleet.pass_time(static_cast<Microseconds>(seconds * one_second));
}

}  // namespace replsim::mysqltest
