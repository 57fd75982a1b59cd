#pragma once

#include <functional>

#include "model/cluster/configuration.hpp"
#include "sim/verify/real/installation.hpp"

/// A scenario may use either vocabulary on any release. This says the same as a given server wants to hear it.
namespace replsim::real {

/// The only account that can connect over TCP, and then only to read the log.
inline constexpr std::string_view replication_user = "replica";

/// Refuses a name that is no server's.
using PortOf = std::function<int(std::string_view server)>;

/// For verify's own statements, which it sends by the thousand: they open with the old words, in capitals.
std::string in_own_words(std::string_view sql, const Installation& server);

/// For any statement. CHANGE MASTER gets the loopback address and port of the server that it names, whatever else it
/// says of connecting.
std::string reworded(std::string_view sql, const Installation& server, const PortOf& port_of);

/// The flags that give a real server that configuration, but for binlog_format and server_uuid. Options that cannot
/// affect a result, such as paths and ports, are left out.
std::vector<std::string> flags_for(const Configuration& configuration, const Installation& server);

}  // namespace replsim::real
