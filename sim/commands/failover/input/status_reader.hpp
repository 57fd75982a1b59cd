#pragma once

#include "sim/commands/failover/input/paste.hpp"
#include "sim/commands/failover/status.hpp"

namespace replsim {

enum class ResultKind : std::uint8_t { other, replica_status, log_status, variables, logs, events };

ResultKind kind_of(const QueryResult& result);
/// Of a result that has variables, in either SHOW's form or SELECT's.
std::vector<Field> variables_of(const QueryResult& result);

/// From one server's results. Throws PlacedRefusal if they are cut short or contradict each other.
ServerStatus read_status(const std::string& file, std::span<const QueryResult> results);

}  // namespace replsim
