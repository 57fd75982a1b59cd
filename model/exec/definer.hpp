#pragma once

#include "model/exec/context.hpp"

/// Views, triggers, routines and events run as the account that defined them, which a replica may lack.
namespace replsim {

/// These raise 1449 if the server lacks the definer, and the server's error if that account may not use the object.
void check_definer(const Context& context, const View& view);
/// `table` is that of a trigger.
void check_definer(const Context& context, const Routine& routine, sql::ObjectKind kind, const TableSchema* table);

}  // namespace replsim
