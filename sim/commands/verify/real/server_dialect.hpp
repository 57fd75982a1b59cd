#pragma once

#include <functional>

#include "sim/commands/verify/real/installation.hpp"

/// A scenario may use either vocabulary on any release. This says the same as a given server wants to hear it.
namespace replsim::real {

/// The only account that can connect over TCP, and then only to read the log.
inline constexpr std::string_view replication_user = "replica";

/// Refuses a name that is no server's.
using PortOf = std::function<int(std::string_view server)>;

/// Every release still knows its variables by their old names.
std::string old_name(std::string_view variable);

/// Rewrites the leading MASTER or SLAVE phrase of a statement for a release that accepts only SOURCE and REPLICA. This
/// is a fast path for verify's own statements, which must start with that phrase in upper case.
std::string in_own_words(std::string_view sql, const Installation& server);

/// For any statement. CHANGE MASTER gets the loopback address and port of the server that it names, whatever else it
/// says of connecting.
std::string reworded(std::string_view sql, const Installation& server, const PortOf& port_of);

/// Whether it has the semi-synchronous plugins whose variables use the old names, which MySQL 9 has dropped.
inline bool has_old_plugins(const Installation& server) {
  return server.release().is_mariadb || server.release().number < 90'000;
}

}  // namespace replsim::real
