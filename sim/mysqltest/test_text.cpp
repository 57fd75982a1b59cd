#include "sim/mysqltest/test_text.hpp"

#include <algorithm>
#include <sstream>

#include "model/base/text.hpp"
#include "reports/text_layout.hpp"
#include "sim/mysqltest/expected_errors.hpp"
#include "sim/mysqltest/script.hpp"
#include "sim/mysqltest/standard_includes.hpp"
#include "sim/scenario/rewording.hpp"

namespace replsim::mysqltest {
namespace {

std::string without_spaces(std::string text) {
  std::erase_if(text, is_space);
  return text;
}

std::string for_eval(std::string_view sql) {
  std::string escaped;
  for (const char c : sql) {
    if (c == '$' || c == '\\') escaped += '\\';
    escaped += c == TestText::variable_mark ? '$' : c;
  }
  return escaped;
}

/// Those that no command of mysqltest shares.
bool is_plain_verb(std::string_view sql) {
  return is_one_of(sql.substr(0, sql.find_first_of(" \t\n(")),
                   {"select",    "insert",   "update", "delete", "replace", "create",  "alter",   "drop",
                    "rename",    "truncate", "set",    "begin",  "start",   "stop",    "commit",  "rollback",
                    "savepoint", "call",     "use",    "show",   "grant",   "revoke",  "lock",    "unlock",
                    "xa",        "flush",    "reset",  "change", "load",    "prepare", "execute", "do"});
}

}  // namespace

void TestText::comment(std::string_view text) {
  std::ostringstream wrapped;
  write_wrapped(wrapped, "#", "#", one_line(text, 10 * page_width));
  text_ += wrapped.str();
}

void TestText::let(std::string_view name, std::string_view value) {
  if (value.find('\n') != std::string_view::npos) not_modelled("a line feed in a name or option of a test");
  line(fmt::format("--let ${}= {}", name, for_eval(value)));
}

/// MySQL 8.4 has the include under the last of its names.
void TestText::source(std::string_view include) {
  const std::vector<std::string_view> names =
      split(find_standard_include(fmt::format("include/{}.inc", include))->names, ' ');
  const bool is_renamed = has_only_new_words(policy_) && names.back().starts_with("rpl/");
  line(fmt::format("--source include/{}.inc", is_renamed ? names.back() : include));
}

void TestText::use(const std::string& connection) {
  if (std::exchange(connection_, connection) != connection) line("--connection " + connection);
}

void TestText::statement(std::string_view sql, bool is_sent) {
  const bool has_variables = sql.find(variable_mark) != std::string_view::npos;
  const std::string_view command = has_variables        ? (is_sent ? "send_eval " : "eval ")
                                   : is_sent            ? "send "
                                   : is_plain_verb(sql) ? ""
                                                        : "query ";
  const std::string whole = fmt::format("{}{}", command, has_variables ? for_eval(sql) : std::string(sql));
  std::string delimiter = sql.find(';') == std::string_view::npos ? ";" : "|";
  while (delimiter != ";" && (whole + '|').find(delimiter) < whole.size()) delimiter += '/';
  bool reads_back = false;
  try {
    const Script script = read_commands({}, whole + delimiter, delimiter);
    reads_back = script.commands.size() == 1 && without_spaces(script.commands.front().text) == without_spaces(whole);
  } catch (const Refusal&) {
    reads_back = false;
  }
  if (!reads_back)
    throw Refusal("mysqltest would not read this statement as it is written", {},
                  "take out any comment with a quote in it");
  line(delimiter == ";" ? whole + ';' : fmt::format("--delimiter {0}\n{1}{0}\n--delimiter ;", delimiter, whole));
}

void TestText::expect_error(int number) {
  const std::string_view name = error_name(number, policy_);
  if (number != 0) line("--error " + (name.starts_with("ER_") ? std::string(name) : std::to_string(number)));
}

}  // namespace replsim::mysqltest
