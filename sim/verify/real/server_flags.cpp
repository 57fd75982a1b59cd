#include "sim/verify/real/server_flags.hpp"

#include "model/base/text.hpp"
#include "model/exec/variable_table.hpp"
#include "sim/verify/real/wording.hpp"

namespace replsim::real {
namespace {

/// Builds differ in their character set, and the others are not the model's by default.
bool is_always_given(std::string_view name) {
  return is_one_of(name, {"server_id", "character_set_server", "collation_server", "log_replica_updates",
                          "replica_parallel_workers"});
}

bool is_flag(const VariableInfo& variable) {
  using enum VariableInfo::Domain;
  return variable.scope != VariableInfo::Scope::session && variable.domain != inert && variable.domain != derived &&
         variable.domain != state &&
         !is_one_of(variable.name, {"binlog_format", "server_uuid", "log_bin", "log_bin_basename", "time_zone"});
}

}  // namespace

std::vector<std::string> flags_for(const Configuration& configuration, const Installation& server) {
  const Settings& options = configuration.options;
  const Settings usual(configuration.policy);
  const bool is_mariadb = server.release().is_mariadb;
  const std::filesystem::path log = options.text("log_bin_basename");
  std::vector<std::string> flags{options.is_on(Variable::log_bin) ? "--log-bin=" + log.filename().string()
                                                                  : "--skip-log-bin"};
  if (is_mariadb) flags.emplace_back("--plugin-load-add=ha_blackhole");
  if (options.gtid_mode() == GtidMode::on) flags.emplace_back("--enforce-gtid-consistency=ON");
  if (!is_mariadb && (options.is_on(Variable::semi_sync_source) || options.is_on(Variable::semi_sync_replica)))
    flags.emplace_back("--plugin-load-add=semisync_master.so;semisync_slave.so");
  for (const VariableInfo& variable : all_variables()) {
    if (!is_flag(variable)) continue;
    const std::string value = options.read(variable).to_string();
    if (value == usual.read(variable).to_string() && !is_always_given(variable.name)) continue;
    const bool is_list = variable.domain == VariableInfo::Domain::list;
    for (const std::string_view one : is_list ? split(value, ',') : std::vector<std::string_view>{value})
      flags.push_back(fmt::format("--{}={}", old_name(variable.name), one));
  }
  if (!options.is_on(Variable::log_bin)) flags.emplace_back("--log_slave_updates=0");
  return flags;
}

}  // namespace replsim::real
