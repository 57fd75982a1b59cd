#pragma once

#include <functional>

#include "model/binlog/event.hpp"
#include "model/exec/context.hpp"

/// Applies row events: it looks each row up and changes it, and fires no trigger.
namespace replsim {

/// Opens the tables of one statement's row events, and checks that their columns fit.
void open_tables_for(Context& context, std::span<const Event> events);

/// `tolerates` says whether to go on without a row that is missing, duplicate or against a foreign key.
void apply_rows(Context& context, const Rows& event, const std::function<bool(const Condition&)>& tolerates);

}  // namespace replsim
