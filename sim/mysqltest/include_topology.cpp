// The includes that set up, change and end a topology, and that stop and start its servers.
#include <algorithm>

#include "model/base/text.hpp"
#include "sim/mysqltest/include_actions.hpp"
#include "sim/mysqltest/standard_includes.hpp"

namespace replsim::mysqltest {
namespace {

bool has_domains(const TestDriver& test) { return test.policy().is_on(Rule::domain_gtids); }

ServerId server_numbered(const TestDriver& test, std::size_t number) {
  if (number < 1 || number > test.fleet.world().server_count())
    throw Refusal(fmt::format("the test has no server {}", number), {}, "its .cnf needs a [mysqld.N] group for each");
  return static_cast<ServerId>(number - 1);
}

ServerId server_in(const TestDriver& test, std::string_view variable) {
  return server_numbered(test, static_cast<std::size_t>(parse_integer(test.variables.text(variable)).value_or(0)));
}

ServerId server_count(const TestDriver& test) {
  if (!test.variables.is_true("rpl_inited"))
    throw Refusal("replication has not been set up", {}, "source include/master-slave.inc first");
  return server_in(test, "rpl_server_count") + 1;
}

void on_each_server(TestDriver& test, const std::function<void(ServerId)>& action) {
  for (ServerId id = server_count(test); id-- > 0;) on_connection(test, server_name(id), [&] { action(id); });
}

void on_each_replica(TestDriver& test, const std::function<void()>& action) {
  on_each_server(test, [&](ServerId id) {
    if (test.sources.contains(id)) action();
  });
}

/// $rpl_master_log_file and $rpl_master_log_pos are lists such as "2:master-bin.000002,3:slave-bin.000001".
std::string entry_for(const TestDriver& test, std::string_view variable, ServerId replica) {
  const std::string start = fmt::format("{}:", replica + 1);
  for (const std::string_view entry : split(test.variables.text(variable), ',')) {
    if (trim(entry).starts_with(start)) return std::string(trim(entry).substr(start.size()));
  }
  return {};
}

void point_at(TestDriver& test, ServerId replica, ServerId source) {
  std::string file = entry_for(test, "rpl_master_log_file", replica);
  const std::string position = entry_for(test, "rpl_master_log_pos", replica);
  const bool has_gtids = has_domains(test) || test.variables.is_true("use_gtids");
  if (file.empty() && !has_gtids) on_connection(test, server_name(source), [&] { file = test.log_end().file; });
  std::string place = file.empty() ? "" : fmt::format(", MASTER_LOG_FILE = {}", quote_string(file));
  if (!position.empty()) place += ", MASTER_LOG_POS = " + position;
  if (place.empty() && !has_domains(test)) place = ", MASTER_AUTO_POSITION = 1";
  test.require(test.in_dialect(
      fmt::format("CHANGE MASTER TO MASTER_HOST = '{}', MASTER_USER = 'root', MASTER_CONNECT_RETRY = 1{}",
                  server_name(source), place)));
}

void reset_log(TestDriver& test, ServerId server) {
  if (!test.fleet.world().server(server).binlog.files.empty()) test.require(test.in_dialect("RESET MASTER"));
}

void sync_replica(TestDriver& test, ServerId replica) {
  LogPlace place;
  on_connection(test, server_name(test.sources.at(replica)), [&] { place = test.log_end(); });
  on_connection(test, server_name(replica), [&] {
    if (!test.variables.is_true("rpl_only_running_threads")) return test.sync_with(place);
    const bool receives = replica_status(test, "Slave_IO_Running").text != "No";
    if (receives) wait_for_receiver(test, place);
    if (replica_status(test, "Slave_SQL_Running").text == "Yes") sync_applier_with_receiver(test);
  });
}

}  // namespace

void on_connection(TestDriver& test, const std::string& name, const std::function<void()>& action) {
  const std::string before = test.connections.current();
  test.connections.select(name);
  action();
  if (test.connections.has(before)) test.connections.select(before);
}

std::vector<std::vector<std::size_t>> parse_topology(std::string_view text, bool is_lenient) {
  std::vector<std::vector<std::size_t>> chains;
  for (const std::string_view chain : trim(text) == "none" ? std::vector<std::string_view>{} : split(text, ',')) {
    std::vector<std::size_t>& numbers = chains.emplace_back();
    for (const std::string_view part : split(chain, '>')) {
      const std::int64_t number = parse_integer(trim(part.substr(0, part.find('-')))).value_or(0);
      if (number > 0) numbers.push_back(static_cast<std::size_t>(number));
      if (number < 1 && !is_lenient)
        throw Refusal(fmt::format("'{}' is not a topology", text), {}, "write it as 1->2->3, 1->4");
    }
  }
  return chains;
}

void change_topology(TestDriver& test) {
  const std::map<ServerId, ServerId> before = std::exchange(test.sources, {});
  for (const std::vector<std::size_t>& chain : parse_topology(test.variables.text("rpl_topology"))) {
    for (std::size_t at = 1; at < chain.size(); ++at) {
      if (!test.sources.emplace(server_numbered(test, chain[at]), server_numbered(test, chain[at - 1])).second)
        not_modelled(fmt::format("a topology in which server {} has two sources", chain[at]));
    }
  }
  if (test.variables.is_true("rpl_skip_change_master")) return;
  on_each_replica(test, [&] {
    const ServerId replica = test.connections.server();
    if (!before.contains(replica) || before.at(replica) != test.sources.at(replica))
      point_at(test, replica, test.sources.at(replica));
  });
}

void init_topology(TestDriver& test) {
  std::size_t count = 1;
  for (const std::vector<std::size_t>& chain : parse_topology(test.variables.text("rpl_topology")))
    count = std::max(count, std::ranges::max(chain));
  test.variables.set("rpl_server_count", test.variables.text_or("rpl_server_count", std::to_string(count)));
  test.variables.set("rpl_inited", "1");
  for (ServerId id = server_count(test); id-- > 0;) {
    test.connections.connect(server_name(id), {id});
    if (!has_domains(test)) test.connections.connect(server_name(id) + "_1", {id});
    if (test.variables.is_true("rpl_skip_reset_master_and_slave")) continue;
    reset_log(test, id);
    if (has_domains(test)) test.require("SET GLOBAL gtid_slave_pos = ''");
    if (!test.fleet.world().server(id).channels.empty()) test.require(test.in_dialect("RESET SLAVE"));
  }
  const Settings& first = test.fleet.world().server(0).instance.globals;
  if (first.gtid_mode() == GtidMode::on && test.variables.text("use_gtids").empty())
    test.variables.set("use_gtids", "1");
  test.sources.clear();
  change_topology(test);
  if (!test.variables.is_true("rpl_skip_start_slave")) start_all_replicas(test);
  test.connections.select(server_name(0));
}

void init_source_and_replica(TestDriver& test) {
  test.variables.set("rpl_topology", "1->2");
  init_topology(test);
  for (const char* name : {"slave1", "slave"}) test.connections.connect(name, {1});
  for (const char* name : {"master1", "master"}) test.connections.connect(name, {0});
}

void end_topology(TestDriver& test) {
  on_each_server(test, [&test](ServerId id) {
    if (!test.fleet.world().server(id).channels.empty()) check_replica_has_no_error(test);
  });
  if (!test.variables.is_true("rpl_skip_sync")) sync_all(test);
  stop_all_replicas(test);
  for (ServerId id = server_count(test); id-- > 0;) {
    test.connections.disconnect(server_name(id));
    if (test.connections.has(server_name(id) + "_1")) test.connections.disconnect(server_name(id) + "_1");
  }
  test.sources.clear();
  test.variables.set("rpl_inited", "0");
  if (test.connections.has("default")) test.connections.select("default");
}

/// Replication takes no time here, so one round is enough, whatever the topology.
void sync_all(TestDriver& test) {
  for (ServerId id = 0; id < server_count(test); ++id) {
    if (test.sources.contains(id)) sync_replica(test, id);
  }
}

void reset_all(TestDriver& test) {
  sync_all(test);
  stop_all_replicas(test);
  on_each_server(test, [&test](ServerId id) {
    reset_log(test, id);
    if (test.sources.contains(id)) reset_replica(test);
  });
  if (!test.variables.is_true("rpl_no_start_slave")) start_all_replicas(test);
}

void start_all_replicas(TestDriver& test) {
  on_each_replica(test, [&test] { start_threads(test, Threads::both); });
}

void stop_all_replicas(TestDriver& test) {
  on_each_replica(test, [&test] { stop_threads(test, Threads::both); });
}

void connect_to_server(TestDriver& test) {
  const std::string name = test.variables.text("rpl_connection_name");
  on_connection(test, test.connections.current(),
                [&] { test.connections.connect(name, {server_in(test, "rpl_server_number")}); });
}

void stop_numbered_server(TestDriver& test) {
  const ServerId server = server_in(test, "rpl_server_number");
  const bool crashes = test.variables.is_true("rpl_force_stop");
  test.fleet.direct(fmt::format("{} {}", crashes ? ".crash" : ".stop", server_name(server)));
}

void reconnect_numbered_server(TestDriver& test) {
  const ServerId server = server_in(test, "rpl_server_number");
  for (const std::string& name :
       {std::string("default"), std::string("master"), std::string("master1"), std::string("slave"),
        std::string("slave1"), server_name(server), server_name(server) + "_1"}) {
    if (test.connections.has(name)) test.connections.revive(name);
  }
}

void start_numbered_server(TestDriver& test) {
  const ServerId server = server_in(test, "rpl_server_number");
  if (!test.fleet.world().server(server).is_running)
    test.start_server(server, test.variables.text("rpl_server_parameters"));
  reconnect_numbered_server(test);
}

void stop_own_server(TestDriver& test, bool crashes) {
  crashes = crashes || test.variables.text("shutdown_timeout") == "0";
  test.fleet.direct(fmt::format("{} {}", crashes ? ".crash" : ".stop", server_name(test.connections.server())));
  if (crashes) test.output.add_uncompared({}, "the messages of includes");
}

/// MySQL's $restart_parameters begin with "restart:", and MariaDB's do not.
void start_own_server(TestDriver& test) {
  const std::string_view parameters = test.variables.text("restart_parameters");
  test.start_server(test.connections.server(), parameters.substr(std::min(parameters.find("--"), parameters.size())));
  test.connections.revive(test.connections.current());
}

}  // namespace replsim::mysqltest
