#include "sim/commands/audit/workload/session_settings.hpp"

#include "model/base/text.hpp"
#include "model/exec/functions/function.hpp"
#include "model/exec/variable_table.hpp"
#include "model/sql/scanner.hpp"
#include "sim/commands/audit/proof/resolved_statement.hpp"

namespace replsim::audit {
namespace {

constexpr std::size_t most_remembered_results = 1000;

constexpr std::array<std::string_view, 10> followed_settings{
    "autocommit",    "completion_type",         "default_storage_engine", "binlog_direct_non_transactional_updates",
    "binlog_format", "div_precision_increment", "group_concat_max_len",   "sql_log_bin",
    "sql_mode",      "transaction_isolation"};

constexpr std::array<std::string_view, 6> unmodelled_settings{
    "block_encryption_mode", "cte_max_recursion_depth", "default_week_format", "max_sort_length", "old_mode",
    "old_passwords"};

bool is_followed(std::string_view name) { return index_of_word(name, followed_settings).has_value(); }

/// A number is how a binary log gives it. The flavours agree on these bits, and not on all the others.
std::string sql_mode_of(std::uint64_t bits) {
  std::vector<std::string> names;
  for (const Mode mode :
       {Mode::pipes_as_concat, Mode::ansi_quotes, Mode::no_backslash_escapes, Mode::strict_trans_tables}) {
    if (SqlMode::from_bits(bits).has(mode)) names.emplace_back(mode_names[static_cast<std::size_t>(mode)]);
  }
  return quote_string(join(names, ","));
}

std::string set_statement(const SessionSettings& settings, std::string_view scope, bool with_autocommit) {
  std::vector<std::string> assignments;
  for (const auto& [name, value] : settings.literals) {
    if (name != "autocommit" || with_autocommit) assignments.push_back(fmt::format("{} {} = {}", scope, name, value));
  }
  return assignments.empty() ? "" : "SET " + join(assignments, ", ");
}

/// Gives `to` what `from` has of that setting.
void copy_setting(const std::string& name, const SessionSettings& from, SessionSettings& to) {
  to.literals.erase(name);
  to.unknown.erase(name);
  to.unmodelled.erase(name);
  if (const auto literal = from.literals.find(name); literal != from.literals.end()) to.literals.insert(*literal);
  if (from.unknown.contains(name)) to.unknown.insert(name);
  if (from.unmodelled.contains(name)) to.unmodelled.insert(name);
}

}  // namespace

/// One SET, whose expressions all see the state before it. If an assignment fails, none has any effect.
class SettingsTable::Evaluation {
 public:
  Evaluation(SettingsTable& table, SettingsState before, Obstacle obstacle, const UserValues& inputs)
      : table_(table),
        before_(before),
        inputs_(inputs),
        sandbox_(table.setup_),
        session_(*before.session),
        global_(*before.global) {
    for (const std::string& set : {set_statement(global_, "GLOBAL", true), set_statement(session_, "SESSION", true)}) {
      if (!set.empty()) sandbox_.run(set);
    }
    for (const auto& [name, value] : inputs)
      sandbox_.run(fmt::format("SET @{} = {}", quote_identifier(name), value.literal));
    if (obstacle == Obstacle::transaction) sandbox_.run("BEGIN");
    if (obstacle == Obstacle::temporary_table) sandbox_.run("CREATE TEMPORARY TABLE obstacle (a INT)");
  }

  SetResult run(std::string_view sql) && {
    const sql::StatementPtr statement = sandbox_.parse(std::string(sql));
    const auto* set = statement->as<sql::Set>();
    if (set == nullptr) return {before_};
    for (const sql::SetVariable& assignment : set->assignments) {
      if (!assign(*statement, assignment)) return {before_};
    }
    result_.after = {table_.intern(std::move(session_)), table_.intern(std::move(global_))};
    return std::move(result_);
  }

 private:
  bool is_known(const Expr& value) const {
    if (const auto* variable = value.as<sql::UserVariable>()) return inputs_.contains(variable->name);
    if (const auto* setting = value.as<sql::SystemVariable>()) {
      const std::string name = modern_spelling(setting->name);
      const bool is_global = setting->scope == sql::VariableScope::global;
      return is_followed(name) && !(is_global ? before_.global : before_.session)->unknown.contains(name);
    }
    const auto* call = value.as<sql::Call>();
    const Function* function = call != nullptr ? find_function(call->function.name) : nullptr;
    if ((function != nullptr && function->nature == Nature::pure) || value.as<sql::Cast>() != nullptr)
      return std::ranges::all_of(parts_of(value), [this](const Expr* part) { return is_known(*part); });
    return value.as<sql::Literal>() != nullptr || value.as<sql::Default>() != nullptr;
  }

  /// The setting that the value is a plain copy of, if the log has not changed that.
  std::string copy_of(const Expr& value) const {
    if (const auto* variable = value.as<sql::UserVariable>()) return inputs_.at(variable->name).copy_of;
    const auto* setting = value.as<sql::SystemVariable>();
    if (setting == nullptr) return "";
    const std::string name = modern_spelling(setting->name);
    const bool is_global = setting->scope == sql::VariableScope::global;
    return (is_global ? before_.global : before_.session)->literals.contains(name) ? "" : name;
  }

