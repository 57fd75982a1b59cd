#pragma once

#include "model/exec/frame.hpp"

/// Expressions and queries run on the C++ stack, which a lock wait unwinds. Such a phase is started over when the wait
/// ends, but from a journal: it is handed the rows and function results that it had before, and so arrives where it
/// waited in the state that it was in. Nothing is read or run twice.
namespace replsim {

/// Whether the session can come to wait in its next phase. If not, no journal is kept.
bool may_wait(const Context& context);

/// Runs `phase`. If it must wait, the session and `state` are put back as they were, to run it again later.
template <typename State, typename Phase>
void restartable(Context& context, State& state, Phase phase) {
  Session& session = context.session;
  if (!may_wait(context)) return phase();
  Journal journal = std::exchange(session.journal, {});
  Session session_before = session;
  State state_before = state;
  session.journal = {std::move(journal.entries), 0, true};
  try {
    phase();
  } catch (const LockWait&) {
    session_before.journal.entries = std::move(session.journal.entries);
    session = std::move(session_before);
    state = std::move(state_before);
    throw;
  } catch (const SqlError&) {
    session.journal = {};
    throw;
  }
  session.journal = {};
}

template <typename Phase>
void restartable(Context& context, Phase phase) {
  std::monostate none;
  restartable(context, none, phase);
}

/// Scan::next, through the journal.
Row journalled_read(Context& context, Scan& scan, const Table& table, const ReadMethod& method);

/// Runs a stored function's frame to its end, through the journal. `finish` is told the error, if there was one, and
/// gives the call's value.
Value journalled_call(Context& context, const std::function<FramePtr()>& start,
                      const std::function<Value(const std::optional<Condition>&)>& finish);

}  // namespace replsim
