// The includes that wait for a condition, assert one, compare tables or show a log.
#include <algorithm>

#include <boost/algorithm/string/replace.hpp>

#include "model/base/text.hpp"
#include "reports/text_layout.hpp"
#include "sim/mysqltest/include_actions.hpp"

namespace replsim::mysqltest {
namespace {

struct TimedOut : TestFailure {};

const TestValue& parameter(const TestDriver& test, std::string_view name) {
  if (test.variables.text(name).empty()) throw Refusal(fmt::format("this include needs ${}", name));
  return test.variables[name];
}

/// "[connection: STATEMENT, COLUMN, ROW]" stands for one value, and "[STATEMENT]" for its first row.
TestValue value_of_part(TestDriver& test, std::string_view part) {
  const std::size_t name = name_size(part);
  const bool names_connection = name > 0 && part.substr(name).starts_with(':');
  const std::string_view query = trim(part.substr(names_connection ? name + 1 : 0));
  const std::vector<std::string> words = bracketed_arguments(fmt::format("({})", query));
  const std::int64_t row = words.size() == 3 ? parse_integer(words[2]).value_or(0) : 0;
  TestValue value;
  on_connection(test, names_connection ? std::string(part.substr(0, name)) : test.connections.current(), [&] {
    value = row > 0 ? test.require(std::string(unquoted(words[0]))).cell(words[1], static_cast<std::size_t>(row))
                    : test.require(std::string(query)).first_row();
  });
  return value;
}

std::vector<std::string> sorted_rows(const Reply& reply) {
  std::vector<std::string> rows;
  for (const Reply::Part& part : reply.parts) {
    for (const TextTable::Cells& row : part.table ? part.table->rows : std::vector<TextTable::Cells>{}) {
      std::vector<std::string> cells;
      for (const std::optional<std::string>& cell : row) cells.push_back(cell ? quote_string(*cell) : "NULL");
      rows.push_back('(' + join(cells, ", ") + ')');
    }
  }
  std::ranges::sort(rows);
  return rows;
}

struct NamedRows {
  std::string name;
  std::vector<std::string> rows;
};

void check_are_equal(std::span<const NamedRows> all) {
  constexpr std::size_t widest = 200;
  for (const NamedRows& other : all) {
    for (const auto& [has, lacks] : {std::pair{&all.front(), &other}, std::pair{&other, &all.front()}}) {
      std::vector<std::string> extra;
      std::ranges::set_difference(has->rows, lacks->rows, std::back_inserter(extra));
      if (!extra.empty())
        throw TestFailure{fmt::format("{} differs from {}, which lacks its row {}", has->name, lacks->name,
                                      one_line(extra.front(), widest))};
    }
  }
}

std::string binlog_events_in(TestDriver& test) {
  const std::string& file = test.variables.text("binlog_file");
  return file.empty() ? "SHOW BINLOG EVENTS"
                      : "SHOW BINLOG EVENTS IN " + quote_string(file == "LAST" ? test.log_end().file : file);
}

}  // namespace

void wait_for(TestDriver& test, std::string_view seconds, const std::string& what,
              const std::function<bool()>& condition) {
  constexpr std::int64_t usual = 300;
  const std::int64_t timeout =
      std::clamp<std::int64_t>(parse_integer(test.variables.text_or(seconds, "")).value_or(usual), 1, 3 * usual);
  if (!test.fleet.wait_until(condition, timeout * one_second))
    throw TimedOut{
        {fmt::format("the test timed out on {}, waiting for {}", server_name(test.connections.server()), what)}};
}

void wait_for_condition(TestDriver& test, OnTimeout on_timeout) {
  const TestValue query = test.variables.expand(test.rely_on(parameter(test, "wait_condition")));
  TestValue value;
  const auto holds = [&] {
    const Reply reply = test.connections.execute(query);
    const ErrorCode code = reply.error.code;
    if (code != ErrorCode::no_such_table && code != ErrorCode::lock_wait_timeout && code != ErrorCode::deadlock)
      test.judge(reply);
    return is_true(test.rely_on(value = reply.first_row()));
  };
  try {
    wait_for(test, "wait_timeout", query.text, holds);
  } catch (const TimedOut&) {
    if (on_timeout == OnTimeout::fail || !test.doubt().empty()) throw;
    test.output.add_lines("Timeout in wait_condition.inc for " + query.text);
    test.output.add_uncompared({}, "the process list after a timeout");
  }
  test.variables.set("wait_timeout", "0");
  test.variables.set("success", value);
}

void wait_for_show_condition(TestDriver& test) {
  const std::string& field = parameter(test, "field").text;
  const std::string& condition = parameter(test, "condition").text;
  wait_for(test, "wait_timeout", field + ' ' + condition, [&] {
    const Reply reply = test.require(parameter(test, "show_statement").text);
    const std::size_t rows = reply.table() == nullptr ? 0 : reply.table()->rows.size();
    std::size_t matches = 0;
    for (std::size_t row = 1; row <= rows; ++row)
      matches +=
          test.holds({fmt::format("SELECT {} {}", quote_string(test.rely_on(reply.cell(field, row))), condition)}) ? 1U
                                                                                                                   : 0U;
    return test.variables.is_true("wait_for_all") ? matches == rows : matches > 0;
  });
  test.variables.set("wait_timeout", "0");
}

void wait_for_status_variable(TestDriver& test) {
  const std::string& name = parameter(test, "status_var").text;
  const std::string& value = test.variables.text("status_var_value");
  const std::string comparison =
      test.variables.text_or("status_var_comparsion", "=") + ' ' + (parse_integer(value) ? value : quote_string(value));
  wait_for(test, "status_timeout", name + ' ' + comparison, [&] {
    const TestValue shown =
        test.require(fmt::format("SHOW {} STATUS LIKE {}", test.variables.text("status_type"), quote_string(name)))
            .cell("Value");
    return test.holds({fmt::format("SELECT {} {}", quote_string(shown.text), comparison), shown.inexact});
  });
}

void wait_for_binlog_event(TestDriver& test) {
  const std::string& text = parameter(test, "wait_binlog_event").text;
  wait_for(test, "wait_timeout", "an event with " + text, [&] {
    const Reply events = test.require("SHOW BINLOG EVENTS");
    return lower(test.rely_on(events.cell("Info", events.table()->rows.size()))).find(lower(text)) != std::string::npos;
  });
}

void assert_condition(TestDriver& test) {
  // The real include reads it as the text of a string, so its quotes may be escaped.
  std::string condition = boost::algorithm::replace_all_copy(test.rely_on(parameter(test, "assert_cond")), "\\'", "'");
  std::size_t number = 0;
  for (std::size_t open = 0, close = 0; (open = condition.find('[', open)) != std::string::npos &&
                                        (close = condition.find(']', open)) != std::string::npos;) {
    const std::string value =
        test.rely_on(value_of_part(test, std::string_view(condition).substr(open + 1, close - open - 1)));
    condition.replace(open, close + 1 - open, value);
    boost::algorithm::replace_all(condition, fmt::format("<{}>", ++number), value);
    open += value.size();
  }
  if (!test.holds({"SELECT " + condition}))
    throw TestFailure{
        fmt::format("the assertion \"{}\" does not hold: {}", test.variables.text("assert_text"), condition)};
}

/// Each of $diff_tables is [CONNECTION:][DATABASE.]TABLE.
void diff_tables(TestDriver& test) {
  std::vector<NamedRows> all;
  std::string connection = test.connections.current();
  for (std::string_view table : split(parameter(test, "diff_tables").text, ',')) {
    const std::string name(table = trim(table));
    if (const std::size_t colon = table.find(':'); colon != std::string_view::npos)
      connection = trim(table.substr(0, colon));
    on_connection(test, connection, [&] {
      all.push_back({name, sorted_rows(test.require(fmt::format("SELECT * FROM {}", table.substr(table.find(':') + 1)),
                                                    TextForm::stored))});
    });
  }
  if (all.size() < 2) throw Refusal("$diff_tables must name at least two tables");
  check_are_equal(all);
}

void diff_statement(TestDriver& test) {
  sync_all(test);
  std::vector<NamedRows> all;
  const std::vector<std::string_view> chosen = split(test.variables.text("rpl_diff_servers"), ',');
  for (ServerId id = 0; test.connections.has(server_name(id)); ++id) {
    const auto is_it = [id](std::string_view number) { return parse_integer(trim(number)) == id + 1; };
    if (test.variables.is_true("rpl_diff_servers") && std::ranges::none_of(chosen, is_it)) continue;
    on_connection(test, test.connections.current(), [&] {
      test.connections.connect("rpl_diff",
                               {.server = id, .database = test.variables.text_or("rpl_diff_database", "test")});
      all.push_back(
          {"the result on " + server_name(id), sorted_rows(test.require(parameter(test, "rpl_diff_statement").text))});
      test.connections.disconnect("rpl_diff");
    });
  }
  check_are_equal(all);
}

/// Unless it is told where to start, it leaves out the events that open each file.
void show_binlog_events(TestDriver& test) {
  std::string statement = binlog_events_in(test);
  const std::size_t opening_events = test.policy().is_on(Rule::domain_gtids) ? 3 : 2;
  const std::string start = test.variables.is_true("binlog_start")
                                ? test.variables.text("binlog_start")
                                : test.require(fmt::format("{} LIMIT {}", statement, opening_events))
                                      .cell("End_log_pos", opening_events)
                                      .text;
  statement += " FROM " + start;
  if (!test.variables.text("binlog_limit").empty()) statement += " LIMIT " + test.variables.text("binlog_limit");
  if (test.variables.is_true("binlog_database"))
    test.next.replacements.set_strings(
        std::array{std::string(unquoted(test.variables.text("binlog_database"))), std::string("database")});
  test.print_events(test.require(statement));
}

void show_masked(TestDriver& test, const std::string& statement, const std::vector<std::string>& replacements) {
  if (test.modes.query_log) test.output.add(OutputPiece::Kind::start, statement + ';', "show ");
  test.next.replacements.set_columns(replacements);
  test.print(test.require(statement));
}

void require_format(TestDriver& test, std::initializer_list<std::string_view> formats) {
  if (!is_one_of(test.require("SELECT @@binlog_format").first_row().text, formats))
    throw TestSkipped{fmt::format("it needs binlog_format={}", fmt::join(formats, " or "))};
}

}  // namespace replsim::mysqltest
