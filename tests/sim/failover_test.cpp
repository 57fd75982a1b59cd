#include "tests/failover.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <rapidcheck.h>

#include "sim/commands/failover/dry_run.hpp"
#include "sim/commands/failover/input/inputs.hpp"
#include "sim/commands/failover/model_world.hpp"
#include "sim/commands/failover/topology_discovery.hpp"

namespace replsim::test {
namespace {

using nlohmann::json;

std::string source_of_two(const std::string& profile = "mysql-8.4", const std::string& options = "") {
  return fmt::format(
      ".profile {}\n{}.server m\n.server s1\n.server s2 {}\n.replicate m -> s1\n.replicate m -> s2\nm> CREATE TABLE t "
      "(id INT PRIMARY KEY);\n",
      profile, profile.starts_with("mysql") ? ".defaults gtid_mode=ON\n" : "", options);
}

/// m -> a -> b -> c, and m -> d.
std::string tree_of_five(const std::string& profile) {
  return fmt::format(
      ".profile {}\n{}.server m\n.server a\n.server b\n.server c\n.server d\n.replicate m -> a -> b -> c\n.replicate m "
      "-> d\n"
      "m> CREATE TABLE t (id INT PRIMARY KEY);\n",
      profile, profile.starts_with("mysql") ? ".defaults gtid_mode=ON\n" : "");
}

struct Failovers : Scratch {
  json of(const std::string& script, std::vector<std::string> flags = {}) const {
    flags.push_back(write("x.sql", script));
    return rehearsed(flags);
  }

  /// Runs the runbook after the scenario that made the state, where transactions are real. Gives what went wrong.
  static std::string faults_of(const std::string& story, const json& runbook, std::span<const std::string> followers) {
    std::string script =
        story + "\n" + steps_of(runbook) + runbook["candidate"].get<std::string>() + "> CREATE TABLE probe (id INT);\n";
    for (const std::string& follower : followers) script += follower + "> SELECT * FROM probe;\n.expect no rows\n";
    const RunReport report = run_scenario("x.sql", script);
    std::string faults = report.refusal ? report.refusal->message : "";
    const auto story_lines = static_cast<std::uint32_t>(std::ranges::count(story, '\n'));
    for (const Check& check : report.checks) {
      if (check.place.text.starts_with(".expect")) faults += check.failure;
    }
    for (const StepReport& step : report.steps) {
      if (step.line > story_lines && step.details) faults += step.details->error.message;
    }
    return faults;
  }

  /// The kind, the servers that it is about, and the exit status.
  static std::string diagnosis_of(const json& result) {
    std::string text = result["diagnosis"]["kind"];
    for (const json& server : result["diagnosis"]["servers"]) text += " " + server.get<std::string>();
    return text + " " + result["status"].dump();
  }

  /// The servers that a runbook sends such a statement to.
  static std::string told(const json& runbook, const std::string& words) {
    std::string names;
    for (const json& step : runbook["steps"]) {
      if (contains(step["sql"].dump(), words)) names += step["server"].get<std::string>();
    }
    return names;
  }

  /// The sample of a dead relay, with one text replaced in each file.
  json dead_relay_with(const std::array<std::string, 2>& in_a, const std::array<std::string, 2>& in_c,
                       std::vector<std::string> flags = {}) const {
    flags.push_back(
        write("a.txt", boost::replace_all_copy(read_text(hard_inputs / "dead-relay/a.txt"), in_a[0], in_a[1])));
    flags.push_back(
        write("c.txt", boost::replace_all_copy(read_text(hard_inputs / "dead-relay/c.txt"), in_c[0], in_c[1])));
    return rehearsed(flags);
  }

