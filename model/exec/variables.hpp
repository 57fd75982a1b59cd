#pragma once

#include "model/exec/context.hpp"

/// Reading and setting variables from SQL, with the rules on when a session may change them.
namespace replsim {

Value read_system_variable(const Context& context, const sql::SystemVariable& variable, std::string_view source);
void run_set(Context& context, const sql::Set& set);

}  // namespace replsim
