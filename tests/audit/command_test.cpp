#include <boost/algorithm/string/replace.hpp>

#include "tests/audit/audit.hpp"

namespace replsim::test {
namespace {

constexpr std::string_view risk = "DELETE FROM posts WHERE topic = 1 LIMIT 1;\n";
constexpr std::string_view false_alarm = "DELETE FROM posts WHERE id = 1 LIMIT 1;\n";

}  // namespace

BOOST_AUTO_TEST_SUITE(audit_commands)

BOOST_AUTO_TEST_CASE(the_report_leads_with_the_risks_that_nobody_is_warned_of) {
  const Scratch scratch;
  const std::string log =
      scratch.write("log", fmt::format("{0}{0}{0}{1}UPDATE users SET karma = (@n := @n + 1);", false_alarm, risk));
  const Ran ran =
      run({"audit", "--schema", forum, log, "--witnesses", scratch.path("out"), "--junit", scratch.path("junit.xml")});
  BOOST_TEST(ran.status == 1);
  BOOST_TEST(ran.out.starts_with("2 real risks (1 with no warning), 0 unknown, 1 false alarm"));
  BOOST_TEST(ran.out.find("@n") < ran.out.find("topic"));
  BOOST_TEST(ran.out.find("topic") < ran.out.find("False alarms: 3 of the 4 warnings"));
  BOOST_TEST(run({"run", scratch.path("out/001.sql")}).out.starts_with("DIVERGED"));
  BOOST_TEST(run({"run", scratch.path("out/001-mixed.sql")}).out.starts_with("DIVERGED"));
  BOOST_TEST(contains(read_text(scratch.path("junit.xml")), R"(tests="3" failures="2" errors="0")"));
}

BOOST_AUTO_TEST_CASE(an_allow_list_lets_known_risks_pass_and_no_others) {
  const Scratch scratch;
  const std::string list =
      scratch.write("allow.sql", "# known\r\ndelete from posts where topic = 99 limit 5;\r\nDELETE FROM gone\r\n");
  const Audited known = audit_log(scratch, risk, {"--allow", list});
  BOOST_TEST(known.status == 0);
  BOOST_TEST(known.notes("no statement in the workload has this digest"));
  const std::string more = fmt::format(
      "{}UPDATE `users` SET motto = UUID(), karma = karma - -1 /*!50000 LIMIT 1 */;\nLOAD 'x';\nDELETE FROM 'cut",
      risk);
  BOOST_TEST(audit_log(scratch, more, {"--allow", list}).status == 1);
  BOOST_TEST(audit_log(scratch, more, {"--allow", list, "--update"}).status == 0);
  BOOST_TEST(audit_log(scratch, more, {"--allow", list}).status == 0);
  BOOST_TEST(audit_log(scratch, risk, {"--allow", list, "--target", "READ-COMMITTED"}).status == 1);
  BOOST_TEST(read_text(list).starts_with("# known"));
  BOOST_TEST(run({"audit", "--schema", forum, scratch.path("log"), "--allow", scratch.path("none")}).status == 2);
}

BOOST_AUTO_TEST_CASE(a_stored_allow_list_still_matches) {
  const std::string shop = root / "tests/data/shop-mysql-8.4";
  const Audited audited = audit_files(
      {"--schema", shop + ".sql", shop + "/general.log", "--allow", root / "tests/data/allow-format-1.sql"});
  BOOST_TEST(audited.status == 0);
  BOOST_TEST(audited.json.at("notes").empty());
}

BOOST_AUTO_TEST_CASE(an_option_file_is_read_and_never_shown) {
  const Scratch scratch;
  const std::string options =
      scratch.write("my.cnf",
                    "[client]\npassword=hunter2\nbinlog_format=ROW\n[mysqld]\nloose-binlog-format = 'mixed' # why\n"
                    "report_password=hunter2\nskip-networking\n!includedir /none\n[mysqld-5.7]\nbinlog_format=ROW\n");
  const Audited audited = audit_log(scratch, risk, {options});
  BOOST_TEST(audited.json.at("binlog_format") == "MIXED");
  BOOST_TEST(audited.verdict("DELETE") == "safe");
  BOOST_TEST(audited["DELETE"].at("formats").at("STATEMENT").at("verdict") == "diverges");
  BOOST_TEST((audited.status == 3 && contains(audited.why("(not read)"), "what it includes")));
  BOOST_TEST(!contains(audited.json.dump(), "hunter2"));
  BOOST_TEST(audit_log(scratch, risk, {"--config", options, "--profile", "mysql-5.7"}).json.at("binlog_format") ==
             "ROW");
  BOOST_TEST(audit_log(scratch, risk, {"--config", options, "--set", "binlog_format=STATEMENT"}).status == 1);
  const Ran bad = run(
      {"audit", scratch.path("log"), "--config", scratch.write("bad.cnf", "[mysqld]\nbinlog_format=ROWS # hunter2\n")});
  BOOST_TEST(contains(bad.err, "bad.cnf:2"));
  BOOST_TEST(!contains(bad.err, "hunter2"));
}

BOOST_AUTO_TEST_CASE(a_target_says_what_would_fail) {
  const Scratch scratch;
  const std::string log =
      "CREATE TABLE copy SELECT id FROM posts; BEGIN; DELETE FROM tags; UPDATE hits SET n = 1; CREATE TEMPORARY TABLE "
      "x (a INT); COMMIT;\n"
      "DELETE FROM events WHERE kind = 'a'; SELECT id AS rank FROM posts;";
  const auto on = [&](const std::string& target) {
    return audit_log(scratch, log, {"--profile", "mysql-5.7", "--target", target});
  };
  const auto error = [](const nlohmann::json& digest) { return digest.at("target").at("error"); };
  const Audited gtids = on("enforce_gtid_consistency");
  BOOST_TEST(error(gtids["UPDATE hits"]) == 1785);
  BOOST_TEST(error(gtids["copy"]) == 1786);
  BOOST_TEST(error(gtids["TEMPORARY"]) == 1787);
  BOOST_TEST(error(gtids["events"]).is_null());
  BOOST_TEST(error(on("READ COMMITTED")["events"]) == 1665);
  BOOST_TEST(error(on("mysql-8.0")["rank"]) == 1064);
  const Audited rows = on("binlog_format=ROW");
  BOOST_TEST(rows["UPDATE hits"].at("target").at("verdict") == "safe");
  BOOST_TEST(rows.json.at("tables_without_key").dump() ==
             R"([{"changes":1,"table":"forum.events"},{"changes":0,"table":"forum.copy"}])");
  BOOST_TEST(audit_log(scratch, "DELETE FROM tags;", {"--target", "read-committed"}).status == 1);
  BOOST_TEST(audit_log(scratch, "DELETE FROM tags;", {"--target", "read-committed", "--target", "MIXED"}).status == 0);
  BOOST_TEST(audit_log(scratch, "DELETE FROM tags;", {"--target", "mariadb-10.11"}).status == 0);
  BOOST_TEST(run({"audit", scratch.path("log"), "--target", "ROWS"}).status == 2);
}

BOOST_AUTO_TEST_CASE(a_replica_may_have_other_tables_and_triggers) {
  const Scratch scratch;
  std::string theirs = read_text(forum);
  boost::algorithm::replace_first(theirs, "amount INT)", "amount INT, spare INT)");
  boost::algorithm::replace_first(theirs, "posts = posts - 1", "posts = posts - 2");
  boost::algorithm::replace_first(theirs, "KEY by_country (country),", "");
  const Audited audited =
      audit_log(scratch,
                "INSERT INTO events VALUES (NOW(), 'a', 1); INSERT INTO events (at, kind) VALUES (NOW(), 'b');\n"
                "DELETE FROM likes WHERE post_id = 1; UPDATE users SET karma = 0 WHERE country = 'se';",
                {"--replica-schema", scratch.write("replica.sql", theirs)});
  check_reproduces(audited["'a'"]);
  BOOST_TEST(audited.verdict("'b'") == "safe");
  BOOST_TEST(audited.why("likes") == "the replica's likes has different triggers");
  check_reproduces(audited["likes"]);
  BOOST_TEST(audited.verdict("users") == "safe");
}

BOOST_AUTO_TEST_CASE(a_definition_that_is_not_modelled_makes_only_its_statements_unknown) {
  const Scratch scratch;
  const std::string schema = scratch.write(
      "schema.sql",
      "CREATE TABLE odd (id INT) ENGINE=ARCHIVE;\nCREATE TABLE a (id INT);\nCREATE TABLE b (id INT);\n"
      "CREATE TRIGGER t AFTER DELETE ON `a` FOR EACH ROW SET @n = (SELECT MATCH (id) AGAINST ('x') FROM b);\n");
  const Audited audited = audit_files(
      {"--schema", schema, scratch.write("log", "USE app; DELETE FROM odd; DELETE FROM a; DELETE FROM app.b;")});
  BOOST_TEST(contains(audited.why("odd"), "schema.sql:1"));
  BOOST_TEST(contains(audited.why("FROM a"), "schema.sql:4"));
  BOOST_TEST(audited.verdict("app.b") == "safe");
  BOOST_TEST(contains(run({"audit", "--schema", scratch.write("prose.txt", "Dear reader;"), scratch.path("log")}).err,
                      "prose.txt:1"));
  BOOST_TEST(contains(run({"audit", "--schema", scratch.write("aside.txt", "(an aside;"), scratch.path("log")}).err,
                      "aside.txt:1"));
}

BOOST_AUTO_TEST_CASE(users_text_stays_text) {
  const Scratch scratch;
  const std::string log = "UPDATE posts SET title = '<b>\x1b[2J\n.expect consistent\n]]>' LIMIT 1 -- end\n;";
  check_reproduces(audit_log(scratch, log)["UPDATE"]);
  const Ran ran = run({"audit", "--schema", forum, scratch.path("log"), "--junit", scratch.path("junit.xml")});
  BOOST_TEST(!contains(ran.out, "\x1b"));
  BOOST_TEST(!contains(read_text(scratch.path("junit.xml")), "<b>"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace replsim::test
