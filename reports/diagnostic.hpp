#pragma once

#include <cstdint>
#include <string>

/// What is said about a place in the input.
namespace replsim {

/// Lines and columns count from 1; a line of 0 is the file as a whole.
struct Place {
  std::string file;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  std::string text;           // of the line, with its secrets masked
  bool is_in_secret = false;  // so a message must not quote what stands there
};

/// Bad input, or input that the model does not cover.
struct Diagnostic {
  Place place;
  std::string message;
  std::string hint;
};

/// A statement's error, or a note on something that has no effect.
struct Remark {
  Place place;
  std::string text;
};

/// The lines of one file that were left unread for one reason. Their text is not kept, since it may hold a password.
struct UnreadLines {
  Place first;
  std::uint64_t count = 0;
  std::string why;
};

}  // namespace replsim
