#include "sim/commands/audit/workload/user_variables.hpp"

#include "model/base/text.hpp"
#include "model/sql/scanner.hpp"

namespace replsim::audit {
namespace {

/// Past these, a value is not known, so that memory stays bounded.
constexpr std::size_t longest_kept_set = 2000;
constexpr std::size_t most_kept_variables = 200;
constexpr std::size_t most_sets_behind_a_value = 16;

void add_name(std::vector<std::string>& names, const std::string& name) {
  if (names.size() <= most_kept_variables && std::ranges::count(names, name) == 0) names.push_back(name);
}

/// After these words a variable may get a value: as a target of SET or INTO, or as an OUT parameter.
bool may_introduce_target(const sql::Lexeme& word) {
  return word.is_any({"set", "into", "call", "diagnostics", "load"});
}

}  // namespace

struct UserVariables::Assignment {
  std::string sql;
  SettingsState state;
  Assignments inputs;
  std::size_t sets = 1;  // that its value rests on
};

void add_variable_use(std::string_view sql, VariableUse& use) {
  if (sql.find('@') == std::string_view::npos) return;
  const std::vector<sql::Lexeme> lexemes = sql::scan_code(sql);
  const auto text_at = [&lexemes](std::size_t at) { return at < lexemes.size() ? lexemes[at] : sql::Lexeme{}; };
  bool is_in_targets = false;
  bool is_in_set = false;
  for (std::size_t at = 0; at + 1 < lexemes.size(); ++at) {
    if (may_introduce_target(lexemes[at]) || lexemes[at].is_any({";", "values", "select", "from", "where"})) {
      is_in_set = lexemes[at].is("set") || (is_in_set && !lexemes[at].is(";"));
      is_in_targets = may_introduce_target(lexemes[at]) && !lexemes[at].is("set");
    }
    if (!lexemes[at].is("@")) continue;
    std::string name = lower(lexemes[++at].bare());
    for (; text_at(at + 1).is(".") && at + 2 < lexemes.size(); at += 2) name += '.' + lower(lexemes[at + 2].text);
    const bool is_set = is_in_set && text_at(at + 1).is("=") && text_at(at - 2).is_any({"set", ","});
    const bool is_target = is_set || text_at(at + 1).is(":=");
    if (is_target || is_in_targets) add_name(use.assigned, name);
    if (!is_target) add_name(use.read, name);
  }
  use.may_assign_any |= use.assigned.size() > most_kept_variables;
}

UserVariables::Assignments UserVariables::last_of(std::span<const std::string> names) const {
  Assignments found;
  for (const std::string& name : names) {
    if (const auto last = last_.find(name); last != last_.end()) found.insert(*last);
  }
  return found;
}

void UserVariables::record_set(std::string_view sql, const VariableUse& use, SettingsState state) {
  Assignment assignment{std::string(sql.substr(0, longest_kept_set)), state, last_of(use.read)};
  for (const auto& input : assignment.inputs) assignment.sets += input.second->sets;
  forget(use);
  if (sql.size() > longest_kept_set || assignment.sets > most_sets_behind_a_value ||
      last_.size() >= most_kept_variables)
    return;
  const auto shared = std::make_shared<const Assignment>(std::move(assignment));
  for (const std::string& name : use.assigned) last_[name] = shared;
}

void UserVariables::forget(const VariableUse& use) {
  if (use.may_assign_any) last_.clear();
  for (const std::string& name : use.assigned) last_.erase(name);
}

UserValues UserVariables::evaluate(const Assignments& assignments, SettingsTable& table) {
  UserValues values;
  for (const auto& [name, set] : assignments) {
    try {
      values.insert(
          table.run(set->sql, set->state, Obstacle::none, evaluate(set->inputs, table)).assigned.extract(name));
    } catch (const Refusal&) {
      continue;  // the SET is not modelled, so the value is not known
    }
  }
  return values;
}

UserValues UserVariables::values_of(std::span<const std::string> names, SettingsTable& table) const {
  return evaluate(last_of(names), table);
}

}  // namespace replsim::audit
