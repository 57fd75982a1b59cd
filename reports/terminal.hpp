#pragma once

#include <ostream>

#include "reports/run_report.hpp"

namespace replsim {

struct TerminalStyle {
  bool colour = false;
  bool names_file = false;  // before the verdict, as when several files are run
};

/// The verdict, and then whatever needs attention.
void write_report(std::ostream& out, const RunReport& report, TerminalStyle style);
/// In the manner of a compiler, with the line and a caret.
void write_diagnostic(std::ostream& out, const Diagnostic& diagnostic, TerminalStyle style);

/// Valid UTF-8 with no control characters but line feeds, so that users' data cannot drive a terminal or break XML.
std::string printable(std::string_view text);

}  // namespace replsim
