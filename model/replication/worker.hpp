#pragma once

#include "model/replication/receiver.hpp"

/// What a worker does with one group. applier.hpp decides which group, and when.
namespace replsim {

/// What an applier works with, beside its channel.
struct ApplierHome {
  Instance& server;
  Binlog& binlog;
  UnappliedEvents& unapplied_events;
  AppendLog<StepId>& applied_steps;
  Host& host;
};

enum class WorkerProgress : std::uint8_t {
  done,
  waiting,  // for a lock, or for its turn to commit
  undone,   // as a deadlock's victim or by a stop, and so to be tried again
  failed,   // it has rolled back, and holds the failure
};

/// Applies or skips that entry of the relay log, or goes on with it.
WorkerProgress work_on(Channel& channel, std::size_t entry, Worker& worker, const ApplierHome& home);
void drop_applier_temporary_tables(Channel& channel, const ApplierHome& home, bool is_logged);

/// Under MariaDB's gtid_ignore_duplicates, whether the server has applied its domain that far already.
bool is_ignored_duplicate(const Group& group, const ApplierHome& home);

}  // namespace replsim
