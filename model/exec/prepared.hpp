#pragma once

#include "model/exec/context.hpp"

/// Prepared statements.
namespace replsim {

/// PREPARE and DEALLOCATE PREPARE.
void run_prepare(Context& context, const sql::Prepare& prepare);
/// Sets the session's parameters, and gives the statement to run with them.
PreparedStatement prepared_to_execute(Context& context, const sql::Execute& execute);

}  // namespace replsim
