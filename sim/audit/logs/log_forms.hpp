#pragma once

#include "sim/audit/logs/line_reader.hpp"
#include "sim/audit/logs/log_sink.hpp"
#include "sim/scenario/release.hpp"

/// The kinds of file that hold a workload. Each is a file of this folder.
namespace replsim::audit {

struct LogForm {
  std::string_view name;
  /// Whether the line is one that only this form has.
  bool (*is_marked_by)(std::string_view line);
  void (*read)(LineReader& lines, LogSink& sink);
  /// Whether what a prepared statement runs is an entry of its own.
  bool shows_executed_text = false;
};

extern const LogForm general_log;
extern const LogForm slow_log;
extern const LogForm binlog_text;
extern const LogForm error_log;
extern const LogForm sql_script;

const LogForm& form_of(std::string_view head);
/// Of the server that wrote a log or dump, if its start says.
std::optional<Release> release_in(std::string_view head);

/// One of the three lines that a server writes when it opens its general or slow log.
bool is_banner(std::string_view line);

}  // namespace replsim::audit
