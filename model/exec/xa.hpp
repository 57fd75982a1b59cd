#pragma once

#include "model/exec/context.hpp"

/// XA transactions. A prepared one can leave its session, and is then held in the store under an id of its own.
namespace replsim {

/// It may block the session instead.
void run_xa(Context& context, const sql::Xa& statement);
/// Raises 1399 if the session is in an XA transaction, which only XA statements can end.
void check_not_in_xa(const Session& session);
/// Raises the server's error if the session's XA transaction is past the state in which it can use tables.
void check_xa_is_active(const Context& context);
/// Raises 4091 in an XA transaction that will leave its session, and the session's temporary tables, when it is
/// prepared.
void check_xa_allows_temporary_tables(const Session& session);
/// For a session that closes, fails as an applier, or is lost in a crash. A prepared transaction stays behind. Any
/// other is no longer an XA transaction, and so can be rolled back.
void leave_xa(Instance& server, Session& session);

}  // namespace replsim
