#pragma once

#include "reports/logged_transaction.hpp"
#include "sim/logs/server_log.hpp"

namespace replsim {

/// Its place and what it does, with secrets masked. `file` is the log file that it was read from.
LoggedTransaction describe_transaction(const std::string& server, const std::string& file, const LoggedGroup& logged);

}  // namespace replsim
