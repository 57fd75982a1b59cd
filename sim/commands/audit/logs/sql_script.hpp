#pragma once

#include "sim/commands/audit/logs/log_sink.hpp"

namespace replsim::audit {

/// Plain SQL, such as a dump, split as the mysql client would, with the files that its `source` commands name. Unlike a
/// scenario, it is never held whole. Throws Refusal.
void read_sql_script(LineReader& lines, LogSink& sink);

}  // namespace replsim::audit
