#pragma once

#include <cstdint>

namespace replsim {

/// Which step of the script caused something. The model carries it; only the caller knows its file and line.
using StepId = std::uint32_t;

using ServerId = std::uint32_t;  // a position in the world, not @@server_id

/// How a step came to run on a server.
enum class Route : std::uint8_t {
  client,
  unlogged_client,
  statement_event,
  row_event,
  replay,
  unlogged_replay,
  restart
};

/// Which part of a statement changed a row.
enum class Agent : std::uint8_t { statement, trigger, cascade };

struct Provenance {
  StepId step = 0;
  Route route = Route::client;
  Agent agent = Agent::statement;
  bool is_scheduled = false;  // a scheduled event did it, while time passed in that step

  bool is_replicated() const { return route == Route::statement_event || route == Route::row_event; }
};

}  // namespace replsim
