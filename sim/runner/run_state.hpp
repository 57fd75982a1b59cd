#pragma once

#include <deque>

#include "sim/runner/server_setup.hpp"

namespace replsim {

/// What ${NAME.part} stands for.
struct Coordinates {
  std::string uuid;
  std::string file;
  std::string position;
  std::string gtids;
};
Coordinates coordinates_of(const Server& server);

/// Where ${...} gets its values: from the model, or from real servers.
struct Referents {
  std::function<Coordinates(ServerId)> coordinates;
  std::function<std::optional<std::uint64_t>(ClientRef)> connection_id;  // none unless it is open
};
/// Replaces each ${NAME.part} that names a mark, server or connection.
std::string expand_references(const Scenario& scenario, std::string_view text,
                              const std::map<std::string, Coordinates>& marks, const Referents& referents);

/// A connection that the script has opened.
struct OpenClient {
  ClientRef client;
  std::optional<StepId> running;                         // a step that is waiting
  std::uint64_t ticket = 0;                              // counts steps in the order of their submission
  std::vector<std::pair<std::uint64_t, StepId>> queued;  // behind it, each with its ticket
  bool is_replay = false;                                // it closes when its step ends
  bool has_failed = false;                               // its last statement, so the rest of that batch is not run
  Microseconds idle_since = 0;
};

/// All that a checkpoint saves: the world, and where the script stands in it.
struct RunState {
  World world;
  std::vector<OpenClient> clients;          // in order of first use
  std::vector<ClientRef> unreported_waits;  // that the observer has not been told of, as they may end at once
  std::uint64_t tickets = 0;
  std::vector<ClientRef> unprivileged;
  std::vector<std::pair<ClientRef, Condition>>
      dropped;  // closed by their servers, which their next statements will find
  std::map<std::string, Coordinates> marks;
  std::map<std::string, Backup> backups;
  std::map<ServerId, std::vector<Option>> changed_options;  // by .start and .restart
  StepId last_trim = 0;

  OpenClient* find(ClientRef client);

  std::string expand(const Scenario& scenario, std::string_view text) const;
};

}  // namespace replsim
