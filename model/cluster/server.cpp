#include "model/cluster/server.hpp"

#include "model/base/text.hpp"
#include "model/exec/statement.hpp"
#include "model/replication/applier.hpp"

namespace replsim {
namespace {

class ServerHost final : public Host {
 public:
  explicit ServerHost(Server& server) : server_(server) {}

  void control_replica(const sql::ControlReplica& control) override {
    if (server_.channels.empty() && control.start)
      fail(ErrorCode::not_a_replica, "The server is not configured as replica");
    for (Channel& channel : server_.channels) {
      if (control.receiver) channel.receiving = control.start;
      channel.connected = channel.connected && channel.receiving;
      if (control.applier && control.start && !channel.applying) start_applier(channel, server_.instance);
      if (control.applier) channel.applying = control.start;
    }
  }

  bool is_applying() const override { return std::ranges::any_of(server_.channels, &Channel::applying); }
  std::string executed_gtids() const override { return server_.binlog.executed.to_string(); }
  std::string purged_gtids() const override { return server_.binlog.purged.to_string(); }

  /// With a leading +, the set is added; without, it must include what is purged already.
  void set_purged_gtids(std::string_view text) override {
    Binlog& binlog = server_.binlog;
    const bool adds = trim(text).starts_with('+');
    const std::optional<GtidSet> set = GtidSet::parse(trim(text).substr(adds ? 1 : 0));
    if (!set) not_modelled(fmt::format("the GTID set '{}'", text));
    const bool drops_some = !adds && !binlog.purged.without(*set).to_string().empty();
    if (drops_some || set->intersects(adds ? binlog.executed : binlog.executed.without(binlog.purged))) {
      fail(ErrorCode::gtid_purged_overlap,
           "@@GLOBAL.GTID_PURGED cannot be changed: the new set must extend it and not overlap with gtid_executed");
    }
    binlog.purged.add(*set);
    binlog.executed.add(*set);
  }

 private:
  Server& server_;
};

template <typename Work>
void with_context(Server& server, Connection& connection, StepId step, Work work) {
  Logger logger(server.instance, connection.session, connection.log, server.binlog);
  ServerHost host(server);
  Context context{server.instance, connection.session, server.instance.store.transaction(connection.session.id), logger,
                  host};
  start_step(connection.session, {step});
  work(context);
}

Session new_session(Server& server) {
  constexpr double seed_range = 0x3FFFFFFE;
  Session session(server.next_session++, server.instance.globals);
  for (const Variable seed : {Variable::rand_seed1, Variable::rand_seed2})
    session.settings.set(seed, server.instance.entropy.next() * seed_range);
  return session;
}

}  // namespace

Server::Server(std::string name, std::uint32_t number, const Policy& policy)
    : instance{.name = std::move(name),
               .policy = policy,
               .globals = Settings(policy),
               .node = number,
               .entropy = RandomState::seeded(number * 7919)} {
  configure("server_id", std::to_string(number));
  configure("server_uuid", fmt::format("00000000-0000-0000-0000-{:012}", number));
}

void Server::configure(std::string_view option, std::string_view value) {
  const VariableInfo& variable = variable_named(option);
  if (variable.scope == VariableInfo::Scope::session)
    throw Refusal(fmt::format("{} belongs to a session, not to a server", option), {}, "use SET");
  if (variable.name == "server_uuid" && !is_uuid(value)) throw Refusal(fmt::format("'{}' is not a UUID", value));
  if (variable.name == "replica_skip_errors") {
    for (const std::string_view item : split(value, ',')) {
      if (!parse_integer(trim(item)) && !is_one_of(trim(item), {"off", "all", "ddl_exist_errors"}))
        throw Refusal(fmt::format("'{}' is not an error number", item));
    }
  }
  try {
    instance.globals.configure(variable, value);
  } catch (const SqlError& error) {
    const bool has_list =
        variable.domain == VariableInfo::Domain::choice || variable.domain == VariableInfo::Domain::flags;
    throw Refusal(error.what(), {}, has_list ? fmt::format("it takes {}", variable.choices) : "");
  }
}

void Server::boot() {
  Settings& globals = instance.globals;
  if (globals.is_on(Variable::gtid_mode)) globals.set(Variable::enforce_gtid_consistency, 1);
  instance.uuid = lower(globals.text("server_uuid"));
  instance.store.edit_catalog().databases["test"].collation = globals.as<Collation>(Variable::collation_server);
}

Connection& Server::connection(std::string_view name) {
  if (const auto found = connections.find(name); found != connections.end()) return found->second;
  Session session = new_session(*this);
  if (instance.store.catalog().find_database("test") != nullptr) session.database = "test";
  return connections.emplace(name, Connection{std::move(session)}).first->second;
}

Outcome Server::execute(std::string_view connection_name, sql::StatementPtr statement, StepId step) {
  Connection& client = connection(connection_name);
  Outcome outcome;
  with_context(*this, client, step, [&](Context& context) {
    client.running.push(statement_frame(std::move(statement)));
    outcome.error = client.running.run(context).value_or(Condition{});
  });
  outcome.warnings = client.session.diagnostics.warnings;
  outcome.notes = std::move(client.session.notes);
  if (outcome.error.code == ErrorCode::none) outcome.result = std::move(client.session.result);
  return outcome;
}

void Server::disconnect(std::string_view connection_name, StepId step) {
  const auto found = connections.find(connection_name);
  if (found == connections.end()) return;
  with_context(*this, found->second, step, close_session);
  instance.store.forget_session(found->second.session.id);
  connections.erase(found);
}

Channel& Server::add_channel(std::string name, ServerId source) {
  Channel& channel =
      channels.emplace_back(Channel{.name = std::move(name), .source = source, .session = new_session(*this)});
  start_applier(channel, instance);
  return channel;
}

void Server::apply(std::size_t channel) {
  ServerHost host(*this);
  apply_next_group(channels[channel], instance, binlog, host);
}

}  // namespace replsim
