// Incidents, from their binary logs. tests/data/incidents/ has some from real servers, each with what really happened.
#include <fstream>
#include <regex>

#include <boost/test/unit_test.hpp>
#include <nlohmann/json.hpp>

#include "sim/io/input_file.hpp"
#include "tests/commands.hpp"
#include "tests/support.hpp"

namespace replsim::test {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

const fs::path incidents = root / "tests/data/incidents";

json diagnosis(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"diagnose", "--json"});
  const Ran ran = run(std::move(arguments));
  BOOST_TEST_REQUIRE(!ran.out.empty(), ran.err);
  json result = json::parse(ran.out);
  BOOST_TEST(result.at("status") == ran.status);
  return result;
}

json fields_of(const json& object, const json& model) {
  json fields;
  for (const auto& field : model.items()) fields[field.key()] = object.is_null() ? json() : object.at(field.key());
  return object.is_null() || model.is_null() ? object : fields;
}

json truth_of(const fs::path& incident) { return json::parse(std::ifstream(incident / "truth.json")); }

/// A copy of a recorded incident, to be damaged.
class CopiedIncident : public Scratch {
 public:
  explicit CopiedIncident(const std::string& name) {
    fs::copy(incidents / name, path(""), fs::copy_options::recursive);
  }
};

/// Runs the script in the model, on m and s, and saves what a DBA would have of it. Its dump is taken before it.
class SimulatedIncident : public Scratch {
 public:
  /// `dumped` is how the dump has the FLOAT of table f.
  SimulatedIncident(const std::string& options, const std::string& script, const std::string& dumped = "51.507351") {
    const std::string dump =
        "USE test;\nCREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(400), u INT UNIQUE);\nCREATE TABLE n (id INT PRIMARY "
        "KEY, v INT) ENGINE=MyISAM;\n"
        "INSERT INTO t VALUES (1, 'a', 1), (2, 'b', 2);\nINSERT INTO n VALUES (1, 1);\n"
        "CREATE TABLE f (id INT PRIMARY KEY, v FLOAT);\nINSERT INTO f VALUES (1, ";
    const std::string scenario = fmt::format(
        ".profile mysql-8.0\n.defaults replica_parallel_workers=0 {}\n.server m\n.server s\n.replicate m -> s\n{}FLUSH "
        "LOCAL LOGS;\n{}\ns> SHOW REPLICA STATUS;",
        options, dump + "51.507351);\n", script);
    const json ran = json::parse(run({"run", write("story.sql", scenario), "--json", "--binlog-dir", path("")}).out);
    const json& status = ran.at("steps").back();
    std::string text = "*** 1. row ***\n";
    for (std::size_t at = 0; at < status.at("columns").size(); ++at) {
      const json& value = status["rows"][0][at];
      text += fmt::format("{}: {}\n", status["columns"][at].get<std::string>(),
                          value.is_null() ? "NULL" : value.get<std::string>());
    }
    write("s/status.txt", text);
    write("dump.sql",
          "-- CHANGE MASTER TO MASTER_LOG_FILE='binlog.000002', MASTER_LOG_POS=4;\n" + dump + dumped + ");\n");
  }

  json diagnose() const { return diagnosis({path("")}); }
  /// The text report, with each run of white space as one space.
  std::string report() const { return std::regex_replace(run({"diagnose", path("")}).out, std::regex("\\s+"), " "); }
  void set_status(const std::string& field, const std::string& value) const {
    write("s/status.txt",
          std::regex_replace(read_text(path("s/status.txt")), std::regex(field + ": .*"), field + ": " + value));
  }
};

