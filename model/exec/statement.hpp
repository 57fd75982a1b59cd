#pragma once

#include "model/exec/frame.hpp"
#include "model/exec/transaction.hpp"

/// The one executor, which clients and appliers share.
namespace replsim {

/// Readies the session for a step of the script or an event, forgetting what the last one left.
void start_step(Session& session, Provenance cause);

/// A frame that runs the statement and leaves its result in the session.
FramePtr statement_frame(sql::StatementPtr statement);

}  // namespace replsim
