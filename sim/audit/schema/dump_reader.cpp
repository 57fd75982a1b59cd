#include "sim/audit/schema/dump_reader.hpp"

#include "model/base/text.hpp"
#include "sim/audit/logs/log_forms.hpp"
#include "sim/scenario/script_reader.hpp"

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
  DumpSink(std::string file, Dump& dump) : file_(std::move(file)), dump_(dump) {}

  void statement(const LoggedStatement& logged) override {
    std::string_view sql = logged.sql;
    if (starts_with_word(sql, "insert") || starts_with_word(sql, "replace")) {
      const std::string target(sql.substr(0, sql.find('(')));
      if (std::exchange(target_, target) != target) rows_ = 0;
      sql = first_rows(sql, rows_);
    }
    if (logged.damage == Damage::cut_off) note(logged.line, "the dump ends in the middle of a statement");
    // Other tables cannot be made while some are locked.
    if (!sql.empty() && !starts_with_word(sql, "lock"))
      dump_.statements.push_back({std::string(sql), place_of(logged.line)});
  }

  void note(std::uint64_t line, std::string_view text) override {
    if (std::ranges::count(dump_.notes, text, &Remark::text) == 0)
      dump_.notes.push_back({place_of(line), std::string(text)});
  }

  // Plain SQL has none of these.
  void use(ConnectionId /*connection*/, std::string_view /*database*/) override {}
  void disconnect(ConnectionId /*connection*/) override {}
  void framing(const LoggedStatement& /*logged*/) override {}
  void warning(const LoggedStatement& /*logged*/, bool /*is_further_reason*/) override {}

 private:
  Place place_of(std::uint64_t line) const { return {file_, static_cast<std::uint32_t>(line)}; }

  std::string file_;
  Dump& dump_;
  std::string target_;  // of the last INSERT
  std::size_t rows_ = 0;
};

}  // namespace

void read_dump(LineReader& lines, Dump& dump) {
  if (const LogForm& form = form_of(lines.head()); &form != &sql_script)
    throw PlacedRefusal(Diagnostic{{lines.name()}, fmt::format("a dump is needed, not this {}", form.name)});
  if (const std::string database = database_in_header(lines.head()); !database.empty()) {
    if (dump.statements.empty() && dump.database.empty()) dump.database = database;
    if (!dump.statements.empty()) dump.statements.push_back({"USE " + quote_identifier(database), {lines.name()}});
  }
  DumpSink sink(lines.name(), dump);
  sql_script.read(lines, sink);
  if (dump.statements.empty()) throw PlacedRefusal(Diagnostic{{lines.name()}, "this dump has no statement"});
}

}  // namespace replsim::audit
