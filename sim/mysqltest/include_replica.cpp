// The includes that control a replica, and that wait for its status or check it.
#include <algorithm>

#include <boost/algorithm/string/erase.hpp>

#include "model/base/text.hpp"
#include "sim/mysqltest/include_actions.hpp"

namespace replsim::mysqltest {
namespace {

constexpr std::string_view receiver_running = "Slave_IO_Running";
constexpr std::string_view applier_running = "Slave_SQL_Running";

std::string channel_clause(const TestDriver& test) {
  const std::string& name = test.variables.text("rpl_channel_name");
  return name.empty() ? "" : " FOR CHANNEL " + (name.starts_with('\'') ? name : quote_string(name));
}

void control(TestDriver& test, std::string_view verb, Threads threads) {
  const std::string_view thread = threads == Threads::both       ? ""
                                  : threads == Threads::receiver ? " IO_THREAD"
                                                                 : " SQL_THREAD";
  test.require(test.in_dialect(fmt::format("{} SLAVE{}", verb, thread)) + channel_clause(test));
}

void wait_for_status(TestDriver& test, std::string_view column, std::string_view value) {
  wait_for(test, "slave_timeout", fmt::format("{} to be {}", column, value),
           [&] { return test.rely_on(replica_status(test, column)) == value; });
}

void check_status(TestDriver& test, std::string_view column, std::string_view value) {
  const std::string actual = test.rely_on(replica_status(test, column));
  if (actual == value) return;
  const bool is_error = column.ends_with("Errno") && actual != "0";
  const std::string text =
      is_error ? ": " + replica_status(test, std::string(column.substr(0, column.size() - 5)) + "Error").text : "";
  throw TestFailure{fmt::format("{} is {} on {}, and should be {}{}", column, actual,
                                server_name(test.connections.server()), value, text)};
}

/// The variable lists numbers, names or calls of convert_error.
void check_error(TestDriver& test, std::string_view thread, std::string_view variable) {
  std::string list = test.variables.text(variable);
  for (const char* wrapping : {"convert_error(", ")"}) boost::algorithm::erase_all(list, wrapping);
  const ExpectedErrors expected(list, test.policy());
  if (expected.empty()) throw Refusal(fmt::format("this include needs ${}", variable));
  const std::string number = replica_status(test, fmt::format("Last_{}_Errno", thread)).text;
  const TestValue message = replica_status(test, fmt::format("Last_{}_Error", thread));
  if (!expected.allows({static_cast<ErrorCode>(parse_integer(number).value())}))
    throw TestFailure{fmt::format("the replica's {} thread has error {}, but the test expects {}: {}", thread, number,
                                  expected.text(), message.text)};
  if (test.variables.is_true(fmt::format("show_slave_{}_error", lower(thread))))
    test.print_text({fmt::format("Last_{}_Error = '{}'", thread, message.text), message.inexact});
}

}  // namespace

TestValue replica_status(TestDriver& test, std::string_view column) {
  const Reply status = test.require(test.in_dialect("SHOW SLAVE STATUS") + channel_clause(test));
  if (status.table()->rows.empty()) throw TestFailure{server_name(test.connections.server()) + " is not a replica"};
  return status.cell(column);
}

/// A real applier runs for a moment before it meets an error, and the includes count on seeing that.
void wait_for_threads(TestDriver& test, Threads threads, bool to_run) {
  const bool allows_error = test.variables.is_true("rpl_allow_error");
  const std::string until = to_run ? replica_status(test, "Until_Condition").text : "None";
  if (threads != Threads::receiver) {
    const bool has_run = to_run && (until != "None" || replica_status(test, "Last_SQL_Errno").text != "0");
    if (!has_run) wait_for_status(test, applier_running, to_run ? "Yes" : "No");
    if (!to_run && !allows_error) check_status(test, "Last_SQL_Errno", "0");
  }
  if (threads != Threads::applier) {
    if (to_run && !allows_error) check_status(test, "Last_IO_Errno", "0");
    if (until != "Gtid") wait_for_status(test, receiver_running, to_run ? "Yes" : "No");
  }
  if (to_run && threads != Threads::applier) test.variables.set("rpl_allow_error", "0");
}

void start_threads(TestDriver& test, Threads threads) {
  control(test, "START", threads);
  wait_for_threads(test, threads, true);
}

void stop_threads(TestDriver& test, Threads threads) {
  const bool has_applier = threads != Threads::receiver && (!test.variables.is_true("rpl_only_running_threads") ||
                                                            replica_status(test, applier_running).text == "Yes");
  control(test, "STOP", threads);
  if (has_applier) wait_for_threads(test, Threads::applier, false);
}

void reset_replica(TestDriver& test) {
  test.require(test.in_dialect("RESET SLAVE") + channel_clause(test));
  if (!test.policy().is_on(Rule::domain_gtids)) return;
  if (same_word(test.variables.text("master_use_gtid_option"), "no")) {
    test.require("CHANGE MASTER TO MASTER_USE_GTID = NO");
  } else if (!test.variables.is_true("reset_slave_keep_gtid_state")) {
    test.require("SET GLOBAL gtid_slave_pos = ''");
  }
}

void wait_for_applier_error(TestDriver& test) {
  wait_for(test, "slave_timeout", "the applier to stop with error " + test.variables.text("slave_sql_errno"),
           [&test] { return replica_status(test, applier_running).text == "No"; });
  check_error(test, "SQL", "slave_sql_errno");
}

void wait_for_applier_error_and_skip(TestDriver& test) {
  on_connection(test, test.variables.is_true("not_switch_connection") ? test.connections.current() : "slave", [&test] {
    wait_for_applier_error(test);
    test.require(test.in_dialect("SET GLOBAL SQL_SLAVE_SKIP_COUNTER = ") +
                 test.variables.text_or("slave_skip_counter", "1"));
    start_threads(test, Threads::both);
  });
}

void wait_for_receiver_error(TestDriver& test) {
  wait_for(test, "slave_timeout", "the receiver to get error " + test.variables.text("slave_io_errno"),
           [&test] { return replica_status(test, "Last_IO_Errno").text != "0"; });
  check_error(test, "IO", "slave_io_errno");
  // The driver's servers give up after ten tries, where the model's would go on.
  if (!test.variables.is_true("slave_io_error_is_nonfatal") && replica_status(test, receiver_running).text != "No")
    stop_threads(test, Threads::receiver);
  test.variables.set("slave_io_error_is_nonfatal", "0");
}

void wait_for_replica_status(TestDriver& test) {
  const std::string column = test.variables.text("slave_param");
  const std::string comparison = test.variables.text_or("slave_param_comparison", "=") + ' ' +
                                 quote_string(test.rely_on(test.variables["slave_param_value"]));
  wait_for(test, "slave_timeout", column + ' ' + comparison, [&] {
    return test.holds(
        {fmt::format("SELECT {} {}", quote_string(test.rely_on(replica_status(test, column))), comparison)});
  });
}

void check_replica_status(TestDriver& test) {
  check_status(test, test.variables.text("slave_param"), test.rely_on(test.variables["slave_param_value"]));
}

void check_replica_has_no_error(TestDriver& test) {
  check_status(test, "Last_SQL_Errno", "0");
  check_status(test, "Last_IO_Errno", "0");
}

void check_replica_is_running(TestDriver& test) {
  check_replica_has_no_error(test);
  check_status(test, receiver_running, "Yes");
  check_status(test, applier_running, "Yes");
}

void show_replica_status(TestDriver& test) {
  const std::string& name = test.variables.text("slave_name");
  const Reply status = test.require(test.variables.is_true("all_slaves_status") ? "SHOW ALL SLAVES STATUS"
                                    : !name.empty() ? fmt::format("SHOW SLAVE {} STATUS", name)
                                                    : test.in_dialect("SHOW SLAVE STATUS") + channel_clause(test));
  test.next.replacements.set_patterns(test.variables.text("slave_field_result_replace"));
  for (const std::string_view item : split(test.variables.text("status_items"), ',')) {
    for (std::size_t row = 1; row <= status.table()->rows.size(); ++row) {
      const TestValue value = status.cell(trim(item), row);
      test.print_text({fmt::format("{} = '{}'", trim(item), value.text), value.inexact});
    }
  }
}

void wait_for_receiver(TestDriver& test, const LogPlace& place) {
  wait_for_status(test, "Master_Log_File", place.file);
  wait_for_status(test, "Read_Master_Log_Pos", place.position);
}

void sync_applier_with_receiver(TestDriver& test) {
  const LogPlace received{replica_status(test, "Master_Log_File").text,
                          replica_status(test, "Read_Master_Log_Pos").text};
  if (!received.file.empty()) test.sync_with(received);
}

void sync_to_replica(TestDriver& test, Threads thread) {
  const LogPlace place = test.log_end();
  test.connections.select(test.variables.text_or("sync_slave_connection", "slave"));
  const std::string channel(unquoted(test.variables.text("rpl_channel_name")));
  thread == Threads::receiver ? wait_for_receiver(test, place)
                              : test.sync_with(place, channel.empty() ? std::nullopt : std::optional(channel));
}

void sync_with_saved_gtid(TestDriver& test) {
  const std::string& position = test.variables.text("master_pos");
  if (test.require(fmt::format("SELECT MASTER_GTID_WAIT({}, {})", quote_string(position),
                               test.variables.text_or("slave_timeout", "120")))
          .first_row()
          .text != "-1")
    return;
  check_replica_has_no_error(test);
  throw TestFailure{
      fmt::format("{} did not reach the GTID position {}", server_name(test.connections.server()), position)};
}

}  // namespace replsim::mysqltest
