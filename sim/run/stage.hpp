#pragma once

#include <deque>

#include "sim/run/setup.hpp"

namespace replsim {

/// What ${NAME.part} stands for.
struct Coordinates {
  std::string uuid;
  std::string file;
  std::string position;
  std::string gtids;
};
Coordinates coordinates_of(const Server& server);

/// A connection that the script has opened.
struct OpenClient {
  ClientRef client;
  std::optional<StepId> running;                         // a step that is waiting
  std::uint64_t ticket = 0;                              // counts steps in the order of their submission
  std::vector<std::pair<std::uint64_t, StepId>> queued;  // behind it, each with its ticket
  bool is_replay = false;                                // it closes when its step ends
};

/// All that a checkpoint saves: the world, and where the script stands in it.
struct Stage {
  World world;
  std::vector<OpenClient> clients;  // in order of first use
  std::uint64_t tickets = 0;
  std::vector<ClientRef> unprivileged;
  std::map<std::string, Coordinates> marks;
  std::map<std::string, Backup> backups;
  std::map<ServerId, std::vector<Option>> changed_options;  // by .start and .restart

  OpenClient* find(ClientRef client);
  /// Of SERVER/CONNECTION.
  std::optional<SessionId> connection_id(const Scenario& scenario, std::string_view name) const;
  /// Replaces each ${NAME.part} that names a mark or server.
  std::string expand(const Scenario& scenario, std::string_view text) const;
};

}  // namespace replsim
