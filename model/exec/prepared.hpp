#pragma once

#include "model/exec/context.hpp"

/// Prepared statements.
namespace replsim {

/// PREPARE and DEALLOCATE PREPARE.
void run_prepare(Context& context, const sql::Prepare& prepare);
/// Sets the session's parameters, and gives the statement to run with them.
PreparedStatement prepared_to_execute(Context& context, const sql::Execute& execute);

/// Binds the statement without running it. This takes locks, and turns off the settings that forbid only running it, so
/// the server and session should be copies.
void resolve_names(Context& context, const sql::Statement& statement);

}  // namespace replsim
