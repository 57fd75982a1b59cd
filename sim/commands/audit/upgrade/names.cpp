#include "sim/commands/audit/upgrade/names.hpp"

#include <boost/container_hash/hash.hpp>

#include "model/base/text.hpp"
#include "model/inventory/inventory.hpp"
#include "model/inventory/syntax_forms.hpp"
#include "model/sql/release_syntax.hpp"
#include "model/sql/scanner.hpp"
#include "model/value/temporal.hpp"

namespace replsim::audit {
namespace {

using Section = Inventory::Section;
using sql::Lexeme;
using Words = std::span<const Lexeme>;

bool is_at(Words words, std::size_t at, std::string_view word) { return at < words.size() && words[at].is(word); }
bool is_name(const Lexeme& word) { return word.kind == Lexeme::Kind::word || word.kind == Lexeme::Kind::quoted_name; }

class NameCheck {
 public:
  NameCheck(Words words, std::string_view database, ReleasePair releases)
      : words_(words),
        database_(database),
        old_(releases.old_release.inventory()),
        new_(releases.new_release.inventory()) {}

  std::optional<Condition> run() const {
    if (std::optional<Condition> error = syntax()) return error;
    for (std::size_t at = 0; at < words_.size(); ++at) {
      for (const auto check : {&NameCheck::variable, &NameCheck::function, &NameCheck::system_table}) {
        if (std::optional<Condition> error = is_name(words_[at]) ? (this->*check)(at) : std::nullopt) return error;
      }
    }
    return std::nullopt;
  }

 private:
  Condition lacks(ErrorCode code, std::string_view what) const {
    return {code, fmt::format("{} has no {}", new_.release(), what)};
  }
  bool follows(std::size_t at, std::string_view word) const { return at > 0 && words_[at - 1].is(word); }

  std::optional<Condition> syntax() const {
    for (const SyntaxForm& form : syntax_forms()) {
      const Inventory::Entry* lacked = new_.find(Section::syntax, form.words);
      if (lacked == nullptr || old_.find(Section::syntax, form.words) != nullptr || !sql::has_form(form, words_))
        continue;
      std::string name(SyntaxForm::name_of(form.words));
      if (name.starts_with("\\ ")) name.erase(1, 1);  // \N is scanned as two words
      Condition error = lacks(static_cast<ErrorCode>(parse_integer(lacked->kind).value_or(0)),
                              form.instead.empty() ? name : fmt::format("{}; use {}", name, form.instead));
      if (!form.is_logged_as_written) error.cause = ErrorCause::syntax_that_is_not_logged;
      return error;
    }
    return std::nullopt;
  }

  /// Whether the word is read as @@name, or is assigned by SET.
  bool names_variable(std::size_t at) const {
    const bool is_assigned = is_at(words_, 0, "set") && (is_at(words_, at + 1, "=") || is_at(words_, at + 1, ":="));
    if (follows(at, ".") && at > 1 && words_[at - 2].is_any({"global", "session", "local", "persist"})) at -= 2;
    return follows(at, "@@") ||
           (is_assigned && at > 0 && words_[at - 1].is_any({"set", ",", "global", "session", "local", "persist"}));
  }

  std::optional<Condition> variable(std::size_t at) const {
    const std::string name = lower(words_[at].bare());
    const auto has = [&name](const Inventory& inventory) {
      return inventory.variable(name).value_or(Inventory::Variable{}).is_variable();
    };
    return names_variable(at) && has(old_) && !has(new_)
               ? std::optional(lacks(ErrorCode::unknown_variable, "variable " + name))
               : std::nullopt;
  }

  std::optional<Condition> function(std::size_t at) const {
    const std::string_view name = words_[at].text;
    const bool is_call = is_at(words_, at + 1, "(") &&
                         (at == 0 || !words_[at - 1].is_any({".", "into", "table", "key", "index", "references",
                                                             "function", "procedure", "call", "exists"}));
    if (!is_call || words_[at].is("values") || old_.find(Section::functions, name) == nullptr ||
        new_.find(Section::functions, name) != nullptr)
      return std::nullopt;
    return lacks(new_.find(Section::keywords, name) != nullptr ? ErrorCode::parse_error : ErrorCode::does_not_exist,
                 fmt::format("function {}()", upper(name)));
  }

