#pragma once

#include <ostream>

#include "model/cluster/server.hpp"

/// Binary logs as text.
namespace replsim {

/// An event that carries some of a statement's context, and the SQL that mysqlbinlog makes of it.
struct ContextEvent {
  std::string_view kind;
  std::string sql;
};
std::vector<ContextEvent> context_of(const Inputs& inputs);

/// As in "Write_rows: test.t", or "Query: " and the statement.
std::string event_name(const Event& event);
/// Every event of the group, with BEGIN, COMMIT and the events that carry a statement's context.
std::vector<std::string> event_names(const Group& group);

/// In binlog_text.cpp. The server's log, laid out as `mysqlbinlog --verbose --base64-output=DECODE-ROWS` does.
void write_binlog(std::ostream& out, const Server& server);

}  // namespace replsim
