// What mysqlbinlog prints: each event is a header comment, then statements that end with /*!*/;

#include <utility>

#include "model/base/text.hpp"
#include "sim/commands/audit/logs/entry_reader.hpp"

namespace replsim::audit {
namespace {

constexpr std::string_view terminator = "/*!*/;";
constexpr LineUse rows_without_text = LineUse::unread(
    "a statement was logged as rows, without its text; binlog_rows_query_log_events and mysqlbinlog -vv would show it");

bool is_event_header(std::string_view line) {
  return line.size() > 1 && line[0] == '#' && is_digit(line[1]) && has_part(line, " end_log_pos ");
}

/// What mysqlbinlog writes before and after the events.
bool is_envelope(std::string_view line) {
  line = trim_trailing_spaces(line);
  const bool sets_mode =
      (line.starts_with("/*!") || line.starts_with("/*M!")) && line.ends_with("*/;") && !line.ends_with(terminator) &&
      !may_hold_statement(line.substr(line.find('!'))) &&
      std::ranges::any_of(std::array{"PSEUDO_", "COMPLETION_TYPE", "max_insert_delayed_threads", "max_delayed_threads"},
                          [line](std::string_view name) { return has_part(line, name); });
  return sets_mode || line == "DELIMITER /*!*/;" || line.starts_with("# The proper term is pseudo_replica_mode");
}

bool opens_event(std::string_view line) { return is_event_header(line) || line.starts_with("# at "); }

/// One line by which mysqlbinlog restores a part of the session.
bool is_context(std::string_view sql) {
  const std::string_view unversioned =
      sql.starts_with("/*!") || sql.starts_with("/*M!") ? trim(sql.substr(std::min(sql.find(' '), sql.size()))) : sql;
  const bool sets_variable =
      std::ranges::any_of(std::array{"SET TIMESTAMP=", "SET @", "SET INSERT_ID=", "SET LAST_INSERT_ID="},
                          [unversioned](std::string_view start) { return unversioned.starts_with(start); });
  return (sets_variable || sql.starts_with("/*!\\C ")) && sql.find('\n') == std::string_view::npos &&
         (sql.starts_with("SET @`") || !may_hold_statement(sql.substr(4)));
}

bool is_base64(std::string_view line) {
  return std::ranges::all_of(line,
                             [](char c) { return is_letter(c) || is_digit(c) || c == '+' || c == '/' || c == '='; });
}

class BinlogTextReader final : public EntryReader {
 public:
  using EntryReader::EntryReader;

  LineUse take_marked(const Line& line) override {
    end_event();
    if (line.text.starts_with('#') && has_part(line.text, terminator)) return damaged_entry;  // it has lost its ending
    return is_event_header(line.text) ? start_event(line) : LineUse::noise();
  }

  LineUse take_unmarked(const Line& line) override {
    const std::string_view text = trim(line.text);
    if (event_ == Event::annotation && text.starts_with('#')) return take_annotation(line);
    if (event_ == Event::annotation) end_event();
    if (is_in_base64_) return take_base64(text);
    if (pending_.is_open()) return take_sql(line);
    if (text.empty() || text.starts_with('#') || text == "DELIMITER ;" || has_part(text, "/* added by mysqlbinlog */"))
      return hides_entry(text) || (text.starts_with("#") && !text.starts_with("###") && text.ends_with(terminator))
                 ? damaged_entry
                 : LineUse::noise();
    if (has_control_bytes(text.substr(0, text.find('\'')))) return binary_junk;
    is_in_base64_ = text == "BINLOG '" || (text.starts_with("SET @binlog_fragment_") && text.ends_with('\''));
    return is_in_base64_ ? LineUse::noise() : take_sql(line);
  }

  void end_entry() override {
    end_event();
    release_first();
  }

 private:
  enum class Event : std::uint8_t { other, query, annotation };

  /// Transactions lie in a binary log one after another, so one connection can stand for all.
  LoggedConnection connection() const { return {log_}; }

