#include "sim/commands/diagnose/model_servers.hpp"

#include <algorithm>

#include "model/exec/variable_table.hpp"
#include "model/sql/parse.hpp"
#include "model/sql/scanner.hpp"
#include "reports/run/report.hpp"

namespace replsim::incident {
namespace {

void set_if_present(Configuration& configuration, const Option& option) {
  if (has_variable(configuration.policy, option.name)) configuration.set(option.name, option.value);
}

Configuration configuration_for(const GivenServer& server, ServerId id, const Overrides& overrides,
                                std::span<const std::string> filters) {
  Configuration configuration(
      id + 1, (overrides.profile ? overrides.profile->rules : server.release.policy()).with(overrides.rules));
  const std::vector<std::string> fixed{"log_replica_updates=OFF",
                                       "gtid_mode=OFF",
                                       "enforce_gtid_consistency=OFF",
                                       "log_bin_trust_function_creators=ON",
                                       "replica_parallel_workers=1",
                                       "max_allowed_packet=1G",
                                       fmt::format("server_id={}", std::max(server.server_id, 1U))};
  for (const std::span<const std::string> options :
       {std::span(fixed), std::span(server.status.applier_options), std::span(overrides.options)}) {
    for (const Option& option : parse_options(options)) set_if_present(configuration, option);
  }
  for (std::string filter : filters) {
    // Status shows each pair of replicate_rewrite_db as (from,to).
    if (filter.starts_with("replicate_rewrite_db=(")) {
      for (std::size_t at = 0; (at = filter.find('(', at)) != std::string::npos; ++at)
        filter.replace(std::min(filter.find(',', at), filter.size()), 1, "->");
      std::erase_if(filter, [](char c) { return c == '(' || c == ')'; });
    }
    if (!filter.starts_with("replicate_ignore_server_ids") && filter.find("_domain_ids") == std::string::npos)
      configuration.set(parse_option(filter).name, parse_option(filter).value);
  }
  return configuration;
}

}  // namespace

World model_servers(const GivenLink& link, const Overrides& overrides) {
  World world;
  world.add_server("source", configuration_for(*link.source, model_source, overrides, {}));
  world.add_server("replica", configuration_for(*link.replica, model_replica, overrides, link.status.filters));
  world.add_server("twin", configuration_for(*link.replica, model_twin, overrides, {}));
  return world;
}

GroupPtr playable(Group group, StepId step) {
  group.id = {};
  group.server_id = 0;
  group.ended_at = step;
  // The real servers have read its events, whatever their layout.
  group.format.has_old_row_events = false;
  for (Event& event : group.events) event.step = step;
  return std::make_shared<const Group>(std::move(group));
}

std::optional<std::string> run_statements(World& world, ServerId id, std::span<const std::string> statements) {
  const ClientRef client{id, "diagnose"};
  std::optional<std::string> failure;
  try {
    for (const std::string& text : statements) {
      const std::optional<Outcome> outcome =
          world.perform(RunStatement{client, sql::parse(sql::Text::of(text), world.dialect(client)), client_step});
      if (!outcome) world.abandon_statement(client);
      if (!outcome || outcome->error.code != ErrorCode::none)
        failure = outcome ? summary_of(*outcome) : "it waits for a lock";
      if (failure) break;
    }
  } catch (const Refusal& refusal) {
    failure = refusal.what();
  } catch (const SqlError& error) {
    failure = error.what();
  }
  world.perform(CloseConnection{client});
  return failure;
}

bool is_filtered(const Group& group, const ReplicaFilter& filter, const Store& store) {
  const auto is_kept = [&filter](const ObjectName& table) { return filter.keeps(filter.rewritten(table)); };
  return !filter.empty() && std::ranges::all_of(group.events, [&](const Event& event) {
    if (event.rows() != nullptr) return !is_kept(event.rows()->table.name());
    const std::set<ObjectName> tables = tables_named_by({.events = {event}}, store);
    return !filter.passes_database(filter.rewritten(event.query()->database)) ||
           (!tables.empty() && std::ranges::none_of(tables, is_kept));
  });
}

std::set<ObjectName> tables_named_by(const Group& group, const Store& store) {
  std::set<ObjectName> names;
  for (const Event& event : group.events) {
    if (event.rows() != nullptr) {
      if (store.find_table(event.rows()->table.name()) != nullptr) names.insert(event.rows()->table.name());
      continue;
    }
    const std::vector<sql::Lexeme> lexemes = sql::scan_code(event.query()->text.view);
    if (lexemes.empty() || lexemes.front().is_any({"ANALYZE", "OPTIMIZE", "FLUSH", "GRANT", "REVOKE"})) continue;
    std::set<std::string> words;
    for (const sql::Lexeme& word : lexemes)
      words.insert(word.kind == sql::Lexeme::Kind::string ? "" : lower(word.bare()));
    // A SELECT is logged for what its stored functions change, which it does not name.
    const bool may_change_any = lexemes.front().is("SELECT");
    for (const auto& entry : store.tables()) {
      const ObjectName& name = entry.second.schema().name;
      if (may_change_any || words.contains(lower(name.name)) ||
          (event.query()->defines_database && event.query()->database == name.database))
        names.insert(name);
    }
  }
  return names;
}

}  // namespace replsim::incident
