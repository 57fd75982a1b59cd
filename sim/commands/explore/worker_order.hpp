#pragma once

#include "model/cluster/server.hpp"

/// When the order in which a replica's workers move cannot change how it ends.
///
/// A source lets two transactions run side by side only if they change different primary keys. If those keys are all
/// that either touches on the replica too, they commute, and a search need try only one order.
namespace replsim {

/// Whether the group changes nothing on the replica but the rows that have its primary keys.
bool touches_only_its_keys(const Group& group, const Server& replica);

/// Returns whether the channel is connected and has applied its whole relay log, with commit order preserved, no
/// filters, no skipped events, strict replica_exec_mode, retries enabled and no other session holding locks.
bool has_applied_plainly(const Server& replica, const Channel& channel);

}  // namespace replsim
