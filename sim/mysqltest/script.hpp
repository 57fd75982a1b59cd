// Reads the mysqltest language into commands.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "reports/diagnostic.hpp"

namespace replsim::mysqltest {

struct Command {
  std::string word;      // its first, in lower case
  std::string text;      // all of it, without the dashes before it or the delimiter after it
  std::string argument;  // what follows the word
  std::string body;      // the lines that follow write_file, append_file or perl
  std::string delimiter;
  std::uint32_t line = 0;
  bool has_dashes = false;  // so it cannot be SQL
  std::size_t partner = 0;  // of an if or while, its closing brace; and the other way round
};

struct Script {
  std::string name;
  std::vector<Command> commands;
  std::string last_delimiter;

  Place place_of(const Command& command) const;
};

/// Throws PlacedRefusal.
Script read_commands(std::string name, std::string_view text, std::string delimiter = ";");

/// Splits at commas outside quotes and brackets, trims each part, and drops the brackets around the whole.
std::vector<std::string> bracketed_arguments(std::string_view text);
/// Splits at white space outside quotes, and drops the quotes.
std::vector<std::string> spaced_arguments(std::string_view text);

}  // namespace replsim::mysqltest
