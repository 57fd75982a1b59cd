#pragma once

#include "model/exec/frame.hpp"

/// Running stored procedures, functions and triggers.
namespace replsim {

/// When the frame ends, the session's `returned` holds the procedure's variables.
FramePtr procedure_frame(const Context& context, const RoutinePtr& procedure, std::vector<Value> arguments);

/// When the frame ends, the session's `returned` holds the NEW row.
FramePtr trigger_frame(const RoutinePtr& trigger, SchemaPtr table, Row old_row, std::vector<Value> new_row);

/// A function is called from the middle of an expression, so it runs to its end on a stack of its own.
Value call_function(Context& context, const RoutinePtr& function, std::vector<Value> arguments);

/// Gives a value to a user variable, a routine's variable or a column of NEW.
void assign_to(Context& context, const sql::Expr& receiver, const Value& value);

}  // namespace replsim
