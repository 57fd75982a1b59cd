#pragma once

#include "reports/logged_transaction.hpp"
#include "sim/commands/diagnose/baseline.hpp"

namespace replsim::incident {

/// A real transaction, ready to be replayed.
struct Transaction {
  enum class Role : std::uint8_t {
    shared,   // both servers have applied it
    local,    // the replica made it
    skipped,  // the replica passed over it
    pending,  // the replica has not got past it
  };

  Role role = Role::shared;
  GroupPtr group;
  const GivenServer* server = nullptr;  // whose log it was read from
  std::size_t index = 0;                // in that log
  std::string gtid;
  std::uint32_t thread_id = 0;
  std::vector<std::uint64_t> event_ends;
  Microseconds source_clock = 0;  // when each server ran it
  Microseconds replica_clock = 0;
  bool is_placed = true;        // among the others
  bool is_altered = false;      // the replica logged it with other content
  bool may_be_skipped = false;  // the replica did not log it, and would not have if it changed no row
  std::string unsupported;      // what it has that could not be decoded

  LoggedTransaction describe() const;
  std::uint32_t run() const { return server->log.run_of(index); }
  std::string position() const {
    return fmt::format("{} of {}", server->log.start_of(index).to_string(), server->name);
  }
};

/// The transactions of a link since its baseline. Each is known by its step, which the model records for the rows that
/// it changes. Step 0 is the baseline's.
struct History {
  const Transaction& operator[](StepId step) const { return transactions[step - 1]; }

  std::vector<Transaction> transactions;
  std::vector<StepId> in_order;   // all but the pending ones, as the replica met them
  std::vector<StepId> on_source;  // as the source logged them, as far as the replica has applied
  std::vector<StepId> pending;    // the first is the one that the replica stopped at, if it did
  bool is_sliced = false;         // it has only the rows that a RowSlice chose
  bool lacks_statements = false;  // since a slice of rows cannot show what they did
};

History read_history(const GivenLink& link, const Lineup& lineup, const Baseline& baseline);

}  // namespace replsim::incident
