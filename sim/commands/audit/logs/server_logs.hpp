#pragma once

#include <optional>
#include <vector>

#include "sim/commands/audit/logs/log_sink.hpp"

/// A server's logs as people have them: alone, joined or interleaved, and with a collector's prefix on each line.
namespace replsim::audit {

/// The name of the first kind of log that the start of a file shows. Nothing for a file that is plain SQL.
std::optional<std::string_view> log_form_in(std::string_view head);

/// Gives the name of each kind of log that it met.
std::vector<std::string> read_server_logs(LineReader& lines, ServerLogSink& sink);

}  // namespace replsim::audit
