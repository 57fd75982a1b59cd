#pragma once

#include <deque>
#include <optional>

#include "sim/commands/diagnose/dump_file.hpp"
#include "sim/commands/failover/fleet.hpp"
#include "sim/logs/server_files.hpp"

namespace replsim::incident {

struct GivenServer {
  std::string name;
  ServerStatus status;  // empty if it gave none
  ServerLog log;
  Release release;
  std::uint32_t server_id = 0;
  std::optional<std::size_t> after_dump;  // the first transaction of its log that the dump lacks, if that is known
};

/// A replication channel between two of the servers.
struct GivenLink {
  const GivenServer* source = nullptr;
  const GivenServer* replica = nullptr;
  SourceLink status;
  std::vector<std::uint32_t> originals;  // for each transaction in the replica's log, as `match_transactions` gives
  bool is_in_ring = false;
  /// The replica, as `Wording` takes it.
  Member member() const;
};

/// All that was gathered of an incident. Its links point at its servers, so it is not copied.
struct Evidence {
  /// Throws Refusal.
  Evidence(std::span<const ServerFiles> files, std::optional<DumpFile> given_dump, const ServerLog::Progress& progress);
  Evidence(const Evidence&) = delete;
  Evidence& operator=(const Evidence&) = delete;
  ~Evidence() = default;

  std::optional<DumpFile> dump;
  std::deque<GivenServer> servers;
  std::vector<GivenLink> links;  // each after those that lead to its source
  std::vector<std::string> doubts;
  std::vector<std::string> notes;
};

}  // namespace replsim::incident
