#pragma once

#include "sim/commands/failover/status.hpp"

/// The lines of a paste that are no part of a result.
namespace replsim {

/// What a client, ssh or a shell printed in place of a result.
struct ClientError {
  SilentServer::Cause cause = SilentServer::Cause::unreachable;
  std::string address;            // that the client could not reach
  bool is_about_dialect = false;  // as when a query is tried in the words of another release
  std::uint32_t line = 0;
};

std::optional<ClientError> client_error_in(std::string_view line);

/// Whether it has a field of a status, the cells of a tab-separated row, or bytes that are not text.
bool looks_like_status(std::string_view line);
/// Whether it has a UUID or a GTID.
bool mentions_gtid(std::string_view line);
/// Whether it is a prompt, a command, a greeting, a count of rows or a frame around pasted text.
bool is_session_noise(std::string_view line);
bool asks_for_replica_status(std::string_view line);

}  // namespace replsim
