#pragma once

#include <cstddef>

namespace replsim::mysqltest {

/// A test past one of these is refused. docs/mysqltest.md lists them for users.
inline constexpr std::size_t most_commands = 1'000'000;  // that one run performs, in its loops and includes
inline constexpr std::size_t most_statements = 200'000;  // likewise
inline constexpr std::size_t deepest_include = 16;
inline constexpr std::size_t most_included_files = 1000;
inline constexpr std::size_t most_servers = 100;
inline constexpr std::size_t most_combinations = 100;
inline constexpr std::size_t largest_script = std::size_t{16} << 20U;
inline constexpr std::size_t largest_value = std::size_t{64} << 20U;      // of a variable, a file or the output
inline constexpr std::size_t most_bytes_handled = std::size_t{1} << 30U;  // that the commands of one run expand to

}  // namespace replsim::mysqltest
