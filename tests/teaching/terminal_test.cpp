// The shell as someone at a terminal meets it.

#include <pty.h>
#include <unistd.h>

#include "tests/commands.hpp"
#include "tests/process.hpp"

namespace replsim::test {
namespace {

class Terminal {
 public:
  explicit Terminal(const Scratch& scratch, const std::vector<std::string>& arguments = {}) {
    int theirs = 0;
    winsize size{40, 200};
    BOOST_TEST_REQUIRE(openpty(&ours_, &theirs, nullptr, nullptr, &size) == 0);
    std::vector<std::string> words{"env", "-i", "TERM=xterm", "HOME=" + scratch.path(""), REPLSIM_PROGRAM, "shell"};
    words.insert(words.end(), arguments.begin(), arguments.end());
    shell_.emplace(words, std::map<int, int>{{STDIN_FILENO, theirs}, {STDOUT_FILENO, theirs}, {STDERR_FILENO, theirs}});
    close(theirs);
    expect("source> ");
  }
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;
  ~Terminal() { close(ours_); }

  void expect(std::string_view text) {
    BOOST_TEST_REQUIRE(read_until(ours_, unread_, text).has_value(), "no '" << text << "' in:\n" << unread_);
  }

  /// Types the keys once the editor is reading them, and waits for each of the texts in turn.
  void type(std::string_view keys, std::initializer_list<std::string_view> texts) {
    for (termios modes{}; tcgetattr(ours_, &modes) == 0 && (modes.c_lflag & ICANON) != 0;) usleep(1000);
    write_all(ours_, keys);
    for (const std::string_view text : texts) expect(text);
  }

  int status() { return shell_->wait(); }

 private:
  int ours_ = 0;
  std::optional<Process> shell_;
  std::string unread_;
};

BOOST_AUTO_TEST_SUITE(terminal)

BOOST_AUTO_TEST_CASE(the_prompt_follows_the_connection_and_an_error_leaves_all_as_it_was) {
  const Scratch scratch;
  Terminal terminal(scratch);
  terminal.type("CREATE TABLE t\r", {"     -> "});
  terminal.type("(v VARCHAR(9));\r", {"Query OK", "source> "});
  terminal.type("replica/a>\r", {"\nreplica/a> "});
  terminal.type("INSERT INTO t VALUES ('né');\r", {"divergence", "test.t differs", "\nreplica/a> "});
  terminal.type("SELEKT;\r", {"syntax error", "\nreplica/a> "});
  terminal.type("SELECT * FROM t;\r", {"| né ", "replica/a> "});
  terminal.type("\x04", {"Bye"});
  BOOST_TEST(terminal.status() == 0);
}

BOOST_AUTO_TEST_CASE(tab_completes_keywords_names_and_commands) {
  const Scratch scratch;
  Terminal terminal(scratch);
  terminal.type("CREATE TABLE invoices (amount INT);\r", {"Query OK", "source> "});
  terminal.type("sel\tamo\tFROM inv\t;\r", {"Empty set", "source> "});
  terminal.type(".sta\t", {".start  .status"});
  terminal.type("t\t\r", {"follows source", "source> "});
  terminal.type(".crash repl\t\r", {"\nsource> "});
  terminal.type("repli\t", {"replica>"});
}

BOOST_AUTO_TEST_CASE(history_outlasts_the_shell_and_holds_no_password) {
  const Scratch scratch;
  Terminal first(scratch);
  first.type("SELECT 6 * 7;\r", {"42", "source> "});
  first.type("SELECT 'password';\r", {"1 row", "source> "});
  first.type("SELECT 1 AS password,\r", {"-> "});
  first.type("'hunter2';\r", {"1 row", "source> "});
  first.type("\x04", {"Bye"});
  BOOST_TEST(first.status() == 0);
  Terminal second(scratch);
  second.type("\x1B[A\r", {"42"});
  BOOST_TEST(!contains(read_text(scratch.path(".replsim_history")), "password"));
  BOOST_TEST(!contains(read_text(scratch.path(".replsim_history")), "hunter2"));
}

BOOST_AUTO_TEST_CASE(ctrl_c_drops_the_entry_and_not_the_shell) {
  const Scratch scratch;
  Terminal terminal(scratch);
  terminal.type("SELECT 'never closed\r", {"-> "});
  terminal.type("more", {"more"});
  terminal.type("\x03", {"\nsource> "});
  terminal.type("typed together with it\x03", {"^C", "\nsource> "});
  terminal.type("SELECT 6 * 7;\r", {"42", "source> "});
  terminal.type("quit\r", {"Bye"});
  BOOST_TEST(terminal.status() == 0);
}

BOOST_AUTO_TEST_CASE(enter_steps_through_a_lesson) {
  const Scratch scratch;
  Terminal terminal(scratch, {"statement-or-row"});
  terminal.type("\r", {"-- A source writes each change", "SET binlog_format = STATEMENT;", "Query OK", "source> "});
  terminal.type(".continue\r", {"divergence", "system-function", "\nsource> "});
  terminal.type(".continue\r", {"No fault is left", "End of statement-or-row", "starts lesson 2", "source> "});
  terminal.type("\r", {"Someone tidies up", "source> "});
  terminal.type("\r", {"CREATE TABLE coupons", "source> "});
}

BOOST_AUTO_TEST_CASE(pasted_tabs_and_line_ends_are_text_and_not_keys) {
  const Scratch scratch;
  Terminal terminal(scratch, {"statement-or-row"});
  terminal.type("\x1B[200~SELECT\tHEX('x\ty\r\nz');\r\n\r\nSHOW TABLES;\r\n\x1B[201~\r",
                {"7809790A7A", "Empty set", "source> "});
  terminal.type("oops\r", {"-> "});
  terminal.type(".next\r", {"dropped", "SET binlog_format = STATEMENT;", "source> "});
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace replsim::test
