// What changes in a world once its servers are served over the protocol.
#include <algorithm>

#include "model/cluster/processes.hpp"
#include "model/cluster/world.hpp"
#include "model/exec/variable_table.hpp"

namespace replsim {

void Server::show_address() {
  const auto show = [this](std::string_view name, const Value& value) {
    if (has_variable(instance.policy, name)) instance.globals.write(variable_named(name), value);
  };
  for (const std::string_view name : {"port", "report_port"}) show(name, Value::integer(instance.served->port));
  for (const std::string_view name : {"report_host", "bind_address"}) show(name, Value::system_text(Served::host));
  show("version_comment", Value::system_text("replsim " + instance.name));
  // It has no socket and no files, and a tool that looks for them must not find another server's.
  show("socket", Value::system_text(""));
  show("datadir", Value::system_text(fmt::format("/nonexistent/{}/", instance.name)));
}

void Server::abandon_applier(Channel& channel, std::size_t entry, Condition error) {
  for (const Worker& worker : channel.applier.workers) {
    instance.store.roll_back(instance.store.transaction(worker.session.id));
    std::erase_if(binlog.owned, [&worker](const auto& owned) { return owned.second == worker.session.id; });
  }
  set_workers(channel.applier, 0);
  set_workers(channel.applier, 1);
  for (RelayEntry& one : channel.relay_log) one.worker.reset();
  channel.applier.running = false;
  const GroupPtr group = entry < channel.relay_log.size() ? channel.relay_log[entry].group : nullptr;
  channel.applier.stop = {.error = std::move(error),
                          .group = group ? group : std::make_shared<const Group>(),
                          .origin = group ? channel.relay_log[entry].origin : GroupRef{}};
}

void World::serve(std::span<const std::uint16_t> ports, const std::string& root_password) {
  for (ServerId id = 0; id < server_count(); ++id) {
    Server& host = edit(id);
    host.instance.served = {ports[id], root_password,
                            host.instance.store.catalog().accounts.at(AccountName::root()).hash};
    host.show_address();
    for (Channel& channel : host.channels) {  // of a saved session that is served again
      if (!channel.is_astray) channel.host.clear();
      channel.password.reset();
    }
  }
  assign_roles();
}

void World::log_in(ClientRef client, const LoginRequest& request) {
  Server& host = edit(client.server);
  check_login(host, request);
  Session session = request.id ? host.new_session(*request.id) : host.new_session();
  session.login =
      std::make_shared<const Login>(Login{find_login_account(host.instance, request.user)->first, request.port});
  if (session.login->account != AccountName::root()) session.invoker = {session.login, &session.login->account};
  session.database = request.database;
  for (const Variable variable :
       {Variable::character_set_client, Variable::character_set_results, Variable::collation_connection})
    session.settings.set(variable,
                         request.collation.value_or(host.instance.globals.as<Collation>(Variable::collation_server)));
  host.connections.emplace(client.connection, Connection{.session = std::move(session), .state_since = clock_});
}

std::optional<ServerId> World::server_at(std::string_view host, std::uint32_t port) const {
  if (const auto named = names_->find(lower(host)); named != names_->end()) return named->second;
  for (ServerId id = 0; is_served() && is_one_of(host, {Served::host, "localhost"}) && id < server_count(); ++id) {
    if (server(id).instance.served->port == port) return id;
  }
  return std::nullopt;
}

std::vector<ConnectedReplica> World::followers_of(ServerId id) const {
  std::vector<ConnectedReplica> followers;
  for (const Cow<Server>& replica : servers_) {
    const Instance& own = replica->instance;
    for (const Channel& channel : replica->channels) {
      if (channel.source != id || !channel.receiver.dump_thread) continue;
      const Address address = address_of(own);
      followers.push_back({dump_thread_id(replica->id), channel.user,
                           own.globals.as<std::uint32_t>(Variable::server_id), address.host, address.port, own.uuid,
                           true, true, channel.positioning == sql::Positioning::auto_position,
                           channel.receiver.acknowledges});
    }
  }
  return followers;
}

}  // namespace replsim
