// The lexer and parser, in each current release's dialect.

#include "model/base/text.hpp"
#include "model/sql/parse.hpp"
#include "sim/scenario/policy_file.hpp"
#include "tests/fuzz/target.hpp"

void replsim::fuzz::read(std::string_view input) {
  static const std::array dialects{load_policy("mysql-8.4").rules.dialect(), load_policy("mysql-5.7").rules.dialect(),
                                   load_policy("mariadb-10.11").rules.dialect()};
  sql::Dialect dialect = dialects.at(input.size() % dialects.size());
  dialect.ansi_quotes = dialect.pipes_as_concat = input.size() % 7 == 0;
  dialect.backslash_escapes = input.size() % 5 != 0;
  // A line at a time, so that scripts serve as seeds.
  for (const std::string_view line : split(input, '\n')) {
    try {
      sql::parse_prepared(sql::Text::of(std::string(line)), dialect);
    } catch (const Refusal&) {
      continue;
    } catch (const SqlError&) {  // that a server raises while it parses
      continue;
    }
  }
}
