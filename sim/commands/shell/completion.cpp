#include "sim/commands/shell/completion.hpp"

#include "model/base/text.hpp"
#include "sim/commands/shell/shell.hpp"

namespace replsim {
namespace {

constexpr std::string_view sql_words =
    "ALTER AUTO_INCREMENT BEGIN BINARY BINLOG CALL CHANGE COMMIT COMMITTED CREATE DATABASE DATABASES DEFAULT DELETE "
    "DELIMITER DROP DUPLICATE ENGINE EVENTS FLUSH FROM FUNCTION GLOBAL GROUP IGNORE INDEX INSERT INTO IO_THREAD "
    "ISOLATION InnoDB JOIN KEY LEVEL LIMIT LOGS MASTER MIXED MyISAM ORDER PRIMARY PROCEDURE PURGE REPLACE REPLICA "
    "REPLICATION RESET ROLLBACK ROW SAVEPOINT SELECT SESSION SET SHOW SLAVE SOURCE SQL_THREAD START STATEMENT STATUS "
    "STOP TABLE TABLES TEMPORARY TRANSACTION TRIGGER TRUNCATE UNIQUE UNTIL UPDATE USE VALUES VARCHAR VARIABLES "
    "WARNINGS WHERE binlog_format binlog_row_image gtid_executed gtid_mode gtid_next gtid_purged server_id sql_log_bin "
    "sql_replica_skip_counter super_read_only";

constexpr std::string_view directive_arguments =
    "affected applier behind binlog binlog_format consistent divergence errant-gtid error gtid_mode loop lost-write "
    "receiver replica reversed rows running stopped stored wait warning";

void add_names(std::vector<std::string>& words, const Server& server) {
  const Store& store = server.instance.store;
  for (const auto& entry : store.catalog().databases) words.push_back(entry.first);
  for (const auto& entry : store.tables()) {
    words.push_back(entry.second.schema().name.name);
    for (const Column& column : entry.second.schema().columns) words.push_back(column.name);
  }
}

/// `before` is what the line has before the word.
std::vector<std::string> vocabulary(ShellSession& session, std::string_view before, std::string_view word) {
  std::vector<std::string> words;
  const auto add = [&words](std::span<const std::string_view> more) {
    words.insert(words.end(), more.begin(), more.end());
  };
  if (before.empty() && word.starts_with('.')) {
    add(directive_names());
    add(Shell::command_names());
    return words;
  }
  const World& world = session.run().world();
  const bool is_directive = before.starts_with('.');
  add(split(is_directive ? directive_arguments : sql_words, ' '));
  for (ServerId id = 0; id < world.server_count(); ++id) {
    const std::string_view ending = before.empty() ? ">" : "";
    if (before.empty() || is_directive) words.push_back(fmt::format("{}{}", world.name_of(id), ending));
    for (const auto& entry : world.server(id).connections) {
      if (word.find('/') != std::string_view::npos)
        words.push_back(fmt::format("{}/{}{}", world.name_of(id), entry.first, ending));
    }
    if (!before.empty()) add_names(words, world.server(id));
  }
  return words;
}

}  // namespace

LineEditor::Completions completions(ShellSession& session, std::string_view line) {
  std::size_t start = line.find_last_of(" \t(,=@`>") + 1;
  if (const std::size_t dot = line.rfind('.'); dot != std::string_view::npos && dot > start) start = dot + 1;
  const std::string_view word = line.substr(start);
  std::set<std::string> fitting;
  for (std::string& candidate : vocabulary(session, trim(line.substr(0, start)), word)) {
    if (!word.empty() && same_word(candidate.substr(0, word.size()), word)) fitting.insert(std::move(candidate));
  }
  return {word.size(), {fitting.begin(), fitting.end()}};
}

}  // namespace replsim
