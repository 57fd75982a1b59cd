// The program at its limits, and where it cannot write.

#include "tests/commands.hpp"
#include "tests/process.hpp"

namespace replsim::test {
namespace {

/// Under caps on memory and processor time, which end a run that a limit fails to stop.
Finished run_capped(const Scratch& scratch, std::string_view script) {
  return run_shell_script(scratch.path(""), fmt::format(R"(ulimit -d {} -t 900
    replsim() {{ '{}' "$@"; }}
    lines() {{ seq "$1" | sed "s/.*/$2/"; }}
    bytes() {{ head -c "$1" /dev/zero | tr '\0' x; }}
    rows() {{ echo "CREATE TABLE t (a INT); INSERT INTO t VALUES $(lines "$1" '(&),') (0);"; }}
    {})",
                                                        REPLSIM_MEMORY_KIB, REPLSIM_PROGRAM, script));
}

struct Excess {
  std::string_view script;
  std::string_view complaint;
};

void check_ends_with(int status, std::span<const Excess> excesses) {
  for (const Excess& excess : excesses) {
    const Scratch scratch;
    const Finished finished = run_capped(scratch, excess.script);
    BOOST_TEST((finished.status == status && contains(finished.out, excess.complaint)),
               excess.script << "\ngave " << finished.status << ": " << finished.out.substr(0, 300));
  }
}

void check_refused(std::span<const Excess> excesses) { check_ends_with(2, excesses); }

BOOST_AUTO_TEST_SUITE(hardening)

BOOST_AUTO_TEST_CASE(a_scenario_past_a_limit_is_refused) {
  check_refused(std::to_array<Excess>({
      {"truncate -s 1025M big.sql; replsim run big.sql", "bytes in one file"},
      {R"sh((echo "SELECT '"; bytes 65M; echo "'") | replsim run -)sh", "bytes in one statement"},
      {R"sh(echo "SELECT REPEAT('a', 1e9)" | replsim run - --set max_allowed_packet=1073741824)sh",
       "bytes in one value"},
      {"(echo SELECT; lines 100000 '('; echo 1) | replsim run -", "levels of nesting"},
      {"(echo SELECT; lines 100000 '1 +'; echo 1) | replsim run -", "levels of nesting"},
      {"(echo DELIMITER //; echo 'CREATE PROCEDURE p()'; lines 1000 BEGIN) | replsim run -", "levels of nesting"},
      {"echo 'SET max_sp_recursion_depth = 255; CREATE PROCEDURE p() CALL p(); CALL p()' | replsim run -",
       "routines and triggers inside each other"},
      {R"sh((echo 'CREATE VIEW v0 AS SELECT 1;'; for n in {1..102}; do echo "CREATE VIEW v$n AS SELECT * FROM v$((n - 1));"; done) | replsim run -)sh",
       "views inside each other"},
      {R"sh(printf 'DELIMITER //\nCREATE PROCEDURE p() l: LOOP ITERATE l; END LOOP//\nCALL p()//' | replsim run -)sh",
       "steps in routines"},
      {"(rows 1000; echo 'SELECT 1 FROM t, t b, t c WHERE t.a + b.a < -c.a') | replsim run -", "rows examined"},
      {"(rows 3000; echo 'SELECT 1 FROM t, t b') | replsim run -", "rows in the result"},
      {"(rows 1; echo 'SELECT 1 FROM t'; lines 61 ', t t&') | replsim run -", "tables in a join"},
      {R"sh(echo "SELECT JSON_TYPE(CONCAT(REPEAT('[', 101), REPEAT(']', 101)))" | replsim run -)sh",
       "levels in a JSON document"},
      {"lines 10001 '.server s&' | replsim run -", "servers"},
      {"echo 'DO 1;' > part.sql; lines 1001 '.include part.sql' | replsim run -", "included files"},
      {"echo '.advance 3651d' | replsim run -", "days in one"},
  }));
}

BOOST_AUTO_TEST_CASE(the_input_of_any_other_command_past_a_limit_is_refused) {
  check_refused(std::to_array<Excess>({
      {"truncate -s 2M big.toml; replsim policy show big.toml", "bytes in one file"},
      {"replsim policy diff mysql-8.0 mysql-8.4 --depth 8", "statements in a transaction pattern"},
      {"replsim policy trace $(lines 1001 T)", "letters in a transaction pattern"},
      {"replsim explore 1 --shard 1/1001", "at most 1000"},
      {"lines 100001 'DO 1;' | replsim explore -", "steps in a schedule"},
      {R"sh((echo 'CREATE TABLE t (a INT PRIMARY KEY); replica> STOP REPLICA SQL_THREAD;'
             lines 20 'source> INSERT INTO t VALUES (&);'; echo 'replica/a> START REPLICA;') |
            replsim explore - --set replica_parallel_workers=20)sh",
       "workers with transactions at once"},
      {"replsim matrix 1 --vary server_id=$(seq -s, 101) --vary sync_binlog=$(seq -s, 101)", "rows in a matrix"},
      {"truncate -s 65M big.txt; replsim failover big.txt", "bytes in one line"},
      {"printf '%8000000s\\n' 1 2 3 4 5 6 7 8 9 > big.txt; replsim failover big.txt", "bytes in one file"},
      {"seq 1000001 > big.txt; replsim failover big.txt", "lines in one file"},
      {R"sh(lines 1001 '== s& ==\n*** 1. row ***\n@@server_id: &\n@@version: 8.4.2' | replsim failover -)sh",
       "servers"},
      {"lines 200001 'SELECT c&;' | replsim audit -", "distinct statement digests"},
      {"(lines 17 '.server s&'; echo 'DO 1;') | replsim verify - --server /usr", "real servers"},
  }));
}

