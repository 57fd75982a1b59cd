#include "sim/mysqltest/exported_servers.hpp"

#include <algorithm>
#include <set>

#include "model/base/text.hpp"
#include "model/exec/variable_table.hpp"
#include "sim/mysqltest/test_setup.hpp"

namespace replsim::mysqltest {
namespace {

Configuration drivers_configuration(const Policy& policy, ServerId server, std::string_view format) {
  Configuration configuration(server + 1, Policy::named(policy.profile()));
  for (const std::vector<std::string>& words : {driver_defaults(policy), driver_options(policy, server, true)}) {
    for (const Option& option : parse_options(words)) configuration.set(option.name, option.value);
  }
  configuration.set("binlog_format", format);
  return configuration;
}

/// Each once, though some have two names.
std::vector<const VariableInfo*> server_variables(const Configuration& configuration) {
  std::vector<const VariableInfo*> variables;
  std::set<Variable> seen;
  for (const VariableInfo& variable : modelled_variables()) {
    const bool is_alias = variable.name == "storage_engine" || variable.name == "character_set_server" ||
                          (variable.domain == VariableInfo::Domain::days &&
                           has_variable(configuration.policy, "binlog_expire_logs_seconds"));
    if (variable.id != Variable::none && variable.scope != VariableInfo::Scope::session && !is_alias &&
        in_release(variable, configuration.policy) && seen.insert(variable.id).second)
      variables.push_back(&variable);
  }
  for (const std::string& name : configuration.options.named_settings()) {
    const VariableInfo& variable = variable_named(name);
    if (!is_one_of(name, {"server_uuid", "log_bin_basename"}) && variable.domain != VariableInfo::Domain::environment &&
        in_release(variable, configuration.policy))
      variables.push_back(&variable);
  }
  return variables;
}

std::vector<std::string> arguments_for(const VariableInfo& variable, const std::string& name,
                                       const std::string& value) {
  if (variable.id == Variable::log_bin) return {"--skip-log-bin"};
  if (variable.id == Variable::collation_server)
    return {"--character-set-server=" + value.substr(0, value.find('_')), "--collation-server=" + value};
  std::vector<std::string> arguments;
  for (const std::string_view item :
       variable.domain == VariableInfo::Domain::list ? split(value, ',') : std::vector<std::string_view>{value})
    arguments.push_back(fmt::format("--{}={}", name, item));
  return arguments;
}

}  // namespace

std::vector<ChangedOption> changed_options(const Configuration& wanted, ServerId server, std::string_view format) {
  const Configuration usual = drivers_configuration(wanted.policy, server, format);
  std::vector<ChangedOption> changes;
  for (const VariableInfo* variable : server_variables(wanted)) {
    const Value value = wanted.options.read(*variable);
    const Value usual_value = usual.options.read(*variable);
    if (value.to_literal() == usual_value.to_literal()) continue;
    const Inventory::Variable own = in_release(*variable, wanted.policy).value();
    if (variable->name.starts_with("rpl_semi_sync") && wanted.policy.product() == "mysql")
      not_modelled("a test that loads MySQL's semi-synchronous plugins");
    const bool is_dynamic = own.is_global && !own.is_read_only && variable->domain != VariableInfo::Domain::list &&
                            variable->id != Variable::gtid_mode;
    const std::string name(own.name);
    changes.push_back({name,
                       own.is_option ? arguments_for(*variable, name, value.to_string()) : std::vector<std::string>{},
                       value.to_literal(), usual_value.to_literal(), !is_dynamic});
    if (variable->id == Variable::gtid_mode) changes.back().arguments.emplace_back("--enforce-gtid-consistency=ON");
  }
  return changes;
}

}  // namespace replsim::mysqltest
