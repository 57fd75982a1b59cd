#pragma once

#include "model/exec/frame.hpp"

/// Expressions and queries run on the C++ stack, so they cannot be parked. Once the session is blocked, every read
/// gives no row and every call NULL, so the phase runs out at once and its result is dropped. It is started over when
/// the wait ends, but from a journal: it is handed the rows and function results that it had before, and so arrives
/// where it waited in the state that it was in. Nothing is read or run twice.
namespace replsim {

/// Whether the session can come to wait in its next phase. If not, no journal is kept.
bool may_wait(const Context& context);
/// Call this when a phase throws. Returns true if the session is blocked: the error came from incomplete reads, and
/// must be ignored. Otherwise it clears the journal and returns false, and the caller must rethrow.
bool survives_failure(Session& session);

/// Runs `phase`, and returns whether it got to its end. If it was blocked, the session and `state` are put back as they
/// were, to run it again later. A phase must change nothing else once the session is blocked.
template <typename State, typename Phase>
[[nodiscard]] bool restartable(Context& context, State& state, Phase phase) {
  Session& session = context.session;
  if (!may_wait(context)) {
    phase();
    return !session.is_blocked();
  }
  Journal& journal = session.running.journal;
  std::vector<Journal::Entry> entries = std::exchange(journal, {}).entries;
  Session session_before = session;
  State state_before = state;
  journal = {std::move(entries), 0, true};
  try {
    phase();
  } catch (const SqlError&) {
    if (!survives_failure(session)) throw;
  } catch (const Refusal&) {
    if (!survives_failure(session)) throw;
  }
  if (!session.is_blocked()) {
    journal = {};
    return true;
  }
  session_before.running.journal.entries = std::move(journal.entries);
  session_before.running.wait = session.running.wait;
  session = std::move(session_before);
  state = std::move(state_before);
  return false;
}

template <typename Phase>
[[nodiscard]] bool restartable(Context& context, Phase phase) {
  std::monostate none;
  return restartable(context, none, phase);
}

/// Context::read_next, through the journal.
Row journalled_read(Context& context, Scan& scan, const Table& table, const ReadMethod& method);

/// Tests a row in the middle of a read. A restart does not repeat that, so it must leave no trace in the journal.
bool unjournalled_test(Context& context, const std::function<bool()>& test);

/// Runs a stored function's frame to its end, through the journal. `finish` is told the error, if there was one, and
/// gives the call's value. Gives NULL if the session is blocked.
Value journalled_call(Context& context, const std::function<FramePtr()>& start,
                      const std::function<Value(const std::optional<Condition>&)>& finish);

}  // namespace replsim
