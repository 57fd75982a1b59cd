#include "model/binlog/codec/reworded_ddl.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "model/base/text.hpp"
#include "model/sql/accounts.hpp"
#include "model/sql/scanner.hpp"

namespace replsim {
namespace {

bool is_object_kind(const sql::Lexeme& word) {
  return word.is_any({"TRIGGER", "EVENT", "VIEW", "PROCEDURE", "FUNCTION"});
}

}  // namespace

std::optional<std::string> with_definer(std::string_view text, const sql::AccountName& account) {
  const std::vector<sql::Lexeme> words = sql::scan_code(text);
  const std::size_t kind = words.size() > 4 && words[1].is("OR") ? 3 : 1;
  if (words.size() < kind + 3 || !words[0].is("CREATE") || words[0].text.data() != text.data() ||
      !is_object_kind(words[kind]))
    return std::nullopt;
  const auto from = [text](const sql::Lexeme& word) {
    return text.substr(static_cast<std::size_t>(word.text.data() - text.data()));
  };

  const std::string definer =
      fmt::format("DEFINER={}@{}", quote_identifier(account.user), quote_identifier(account.host));
  const std::string_view opening = kind == 1 ? "CREATE" : "CREATE OR REPLACE";
  const bool is_view = words[kind].is("VIEW");
  if (words[kind].is_any({"TRIGGER", "EVENT"}) || !words[kind + 2].is(is_view ? "AS" : "("))
    return fmt::format("{} {} {}", opening, definer, from(words[kind]));
  const std::string name = quote_identifier(words[kind + 1].bare());
  return is_view ? fmt::format("{} ALGORITHM=UNDEFINED {} SQL SECURITY DEFINER VIEW {} {}", opening, definer, name,
                               from(words[kind + 2]))
                 : fmt::format("{} {} {} {}{}", opening, definer, upper(words[kind].text), name, from(words[kind + 2]));
}

bool creates_routine(std::string_view text) {
  const std::vector<sql::Lexeme> words = sql::scan_code(text);
  const auto kind = std::ranges::find_if(words, is_object_kind);
  return kind != words.end() && kind->is_any({"PROCEDURE", "FUNCTION"});
}

}  // namespace replsim
