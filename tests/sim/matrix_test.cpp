#include "tests/commands.hpp"

namespace replsim::test {
namespace {

const std::string tokens = "CREATE TABLE t (v CHAR(36));\nINSERT INTO t VALUES (UUID());\n";

BOOST_FIXTURE_TEST_SUITE(matrices, Scratch)

BOOST_AUTO_TEST_CASE(the_grid_has_a_cell_for_each_format_profile_and_value) {
  const Ran ran =
      run({"matrix", write("a.sql", tokens), "--profile", "mysql-5.0,mysql-8.4", "--vary", "gtid_mode=OFF,ON"});
  BOOST_TEST(ran.status == 1);
  BOOST_TEST(ran.out.starts_with("NOT OK: 4 ok, 2 with faults, 0 without a verdict"), ran.out);
  BOOST_TEST(contains(ran.out, "mysql-5.0 gtid_mode=ON   -                     -                     -\n"), ran.out);
  BOOST_TEST(contains(ran.out, "mysql-8.4 gtid_mode=ON   DIVERGED [1]          ok                    ok\n"), ran.out);
  BOOST_TEST(run({"matrix", path("a.sql"), "--format", "row,mixed"}).status == 0);
  BOOST_TEST(run({"matrix", path("a.sql"), "--format", "MIXED", "--vary", "functions-thought-safe=uuid"}).status == 1);
}

BOOST_AUTO_TEST_CASE(a_baseline_survives_inserted_lines_and_fails_on_a_change) {
  const std::vector<std::string> arguments{"matrix", write("a.sql", tokens), "--baseline", path("base.json")};
  BOOST_TEST(run(arguments).out.starts_with("STORED"));
  write("a.sql",
        "\xEF\xBB\xBF-- a comment\r\nCREATE TABLE t (v CHAR(36));\r\nDO 1;\r\n  INSERT INTO t  VALUES (UUID());");
  BOOST_TEST(run(arguments).status == 0);

  const std::string stored = read_text(path("base.json"));
  write("a.sql", "CREATE TABLE t (v CHAR(36));\n");
  const Ran changed = run(arguments);
  BOOST_TEST(changed.status == 1);
  BOOST_TEST(
      contains(changed.out, "- divergence on source and replica in test.t (1 row) at: INSERT INTO t VALUES (UUID());"));
  BOOST_TEST(read_text(path("base.json")) == stored);
  BOOST_TEST(run({"matrix", path("a.sql"), "--baseline", path("base.json"), "--update"}).status == 0);
  BOOST_TEST(run(arguments).out.starts_with("UNCHANGED"));
}

BOOST_AUTO_TEST_CASE(updating_some_cells_keeps_the_others) {
  const std::string baseline = path("base.json");
  run({"matrix", write("a.sql", tokens), write("b.sql", tokens), "--baseline", baseline});
  const std::string stored = read_text(baseline);
  run({"matrix", path("a.sql"), "--format", "ROW", "--baseline", baseline, "--update"});
  BOOST_TEST(read_text(baseline) == stored);
  BOOST_TEST(run({"matrix", write("c.sql", tokens), "--baseline", baseline}).status == 1);
}

BOOST_AUTO_TEST_CASE(updating_keeps_the_cells_of_a_lesson) {
  const std::string baseline = path("base.json");
  run({"matrix", "job-queue", "--profile", "mysql-8.4", "--baseline", baseline});
  const std::string stored = read_text(baseline);
  run({"matrix", "job-queue", "--profile", "mysql-8.4", "--format", "ROW", "--baseline", baseline, "--update"});
  BOOST_TEST(read_text(baseline) == stored);
}

BOOST_AUTO_TEST_CASE(a_policy_is_the_same_however_its_path_is_spelt) {
  run({"matrix", write("a.sql", tokens), "--profile", write("own.toml", ""), "--baseline", path("base.json")});
  BOOST_TEST(
      run({"matrix", path("./a.sql"), "--profile", path("./own.toml"), "--baseline", path("base.json")}).status == 0);
}

BOOST_AUTO_TEST_CASE(a_baseline_keeps_its_releases_until_it_is_updated) {
  const std::vector<std::string> gate{"matrix", write("a.sql", tokens), "--baseline", path("base.json")};
  const auto with = [&gate](std::vector<std::string> flags) {
    flags.insert(flags.begin(), gate.begin(), gate.end());
    return run(std::move(flags));
  };
  with({"--profile", "mysql-5.7,mysql-8.4"});
  BOOST_TEST(with({}).status == 0);
  BOOST_TEST(with({"--profile", "mysql-9.6"}).status == 1);
  with({"--update"});
  BOOST_TEST(contains(read_text(path("base.json")), "mysql-9.6"));
}

BOOST_AUTO_TEST_CASE(format_1_opens_whole) {
  const Ran ran =
      run({"matrix", root / "scenarios/demo.sql", "--baseline", root / "tests/data/baseline-format-1.json"});
  BOOST_TEST(ran.out.starts_with("UNCHANGED"), ran.out);
  BOOST_TEST(!contains(ran.out, "Not run"));
}

BOOST_AUTO_TEST_CASE(bad_input_exits_2_and_leaves_the_baseline_alone) {
  const std::string scenario = write("a.sql", tokens);
  for (const std::string text : {"<<<<<<< HEAD\n{}", "[]", R"({"replsim_baseline": 2, "results": {}})", ""}) {
    BOOST_TEST(run({"matrix", scenario, "--baseline", write("base.json", text), "--update"}).status == 2, text);
    BOOST_TEST(read_text(path("base.json")) == text);
  }
  BOOST_TEST(run({"matrix", path("missing.sql"), "--baseline", path("new.json")}).status == 2);
  BOOST_TEST(run({"matrix", write("b.sql", "SELEC 1;"), "--baseline", path("new.json")}).status == 2);
  BOOST_TEST(!std::filesystem::exists(path("new.json")));
  BOOST_TEST(run({"matrix", scenario, "--vary", "gtid_mode=ON,MAYBE"}).status == 2);
}

BOOST_AUTO_TEST_CASE(no_report_overwrites_the_baseline_or_a_policy) {
  const std::string baseline = path("base.json");
  const std::string policy = write("own.toml", "");
  run({"matrix", write("a.sql", tokens), "--profile", policy, "--baseline", baseline});
  for (const std::string& input : {baseline, policy}) {
    const Ran ran = run({"matrix", path("a.sql"), "--profile", policy, "--baseline", baseline, "--junit", input});
    BOOST_TEST((ran.status == 2 && contains(ran.err, "--junit would overwrite")), ran.err);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace replsim::test
