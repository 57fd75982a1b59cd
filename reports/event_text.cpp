#include "reports/event_text.hpp"

#include "model/base/text.hpp"
#include "model/exec/logged_text.hpp"
#include "model/sql/secrets.hpp"

namespace replsim {

namespace {

void add_context_names(const Inputs& inputs, std::vector<std::string>& names) {
  if (inputs.last_insert_id) names.push_back(fmt::format("Intvar: LAST_INSERT_ID={}", *inputs.last_insert_id));
  if (inputs.insert_id) names.push_back(fmt::format("Intvar: INSERT_ID={}", *inputs.insert_id));
  if (inputs.random) names.emplace_back("Rand");
  for (const auto& variable : inputs.user_variables) names.push_back("User_var: " + variable.first);
}

}  // namespace

std::vector<ContextEvent> context_of(const Inputs& inputs) {
  std::vector<ContextEvent> events;
  if (inputs.last_insert_id) events.push_back({"Intvar", fmt::format("SET LAST_INSERT_ID={}", *inputs.last_insert_id)});
  if (inputs.insert_id) events.push_back({"Intvar", fmt::format("SET INSERT_ID={}", *inputs.insert_id)});
  if (inputs.random)
    events.push_back(
        {"Rand", fmt::format("SET @@RAND_SEED1={}, @@RAND_SEED2={}", inputs.random->seed1, inputs.random->seed2)});
  for (const auto& [name, value] : inputs.user_variables)
    events.push_back({"User_var", fmt::format("SET @{}:={}", quote_identifier(name), logged_literal(value))});
  return events;
}

std::string event_name(const Event& event) {
  if (const Query* query = event.query()) return fmt::format("Query: {}", sql::mask_secrets(query->text.view));
  return fmt::format("{}: {}", type_of(*event.rows()), event.rows()->table.name().qualified());
}

std::vector<std::string> event_names(const Group& group) {
  if (group.is_incident) return {"Incident"};
  std::vector<std::string> names;
  const std::string kind = group.xid ? "Query: " : "";
  for (const std::string& statement : group.opening()) names.push_back(kind + statement);
  for (const Event& event : group.events) {
    const Query* query = event.query();
    if (query != nullptr) add_context_names(query->inputs, names);
    // LOAD DATA has its context twice: before its file, and before itself. Results leave both of those events out.
    if (query != nullptr && query->inputs.file) {
      add_context_names(query->inputs, names);
    } else {
      names.push_back(event_name(event));
    }
  }
  for (const std::string& statement : group.closing()) names.push_back(kind + statement);
  return names;
}

}  // namespace replsim
