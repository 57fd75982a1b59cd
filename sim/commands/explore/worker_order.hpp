#pragma once

#include "model/cluster/server.hpp"

/// When the order in which a replica's workers move cannot change how it ends.
///
/// A source lets two transactions run side by side only if they change different primary keys. If those keys are all
/// that either touches on the replica too, they commute, and a search need try only one order.
namespace replsim {

/// Whether the group changes nothing on the replica but the rows that have its primary keys.
bool touches_only_its_keys(const Group& group, const Server& replica);

/// Whether the applier has applied all that it was sent, in the source's commit order, and would try a deadlock again.
bool has_applied_plainly(const Server& replica, const Channel& channel);

}  // namespace replsim
