#include "sim/commands/policy/transaction_pattern.hpp"

#include "model/base/text.hpp"

namespace replsim {
namespace {

using Letter = Move::Letter;

constexpr std::string_view letters = "TNMWUBCR";
constexpr std::string_view second_prefix = "2:";
constexpr std::size_t longest_pattern = 1000;

constexpr std::array<std::string_view, 7> setup{
    "CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE=InnoDB",
    "CREATE TABLE n (id INT PRIMARY KEY, v INT) ENGINE=MyISAM",
    "CREATE TABLE mt (id INT PRIMARY KEY, v INT) ENGINE=InnoDB",
    "CREATE TABLE wn (id INT PRIMARY KEY, v INT) ENGINE=MyISAM",
    "CREATE TRIGGER mt_to_n AFTER INSERT ON mt FOR EACH ROW INSERT INTO n VALUES (NEW.id, 0)",
    "CREATE TRIGGER wn_to_t AFTER INSERT ON wn FOR EACH ROW INSERT INTO t VALUES (NEW.id, 0)",
    "INSERT INTO n VALUES (0, 0)",
};

void append(std::string& text, Move move, bool is_lower = false) {
  const char letter = letters[static_cast<std::size_t>(move.letter)];
  if (!text.empty()) text += ' ';
  if (move.is_second) text += second_prefix;
  text += is_lower ? to_lower(letter) : letter;
  if (move.fails) text += '*';
}

Move take_move(std::string_view& text) {
  Move move{.is_second = text.starts_with(second_prefix)};
  if (move.is_second) text.remove_prefix(second_prefix.size());
  // Bug reports write X for a commit that is logged as an Xid event.
  const std::size_t letter =
      text.empty() ? std::string_view::npos : letters.find(to_upper(text[0]) == 'X' ? 'C' : to_upper(text[0]));
  if (letter == std::string_view::npos)
    throw Refusal("expected one of T, N, M, W, U, B, C and R", text,
                  "a * after T, N, M or W makes it fail, and 2: before a letter runs it on a second connection");
  move.letter = static_cast<Letter>(letter);
  move.fails = text.substr(1).starts_with('*');
  if (move.fails && move.letter > Letter::w) throw Refusal("only T, N, M and W have a failing form", text);
  text.remove_prefix(move.fails ? 2 : 1);
  return move;
}

}  // namespace

TransactionPattern parse_pattern(std::string_view text) {
  TransactionPattern pattern;
  if (trim(text).empty())
    throw Refusal("the transaction pattern is empty", text, "as in: replsim policy trace 'B N T C'");
  while (!(text = trim(text)).empty()) {
    if (pattern.size() == longest_pattern) past_limit("letters in a transaction pattern", longest_pattern, text);
    pattern.push_back(take_move(text));
  }
  return pattern;
}

std::string to_string(std::span<const Move> pattern) {
  std::string text;
  for (const Move move : pattern) append(text, move);
  return text;
}

std::string sql_of(Move move, std::size_t position) {
  switch (move.letter) {
    case Letter::u: return "UPDATE n SET v = v + 1";
    case Letter::begin: return "BEGIN";
    case Letter::commit: return "COMMIT";
    case Letter::rollback: return "ROLLBACK";
    default: break;
  }
  const std::string row = fmt::format("({}, 0)", position + 1);
  return fmt::format("INSERT INTO {} VALUES {}{}", pattern_tables[static_cast<std::size_t>(move.letter)], row,
                     move.fails ? ", " + row : "");
}

std::string_view connection_of(Move move) { return move.is_second ? "b" : "a"; }

std::string pattern_setup() {
  std::string text;
  for (const std::string_view statement : setup) text += fmt::format("{};\n", statement);
  return text;
}

std::string script_of(std::span<const Move> pattern) {
  std::string text = pattern_setup() + '\n';
  for (std::size_t at = 0; at < pattern.size(); ++at)
    text += fmt::format("source/{}> {};\n", connection_of(pattern[at]), sql_of(pattern[at], at));
  return text;
}

StepId step_of_move(std::size_t position) { return static_cast<StepId>(1 + setup.size() + position); }

std::string notation_of(const Binlog& log, std::span<const Move> pattern, RowLetters rows) {
  std::string text;
  for (std::size_t at = 0; at < log.groups.size(); ++at) {
    const Group& group = *log.groups[at];
    if (group.ended_at < step_of_move(0)) continue;
    if (group.is_incident) text += text.empty() ? "!" : " !";
    if (group.ending != Group::Ending::none) append(text, {Letter::begin});
    StepId last = 0;
    for (const Event& event : group.events) {
      if (std::exchange(last, event.step) != event.step)
        append(text, pattern[event.step - step_of_move(0)], event.rows() != nullptr && rows == RowLetters::lower);
    }
    if (group.ending != Group::Ending::none)
      append(text, {group.ending == Group::Ending::commit ? Letter::commit : Letter::rollback});
  }
  return text.empty() ? "(empty)" : text;
}

}  // namespace replsim
