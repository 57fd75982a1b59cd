// Functions whose value comes from the session or the server: the ones that replication has to worry about.

#include "model/exec/functions/function.hpp"
#include "model/policy/rules.hpp"

namespace replsim {
namespace {

using Kind = Type::Kind;

template <Kind Result>
Type clock_type(const Signature& call) {
  const std::int64_t digits = call.constant(0).value_or(0);
  if (digits < 0 || digits > max_fraction_digits)
    fail(ErrorCode::precision_too_big, "Too-big precision {} specified. Maximum is 6.", digits);
  return Type::temporal(Result, static_cast<int>(digits));
}

Value reading(const Call& call, Microseconds instant) {
  const int digits = call.type().scale;
  const DateTime moment = DateTime::from_epoch(truncate_fraction(instant, digits)).value_or(DateTime{});
  if (call.type().kind == Kind::date) return Value::date(moment);
  return call.type().kind == Kind::time ? Value::time(moment.time_of_day, digits) : Value::datetime(moment, digits);
}

Microseconds start_of_statement(const Call& call) {
  call.context().session.running.statement.inputs.uses_microseconds |= call.type().scale > 0;
  return call.conversion().now;
}

Value local_now(const Call& call) { return reading(call, call.context().zone().to_local(start_of_statement(call))); }
Value utc_now(const Call& call) { return reading(call, start_of_statement(call)); }
/// Unlike NOW(), this reads the server's own clock, not the time that came with the statement.
Value sysdate(const Call& call) {
  if (call.context().server.globals.is_on(Variable::sysdate_is_now)) return local_now(call);

  return reading(call, call.context().zone().to_local(++call.context().server.clock));
}

Value sleep(const Call& call) {
  constexpr double longest = 1e8;
  if (call[0].is_null() || call.real(0) < 0) fail(ErrorCode::wrong_arguments, "Incorrect arguments to sleep.");
  const Session& session = call.context().session;
  if (call.context().server.served && !session.is_applier && session.running.journal.is_open)
    return wait_for_time(call);
  const auto duration = static_cast<Microseconds>(std::min(call.real(0), longest) * one_second);
  if (!DateTime::from_epoch(call.context().server.clock + duration)) not_modelled("sleeping past the year 9999");
  call.context().server.clock += duration;
  call.context().session.running.slept += duration;
  return Value::integer(0);
}

RandomState generator_of(const Session& session) {
  return {session.settings.number(Variable::rand_seed1), session.settings.number(Variable::rand_seed2)};
}

/// The seeds are logged with any statement that names RAND(), whether or not a row calls it.
Type random_type(const Signature& call) {
  std::optional<RandomState>& seeds = call.context.session.running.statement.inputs.random;
  if (call.arguments.empty() && !seeds) seeds = generator_of(call.context.session);
  return Type::real();
}

Value random_number(const Call& call) {
  Session& session = call.context().session;
  if (call.size() == 1) {
    RandomState fresh = RandomState::seeded(static_cast<std::uint32_t>(call[0].is_null() ? 0 : call.integer(0)));
    if (call.node().arguments[0].sources != 0) return Value::real(fresh.next());
    auto& generators = session.running.statement.seeded_generators;
    const auto& identity = call.node().as<Node::BuiltIn>()->identity;
    auto own = std::ranges::find_if(generators, [&identity](const auto& entry) { return entry.first == identity; });
    if (own == generators.end()) own = generators.emplace(own, identity, fresh);
    return Value::real(own->second.next());
  }
  RandomState state = generator_of(session);
  const double number = state.next();
  session.settings.set(Variable::rand_seed1, state.seed1);
  session.settings.set(Variable::rand_seed2, state.seed2);
  return Value::real(number);
}

/// A version 1 UUID: the server's time and node. The counter keeps them apart within one tick.
Value uuid(const Call& call) {
  constexpr std::uint64_t ticks_before_1970 = 0x01B21DD213814000;
  Instance& server = call.context().server;
  const std::uint64_t ticks =
      static_cast<std::uint64_t>(server.clock) * 10 + ticks_before_1970 + ++server.identifiers_issued;
  return call.result(fmt::format("{:08x}-{:04x}-1{:03x}-8000-0242{:08x}", ticks & 0xFFFFFFFFU, (ticks >> 32U) & 0xFFFFU,
                                 (ticks >> 48U) & 0xFFFU, server.node));
}

Value sys_guid(const Call& call) {
  std::string digits = uuid(call).to_string();
  std::erase(digits, '-');
  return call.result(digits);
}

Value uuid_short(const Call& call) {
  constexpr std::uint64_t started_at = 1'700'000'000;
  Instance& server = call.context().server;
  const std::uint64_t id = server.globals.as<std::uint64_t>(Variable::server_id) & 255U;
  return Value::unsigned_integer((id << 56U) + ((started_at + server.node) << 24U) + server.identifiers_issued++);
}

Value random_bytes(const Call& call) {
  if (call.integer(0) < 1 || call.integer(0) > 1024)
    fail(ErrorCode::value_out_of_range, "length value is out of range in 'random_bytes'");
  std::string bytes(static_cast<std::size_t>(call.integer(0)), '\0');
  for (char& byte : bytes) byte = static_cast<char>(static_cast<int>(call.context().server.entropy.next() * 256));
  return call.result(bytes);
}

Value last_insert_id(const Call& call) {
  Session& session = call.context().session;
  if (call.size() == 1) {
    Value given = cast(call[0], call.type(), call.context());
    session.settings.set(Variable::last_insert_id, static_cast<std::int64_t>(given.is_null() ? 0 : given.as_integer()));
    if (!session.in_substatement())
      session.running.result.insert_id = session.settings.as<std::uint64_t>(Variable::last_insert_id);
    return given;
  }
  const auto id = session.settings.as<std::uint64_t>(Variable::last_insert_id);
  if (!session.running.statement.inputs.last_insert_id) session.running.statement.inputs.last_insert_id = id;
  return Value::unsigned_integer(id);
}

Value assign_variable(const Call& call) {
  Value value = call.evaluate_argument(1);
  write_user_variable(call.context().session, call.node().arguments[0].as<Node::UserVariableRead>()->name, value);
  return value;
}

/// An applier has no client and runs without an account.
Value user(const Call& call) {
  const Session& session = call.context().session;
  return call.result(session.is_applier ? "" : (session.login ? session.login->account.user : "root") + "@localhost");
}

Value current_user(const Call& call) {
  const Session& session = call.context().session;
  for (auto running = session.running.activations.rbegin(); running != session.running.activations.rend(); ++running) {
    const Routine& routine = *running->routine;
    if (!routine.runs_as_invoker) return call.result(routine.definer.user + '@' + routine.definer.host);
  }
  if (session.login) return call.result(session.login->account.user + '@' + session.login->account.host);
  return call.result(session.is_applier ? "skip-grants user@skip-grants host" : "root@localhost");
}

Value database(const Call& call) {
  const std::string& name = call.context().session.database;
  return name.empty() ? Value{} : call.result(name);
}

template <std::uint64_t Length>
Type system_text(const Signature& /*call*/) {
  return Type::text({Collation::utf8mb3_general_ci, Derivation::system}, Length);
}

using enum Passing;
using enum Nature;

constexpr auto session_table = std::to_array<Function>({
    {"now", 0, 1, clock_type<Kind::datetime>, local_now, strict, contextual},
    {"curdate", 0, 0, yields::date, local_now, strict, contextual},
    {"curtime", 0, 1, clock_type<Kind::time>, local_now, strict, contextual},
    {"utc_timestamp", 0, 1, clock_type<Kind::datetime>, utc_now, strict, contextual},
    {"utc_date", 0, 0, yields::date, utc_now, strict, contextual},
    {"utc_time", 0, 1, clock_type<Kind::time>, utc_now, strict, contextual},
    {"database", 0, 0, system_text<64>, database, strict, contextual},
    {"connection_id", 0, 0, yields::unsigned_integer,
     [](const Call& call) {
       return Value::unsigned_integer(call.context().settings().as<std::uint64_t>(Variable::pseudo_thread_id));
     },
     strict, contextual},
    {"last_insert_id", 0, 1, yields::unsigned_integer, last_insert_id, eager, contextual},
    {":=", 2, 2, [](const Signature& call) { return call[1]; }, assign_variable, lazy, stateful},
    {"sysdate", 0, 1, clock_type<Kind::datetime>, sysdate, strict, unsafe},
    {"sleep", 1, 1, yields::integer, sleep, eager, unsafe},
    {"rand", 0, 1, random_type, random_number, eager, unsafe},
    {"random_bytes", 1, 1, yields::bytes, random_bytes, strict, unsafe},
    {"uuid", 0, 0,
     [](const Signature&) {
       return Type::text({Collation::utf8mb3_general_ci, Derivation::literal}, 36);
     },
     uuid, strict, unsafe},
    {"sys_guid", 0, 0, system_text<32>, sys_guid, strict, unsafe},
    {"uuid_short", 0, 0, yields::unsigned_integer, uuid_short, strict, unsafe},
    {"user", 0, 0, system_text<288>, user, strict, unsafe},
    {"current_user", 0, 0, system_text<288>, current_user, strict, unsafe},
    {"version", 0, 0, system_text<32>,
     [](const Call& call) { return call.result(call.context().server.policy.value(Rule::server_version)); }, strict,
     unsafe},
    {"found_rows", 0, 0, yields::integer,
     [](const Call& call) { return Value::unsigned_integer(call.context().session.found_rows); }, strict, unsafe},
    {"row_count", 0, 0, yields::integer,
     [](const Call& call) { return Value::integer(call.context().session.row_count); }, strict, unsafe},
    // A simulated server has no files, and a file that cannot be read gives NULL.
    {"load_file", 1, 1, yields::bytes, [](const Call&) { return Value{}; }, strict, unsafe},
});

}  // namespace

std::span<const Function> session_functions() { return session_table; }

}  // namespace replsim
