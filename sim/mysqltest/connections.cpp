#include "sim/mysqltest/connections.hpp"

#include <algorithm>

#include <boost/algorithm/string/replace.hpp>

#include "model/base/text.hpp"
#include "model/exec/passwords.hpp"
#include "model/exec/privileges.hpp"
#include "model/exec/variable_table.hpp"
#include "model/sql/scanner.hpp"
#include "sim/formats/client_commands.hpp"
#include "sim/protocol/results.hpp"

namespace replsim::mysqltest {
namespace {

using protocol::ResultStyle;

/// mysql-test-run gives a whole test this long.
constexpr Microseconds test_timeout = 900 * one_second;

std::string status_spelling(std::string_view column) {
  return boost::algorithm::replace_all_copy(modern_spelling(column), "master", "source");
}

/// Names what the query reads of a server's inner workings, which the model shows only in outline.
std::string internals_in(std::string_view query) {
  const std::vector<sql::Lexeme> words = sql::scan_code(query);
  if (words.size() > 1 && words.front().is("show")) {
    const sql::Lexeme& subject =
        words[words.size() > 2 && words[1].is_any({"full", "global", "session", "local"}) ? 2 : 1];
    if (subject.is_any({"status", "processlist", "engine", "table", "open", "relaylog"}))
      return "SHOW " + upper(subject.text);
  }
  for (const sql::Lexeme& word : words) {
    if (word.kind != sql::Lexeme::Kind::string &&
        is_one_of(word.bare(), {"processlist", "performance_schema", "global_status", "session_status", "innodb_trx"}))
      return lower(word.bare());
  }
  return {};
}

TextTable table_of(const ResultSet& result, const ResultStyle& style) {
  TextTable table;
  for (const std::string& column : result.columns)
    table.columns.push_back(sent_text(Value::system_text(column), style));
  for (const Row& row : result.rows) {
    TextTable::Cells& cells = table.rows.emplace_back();
    for (const Value& value : row)
      cells.push_back(value.is_null() ? std::nullopt : std::optional(sent_text(value, style)));
  }
  return table;
}

void add_outcome(Reply& reply, const Outcome& outcome, const ResultStyle& style) {
  for (const std::shared_ptr<const ResultSet>& result : outcome.routine_results)
    reply.parts.push_back({table_of(*result, style), result->rows.size()});
  reply.error = outcome.error;
  if (reply.error.code != ErrorCode::none) return;
  const std::shared_ptr<const ResultSet>& rows = outcome.result.rows;
  const bool has_own_rows = rows && outcome.routine_results.empty();
  reply.parts.push_back({has_own_rows ? std::optional(table_of(*rows, style)) : std::nullopt,
                         has_own_rows ? rows->rows.size() : outcome.result.affected, outcome.warnings});
}

}  // namespace

bool is_kept_as_given(const VariableInfo& variable) {
  return !variable.is_modelled() || variable.domain == VariableInfo::Domain::text;
}

TestValue Reply::cell(std::string_view column, std::size_t row) const {
  if (table() == nullptr) throw TestFailure{fmt::format("{} gave no result", query)};
  const auto named = std::ranges::find(table()->columns, status_spelling(column), status_spelling);
  if (named == table()->columns.end()) {
    if (starts_with_word(trim(query), "show")) not_modelled(fmt::format("the column {} of this SHOW", column));
    throw TestFailure{fmt::format("{} gave no column {}", query, column)};
  }
  if (row < 1 || row > table()->rows.size()) {
    if (inexact == "SHOW STATUS") not_modelled("this status variable", {}, query);
    return {"No such row", inexact};
  }
  const std::string text =
      table()->rows[row - 1][static_cast<std::size_t>(named - table()->columns.begin())].value_or("NULL");
  const VariableInfo* variable = table()->columns.front() == "Variable_name"
                                     ? find_variable(modern_spelling(table()->rows[row - 1][0].value_or("")))
                                     : nullptr;
  if (variable != nullptr && is_kept_as_given(*variable)) return {text, fmt::format("the value of {}", variable->name)};
  const bool is_outline =
      (named->ends_with("_Error") && !text.empty()) || named->ends_with("_State") || named->starts_with("Relay_Log_") ||
      named->ends_with("_Groups") ||
      is_one_of(*named, {"Info", "Message", "Seconds_Behind_Master", "Seconds_Behind_Source", "Connect_Retry",
                         "Executed_log_entries", "Retried_transactions", "Slave_heartbeat_period"});
  return {text, is_outline ? "the column " + *named : inexact};
}

TestValue Reply::first_row() const {
  if (table() == nullptr || table()->rows.empty() || !table()->rows.front().front()) return {"", inexact};
  std::vector<std::string> cells;
  for (const std::optional<std::string>& value : table()->rows.front()) cells.push_back(value.value_or(""));
  return {join(cells, "\t"), inexact};
}

const std::string& Connections::checked(const std::string& name) const {
  if (!has(name))
    throw Refusal(
        name.empty() ? "the current connection has been closed" : fmt::format("there is no connection {}", name), {},
        is_one_of(name, {"master", "slave"}) ? "--source include/master-slave.inc opens it" : "");
  return name;
}

/// MariaDB's mysqltest speaks latin1, as MySQL's did before 8.0.
TestFleet::ClientId Connections::log_in(const std::string& name, const Credentials& credentials) {
  const Server& server = fleet_.world().server(credentials.server);
  const Accounts::value_type* account = find_login_account(server.instance, credentials.user);
  const auto is_anonymous = [](const Accounts::value_type& entry) { return entry.first.user.empty(); };
  if (credentials.user != "root" && std::ranges::any_of(server.instance.store.catalog().accounts, is_anonymous))
    not_modelled("logging in where there is an anonymous account");
  if (server.is_running && (account == nullptr || !is_hash_of(account->second.hash, credentials.password)))
    throw SqlError(login_denied(credentials.user, !credentials.password.empty()));
  const Release release = Release::of(fleet_.policy());
  const bool speaks_latin1 = release.is_mariadb || release.number < 80'000;
  const bool may_use_default = account != nullptr && may_use_database(server.instance, account->first, "test") &&
                               server.instance.store.catalog().find_database("test") != nullptr;
  return fleet_.log_in(credentials.server, name,
                       {credentials.user, credentials.database.value_or(may_use_default ? "test" : ""),
                        speaks_latin1 ? Collation::latin1_swedish_ci : Collation::utf8mb4_0900_ai_ci});
}

void Connections::connect(const std::string& name, const Credentials& credentials) {
  if (has(name)) throw Refusal(fmt::format("the connection {} is open already", name));
  const TestFleet::ClientId client = log_in(name, credentials);
  open_[name] = {credentials, client};
  current_ = name;
}

void Connections::disconnect(const std::string& name) {
  fleet_.disconnect(open_.at(checked(name)).client);
  if (current_ == name) current_.clear();
  open_.erase(std::string(name));
}

void Connections::select(const std::string& name) { current_ = checked(name); }

bool Connections::revive(const std::string& name) {
  Open& connection = open_.at(checked(name));
  if (fleet_.connection(connection.client) != nullptr) return true;
  try {
    connection.client = log_in(name, connection.credentials);
    return true;
  } catch (const SqlError&) {
    return false;
  }
}

Microseconds Connections::sleep_left(const Open& connection) const {
  return connection.sent_at + fleet_.sleep_of(connection.steps) - fleet_.world().time_passed();
}

/// A served server reads no file, so the one that a LOAD DATA names goes with the statement.
std::shared_ptr<const std::string> Connections::file_for(std::string_view query) const {
  if (!starts_with_word(trim(query), "load")) return nullptr;
  const std::vector<sql::Lexeme> words = sql::scan_code(query);
  const auto infile = std::ranges::find_if(words, [](const sql::Lexeme& word) { return word.is("infile"); });
  if (words.end() - infile < 2) return nullptr;
  const std::string path(infile[1].bare());
  if (fleet_.world().server(server()).instance.files.contains(path)) return nullptr;
  return files_.read(path);
}

void Connections::send(TestValue query) {
  Open& connection = own();
  if (connection.sent)
    throw Refusal(fmt::format("the connection {} has sent a query that it has not reaped", current_));
  // The model runs a statement at once, and lets its sleep pass afterwards.
  if (std::ranges::any_of(open_, [this](const auto& other) { return sleep_left(other.second) > 0; }))
    not_modelled("a statement that runs while another is in SLEEP()");
  if (connection.reconnects ? revive(current_) : is_alive())
    connection.steps = fleet_.send(connection.client, query.text, file_for(query.text));
  connection.sent = std::move(query);
  connection.sent_at = fleet_.world().time_passed();
}

Reply Connections::reap(TextForm form) {
  Open& connection = own();
  if (!connection.sent) throw Refusal(fmt::format("the connection {} has sent no query to reap", current_));
  const auto has_ended = [&] { return connection.steps.empty() || fleet_.has_ended(connection.steps.back()); };
  if (!fleet_.wait_until(has_ended, test_timeout))
    throw TestFailure{fmt::format("the statement is still waiting after {} seconds", test_timeout / one_second)};
  fleet_.pass_time(sleep_left(connection));
  const TestValue query = *std::exchange(connection.sent, std::nullopt);
  Reply reply{.query = query.text, .inexact = query.inexact.empty() ? internals_in(query.text) : query.inexact};
  if (connection.steps.empty()) reply.error = {ErrorCode::connection_lost, "Lost connection to the server"};
  const Connection* served = fleet_.connection(connection.client);
  const ResultStyle style = served != nullptr && form == TextForm::sent
                                ? ResultStyle::of(served->session.settings, protocol::RowFormat::text)
                                : ResultStyle{};
  for (const StepId step : std::exchange(connection.steps, {})) {
    const Outcome outcome = fleet_.take_outcome(step);
    if (reply.error.code == ErrorCode::none) add_outcome(reply, outcome, style);
  }
  return reply;
}

Reply Connections::execute(TestValue query, TextForm form) {
  send(std::move(query));
  return reap(form);
}

}  // namespace replsim::mysqltest
