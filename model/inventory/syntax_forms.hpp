#pragma once

#include <span>
#include <string_view>

namespace replsim {

/// Syntax that only some releases have. An inventory lists the forms that its release lacks, with the error.
struct SyntaxForm {
  /// The words by which it is known. ^ is the start of the statement, and ... is anything.
  std::string_view words;
  /// What a server is asked to prepare. It has a table t with an integer column c.
  std::string_view example;
  std::string_view instead;
  bool is_logged_as_written = true;

  static std::string_view name_of(std::string_view words) { return words.substr(words.starts_with('^') ? 2 : 0); }
};

std::span<const SyntaxForm> syntax_forms();

}  // namespace replsim
