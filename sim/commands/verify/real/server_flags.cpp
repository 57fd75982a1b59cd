#include "sim/commands/verify/real/server_flags.hpp"

#include "model/base/text.hpp"
#include "model/exec/variable_table.hpp"
#include "sim/scenario/rewording.hpp"

namespace replsim::real {
namespace {

/// Builds differ in their character set, and the others are not the model's by default.
bool is_always_given(std::string_view name) {
  return is_one_of(name, {"server_id", "character_set_server", "collation_server", "log_replica_updates"});
}

/// `launch` and `flags_for` give these in a way of their own.
bool is_given_apart(std::string_view name) {
  return is_one_of(name,
                   {"binlog_format", "server_uuid", "log_bin", "log_bin_basename", "time_zone", "storage_engine"});
}

/// The variables whose values the server must be told.
std::vector<const VariableInfo*> chosen_variables(const Configuration& configuration) {
  const Settings usual(configuration.policy);
  std::vector<const VariableInfo*> chosen;
  for (const VariableInfo& variable : modelled_variables()) {
    if (variable.id == Variable::none || variable.scope == VariableInfo::Scope::session) continue;
    if (variable.domain == VariableInfo::Domain::days &&
        has_variable(configuration.policy, "binlog_expire_logs_seconds"))
      continue;
    if (configuration.options.number(variable.id) != usual.number(variable.id) || is_always_given(variable.name))
      chosen.push_back(&variable);
  }
  for (const std::string& name : configuration.options.named_settings()) chosen.push_back(&variable_named(name));
  std::erase_if(chosen, [&](const VariableInfo* one) {
    return is_given_apart(one->name) || !in_release(*one, configuration.policy);
  });
  return chosen;
}

}  // namespace

std::vector<std::string> settings_for(const Configuration& configuration) {
  std::vector<std::string> statements;
  for (const VariableInfo* variable : chosen_variables(configuration)) {
    const Inventory::Variable own = *in_release(*variable, configuration.policy);
    if (!own.is_option)
      statements.push_back(
          fmt::format("SET GLOBAL {} = {}", own.name, configuration.options.read(*variable).to_literal()));
  }
  return statements;
}

std::vector<std::string> flags_for(const Configuration& configuration, const Installation& server) {
  const Settings& options = configuration.options;
  const bool is_mariadb = server.release().is_mariadb;
  const std::filesystem::path log = options.text("log_bin_basename");
  std::vector<std::string> flags{options.is_on(Variable::log_bin) ? "--log-bin=" + log.filename().string()
                                                                  : "--skip-log-bin"};
  if (is_mariadb) flags.emplace_back("--plugin-load-add=ha_blackhole");
  // Workers then show their position at once. The scenario's own value comes later, and so wins.
  if (!is_mariadb)
    flags.emplace_back(server.has_only_new_words() ? "--replica-checkpoint-period=1" : "--slave-checkpoint-period=1");
  if (options.gtid_mode() == GtidMode::on && options.number(Variable::enforce_gtid_consistency) != 1)
    flags.emplace_back("--enforce-gtid-consistency=ON");
  if (!is_mariadb && (options.is_on(Variable::semi_sync_source) || options.is_on(Variable::semi_sync_replica)))
    flags.emplace_back(has_old_plugins(server.policy()) ? "--plugin-load-add=semisync_master.so;semisync_slave.so"
                                                        : "--plugin-load-add=semisync_source.so;semisync_replica.so");
  for (const VariableInfo* variable : chosen_variables(configuration)) {
    const Inventory::Variable own = *in_release(*variable, configuration.policy);
    if (variable->domain == VariableInfo::Domain::environment)
      throw Refusal(
          fmt::format("verify does not give its servers {}, which could take them out of their own folder and port",
                      variable->name),
          {}, "leave it out: it changes no outcome");
    if (!own.is_option) continue;
    const std::string value = options.read(*variable).to_string();
    const bool is_list = variable->domain == VariableInfo::Domain::list;

    const std::string name = !variable->name.starts_with("rpl_semi_sync") ? std::string(own.name)
                             : has_old_plugins(server.policy())           ? old_name(variable->name)
                                                                          : std::string(variable->name);
    for (const std::string_view one : is_list ? split(value, ',') : std::vector<std::string_view>{value}) {
      const std::size_t colon = is_list && is_mariadb ? one.find(':') : std::string_view::npos;
      flags.push_back(colon == std::string_view::npos
                          ? fmt::format("--{}={}", name, one)
                          : fmt::format("--{}.{}={}", one.substr(0, colon), name, one.substr(colon + 1)));
    }
  }
  if (!options.is_on(Variable::log_bin)) flags.emplace_back("--log_slave_updates=0");
  return flags;
}

}  // namespace replsim::real