  static std::string kinds_of(const json& hazards) {
    std::string kinds;
    for (const json& hazard : hazards) kinds += hazard["kind"].get<std::string>() + " ";
    return kinds;
  }
};

std::string random_story(const std::string& profile) {
  std::string story =
      source_of_two(profile, *rc::gen::element<std::string>("", "", "log_slave_updates=OFF", "server_id=2"));
  if (profile.starts_with("maria") && *rc::gen::arbitrary<bool>())
    story.insert(story.find(".server"), ".defaults gtid_strict_mode=ON\n");
  for (int step = *rc::gen::inRange(1, 9); step > 0; --step) {
    const std::string replica = *rc::gen::element<std::string>("s1> ", "s2> ");
    const std::string insert = fmt::format("INSERT INTO t VALUES ({});\n", step);
    story += *rc::gen::element<std::string>("m> " + insert, "m> " + insert, "m> " + insert, replica + insert,
                                            replica + "STOP SLAVE IO_THREAD;\n", replica + "STOP SLAVE SQL_THREAD;\n",
                                            replica + "FLUSH BINARY LOGS;\nPURGE BINARY LOGS TO 'binlog.000002';\n");
  }
  return story + ".crash m\n";
}

BOOST_FIXTURE_TEST_SUITE(failovers, Failovers)

BOOST_AUTO_TEST_CASE(every_error_that_real_followers_gave_is_predicted_from_status_alone) {
  std::size_t count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(unapplied_events)) {
    const json result = rehearsed({entry.path()});
    const json truth = json::parse(read_text(entry.path() / "truth.json"))["candidates"];
    BOOST_TEST(result["candidates"].size() == truth.size());
    for (const auto& candidate : truth.items()) {
      for (const auto& real : candidate.value()["followers"].items()) {
        const json own = follower_in(result, candidate.key(), real.key());
        BOOST_TEST_INFO_SCOPE(entry.path().filename() << ": " << own << " after " << candidate.key());
        BOOST_TEST(own["io_errno"] == real.value()["io_errno"]);
        BOOST_TEST((own["sql_errno"].is_null() || own["sql_errno"] == real.value()["sql_errno"]));
        BOOST_TEST((real.value()["sql_errno"] == 0 || own["fate"] != "catches-up"));
        ++count;
      }
    }
  }
  BOOST_TEST(count == 84U);
}

BOOST_AUTO_TEST_CASE(the_best_candidate_comes_first) {
  const std::map<std::string, std::string> expected{{"healthy", "s1 0"},
                                                    {"lagging-dead-source", "s1 0"},
                                                    {"former-source-uuid", "s1 0"},
                                                    {"errant-purged", "s2 1"},
                                                    {"errant-on-candidate", "s1 1"},
                                                    {"no-log-replica-updates", "s2 0"},
                                                    {"duplicate-server-id", "s1 0"},
                                                    {"mariadb-no-log-slave-updates", "s2 0"},
                                                    {"mariadb-received-not-applied", "s1 0"},
                                                    {"mariadb-strict-local-write", "s1 1"},
                                                    {"mariadb-local-write-slave-pos", "s1 1"}};
  for (const auto& [unapplied, answer] : expected) {
    const json result = rehearsed({unapplied_events / unapplied});
    BOOST_TEST(result["recommended"].get<std::string>() + " " + result["status"].dump() == answer,
               unapplied << ": " << result["verdict"]);
  }
}

BOOST_AUTO_TEST_CASE(what_is_lost_is_named_with_its_holders) {
  const json worst = rehearsed({unapplied_events / "lagging-dead-source"})["candidates"][2];
  BOOST_TEST(worst["lost"].dump() ==
             R"({"count":4,"gtids":"88b31f74-c71d-11ed-9e93-dc0864cabd1f:5-8","holders":["s1","s2"]})");
  BOOST_TEST(worst["old_source"]["can_rejoin"] == false);
  BOOST_TEST(named(worst["followers"], "s1")["fate"] == "silently-ahead");
  BOOST_TEST(named(rehearsed({unapplied_events / "mariadb-received-not-applied"})["candidates"], "s2")["lost"].dump() ==
             R"({"count":null,"gtids":"0-11-6 to 0-11-7","holders":["s1","s3's relay log"]})");
}

/// m2's errant transactions lie before m3's position, so they are never sent.
BOOST_AUTO_TEST_CASE(old_errant_transactions_do_not_keep_a_mariadb_candidate_from_catching_up) {
  const std::string runbook = run({"failover", root / "tests/data/mariadb-old-errant", "--promote", "m3"}).out;
  BOOST_TEST((contains(runbook, "On m3: catch up from m2.") && contains(runbook, "On m2: replicate from m3.")),
             runbook);
  BOOST_TEST(!contains(runbook, "m3 lacks some transactions"), runbook);
}

BOOST_AUTO_TEST_CASE(errant_transactions_are_told_from_history) {
  BOOST_TEST(rehearsed({unapplied_events / "former-source-uuid"})["errant"].empty());
  const json result = rehearsed({unapplied_events / "errant-on-candidate"});
  BOOST_TEST(
      result["errant"].dump() ==
      R"([{"changes":[],"count":2,"gtids":"a74f644f-925a-11e9-b428-1bc2754ea9b8:1-2","holders":["s1"],"made_on":"s1"}])");
  BOOST_TEST(follower_in(result, "s1", "s2")["fate"] == "receives-errant");
  BOOST_TEST(rehearsed({unapplied_events / "mariadb-local-write-slave-pos"})["errant"][0]["gtids"] == "up to 0-3-5");
}

BOOST_AUTO_TEST_CASE(a_follower_that_is_refused_only_at_the_first_write_is_not_called_safe) {
  const json follower = follower_in(rehearsed({unapplied_events / "mariadb-no-log-slave-updates"}), "s1", "s3");
  BOOST_TEST((follower["io_errno"] == 0 && follower["fate"] == "refused"));
}

BOOST_AUTO_TEST_CASE(a_rehearsal_foretells_what_real_transactions_do) {
  BOOST_TEST(rc::check([this] {
    const std::string story = random_story(*rc::gen::element<std::string>("mysql-5.7", "mysql-8.4", "mariadb-10.11"));
    const bool is_first = *rc::gen::arbitrary<bool>();
    const std::string candidate = is_first ? "s1" : "s2";
    const std::string follower = is_first ? "s2" : "s1";
    RC_LOG() << story << candidate;
    const RunReport real = run_scenario(
        "x.sql",
        fmt::format("{0}s1> START SLAVE SQL_THREAD;\ns2> START SLAVE SQL_THREAD;\n{1}> STOP SLAVE;\nRESET SLAVE ALL;\n"
                    "{2}> STOP SLAVE;\nCHANGE MASTER TO MASTER_HOST = '{1}';\nSTART SLAVE;\n",
                    story, candidate, follower));
    RC_ASSERT(!real.refusal);
    const Channel& channel = real.world.server(real.world.server_named(follower)).channels.front();
    const json foretold = follower_in(of(story), candidate, follower);
    RC_ASSERT(foretold["io_errno"].dump() == std::to_string(channel.receiver.error.number()));
    if (foretold["fate"] == "catches-up") RC_ASSERT(!channel.applier.stop);

    const json runbook = of(story, {"--promote", candidate})["runbook"];
    if (runbook["leaves"].empty()) RC_ASSERT(faults_of(story, runbook, std::array{follower}) == "");
  }));
}

BOOST_AUTO_TEST_CASE(runbooks_from_status_work_on_the_scenarios_that_made_it) {
  const std::vector<std::string> all{"s1", "s2", "s3"};
  for (const std::string unapplied :
       {"errant-purged", "mariadb-lagging-dead-source", "lagging-dead-source", "no-log-replica-updates",
        "mariadb-no-log-slave-updates", "duplicate-server-id", "tagged-gtids", "mariadb-received-not-applied"}) {
    for (const std::string& candidate : all) {
      const json runbook = rehearsed({unapplied_events / unapplied, "--promote", candidate})["runbook"];
      BOOST_TEST(faults_of(read_text(unapplied_events / unapplied / "story.sql"), runbook, all) == "",
                 unapplied << " " << candidate);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_switchover_loses_nothing_and_demotes_the_source) {
  for (const std::string profile : {"mysql-5.7", "mysql-8.4", "mariadb-10.11"}) {
    const std::string story =
        source_of_two(profile) + "s1> STOP SLAVE;\ns2> STOP SLAVE;\nm> INSERT INTO t VALUES (1);\n";
    BOOST_TEST(of(story, {"--promote", "s1"})["status"] == 1);
    const json result = of(story, {"--promote", "s1", "--planned"});
    BOOST_TEST(result["status"] == 0);
    BOOST_TEST(contains(result["runbook"]["steps"][0]["sql"][0].dump(), "read_only = ON"));
    BOOST_TEST(faults_of(story, result["runbook"], std::vector<std::string>{"m", "s2"}) == "");
  }
  BOOST_TEST(contains(run({"failover", unapplied_events / "lagging-dead-source", "--promote", "s1", "--planned"}).err,
                      "running source"));
  BOOST_TEST(contains(run({"failover", unapplied_events / "healthy", "--promote", "s9"}).err, "s1, s2 and s3"));
}

BOOST_AUTO_TEST_CASE(a_long_errant_range_is_one_statement) {
  for (const std::string profile : {"mysql-5.7", "mysql-8.0"}) {
    const std::string story =
        source_of_two(profile) +
        "s1> STOP SLAVE;\nRESET MASTER;\nSET GLOBAL gtid_purged = '${m.uuid}:1,${s1.uuid}:1-5000000';\nSTART SLAVE;\n";
    const json runbook = of(story, {"--promote", "s1"})["runbook"];
    BOOST_TEST((runbook.dump().size() < 3000 && contains(runbook["leaves"].dump(), "5000000 errant transactions")),
               runbook);
    BOOST_TEST(faults_of(story, runbook, std::vector<std::string>{"s2"}) == "");
  }
}

BOOST_AUTO_TEST_CASE(a_follower_that_nobody_can_help_is_to_be_rebuilt) {
  const json result =
      of(source_of_two() +
             "s2> STOP SLAVE;\nm> INSERT INTO t VALUES (1);\ns1> FLUSH LOGS;\nPURGE BINARY LOGS TO 'binlog.000002';\n",
         {"--promote", "s1"});
  BOOST_TEST((result["status"] == 1 && contains(result["runbook"]["leaves"].dump(), "Rebuild it")), result["runbook"]);
}

BOOST_AUTO_TEST_CASE(settings_that_would_break_a_promotion_are_hazards) {
  const auto hazards = [this](const std::string& script, const std::string& candidate) {
    const json own = named(of(script)["candidates"], candidate);
    return kinds_of(own["hazards"]) + own["verdict"].get<std::string>();
  };
  BOOST_TEST(hazards(source_of_two("mysql-8.4", "replicate_ignore_db=x"), "s2") == "filters not-clean");
  BOOST_TEST(hazards(source_of_two("mysql-8.4", "replicate_ignore_db=x"), "s1") == "clean");
  BOOST_TEST(hazards(source_of_two("mysql-8.4", "binlog_format=STATEMENT"), "s1") == "format not-clean");
  BOOST_TEST(hazards(source_of_two("mysql-8.4", "log_bin=OFF"), "s2") == "no-binary-log not-clean");
  BOOST_TEST(hazards(source_of_two("mysql-5.7", "profile=mysql-8.0"), "s2") == "older-version not-clean");
  BOOST_TEST(follower_in(of(source_of_two("mysql-5.7", "profile=mysql-8.0")), "s2", "s1")["io_errno"].is_null());
  BOOST_TEST(
      contains(kinds_of(of(source_of_two("mysql-8.4", "server_uuid=00000000-0000-0000-0000-000000000002"))["hazards"]),
               "duplicate-server-uuid"));
}

BOOST_AUTO_TEST_CASE(a_delayed_replica_keeps_its_delay_unless_it_is_promoted) {
  const std::string story = source_of_two() +
                            "s2> STOP REPLICA;\nCHANGE REPLICATION SOURCE TO SOURCE_DELAY = 3600;\nSTART REPLICA;\ns1> "
                            "STOP REPLICA;\nm> INSERT INTO t VALUES (1);\n.crash m\n";
  BOOST_TEST(kinds_of(of(story)["hazards"]) == "delayed relay-log ");
  BOOST_TEST(contains(of(story, {"--promote", "s1"})["runbook"].dump(), "SOURCE_DELAY = 3600"));
  const json runbook = of(story, {"--promote", "s2"})["runbook"];
  BOOST_TEST(runbook["leaves"].empty());
  BOOST_TEST(faults_of(story, runbook, std::vector<std::string>{"s1"}) == "");
}

BOOST_AUTO_TEST_CASE(a_follower_that_ignores_the_candidates_id_misses_its_writes) {
  const std::string story =
      source_of_two("mariadb-10.11") + "s2> STOP SLAVE;\nCHANGE MASTER TO IGNORE_SERVER_IDS = (2);\nSTART SLAVE;\n";
  BOOST_TEST(follower_in(of(story), "s1", "s2")["fate"] == "misses-transactions");
  BOOST_TEST(faults_of(story, of(story, {"--promote", "s1"})["runbook"], std::vector<std::string>{"s2"}) == "");
}

BOOST_AUTO_TEST_CASE(a_runbook_saves_the_only_copy_and_waits_for_no_other) {
  const std::string story = source_of_two("mariadb-10.11") + "s2> STOP SLAVE SQL_THREAD;\n";
  const std::string insert = "m> INSERT INTO t VALUES (1);\n";
  BOOST_TEST(
      contains(of(story + "s1> STOP SLAVE;\n" + insert + "s2> STOP SLAVE;\n", {"--promote", "s1"})["runbook"].dump(),
               "copy its relay log"));
  const std::string steps = steps_of(of(story + insert, {"--promote", "s1"})["runbook"]);
  BOOST_TEST(steps.find("WAIT") > steps.find("read_only = OFF"), steps);
}

BOOST_AUTO_TEST_CASE(a_lone_replicas_own_writes_may_be_history_or_errant) {
  const std::string story = ".defaults gtid_mode=ON\nCREATE TABLE t (id INT);\nreplica> INSERT INTO t VALUES (1);\n";
  BOOST_TEST(of(story)["errant"][0]["made_on"] == "replica");
  BOOST_TEST(rehearsed({unapplied_events / "errant-on-candidate/s1.txt"})["status"] == 3);
}

BOOST_AUTO_TEST_CASE(a_scenario_knows_of_rows_that_differ) {
  const json result = of(source_of_two() + "s1> SET sql_log_bin = 0;\nINSERT INTO t VALUES (1);\n");
  BOOST_TEST((result["status"] == 1 && result["recommended"] == "s2" && kinds_of(result["hazards"]) == "other-data "),
             result);
}

BOOST_AUTO_TEST_CASE(chains_rings_and_channels_find_their_source) {
  const std::string servers = ".defaults gtid_mode=ON\n.server a\n.server b\n.server c\n";
  const std::string write_on_a = "a> CREATE TABLE t (id INT PRIMARY KEY);\n";
  BOOST_TEST(of(servers + ".replicate a -> b -> c\n" + write_on_a)["recommended"] == "b");
  const std::string pair = servers + ".replicate a -> b -> a\n.replicate b -> c\n" + write_on_a;
  BOOST_TEST(diagnosis_of(of(pair)) == "two-writable a b 1");
  BOOST_TEST(contains(
      run({"failover", write("x.sql", pair + "a> SET GLOBAL read_only = ON;\nb> SET GLOBAL read_only = ON;")}).err,
      "--source takes one of a and b"));
  BOOST_TEST(of(pair + "b> SET GLOBAL read_only = ON;")["source"]["name"] == "a");
  BOOST_TEST(faults_of(pair, of(pair, {"--source", "a", "--promote", "c", "--planned"})["runbook"],
                       std::vector<std::string>{"a", "b"}) == "");
  const std::string merged =
      servers + ".server d\n.replicate a -> b\n.replicate a -> c channel=main\n.replicate d -> c channel=extra\n" +
      write_on_a + "d> CREATE TABLE u (id INT);\n.crash a\n";
  const json result = of(merged, {"--promote", "b"});
  BOOST_TEST(result["errant"].empty());
  BOOST_TEST(faults_of(merged, result["runbook"], std::vector<std::string>{"c"}) == "");
}

BOOST_AUTO_TEST_CASE(without_gtids_positions_give_a_ranking_and_no_more) {
  const std::string story =
      ".server m\n.server s1\n.server s2\n.replicate m -> s1\n.replicate m -> s2\ns1> STOP REPLICA;\ns2> STOP REPLICA "
      "SQL_THREAD;\nm> CREATE TABLE t (id INT);\n";
  const json result = of(story);
  BOOST_TEST((result["status"] == 3 && result["recommended"] == "s2" && result["gtids"] == false));
  BOOST_TEST(follower_in(result, "s2", "s1")["io_errno"].is_null());
  BOOST_TEST(kinds_of(result["hazards"]) == "relay-log ");
  BOOST_TEST(contains(run({"failover", path("x.sql"), "--promote", "s2"}).err, "not modelled"));
}

BOOST_AUTO_TEST_CASE(the_output_of_the_collected_queries_leaves_nothing_unknown) {
  for (const std::string flavour : {"mysql", "mariadb"}) {
    const std::filesystem::path folder = root / "tests/data/collected" / flavour;
    BOOST_TEST(run({"failover", "--collect", flavour}).out == read_text(folder / "queries.sql"));
    const json result = rehearsed({folder});
    BOOST_TEST((result["status"] == 0 && result["unknowns"].empty()), result);
  }
}

BOOST_AUTO_TEST_CASE(under_a_live_primary_the_orphans_of_a_dead_relay_are_repointed) {
  const json result = rehearsed({hard_inputs / "dead-relay"});
  BOOST_TEST(diagnosis_of(result) == "dead-relay 127.0.0.1:47342 0");
  BOOST_TEST((result["recommended"] == "a" && result["errant"].empty() && result["unknowns"].empty()), result);
  BOOST_TEST((told(result["runbook"], "SOURCE_HOST = 'a'") == "c" && told(result["runbook"], "read_only").empty()));
  BOOST_TEST(contains(run({"failover", hard_inputs / "dead-relay"}).out, "only for a planned switchover"));
  const Ran alone = run({"failover", hard_inputs / "dead-relay", "--promote", "a"});
  BOOST_TEST((alone.status == 0 && alone.out.starts_with("-- Re-pointing") && contains(alone.out, "rpl_semi_sync")));
  const json forced = rehearsed({hard_inputs / "dead-relay", "--promote", "c"})["runbook"];
  BOOST_TEST((told(forced, "read_only") == "ac" && contains(forced["reminders"].dump(), "ALTER EVENT")), forced);
}

BOOST_AUTO_TEST_CASE(a_primary_that_the_gtids_do_not_prove_is_left_open_until_it_is_named) {
  const std::array<std::string, 2> with_relays_own{":1-5", ":1-5,84ff6519-037b-11f2-a154-02fc00000001:1"};
  BOOST_TEST(contains(dead_relay_with({}, with_relays_own)["verdict"].dump(),
                      "UNKNOWN: 127.0.0.1:47342 made transactions that a lacks"));
  BOOST_TEST(diagnosis_of(dead_relay_with({}, with_relays_own, {"--source", "a"})) == "dead-relay 127.0.0.1:47342 1");
  const json stranger = dead_relay_with({}, {"7efbd6b8-037b-11f2-bbab", "84ff6519-037b-11f2-a154"}, {"--promote", "c"});
  BOOST_TEST((stranger["status"] == 3 && told(stranger["runbook"], "read_only") == "ac"), stranger);
  BOOST_TEST(contains(rehearsed({hard_inputs / "dead-relay/c.txt"})["verdict"].dump(), "it may be a relay"));
  BOOST_TEST(rehearsed({hard_inputs / "dead-relay/c.txt", "--source", "127.0.0.1:47342"})["status"] == 0);
  BOOST_TEST(diagnosis_of(dead_relay_with({}, {"\tConnecting\t", "\tYes\t"})) == "unreachable 127.0.0.1:47342 3");
}

BOOST_AUTO_TEST_CASE(each_kind_of_failure_is_told_from_the_others) {
  for (const std::string profile : {"mysql-8.4", "mariadb-10.11"}) {
    const std::map<std::string, std::string> expected{
        {"", "healthy 0"},
        {".crash m\n", "dead-primary m 0"},
        {".crash m\n.crash b\n", "dead-primary m b 0"},
        {".crash a\n", "dead-relay a 0"},
        {".crash c\n", "dead-leaf c 0"},
        {"d> STOP SLAVE;\n", "not-replicating d 0"},
        {"a> STOP SLAVE;\nRESET SLAVE ALL;\nINSERT INTO t VALUES (1);\n", "two-writable m a 1"}};
    for (const auto& [failure, diagnosis] : expected)
      BOOST_TEST(diagnosis_of(of(tree_of_five(profile) + failure)) == diagnosis);
  }
  BOOST_TEST(diagnosis_of(of(
                 ".defaults gtid_mode=ON\nCREATE TABLE t (id INT);\nreplica> STOP REPLICA;\nRESET REPLICA ALL;\n")) ==
             "two-writable source replica 1");
  const std::string primary = write("a.txt", read_text(hard_inputs / "dead-relay/a.txt"));
  const std::string error = "ERROR 2003 (HY000): Can't connect to MySQL server on 'b:3306' ";
  BOOST_TEST(diagnosis_of(rehearsed({primary, write("b.txt", error + "(111)")})) == "dead-leaf b 3");
  BOOST_TEST(diagnosis_of(rehearsed({primary, write("b.txt", error + "(110)")})) == "unreachable b 3");
}

BOOST_AUTO_TEST_CASE(a_dead_relay_below_a_ring_leaves_the_ring_in_charge) {
  const std::string relay_uuid = "84ff6519-037b-11f2-a154-02fc00000001";
  const std::string a_uuid = "7efbd6b8-037b-11f2-bbab-02fc00000001";
  const std::string c_uuid = "8b07af11-037b-11f2-b641-02fc00000001";
  const std::string d_uuid = "dddddddd-037b-11f2-b641-02fc00000001";
  const std::string orphan = read_text(hard_inputs / "dead-relay/c.txt");
  const auto ring_member = [&](const std::string& uuid, const std::string& source, const std::string& id) {
    std::string text = orphan;
    for (const auto& [from, to] :
         {std::pair{c_uuid, uuid}, {relay_uuid, source}, {"Connecting", "Yes"}, {"server_id\t3", "server_id\t" + id}})
      boost::replace_all(text, from, to);
    return text;
  };
  write("a.txt", boost::replace_all_copy(ring_member(a_uuid, d_uuid, "1"), "read_only\tON", "read_only\tOFF"));
  write("d.txt", ring_member(d_uuid, a_uuid, "4"));
  write("c.txt", orphan);
  const json result = rehearsed({path("")});
  BOOST_TEST((result["recommended"] == "a" && diagnosis_of(result) == "dead-relay 127.0.0.1:47342 0"), result);
  const json forced = rehearsed({path(""), "--source", "127.0.0.1:47342", "--promote", "c"})["runbook"];
  BOOST_TEST(forced["steps"][1]["server"] == "a", forced);
}

BOOST_AUTO_TEST_CASE(a_chain_keeps_its_healthy_links) {
  for (const std::string profile : {"mysql-5.7", "mysql-8.4", "mariadb-10.11"}) {
    const auto moved = [&](const std::string& failure, const std::string& primary,
                           const std::vector<std::string>& followers) {
      const json runbook = of(tree_of_five(profile) + failure, {"--promote", primary})["runbook"];
      BOOST_TEST(faults_of(tree_of_five(profile) + failure, runbook, followers) == "");
      return told(runbook, "CHANGE");
    };
    BOOST_TEST(moved(".crash m\n", "d", {"a", "b", "c"}) == "a");
    BOOST_TEST(moved(".crash m\n", "b", {"a", "c", "d"}) == "ad");
    BOOST_TEST(moved("c> STOP SLAVE;\n.crash m\n", "a", {"b", "c", "d"}) == "dc");
    BOOST_TEST(moved(".crash a\nm> INSERT INTO t VALUES (1);\n", "m", {"b", "c", "d"}) == "b");
    BOOST_TEST(follower_in(of(tree_of_five(profile)), "d", "c")["source"] == "b");
  }
  const std::string unlogged =
      boost::replace_first_copy(tree_of_five("mysql-8.4"), ".server b", ".server b log_replica_updates=OFF") +
      ".crash m\n";
  BOOST_TEST(follower_in(of(unlogged), "a", "c")["source"] == "a");
  BOOST_TEST(told(of(unlogged, {"--promote", "a"})["runbook"], "CHANGE") == "dc");
}

BOOST_AUTO_TEST_CASE(the_dry_run_opens_writes_only_once_every_other_server_is_fenced) {
  const Fleet fleet = assemble(read_inputs(std::array{(hard_inputs / "dead-relay").string()}, {}, {}), "");
  for (const bool fences_primary : {false, true}) {
    for (const bool fences_relay : {false, true}) {
      FailoverDryRun dry_run(fleet, world_of(fleet, gtid_histories_of(fleet, Assumption::logs_kept), false));
      dry_run.begin_step(Fleet::old_source, "");
      if (fences_primary) dry_run.run("SET GLOBAL read_only = ON");
      if (fences_relay) dry_run.fence_by_hand(fleet[1].lost_relay, "");
      dry_run.begin_step(1, "");
      if (fences_primary && fences_relay) {
        BOOST_CHECK_NO_THROW(dry_run.open_writes());
      } else {
        BOOST_CHECK_THROW(FailoverDryRun(dry_run).open_writes(), Refusal);
        BOOST_CHECK_THROW(dry_run.run("SET @@GLOBAL.read_only = 0"), Refusal);
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(mariadb_applies_rows_under_statement_format) {
  const json result = rehearsed({hard_inputs / "mariadb-formats.sql"});
  BOOST_TEST((named(result["candidates"], "s1")["hazards"].empty() && result["status"] == 0), result);
}

BOOST_AUTO_TEST_CASE(under_gtid_ignore_duplicates_a_follower_that_is_ahead_attaches) {
  const std::string lag = "s1> STOP SLAVE;\nm> INSERT INTO t VALUES (1);\n.crash m\n";
  BOOST_TEST(follower_in(of(source_of_two("mariadb-10.11") + lag), "s1", "s2")["io_errno"] == 1236);
  const json follower = follower_in(of(source_of_two("mariadb-10.11", "gtid_ignore_duplicates=ON") + lag), "s1", "s2");
  BOOST_TEST((follower["io_errno"] == 0 && follower["fate"] == "misses-transactions"), follower);
}

BOOST_AUTO_TEST_CASE(under_gtid_ignore_duplicates_what_comes_by_two_paths_is_applied_once) {
  const std::string story = source_of_two("mariadb-10.11", "gtid_ignore_duplicates=ON") +
                            ".replicate s1 -> s2 channel=x\nm> INSERT INTO t VALUES (1);\n";
  const json result = of(story);
  BOOST_TEST(diagnosis_of(result) == "healthy 0", result);
  BOOST_TEST(!contains(run({"run", path("x.sql")}).out, "1062"));
  BOOST_TEST(contains(run({"run", write("x.sql", boost::replace_first_copy(story, "=ON", "=OFF"))}).out, "1062"));
}

BOOST_AUTO_TEST_CASE(a_replica_that_acts_as_the_primary_is_never_demoted_with_confidence) {
  for (const auto& [unapplied, acting] : std::map<std::string, std::string>{{"ring-passive-side-dead", "a"},
                                                                            {"ring-of-three", "a"},
                                                                            {"promoted-by-hand", "b"},
                                                                            {"fenced-and-replaced", "d"}}) {
    const nlohmann::json open = rehearsed({hard_inputs / unapplied});
    BOOST_TEST((open["status"] == 3 && contains(open["verdict"].get<std::string>(), "--source")), open["verdict"]);
    const nlohmann::json settled = rehearsed({hard_inputs / unapplied, "--source", acting});
    BOOST_TEST((settled["diagnosis"]["kind"] == "dead-relay" && settled["recommended"] == acting), settled["verdict"]);
  }
}

BOOST_AUTO_TEST_CASE(an_old_primary_that_returns_writable_is_a_split_brain) {
  for (const std::string unapplied : {"old-primary-back", "stale-primary-back"}) {
    const nlohmann::json result = rehearsed({hard_inputs / unapplied});
    BOOST_TEST((result["status"] == 1 && result["diagnosis"]["kind"] == "two-writable"), result["verdict"]);
  }
}

BOOST_AUTO_TEST_CASE(repointing_says_what_it_leaves_behind) {
  for (const auto& [unapplied, left] : std::map<std::string, std::string>{
           {"fenced-primary", "a is read-only"}, {"errant-on-dead-relay", "(up to 0-2-3) that a lacks"}}) {
    const nlohmann::json result = rehearsed({hard_inputs / unapplied, "--source", "a"});
    BOOST_TEST((result["status"] == 1 && contains(result["runbook"]["leaves"].dump(), left)),
               result["runbook"]["leaves"]);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace replsim::test
