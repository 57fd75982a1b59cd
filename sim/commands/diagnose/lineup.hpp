#pragma once

#include "sim/commands/diagnose/evidence.hpp"

namespace replsim::incident {

/// Which of a source's transactions its replica has applied, and what else it has. All are indexes into their logs.
struct Lineup {
  /// A transaction in the replica's log that did not come from the source.
  struct Local {
    std::size_t index = 0;
    std::size_t before = 0;  // the source's transaction that the replica applied next
    bool is_placed = true;   // or else it may have come anywhere before that one
  };

  std::size_t applied_end = 0;
  bool has_stop = false;              // at the transaction that has that index
  std::uint64_t stop_event_end = 0;   // the end_log_pos in its error message, or 0
  std::vector<std::uint32_t> copies;  // for each of the source's, its index in the replica's log or `no_match`
  std::vector<std::size_t> skipped;   // in order: those that the replica's log shows no sign of, filtered ones too
  std::vector<Local> locals;          // in order
  /// From this transaction of the source's on, the replica's log shows all that it applied and logged.
  std::size_t shown_from = 0;
  bool has_purged_locals = false;  // it has, or may have, transactions of its own that are in none of its log files
};

/// Adds to the doubts and notes what the logs leave open.
Lineup line_up(const GivenLink& link, std::vector<std::string>& doubts, std::vector<std::string>& notes);

}  // namespace replsim::incident