BOOST_AUTO_TEST_CASE(a_statement_past_a_limit_of_the_audit_is_unknown) {
  check_ends_with(
      3, std::to_array<Excess>({
             {R"sh((rows 1; echo "INSERT INTO t VALUES ('"; bytes 17M; echo "');") | replsim audit - --json)sh",
              "longer than 16 MiB"},
             {"(rows 1; lines 201 'SET group_concat_max_len = 10&; DELETE FROM t;') | replsim audit - --json",
              "more than 200 different circumstances"},
             {"(rows 1; echo 'UPDATE t SET a ='; lines 9 '(SELECT'; echo 1; lines 9 ')') | replsim audit - --json",
              "more than 8 levels of queries"},
             {R"sh((rows 1; echo 'CREATE PROCEDURE p0() DELETE FROM t;'
             for n in {1..9}; do echo "CREATE PROCEDURE p$n() CALL p$((n - 1));"; done; echo 'CALL p9();') |
            replsim audit - --json)sh",
              "more than 8 procedures"},
             {R"sh((rows 1; echo DELIMITER //; echo 'CREATE TRIGGER g BEFORE DELETE ON t FOR EACH ROW BEGIN'
             lines 10001 'SET @a = &;'; echo 'END// DELETE FROM t//') | replsim audit - --json)sh",
              "statements in the routines"},
         }));
}

BOOST_AUTO_TEST_CASE(an_audit_goes_on_past_its_limit_on_connections) {
  check_ends_with(0,
                  std::to_array<Excess>({
                      {R"(lines 200001 '2027-01-01T00:00:00.000000Z\t& Query\tSET autocommit = 0' | replsim audit -)",
                       "200001 statements with 1 distinct digest"},
                  }));
}

BOOST_AUTO_TEST_CASE(lines_that_end_with_cr_alone_are_not_read_as_one_comment) {
  check_refused(std::to_array<Excess>({
      {R"(printf '# a note\rDO 1;\r' | replsim run -)", "stdin: the lines of this file end with CR alone"},
      {R"(printf '# a note\rDO 1;\r' | replsim audit -)", "stdin: the lines of this file end with CR alone"},
  }));
}

BOOST_AUTO_TEST_CASE(output_that_cannot_be_written_is_an_error) {
  check_refused(std::to_array<Excess>({
      {"replsim run 1 > /dev/full", "cannot write the output"},
      {"replsim run 1 --junit /dev/full", "cannot write /dev/full: No space left"},
  }));
}

BOOST_AUTO_TEST_CASE(a_closed_pipe_ends_the_program_quietly_with_its_files_saved) {
  const Scratch scratch;
  BOOST_TEST(
      run_capped(scratch,
                 "lines 20000 'DO 1;' | replsim run - --json --junit out | true; echo ${PIPESTATUS[1]}; head -c 5 out")
          .out == "141\n<?xml");
}

BOOST_AUTO_TEST_CASE(a_file_that_cannot_be_finished_leaves_the_old_one_whole) {
  const Scratch scratch;
  BOOST_TEST(
      run_capped(scratch, "echo old > page.html; ulimit -f 8; replsim run 1 --html page.html > /dev/null; ls; cat *")
          .out == "replsim: cannot write page.html: File too large\npage.html\nold\n");
}

BOOST_AUTO_TEST_CASE(a_report_goes_through_a_link_and_never_over_another) {
  const Scratch scratch;
  BOOST_TEST(
      run_capped(scratch, "touch real; ln -s real link; replsim run 1 --junit link > /dev/null; head -c 5 real").out ==
      "<?xml");
  check_refused(std::to_array<Excess>({{"replsim run 1 --junit out --html ./out", "would overwrite another report"}}));
}

BOOST_AUTO_TEST_CASE(no_report_overwrites_the_policy_file) {
  check_refused(std::to_array<Excess>({
      {"touch p.toml; replsim run 1 --profile p.toml --html p.toml", "--html would overwrite p.toml"},
      {"touch p.toml; replsim explore 1 --profile p.toml --html p.toml", "--html would overwrite p.toml"},
      {"touch p.toml; replsim failover - --profile p.toml --dot p.toml", "--dot would overwrite p.toml"},
      {"touch p.toml; replsim audit - --profile p.toml --junit p.toml", "--junit would overwrite p.toml"},
      {"touch p.toml; replsim verify 1 --server /usr --profile p.toml --record p.toml",
       "--record would overwrite p.toml"},
  }));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace replsim::test
