#include "model/exec/read_journal.hpp"

namespace replsim {

/// A call that has returned, or is waiting.
struct Journal::Call {
  Session session;  // as the call left it
  std::optional<Value> value;
  FrameStack frames;
};

namespace {

const Journal::Entry* replayed(Journal& journal) {
  return journal.next < journal.entries.size() ? &journal.entries[journal.next++] : nullptr;
}

void record(Journal& journal, Journal::Entry entry) {
  journal.entries.push_back(std::move(entry));
  journal.next = journal.entries.size();
}

/// The caller's cached subqueries belong to the plans that it has bound anew, so those stay.
void adopt(Session& session, Session left) {
  std::vector<CachedRows>& cached = session.running.statement.subqueries;
  ensure(cached.size() <= left.running.statement.subqueries.size(), "a restarted phase repeats itself");
  std::ranges::move(cached, left.running.statement.subqueries.begin());
  session = std::move(left);
  session.running.wait = WaitReason::none;
}

[[noreturn]] void refuse_wait(Session& session, std::string_view what) {
  session.running.wait = WaitReason::none;
  not_modelled(what);
}

}  // namespace

bool survives_failure(Session& session) {
  if (!session.is_blocked()) session.running.journal = {};
  return session.is_blocked();
}

bool may_wait(const Context& context) {
  const Session& session = context.session;
  return !session.running.journal.is_open &&
         (!session.running.journal.entries.empty() || session.running.awaits_events ||
          context.store().locks.is_contended(session.id));
}

Row journalled_read(Context& context, Scan& scan, const Table& table, const ReadMethod& method) {
  Journal& journal = context.session.running.journal;
  if (!journal.is_open || context.is_blocked()) return context.read_next(scan, table, method);
  if (const Journal::Entry* entry = replayed(journal)) {
    const auto& read = std::get<Journal::Read>(*entry);
    scan.seek(read.position);
    if (read.row) return *read.row;
    journal.entries.pop_back();
  }
  Row row = context.read_next(scan, table, method);
  record(journal, Journal::Read{scan.position(), context.is_blocked() ? std::nullopt : std::optional(row)});
  return row;
}

bool unjournalled_test(Context& context, const std::function<bool()>& test) {
  RunningStatement& running = context.session.running;
  Journal journal = std::exchange(running.journal, {});
  const std::size_t cached = running.statement.subqueries.size();
  const bool holds = test();
  if (context.is_blocked()) refuse_wait(context.session, "a wait in the condition of a semi-consistent read");
  running.statement.subqueries.resize(cached);
  running.journal = std::move(journal);
  return holds;
}

Value journalled_call(Context& context, const std::function<FramePtr()>& start,
                      const std::function<Value(const std::optional<Condition>&)>& finish) {
  Session& session = context.session;
  if (session.is_blocked()) return {};
  Journal journal = std::exchange(session.running.journal, {});  // the function's statements keep their own
  FrameStack frames;
  std::optional<Value> value;
  const auto leave = [&](bool is_news) {
    if (journal.is_open && is_news)
      record(journal, std::make_shared<const Journal::Call>(Journal::Call{session, value, frames}));
    session.running.journal = std::move(journal);
  };
  if (const Journal::Entry* entry = journal.is_open ? replayed(journal) : nullptr) {
    const auto call = std::get<std::shared_ptr<const Journal::Call>>(*entry);
    adopt(session, call->session);
    if (call->value) {
      leave(false);
      return *call->value;
    }
    frames = call->frames;
    journal.entries.pop_back();
  }
  try {
    if (frames.empty()) frames.push(start());
    const Execution run = frames.run(context);
    if (run.is_blocked() && !journal.is_open)
      refuse_wait(session, "a wait inside a stored function that is called from here");
    if (!run.is_blocked()) value = finish(run.has_failed() ? std::optional(run.error) : std::nullopt);
  } catch (const SqlError&) {
    leave(false);
    throw;
  }
  leave(true);
  return value.value_or(Value{});
}

}  // namespace replsim
