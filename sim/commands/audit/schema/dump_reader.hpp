#pragma once

#include "sim/commands/audit/schema/schema.hpp"
#include "sim/formats/line_reader.hpp"

namespace replsim::audit {

/// Adds the file's definitions, and a sample of its rows. Throws Refusal if the file is a log.
void read_dump(LineReader& lines, Dump& dump);

}  // namespace replsim::audit
