#pragma once

#include "sim/commands/shell/line_editor.hpp"
#include "sim/commands/shell/session.hpp"

namespace replsim {

/// For the last word of the line: commands and directives, or keywords and the names of servers, tables and columns.
LineEditor::Completions completions(ShellSession& session, std::string_view line);

}  // namespace replsim
