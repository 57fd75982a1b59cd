#pragma once

#include "model/base/embedded_file.hpp"

/// Files that embed.cmake has compiled into the program, in the order of their paths.
namespace replsim {

/// The HTML, CSS and JavaScript of reports/html/.
std::span<const EmbeddedFile> page_files();
/// The folders of scenarios/.
std::span<const EmbeddedFile> course_files();

}  // namespace replsim
