#include "model/sql/multi_statement.hpp"

#include <span>
#include <utility>

#include "model/base/text.hpp"
#include "model/sql/scanner.hpp"

namespace replsim::sql {
namespace {

using Lexemes = std::span<const Lexeme>;

Lexeme lexeme_at(Lexemes lexemes, std::size_t at) { return at < lexemes.size() ? lexemes[at] : Lexeme{}; }

/// Whether the statement defines a stored program, or is one of MariaDB's anonymous blocks.
bool has_program_body(Lexemes lexemes) {
  const Lexeme first = lexemes.front();
  const Lexeme second = lexeme_at(lexemes, 1);
  if (first.is_any({"if", "case", "loop", "while", "repeat", "for"}) || (first.is("begin") && second.is("not")))
    return true;
  if (!first.is_any({"create", "alter"})) return false;
  for (std::size_t at = 1; at < lexemes.size() && !lexemes[at].is(";"); ++at) {
    if (lexemes[at - 1].is_any({"=", "@"})) continue;  // a DEFINER's name
    if (lexemes[at].is_any({"procedure", "function", "trigger", "event", "package"})) return true;
    if (lexemes[at].is_any({"table", "view", "index", "database", "schema", "user"})) return false;
  }
  return false;
}

/// Follows the constructs of a program that END closes. BEGIN and END are not reserved, and may be columns' names.
class ProgramNesting {
 public:
  bool is_open() const { return !open_.empty(); }

  void read(Lexemes lexemes, std::size_t at) {
    const Lexeme word = lexemes[at];
    const Lexeme before = lexeme_at(lexemes, at - 1);
    const Lexeme after = lexeme_at(lexemes, at + 1);
    if (word.kind != Lexeme::Kind::word || before.is_any({".", "@"}) || std::exchange(has_ended_, false)) return;
    if (word.is("end")) return close(before, after);
    if (word.is("then")) return read_then();
    if (word.is_any({"when", "elseif"}) && is_open()) open_.back().awaits_then = true;
    if (word.is("case")) open_.push_back({.is_case = true});
    if (word.is_any({"loop", "while"}) || (word.is("repeat") && !after.is("(")) ||
        (word.is("for") && lexeme_at(lexemes, at + 2).is("in")) || (word.is("begin") && opens_block(before, after)))
      open_.emplace_back();
  }

 private:
  struct Construct {
    bool is_case = false;
    bool awaits_then = false;
  };

  static bool opens_block(const Lexeme& before, const Lexeme& after) {
    return !before.is_any({",", "(", "=", "select", "set", "by", "where", "and", "or", "declare", "in", "out"}) &&
           (after.kind != Lexeme::Kind::symbol || after.is("("));
  }

  /// IF is a function and part of IF EXISTS too, so a statement IF is known by its first THEN.
  void read_then() {
    if (!is_open() || !std::exchange(open_.back().awaits_then, false)) open_.emplace_back();
  }

  void close(const Lexeme& before, const Lexeme& after) {
    const bool ends_statements = before.is_any({";", "begin", "atomic"}) || after.is("repeat");
    if (!is_open() || !(ends_statements || (open_.back().is_case && !open_.back().awaits_then))) return;
    open_.pop_back();
    has_ended_ = ends_statements && after.is_any({"if", "case", "loop", "while", "repeat", "for"});
  }

  std::vector<Construct> open_;
  bool has_ended_ = false;  // so the next word only says what END has closed
};

/// The count of lexemes before the semicolon that ends the first statement, or of all.
std::size_t statement_size(Lexemes lexemes) {
  const bool has_body = has_program_body(lexemes);
  ProgramNesting nesting;
  for (std::size_t at = 0; at < lexemes.size(); ++at) {
    if (lexemes[at].is(";") && !nesting.is_open()) return at;
    if (has_body) nesting.read(lexemes, at);
  }
  return lexemes.size();
}

}  // namespace

std::vector<std::string_view> split_statements(std::string_view text, const Dialect& dialect) {
  const std::vector<Lexeme> all = scan_code(text, dialect);
  std::vector<std::string_view> statements;
  const char* start = text.data();
  for (Lexemes rest = all; !rest.empty();) {
    // An empty statement before another is a syntax error, which the parser is left to find.
    const bool is_gap =
        rest.front().is(";") && !std::ranges::all_of(rest, [](const Lexeme& one) { return one.is(";"); });
    const std::size_t size = is_gap ? rest.size() : statement_size(rest);
    if (size == 0) break;
    const bool is_last = size + 1 >= rest.size();
    const char* end = size == rest.size() ? text.data() + text.size() : rest[size].text.data();
    // What follows the last semicolon may be the end of a versioned comment.
    if (is_last && trim({std::min(end + 1, text.data() + text.size()), text.data() + text.size()}).starts_with("*/"))
      end = text.data() + text.size();
    statements.push_back(trim({start, end}));
    if (is_last) break;
    start = end + 1;
    rest = rest.subspan(size + 1);
  }
  return statements;
}

}  // namespace replsim::sql
