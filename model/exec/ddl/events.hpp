#pragma once

#include "model/exec/context.hpp"

/// Defining scheduled events. model/cluster/event_scheduler.cpp runs them.
namespace replsim {

void define(Context& context, const sql::DefineEvent& statement, const sql::Text& text, const AccountName& definer);
/// A scheduler that starts does not make up for the runs that it has missed.
void reschedule_events(Instance& server);

}  // namespace replsim