  LineUse start_event(const Line& header) {
    event_line_ = header.number;
    if (has_part(header.text, "thread_id=") && has_part(header.text, "exec_time=")) event_ = Event::query;
    if (has_part(header.text, "Rows_query") || has_part(header.text, "Annotate_rows")) event_ = Event::annotation;
    if (!has_part(header.text, "STMT_END_F") || std::exchange(is_annotated_, false)) return LineUse::read();
    if (sink_.needs_text_of_row_events()) return rows_without_text;
    sink_.note(header.number, "a statement was logged as rows, without its text, and is not audited");
    return LineUse::noise();
  }

  void end_event() {
    const Event event = std::exchange(event_, Event::other);
    is_in_base64_ = false;
    if (pending_.is_open()) {
      is_annotated_ = event == Event::annotation;
      add_to_group(pending_.take(connection(), is_annotated_ ? Damage::none : Damage::cut_off));
    } else if (event == Event::query) {
      lines_.account_for(event_line_, damaged_entry);
    }
  }

  LineUse take_annotation(const Line& line) {
    return pending_.add({line.text.substr(std::min(line.text.find(' '), line.text.size() - 1) + 1), line.number});
  }

  LineUse take_base64(std::string_view line) {
    is_in_base64_ = is_base64(line);
    return is_in_base64_ || (line.starts_with('\'') && line.substr(1) == terminator) ? LineUse::noise() : damaged_entry;
  }

  /// The terminator may be on a line of its own, or after the statement's last words.
  LineUse take_sql(Line line) {
    for (std::size_t end = 0; (end = line.text.find(terminator)) != std::string_view::npos;) {
      lines_.account_for(line.number, pending_.add({line.text.substr(0, end), line.number}));
      take_chunk(pending_.take(connection()));
      line.text = trim(line.text.substr(end + terminator.size()));
      if (line.text.empty()) return LineUse::read();
    }
    return pending_.add(line);
  }

  void take_chunk(const LoggedStatement& logged) {
    const std::string_view sql = logged.sql;
    if (sql.empty()) return lines_.account_for(logged.line, damaged_entry);
    if ((sql.starts_with("use ") && sql.find('\n') == std::string_view::npos) ||
        sql.starts_with("SET @@session.sql_mode=")) {
      release_first();
      return sink_.framing(logged);
    }
    if (is_context(sql) || sql.starts_with("BINLOG @binlog_fragment_")) return;
    event_ = Event::other;
    if (sql == "BEGIN" || sql == "START TRANSACTION") {
      opens_group_ = true;
    } else if (sql == "COMMIT" || sql == "ROLLBACK") {
      end_group(logged.line);
    } else {
      add_to_group(logged);
    }
  }

  /// A statement that was committed by itself is logged between BEGIN and COMMIT too. So the first of a group is held
  /// back, until it is known whether others follow.
  void add_to_group(const LoggedStatement& logged) {
    release_first();
    if (!std::exchange(opens_group_, false)) return sink_.statement(logged);
    first_text_ = logged.sql;
    first_ = logged;
    first_->sql = first_text_;
  }

  void release_first() {
    if (!first_) return;
    sink_.framing({"BEGIN", first_->line, connection()});
    sink_.statement(*std::exchange(first_, std::nullopt));
  }

  void end_group(std::uint64_t line) {
    if (first_) sink_.statement(*std::exchange(first_, std::nullopt));
    sink_.framing({"COMMIT", line, connection()});
    opens_group_ = false;
  }

  Event event_ = Event::other;
  std::uint64_t event_line_ = 0;
  bool is_in_base64_ = false;
  bool is_annotated_ = false;
  bool opens_group_ = false;
  std::optional<LoggedStatement> first_;
  std::string first_text_;
};

}  // namespace

const LogForm binlog_text{
    LogKind::binlog, "mysqlbinlog text", [](std::string_view line) { return opens_event(line) || is_envelope(line); },
    [](std::string_view line) {
      return is_event_header(line) || has_part(line.substr(0, line.find('\'')), "DELIMITER /*!*/;");
    },
    make_entry_reader<BinlogTextReader>};

}  // namespace replsim::audit
