#include "model/cluster/administration.hpp"
#include "model/cluster/world.hpp"

namespace replsim {
namespace {

/// A channel whose receiver never runs. There is one with the server's filters, and one without.
std::size_t outside_channel(Server& server, bool passes_filters) {
  const std::string name = passes_filters ? "outside, unfiltered" : "outside";
  Channel* channel = server.find_channel(name);
  if (channel == nullptr) channel = &add_channel(server, name, server.id);
  channel->least_lag = 0;
  if (!channel->applier.running) start_applier(*channel, server.instance);
  if (passes_filters) channel->applier.filter = {};
  return static_cast<std::size_t>(channel - server.channels.data());
}

}  // namespace

std::vector<UnappliedEvent> World::apply_outside(ServerId id, const OutsideGroup& outside) {
  Server& host = edit(id);
  const std::size_t at = outside_channel(host, outside.passes_filters);
  Channel& channel = host.channels[at];
  if (const std::string_view skipped = outside.tolerates_errors ? "all" : "OFF";
      host.instance.globals.text("replica_skip_errors") != skipped)
    host.instance.globals.write(variable_named("replica_skip_errors"), Value::system_text(skipped));
  host.instance.clock = outside.clock;
  host.unapplied_events = {};
  if (outside.run && channel.receiver.meets_restart(*outside.run)) {
    channel.relay_log = {{RelayEntry::Kind::source_restart}};
    host.apply(at, 0, *this);
  }
  channel.relay_log = {{RelayEntry::Kind::group, outside.group}};
  host.apply(at, 0, *this);
  if (channel.applier.is_waiting()) not_modelled("a transaction that waits for a lock of a prepared XA transaction");
  std::vector<UnappliedEvent> unapplied;
  for (std::size_t event = 0; event < host.unapplied_events.size(); ++event)
    unapplied.push_back(host.unapplied_events[event]);
  if (channel.applier.stop) unapplied.push_back(*channel.applier.stop);
  return unapplied;
}

void World::put_data(ServerId id, const Store& data) {
  Store& store = edit(id).instance.store = data;
  store.forget_sessions(true);
}

void World::put_row(ServerId id, const ObjectName& table, const Row& row) {
  constexpr SessionId own_session = 1;  // no connection has so low an id
  Store& store = edit(id).instance.store;
  const Table* found = store.find_table(table);
  if (found == nullptr || Store::find_duplicate(*found, {row.data(), row.size()})) return;
  Table& own = store.table(found->id());
  Transaction& transaction = store.transaction(own_session);
  store.write(transaction, own, {}, {{}, row, {}});
  store.commit(transaction);
}

}  // namespace replsim
