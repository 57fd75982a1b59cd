#pragma once

#include "model/exec/context.hpp"

/// Reading and setting variables from SQL, with the rules on when a session may change them.
namespace replsim {

Value read_system_variable(const Context& context, const sql::SystemVariable& variable, std::string_view source);
void run_set(Context& context, const sql::Set& set);
/// The two ends of SET STATEMENT ... FOR.
void set_for_statement(Context& context, const sql::Set& set);
void restore_after_statement(Context& context, const sql::Set& set, const Settings& before);

/// The connection that MariaDB's statements about replication mean where they name none.
std::string default_source(const Context& context);

}  // namespace replsim
