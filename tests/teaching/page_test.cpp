#include "sim/snapshot/trace_page.hpp"
#include "tests/teaching/pages.hpp"

namespace replsim::test {
namespace {

constexpr std::string_view markup = "</script><img src=x onerror=console.error(1)><!--";

BOOST_FIXTURE_TEST_SUITE(pages, Pages)

BOOST_AUTO_TEST_CASE(a_run_opens_at_its_verdict_and_can_be_stepped_through) {
  show_script(
      ".defaults binlog_format=STATEMENT\nCREATE TABLE t (id INT PRIMARY KEY, v CHAR(36));\n"
      "INSERT INTO t VALUES (1, 'a'), (2, 'b');\nUPDATE t SET v = UUID() WHERE id = 2;\nSELECT 7;",
      1);
  check(".verdict", "DIVERGED: test.t");
  check(".counter", "The end");
  BOOST_TEST(browser.text("tr.differs td:nth-child(-n+2)") == "≠\n2\n≠\n2");
  browser.click("button.jump");
  check(".statement", "UUID()");
  check(".decisions", "system-function");
  BOOST_TEST(browser.count(".group.new") == 2);
  browser.press("ArrowLeft");
  check(".counter", "Step 3 of 5");
  BOOST_TEST(browser.count("tr.differs") == 0);
  browser.press("Home");
  check(".topology", "caught up");
  browser.evaluate(
      "const slider = document.querySelector('input'); slider.value = 4; slider.dispatchEvent(new Event('input'))");
  BOOST_TEST(browser.text(".answer td:last-child") == "7");
}

BOOST_AUTO_TEST_CASE(a_step_shows_caches_locks_links_and_what_decided_its_logging) {
  show_script(
      ".defaults binlog_format=MIXED gtid_mode=ON\nCREATE TABLE t (id INT PRIMARY KEY, v CHAR(36));\n"
      ".hold replica applier\nINSERT INTO t VALUES (1, '');\nsource/a> BEGIN;\nUPDATE t SET v = UUID();\n"
      "source/b> DELETE FROM t;\nsource/a> ROLLBACK;\nSET sql_log_bin = 0;\nCREATE TABLE u (a INT);",
      0);
  browser.click(".timeline li", "UUID");
  check(".decisions", "mixed-unsafe: system-function");
  check(".connection", "Transaction cacheUpdate_rows: test.t");
  check(".connection", "X test.t: the row and gap at id=1");
  check(".topology", "applier held");
  check(".gtids", "00000000-0000-0000-0000-000000000001:1-2");
  BOOST_TEST(browser.text("tr.pending td:nth-child(-n+2)") == "…\n1");
  browser.press("ArrowRight");
  check(".connection", "waits for a, to get X test.t");
  browser.press("ArrowRight");
  check(".answer", "The wait is over for DELETE FROM t");
  check(".decisions", "rollback-discards-cache");
  browser.click(".timeline li", "TABLE u");
  check(".decisions", "logging-off");
}

BOOST_AUTO_TEST_CASE(markup_in_data_names_and_notes_stays_text) {
  const std::string script = fmt::format(
      ".title {0}\n.defaults binlog_format=STATEMENT\n.note {0}\nCREATE TABLE `{0}` (`{0}` TEXT, b TEXT);\nBEGIN;\n"
      "INSERT INTO `{0}` VALUES ('{0}', CONCAT('{0}', UUID()));\nSELECT `{0}`, x'FF00' FROM `{0}`;\nCOMMIT;\n"
      "SELECT * FROM `no{0}`;",
      markup);
  const std::string file = scratch.write("<img src=x onerror=console.error(1)>.sql", script);
  for (const char* command : {"run", "matrix", "explore"}) {
    show({command, file}, 1);
    const std::string seen = browser.evaluate(visit_every_step);
    BOOST_TEST(contains(seen, markup), command);
    BOOST_TEST(!contains(seen, "AN IMAGE"), command);
  }
  show({"run", file}, 1);
  BOOST_TEST(browser.text("h1") == markup);
  check("tr.differs td", markup);
  check(".data th", markup);
  browser.click(".timeline li", "CREATE");
  BOOST_TEST(browser.text(".story") == markup);

  const std::filesystem::path unapplied = root / "tests/data/failover/lagging-dead-source";
  const std::string named = scratch.write("<img src=x onerror=console.error(1)>.txt", read_text(unapplied / "s1.txt"));
  show({"failover", named, unapplied / "s2.txt"}, 0);
  check(".choices", "<img src=x");
  BOOST_TEST(browser.count("img") == 0);
}

BOOST_AUTO_TEST_CASE(a_long_run_says_what_it_leaves_out) {
  std::string script = ".defaults binlog_format=STATEMENT\nCREATE TABLE t (id INT PRIMARY KEY, v CHAR(36));\n";
  for (int id = 1; id <= 100'000; ++id)
    script += fmt::format("INSERT INTO t VALUES ({}, {});\n", id, id == 61'234 ? "UUID()" : "'same'");
  show_script(script, 1);
  BOOST_TEST(size < largest_page);
  check(".timeline", "steps left out");
  check(".table", "99,976 rows left out");
  BOOST_TEST(browser.text("tr.differs td:nth-child(2)") == "61234\n61234");
  browser.click("button.jump");
  check(".statement", "(61234, UUID())");
  check(".counter", "Step 61,236 of 100,002");
}

BOOST_AUTO_TEST_CASE(large_values_are_cut_until_the_page_is_small) {
  std::string script = "CREATE TABLE t (id INT PRIMARY KEY, a TEXT, b TEXT, c TEXT, d TEXT);\n";
  for (int id = 1; id <= 12; ++id) script += fmt::format("INSERT INTO t (id) VALUES ({});\n", id);
  for (int round = 1; round <= 150; ++round)
    script += fmt::format("UPDATE t SET a = REPEAT(CONCAT('<', id, {}), 600), b = a, c = a, d = a;\n", round);
  show_script(script, 0);
  BOOST_TEST(size < largest_page);
  check(".table td", "more bytes)");
}

BOOST_AUTO_TEST_CASE(a_matrix_opens_each_cell) {
  show({"matrix", root / "scenarios/demo.sql", "--profile", "mysql-8.4,mysql-5.7"}, 1);
  BOOST_TEST(browser.text(".grid td button") == "✗ diverged\n✓ ok\n✓ ok\n✗ diverged\n✓ ok\n✓ ok");
  BOOST_TEST(browser.count("tr.differs") == 4);
  browser.click(".grid td.good button");
  check("h2", "mysql-8.4 ROW");
  BOOST_TEST(browser.count("tr.differs") == 0);
}

BOOST_AUTO_TEST_CASE(an_exploration_shows_its_schedule_or_its_bounds) {
  const std::string race = root / "tests/scenarios/counter-in-myisam.sql";
  show({"explore", race, "--set", "binlog_format=STATEMENT"}, 1);
  check(".banner", "VIOLATED");
  BOOST_TEST(browser.text(".grid th") == "Line\nm/a\nm/b");
  BOOST_TEST(browser.text(".lanes .line") == "11\n12\n13\n15\n14");
  BOOST_TEST(browser.text(".timeline .line") == "4\n6\n7\n8\n11\n12\n13\n15\n14\n");
  check(".finding", "line 13: ");
  check(".bullets", "5 statement orders");
  BOOST_TEST(browser.text("tr.differs td:last-child") == "20\n11");
  show({"explore", race}, 0);
  check(".banner", "HOLDS");
  check(".fields", "atomic between lock waits");
}

BOOST_AUTO_TEST_CASE(a_failover_shows_each_candidate_and_the_runbook) {
  show({"failover", root / "tests/data/failover/mariadb-received-not-applied", "--promote", "s1"}, 0);
  check(".banner", "FAILOVER TO s1");
  check(".runbook", "CHANGE MASTER TO");
  BOOST_TEST(browser.count(".topology .failed") == 0);
  browser.click(".choices button", "s2");
  check(".topology .failed", "error 1236");
}

BOOST_AUTO_TEST_CASE(a_failover_compares_candidates_and_speaks_of_the_one_that_was_asked_for) {
  show({"failover", root / "tests/data/failover/mariadb-received-not-applied", "--promote", "s2"}, 0);
  check(".banner", "FAILOVER TO s2: after the runbook");
  BOOST_TEST(browser.count(".candidates tr:first-child button") == 3);
  BOOST_TEST(is_in_view(".candidates button"));
  BOOST_TEST(browser.text(".candidates tr:nth-child(2) th") == "After the runbook");
  check(".candidates tr:nth-child(2) td:nth-child(3)", "No known transaction is lost");

  show({"failover", root / "tests/data/failover/errant-purged"}, 1);
  check(".candidates", "It lacks");
}

BOOST_AUTO_TEST_CASE(a_finding_shows_the_key_and_the_differing_cell_of_any_table) {
  std::string columns;
  for (int number = 1; number <= 40; ++number) columns += fmt::format("c{0} INT DEFAULT {0}, ", number);
  const std::string script = fmt::format(
      "SET binlog_format = STATEMENT;\nCREATE TABLE w ({}id INT PRIMARY KEY, body TEXT);\n"
      "INSERT INTO w (id) VALUES (1), (2);\nUPDATE w SET body = CONCAT(REPEAT('lörem ', 900), @@server_id, 'z') WHERE "
      "id = 2;",
      columns);
  for (const int width : {1280, 390}) {
    browser.resize(width, 800);
    show_script(script, 1);
    for (const char* key : {"End", "ArrowLeft"}) {
      browser.press(key);
      BOOST_TEST(browser.text(".difference tbody th") == "id = 2\nbody");
      BOOST_TEST(browser.text(".difference mark") == "1\n2");
      BOOST_TEST(is_in_view(".difference mark"), width);
    }
  }
  check(".data th", "id\nbody");
  const std::string text = run({"run", scratch.path("x.sql")}).out;
  BOOST_TEST((contains(text, "2   …lörem lörem 1z") && contains(text, "2   …lörem lörem 2z")), text);
}

BOOST_AUTO_TEST_CASE(a_finding_in_an_included_file_shows_the_values_of_its_line) {
  const std::string included =
      scratch.write("part.sql", "SELECT 1; INSERT INTO t VALUES ('${source.uuid}', UUID());\n");
  show_script(
      fmt::format(".defaults binlog_format=STATEMENT\nCREATE TABLE t (a TEXT, b TEXT);\n.include \"{}\"", included), 1);
  check(".finding", "part.sql line 1: source> SELECT 1; source> INSERT INTO t VALUES ('00000000-");
}

BOOST_AUTO_TEST_CASE(the_first_fault_is_the_first_even_if_it_heals) {
  show_script(
      "SET binlog_format = STATEMENT;\nCREATE TABLE a (v CHAR(36));\nCREATE TABLE z (v CHAR(36));\n"
      "INSERT INTO z VALUES (UUID());\nINSERT INTO a VALUES ('x');\nINSERT INTO a VALUES (UUID());\nDELETE FROM z;",
      1);
  BOOST_TEST(browser.text(".flag:not(:empty) + .line") == "4\n6");
  browser.click("button.jump");
  check(".statement", "INSERT INTO z");
}

BOOST_AUTO_TEST_CASE(a_diagnosis_shows_its_cause_and_the_cells_that_differ) {
  show({"diagnose", root / "tests/data/incidents/drift-partial-json"}, 1);
  check(".banner", "DIVERGED");
  check("h2", "The cause: a write that was made on s");
  check(".difference .differing", R"("limit": 32)");
  check(".difference mark", "25\n32");
}

BOOST_AUTO_TEST_CASE(several_files_and_a_refusal_each_have_their_verdict) {
  show({"run", "job-queue", scratch.write("bad.sql", "SELECT 1;\nLOAD XML INFILE 'x' INTO TABLE t;")}, 2);
  check(".banner", "NO VERDICT");
  browser.click(".choices button", "job-queue");
  check(".banner", "AS EXPECTED");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace replsim::test
