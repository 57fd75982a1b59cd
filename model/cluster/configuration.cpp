#include "model/cluster/configuration.hpp"

#include "model/base/text.hpp"
#include "model/binlog/filter.hpp"
#include "model/exec/resolve_type.hpp"
#include "model/exec/variable_table.hpp"
#include "model/gtid/gtid_set.hpp"
#include "model/policy/rules.hpp"

namespace replsim {

Configuration::Configuration(std::uint32_t number, Policy release) : policy(std::move(release)), options(policy) {
  set("server_id", std::to_string(number));
  options.configure(variable_named("server_uuid"), fmt::format("00000000-0000-0000-0000-{:012}", number));
}

void Configuration::check(std::string_view option, std::string_view value) {
  const VariableInfo& variable = variable_named(option);
  std::exception_ptr first_refusal;
  const std::span<const Profile> profiles = all_profiles();
  for (auto profile = profiles.rbegin(); profile != profiles.rend(); ++profile) {
    const Policy policy = Policy::named(profile->name);
    try {
      if (in_release(variable, policy)) return Configuration(1, policy).set(option, value);
    } catch (const Refusal&) {
      if (!first_refusal || profile->name == Policy::default_profile) first_refusal = std::current_exception();
    }
  }
  std::rethrow_exception(first_refusal);
}

void Configuration::set(std::string_view option, std::string_view value) {
  const VariableInfo& variable = variable_named(option);
  // Every simulated server has a UUID, so that a scenario can span flavours.
  const std::optional<Inventory::Variable> own =
      variable.name == "server_uuid" ? Inventory::Variable{.is_option = true} : in_release(variable, policy);
  if (!own) throw Refusal(fmt::format("{} has no option {}", policy.profile(), option));
  if (variable.scope == VariableInfo::Scope::session || (!own->is_global && !own->is_option))
    throw Refusal(fmt::format("{} belongs to a session, not to a server", option), {}, "use SET");
  if (variable.name == "server_uuid" && !is_uuid(value)) throw Refusal(fmt::format("'{}' is not a UUID", value));
  if (variable.id == Variable::lower_case_table_names && value == "2") not_modelled("lower_case_table_names = 2");
  if (const std::size_t dot = option.find('.'); dot != std::string_view::npos) {
    if (!has_variable(policy, "default_master_connection"))
      throw Refusal(fmt::format("{} has no option {}", policy.profile(), option), {},
                    "there it is written FILTER=CHANNEL:VALUE");
    for (const std::string_view item : split(value, ','))
      set(option.substr(dot + 1), fmt::format("{}:{}", option.substr(0, dot), item));
    return;
  }
  if (variable.name == "replica_skip_errors") {
    for (const std::string_view item : split(value, ',')) {
      if (!parse_integer(trim(item)) && !is_one_of(trim(item), {"off", "all", "ddl_exist_errors"}))
        throw Refusal(fmt::format("'{}' is not an error number", item));
    }
  }
  try {
    if (variable.domain == VariableInfo::Domain::collation) check_has_collation(policy, value);
    // At start-up collation_server has the say, whichever of the two comes first.
    if (variable.name == "character_set_server" &&
        charset_named(value) == charset_of(options.as<Collation>(variable.id)))
      return;
    options.configure(variable, value);
    if (variable.id == Variable::sql_mode) check_mode(options.mode(), policy);
  } catch (const SqlError& error) {
    const bool has_list =
        variable.domain == VariableInfo::Domain::choice || variable.domain == VariableInfo::Domain::flags;
    throw Refusal(error.what(), {}, has_list ? fmt::format("it takes {}", variable.choices) : "");
  }
  if (variable.domain == VariableInfo::Domain::list) ReplicaFilter(options, policy).empty();  // for its checks
}

}  // namespace replsim
