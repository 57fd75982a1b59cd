#pragma once

#include "model/cluster/configuration.hpp"
#include "sim/commands/verify/real/installation.hpp"

namespace replsim::real {

/// The flags that give a real server that configuration, but for binlog_format and server_uuid. Options that cannot
/// affect a result, such as paths and ports, are left out.
std::vector<std::string> flags_for(const Configuration& configuration, const Installation& server);

/// The statements that set what is no option, and so has no flag.
std::vector<std::string> settings_for(const Configuration& configuration);

}  // namespace replsim::real
