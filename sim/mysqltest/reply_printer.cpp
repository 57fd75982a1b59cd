// Prints replies as mysqltest does, and says how far each can be compared.
#include <algorithm>

#include "model/base/text.hpp"
#include "model/exec/variable_table.hpp"
#include "model/sql/scanner.hpp"
#include "reports/text_layout.hpp"
#include "sim/mysqltest/test_driver.hpp"

namespace replsim::mysqltest {
namespace {

using Kind = OutputPiece::Kind;

std::string unmodelled_variable_in(std::string_view query) {
  for (std::size_t at = 0; (at = query.find("@@", at)) != std::string_view::npos;) {
    std::string_view rest = query.substr(at += 2);
    if (rest.substr(name_size(rest)).starts_with('.')) rest.remove_prefix(name_size(rest) + 1);
    const VariableInfo* variable = find_variable(modern_spelling(rest.substr(0, name_size(rest))));
    if (variable != nullptr && is_kept_as_given(*variable)) return lower(rest.substr(0, name_size(rest)));
  }
  return {};
}

/// Names the query's result if it describes the server rather than the data, and so is not compared.
std::string uncompared_result(const Reply& reply) {
  if (!reply.inexact.empty()) return "output that depends on " + reply.inexact;
  const std::vector<sql::Lexeme> words = sql::scan_code(reply.query);
  if (words.size() < 2) return {};
  if (words[0].is_any({"explain", "describe", "desc", "analyze", "check", "checksum", "optimize", "repair", "help"}))
    return "the output of " + upper(words[0].text);
  if (words[0].is("show") && !words[1].is_any({"tables", "binlog", "master", "binary"}))
    return "the output of SHOW " + upper(words[1].text);
  if (const std::string variable = unmodelled_variable_in(reply.query); !variable.empty())
    return "the value of " + variable;
  for (std::size_t at = 0; at + 1 < words.size(); ++at) {
    if (is_one_of(words[at].bare(), {"information_schema", "mysql", "mtr"}) && words[at + 1].is("."))
      return "rows of the database " + lower(words[at].bare());
  }
  return {};
}

/// Servers reword some statements as they log them, so an event is known by its verb.
std::string_view verb_of(std::string_view info) {
  const std::string_view statement = without_session(info);
  return {statement.begin(), std::ranges::find_if_not(statement, is_letter)};
}

}  // namespace

void TestDriver::echo(const TestValue& text) {
  text.inexact.empty() ? output.add_lines(text.text)
                       : output.add_uncompared(text.text, "output that depends on " + text.inexact);
}

void TestDriver::print_text(const TestValue& text) {
  const std::string shown = next.replacements.applied(text.text);
  echo({next.lowercases ? lower(shown) : shown, text.inexact});
}

std::string TestDriver::shaped_cell(const TextTable::Cells& row, std::size_t column) const {
  const std::string text = next.replacements.applied(row[column].value_or("NULL"), column);
  return next.lowercases ? lower(text) : text;
}

void TestDriver::print_event(const TextTable::Cells& event) {
  constexpr std::size_t info = 5;
  std::string start;
  for (std::size_t column = 0; column < info; ++column) start += shaped_cell(event, column) + '\t';
  const std::string text = shaped_cell(event, info);
  output.add(Kind::event, start + text, start + std::string(event[2] == "Query" ? verb_of(text) : ""));
  output.note_uncompared("the details of binary log events");
}

void TestDriver::print_events(const Reply& reply) {
  if (!modes.result_log || reply.table()->rows.empty()) return;
  output.add_lines(join(reply.table()->columns, "\t"));
  for (TextTable::Cells event : reply.table()->rows) {
    event[1] = event[3] = event[4] = "#";
    const bool is_checkpoint = event[2] == "Binlog_checkpoint" && variables.is_true("skip_checkpoint_events");
    if (!is_checkpoint && !(event[2] == "Table_map" && variables.is_true("skip_tablemap_events"))) print_event(event);
  }
}

void TestDriver::print_table(const Reply& reply, const TextTable& table) {
  std::vector<std::string> names = table.columns;
  for (std::string& name : names) name = next.replacements.applied(next.lowercases ? lower(name) : name);
  std::vector<std::string> rows;
  for (const TextTable::Cells& row : table.rows) {
    std::vector<std::string> cells;
    for (std::size_t at = 0; at < row.size(); ++at)
      cells.push_back((modes.vertical ? names[at] + '\t' : "") + shaped_cell(row, at));
    rows.push_back(join(cells, modes.vertical ? "\n" : "\t"));
  }
  if (next.sorts) std::ranges::sort(rows);
  const bool has_heading = !modes.vertical && modes.column_names;
  const bool has_events = names.size() == 6 && names[2] == "Event_type";
  std::string uncompared = next.uncompared.empty() ? uncompared_result(reply) : next.uncompared;
  if (has_events && (!has_heading || !next.replacements.replaces_column(1) || !next.replacements.replaces_column(4)))
    uncompared = "binary log events with their positions";

  if (!uncompared.empty()) {
    if (has_heading) rows.insert(rows.begin(), join(names, "\t"));
    return output.add_uncompared(join(rows, "\n"), uncompared);
  }
  if (modes.metadata) output.add_uncompared({}, "the metadata of columns");
  if (has_heading) output.add_lines(join(names, "\t"));
  if (!has_events) return output.add(Kind::rows, join(rows, "\n"), join(rows, "\n"));
  for (const TextTable::Cells& event : table.rows) print_event(event);
}

void TestDriver::print(const Reply& reply) {
  if (!modes.result_log) return;
  for (const Reply::Part& part : reply.parts) {
    if (part.table) print_table(reply, *part.table);
    if (modes.info) output.add_lines(next.replacements.applied(fmt::format("affected rows: {}", part.affected)));
  }
  const Condition& error = reply.error;
  if (error.code == ErrorCode::none && modes.warnings && !reply.parts.empty() && !reply.parts.back().warnings.empty()) {
    std::string text = "Warnings:";
    for (const Condition& warning : reply.parts.back().warnings)
      text += fmt::format("\nWarning\t{}\t{}", next.replacements.applied(std::to_string(warning.number()), 1),
                          one_line(warning.message, 1000));
    output.add_lines(text);
  }
  if (error.code == ErrorCode::none || next.errors.starts_with_success()) return;
  if (next.errors.size() > 1) return output.add_lines("Got one of the listed errors");
  output.add(Kind::start, fmt::format("ERROR {}: {}", error.sqlstate(), error.message), "ERROR ");
}

}  // namespace replsim::mysqltest
