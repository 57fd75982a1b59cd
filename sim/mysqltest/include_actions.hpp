// What the standard includes do. Each reads its parameters from the variables that the include documents.
#pragma once

#include <functional>
#include <string>

#include "sim/mysqltest/test_driver.hpp"

namespace replsim::mysqltest {

// include_topology.cpp
void init_source_and_replica(TestDriver& test);
void init_topology(TestDriver& test);
void end_topology(TestDriver& test);
void change_topology(TestDriver& test);
void sync_all(TestDriver& test);
void reset_all(TestDriver& test);
void start_all_replicas(TestDriver& test);
void stop_all_replicas(TestDriver& test);
void connect_to_server(TestDriver& test);
void stop_numbered_server(TestDriver& test);
void start_numbered_server(TestDriver& test);
void reconnect_numbered_server(TestDriver& test);
void stop_own_server(TestDriver& test, bool crashes);
void start_own_server(TestDriver& test);
/// Runs the action on that connection, and then goes back to the current one.
void on_connection(TestDriver& test, const std::string& name, const std::function<void()>& action);

// include_replica.cpp
enum class Threads : std::uint8_t { receiver, applier, both };
/// A column of the current connection's SHOW REPLICA STATUS.
TestValue replica_status(TestDriver& test, std::string_view column);
void start_threads(TestDriver& test, Threads threads);
void stop_threads(TestDriver& test, Threads threads);
void wait_for_threads(TestDriver& test, Threads threads, bool to_run);
void reset_replica(TestDriver& test);
void wait_for_applier_error(TestDriver& test);
void wait_for_applier_error_and_skip(TestDriver& test);
void wait_for_receiver_error(TestDriver& test);
void wait_for_replica_status(TestDriver& test);
void check_replica_status(TestDriver& test);
void check_replica_has_no_error(TestDriver& test);
void check_replica_is_running(TestDriver& test);
void show_replica_status(TestDriver& test);
void wait_for_receiver(TestDriver& test, const LogPlace& place);
void sync_applier_with_receiver(TestDriver& test);
void sync_to_replica(TestDriver& test, Threads thread);
void sync_with_saved_gtid(TestDriver& test);

// include_checks.cpp
/// Lets time pass until it holds, or else fails the test. `seconds` names the variable that may give the timeout.
void wait_for(TestDriver& test, std::string_view seconds, const std::string& what,
              const std::function<bool()>& condition);
/// wait_condition.inc only prints that it has timed out, which a .result then lacks.
enum class OnTimeout : std::uint8_t { print, fail };
void wait_for_condition(TestDriver& test, OnTimeout on_timeout);
void wait_for_show_condition(TestDriver& test);
void wait_for_status_variable(TestDriver& test);
void wait_for_binlog_event(TestDriver& test);
void assert_condition(TestDriver& test);
void diff_tables(TestDriver& test);
void diff_statement(TestDriver& test);
void show_binlog_events(TestDriver& test);
/// Prints the statement and its result, with those columns replaced.
void show_masked(TestDriver& test, const std::string& statement, const std::vector<std::string>& replacements);
/// Skips the test unless binlog_format is one of those.
void require_format(TestDriver& test, std::initializer_list<std::string_view> formats);

}  // namespace replsim::mysqltest
