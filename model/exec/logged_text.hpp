#pragma once

#include "model/exec/context.hpp"

/// Values as they stand in the text of a logged statement.
namespace replsim {

/// A literal that keeps its character set.
std::string logged_literal(const Value& value);
/// A routine's variable, which a server writes as it would show it. The replica may read that as another type: a
/// DOUBLE as a DECIMAL, or a date as text.
std::string logged_variable(const Activation& routine, std::size_t slot, const Context& context);
/// The statement as the log has it: with the values of its parameters and routine variables written in.
sql::Text logged_text(const sql::Statement& statement, const Context& context);

}  // namespace replsim
