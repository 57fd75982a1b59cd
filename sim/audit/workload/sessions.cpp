#include "sim/audit/workload/sessions.hpp"

#include "model/base/text.hpp"
#include "sim/audit/proof/outline.hpp"

namespace replsim::audit {
namespace {

/// Some logs never say that a connection has closed, so those that have been idle longest are forgotten.
constexpr std::size_t most_sessions = 200'000;
constexpr std::size_t most_changes = 1000;
constexpr std::string_view default_value = "DEFAULT";

constexpr std::array<std::string_view, 10> followed{"autocommit",
                                                    "default_storage_engine",
                                                    "binlog_direct_non_transactional_updates",
                                                    "binlog_format",
                                                    "div_precision_increment",
                                                    "group_concat_max_len",
                                                    "sql_log_bin",
                                                    "sql_mode",
                                                    "transaction_isolation",
                                                    "tx_isolation"};

constexpr std::array<std::string_view, 6> unmodelled_variables{
    "block_encryption_mode", "cte_max_recursion_depth", "default_week_format", "max_sort_length", "old_mode",
    "old_passwords"};

/// A number is how a binary log gives it. The flavours agree on these bits, and not on all the others.
std::string sql_mode_of(std::uint64_t bits) {
  std::vector<std::string> names;
  for (const Mode mode :
       {Mode::pipes_as_concat, Mode::ansi_quotes, Mode::no_backslash_escapes, Mode::strict_trans_tables}) {
    if (SqlMode::from_bits(bits).has(mode)) names.emplace_back(mode_names[static_cast<std::size_t>(mode)]);
  }
  return quote_string(join(names, ","));
}

sql::StatementPtr alone(const sql::Statement& statement, const sql::SetVariable& assignment, Sandbox& sandbox) {
  const auto* number = assignment.value.as<sql::Literal>();
  if (assignment.target.as<sql::SystemVariable>()->name == "sql_mode" && number != nullptr &&
      number->kind == sql::Literal::Kind::integer)
    return sandbox.parse("SET sql_mode = " +
                         sql_mode_of(static_cast<std::uint64_t>(parse_integer(number->text).value_or(0))));
  return std::make_shared<const sql::Statement>(sql::Statement{sql::Set{{assignment}}, statement.text});
}

bool reads_user_variable(const Expr& expression) {
  return expression.as<sql::UserVariable>() != nullptr ||
         std::ranges::any_of(parts_of(expression), [](const Expr* part) { return reads_user_variable(*part); });
}

/// Notes `SET @saved = @@setting`, which a dump or a script does in order to put the setting back later.
void note_saving(const std::string& holder, const Expr& value, const SessionSettings::Values& values,
                 SessionSettings::Saved& saved) {
  saved.erase(holder);
  const auto* source = value.as<sql::SystemVariable>();
  if (source == nullptr || source->scope == sql::VariableScope::global || !index_of_word(source->name, followed))
    return;
  const VariableInfo& variable = variable_named(source->name);
  const auto own = values.find(std::string(variable.name));
  saved[holder] = {variable.id, own == values.end() ? std::string(default_value) : own->second};
}

/// What DEFAULT or a user variable stands for; empty if that is not known. Nothing for any other value.
std::optional<std::string> restored_value(const Expr& value, Variable variable, const SessionSettings& settings) {
  if (value.as<sql::Default>() != nullptr) return std::string(default_value);
  if (!reads_user_variable(value)) return std::nullopt;
  const auto* holder = value.as<sql::UserVariable>();
  const auto saved = holder == nullptr ? settings.saved.end() : settings.saved.find(holder->name);
  return saved != settings.saved.end() && saved->second.first == variable ? saved->second.second : "";
}

void follow(const sql::Statement& statement, const sql::SetVariable& assignment, SessionSettings& settings,
            Sandbox& sandbox) {
  const VariableInfo& variable = variable_named(assignment.target.as<sql::SystemVariable>()->name);
  const std::string name(variable.name);
  const std::optional<std::string> restored = restored_value(assignment.value, variable.id, settings);
  if (restored == "") {
    settings.values[name].clear();
    return;
  }
  const sql::StatementPtr set = restored ? sandbox.parse(fmt::format("SET SESSION {} = {}", name, *restored))
                                         : alone(statement, assignment, sandbox);
  if (sandbox.run(set).error.code != ErrorCode::none) return;
  Settings now = sandbox.session().settings;
  now.set(Variable::transaction_isolation, sandbox.session().isolation());
  settings.values[name] = now.read(variable).to_literal();
  if (restored == default_value) settings.values.erase(name);
  if (variable.id == Variable::autocommit) settings.autocommit = now.is_on(Variable::autocommit);
}

}  // namespace

std::string SessionSettings::statement() const {
  std::vector<std::string> assignments;
  for (const auto& [name, value] : values) {
    if (name != "autocommit" && !value.empty()) assignments.push_back(fmt::format("SESSION {} = {}", name, value));
  }
  return assignments.empty() ? "" : "SET " + join(assignments, ", ");
}

std::vector<std::string> SessionSettings::unmodelled() const {
  std::vector<std::string> names;
  for (const auto& [name, value] : values) {
    if (index_of_word(name, unmodelled_variables)) names.push_back(name);
  }
  return names;
}

std::vector<std::string> SessionSettings::unknown() const {
  std::vector<std::string> names;
  for (const auto& [name, value] : values) {
    if (value.empty() && !index_of_word(name, unmodelled_variables)) names.push_back(name);
  }
  return names;
}

void LoggedSession::end_transaction() {
  has_begun = false;
  transactional_write = 0;
  if (after_transaction != nullptr) settings = std::exchange(after_transaction, nullptr);
}

Sessions::Sessions(const Setup& setup) : setup_(setup) {
  Sandbox sandbox(setup_);
  initial_ = intern({.autocommit = setup.globals().is_on(Variable::autocommit)}, sandbox);
}

LoggedSession& Sessions::operator[](ConnectionId connection) {
  if (open_.size() >= most_sessions)
    std::erase_if(open_, [this](const auto& entry) { return entry.second.last_used + most_sessions / 2 < uses_; });
  LoggedSession& session = open_[connection];
  if (session.settings == nullptr) session.settings = initial_;
  session.last_used = ++uses_;
  return session;
}

bool Sessions::follows(std::string_view shape) {
  const auto is_named = [shape](std::string_view name) { return shape.find(name) != std::string_view::npos; };
  return is_named("isolation") || std::ranges::any_of(followed, is_named) ||
         std::ranges::any_of(unmodelled_variables, is_named);
}

const SessionSettingsPtr* Sessions::intern(SessionSettings settings, Sandbox& sandbox) {
  SessionSettingsPtr& known = known_[{settings.values, settings.saved}];
  settings.dialect = sandbox.dialect();
  if (!known) known = std::make_shared<const SessionSettings>(std::move(settings));
  return &known;
}

Sessions::Change Sessions::work_out(const SessionSettings& before, std::string_view sql) {
  Sandbox sandbox(setup_);
  if (const std::string earlier = before.statement(); !earlier.empty()) sandbox.run(earlier);
  SessionSettings after = before;
  const sql::StatementPtr statement = sandbox.parse(std::string(sql));
  const auto* set = statement->as<sql::Set>();
  for (const sql::SetVariable& assignment : set != nullptr ? set->assignments : std::vector<sql::SetVariable>{}) {
    if (const auto* holder = assignment.target.as<sql::UserVariable>())
      note_saving(holder->name, assignment.value, before.values, after.saved);  // SET reads before it assigns
    const auto* target = assignment.target.as<sql::SystemVariable>();
    if (target == nullptr || target->scope == sql::VariableScope::global) continue;
    if (index_of_word(target->name, unmodelled_variables)) {
      after.values[lower(target->name)] = "";
      if (assignment.value.as<sql::Default>() != nullptr) after.values.erase(lower(target->name));
    }
    if (index_of_word(target->name, followed)) follow(*statement, assignment, after, sandbox);
  }
  return {intern(std::move(after), sandbox), sandbox.session().transaction.isolation.has_value()};
}

Sessions::Change Sessions::change_of(const SessionSettings& before, std::string_view sql) {
  auto& changes = changes_[&before];
  if (const auto known = changes.find(sql); known != changes.end()) return known->second;
  if (changes.size() == most_changes) changes.clear();
  return changes.emplace(sql, work_out(before, sql)).first->second;
}

void Sessions::set(LoggedSession& session, std::string_view sql) {
  const Change change = change_of(**session.settings, sql);
  const bool commits = !(*session.settings)->autocommit && (*change.settings)->autocommit;
  if (session.after_transaction == nullptr) {
    if (change.lasts_one_transaction) session.after_transaction = session.settings;
  } else if (!change.lasts_one_transaction) {
    session.after_transaction = change_of(**session.after_transaction, sql).settings;
  }
  session.settings = change.settings;
  if (commits) session.end_transaction();
}

}  // namespace replsim::audit
