#include "sim/check/log_index.hpp"

namespace replsim {

std::vector<ObjectName> tables_of(const Event& event) {
  if (event.rows() != nullptr) return {event.rows()->table.name()};
  std::vector<ObjectName> names;
  for (const SchemaPtr& table : event.query()->notes.tables) names.push_back(table->name);
  return names;
}

bool uses_table(const Event& event, const ObjectName& table) { return std::ranges::count(tables_of(event), table) > 0; }

LogIndex::LogIndex(const Server& server) : server_(server) {
  for (std::size_t at = server.binlog.groups.first(); at < server.binlog.groups.size(); ++at) {
    const auto add_to = [at](std::vector<std::size_t>& groups) {
      if (groups.empty() || groups.back() != at) groups.push_back(at);
    };
    for (const Event& event : server.binlog.groups[at]->events) {
      add_to(by_step_[event.step]);
      for (const ObjectName& table : tables_of(event)) add_to(by_table_[table]);
    }
  }
  for (std::size_t at = 0; at < server.applied_steps.size(); ++at) applied_.push_back(server.applied_steps[at]);
  std::ranges::sort(applied_);
}

std::span<const std::size_t> LogIndex::groups_of(StepId step) const {
  const auto found = by_step_.find(step);
  return found == by_step_.end() ? std::span<const std::size_t>{} : found->second;
}

Logged LogIndex::find_event(StepId step, const ObjectName& table) const {
  Logged first;
  for (const std::size_t at : groups_of(step)) {
    const Group& group = *server_.binlog.groups[at];
    for (const Event& event : group.events) {
      if (event.step == step && uses_table(event, table)) return {&group, &event, at};
      if (event.step == step && !first) first = {&group, &event, at};
    }
  }
  return first;
}

std::vector<std::size_t> LogIndex::groups_on(std::span<const ObjectName> tables) const {
  std::set<std::size_t> groups;
  for (const ObjectName& table : tables) {
    if (const auto found = by_table_.find(table); found != by_table_.end())
      groups.insert(found->second.begin(), found->second.end());
  }
  return {groups.begin(), groups.end()};
}

std::vector<StepId> LogIndex::steps_logged_on(const ObjectName& table) const {
  std::vector<StepId> steps;
  for (const std::size_t at : groups_on({&table, 1})) {
    if (at < server_.binlog.restored_at) continue;
    for (const Event& event : server_.binlog.groups[at]->events) {
      if (uses_table(event, table) && (steps.empty() || steps.back() != event.step)) steps.push_back(event.step);
    }
  }
  return steps;
}

std::size_t LogIndex::times_applied(StepId step) const {
  const auto [first, last] = std::equal_range(applied_.begin(), applied_.end(), step);
  return static_cast<std::size_t>(last - first);
}

std::size_t LogIndex::times_logged(StepId step, bool only_own) const {
  const auto is_of_step = [step](const Event& event) {
    return event.step == step && (event.query() == nullptr || !event.query()->notes.is_servers_own);
  };
  return static_cast<std::size_t>(std::ranges::count_if(groups_of(step), [&](std::size_t at) {
    const Group& group = *server_.binlog.groups[at];
    return at >= server_.binlog.restored_at && (!only_own || group.trail.hops == 0) &&
           std::ranges::any_of(group.events, is_of_step);
  }));
}

bool LogIndex::has_had(StepId step) const {
  return step < server_.restored_through || times_applied(step) > 0 || times_logged(step, true) > 0;
}

}  // namespace replsim
