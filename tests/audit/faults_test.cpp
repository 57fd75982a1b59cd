// Inputs that once got a confident wrong answer, and others of their kinds.

#include "model/base/text.hpp"
#include "tests/audit/audit.hpp"

namespace replsim::test {
namespace {

std::string fault(const std::string& name) { return root / "tests/data/faults/audit" / name; }

std::size_t risks_of(const Audited& audited) {
  const nlohmann::json& digests = audited.json.at("statements");
  return static_cast<std::size_t>(std::count_if(
      digests.begin(), digests.end(), [](const nlohmann::json& digest) { return digest.at("verdict") == "diverges"; }));
}

/// A general log of these entries, each a connection and a command.
std::string general_log_of(std::initializer_list<std::string_view> entries) {
  std::string log;
  for (const std::string_view entry : entries)
    log += entry.starts_with("Time") ? fmt::format("{}\n", entry) : fmt::format("\t\t {}\n", entry);
  return log;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(audit_faults)

BOOST_AUTO_TEST_CASE(logs_as_containers_and_web_pages_leave_them_are_read) {
  const std::string dump = root / "tests/data/shop-mysql-8.4.sql";
  BOOST_TEST(risks_of(audit_files({"--schema", dump, fault("startup-then-general.log")})) == 13U);
  const Audited spaced = audit_files({"--schema", dump, fault("non-breaking-spaces.log")});
  BOOST_TEST(spaced.verdict("UPDATE jobs SET state = 'running', worker = 'w1' WHERE queue = 'export'") == "diverges");
  BOOST_TEST(risks_of(audit_files({"--schema", fault("wrapped-warnings.schema.sql"), fault("wrapped-warnings.log")})) ==
             2U);
}

BOOST_AUTO_TEST_CASE(each_statement_of_an_entry_is_judged) {
  const Audited audited = audit_files({"--schema", fault("jobs.sql"), fault("multi-statement.log")});
  for (const std::string_view text : {"DELETE FROM jobs", "SET n = 3", "REPLACE INTO"})
    BOOST_TEST(audited.verdict(text) == "diverges");
  BOOST_TEST(audited.json.at("covered").dump() == R"({"count":21,"of":21})");
}

BOOST_AUTO_TEST_CASE(set_global_reaches_later_connections_until_a_restart) {
  BOOST_TEST(audit_files({"--schema", fault("t.sql"), fault("global-format.log"), "--set", "binlog_format=ROW"})
                 .verdict("UUID") == "diverges");
  const Scratch scratch;
  const auto verdict = [&](std::initializer_list<std::string_view> entries) {
    return audit_log(scratch, general_log_of(entries)).verdict("LIMIT");
  };
  const std::string_view rows = "7 Query\tSET GLOBAL binlog_format = ROW";
  const std::string_view connect = "8 Connect\tapp@host on forum";
  const std::string_view risky = "8 Query\tDELETE FROM posts LIMIT 1";
  BOOST_TEST(verdict({rows, connect, risky}) == "safe");
  BOOST_TEST(verdict({connect, rows, risky}) == "diverges");
  BOOST_TEST(verdict({rows, risky}) == "diverges");  // it may have connected before
  BOOST_TEST(verdict({connect, rows, "8 Query\tSET binlog_format = DEFAULT", risky}) == "safe");
  BOOST_TEST(verdict({connect, rows, "8 Reset Connection\t", risky}) == "safe");
  BOOST_TEST(verdict({rows, "9 Quit\t", "Time Id Command Argument", connect, risky}) == "diverges");
  BOOST_TEST(verdict({rows, "Time Id Command Argument", connect, risky}) == "safe");
}

BOOST_AUTO_TEST_CASE(a_session_lasts_into_the_next_file) {
  const Scratch scratch;
  const std::string first = scratch.write("first", general_log_of({"7 Query\tSET sql_log_bin = 0"}));
  BOOST_TEST(audit_log(scratch, general_log_of({"7 Query\tDELETE FROM tags"}), {first}).verdict("DELETE") ==
             "diverges");
}

BOOST_AUTO_TEST_CASE(user_variables_that_feed_a_setting_are_followed) {
  BOOST_TEST(audit_files({"--schema", fault("t.sql"), fault("overwritten-variable.sql")}).verdict("UPDATE") ==
             "diverges");
  const Scratch scratch;
  const auto verdict_after = [&](const std::string& script) {
    return audit_log(scratch, "SET @s = @@sql_log_bin;\n" + script + "\nSET sql_log_bin = @s; DELETE FROM tags;")
        .verdict("DELETE FROM tags");
  };
  BOOST_TEST(verdict_after("SET sql_log_bin = 0;") == "safe");
  BOOST_TEST(verdict_after("SET @t = 1; SET @s = @t - 1;") == "diverges");
  for (const std::string script :
       {"SELECT karma INTO @s FROM users;", "SELECT @s := karma FROM users;", "SET @s = (SELECT karma FROM users);",
        "SET @s = RAND();", "CALL unheard_of();", "CREATE PROCEDURE p() SET @s = 0; CALL p();"})
    BOOST_TEST(verdict_after(script) == "unknown", script);
}

BOOST_AUTO_TEST_CASE(a_set_that_fails_changes_nothing) {
  const Scratch scratch;
  BOOST_TEST(
      audit_log(scratch, "SET sql_log_bin = 0; BEGIN; SET sql_log_bin = 1; DELETE FROM tags;").verdict("DELETE") ==
      "diverges");
  BOOST_TEST(
      audit_log(scratch, "SET binlog_format = ROW, autocommit = 7; DELETE FROM posts LIMIT 1;").verdict("DELETE") ==
      "diverges");
}

BOOST_AUTO_TEST_CASE(a_set_that_may_have_failed_is_judged_both_ways) {
  const Scratch scratch;
  const std::string rows = "SET binlog_format = ROW";
  const std::string risky = "DELETE FROM posts LIMIT 1";
  for (const std::string& script : {"SET autocommit = 0; SELECT * FROM tags;" + rows,
                                    "CREATE TEMPORARY TABLE x (a INT);" + rows, rows + ", unheard_of = 1"})
    BOOST_TEST(audit_log(scratch, fmt::format("{};{};", script, risky)).verdict("LIMIT") == "diverges", script);
  BOOST_TEST(audit_log(scratch, "SET autocommit = 0; SELECT * FROM tags; COMMIT;" + rows + ';' + risky).status == 0);
  BOOST_TEST(audit_log(scratch, "SET completion_type = 1; COMMIT;" + rows + ';' + risky).verdict("LIMIT") == "unknown");
  BOOST_TEST(
      audit_log(scratch, general_log_of({"7 Query\tSELECT nothing FROM tags; " + rows, "7 Query\t" + risky})).status ==
      1);
  const auto slow = [](int error, const std::string& sql) {
    return fmt::format("# User@Host: a[a] @ localhost []  Id: 7\n# Query_time: 0.1 Errno: {}\nSET timestamp=1;\n{};\n",
                       error, sql);
  };
  BOOST_TEST(audit_log(scratch, slow(0, rows) + slow(0, risky)).status == 0);
  const std::string alter = "ALTER TABLE users DROP KEY login";
  const std::string by_login = slow(0, "DELETE FROM users WHERE login = 'a' LIMIT 1");
  BOOST_TEST(audit_log(scratch, slow(1205, alter) + by_login).verdict("LIMIT") == "safe");
  BOOST_TEST(audit_log(scratch, slow(1205, alter) + slow(0, alter) + by_login).verdict("LIMIT") == "diverges");
  BOOST_TEST(audit_log(scratch, slow(1227, rows) + slow(0, risky)).status == 1);
  BOOST_TEST(audit_log(scratch, slow(0, rows) + slow(0, "# administrator command: Reset Connection") + slow(0, risky))
                 .status == 1);
}

BOOST_AUTO_TEST_CASE(a_prepared_statement_is_judged_where_it_is_executed) {
  const Scratch scratch;
  BOOST_TEST(audit_log(scratch, "PREPARE p FROM 'DELETE FROM tags'; SET sql_log_bin = 0; EXECUTE p;").status == 1);
  BOOST_TEST(audit_log(scratch, "EXECUTE p;").status == 3);
}

BOOST_AUTO_TEST_CASE(a_procedures_begin_and_commit_are_followed) {
  const Scratch scratch;
  const std::string innodb = "UPDATE users SET karma = 1 WHERE id = 1;";
  const std::string myisam = "INSERT INTO hits VALUES ('home', 1);";
  const auto status = [&](const std::string& body, const std::string& script) {
    return audit_log(scratch, fmt::format("DELIMITER //\nCREATE PROCEDURE p(n INT) BEGIN {} END//\nDELIMITER ;\n{}",
                                          body, script))
        .status;
  };
  BOOST_TEST(status("START TRANSACTION;" + innodb + "COMMIT;" + myisam, "CALL p(1);") == 0);
  BOOST_TEST(status("START TRANSACTION;" + innodb + "IF n THEN COMMIT; END IF;" + myisam, "CALL p(1);") == 1);
  BOOST_TEST(status("START TRANSACTION;" + innodb, "CALL p(1);" + myisam) == 1);
  BOOST_TEST(status("COMMIT;", "BEGIN;" + innodb + "CALL p(1);" + myisam) == 0);
  BOOST_TEST(status("START TRANSACTION; WHILE n DO " + myisam + innodb + "END WHILE; COMMIT;", "CALL p(1);") == 1);
}

BOOST_AUTO_TEST_CASE(option_files_are_read_as_each_server_reads_them) {
  const Scratch scratch;
  const auto status = [&](const std::string& profile, const std::string& file) {
    return audit_files({"--schema", fault("jobs.sql"), fault("copy.sql"), "--profile", profile, "--config", file})
        .status;
  };
  BOOST_TEST(status("mariadb-10.11", fault("galera.cnf")) == 1);
  BOOST_TEST(status("mysql-5.7", fault("galera.cnf")) == 0);
  const std::string abbreviated = scratch.write("a.cnf", "[client-server]\n[mysqld]\nloose-innodb-autoinc-lock=2\n");
  BOOST_TEST(status("mariadb-10.11", abbreviated) == 1);
  BOOST_TEST(status("mysql-5.7", abbreviated) == 0);
  std::filesystem::create_directory(scratch.path("conf.d"));
  scratch.write("conf.d/1.cnf", "[mysqld-5.7]\ninnodb_autoinc_lock_mode = '2' # bulk loads\n");
  scratch.write("conf.d/2.cnf.old", "[mysqld]\ninnodb_autoinc_lock_mode = 1\n");
  BOOST_TEST(status("mysql-5.7", scratch.write("b.cnf", "!includedir conf.d\n")) == 1);
  BOOST_TEST(status("mysql-5.7", scratch.write("c.cnf", "!include elsewhere.cnf\n")) == 3);
}

BOOST_AUTO_TEST_CASE(no_output_has_a_password_or_key) {
  const Scratch scratch;
  const std::string more = scratch.write(
      "more.sql",
      "INSERT INTO t VALUES (7, 7, CONCAT('hunter18pw', UUID()));\nINSERT INTO t (id, tok) SELECT id + 9, 'hunter19pw' "
      "FROM t LIMIT 1;\n"
      "SET @k = 'hunter20pw'; DELETE FROM t WHERE 'hunter21pw' = tok OR (v, tok) = (1, 'hunter22pw') OR tok = 411122;\n"
      "UPDATE t SET tok = CASE WHEN v THEN 'hunter23pw' END;\n"
      "INSERT INTO t VALUES (8, unheard_of(), 'hunter24pw'); REPLACE t VALUS (9, 9, 'hunter25pw');\n"
      "INSERT INTO t (id, tok) SELECT * FROM (SELECT UUID_SHORT(), 'hunter26pw') d;\n"
      "INSERT INTO t (id, tok) WITH c AS (SELECT UUID_SHORT() i, 'hunter27pw' p) SELECT i, p FROM c;\n"
      "INSERT INTO t VALUES (UUID_SHORT(), 1, (SELECT 'hunter28pw'));\n"
      "CREATE TABLE made SELECT UUID() u, 'hunter29pw' AS password;\n"
      "CREATE USER a IDENTIFIED BY hunter11pw;\n"
      "INSERT INTO t (id, tok) VALUES (1, 'hunter13pw'), (UUID_SHORT() % 9, MD5('hunter14pw'));\n"
      "PREPARE p FROM 'ALTER USER a IDENTIFIED BY ''hunter15pw''';\nDELETE FROM t WHERE CRC32(v) = "
      "CRC32(7712) LIMIT 1;\n"
      "GRNT ALL TO a IDENTIFIED BY 'hun'ter12pw';\n");
  const std::string rows =
      scratch.write("rows.sql", "INSERT INTO t VALUES (1, 7712, 'hunter16pw'), (2, 7712, 'hunter17pw');");
  const std::vector<std::string> common{"audit", "--schema", fault("t.sql"), "--schema", rows, fault("passwords.sql"),
                                        more};
  const auto with = [&common](std::vector<std::string> flags) {
    flags.insert(flags.begin(), common.begin(), common.end());
    return run(flags).out;
  };
  std::string all =
      with({"--json"}) + with({"--all", "--junit", scratch.path("out.xml"), "--witnesses", scratch.path("w")});
  all += with({"--allow", scratch.path("allow"), "--update"});
  all += read_text(scratch.path("out.xml")) + read_text(scratch.path("allow"));
  for (const auto& entry : std::filesystem::directory_iterator(scratch.path("w"))) all += read_text(entry.path());
  BOOST_TEST(contains(all, "IDENTIFIED BY '***'"));
  BOOST_TEST(contains(all, "its rows are the dump's"));
  for (const std::string_view secret : {"hunter", "ter12", "4111"})
    BOOST_TEST(!contains(all, secret), all.substr(std::min(all.find(secret), all.size()), 60));
  BOOST_TEST(with({"--allow", scratch.path("allow")}).starts_with("0 real risks, 0 unknown"));
}

BOOST_AUTO_TEST_CASE(witnesses_replace_only_witnesses_and_leave_none_stale) {
  const Scratch scratch;
  const std::string folder = scratch.path("w");
  std::filesystem::create_directory(folder);
  const std::string schema = scratch.write("w/001.sql", read_text(fault("t.sql")));
  const std::string two = scratch.write("two", "DELETE FROM t LIMIT 1; UPDATE t SET tok = UUID();");
  for (const std::string& given : {schema, fault("t.sql")}) {
    const Ran ran = run({"audit", "--witnesses", folder, "--schema", given, two});
    BOOST_TEST((ran.status == 2 && contains(ran.err, "would overwrite")), ran.err);
    BOOST_TEST(read_text(schema) == read_text(fault("t.sql")));
  }
  std::filesystem::rename(schema, scratch.path("w/007.sql"));
  audit_files({"--witnesses", folder, "--schema", fault("t.sql"), two});
  BOOST_TEST(std::filesystem::exists(scratch.path("w/002.sql")));
  audit_files({"--witnesses", folder, "--schema", fault("t.sql"), scratch.write("one", "DELETE FROM t LIMIT 1;")});
  BOOST_TEST(!std::filesystem::exists(scratch.path("w/002.sql")));
  BOOST_TEST(std::filesystem::exists(scratch.path("w/007.sql")));
}

BOOST_AUTO_TEST_CASE(a_witness_runs_the_statement_as_it_was_logged) {
  const Scratch scratch;
  const Audited audited = audit_files(
      {"--schema", fault("t.sql"),
       scratch.write("log",
                     "DELETE FROM t WHERE id >= 1 AND id <= 100 LIMIT 100; UPDATE t SET v = 0 WHERE v = 5 LIMIT 500;"
                     "UPDATE t SET tok = UUID() LIMIT 1000000;")});
  BOOST_TEST(audited.verdict("DELETE") == "unknown");
  for (const std::string_view end : {"v = 5 LIMIT 500", "UUID() LIMIT 1000000"}) {
    check_reproduces(audited[end]);
    BOOST_TEST(audited[end].at("witness").at("scenario").get<std::string>().ends_with(std::string(end) + ";\n"));
  }
}

BOOST_AUTO_TEST_CASE(an_aggregate_without_groups_is_one_row_whatever_it_is_sorted_by) {
  const Scratch scratch;
  const std::string checksum =
      "REPLACE INTO totals (user_id, posts) SELECT COUNT(*), BIT_XOR(CRC32(CONCAT_WS('#', id, title))) % 9 "
      "FROM posts FORCE INDEX (PRIMARY) WHERE id < '1' ORDER BY id;";
  BOOST_TEST(audit_log(scratch, checksum).verdict("REPLACE") == "safe");
  BOOST_TEST(audit_log(scratch, "REPLACE INTO totals (user_id, posts) SELECT COUNT(*), id FROM posts ORDER BY id;")
                 .verdict("REPLACE") != "safe");
}

BOOST_AUTO_TEST_CASE(a_script_is_read_as_the_client_reads_it) {
  const Audited audited = audit_files({root / "tests/data/faults/run/client-forms.sql"});
  BOOST_TEST(audited.status == 0);
  BOOST_TEST(audited["CREATE TABLE shelf"].at("file").get<std::string>().ends_with("client-forms-part.sql"));
  BOOST_TEST(audited.json.at("covered").dump() == R"({"count":4,"of":4})");
}

BOOST_AUTO_TEST_CASE(a_statement_that_a_server_rejects_while_parsing_is_left_unjudged) {
  const Scratch scratch;
  const Ran ran = run({"audit", "--schema", scratch.write("schema.sql", "CREATE TABLE t (a INT PRIMARY KEY);"),
                       scratch.write("workload.sql", "INSERT INTO t VALUES (1);\nCREATE TABLE u;\n")});
  BOOST_TEST((ran.status == 3 && contains(ran.out, "a server rejects it")), ran.out << ran.err);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace replsim::test
