// What mysqlbinlog prints: each event is a header comment, then statements that end with /*!*/;

#include "model/base/text.hpp"
#include "sim/audit/logs/log_forms.hpp"
#include "sim/audit/logs/pending_statement.hpp"

namespace replsim::audit {
namespace {

constexpr std::string_view terminator = "/*!*/;";
/// Transactions lie in a binary log one after another, so one connection can stand for all.
constexpr ConnectionId only_connection = 0;

bool is_header(std::string_view line) {
  return line.size() > 1 && line[0] == '#' && is_digit(line[1]) && line.find(" end_log_pos ") != std::string_view::npos;
}

bool has(std::string_view line, std::string_view part) { return line.find(part) != std::string_view::npos; }

class BinlogTextReader {
 public:
  BinlogTextReader(LineReader& lines, LogSink& sink) : lines_(lines), sink_(sink), pending_(sink) {}

  void read() {
    while (const std::optional<std::string_view> line = lines_.next())
      take(without_leading_nuls(*line, lines_.line_number(), sink_));
    end_event();
    release_first();
  }

 private:
  enum class Event : std::uint8_t { other, query, annotation };

  void take(std::string_view line) {
    if (is_header(line)) return start_event(line);
    if (line.starts_with("# at ")) return end_event();
    if (event_ == Event::annotation) return take_annotation(line);
    if (pending_.is_open()) return take_query(line);
    if (has_control_bytes(line.substr(0, line.find('\'')))) return sink_.note(lines_.line_number(), binary_note);
    if (line.ends_with(terminator)) return take_context(line.substr(0, line.size() - terminator.size()));
    if (line == "BEGIN" || line == "START TRANSACTION") {
      opens_group_ = true;
    } else if (event_ == Event::query && !trim(line).empty()) {
      take_query(line);
    }
  }

  void start_event(std::string_view header) {
    end_event();
    if (has(header, "thread_id=")) event_ = Event::query;
    if (has(header, "Rows_query") || has(header, "Annotate_rows")) {
      event_ = Event::annotation;
      is_annotated_ = true;
    }
    if (has(header, "STMT_END_F") && !std::exchange(is_annotated_, false))
      sink_.note(lines_.line_number(), "a statement was logged as rows, without its text, and is not audited");
  }

  void end_event() {
    if (pending_.is_open())
      add_to_group(pending_.take(only_connection, event_ == Event::annotation ? Damage::none : Damage::cut_off));
    event_ = Event::other;
  }

  void take_annotation(std::string_view line) {
    if (line.starts_with("#Q> ") || line.starts_with("# "))
      pending_.add(line.substr(line.find(' ') + 1), lines_.line_number());
  }

  /// mysqlbinlog puts the terminator on the line of what it wrote itself, and on the next line after a client's text.
  void take_context(std::string_view sql) {
    if (sql.starts_with("use ") || sql.starts_with("SET @@session.sql_mode=")) {
      release_first();
      sink_.framing({sql, lines_.line_number(), only_connection});
    } else if (sql == "COMMIT" || sql == "ROLLBACK") {
      end_group();
    }
  }

  void take_query(std::string_view line) {
    if (line != terminator) return pending_.add(line, lines_.line_number());
    const LoggedStatement logged = pending_.take(only_connection);
    logged.sql == "COMMIT" || logged.sql == "ROLLBACK" ? end_group() : add_to_group(logged);
    event_ = Event::other;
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
    sink_.framing({"BEGIN", first_->line, only_connection});
    sink_.statement(*std::exchange(first_, std::nullopt));
  }

  void end_group() {
    if (first_) sink_.statement(*std::exchange(first_, std::nullopt));
    sink_.framing({"COMMIT", lines_.line_number(), only_connection});
    opens_group_ = false;
  }

  LineReader& lines_;
  LogSink& sink_;
  PendingStatement pending_;
  Event event_ = Event::other;
  bool is_annotated_ = false;
  bool opens_group_ = false;
  std::optional<LoggedStatement> first_;
  std::string first_text_;
};

}  // namespace

const LogForm binlog_text{"mysqlbinlog text", is_header,
                          [](LineReader& lines, LogSink& sink) { BinlogTextReader(lines, sink).read(); }, true};

}  // namespace replsim::audit
