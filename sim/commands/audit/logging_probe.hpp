#pragma once

#include "model/logging/format_choice.hpp"
#include "sim/commands/audit/witness/script.hpp"

namespace replsim::audit {

/// What a server decides about a statement before it looks at a row.
struct Logging {
  Condition refusal;  // if it cannot be logged at all
  FormatChoice choice;
  Settings settings;         // of its session
  bool is_filtered = false;  // by binlog_do_db or binlog_ignore_db, for its current database
};

/// Runs it on empty tables. Throws Refusal if it does not fit the schema, or is not modelled.
Logging probe(const Trial& trial);

}  // namespace replsim::audit
