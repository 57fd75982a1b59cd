#pragma once

#include "reports/snapshot.hpp"
#include "reports/text_layout.hpp"

/// What the shell prints.
namespace replsim {

/// As the mysql client would: a box table, or with \G a line for each value. Warnings are always shown.
void write_answer(std::ostream& out, const Outcome& outcome, bool is_vertical);

/// Its links, GTIDs and connections.
void write_status(std::ostream& out, const ServerSnapshot& server);
void write_log(std::ostream& out, const Few<GroupSnapshot>& log);
void write_decisions(std::ostream& out, const Few<Decision>& decisions);

}  // namespace replsim
