// Functions that wait: for a named lock, or for replication to reach some point.

#include "model/exec/functions/function.hpp"
#include "model/exec/variables.hpp"

namespace replsim {
namespace {

/// Returns whether it happened in time, unless it blocks the session. `timeout` is the position of the argument that
/// gives the seconds.
bool await(const Call& call, Awaited::Kind kind, std::string subject, std::size_t timeout, bool zero_is_forever) {
  constexpr double longest = 1e9;
  Context& context = call.context();
  Awaited awaited{kind, std::move(subject)};
  const double seconds = call.size() > timeout && !call[timeout].is_null() ? call.real(timeout) : -1;
  if (seconds > 0 || (seconds == 0 && !zero_is_forever))
    awaited.timeout = static_cast<Microseconds>(std::min(seconds, longest) * one_second);
  EventWait& wait = context.server.event_waits[context.session.id];
  wait.awaited.reset();
  context.store().locks.raise_interruption(context.session.id);
  if (context.host.has_happened(awaited, context.session.id)) return true;
  if (awaited.timeout == 0 || std::ranges::count(wait.expired, awaited.subject) > 0) return false;
  if (!context.session.running.journal.is_open) not_modelled("waiting for replication inside a change to rows");
  wait.awaited = std::move(awaited);
  context.session.running.wait = WaitReason::function;
  return false;
}

Value get_lock(const Call& call) {
  if (call.context().session.is_applier) return Value::integer(1);  // the source has put its statements in order
  const SessionId self = call.context().session.id;
  if (!await(call, Awaited::Kind::named_lock, call[0].to_string(), 1, false)) return Value::integer(0);
  ++call.context().server.named_locks.try_emplace(call[0].to_string(), self, 0).first->second.second;
  return Value::integer(1);
}

Value release_lock(const Call& call) {
  auto& locks = call.context().server.named_locks;
  const auto lock = locks.find(call[0].to_string());
  if (lock == locks.end()) return {};
  if (lock->second.first != call.context().session.id) return Value::integer(0);
  if (--lock->second.second == 0) locks.erase(lock);
  return Value::integer(1);
}

Value release_all_locks(const Call& call) {
  std::int64_t released = 0;
  std::erase_if(call.context().server.named_locks, [&](const auto& lock) {
    const bool own = lock.second.first == call.context().session.id;
    released += own ? lock.second.second : 0;
    return own;
  });
  return Value::integer(released);
}

Value lock_holder(const Call& call) {
  const auto& locks = call.context().server.named_locks;
  const auto lock = locks.find(call[0].to_string());
  return lock == locks.end() ? Value{} : Value::integer(lock->second.first);
}

GtidSet set_argument(const Call& call, std::size_t index) {
  return parse_gtid_set(call[index].to_string(), call.context().server.policy);
}

Value wait_for_gtids(const Call& call) {
  if (!call.context().server.globals.is_on(Variable::gtid_mode))
    fail(ErrorCode::gtid_mode_off, "Cannot use WAIT_FOR_EXECUTED_GTID_SET when GTID_MODE = OFF.");
  return Value::integer(await(call, Awaited::Kind::gtids, set_argument(call, 0).to_string(), 1, true) ? 0 : 1);
}

Value wait_for_domains(const Call& call) {
  const std::string position = DomainPosition::parse(call[0].to_string()).to_string();
  return Value::integer(await(call, Awaited::Kind::domain_position, position, 1, false) ? 0 : -1);
}

/// A server gives the number of events that it waited for, which depends on timing. Here that is 0.
Value wait_for_position(const Call& call) {
  if (!call.context().host.is_applying()) return {};
  const std::string channel = call.size() > 3 ? call[3].to_string() : default_source(call.context());
  const std::string position = fmt::format("{}:{}{}", call[0].to_string(), call.integer(1),
                                           call.size() > 3 || !channel.empty() ? '\n' + lower(channel) : "");
  return Value::integer(await(call, Awaited::Kind::log_position, position, 2, true) ? 0 : -1);
}

Value gtid_position(const Call& call) {
  const std::optional<std::string> position =
      call.context().host.gtid_position_at(call[0].to_string(), static_cast<std::uint64_t>(call.integer(1)));
  return position ? call.result(*position) : Value{};
}

using enum Passing;
using enum Nature;

constexpr auto waits_table = std::to_array<Function>({
    {"get_lock", 2, 2, yields::integer, get_lock, strict, unsafe},
    {"release_lock", 1, 1, yields::integer, release_lock, strict, unsafe},
    {"release_all_locks", 0, 0, yields::integer, release_all_locks, strict, unsafe},
    {"is_used_lock", 1, 1, yields::integer, lock_holder, strict, unsafe},
    {"is_free_lock", 1, 1, yields::integer,
     [](const Call& call) { return Value::integer(lock_holder(call).is_null() ? 1 : 0); }, strict, unsafe},
    {"gtid_subset", 2, 2, yields::boolean,
     [](const Call& call) { return Value::integer(set_argument(call, 1).contains(set_argument(call, 0)) ? 1 : 0); }},
    {"gtid_subtract", 2, 2, yields::long_text,
     [](const Call& call) {
       return call.result(set_argument(call, 0).without(set_argument(call, 1)).to_string(",\n"));
     }},
    {"wait_for_executed_gtid_set", 1, 2, yields::integer, wait_for_gtids, strict, unsafe},
    {"binlog_gtid_pos", 2, 2, yields::long_text, gtid_position, strict, unsafe},
    {"master_gtid_wait", 1, 2, yields::integer, wait_for_domains, strict, unsafe},
    {"master_pos_wait", 2, 4, yields::integer, wait_for_position, strict, unsafe},
    {"source_pos_wait", 2, 4, yields::integer, wait_for_position, strict, unsafe},
});

}  // namespace

std::span<const Function> waiting_functions() { return waits_table; }

bool calls_waiting_function(const sql::Mentions& mentions, const Instance& server) {
  return std::ranges::any_of(mentions.functions, [&server](const ObjectName& name) {
    return std::ranges::count(waits_table, name.name, &Function::name) > 0 || (server.served && name.name == "sleep");
  });
}

Value wait_for_time(const Call& call) {
  RunningStatement& running = call.context().session.running;
  try {
    await(call, Awaited::Kind::time, fmt::format("sleep {}", ++running.sleeps), 0, false);
    return Value::integer(0);
  } catch (const SqlError&) {
    if (!call.is_on(Rule::killed_sleep_returns) || !running.statement.facts.tables.empty()) throw;
    return Value::integer(1);
  }
}

}  // namespace replsim
