#pragma once

#include "model/sql/lexer.hpp"

namespace replsim::sql {

/// The statements of a text that a client sends in one piece, as a server parts them: at each semicolon that is outside
/// quotes, comments and the body of a stored program. Each is a trimmed view, without its semicolon.
std::vector<std::string_view> split_statements(std::string_view text, const Dialect& dialect = {});

}  // namespace replsim::sql
