#include "sim/commands/audit/logs/binary_log.hpp"

#include <algorithm>

#include "sim/logs/server_log.hpp"

namespace replsim::audit {
namespace {

/// Transactions lie in a binary log one after another, so one connection can stand for all.
constexpr LoggedConnection only_connection{{0, LogKind::binlog}};

class BinaryLogAudit {
 public:
  BinaryLogAudit(LineReader& file, ServerLogSink& sink) : file_(file), sink_(sink) {}

  void take(const LoggedGroup& logged) {
    offset_ = logged.start;
    const std::vector<Event>& events = logged.group.events;
    if (logged.unsupported) file_.account_for(offset_, LineUse::unread(logged.unsupported->what()));
    // A statement that was committed by itself is logged between BEGIN and COMMIT too.
    const bool has_several = std::ranges::count_if(events, [](const Event& event) {
                               return event.query() != nullptr || event.rows()->starts_statement;
                             }) > 1;
    if (has_several) frame("BEGIN");
    for (const Event& event : events) event.query() != nullptr ? take(*event.query()) : take(*event.rows());
    frame("COMMIT");
  }

 private:
  void frame(std::string_view sql) { sink_.framing({sql, offset_, only_connection}); }

  void take(const Query& query) {
    if (!query.defines_database && !query.database.empty()) sink_.use(only_connection, query.database);
    if (const std::int64_t mode = query.variable(Variable::sql_mode);
        mode != std::exchange(mode_, mode) && mode != Settings::unset)
      frame(fmt::format("SET @@session.sql_mode={}", mode));
    sink_.statement({query.text.view, offset_, only_connection});
  }

  void take(const Rows& rows) {
    if (!rows.starts_statement) return;
    if (rows.preamble && !rows.preamble->text.view.empty()) {
      // An annotation does not say which database was current.
      sink_.use(only_connection, rows.table.name().database);
      sink_.statement({rows.preamble->text.view, offset_, only_connection});
    } else if (sink_.needs_text_of_row_events()) {
      file_.account_for(
          offset_, LineUse::unread(
                       "a statement was logged as rows, without its text; binlog_rows_query_log_events would show it"));
    } else {
      sink_.note(offset_, "a statement was logged as rows, without its text, and is not audited");
    }
  }

  LineReader& file_;
  ServerLogSink& sink_;
  std::uint64_t offset_ = 0;
  std::int64_t mode_ = Settings::unset;
};

}  // namespace

void read_binary_log(LineReader& file, ServerLogSink& sink) {
  LogDecoder decoder(keep_first_row);
  BinlogReader reader(
      file.name(), [&file](std::string& bytes) { return file.read_bytes(bytes); }, decoder);
  BinaryLogAudit audit(file, sink);
  while (const std::optional<LoggedGroup> logged = reader.next()) audit.take(*logged);
  if (const std::optional<LogDamage>& damage = reader.damage())
    file.account_for(damage->offset,
                     LineUse::unread(fmt::format("the log is damaged at offset {}, and was read no further: {}",
                                                 damage->offset, damage->why)));
}

std::optional<Release> release_of_binary_log(const std::string& name, std::string_view head) {
  if (!is_binary_log(head)) return std::nullopt;
  LogDecoder decoder;
  const BinlogReader reader(
      name,
      [&head](std::string& bytes) {
        bytes += head;
        return !std::exchange(head, {}).empty();
      },
      decoder);
  return decoder.description() != nullptr ? std::optional(release_of(*decoder.description())) : std::nullopt;
}

}  // namespace replsim::audit
