#include "sim/commands/verify/real/real_server.hpp"

#include <fstream>

#include "model/base/text.hpp"
#include "model/exec/context.hpp"
#include "sim/commands/verify/real/server_flags.hpp"

namespace replsim::real {
namespace {

using namespace std::chrono_literals;

constexpr unsigned admin_timeout = 60;

int number_in(const std::string& text) { return static_cast<int>(parse_integer(text).value_or(0)); }

std::string format_of(const Configuration& configuration) {
  return configuration.options.read(variable_named("binlog_format")).to_string();
}

/// Of a row of SHOW PROCESSLIST, which does not show waits for InnoDB's locks.
bool is_held_up(std::string_view user, std::string_view state) {
  return state == "User lock" || state.starts_with("Waiting for table") ||
         (state.starts_with("Waiting for") && state.ends_with(" lock")) ||
         (user == "root" && state.starts_with("Waiting for semi-sync ACK"));
}

ChannelStatus channel_in(const Answer& status, std::size_t row) {
  const auto either = [&](std::string_view old_name, std::string_view new_name) {
    return status.cell(row, old_name) + status.cell(row, new_name);
  };
  if (either("Master_Host", "Source_Host") != "127.0.0.1") return {};
  return {
      either("Connection_name", "Channel_Name"),
      number_in(either("Master_Port", "Source_Port")),
      either("Slave_IO_Running", "Replica_IO_Running"),
      either("Slave_SQL_Running", "Replica_SQL_Running") != "No",
      {either("Master_Log_File", "Source_Log_File"), either("Read_Master_Log_Pos", "Read_Source_Log_Pos")},
      {either("Relay_Master_Log_File", "Relay_Source_Log_File"), either("Exec_Master_Log_Pos", "Exec_Source_Log_Pos")},
      status.cell(row, "Relay_Log_Pos"),
      number_in(status.cell(row, "Last_IO_Errno")),
      number_in(status.cell(row, "Last_SQL_Errno"))};
}

}  // namespace

RealServer::RealServer(Installation& installation, const Configuration& configuration)
    : installation_(&installation), uuid_(lower(configuration.options.text("server_uuid"))) {
  std::filesystem::copy(installation.pristine_data(configuration.options.is_on(Variable::lower_case_table_names)),
                        data(), std::filesystem::copy_options::recursive);
  std::filesystem::create_directory(files());
  std::ofstream(data() / "auto.cnf") << "[auto]\nserver-uuid=" << uuid_ << '\n';
  launch(configuration);
}

void RealServer::launch(const Configuration& configuration) {
  flags_ = flags_for(configuration, *installation_);
  const std::filesystem::path log = folder_.path() / "error.log";
  std::vector<std::string> command = installation_->server_command(data());
  command.insert(command.end(), {"--bind-address=127.0.0.1", "--skip-name-resolve", "--loose-mysqlx=0",
                                 fmt::format("--port={}", port()), "--socket=" + socket().string(),
                                 "--secure-file-priv=" + files().string(), "--relay-log=relay",
                                 "--innodb-buffer-pool-size=32M", "--loose-performance-schema=0",
                                 "--innodb-lock-wait-timeout=600", "--binlog-format=" + format_of(configuration)});
  command.insert(command.end(), flags_.begin(), flags_.end());
  std::filesystem::remove(log);
  command_ = std::move(command);
  process_.emplace(command_, ChildProcess::Streams{log, log});
}

bool RealServer::was_given(std::string_view option) const {
  return std::ranges::any_of(command_, [option](std::string_view flag) {
    const std::string name = modern_spelling(flag.substr(0, flag.find('=')));
    return name == "__" + modern_spelling(option) || name == "__loose_" + modern_spelling(option);
  });
}

std::vector<std::string> RealServer::help_flags() const {
  std::vector<std::string> flags{"--no-defaults", "--verbose", "--help", "--datadir=" + files().string()};
  std::ranges::copy_if(command_, std::back_inserter(flags), [](const std::string& flag) {
    return flag.starts_with("--plugin-load") || flag.starts_with("--basedir") || flag.starts_with("--user") ||
           flag.starts_with("--lc-messages-dir");
  });
  return flags;
}

void RealServer::await_start() {
  const auto deadline = std::chrono::steady_clock::now() + 2min;
  for (; process_ && !process_->exit_status() && std::chrono::steady_clock::now() < deadline; pause(20ms)) {
    admin_ = connect_to(socket(), admin_timeout);
    if (admin_ != nullptr) return void(query("SET sql_log_bin = 0, time_zone = '+00:00', autocommit = 1"));
  }
  kill();
  throw RealRunFailure(
      fmt::format("{} did not start: {}", installation_->version(), complaint_in(folder_.path() / "error.log")));
}

/// So that root, who has no password, can be reached only through the private folder.
void RealServer::restrict_accounts() {
  query("DROP USER IF EXISTS root@'127.0.0.1', root@'::1'");
  query(fmt::format("CREATE USER {}@'127.0.0.1'", replication_user));
  query(fmt::format("GRANT REPLICATION SLAVE ON *.* TO {}@'127.0.0.1'", replication_user));
}

bool RealServer::can_become(const Installation& installation, const Configuration& configuration) const {
  return is_running() && !is_spent_ && &installation == installation_ &&
         same_word(uuid_, configuration.options.text("server_uuid")) &&
         flags_ == flags_for(configuration, installation);
}

std::map<std::string, std::string> RealServer::globals() {
  std::map<std::string, std::string> values;
  const Answer all = query("SHOW GLOBAL VARIABLES");
  for (std::size_t at = 0; at < all.rows.size(); ++at) values[all.cell(at, 0)] = all.cell(at, 1);
  return values;
}

void RealServer::restore_globals() {
  for (const auto& [name, value] : globals()) {
    const std::string& initial = initial_globals_.try_emplace(name, value).first->second;
    if (value != initial)
      query(fmt::format("SET GLOBAL {} = {}", name, parse_integer(initial) ? initial : quote_string(initial)));
  }
}

/// Drops the accounts and roles that a scenario has left.
void RealServer::restore_accounts() {
  const bool is_first = initial_accounts_.empty();
  const std::string_view is_role = installation_->release().is_mariadb ? "is_role" : "'N'";
  for (const Answer::Cells& row : query(fmt::format("SELECT user, host, {} FROM mysql.user", is_role)).rows) {
    const std::string name = quote_string(row[0].value_or(""));
    const std::string account =
        row[2] == "Y" ? "ROLE " + name : fmt::format("USER {}@{}", name, quote_string(row[1].value_or("")));
    if (is_first) initial_accounts_.insert(account);
    if (!initial_accounts_.contains(account)) query("DROP " + account);
  }
}

/// A prepared XA transaction outlives its connection, though not before the server has noticed that it has gone.
void RealServer::roll_back_prepared() {
  for (Answer prepared; !(prepared = query("XA RECOVER")).rows.empty(); pause(1ms)) {
    const std::string data = prepared.cell(0, 3);
    const auto split_at = static_cast<std::size_t>(number_in(prepared.cell(0, 1)));
    admin_->execute(fmt::format("XA ROLLBACK X'{}', X'{}', {}", to_hex(data.substr(0, split_at)),
                                to_hex(data.substr(split_at)), prepared.cell(0, 0)));
  }
  // A MariaDB replica can be left with one that XA RECOVER does not list. Then this fails, and the server is replaced.
  for (const std::string& xid : std::exchange(used_xids_, {})) {
    for (const char* verb : {"START", "END", "ROLLBACK"}) query(fmt::format("XA {} {}", verb, xid));
  }
}

void RealServer::await_purge() {
  if (!is_running() || !installation_->release().is_mariadb) return pause(50ms);
  admin_->execute("SET STATEMENT max_statement_time = 0.2 FOR SET GLOBAL innodb_max_purge_lag_wait = 0");
}

void RealServer::reset(const Configuration& configuration) {
  const bool is_new = admin_ == nullptr;
  const bool is_mariadb = installation_->release().is_mariadb;
  if (is_new) await_start();
  if (!is_mariadb) query("SET GLOBAL super_read_only = 0");
  if (is_new) restrict_accounts();
  for (const std::uint64_t id : client_ids()) admin_->execute(fmt::format("KILL {}", id));
  roll_back_prepared();
  for (const std::filesystem::path& file : std::filesystem::directory_iterator(files())) std::filesystem::remove(file);
  query("SET foreign_key_checks = 0");
  for (const std::string& name : user_databases()) query("DROP DATABASE " + quote_identifier(name));
  restore_accounts();
  if (has_log()) query("RESET MASTER");
  if (is_mariadb) query("SET GLOBAL gtid_slave_pos = ''");
  if (!is_mariadb && !is_new)
    query(
        "CHANGE REPLICATION FILTER REPLICATE_DO_DB = (), REPLICATE_IGNORE_DB = (), REPLICATE_DO_TABLE = (), "
        "REPLICATE_IGNORE_TABLE = (), REPLICATE_WILD_DO_TABLE = (), REPLICATE_WILD_IGNORE_TABLE = (), "
        "REPLICATE_REWRITE_DB = ()");
  restore_globals();
  query("CREATE DATABASE test");
  for (const std::string& statement : settings_for(configuration)) query(statement);
  query("SET GLOBAL binlog_format = " + quote_string(format_of(configuration)));
  if (configuration.options.is_on(Variable::super_read_only)) query("SET GLOBAL super_read_only = 1");
  // The filters that it was started with would be cleared like any others.
  is_spent_ =
      std::ranges::any_of(flags_, [](const std::string& flag) { return flag.find("replicate_") != std::string::npos; });
}

void RealServer::forget_sources() {
  const std::vector<ChannelStatus> own = channels();
  if (own.empty()) return;
  const bool is_mariadb = installation_->release().is_mariadb;
  query(is_mariadb ? "STOP ALL SLAVES" : "STOP SLAVE");
  for (const ChannelStatus& channel : own)
    query(fmt::format("RESET SLAVE {} ALL", is_mariadb ? quote_string(channel.name) : ""));
}

void RealServer::start(const Configuration& configuration) {
  launch(configuration);
  await_start();
  for (const std::string& statement : settings_for(configuration)) query(statement);
}

void RealServer::shut_down() {
  admin_.reset();
  if (process_) process_->ask_to_end();
  if (process_ && !process_->wait(2min)) throw RealRunFailure("a server did not shut down");
  kill();
}

void RealServer::kill() {
  process_.reset();
  admin_.reset();
  is_spent_ = true;
}

Answer RealServer::query(std::string_view sql) {
  if (admin_ == nullptr) throw RealRunFailure("a server that is needed is not running");
  return admin_->query(in_own_words(sql, installation_->policy()));
}

std::string RealServer::variable(std::string_view name) {
  std::string value = query(fmt::format("SELECT @@GLOBAL.{}", name)).cell(0, 0);
  std::erase(value, '\n');
  return value;
}

LogEnd RealServer::log_end() {
  const Answer status = query("SHOW MASTER STATUS");
  return status.rows.empty() ? LogEnd{} : LogEnd{status.cell(0, 0), status.cell(0, 1)};
}

std::vector<std::filesystem::path> RealServer::log_files() {
  const Answer names = has_log() ? query("SHOW BINARY LOGS") : Answer{};
  std::vector<std::filesystem::path> files;
  for (std::size_t at = 0; at < names.rows.size(); ++at) files.push_back(data() / names.cell(at, 0));
  return files;
}

std::vector<ChannelStatus> RealServer::channels() {
  const Answer status = query(installation_->release().is_mariadb ? "SHOW ALL SLAVES STATUS" : "SHOW SLAVE STATUS");
  std::vector<ChannelStatus> found(status.rows.size());
  for (std::size_t at = 0; at < found.size(); ++at) found[at] = channel_in(status, at);
  return found;
}

std::vector<std::string> RealServer::user_databases() {
  std::vector<std::string> names;
  for (const Answer::Cells& row : query("SHOW DATABASES").rows) {
    const std::string name = row.front().value_or("");
    if (!is_system_database(name)) names.push_back(name);
  }
  return names;
}

std::size_t RealServer::waiters() {
  // The counter misses a wait in a foreign key's cascade, and the list one in a transaction that has written nothing.
  const int counted = number_in(query("SHOW GLOBAL STATUS LIKE 'Innodb_row_lock_current_waits'").cell(0, 1));
  const std::string status = query("SHOW ENGINE INNODB STATUS").cell(0, "Status");
  const auto listed = std::ranges::count_if(
      split(status, '\n'), [](std::string_view line) { return line.starts_with("------- TRX HAS BEEN WAITING"); });
  auto count = static_cast<std::size_t>(std::max<std::ptrdiff_t>(counted, listed));
  const Answer threads = query("SHOW PROCESSLIST");
  for (std::size_t at = 0; at < threads.rows.size(); ++at) {
    if (is_held_up(threads.cell(at, "User"), threads.cell(at, "State"))) ++count;
  }
  return count;
}

std::vector<std::uint64_t> RealServer::client_ids() {
  std::vector<std::uint64_t> ids;
  const Answer threads = query("SHOW PROCESSLIST");
  for (std::size_t at = 0; at < threads.rows.size(); ++at) {
    const auto id = static_cast<std::uint64_t>(number_in(threads.cell(at, "Id")));
    if (id != admin_->id() && is_one_of(threads.cell(at, "User"), {"root", replication_user})) ids.push_back(id);
  }
  return ids;
}

}  // namespace replsim::real
