#pragma once

#include "sim/commands/audit/workload/session_settings.hpp"

namespace replsim::audit {

/// The user variables that a digest names, in lower case.
struct VariableUse {
  std::vector<std::string> read;
  std::vector<std::string> assigned;  // or that may be
  bool may_assign_any = false;        // it runs something whose text is not known
};

/// Adds those of a statement or a stored program, which need not parse.
void add_variable_use(std::string_view sql, VariableUse& use);

/// One session's user variables. Few ever feed a setting, so a SET is kept as text and run only when one does.
class UserVariables {
 public:
  void record_set(std::string_view sql, const VariableUse& use, SettingsState state);
  /// For any other statement, whose values depend on data.
  void forget(const VariableUse& use);
  UserValues values_of(std::span<const std::string> names, SettingsTable& table) const;

 private:
  struct Assignment;
  using Assignments = std::map<std::string, std::shared_ptr<const Assignment>>;

  static UserValues evaluate(const Assignments& assignments, SettingsTable& table);
  Assignments last_of(std::span<const std::string> names) const;

  Assignments last_;
};

}  // namespace replsim::audit
