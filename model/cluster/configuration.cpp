#include "model/cluster/configuration.hpp"

#include "model/base/text.hpp"
#include "model/binlog/filter.hpp"
#include "model/gtid/gtid_set.hpp"

namespace replsim {

Configuration::Configuration(std::uint32_t number, Policy release) : policy(std::move(release)), options(policy) {
  set("server_id", std::to_string(number));
  set("server_uuid", fmt::format("00000000-0000-0000-0000-{:012}", number));
}

void Configuration::set(std::string_view option, std::string_view value) {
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
    options.configure(variable, value);
  } catch (const SqlError& error) {
    const bool has_list =
        variable.domain == VariableInfo::Domain::choice || variable.domain == VariableInfo::Domain::flags;
    throw Refusal(error.what(), {}, has_list ? fmt::format("it takes {}", variable.choices) : "");
  }
  if (variable.domain == VariableInfo::Domain::list) ReplicaFilter(options, policy).empty();  // for its checks
}

}  // namespace replsim
