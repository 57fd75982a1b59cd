#pragma once

#include <span>
#include <string_view>

namespace replsim {

/// A file that embed.cmake has compiled into the program.
struct EmbeddedFile {
  std::string_view path;
  std::string_view text;
};

}  // namespace replsim
