#pragma once

#include "sim/commands/audit/logs/log_sink.hpp"
#include "sim/formats/line_reader.hpp"
#include "sim/scenario/release.hpp"

namespace replsim::audit {

/// Reads a binary log or relay log file. The offset of each transaction stands for its line.
void read_binary_log(LineReader& file, ServerLogSink& sink);
/// Of the server that wrote a file that starts so, if it is a binary log.
std::optional<Release> release_of_binary_log(const std::string& name, std::string_view head);

}  // namespace replsim::audit
