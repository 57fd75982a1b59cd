#pragma once

#include <cstddef>

/// Input past one of these is refused. docs/sql.md lists them for users.
namespace replsim::limits {

inline constexpr std::size_t nesting = 500;     // of expressions, queries and blocks in one statement
inline constexpr std::size_t call_depth = 100;  // of routines, triggers and views inside each other
inline constexpr std::size_t statement_bytes = std::size_t{64} << 20U;
inline constexpr std::size_t value_bytes = std::size_t{64} << 20U;
inline constexpr std::size_t routine_steps = 10'000'000;   // for one statement of the script
inline constexpr std::size_t rows_examined = 100'000'000;  // likewise
inline constexpr std::size_t result_rows = 5'000'000;
inline constexpr std::size_t join_tables = 61;
inline constexpr std::size_t json_depth = 100;

}  // namespace replsim::limits
