#pragma once

#include "model/cluster/server.hpp"

namespace replsim {

/// The rows of a system table that shows connections, channels or GTIDs. `table` is one of those in system_view.cpp.
std::vector<Fields> status_rows(const Server& server, const Network& network, std::string_view table);

}  // namespace replsim
