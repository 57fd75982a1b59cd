#include "tests/support.hpp"

namespace replsim::test {
namespace {

struct Story {
  std::string rule;
  std::string script;  // the line to blame ends with "-- here"
  std::string format = "STATEMENT";
  std::string replica_options;
};

void check_blame(const Story& story, FindingKind kind) {
  BOOST_TEST_CONTEXT(story.script) {
    const std::string setup =
        "CREATE TABLE t (id INT PRIMARY KEY, v TEXT); CREATE TABLE n (v INT) ENGINE=MyISAM; INSERT INTO t VALUES (1, "
        "'a');\n";
    const Finding finding = finding_of(run_on_pair(setup + story.script, story.format, story.replica_options), kind);
    BOOST_TEST(finding.cause.rule == story.rule);
    BOOST_TEST(finding.place->text.ends_with("-- here"), "it blames " << finding.place->text);
  }
}

}  // namespace

BOOST_AUTO_TEST_SUITE(findings)

BOOST_AUTO_TEST_CASE(a_divergence_names_its_line_and_mechanism) {
  for (const Story& story : std::vector<Story>{
           {"system-function", "UPDATE t SET v = UUID(); -- here\nUPDATE t SET v = UPPER(v);"},
           {"system-variable",
            "UPDATE t SET v = UUID();\nUPDATE t SET v = 'healed';\nUPDATE t SET v = @@server_id; -- here"},
           {"write-on-replica", "s> DELETE FROM t; -- here\nm> INSERT INTO t VALUES (2, 'b');"},
           {"sql-log-bin-off", "SET sql_log_bin = 0;\nTRUNCATE t; -- here", "ROW"},
           {"skip-counter",
            "s> STOP REPLICA; SET GLOBAL sql_replica_skip_counter = 1; START REPLICA;\nm> DELETE FROM t; -- here",
            "ROW"},
           {"held-in-transaction-cache",
            "INSERT INTO n VALUES (1); BEGIN; DELETE FROM t;\nUPDATE n SET v = v + 1; -- here\nm/b> UPDATE n SET v = v "
            "* 10;\nm> COMMIT;"},
           {"held-in-transaction-cache",
            "BEGIN; DELETE FROM t;\nINSERT INTO n VALUES (1);\nm/b> UPDATE n SET v = 2; -- here\n"},
           {"engines-differ",
            "s> ALTER TABLE t ENGINE=MyISAM;\nm> BEGIN;\nDELETE FROM t; -- here\nINSERT INTO n VALUES (1); ROLLBACK;"},
           {"blackhole", "s> ALTER TABLE n ENGINE=BLACKHOLE;\nm> INSERT INTO n VALUES (1); -- here", "ROW"},
           {"triggers-differ",
            "s> CREATE TRIGGER g AFTER DELETE ON t FOR EACH ROW INSERT INTO n VALUES (1);\nm> DELETE FROM t; -- here"},
           {"triggers-differ",
            "s> CREATE TRIGGER g BEFORE UPDATE ON t FOR EACH ROW SET NEW.v = 'x';\nm> UPDATE t SET v = 'b'; -- here"},
           {"system-function",
            "CREATE TABLE d (id INT, u CHAR(36) DEFAULT (UUID()));\nINSERT INTO d (id) VALUES (1); -- here"},
           {"columns-differ", "s> ALTER TABLE n MODIFY v TINYINT;\nm> INSERT INTO n VALUES (999); -- here", "ROW",
            "replica_type_conversions=ALL_LOSSY"},
           {"limit",
            "INSERT INTO n VALUES (2), (1);\ns> CREATE INDEX i ON n (v);\nm> DELETE FROM n WHERE v > 0 LIMIT 1; -- "
            "here"},
           {"statement-run-again", "SET div_precision_increment = 1;\nUPDATE t SET v = CONCAT(1/3); -- here"}}) {
    check_blame(story, FindingKind::divergence);
  }
}

BOOST_AUTO_TEST_CASE(a_second_cause_is_named_too) {
  const RunReport report = run_on_pair(
      "CREATE TABLE t (v INT); s> INSERT INTO t VALUES (1); m> SET sql_log_bin = 0; INSERT INTO t VALUES (2);");
  BOOST_TEST(contains(finding_of(report, FindingKind::divergence).cause.why, "sql_log_bin off"));
}

BOOST_AUTO_TEST_CASE(a_stop_names_its_event_and_the_earlier_cause) {
  for (const Story& story :
       std::vector<Story>{{"write-on-replica", "s> DELETE FROM t;\nm> UPDATE t SET v = 'b'; -- here", "ROW"},
                          {"write-on-replica", "s> DROP TABLE t;\nm> DELETE FROM t; -- here"},
                          {"sql-log-bin-off",
                           "SET sql_log_bin = 0; CREATE TABLE u (v INT); SET sql_log_bin = 1;\nDELETE FROM u; -- here"},
                          {"row-event-under-statement-format", "SET binlog_format = ROW;\nDELETE FROM t; -- here"}}) {
    check_blame(story, FindingKind::replication_stopped);
  }
}

BOOST_AUTO_TEST_CASE(a_schema_difference_names_the_one_sided_statement) {
  check_blame({"write-on-replica", "s> ALTER TABLE t ADD extra INT; -- here\nm> ALTER TABLE t ADD INDEX (v(3));"},
              FindingKind::schema_difference);
  check_blame({"write-on-replica", "s> DROP TABLE n; -- here"}, FindingKind::schema_difference);
}

BOOST_AUTO_TEST_CASE(a_counter_is_a_fault_only_if_its_ids_are_taken) {
  const std::string table = "CREATE TABLE a (id INT AUTO_INCREMENT PRIMARY KEY);";
  BOOST_TEST(is_sound(run_on_pair(table + "BEGIN; INSERT INTO a VALUES (NULL); ROLLBACK;")));
  const RunReport report = run_on_pair(table + "SET sql_log_bin = 0; INSERT INTO a VALUES (7);");
  BOOST_TEST(contains(finding_of(report, FindingKind::auto_increment_collision).cause.fix, "AUTO_INCREMENT = 8"));
}

BOOST_AUTO_TEST_CASE(a_replica_that_is_behind_has_not_diverged) {
  const RunReport report = run_on_pair("CREATE TABLE t (v INT); s> STOP REPLICA; m> INSERT INTO t VALUES (1);");
  BOOST_TEST(report.findings.size() == 1U);
  BOOST_TEST(!finding_of(report, FindingKind::behind).is_fault);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace replsim::test
