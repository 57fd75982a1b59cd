#include "sim/commands/audit/schema/dump_reader.hpp"

#include "model/base/text.hpp"
#include "model/sql/multi_statement.hpp"
#include "model/sql/secrets.hpp"
#include "sim/commands/audit/logs/server_logs.hpp"
#include "sim/commands/audit/logs/sql_script.hpp"
#include "sim/formats/client_commands.hpp"

namespace replsim::audit {
namespace {

constexpr std::size_t rows_kept = 40;
constexpr std::size_t row_bytes_kept = 32'768;

std::string database_in_header(std::string_view head) {
  const std::size_t host = head.find("-- Host: ");
  const std::string_view line = host == std::string_view::npos ? "" : head.substr(host, head.find('\n', host) - host);
  constexpr std::string_view label = "Database: ";
  const std::size_t at = line.find(label);
  return at == std::string_view::npos ? "" : std::string(trim(line.substr(at + label.size())));
}

/// The INSERT as far as its first few whole rows, which are added to `count`.
std::string_view first_rows(std::string_view sql, std::size_t& count) {
  std::size_t end = 0;
  std::size_t depth = 0;
  for (std::size_t at = 0; at < std::min(sql.size(), row_bytes_kept) && count < rows_kept;) {
    const char c = sql[at];
    at = c == '\'' || c == '"' || c == '`' ? sql::skip_quoted(sql, at, c != '`') : at + 1;
    depth += c == '(' ? 1 : 0;
    if (c != ')' || --depth > 0 || starts_with_word(trim(sql.substr(at)), "values")) continue;
    end = at;
    ++count;
  }
  return sql.substr(0, end);
}

class DumpSink final : public LogSink {
 public:
  explicit DumpSink(Dump& dump) : dump_(dump) {}

  void statement(const LoggedStatement& logged) override {
    if (logged.damage == Damage::cut_off) add_unread(logged.line, "the dump ends in the middle of this statement");
    if (logged.sql.find(';') == std::string_view::npos || is_insert(logged.sql)) return add(logged.sql, logged.line);
    for (const std::string_view sql : sql::split_statements(logged.sql)) add(sql, logged.line);
  }

  void note(std::uint64_t line, std::string_view text) override {
    dump_.notes.push_back({files_.back()->place_of(line), std::string(text)});
  }

  void enter_file(const LineReader& lines) override { files_.push_back(&lines); }

  void leave_file(const LineReader& lines) override {
    if (files_.size() == 1 && saved_mode_line_ != 0)
      add_unread(saved_mode_line_, "the dump that starts here is cut short, so a trigger or routine may be missing");
    std::ranges::copy(lines.unread(), std::back_inserter(dump_.unread));
    files_.pop_back();
  }

 private:
  static bool is_insert(std::string_view sql) {
    return starts_with_word(sql, "insert") || starts_with_word(sql, "replace");
  }

  void add_unread(std::uint64_t line, std::string why) {
    dump_.unread.push_back({files_.back()->place_of(line), 1, std::move(why)});
  }

  void add(std::string_view sql, std::uint64_t line) {
    if (is_insert(sql)) {
      const std::string target(sql.substr(0, sql.find('(')));
      if (std::exchange(target_, target) != target) rows_ = 0;
      sql = first_rows(sql, rows_);
    }
    // mysqldump saves the mode at its start, and puts it back at its end.
    if (sql.starts_with("/*!40101 SET @OLD_SQL_MODE=") && files_.size() == 1) saved_mode_line_ = line;
    if (sql.starts_with("/*!40101 SET SQL_MODE=") && sql.find("@OLD_SQL_MODE") != std::string_view::npos)
      saved_mode_line_ = 0;
    // Other tables cannot be made while some are locked.
    if (!sql.empty() && !starts_with_word(sql, "lock"))
      dump_.statements.push_back(
          {sql::mask_secrets(sql, sql::Secrets::application_data), files_.back()->place_of(line)});
  }

  Dump& dump_;
  std::vector<const LineReader*> files_;
  std::string target_;  // of the last INSERT
  std::size_t rows_ = 0;
  std::uint64_t saved_mode_line_ = 0;
};

}  // namespace

void read_dump(LineReader& lines, Dump& dump) {
  if (const std::optional<std::string_view> form = log_form_in(lines.head()))
    throw PlacedRefusal(Diagnostic{{lines.name()}, fmt::format("a dump is needed, not this {}", *form)});
  if (const std::string database = database_in_header(lines.head()); !database.empty()) {
    if (dump.statements.empty() && dump.database.empty()) dump.database = database;
    if (!dump.statements.empty()) dump.statements.push_back({"USE " + quote_identifier(database), {lines.name()}});
  }
  DumpSink sink(dump);
  sink.enter_file(lines);
  read_sql_script(lines, sink);
  sink.leave_file(lines);
  if (dump.statements.empty()) throw PlacedRefusal(Diagnostic{{lines.name()}, "this dump has no statement"});
}

}  // namespace replsim::audit
