#include "sim/check/causes.hpp"

namespace replsim {

std::vector<ObjectName> tables_of(const Event& event) {
  if (event.rows() != nullptr) return {event.rows()->table->name};
  std::vector<ObjectName> names;
  for (const SchemaPtr& table : event.query()->tables) names.push_back(table->name);
  return names;
}

bool uses_table(const Event& event, const ObjectName& table) { return std::ranges::count(tables_of(event), table) > 0; }

Logged find_event(const Server& server, StepId step, const ObjectName& table) {
  Logged first;
  for (std::size_t at = 0; at < server.binlog.groups.size(); ++at) {
    const Group& group = *server.binlog.groups[at];
    for (const Event& event : group.events) {
      if (event.step == step && uses_table(event, table)) return {&group, &event, at};
      if (event.step == step && !first) first = {&group, &event, at};
    }
  }
  return first;
}

std::vector<StepId> steps_logged_on(const Server& server, const ObjectName& table) {
  std::vector<StepId> steps;
  for (std::size_t at = server.binlog.restored_at; at < server.binlog.groups.size(); ++at) {
    for (const Event& event : server.binlog.groups[at]->events) {
      if (uses_table(event, table) && (steps.empty() || steps.back() != event.step)) steps.push_back(event.step);
    }
  }
  return steps;
}

std::optional<Cause> explain_rewrite(const Link& link, const ObjectName& table) {
  const std::string& database = link.channel.applier.filter.rewritten(table.database);
  if (database == table.database) return std::nullopt;
  return Cause{"rewrite-db",
               fmt::format("replicate_rewrite_db turns {} into {} in row events and as the current database, but not "
                           "where a statement spells the name out.",
                           table.database, database),
               fmt::format("USE {} and leave table names unqualified, and set binlog_format to ROW.", table.database)};
}

}  // namespace replsim
