#include <nlohmann/json.hpp>

#include "tests/commands.hpp"

namespace replsim::test {
namespace {

const std::string lossy =
    ".defaults gtid_mode=ON\nCREATE TABLE t (v INT);\nsource/a> INSERT INTO t VALUES (1);\nsource/b> INSERT INTO t "
    "VALUES (2);\n";

struct Shards : Scratch {
  /// Runs each shard of the command, and gives their files.
  std::vector<std::string> split(const std::vector<std::string>& command, int count,
                                 const std::string& stem = "part") const {
    std::vector<std::string> files;
    for (int number = 1; number <= count; ++number) {
      std::vector<std::string> own = command;
      own.insert(own.end(), {"--shard", fmt::format("{}/{}", number, count)});
      const Ran ran = run(own);
      BOOST_TEST_REQUIRE(ran.status == 0, ran.err);
      files.push_back(write(fmt::format("{}{}.json", stem, number), ran.out));
    }
    return files;
  }

  static Ran merge(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), "merge");
    return run(arguments);
  }

  static void check_refused(const std::vector<std::string>& files, const std::string& reason) {
    const Ran ran = merge(files);
    BOOST_TEST((ran.status == 2 && ran.out.empty() && contains(ran.err, reason)), ran.err);
  }
};

BOOST_FIXTURE_TEST_SUITE(shards, Shards)

BOOST_AUTO_TEST_CASE(a_merged_diff_is_the_whole_one) {
  const std::vector<std::string> command{"policy",  "diff", "mysql-5.1.40", "mysql-5.1.41",
                                         "--depth", "2",    "skip-counter"};
  std::vector<std::string> files = split(command, 3);
  std::ranges::reverse(files);
  const Ran whole = run(command);
  const Ran merged = merge(files);
  BOOST_TEST(merged.out == whole.out);
  BOOST_TEST(merged.status == whole.status);
}

BOOST_AUTO_TEST_CASE(a_merged_search_has_the_answer_of_the_whole_one) {
  const Ran holds = merge(split({"explore", write("x.sql", lossy), "--faults", "crash"}, 3));
  BOOST_TEST((holds.status == 0 && holds.out.starts_with("HOLDS")), holds.out);
  std::vector<std::string> files = split({"explore", path("x.sql"), "--faults", "crash", "--failover", "drain"}, 3);
  files.insert(files.end(), {"--json", "--counterexample", path("found.sql")});
  const Ran violated = merge(files);
  BOOST_TEST(violated.status == 1);
  BOOST_TEST(nlohmann::json::parse(violated.out)["findings"][0]["kind"] == "lost-write");
  BOOST_TEST(run({"run", path("found.sql")}).status == 1);
}

BOOST_AUTO_TEST_CASE(a_shard_that_ran_out_leaves_the_whole_inconclusive) {
  const std::string script = write("x.sql", lossy);
  const std::vector<std::string> hurried = split({"explore", script, "--time", "0.000001"}, 2, "hurried");
  BOOST_TEST(merge({split({"explore", script}, 2).front(), hurried.back()}).status == 3);
}

BOOST_AUTO_TEST_CASE(shards_may_share_a_file) {
  const std::vector<std::string> files = split({"explore", write("x.sql", lossy)}, 2);
  BOOST_TEST(merge({write("all.json", "\xEF\xBB\xBF" + read_text(files[1]) + "\r\n" + read_text(files[0]))}).status ==
             0);
}

BOOST_AUTO_TEST_CASE(a_missing_or_mismatched_shard_is_refused) {
  const std::string script = write("x.sql", lossy);
  const std::vector<std::string> files = split({"explore", script}, 3);
  check_refused({files[0], files[2]}, "shard 2/3 is missing");
  check_refused({files[0], files[1], files[1], files[2]}, "given twice");
  check_refused({files[0], split({"explore", script}, 2, "halves")[1]}, "one shard of 2");
  check_refused({files[0], files[1], split({"explore", script, "--no-timing"}, 3, "flag")[2]}, "another job");
  check_refused({files[0], files[1], split({"explore", write("x.sql", lossy + "DO 1;")}, 3, "edited")[2]},
                "another job");
  check_refused({files[0], files[1], write("cut.json", read_text(files[2]).substr(0, 50))}, "cut.json:1");
  check_refused({files[0], files[1], write("empty.json", "")}, "empty");
  for (const char* shard : {"0/2", "3/2", "1", "a/b", "1/1001"})
    BOOST_TEST(run({"explore", script, "--shard", shard}).status == 2, shard);
}

BOOST_AUTO_TEST_CASE(an_empty_shard_as_from_an_unset_variable_is_refused) {
  const Ran ran = run({"explore", write("x.sql", lossy), "--shard", ""});
  BOOST_TEST((ran.status == 2 && contains(ran.err, "K/N")), ran.err);
}

BOOST_AUTO_TEST_CASE(no_report_overwrites_a_shard_or_a_policy) {
  const std::string part = split({"explore", write("x.sql", lossy)}, 1).front();
  check_refused({part, "--counterexample", part}, "--counterexample would overwrite");
  check_refused({part, "--junit", part}, "--junit would overwrite");
  const std::string policy = write("own.toml", "");
  BOOST_TEST(run({"policy", "diff", "mysql-8.4", policy, "--depth", "0", "--junit", policy}).status == 2);
  BOOST_TEST(read_text(policy).empty());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace replsim::test