  std::optional<Condition> system_table(std::size_t at) const {
    const bool is_qualified = follows(at, ".") && at > 1;
    if (!is_qualified && (at == 0 || !words_[at - 1].is_any({"from", "join", "into", "update", "table"})))
      return std::nullopt;
    const std::string name =
        lower(fmt::format("{}.{}", is_qualified ? words_[at - 2].bare() : database_, words_[at].bare()));
    const Inventory::Entry* before = old_.find(Section::system_tables, name);
    if (before == nullptr) return std::nullopt;
    const Inventory::Entry* after = new_.find(Section::system_tables, name);
    if (after == nullptr)
      return lacks(name.starts_with("information_schema.") ? ErrorCode::unknown_table_in : ErrorCode::no_such_table,
                   "table " + name);
    const std::vector<std::string_view> kept = split(after->kind, ' ');
    for (const std::string_view column : split(before->kind, ' ')) {
      const auto is_column = [column](const Lexeme& word) { return is_name(word) && same_word(word.bare(), column); };
      if (std::ranges::count(kept, column) == 0 && std::ranges::any_of(words_, is_column))
        return lacks(ErrorCode::unknown_column, fmt::format("column {} in {}", column, name));
    }
    return std::nullopt;
  }

  Words words_;
  std::string_view database_;
  const Inventory& old_;
  const Inventory& new_;
};

/// Where the second argument of the call that opens at `at` begins.
std::size_t second_argument(Words words, std::size_t at) {
  for (int depth = 0; ++at < words.size();) {
    depth += words[at].is("(") ? 1 : words[at].is(")") ? -1 : 0;
    if (depth == 1 && words[at].is(",")) break;
  }
  return at + 1;
}

std::vector<std::string_view> patterns_among(Words words) {
  std::vector<std::string_view> patterns;
  for (std::size_t at = 0; at < words.size(); ++at) {
    const bool is_call = words[at].is_any({"regexp_like", "regexp_instr", "regexp_substr", "regexp_replace"});
    if (!is_call && !words[at].is_any({"regexp", "rlike"})) continue;
    const std::size_t pattern = is_call ? second_argument(words, at) : at + 1;
    patterns.push_back(pattern < words.size() && words[pattern].kind == Lexeme::Kind::string ? words[pattern].text
                                                                                             : "");
  }
  return patterns;
}

}  // namespace

std::optional<Condition> removed_name_in(std::string_view sql, const sql::Dialect& dialect, std::string_view database,
                                         ReleasePair releases) {
  return NameCheck(sql::scan_code(sql, dialect), database, releases).run();
}

std::string_view newly_reserved_in(std::string_view sql, const sql::Dialect& dialect, ReleasePair releases) {
  const std::vector<Lexeme> words = sql::scan_code(sql, dialect);
  for (std::size_t at = 1; at < words.size(); ++at) {
    const std::string_view word = words[at].text;
    const bool is_keyword = words[at - 1].is_any({".", "@", "@@", "each", "show", "create", "drop"});
    if (words[at].kind == Lexeme::Kind::word && !is_keyword && releases.new_release.inventory().is_reserved(word) &&
        !releases.old_release.inventory().is_reserved(word))
      return word;
  }
  return {};
}

std::vector<std::string_view> patterns_in(std::string_view sql, const sql::Dialect& dialect) {
  return patterns_among(sql::scan_code(sql, dialect));
}

bool limits_unordered_groups(std::string_view sql, const sql::Dialect& dialect) {
  const std::vector<Lexeme> words = sql::scan_code(sql, dialect);
  std::vector<bool> is_unordered{false};  // for each depth of parentheses
  for (std::size_t at = 1; at < words.size(); ++at) {
    const Lexeme& word = words[at];
    if (words[at - 1].is_any({".", "@", "for"})) continue;  // a name, or an index hint
    if (word.is("(")) is_unordered.push_back(false);
    if (word.is(")") && is_unordered.size() > 1) is_unordered.pop_back();
    if (word.is_any({"group", "order", "select", ";"})) is_unordered.back() = word.is("group");
    if (word.is("limit") && is_unordered.back()) return true;
  }
  return false;
}

std::size_t literal_traits(std::string_view sql, const sql::Dialect& dialect) {
  if (sql.find_first_of("'\"") == std::string_view::npos) return 0;
  const std::vector<Lexeme> words = sql::scan_code(sql, dialect);
  const std::vector<std::string_view> patterns = patterns_among(words);
  std::size_t traits = boost::hash_range(patterns.begin(), patterns.end());
  const auto is_relation = [&words](std::size_t at) {
    return at < words.size() && words[at].is_any({"=", "<", ">", "!"});
  };
  const bool sets_mode = std::ranges::any_of(words, [](const Lexeme& word) { return word.is("sql_mode"); });
  for (std::size_t at = 1; at < words.size(); ++at) {
    if (words[at].kind != Lexeme::Kind::string) continue;
    if (sets_mode || words[at - 1].is("with")) {
      boost::hash_combine(traits, words[at].text);
    } else if (is_relation(at - 1) || is_relation(at + 1)) {
      const auto date = parse_datetime(words[at].bare());
      boost::hash_combine(traits, !date                         ? 0
                                  : date->value.is_zero()       ? 1
                                  : date->value.has_zero_part() ? 2
                                  : date->value.day_exists()    ? 3
                                                                : 0);
    }
  }
  return traits;
}

}  // namespace replsim::audit
