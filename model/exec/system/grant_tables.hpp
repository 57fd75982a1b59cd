#pragma once

#include "model/exec/context.hpp"

/// Keeps a server's accounts and its grant tables in step, once it has those tables.
namespace replsim {

/// Writes the rows of each account that differs from what it was `before`.
void write_grant_tables(Instance& server, const Accounts& before, Provenance cause);
/// FLUSH PRIVILEGES, and a start: the accounts become what the tables say.
void read_grant_tables(Instance& server, Provenance cause);

/// CREATE VIEW mysql.user, for a release that keeps its accounts in mysql.global_priv.
std::string user_view_definition(const Policy& policy);
/// The rows of SHOW GRANTS.
std::vector<std::string> grant_statements(const AccountName& name, const Account& account, const Policy& policy);

}  // namespace replsim
