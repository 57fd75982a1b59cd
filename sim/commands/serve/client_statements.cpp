// A session's queries and prepared statements.
#include <algorithm>

#include "model/cluster/resolve_statement.hpp"
#include "model/exec/privileges.hpp"
#include "model/sql/multi_statement.hpp"
#include "model/sql/parse.hpp"
#include "model/sql/scanner.hpp"
#include "sim/commands/serve/client_session.hpp"
#include "sim/formats/client_commands.hpp"
#include "sim/runner/served_refusal.hpp"

namespace replsim::serve {
namespace {

using protocol::RowFormat;

constexpr std::size_t kept_of_statement = 256;

bool is_directive(std::string_view text) { return text.size() > 1 && text[0] == '.' && is_letter(text[1]); }

std::string_view without_delimiters(std::string_view text) {
  return trim(text.substr(0, text.find_last_not_of("; \t\r\n") + 1));
}

/// What mysql_info() gives. `opening` is the start of the statement.
std::string info_for(std::string_view opening, const Outcome& outcome) {
  const StatementResult& result = outcome.result;
  const std::size_t warnings = outcome.warnings.size();
  if (starts_with_word(opening, "update"))
    return fmt::format("Rows matched: {}  Changed: {}  Warnings: {}", result.affected + result.unchanged,
                       result.affected, warnings);
  if (starts_with_word(opening, "load")) {
    const std::uint64_t deleted = result.affected - std::min(result.affected, result.records);
    return fmt::format("Records: {}  Deleted: {}  Skipped: {}  Warnings: {}", result.records, deleted,
                       result.records + deleted - result.affected, warnings);
  }
  return result.records > 1
             ? fmt::format("Records: {}  Duplicates: {}  Warnings: {}", result.records, result.duplicates, warnings)
             : "";
}

/// A prepared query's columns are named after its text with the question marks in it.
ResultSet relabelled(ResultSet result, std::span<const std::string> labels) {
  for (std::size_t at = 0; at < labels.size() && labels.size() == result.metadata.size(); ++at)
    result.metadata[at].name = labels[at];
  return result;
}

}  // namespace

void ClientSession::query(std::string_view text) {
  text = without_delimiters(text);
  if (text.empty()) fail(ErrorCode::empty_query, "Query was empty");
  if (is_directive(text) || !has(protocol::Capability::multi_statements) || text.find(';') == std::string_view::npos)
    return run(std::string(text), RowFormat::text);
  for (const std::string_view statement : sql::split_statements(text, dialect_of(server().instance, *session())))
    statements_.emplace_back(statement);
  if (statements_.empty()) statements_.emplace_back(text);  // all of it is comments
}

void ClientSession::run_next() {
  std::string statement = std::move(statements_.front());
  statements_.pop_front();
  if (session() != nullptr) run(std::move(statement), RowFormat::text);
}

void ClientSession::run(std::string statement, RowFormat format) {
  if (is_directive(statement)) return run_directive(statement);
  row_format_ = format;
  if (format == RowFormat::text) labels_.clear();
  if (asks_for_file(statement)) return;
  running_ = statement.substr(0, kept_of_statement);
  phase_ = Phase::running;
  fleet_.send(*client_, std::move(statement), *this);
}

/// It is answered before the other clients learn what it has done, and even if it stops this client's own server.
void ClientSession::run_directive(std::string_view text) {
  Outcome outcome;
  try {
    if (!has_privilege(server().instance, session()->login->account, "super"))
      fail(ErrorCode::access_denied, "Access denied; you need the SUPER privilege for a directive");
    const LiveFleet::Directed result = fleet_.direct(std::string(text), LiveFleet::Origin::network);
    if (!result.failure.empty())
      fail(ErrorCode::signal_exception, "replsim: the expectation failed: {}", result.failure);
    protocol::Ending done = ending();
    done.info = join(result.notes, "; ");
    if (!statements_.empty()) done.status |= protocol::ServerStatus::more_results;
    out_.write_ok(done);
  } catch (const Refusal& refusal) {
    outcome.error = {ErrorCode::unknown_error, error_for(refusal).message};
  } catch (const SqlError& error) {
    outcome.error = error.condition();
  }
  if (outcome.error.code != ErrorCode::none) write_answer(outcome);
  fleet_.deliver();
}

/// Where the statement must fail, it runs without its file, and the model says why.
bool ClientSession::asks_for_file(const std::string& statement) {
  constexpr std::uint8_t file_request = 0xFB;
  if (!starts_with_word(statement, "load") && !statement.starts_with("/*")) return false;
  sql::StatementPtr parsed;
  try {
    parsed = sql::parse(sql::Text::of(statement), dialect_of(server().instance, *session()));
  } catch (const std::exception&) {
    return false;
  }
  const auto* insert = parsed->as<sql::Insert>();
  if (insert == nullptr || !insert->load || !insert->load->is_local ||
      !server().instance.globals.is_on(Variable::local_infile))
    return false;
  if (!has(protocol::Capability::local_files)) {
    write_answer({server().instance.policy.shown(
        {ErrorCode::local_files_disabled,
         "Loading local data is disabled; this must be enabled on both the client and server sides"})});
    return true;
  }
  out_.write([insert](ByteWriter& out) {
    out.byte(file_request);
    out.bytes(insert->load->file.path);
  });
  running_ = statement;
  phase_ = Phase::receiving_file;
  return true;
}

void ClientSession::take_file_part(std::string_view part) {
  if (file_.size() + part.size() > bounds::local_file)
    fail(ErrorCode::packet_too_large, "replsim: limit exceeded: more than {} bytes in a file", bounds::local_file);
  file_ += part;
  if (!part.empty()) return;
  phase_ = Phase::running;
  fleet_.send(*client_, running_, *this, std::make_shared<const std::string>(std::exchange(file_, {})));
}

void ClientSession::answered(const Outcome& outcome) {
  if (outcome.error.code == ErrorCode::connection_lost || outcome.error.code == ErrorCode::cannot_connect)
    return;  // it is dropped next
  if (outcome.slept > 0) {
    delayed_answer_ = outcome;
    deadline_ = Clock::now() + std::chrono::microseconds(outcome.slept);
    phase_ = Phase::sleeping;
    return;
  }
  write_answer(outcome);
  proceed();
}

void ClientSession::write_answer(const Outcome& outcome) {
  phase_ = Phase::idle;
  last_statement_at_ = Clock::now();
  const protocol::ResultStyle style =
      protocol::ResultStyle::of(session() != nullptr ? session()->settings : server().instance.globals, row_format_);
  protocol::Ending done = ending();
  done.warnings = static_cast<std::uint16_t>(outcome.warnings.size());
  protocol::Ending more = done;
  more.status |= protocol::ServerStatus::more_results;
  for (const std::shared_ptr<const ResultSet>& rows : outcome.routine_results)
    protocol::write_result(out_, *rows, style, more);
  if (outcome.error.code != ErrorCode::none) {
    statements_.clear();
    return out_.write_error(outcome.error);
  }
  if (!statements_.empty()) done = more;
  const StatementResult& result = outcome.result;
  if (result.rows && outcome.routine_results.empty())
    return labels_.empty() ? protocol::write_result(out_, *result.rows, style, done)
                           : protocol::write_result(out_, relabelled(*result.rows, labels_), style, done);
  done.affected = result.affected + (has(protocol::Capability::found_rows) ? result.unchanged : 0);
  done.insert_id = result.insert_id;
  done.info = info_for(running_, outcome);
  out_.write_ok(done);
}

void ClientSession::prepare(std::string_view text) {
  constexpr std::size_t most_parameters = 65535;
  text = without_delimiters(text);
  if (text.empty()) fail(ErrorCode::empty_query, "Query was empty");
  if (prepared_.size() >= server().instance.globals.as<std::size_t>(Variable::max_prepared_stmt_count))
    fail(ErrorCode::too_many_prepared_statements, "Can't create more than max_prepared_stmt_count statements");
  Prepared prepared{protocol::ClientStatement(std::string(text)), session()->database};
  std::vector<ResultColumn> columns;
  try {
    if (!is_directive(text)) {
      const sql::Dialect dialect = dialect_of(server().instance, *session());
      const sql::StatementPtr statement = sql::parse_prepared(sql::Text::of(std::string(text)), dialect);
      if (statement->mentions.forms.has(sql::Form::load_data)) not_modelled("a prepared LOAD DATA");
      columns = describe_prepared(fleet_.world(), fleet_.reference(*client_), *statement);
      prepared.statement = {*statement, dialect};
    }
  } catch (const Refusal& refusal) {
    if (!refusal.is_syntax_error()) fleet_.note_unprepared(text, refusal);
    throw;
  }
  const std::size_t parameters = prepared.statement.parameter_count();
  if (parameters > most_parameters)
    fail(ErrorCode::too_many_placeholders, "Prepared statement contains too many placeholders");
  for (const ResultColumn& column : parameters > 0 ? columns : std::vector<ResultColumn>{})
    prepared.labels.push_back(column.name);
  if (std::ranges::none_of(prepared.labels,
                           [](const std::string& label) { return label.find('?') != std::string::npos; }))
    prepared.labels.clear();
  prepared_.emplace(++last_prepared_, std::move(prepared));
  out_.write([&](ByteWriter& out) {
    out.byte(0);
    out.number(last_prepared_, 4);
    out.number(columns.size(), 2);
    out.number(parameters, 2);
    out.zeros(3);
  });
  const protocol::ResultStyle style = protocol::ResultStyle::of(session()->settings, RowFormat::binary);
  if (parameters > 0)
    protocol::write_columns(out_, std::vector(parameters, ResultColumn{"?", Type::text({}, 0)}), style, ending());
  if (!columns.empty()) protocol::write_columns(out_, columns, style, ending());
}

void ClientSession::use_prepared(protocol::Command command, ByteReader in) {
  using protocol::Command;
  const auto id = in.number<std::uint32_t>();
  const auto found = prepared_.find(id);
  // These two are never answered.
  if (command == Command::close_statement) return void(prepared_.erase(id));
  if (command == Command::send_long_data) {
    if (found != prepared_.end() && found->second.statement.add_long_data(in) > packet_limit())
      end_with(
          {ErrorCode::packet_too_large, "A parameter that is sent in parts is longer than 'max_allowed_packet' bytes"});
    return;
  }
  if (found == prepared_.end())
    fail(ErrorCode::unknown_prepared_statement, "Unknown prepared statement handler ({})", id);
  Prepared& prepared = found->second;
  if (command == Command::fetch) fail(ErrorCode::no_open_cursor, "The statement ({}) has no open cursor.", id);
  if (command == Command::reset_statement) {
    prepared.statement.forget_long_data();
    return out_.write_ok(ending());
  }
  std::string statement =
      prepared.statement.text_to_execute(in, !session()->settings.mode().has(Mode::no_backslash_escapes));
  if (prepared.database != session()->database && !prepared.database.empty()) {
    const Refusal refusal("not modelled: running a prepared statement after USE of another database");
    fleet_.note_unprepared(statement, refusal);
    throw refusal;
  }
  labels_ = prepared.labels;
  run(std::move(statement), RowFormat::binary);
}

void ClientSession::list_fields(std::string_view table) {
  const sql::StatementPtr query =
      sql::parse(sql::Text::of("SELECT * FROM " + quote_identifier(table)), dialect_of(server().instance, *session()));
  protocol::write_columns(out_, describe_prepared(fleet_.world(), fleet_.reference(*client_), *query),
                          protocol::ResultStyle::of(session()->settings, RowFormat::text), ending(), true);
}

}  // namespace replsim::serve
