#include "sim/mysqltest/standard_includes.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "model/base/text.hpp"
#include "sim/mysqltest/include_actions.hpp"

namespace replsim::mysqltest {
namespace {

using Needs = StandardInclude::Needs;

void begin_include(TestDriver& test) { test.includes.emplace_back(test.modes, test.connections.current()); }

void end_include(TestDriver& test) {
  if (test.includes.empty()) throw Refusal("this end_include_file.inc has no begin_include_file.inc");
  const auto [modes, connection] = std::move(test.includes.back());
  test.includes.pop_back();
  test.modes = modes;
  if (!test.variables.is_true("skip_restore_connection") && test.connections.has(connection))
    test.connections.select(connection);
  test.variables.set("skip_restore_connection", "0");
}

void wait_until_connected(TestDriver& test) {
  wait_for(test, "wait_timeout", "the server to start",
           [&test] { return test.connections.revive(test.connections.current()); });
}

/// A server that is restarted at once has already closed the connection.
void wait_until_disconnected(TestDriver& test) {
  wait_for(test, "wait_timeout", "the server to close the connection",
           [&test] { return test.connections.current().empty() || !test.connections.is_alive(); });
}

void wait_for_row_count(TestDriver& test) {
  test.variables.set("wait_condition", test.variables.expand("SELECT COUNT(*) = $count FROM $table"));
  wait_for_condition(test, OnTimeout::print);
}

void forget_assertion(TestDriver& test) {
  test.variables.set("assert_text", "");
  test.variables.set("assert_cond", "");
}

void assert_aloud(TestDriver& test) {
  assert_condition(test);
  if (!test.variables.is_true("assert_quiet")) test.print_text(test.variables.expand("# Asserted this: $assert_text"));
  forget_assertion(test);
}

void save_log_place(TestDriver& test) {
  const LogPlace end = test.log_end();
  test.variables.set("binlog_file", end.file);
  test.variables.set("binlog_position", end.position);
}

void require_log(TestDriver& test) {
  if (!test.holds({"SELECT @@log_bin"})) throw TestSkipped{"it needs the binary log"};
}

void require_no_gtids(TestDriver& test) {
  if (test.fleet.world().server(0).instance.globals.gtid_mode() == GtidMode::on)
    throw TestSkipped{"it needs gtid_mode=OFF"};
}

constexpr auto topology_includes = std::to_array<StandardInclude>({
    {.names = "master-slave rpl/init_source_replica", .run = init_source_and_replica, .needs = Needs::replica},
    {.names = "rpl_init rpl/init", .run = init_topology, .needs = Needs::binary_log},
    {"rpl_end rpl/deinit", end_topology},
    {"rpl_change_topology rpl/change_topology", change_topology},
    {"rpl_sync rpl/sync", sync_all},
    {"rpl_reset rpl/reset", reset_all},
    {"rpl_start_slaves rpl/start_all_replicas", start_all_replicas},
    {"rpl_stop_slaves rpl/stop_all_replicas", stop_all_replicas},
    {"rpl_connect rpl/connect", connect_to_server},
    {"rpl_connection rpl/connection",
     [](TestDriver& test) { test.connections.select(test.variables.text("rpl_connection_name")); }},
    {"rpl_connection_master rpl/connection_source", [](TestDriver& test) { test.connections.select("master"); }},
    {"rpl_connection_master1 rpl/connection_source1", [](TestDriver& test) { test.connections.select("master1"); }},
    {"rpl_connection_slave rpl/connection_replica", [](TestDriver& test) { test.connections.select("slave"); }},
    {"rpl_connection_slave1 rpl/connection_replica1", [](TestDriver& test) { test.connections.select("slave1"); }},
    {"rpl_stop_server rpl/stop_server", stop_numbered_server},
    {"rpl_start_server rpl/start_server", start_numbered_server},
    {"rpl_restart_server rpl/restart_server",
     [](TestDriver& test) { stop_numbered_server(test), start_numbered_server(test); }},
    {"rpl_reconnect rpl/reconnect", reconnect_numbered_server},
    {"shutdown_mysqld", [](TestDriver& test) { stop_own_server(test, false); }},
    {"kill_mysqld", [](TestDriver& test) { stop_own_server(test, true); }},
    {"start_mysqld", start_own_server},
    {"restart_mysqld", [](TestDriver& test) { stop_own_server(test, false), start_own_server(test); }},
    {"kill_and_restart_mysqld", [](TestDriver& test) { stop_own_server(test, true), start_own_server(test); }},
    {"wait_until_connected_again", wait_until_connected},
    {"wait_until_disconnected", wait_until_disconnected},
    {"begin_include_file", begin_include},
    {"end_include_file", end_include},
});

constexpr auto replica_includes = std::to_array<StandardInclude>({
    {"start_slave rpl/start_replica", [](TestDriver& test) { start_threads(test, Threads::both); }},
    {"stop_slave rpl/stop_replica", [](TestDriver& test) { stop_threads(test, Threads::both); }},
    {"restart_slave rpl/restart_replica",
     [](TestDriver& test) { stop_threads(test, Threads::both), start_threads(test, Threads::both); }},
    {"wait_for_slave_to_start rpl/wait_for_replica_to_start",
     [](TestDriver& test) { wait_for_threads(test, Threads::both, true); }},
    {"wait_for_slave_to_stop rpl/wait_for_replica_to_stop",
     [](TestDriver& test) { wait_for_threads(test, Threads::both, false); }},
    {"start_slave_io rpl/start_receiver", [](TestDriver& test) { start_threads(test, Threads::receiver); }},
    {"stop_slave_io rpl/stop_receiver", [](TestDriver& test) { stop_threads(test, Threads::receiver); }},
    {"restart_slave_io rpl/restart_receiver",
     [](TestDriver& test) { stop_threads(test, Threads::receiver), start_threads(test, Threads::receiver); }},
    {"wait_for_slave_io_to_start rpl/wait_for_receiver_to_start",
     [](TestDriver& test) { wait_for_threads(test, Threads::receiver, true); }},
    {"wait_for_slave_io_to_stop rpl/wait_for_receiver_to_stop",
     [](TestDriver& test) { wait_for_threads(test, Threads::receiver, false); }},
    {"start_slave_sql rpl/start_applier", [](TestDriver& test) { start_threads(test, Threads::applier); }},
    {"stop_slave_sql rpl/stop_applier", [](TestDriver& test) { stop_threads(test, Threads::applier); }},
    {"restart_slave_sql rpl/restart_applier",
     [](TestDriver& test) { stop_threads(test, Threads::applier), start_threads(test, Threads::applier); }},
    {"wait_for_slave_sql_to_start rpl/wait_for_applier_to_start",
     [](TestDriver& test) { wait_for_threads(test, Threads::applier, true); }},
    {"wait_for_slave_sql_to_stop rpl/wait_for_applier_to_stop",
     [](TestDriver& test) { wait_for_threads(test, Threads::applier, false); }},
    {"reset_slave rpl/reset_replica", reset_replica},
    {"wait_for_slave_sql_error rpl/wait_for_applier_error", wait_for_applier_error},
    {"wait_for_slave_sql_error_and_skip rpl/wait_for_applier_error_and_skip", wait_for_applier_error_and_skip},
    {"wait_for_slave_io_error rpl/wait_for_receiver_error", wait_for_receiver_error},
    {"wait_for_slave_param rpl/wait_for_replica_status", wait_for_replica_status},
    {"check_slave_param rpl/assert_replica_status", check_replica_status},
    {"check_slave_no_error rpl/assert_replica_no_error", check_replica_has_no_error},
    {"check_slave_is_running rpl/assert_replica_running", check_replica_is_running},
    {"show_slave_status rpl/deprecated/show_replica_status", show_replica_status},
    {"sync_slave_sql_with_master rpl/sync_to_replica",
     [](TestDriver& test) { sync_to_replica(test, Threads::applier); }},
    {"sync_slave_io_with_master rpl/sync_to_replica_received",
     [](TestDriver& test) { sync_to_replica(test, Threads::receiver); }},
    {"sync_slave_sql_with_io", sync_applier_with_receiver},
    {"save_master_pos rpl/save_server_position", [](TestDriver& test) { test.saved_place = test.log_end(); }},
    {"sync_slave_sql sync_with_master rpl/sync_with_saved", [](TestDriver& test) { test.sync_with(test.saved_place); }},
    {"sync_slave_io sync_io_with_master", [](TestDriver& test) { wait_for_receiver(test, test.saved_place); }},
    {"save_master_gtid",
     [](TestDriver& test) { test.variables.set("master_pos", test.require("SELECT @@gtid_binlog_pos").first_row()); }},
    {"sync_with_master_gtid", sync_with_saved_gtid},
});

constexpr auto check_includes = std::to_array<StandardInclude>({
    {"wait_condition", [](TestDriver& test) { wait_for_condition(test, OnTimeout::print); }},
    {"wait_condition_or_abort", [](TestDriver& test) { wait_for_condition(test, OnTimeout::fail); }},
    {"wait_until_rows_count", wait_for_row_count},
    {"wait_show_condition", wait_for_show_condition},
    {"wait_for_status_var", wait_for_status_variable},
    {"wait_for_binlog_event rpl/wait_for_binlog_event", wait_for_binlog_event},
    {"wait_for_purge",
     [](TestDriver& test) {
       test.require("PURGE BINARY LOGS TO " + quote_string(test.variables.text("purge_binlogs_to")));
     }},
    {"assert", [](TestDriver& test) { assert_condition(test), forget_assertion(test); }},
    {"rpl_assert", assert_aloud},
    {"diff_tables", diff_tables},
    {"rpl_diff rpl/diff", diff_statement},
    {"show_binlog_events rpl/deprecated/show_binlog_events", show_binlog_events},
    {"show_binary_logs",
     [](TestDriver& test) {
       show_masked(test, "show binary logs", {"2", "#"});
     }},
    {"show_master_logs",
     [](TestDriver& test) {
       show_masked(test, "show master logs", {"2", "#"});
     }},
    {"show_master_status",
     [](TestDriver& test) {
       show_masked(test, test.in_dialect("SHOW MASTER STATUS"),
                   {"2", "#", "3", "<Binlog_Do_DB>", "4", "<Binlog_Ignore_DB>"});
     }},
    {"save_binlog_position rpl/save_binlog_file_position", save_log_place},
    {"search_pattern_in_file assert_grep assert_error_log",
     [](TestDriver& /*test*/) { not_modelled("a search of a server's log or output, which is done in Perl"); }},
});

constexpr auto requirement_includes = std::to_array<StandardInclude>({
    {.names = "have_log_bin", .run = require_log, .needs = Needs::binary_log},
    {.names = "have_binlog_format_row",
     .run = [](TestDriver& test) { require_format(test, {"ROW"}); },
     .needs = Needs::binary_log},
    {.names = "have_binlog_format_statement",
     .run = [](TestDriver& test) { require_format(test, {"STATEMENT"}); },
     .needs = Needs::binary_log},
    {.names = "have_binlog_format_mixed",
     .run = [](TestDriver& test) { require_format(test, {"MIXED"}); },
     .needs = Needs::binary_log},
    {.names = "have_binlog_format_mixed_or_row not_binlog_format_statement rpl/deprecated/not_binlog_format_statement",
     .run =
         [](TestDriver& test) {
           require_format(test, {"MIXED", "ROW"});
         },
     .needs = Needs::binary_log},
    {.names = "have_binlog_format_mixed_or_statement not_binlog_format_row rpl/deprecated/not_binlog_format_row",
     .run =
         [](TestDriver& test) {
           require_format(test, {"MIXED", "STATEMENT"});
         },
     .needs = Needs::binary_log},
    {.names = "have_binlog_format_row_or_statement not_binlog_format_mixed rpl/deprecated/not_binlog_format_mixed",
     .run =
         [](TestDriver& test) {
           require_format(test, {"ROW", "STATEMENT"});
         },
     .needs = Needs::binary_log},
    {.names = "have_gtid", .option = "gtid_mode=ON"},
    {"not_gtid_enabled", require_no_gtids},
    {.names = "have_debug have_debug_sync", .skips = "it needs a debug build"},
    {.names = "windows", .skips = "it needs Windows"},
    {.names = "is_embedded", .skips = "it needs the embedded server"},
    {"have_innodb have_myisam force_myisam_default have_aria have_maria have_blackhole have_archive have_csv "
     "have_partition have_sequence have_geometry have_perfschema have_query_cache have_local_infile have_symlink "
     "have_64bit have_lowercase0 have_case_sensitive_file_system have_nodebug have_ucs2 have_utf8 have_utf8mb4 "
     "have_utf16 have_utf32 have_sjis have_cp932 have_gbk have_big5"},
    {"not_embedded not_windows not_windows_embedded linux not_as_root not_debug not_valgrind not_asan not_msan "
     "not_ubsan not_staging not_ndb_default not_group_replication_plugin not_rpl_mta not_mts_slave_parallel_workers "
     "no_protocol no_view_protocol no_valgrind_without_big big_test long_test slow_environ force_restart "
     "rpl/force_restart"},
    // These wait for, or describe, work that takes no time here.
    {"count_sessions wait_until_count_sessions wait_for_binlog_checkpoint kill_binlog_dump_threads "
     "show_rpl_debug_info rpl/debug/show_debug_info"},
});

}  // namespace

const StandardInclude* find_standard_include(std::string_view path) {
  static const std::map<std::string, const StandardInclude*, std::less<>> by_path = [] {
    std::map<std::string, const StandardInclude*, std::less<>> all;
    using Table = std::span<const StandardInclude>;
    for (const Table table :
         {Table(topology_includes), Table(replica_includes), Table(check_includes), Table(requirement_includes)}) {
      for (const StandardInclude& include : table) {
        for (const std::string_view name : split(include.names, ' '))
          all[fmt::format("include/{}.inc", name)] = &include;
      }
    }
    return all;
  }();
  while (path.starts_with("./") || path.starts_with("../")) path.remove_prefix(path.find('/') + 1);
  const auto found = by_path.find(path);
  return found == by_path.end() ? nullptr : found->second;
}

}  // namespace replsim::mysqltest
