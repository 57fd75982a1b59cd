#pragma once

#include <ostream>

#include "reports/run/report.hpp"
#include "reports/text_layout.hpp"

namespace replsim {

/// The verdict, and then whatever needs attention.
void write_report(std::ostream& out, const RunReport& report, TerminalStyle style);
/// One fault in full. `file` is the one whose lines need no name.
void write_fault(std::ostream& out, const Finding& finding, const std::string& file, TerminalStyle style);
/// In the manner of a compiler, with the line and a caret.
void write_diagnostic(std::ostream& out, const Diagnostic& diagnostic, TerminalStyle style);

}  // namespace replsim