  /// In a copy of the state before. Nothing if it fails.
  std::optional<Sandbox> run_alone(const sql::Statement& statement, const sql::SetVariable& assignment) const {
    Sandbox sandbox = sandbox_;
    const auto* setting = assignment.target.as<sql::SystemVariable>();
    const auto* number = assignment.value.as<sql::Literal>();
    const bool has_mode_bits = setting != nullptr && setting->name == "sql_mode" && number != nullptr &&
                               number->kind == sql::Literal::Kind::integer &&
                               setting->scope != sql::VariableScope::global;
    const sql::StatementPtr alone =
        has_mode_bits ? sandbox.parse("SET sql_mode = " +
                                      sql_mode_of(static_cast<std::uint64_t>(parse_integer(number->text).value_or(0))))
                      : std::make_shared<const sql::Statement>(sql::Statement{sql::Set{{assignment}}, statement.text});
    return sandbox.run(alone).error.code == ErrorCode::none ? std::optional(std::move(sandbox)) : std::nullopt;
  }

  bool assign(const sql::Statement& statement, const sql::SetVariable& assignment) {
    if (const auto* variable = assignment.target.as<sql::UserVariable>())
      return assign_user_variable(statement, assignment, variable->name);
    const auto* target = assignment.target.as<sql::SystemVariable>();
    if (target == nullptr) return true;
    const std::string name = modern_spelling(target->name);
    const bool is_global = target->scope == sql::VariableScope::global;
    const bool is_default = assignment.value.as<sql::Default>() != nullptr;
    SessionSettings& settings = is_global ? global_ : session_;
    if (index_of_word(name, unmodelled_settings)) {
      copy_setting(name, is_global ? SessionSettings{} : *before_.global, settings);
      if (!is_default) settings.unmodelled.insert(name);
    }
    result_.may_fail |= find_variable(name) == nullptr && !index_of_word(name, unmodelled_settings);
    if (!is_followed(name)) return true;
    copy_setting(name, {}, settings);
    if (!is_known(assignment.value)) return settings.unknown.insert(name).second;
    const std::optional<Sandbox> after = run_alone(statement, assignment);
    if (!after) return false;
    Settings now = is_global ? after->server().instance.globals : after->session().settings;
    if (!is_global) now.set(Variable::transaction_isolation, after->session().isolation());
    result_.lasts_one_transaction |=
        name == "transaction_isolation" && target->scope == sql::VariableScope::unspecified;
    if (is_default && !is_global) {
      copy_setting(name, *before_.global, settings);
    } else if (copy_of(assignment.value) != name) {
      settings.literals[name] = now.read(variable_named(name)).to_literal();
    }
    return true;
  }

  bool assign_user_variable(const sql::Statement& statement, const sql::SetVariable& assignment,
                            const std::string& name) {
    result_.assigned.erase(name);
    if (!is_known(assignment.value)) return true;
    const std::optional<Sandbox> after = run_alone(statement, assignment);
    if (after)
      result_.assigned[name] = {after->session().user_variables.at(name).to_literal(), copy_of(assignment.value)};
    return after.has_value();
  }

  SettingsTable& table_;
  SettingsState before_;
  const UserValues& inputs_;
  Sandbox sandbox_;
  SessionSettings session_;
  SessionSettings global_;
  SetResult result_;
};

std::string SessionSettings::statement() const { return set_statement(*this, "SESSION", false); }

bool names_logging_setting(std::string_view text) {
  const auto is_named = [text](std::string_view name) { return text.find(name) != std::string_view::npos; };
  return is_named("isolation") || std::ranges::any_of(followed_settings, is_named) ||
         std::ranges::any_of(unmodelled_settings, is_named);
}

bool sets_logging_setting(const sql::Statement& statement) {
  const auto* set = statement.as<sql::Set>();
  return set != nullptr && std::ranges::any_of(set->assignments, [](const sql::SetVariable& assignment) {
           const auto* target = assignment.target.as<sql::SystemVariable>();
           return target != nullptr && names_logging_setting(target->name);
         });
}

SettingsTable::SettingsTable(const Setup& setup) : setup_(setup), initial_(intern({})) {}

const SessionSettings* SettingsTable::intern(SessionSettings settings) {
  const auto [entry, is_new] = known_.try_emplace({settings.literals, settings.unknown, settings.unmodelled});
  if (!is_new) return &entry->second;
  Sandbox sandbox(setup_);
  if (!settings.literals.empty()) sandbox.run(set_statement(settings, "SESSION", true));
  settings.number = known_.size();
  settings.dialect = sandbox.dialect();
  settings.autocommit = sandbox.session().settings.is_on(Variable::autocommit);
  return &(entry->second = std::move(settings));
}

SetResult SettingsTable::run(std::string_view sql, SettingsState before, Obstacle obstacle, const UserValues& inputs) {
  std::string key(sql);
  for (const auto& [name, value] : inputs) key += fmt::format("\n{}={}={}", name, value.copy_of, value.literal);
  auto& results = results_[{before.session, before.global, obstacle}];
  if (const auto known = results.find(key); known != results.end()) return known->second;
  if (results.size() == most_remembered_results) results.clear();
  return results.emplace(std::move(key), Evaluation(*this, before, obstacle, inputs).run(sql)).first->second;
}

SettingsState SettingsTable::forget_named(std::string_view sql, SettingsState before) {
  SessionSettings session = *before.session;
  SessionSettings global = *before.global;
  bool may_be_global = false;
  for (const sql::Lexeme& word : sql::scan_code(sql)) {
    may_be_global |= word.is_any({"global", "persist"});
    const std::string name = word.is("isolation") ? "transaction_isolation" : modern_spelling(word.bare());
    if (!is_followed(name) && !index_of_word(name, unmodelled_settings)) continue;
    session.unknown.insert(name);
    if (may_be_global) global.unknown.insert(name);
  }
  return {intern(std::move(session)), intern(std::move(global))};
}

}  // namespace replsim::audit
