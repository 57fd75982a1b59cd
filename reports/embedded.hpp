#pragma once

#include <span>
#include <string_view>

/// Files that embed.cmake has compiled into the program, in the order of their paths.
namespace replsim {

struct EmbeddedFile {
  std::string_view path;
  std::string_view text;
};

/// The HTML, CSS and JavaScript of reports/html/.
std::span<const EmbeddedFile> page_files();
/// The folders of scenarios/.
std::span<const EmbeddedFile> course_files();

}  // namespace replsim
