// Against Debian's mariadb-server, which is installed under /usr.

#include "model/base/text.hpp"
#include "sim/commands/verify/comparison.hpp"
#include "sim/commands/verify/generator/generator.hpp"
#include "tests/commands.hpp"
#include "tests/process.hpp"

namespace replsim::test {
namespace {

std::vector<Json> json_lines(std::string_view text) {
  std::vector<Json> lines;
  for (const std::string_view line : split(trim(text), '\n')) lines.push_back(Json::parse(line));
  return lines;
}

BOOST_AUTO_TEST_SUITE(verification)

BOOST_AUTO_TEST_CASE(real_servers_diverge_wait_and_loop_as_predicted_and_the_recordings_say_so) {
  const Scratch scratch;
  const std::string waits =
      scratch.write("waits.sql",
                    "CREATE TABLE t (id INT PRIMARY KEY);\nsource/a> BEGIN;\nINSERT INTO t VALUES (1);\n"
                    "source/b> INSERT INTO t VALUES (1);\nsource/a> COMMIT;\n");
  const std::string loops = scratch.write("loops.sql",
                                          ".defaults binlog_format=STATEMENT\n.server a\n.server b\n.replicate a -> b "
                                          "-> a using=file\nCREATE TABLE t (v INT);\n"
                                          "INSERT INTO t VALUES (0);\nSET server_id = 99;\nUPDATE t SET v = v + 1;\n");
  const Ran ran = run({"verify", root / "scenarios/demo.sql", waits, loops, "--server", "/usr", "--record",
                       scratch.path("seen.jsonl")});
  BOOST_TEST_REQUIRE(ran.status == 0, ran.out << ran.err);
  BOOST_TEST(contains(ran.out, "the simulator says DIVERGED"));

  const std::vector<Json> recordings = json_lines(read_text(scratch.path("seen.jsonl")));
  BOOST_TEST_REQUIRE(recordings.size() == 3U);
  const Json& blocked = recordings[1]["recorded"]["steps"][3];
  BOOST_TEST((blocked["waited"] == true && blocked["error"] == 1062));
  BOOST_TEST(recordings[2]["recorded"]["loop"] == true);
  for (const Json& recording : recordings) {
    Scenario scenario;
    read_scenario(scenario, "recording.sql", recording["scenario"]);
    BOOST_TEST(compare_with(recording["recorded"], run_scenario(scenario, {}), scenario, {}).discrepancies.empty());
  }
}

BOOST_AUTO_TEST_CASE(a_loop_that_the_scenario_ends_is_no_difference) {
  const Ran ran = run({"verify", "changed-server-id", "--server", "/usr"});
  BOOST_TEST((ran.status == 3 && contains(ran.out + ran.err, "as they do in the model")), ran.out << ran.err);
}

BOOST_AUTO_TEST_CASE(a_model_with_a_wrong_rule_is_caught_and_generated_cases_are_shrunk) {
  const Ran ran = run({"verify", "--generate", "3", "--sweep", "mixed", "--shrink", "1", "--server", "/usr", "--json",
                       "--rule", "domain-gtids=off"});
  BOOST_TEST(ran.status == 1, ran.err);
  const std::vector<Json> results = json_lines(ran.out);
  BOOST_TEST_REQUIRE(results.size() == 3U);
  BOOST_TEST(results[0]["result"] == "differs");
  BOOST_TEST(split(results[0]["scenario"].get<std::string>(), '\n').size() < 10U);
}

/// Real servers race now and then, in ways that leave the verdict alone.
BOOST_AUTO_TEST_CASE(generated_scenarios_have_the_right_verdicts_and_nearly_all_agree) {
  const Ran ran = run({"verify", "--generate", "24", "--shrink", "0", "--server", "/usr", "--json"});
  const std::vector<Json> results = json_lines(ran.out);
  BOOST_TEST(std::ranges::count_if(results, [](const Json& one) { return one["result"] == "agrees"; }) >= 18, ran.out);
  BOOST_TEST(!contains(ran.out, R"("wrong_verdict":true)"), ran.out);
}

BOOST_AUTO_TEST_CASE(a_seed_settles_the_generated_scenarios_and_the_model_covers_them) {
  const std::array releases{Release{false, 50'720}, Release{false, 80'402}, Release{true, 101'119}};
  BOOST_TEST(generated_scenario(releases, Sweep::mixed, 1, 1) == generated_scenario(releases, Sweep::mixed, 1, 1));
  BOOST_TEST(generated_scenario(releases, Sweep::mixed, 1, 1) != generated_scenario(releases, Sweep::mixed, 2, 1));
  for (std::uint64_t number = 1; number <= 300; ++number) {
    const RunReport report = run_scenario("generated.sql", generated_scenario(releases, Sweep::mixed, 1, number));
    BOOST_TEST(!report.refusal, number << ": " << report.verdict());
  }
}

BOOST_AUTO_TEST_CASE(what_real_servers_cannot_do_is_refused) {
  const Scratch scratch;
  const Ran held = run({"verify", scratch.write("held.sql", "SELECT 1;\n.hold replica\n"), "--server", "/usr"});
  BOOST_TEST((held.status == 2 && contains(held.err, "held.sql:2:") && contains(held.err, "cannot act out")), held.err);
  const Ran absent = run({"verify", root / "scenarios/demo.sql", "--server", scratch.path("")});
  BOOST_TEST((absent.status == 2 && contains(absent.err, "mysqld")), absent.err);
}

BOOST_AUTO_TEST_CASE(ctrl_c_leaves_no_server_folder_or_recording) {
  const Scratch scratch;
  scratch.write("slow.sql", "SELECT SLEEP(50);\n");
  const Finished finished = run_shell_script(scratch.path(""), fmt::format(R"(set -m; export TMPDIR=$(mktemp -d)
    '{}' verify slow.sql --server /usr --record seen.jsonl &
    until (( $(find $TMPDIR -type s 2>/dev/null | wc -l) == 2 )) || ! kill -0 $!; do sleep 0.1; done
    servers=$(cat /proc/$!/task/*/children)
    kill -INT $!; wait $!; echo "status $?, of $(wc -w <<<$servers) servers"
    for server in $servers; do [[ -e /proc/$server ]] && echo LEFT; done
    rmdir $TMPDIR && [[ ! -e seen.jsonl ]] || echo LEFT)",
                                                                           REPLSIM_PROGRAM));
  BOOST_TEST(contains(finished.out, "status 3, of 2 servers"), finished.out);
  BOOST_TEST(!contains(finished.out, "LEFT"), finished.out);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace replsim::test
