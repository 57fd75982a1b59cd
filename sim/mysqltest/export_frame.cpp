// What an exported test does before its first step and after its last.
#include <algorithm>

#include "model/base/text.hpp"
#include "model/exec/system/mysql_tables.hpp"
#include "model/policy/rules.hpp"
#include "sim/mysqltest/scenario_export.hpp"
#include "sim/mysqltest/test_setup.hpp"
#include "sim/runner/server_setup.hpp"

namespace replsim::mysqltest {
namespace {

/// MariaDB's driver starts a server without its optional plugins, unless an include asks for them. One too many does no
/// harm.
std::vector<std::string> plugin_includes(const Scenario& scenario) {
  std::vector<std::string> includes;
  for (const auto& [word, include] :
       {std::pair{"partition", "have_partition"}, {"blackhole", "have_blackhole"}, {"seq_", "have_sequence"}}) {
    const auto has_word = [wanted = word](const Step& step) {
      return lower(step.text).find(wanted) != std::string::npos;
    };
    if (std::ranges::any_of(scenario.steps, has_word)) includes.emplace_back(include);
  }
  return includes;
}

bool is_plain_link(const Step& step, const Policy& policy) {
  const auto* link = directive_of<Replicate>(step);
  return link != nullptr && link->channel.empty() && !(link->by_file && policy.is_on(Rule::domain_gtids));
}

/// The name of a table, as diff_tables.inc can take it.
std::string plain_table(const Finding& finding) {
  if (!std::ranges::all_of(finding.table, [](char c) { return is_letter(c) || is_digit(c) || c == '_' || c == '.'; }))
    throw Refusal(fmt::format("diff_tables.inc cannot compare a table named {}", finding.table));
  return finding.table;
}

}  // namespace

ScenarioExport::ScenarioExport(const Scenario& scenario, const Overrides& overrides, const RunReport& report)
    : scenario_(scenario),
      overrides_(overrides),
      report_(report),
      run_(scenario, overrides),
      policy_(run_.world().server(0).instance.policy),
      format_(run_.world().server(0).instance.globals.text("binlog_format")),
      text_(policy_) {}

std::string ScenarioExport::write() && {
  std::optional<StepId> blamed;
  try {
    write_heading();
    for (StepId id = write_topology(); id < scenario_.steps.size(); ++id) write_step(*(blamed = id));
    blamed = waiting_.empty() ? std::nullopt : std::optional(waiting_.begin()->first);
    if (blamed) throw Refusal("this statement is still waiting at the end");
    while (!open_.empty()) close(open_.front().first);
    run_.finish();
    catch_up();
    write_checks();
    write_cleanup();
  } catch (const Refusal& refusal) {
    const Refusal named(fmt::format("cannot be written as a test: {}", refusal.what()), {}, refusal.hint());
    throw PlacedRefusal(named, blamed ? scenario_.place_of(*blamed) : Place{report_.file});
  }
  return text_.text();
}

void ScenarioExport::write_heading() {
  for (ServerId id = 0; id < run_.world().server_count(); ++id) {
    if (run_.world().server(id).instance.policy.profile() != policy_.profile())
      throw Refusal("its servers are of different releases");
  }
  if (!report_.title.empty()) text_.comment(report_.title);
  text_.comment(fmt::format("Written by replsim, whose model of {} says: {}", policy_.profile(), report_.verdict()));
  const Policy release = Policy::named(policy_.profile());
  for (const RuleInfo& rule : all_rules()) {
    if (policy_.value(rule.id) != release.value(rule.id))
      text_.comment(
          fmt::format("The model had the rule {}={}, which that release does not.", rule.name, policy_.value(rule.id)));
  }
  text_.line("");
  if (!Release::of(policy_).says_source()) text_.source("have_innodb");
  if (Release::of(policy_).is_mariadb) {
    for (const std::string& include : plugin_includes(scenario_)) text_.source(include);
  }
  text_.source("have_binlog_format_" + lower(format_));
}

/// The links that open the scenario become the topology. Gives the first step after them.
StepId ScenarioExport::write_topology() {
  std::vector<std::string> chains;
  StepId id = 0;
  for (; id < scenario_.steps.size() && is_plain_link(scenario_.steps[id], policy_); ++id) {
    std::vector<std::string> numbers;
    for (const std::string_view server : directive_of<Replicate>(scenario_.steps[id])->chain)
      numbers.push_back(std::to_string(scenario_.server_named(server) + 1));
    chains.push_back(join(numbers, "->"));
    run_.pass(id);
  }
  const World& world = run_.world();
  has_pair_connections_ = world.server_count() == 2 && chains == std::vector<std::string>{"1->2"};
  text_.let("rpl_skip_start_slave", "1");
  if (!has_pair_connections_) {
    text_.let("rpl_server_count", std::to_string(world.server_count()));
    text_.let("rpl_topology", chains.empty() ? "none" : join(chains, ","));
  }
  text_.source(has_pair_connections_ ? "master-slave" : "rpl_init");
  for (ServerId server = 0; server < world.server_count(); ++server) configure(server);
  for (ServerId server = 0; server < world.server_count(); ++server) {
    if (world.is_root(server)) continue;
    if (world.server(server).channels.front().positioning == sql::Positioning::auto_position)
      administer(server, "CHANGE MASTER TO MASTER_AUTO_POSITION = 1");
    text_.use(server_name(server));
    text_.source("start_slave");
  }
  text_.line("");
  return id;
}

void ScenarioExport::configure(ServerId server) {
  const Configuration wanted = configuration_of(scenario_, overrides_, server);
  std::vector<ChangedOption> changes = changed_options(wanted, server, format_);
  std::erase_if(changes,
                [](const ChangedOption& change) { return modern_spelling(change.name) == "skip_replica_start"; });
  // That a server would log what it applies does not matter if it never follows another.
  const bool follows = !report_.world.is_root(server) || report_.world.server(server).link_changes > 0;
  const auto needs_restart = [follows](const ChangedOption& change) {
    return change.needs_restart && (follows || modern_spelling(change.name) != "log_replica_updates");
  };
  text_.line("");
  text_.comment(fmt::format("{} is {}.", server_name(server), scenario_.servers[server].name));
  text_.use(server_name(server));
  if (std::ranges::any_of(changes, needs_restart)) {
    choose_server(server);
    text_.source("rpl_stop_server");
    start_server(server, std::array{Option{"skip_slave_start", "ON"}});
  } else {
    for (const ChangedOption& change : changes) {
      if (!change.needs_restart) text_.statement(fmt::format("SET GLOBAL {} = {}", change.name, change.wanted));
    }
  }
  if (std::ranges::count(changes, "collation_server", &ChangedOption::name) == 0) return;
  text_.statement("SET sql_log_bin = 0");
  text_.statement("ALTER DATABASE test COLLATE " + wanted.options.text("collation_server"));
  text_.statement("SET sql_log_bin = 1");
}

/// The include that starts a server reconnects the connections of master-slave.inc, and so needs them.
void ScenarioExport::choose_server(ServerId server) {
  if (!std::exchange(has_pair_connections_, true)) {
    for (const auto& [name, number] : {std::pair{"master", 1U}, {"master1", 1U}, {"slave", 2U}, {"slave1", 2U}}) {
      if (number <= scenario_.servers.size())
        text_.line(fmt::format("--connect ({},127.0.0.1,root,,test,$SERVER_MYPORT_{})", name, number));
    }
    text_.note_connection({});
  }
  text_.use(server_name(server));
  text_.let("rpl_server_number", std::to_string(server + 1));
}

void ScenarioExport::start_server(ServerId server, std::span<const Option> changes) {
  std::vector<std::string> arguments;
  std::vector<std::string> statements;
  for (const ChangedOption& change :
       changed_options(configuration_of(scenario_, overrides_, server, changes), server, format_)) {
    arguments.insert(arguments.end(), change.arguments.begin(), change.arguments.end());
    if (change.arguments.empty()) statements.push_back(fmt::format("SET GLOBAL {} = {}", change.name, change.wanted));
  }
  if (std::ranges::any_of(arguments,
                          [](const std::string& word) { return word.find_first_of(" \"'") != std::string::npos; }))
    throw Refusal("a server's option has a space or a quote in it");
  text_.let("rpl_server_parameters", join(arguments, " "));
  text_.source("rpl_start_server");
  for (const std::string& statement : statements) administer(server, statement);
}

bool ScenarioExport::write_check(const Finding& finding) {
  const std::string first = server_name(scenario_.server_named(finding.servers.front()));
  const std::string last = server_name(scenario_.server_named(finding.servers.back()));
  const bool has_domains = policy_.is_on(Rule::domain_gtids);
  const bool is_of_table =
      finding.kind == FindingKind::schema_difference && finding.table.find('.') != std::string::npos;
  if (finding.kind != FindingKind::replication_stopped && finding.kind != FindingKind::divergence &&
      finding.kind != FindingKind::errant_gtid && !is_of_table)
    return false;
  text_.line("");
  text_.comment("This fails, since " + finding.summary + '.');
  if (finding.kind == FindingKind::divergence) {
    text_.let("diff_tables", fmt::format("{0}:{2}, {1}:{2}", first, last, plain_table(finding)));
    text_.source("diff_tables");
  } else if (finding.kind == FindingKind::replication_stopped) {
    text_.use(last);
    text_.source("check_slave_no_error");
  } else {
    const std::string value =
        is_of_table ? fmt::format("query_get_value(SHOW CREATE TABLE {}, Create Table, 1)", plain_table(finding))
                    : fmt::format("`SELECT @@GLOBAL.{}`", has_domains ? "gtid_binlog_state" : "gtid_executed");
    for (const std::string& server : {first, last}) {
      text_.use(server);
      text_.line(fmt::format("--let $on_{}= {}", server, value));
    }
    text_.line(
        fmt::format("if ($on_{0} != $on_{1})\n{{\n  --die {0} has $on_{0}, and {1} has $on_{1}\n}}", first, last));
  }
  return true;
}

/// Without a fault, the test checks that each replica has its source's rows.
void ScenarioExport::write_checks() {
  const Finding* unchecked = nullptr;
  bool has_checked = false;
  for (const Finding& finding : report_.findings) {
    if (!finding.is_fault || finding.is_resolved) continue;
    const bool is_written = write_check(finding);
    has_checked |= is_written;
    unchecked = is_written || unchecked != nullptr ? unchecked : &finding;
  }
  if (unchecked != nullptr && !has_checked)
    throw Refusal(
        fmt::format("no standard include can check its fault, {}: {}", name_of(unchecked->kind), unchecked->summary));
  const auto is_partial = [](const Finding& finding) {
    return finding.kind == FindingKind::filtered || finding.kind == FindingKind::behind;
  };
  if (has_checked || std::ranges::any_of(report_.findings, is_partial)) return;
  for (const auto& [source, replica] : report_.compared) {
    for (const auto& entry : report_.world.server(source).instance.store.tables()) {
      const TableSchema& table = entry.second.schema();
      if (table.temporary || table.is_sequence || is_system_database(table.name.database)) continue;
      text_.let("diff_tables", fmt::format("{0}:{2}, {1}:{2}", server_name(source), server_name(replica),
                                           plain_table({.table = table.name.qualified()})));
      text_.source("diff_tables");
    }
  }
}

void ScenarioExport::write_cleanup() {
  text_.line("");
  for (ServerId id = 0; id < report_.world.server_count(); ++id) {
    if (!report_.world.server(id).is_running) continue;
    text_.use(server_name(id));
    break;
  }
  text_.comment("The servers are not cleaned up, so the driver must start new ones.");
  text_.source("force_restart");
}

}  // namespace replsim::mysqltest