json choice_named(const json& result, const std::string& name) {
  const json& choices = result.at("replicas")[0].at("choices");
  const auto found =
      std::find_if(choices.begin(), choices.end(), [&name](const json& choice) { return choice.at("name") == name; });
  BOOST_TEST_REQUIRE((found != choices.end()), result.dump());
  return *found;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(diagnose)

BOOST_AUTO_TEST_CASE(each_real_incident_gets_its_stop_and_cause) {
  std::vector<std::string> open;
  std::size_t count = 0;
  for (const fs::path& incident : fs::directory_iterator(incidents)) {
    BOOST_TEST_INFO_SCOPE(incident);
    const json truth = truth_of(incident);
    const json result = diagnosis({incident});
    ++count;
    BOOST_TEST(fields_of(result.at("stopped"), truth.at("stopped")) == truth.at("stopped"));
    if (result.at("status") == 3 && result.at("cause").is_null()) {
      open.push_back(incident.filename());
      continue;
    }
    BOOST_TEST(fields_of(result.at("cause"), truth.at("cause")) == truth.at("cause"));
    BOOST_TEST(result.at("status") == (truth.at("cause").is_null() ? 0 : 1));
    if (!truth.at("cause").is_null()) BOOST_TEST(choice_named(result, "repair").at("sound"));
  }
  BOOST_TEST(count == 16U);
  // Its two transactions began in the same second, and its log has no finer time.
  BOOST_TEST(open == std::vector<std::string>{"myisam-rollback"});
}

BOOST_AUTO_TEST_CASE(with_only_a_schema_no_cause_is_misnamed_and_no_servers_are_called_equal) {
  std::size_t named = 0;
  for (const fs::path& incident : fs::directory_iterator(incidents)) {
    BOOST_TEST_INFO_SCOPE(incident);
    const json truth = truth_of(incident);
    const json result = diagnosis({incident, "--schema", incident / "schema.sql"});
    BOOST_TEST(result.at("status") != 0);
    if (truth.at("cause").is_null()) BOOST_TEST(result.at("status") == 3);
    if (result.at("cause").is_null()) continue;
    BOOST_TEST(fields_of(result.at("cause"), truth.at("cause")) == truth.at("cause"));
    ++named;
  }
  BOOST_TEST(named == 11U);
}

BOOST_AUTO_TEST_CASE(harmless_local_writes_are_told_from_the_harmful_one) {
  std::map<std::string, int> effects;
  const json result = diagnosis({incidents / "many-local-one-delete"});
  for (const json& one : result.at("replicas")[0].at("one_sided").at("shown")) ++effects[one.at("effect")];
  BOOST_TEST((effects == std::map<std::string, int>{{"cause", 1}, {"harmless", 8}}));
}

BOOST_AUTO_TEST_CASE(a_damaged_or_missing_log_leaves_the_answer_open) {
  for (const char* file : {"m/binlog.000002", "s/binlog.000001"}) {
    for (const std::string name : {"healthy-source-alter", "unlogged-delete-compressed"}) {
      const CopiedIncident incident(name);
      fs::resize_file(incident.path(file), fs::file_size(incident.path(file)) / 2);
      const json result = diagnosis({incident.path("")});
      BOOST_TEST((result.at("status") == 3 && result.at("cause").is_null() &&
                  contains(result.at("doubts").dump(), "damaged at offset")),
                 name << result.dump());
    }
  }
  const CopiedIncident purged("delete-order");
  fs::remove(purged.path("s/binlog.000001"));
  const json result = diagnosis({purged.path("")});
  BOOST_TEST((result.at("stopped").at("position") == 3604 && result.at("cause").is_null()), result.dump());
}

BOOST_AUTO_TEST_CASE(flags_name_the_files_one_by_one) {
  const fs::path incident = incidents / "delete-order";
  std::vector<std::string> arguments{"--dump", incident / "dump.sql", "--server", "m=" + (incident / "m").string()};
  for (const char* file : {"binlog.000002", "status.txt", "binlog.000001"})
    arguments.insert(arguments.end(), {"--server", "s=" + (incident / "s" / file).string()});
  BOOST_TEST(diagnosis(arguments) == diagnosis({incident}));
  BOOST_TEST(contains(run({"diagnose", "--server", "m=" + (incident / "m").string()}).err,
                      "none of these servers shows a replica status"));
}

BOOST_AUTO_TEST_CASE(the_repair_and_the_scenario_are_written_for_review) {
  const Scratch scratch;
  const std::vector<std::string> arguments{"diagnose",   incidents / "chain-relay-write",
                                           "--repairs",  scratch.path("repairs"),
                                           "--scenario", scratch.path("small.sql")};
  BOOST_TEST(run(arguments).status == 1);
  for (const char* file : {"repairs/r.sql", "repairs/s.sql"}) {
    const std::string script = read_text(scratch.path(file));
    BOOST_TEST(script.find("SET sql_log_bin = IF(@@GLOBAL.server_id = ") < script.find("INSERT INTO `bikes`.`rides`"));
    BOOST_TEST(contains(script, "9223372036854775900"));
  }
  BOOST_TEST(contains(read_text(scratch.path("small.sql")), "contains real row data"));
  BOOST_TEST(contains(run({"run", scratch.path("small.sql")}).out, "1032"));
  BOOST_TEST(contains(run(arguments).err, "exists already"));
}

BOOST_AUTO_TEST_CASE(each_kind_of_cause_is_named) {
  const std::vector<std::array<std::string, 4>> cases{
      {"gtid_mode=ON",
       "s> STOP REPLICA; SET gtid_next = '${m.uuid}:7'; BEGIN; COMMIT; SET gtid_next = AUTOMATIC;\nm> INSERT INTO t "
       "VALUES (3, 'c', 3);\ns> START REPLICA;\nm> DELETE FROM t;",
       "skipped-transaction", "m"},
      {"", "m> SET sql_log_bin = 0; INSERT INTO t VALUES (3, 'c', 3); SET sql_log_bin = 1; DELETE FROM t WHERE id = 3;",
       "unlogged-change", "m"},
      {"", "s> SET sql_log_bin = 0; INSERT INTO t VALUES (9, 'c', 3);\nm> INSERT INTO t VALUES (3, 'c', 3);",
       "unlogged-change", "s"},
      {"", "s> DROP TABLE n;\nm> INSERT INTO n VALUES (2, 2);", "local-ddl", "s"},
      {"", "s> DROP DATABASE test;\nm> INSERT INTO n VALUES (2, 2);", "local-ddl", "s"},
      {"", "s> ALTER TABLE n ADD INDEX i (v);\nm> ALTER TABLE n ADD INDEX i (v), ADD z INT;", "local-ddl", "s"},
      {"", "s> CREATE VIEW w AS SELECT 1;\nm> CREATE TABLE w (id INT);", "local-ddl", "s"},
      {"binlog_format=STATEMENT replicate_do_db=test", "m> CREATE DATABASE other; USE other; UPDATE test.n SET v = 5;",
       "filtered-statement", "m"},
      {"", "s> UPDATE t SET v = 'x' WHERE id = 1; UPDATE t SET v = 'it''s' WHERE id = 1;", "local-write", "s"},
      {"binlog_format=STATEMENT", "m> UPDATE t SET v = UUID() WHERE id = 1;", "unsafe-statement", "m"},
      {"binlog_format=STATEMENT",
       "m/a> BEGIN; UPDATE t SET v = 'x'; UPDATE n SET v = v + 1;\n.advance 5s\nm> UPDATE n SET v = v * 10;\nm/a> "
       "ROLLBACK;",
       "reordering", "m"}};
  for (const auto& [options, script, kind, server] : cases) {
    BOOST_TEST_INFO_SCOPE(script);
    const json result = SimulatedIncident(options, script).diagnose();
    BOOST_TEST_REQUIRE(!result.at("cause").is_null(), result.dump());
    BOOST_TEST((result["cause"].at("kind") == kind && result["cause"].at("server") == server), result.dump());
    BOOST_TEST(choice_named(result, "repair").at("sound"));
  }
}

BOOST_AUTO_TEST_CASE(a_crash_of_the_source_ends_its_temporary_tables) {
  const SimulatedIncident incident(
      "binlog_format=STATEMENT",
      "m/a> SET pseudo_thread_id = 77; CREATE TEMPORARY TABLE t (id INT PRIMARY KEY);\n"
      "m> FLUSH LOCAL LOGS;\nm/a> INSERT INTO t VALUES (1);\n.crash m\n.start m\n"
      "s> DELETE FROM t WHERE id = 2;\n"
      "m/b> SET pseudo_thread_id = 77; UPDATE t SET id = id + 10; DELETE FROM t WHERE id = 11;");
  const json result = incident.diagnose();
  BOOST_TEST((result.at("status") == 1 && result.at("doubts").empty()), result.dump());
  BOOST_TEST(contains(incident.report(), "source id=12,"), incident.report());

  const std::string replay = incident.write(
      "replay.sql",
      ".profile mysql-8.0\n.server copy server_id=9\n.replay ./m -> copy\nSELECT id FROM t;\n.expect rows (12)");
  BOOST_TEST(run({"run", replay}).status == 0, run({"run", replay}).out);
}

BOOST_AUTO_TEST_CASE(a_repair_does_not_write_a_float_as_the_dump_rounded_it) {
  const auto repair_of = [](const std::string& options, const char* file) {
    const SimulatedIncident incident(options, "s> DELETE FROM f;", "51.5074");
    BOOST_TEST(run({"diagnose", incident.path(""), "--repairs", incident.path(".repairs")}).status == 1);
    return read_text(incident.path(".repairs") + file);
  };
  BOOST_TEST(contains(repair_of("", "/s.sql"), "51.50735"));
  BOOST_TEST(contains(repair_of("binlog_row_image=MINIMAL", "/m.sql"), "SELECT `v` INTO @value_1"));
}

BOOST_AUTO_TEST_CASE(a_stop_that_was_mended_without_logging_leaves_the_table_open) {
  const json result = SimulatedIncident("",
                                        "s> DELETE FROM t WHERE id = 1;\nm> UPDATE t SET v = 'x' WHERE id = 1;\n"
                                        "s> SET sql_log_bin = 0; INSERT INTO t VALUES (1, 'z', 1); START REPLICA;")
                          .diagnose();
  BOOST_TEST((result.at("status") == 3 && contains(result.at("doubts").dump(), "repaired by hand")), result.dump());
  BOOST_TEST(result.at("replicas")[0].at("one_sided").at("shown")[0].at("effect") == "unknown");
  BOOST_TEST(contains(choice_named(result, "repair").at("outcome").get<std::string>(), "only what differs"));
}

BOOST_AUTO_TEST_CASE(a_definition_and_a_row_each_get_their_own_cause) {
  const SimulatedIncident incident("", "s> UPDATE n SET v = 9; ALTER TABLE n ADD UNIQUE KEY k (v);");
  const json result = incident.diagnose();
  const json& table = result.at("replicas")[0].at("differences")[0];
  BOOST_TEST(table.at("cause").at("kind") == "local-ddl");
  BOOST_TEST(table.at("row_cause").at("kind") == "local-write");
  BOOST_TEST(contains(incident.report(), "For the row, the cause is a write"));
  BOOST_TEST(contains(result.at("notes").dump(), "CHECKSUM TABLE"));
}

BOOST_AUTO_TEST_CASE(a_local_index_is_said_not_to_be_compared) {
  const std::string report = SimulatedIncident("", "s> CREATE INDEX i ON n (v);").report();
  BOOST_TEST((contains(report, "no difference to the replicated rows") && contains(report, "Non-unique indexes")),
             report);
}

BOOST_AUTO_TEST_CASE(a_repair_names_the_position_that_was_compared_when_the_status_lags) {
  const SimulatedIncident incident("", "s> DELETE FROM t WHERE id = 1;\nm> UPDATE n SET v = 2;");
  incident.set_status("Exec_Source_Log_Pos", "4");
  BOOST_TEST(run({"diagnose", incident.path(""), "--repairs", incident.path(".repairs")}).status == 1);
  const std::string script = read_text(incident.path(".repairs/s.sql"));
  BOOST_TEST(contains(script, fmt::format("binlog.000002:{},", fs::file_size(incident.path("m/binlog.000002")))),
             script);
}

BOOST_AUTO_TEST_CASE(a_stop_after_an_earlier_repair_gets_a_suspect_and_a_next_step) {
  const json result =
      SimulatedIncident(
          "",
          "s> INSERT INTO t VALUES (3, 'c', 3); SET sql_log_bin = 0; DELETE FROM t WHERE id = 3; SET sql_log_bin = 1;\n"
          "s> INSERT INTO t VALUES (4, 'd', 3);\nm> INSERT INTO t VALUES (4, 'e', 4);")
          .diagnose();
  const std::string doubts = result.at("doubts").dump();
  const json& suspect = result.at("replicas")[0].at("one_sided").at("shown")[1];
  BOOST_TEST(result.at("cause").is_null());
  BOOST_TEST(contains(doubts, "s made a write of its own at"), doubts);
  BOOST_TEST(contains(doubts, fmt::format(":{} of s changed a row with the same key", suspect.at("position").dump())),
             doubts);
  BOOST_TEST(contains(choice_named(result, "none").at("outcome").get<std::string>(), "compare that row"));
}

BOOST_AUTO_TEST_CASE(a_coordinators_error_is_given_its_detail) {
  const SimulatedIncident incident("", "s> INSERT INTO t VALUES (3, 'c', 3);\nm> INSERT INTO t VALUES (3, 'd', 4);");
  incident.set_status("Last_SQL_Error", "Coordinator stopped because there were error(s) in the worker(s).");
  const std::string report = incident.report();
  BOOST_TEST(contains(report, "In the replay, the error is: Duplicate entry '3'"), report);
  BOOST_TEST(contains(report, "what m had, not what s has"), report);
}

BOOST_AUTO_TEST_CASE(retiring_an_errant_gtid_does_not_hide_its_write) {
  const std::string write = "s> DELETE FROM t WHERE id = 1;\n";
  BOOST_TEST(contains(SimulatedIncident("gtid_mode=ON", write).report(), "commit an empty transaction"));
  const json result =
      SimulatedIncident("gtid_mode=ON",
                        write + "m> SET gtid_next = '${s.uuid}:1'; BEGIN; COMMIT; SET gtid_next = AUTOMATIC;")
          .diagnose();
  BOOST_TEST((result.at("status") == 1 && result.at("cause").at("kind") == "local-write"), result.dump());
}

BOOST_AUTO_TEST_CASE(a_statement_without_rows_in_the_replicas_log_is_not_taken_for_another) {
  const json result =
      SimulatedIncident(
          "",
          "m> SET binlog_format = STATEMENT; DELETE FROM t WHERE id = 77; UPDATE n SET v = 2; UPDATE t SET v = 'x';")
          .diagnose();
  BOOST_TEST(result.at("status") == 0, result.dump());
}

BOOST_AUTO_TEST_CASE(a_purged_log_of_the_replica_may_hide_a_write) {
  const SimulatedIncident incident("", "s> DELETE FROM t WHERE id = 2; FLUSH LOCAL LOGS;\nm> UPDATE n SET v = 2;");
  BOOST_TEST(incident.diagnose().at("status") == 1);
  fs::remove(incident.path("s/binlog.000001"));
  BOOST_TEST(incident.diagnose().at("status") == 3);
}

BOOST_AUTO_TEST_CASE(skipping_says_where_it_would_stop_next) {
  const json result =
      SimulatedIncident(
          "", "s> DELETE FROM t WHERE id = 1;\nm> UPDATE t SET v = 'x' WHERE id = 1; DELETE FROM t WHERE id = 1;")
          .diagnose();
  BOOST_TEST(contains(choice_named(result, "skip").at("outcome").get<std::string>(), "stops again at binlog.000002:"));
}

BOOST_AUTO_TEST_CASE(a_replica_that_was_mended_after_it_stopped_need_only_be_started) {
  const json result =
      SimulatedIncident(
          "",
          "s> DELETE FROM t WHERE id = 1;\nm> UPDATE t SET v = 'x' WHERE id = 1;\ns> INSERT INTO t VALUES (1, 'a', 1);")
          .diagnose();
  BOOST_TEST(contains(result.at("cause").at("summary").get<std::string>(), "deletes 1 row"));
  BOOST_TEST(choice_named(result, "start").at("sound"));
}

BOOST_AUTO_TEST_CASE(a_large_log_is_replayed_only_for_the_rows_that_matter) {
  const json result =
      SimulatedIncident("",
                        "m> CREATE TABLE big (id INT PRIMARY KEY, v LONGBLOB); INSERT INTO big VALUES (1, REPEAT('x', "
                        "5000000)), (2, REPEAT('y', 5000000));\n"
                        "s> DELETE FROM t WHERE id = 2;\nm> UPDATE t SET v = 'x' WHERE id = 1; UPDATE t SET v = 'y';")
          .diagnose();
  BOOST_TEST(contains(result.at("notes").dump(), "is large"));
  BOOST_TEST(result.at("cause").at("kind") == "local-write");
  BOOST_TEST(result.at("stopped").at("rows").at("shown")[0].at("before")[0] == "2");
}

BOOST_AUTO_TEST_CASE(an_audit_reads_the_statements_of_a_binary_file) {
  const fs::path incident = incidents / "unsafe-sysdate";
  const Ran ran = run({"audit", incident / "m/binlog.000002", "--schema", incident / "schema.sql"});
  BOOST_TEST(
      (ran.status == 1 && contains(ran.out, "binlog.000002:5336: diverges") && contains(ran.out, "79 statements")),
      ran.out);
}

BOOST_AUTO_TEST_CASE(a_failover_without_gtids_finds_each_followers_position) {
  const fs::path incident = root / "tests/data/failover-by-position";
  const json result = json::parse(run({"failover", incident, "--promote", "s", "--json"}).out);
  // Real followers that were started there caught up, and had the candidate's rows.
  std::map<std::string, json> starts;
  for (const json& follower : result.at("candidates")[0].at("followers"))
    starts[follower.at("name")] = follower.at("start");
  BOOST_TEST(starts["t"] == (json{{"file", "binlog.000001"}, {"position", 4806}}));
  BOOST_TEST(starts["u"] == (json{{"file", "binlog.000002"}, {"position", 154}}));
  BOOST_TEST(contains(result.at("runbook").dump(), "MASTER_LOG_FILE = 'binlog.000001', MASTER_LOG_POS = 4806"));
  BOOST_TEST(result.at("status") == 0);
  BOOST_TEST(contains(run({"failover", incident, "--promote", "t"}).out, "it has transactions that t lacks"));
}

BOOST_AUTO_TEST_CASE(a_failover_says_what_an_errant_transaction_did) {
  const json result = json::parse(run({"failover", incidents / "delete-order", "--json"}).out);
  BOOST_TEST(contains(result.at("errant")[0].at("changes").dump(), "deletes 1 row from shop.orders"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace replsim::test
