#pragma once

#include <initializer_list>
#include <string_view>

#include "model/exec/context.hpp"

/// What the account of a session with a login may do. A scenario's own connections are root's, and may do anything but
/// what .unprivileged forbids.
namespace replsim {

/// Whether the account has it on that table or routine, on that database if the name is empty, or else globally. Its
/// default roles count.
bool has_privilege(const Instance& server, const AccountName& name, std::string_view privilege,
                   const ObjectName& object = {});
/// Whether it has any privilege on something in the database.
bool may_use_database(const Instance& server, const AccountName& name, const std::string& database);

/// Whether the running statement has one of these global privileges, of which each release knows only some.
bool is_allowed_any(const Context& context, std::initializer_list<std::string_view> privileges);
bool may_ignore_read_only(const Context& context);

// These raise the server's error for an account that lacks the privilege.
void require_privilege(const Context& context, std::initializer_list<std::string_view> any_of);
void require_privilege_for(const Context& context, const sql::Administration& statement);
/// For a statement about accounts.
void require_privilege_for(const Context& context, const sql::Definition& definition);
void require_privilege_to_set(const Context& context, const VariableInfo& variable, bool is_global);
/// On the databases, tables and routines that a client's statement names. definer.hpp has the checks on definers.
void check_privileges(const Context& context, const sql::Statement& statement);

}  // namespace replsim
