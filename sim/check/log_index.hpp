#pragma once

#include <unordered_map>

#include "model/cluster/server.hpp"

namespace replsim {

/// An event, with its place in a binary log.
struct Logged {
  const Group* group = nullptr;
  const Event* event = nullptr;
  std::size_t position = 0;  // of the group in the log

  explicit operator bool() const { return event != nullptr; }
};

std::vector<ObjectName> tables_of(const Event& event);
bool uses_table(const Event& event, const ObjectName& table);

/// What a server has logged and applied, by script step and by table. With it, explaining many findings takes one pass
/// over the log. The server must outlive it unchanged.
class LogIndex {
 public:
  explicit LogIndex(const Server& server);

  /// The step's event for that table, or else its first.
  Logged find_event(StepId step, const ObjectName& table) const;
  /// The positions of the groups that use any of those tables, in ascending order.
  std::vector<std::size_t> groups_on(std::span<const ObjectName> tables) const;
  /// In the order of the log, since the server was last restored.
  std::vector<StepId> steps_logged_on(const ObjectName& table) const;

  std::size_t times_applied(StepId step) const;
  /// How many groups have something of that step: all, or only those that a client or replay made on this server.
  std::size_t times_logged(StepId step, bool only_own) const;
  /// Whether the server has run the step, applied it, or been restored from a backup that has it.
  bool has_had(StepId step) const;

 private:
  std::span<const std::size_t> groups_of(StepId step) const;

  const Server& server_;
  std::unordered_map<StepId, std::vector<std::size_t>> by_step_;
  std::map<ObjectName, std::vector<std::size_t>> by_table_;
  std::vector<StepId> applied_;  // sorted
};

}  // namespace replsim
