// Scripts and option files as people have them, and what no output may do or hide.

#include <nlohmann/json.hpp>

#include "model/base/text.hpp"
#include "reports/text_layout.hpp"
#include "tests/encodings.hpp"

namespace replsim::test {
namespace {

const std::filesystem::path run_faults = root / "tests/data/faults/run";
const std::string duplicate_key = "CREATE TABLE t (id INT PRIMARY KEY);\nINSERT INTO t VALUES (1), (1);\n";

std::string rows_on_replica(const std::string& file, const std::string& name) {
  const Ran ran = run({"run", "--json", file});
  BOOST_TEST_REQUIRE(ran.status == 0, ran.err);
  return nlohmann::json::parse(ran.out).at("servers").at("replica").at("tables").at(name).at("rows").dump();
}

void check_is_refused(const std::vector<std::string>& arguments, std::string_view message) {
  const Ran ran = run(arguments);
  BOOST_TEST((ran.status == 2 && contains(ran.err, message)), message << " is not in: " << ran.err);
}

/// All that each command prints for the scenario, and the files that it writes.
std::pair<std::string, std::string> every_output_of(const Scratch& scratch, const std::string& file) {
  const std::string out = scratch.path("out");
  std::pair<std::string, std::string> all;
  for (std::vector<std::string> arguments :
       std::vector<std::vector<std::string>>{{"run", "--binlog"},
                                             {"run", "--json"},
                                             {"run", "--html", out},
                                             {"run", "--junit", out},
                                             {"run", "--dot", out},
                                             {"explore", "--counterexample", out},
                                             {"explore", "--json"},
                                             {"matrix", "--html", out},
                                             {"matrix", "--json"},
                                             {"audit", "--all"},
                                             {"audit", "--json"},
                                             {"failover"},
                                             {"policy", "diff", "mysql-8.0", "mysql-8.4", "--depth", "1"}}) {
    scratch.write("out", "");
    arguments.push_back(file);
    const Ran ran = run(arguments);
    all.first += ran.out + ran.err;
    all.second += read_text(out);
  }
  return all;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(inputs)

BOOST_AUTO_TEST_CASE(a_script_runs_as_in_the_client) {
  BOOST_TEST(rows_on_replica(run_faults / "client-forms.sql", "test.shelf") == R"([["1","first"]])");
  const Scratch scratch;
  scratch.write("part.sql", "INSERT INTO t VALUES (2)$\nquit\nINSERT INTO t VALUES (3)$\n");
  const std::string script = scratch.write("all.sql",
                                           "CREATE TABLE t (id INT PRIMARY KEY);\nwarnings\nDELIMITER $\n"
                                           "INSERT INTO t VALUES (1); INSERT INTO t VALUES (1); INSERT INTO t VALUES "
                                           "(9)$\n\\. part.sql\nINSERT INTO t VALUES (4)$\n");
  BOOST_TEST(rows_on_replica(script, "test.t") == R"([["1"],["2"],["4"]])");
  check_is_refused({"run", scratch.write("a.sql", "DO 1;\nexit\n.expect divergence\n")}, "ends the script");
  check_is_refused({"run", scratch.write("b.sql", "DO 1;\nsystem ls\n")}, "not modelled: the client's command system");
  check_is_refused({"run", scratch.write("c.sql", "DO 1;\nmysqldump: Got error: 2013\n")}, "part of it may be missing");
  check_is_refused({"run", scratch.write("d.sql", "source d.sql\n")}, "includes itself");
}

BOOST_AUTO_TEST_CASE(a_value_may_look_like_a_prompt) {
  const Scratch scratch;
  BOOST_TEST(
      rows_on_replica(scratch.write("a.sql", "CREATE TABLE t (v TEXT); INSERT INTO t VALUES ('\nmysql> a\n  -> b');"),
                      "test.t") == R"([["\nmysql> a\n  -> b"]])");
}

BOOST_AUTO_TEST_CASE(a_file_with_no_statement_has_no_verdict) {
  const Scratch scratch;
  for (const std::string_view text :
       {"", "-- nothing\n;\n", ".title Soon\n.server a\n.server b\n.replicate a -> b\n"}) {
    for (const std::string command : {"run", "explore", "failover"})
      check_is_refused({command, scratch.write("a.sql", text)}, "no statement");
  }
  check_is_refused({"audit", scratch.write("log", "2026-12-25T16:08:20.0Z 0 [System] [MY-010116] [Server] starting\n")},
                   "no statement");
}

BOOST_AUTO_TEST_CASE(gzip_and_a_byte_order_mark_are_read_and_damage_to_them_is_named) {
  const Scratch scratch;
  // The emoji's two halves fall in different blocks of the file.
  std::string script = "CREATE TABLE t (v VARCHAR(9)); INSERT INTO t VALUES (";
  script += std::string(32'765 - script.size(), ' ') + "'\U0001F600');\n";
  for (const std::string& bytes : {encoded(script, "UTF-16LE"), encoded(script, "UTF-16BE"), encoded(script, "UTF-8"),
                                   gzipped(scratch, script), gzipped(scratch, encoded(script, "UTF-16LE"))})
    BOOST_TEST(rows_on_replica(scratch.write("a.sql", bytes), "test.t") == "[[\"\U0001F600\"]]");
  check_is_refused({"run", scratch.write("a.sql", gzipped(scratch, script).substr(0, 40))}, "gzip file is cut short");
  check_is_refused({"run", scratch.write("a.sql", encoded(script, "UTF-16LE") + 'x')}, "byte order mark names");
}

BOOST_AUTO_TEST_CASE(a_dump_runs_on_the_release_in_its_header) {
  const std::string dump = "-- Server version\t10.11.6-MariaDB\nSELECT @@gtid_domain_id;\n";
  BOOST_TEST(run_scenario("dump.sql", dump).verdict().starts_with("OK"));
  BOOST_TEST(!run_scenario("dump.sql", dump + ".profile mysql-8.4\n").verdict().starts_with("OK"));
  BOOST_TEST(!run_scenario("dump.sql", dump, {load_policy("mysql-8.4")}).verdict().starts_with("OK"));
}

BOOST_AUTO_TEST_CASE(a_server_takes_an_option_file) {
  const Scratch scratch;
  scratch.write("my.cnf",
                "[client]\npassword=pw\n[mysqld]\nuser=mysql\nskip-name-resolve\nloose-unheard-of=1\nlog-bin=/var/log/"
                "bin\n!include more.cnf\n");
  scratch.write("more.cnf", "[server]\nbinlog-format = statement\n");
  const auto status = [&](const std::string& words) {
    return run({"run",
                scratch.write(
                    "a.sql",
                    ".server m " + words +
                        "\n.server s\n.replicate m -> s\nCREATE TABLE t (v TEXT); INSERT INTO t VALUES (UUID());")})
        .status;
  };
  BOOST_TEST(status("config=my.cnf") == 1);
  BOOST_TEST(status("my.cnf") == 1);
  BOOST_TEST(status("binlog_format=ROW config=my.cnf") == 0);
  scratch.write("more.cnf", "[server]\n\nunheard-of=1\n");
  check_is_refused({"run", scratch.path("a.sql")}, "more.cnf:3: unknown variable unheard_of");
}

BOOST_AUTO_TEST_CASE(a_diff_of_option_files_says_what_it_did_not_exercise) {
  const Scratch scratch;
  const std::string before = scratch.write("old.cnf", "[mysqld]\nserver-id=7\nbinlog_format=ROW\nsync_binlog=1\n");
  const Ran unsynced = run({"policy", "diff", "--depth", "1", before,
                            scratch.write("new.cnf", "[mysqld]\nbinlog_format=ROW\nsync_binlog=0\n")});
  BOOST_TEST((unsynced.status == 0 && unsynced.out.starts_with("NOT EXERCISED")), unsynced.out);
  BOOST_TEST(contains(unsynced.out, "Not exercised: sync_binlog."));
  const std::string galera = scratch.write("galera.cnf", "[galera]\nbinlog_format=STATEMENT\n");
  BOOST_TEST(run({"policy", "diff", "--depth", "1", "--profile", "mariadb-10.11", before, galera}).status == 1);
}

BOOST_AUTO_TEST_CASE(no_report_overwrites_a_file_that_is_included) {
  const Scratch scratch;
  const std::string part = scratch.write("part.inc", "DO 1;");
  const std::string options = scratch.write("my.cnf", "[mysqld]\n");
  const std::string script = scratch.write("a.sql", ".server m my.cnf\nsource part.inc\n");
  for (const std::string& input : {part, options}) {
    const std::string before = read_text(input);
    check_is_refused({"run", script, "--junit", input}, "--junit would overwrite");
    check_is_refused({"matrix", script, "--html", input}, "--html would overwrite");
    check_is_refused({"run", scratch.write("b.sql", ".sever\n" + read_text(script)), "--junit", input},
                     "would overwrite");
    BOOST_TEST(read_text(input) == before);
  }
}

BOOST_AUTO_TEST_CASE(nothing_that_is_printed_has_a_control_character_of_the_users) {
  const Scratch scratch;
  const std::string all = every_output_of(scratch, run_faults / "terminal-escapes.sql").first;
  BOOST_TEST(contains(all, "\\x1B[2J"));
  for (const std::string_view control : {"\x1B", "\x07", "\x08", "\xC2\x9B"})
    BOOST_TEST(!contains(all, control), printable(all.substr(std::min(all.find(control), all.size()), 80)));
}

BOOST_AUTO_TEST_CASE(no_output_of_a_scenario_has_a_password) {
  const Scratch scratch;
  const std::string runs =
      ".defaults binlog_format=STATEMENT\nreplica> CHANGE MASTER TO MASTER_PASSWORD =\n  'hunter2';\n"
      "source> CREATE TABLE t (v TEXT); INSERT INTO t VALUES (UUID());\n";
  for (const std::string& script :
       {runs, runs + "CREATE USER a IDENTIFIED BY 'hunter2';", runs + "START SLAVE PASSWORD 'hunter2';",
        runs + "CREATE USER a IDENTIFIED BY\n'hunter2;"}) {
    const auto [printed, written] = every_output_of(scratch, scratch.write("a.sql", script));
    const std::string all = printed + written;
    BOOST_TEST(contains(all, "'***'"));
    BOOST_TEST(!contains(all, "hunter2"),
               all.substr(std::max<std::size_t>(std::min(all.find("hunter2"), all.size()), 200) - 200, 220));
  }
}

BOOST_AUTO_TEST_CASE(a_headline_leads_with_a_statement_that_failed) {
  const Scratch scratch;
  const std::string file = scratch.write("a.sql", duplicate_key + "exit\nDO 1;\n");
  for (const std::string command : {"run", "explore", "matrix"}) {
    const Ran ran = run({command, file});
    BOOST_TEST((ran.status == 0 && ran.out.starts_with("STATEMENT FAILED: ")), ran.out);
    BOOST_TEST(contains(ran.out, "1 statement after it did not run"), ran.out);
  }
  BOOST_TEST(contains(run({"matrix", file}).out, "mysql-8.4      STATEMENT FAILED [1]"));
  const Ran several = run({"run", file, scratch.write("b.sql", duplicate_key + ".expect error 1062")});
  BOOST_TEST(contains(several.out, "1 statement after it did not run"));
  BOOST_TEST(contains(several.out, "2 scenarios: 1 with failed statements, 1 ok"), several.out);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace replsim::test
