#pragma once

#include "reports/run/report.hpp"
#include "sim/io/console.hpp"

namespace replsim {

struct LessonsOptions {
  std::vector<std::string> words;
  bool lists_all = false;
  bool json = false;
  std::string show;
  std::string html;
};

/// `replsim lessons`.
ExitStatus lessons_command(const LessonsOptions& options, const Console& console);

}  // namespace replsim
