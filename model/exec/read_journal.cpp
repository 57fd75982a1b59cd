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
  std::vector<CachedRows>& cached = session.statement.subqueries;
  ensure(cached.size() <= left.statement.subqueries.size(), "a restarted phase repeats itself");
  std::ranges::move(cached, left.statement.subqueries.begin());
  session = std::move(left);
}

}  // namespace

bool may_wait(const Context& context) {
  const Session& session = context.session;
  return !session.journal.is_open &&
         (!session.journal.entries.empty() || session.awaits_events || context.store().locks.is_contended(session.id));
}

Row journalled_read(Context& context, Scan& scan, const Table& table, const ReadMethod& method) {
  Journal& journal = context.session.journal;
  if (!journal.is_open) return scan.next(context.store(), context.transaction, table, method);
  if (const Journal::Entry* entry = replayed(journal)) {
    const auto& read = std::get<Journal::Read>(*entry);
    scan.seek(read.position);
    if (read.row) return *read.row;
    journal.entries.pop_back();
  }
  try {
    Row row = scan.next(context.store(), context.transaction, table, method);
    record(journal, Journal::Read{scan.position(), row});
    return row;
  } catch (const LockWait&) {
    record(journal, Journal::Read{scan.position()});
    throw;
  }
}

Value journalled_call(Context& context, const std::function<FramePtr()>& start,
                      const std::function<Value(const std::optional<Condition>&)>& finish) {
  Session& session = context.session;
  Journal journal = std::exchange(session.journal, {});  // the function's statements keep their own
  FrameStack frames;
  std::optional<Value> value;
  const auto leave = [&](bool is_news) {
    if (journal.is_open && is_news)
      record(journal, std::make_shared<const Journal::Call>(Journal::Call{session, value, frames}));
    session.journal = std::move(journal);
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
    value = finish(frames.run(context));
  } catch (const LockWait&) {
    if (!journal.is_open) not_modelled("a wait inside a stored function that is called from here");
    leave(true);
    throw;
  } catch (const SqlError&) {
    leave(false);
    throw;
  }
  leave(true);
  return *value;
}

}  // namespace replsim
