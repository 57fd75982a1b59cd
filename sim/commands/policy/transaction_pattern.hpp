#pragma once

#include <span>

#include "model/cluster/world.hpp"

/// Transactions in the notation of MySQL's bug reports, as in `B M* T C`, and the SQL that they stand for.
namespace replsim {

struct Move {
  /// docs/policies.md says what each letter is.
  enum class Letter : std::uint8_t { t, n, m, w, u, begin, commit, rollback };
  Letter letter = Letter::t;
  bool fails = false;
  bool is_second = false;  // on another connection
};
using TransactionPattern = std::vector<Move>;

/// Throws Refusal, pointing into the text.
TransactionPattern parse_pattern(std::string_view text);
std::string to_string(std::span<const Move> pattern);

/// `position` counts from 0 within the pattern, and gives each statement rows of its own.
std::string sql_of(Move move, std::size_t position);
std::string_view connection_of(Move move);

/// The tables and triggers that every pattern uses, on the default pair of servers.
std::string pattern_setup();
inline constexpr std::array<std::string_view, 4> pattern_tables{"t", "n", "mt", "wn"};
/// The set-up, and then a line for each move.
std::string script_of(std::span<const Move> pattern);

/// A scenario's steps are its link, the statements of the set-up, and then the moves.
StepId step_of_move(std::size_t position);

enum class RowLetters : std::uint8_t { upper, lower };
/// What the source logged of the pattern, in the same notation.
std::string notation_of(const Binlog& log, std::span<const Move> pattern, RowLetters rows);

}  // namespace replsim
