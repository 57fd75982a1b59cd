#include "tests/commands.hpp"

namespace replsim::test {
namespace {

std::string format_under(const std::string& scenario, const Overrides& overrides) {
  return run_file(scenario, overrides).world.server(0).instance.globals.text("binlog_format");
}

BOOST_FIXTURE_TEST_SUITE(policy_files, Scratch)

BOOST_AUTO_TEST_CASE(format_1_opens_whole) {
  const NamedPolicy policy = load_policy((root / "tests/data/policy-format-1.toml").string());
  BOOST_TEST(policy.rules.profile() == "mysql-5.1.41");
  BOOST_TEST(policy.rules.value(Rule::flush_early_nontrans_rows) == "off");
  BOOST_TEST(policy.rules.value(Rule::cache_overflow) == "silent");
  BOOST_TEST(policy.rules.value(Rule::error_log_omits_reasons) == "limit,system-function");
  BOOST_TEST(policy.rules.number(Rule::log_header_bytes) == 107);
  BOOST_TEST(join(policy.options, " ") == "binlog_format=ROW log_warnings=0 max_binlog_cache_size=1M");
}

BOOST_AUTO_TEST_CASE(one_saved_on_windows_extends_another) {
  write("base.toml", "extends = 'mysql-5.7'\n[options]\nbinlog_format = 'ROW'\nserver_id = 7\n");
  const NamedPolicy policy = load_policy(write(
      "own.toml",
      "\xEF\xBB\xBF"
      "extends = 'base.toml'\r\n\r\n[rules]\r\nOrdered_Limit_Is_Safe = 'ON'\r\n[options]\r\nbinlog-format = 'mixed'"));
  BOOST_TEST(policy.rules.is_on(Rule::ordered_limit_is_safe));
  BOOST_TEST(join(policy.options, " ") == "server_id=7 binlog_format=mixed");
}

BOOST_AUTO_TEST_CASE(its_options_rank_with_the_place_that_names_it) {
  const NamedPolicy policy = load_policy(write("mixed.toml", "[options]\nbinlog_format = 'MIXED'\n"));
  const std::string with_defaults = write("a.sql", ".profile mixed.toml\n.defaults binlog_format=STATEMENT\nDO 1;");
  BOOST_TEST(format_under(write("b.sql", ".profile mixed.toml\nDO 1;"), {}) == "MIXED");
  BOOST_TEST(format_under(with_defaults, {}) == "STATEMENT");
  BOOST_TEST(format_under(with_defaults, {policy}) == "MIXED");
  BOOST_TEST(format_under(with_defaults, {policy, {"binlog_format=ROW"}}) == "ROW");
  BOOST_TEST(format_under(write("c.sql", ".server m profile=mixed.toml\nDO 1;"), {{}, {"binlog_format=ROW"}}) ==
             "MIXED");
}

BOOST_AUTO_TEST_CASE(a_mistake_exits_2_with_its_place_and_the_nearest_name) {
  const std::vector<std::array<std::string, 3>> mistakes{{
      {"[rules]\n\nflush-early-nontran-rows = false", "bad.toml:3:1", "did you mean flush-early-nontrans-rows?"},
      {"[rules]\nflush-early = false", "bad.toml:2:1", "the nearest is flush-early-nontrans-rows"},
      {"[rules]\ncache-overflow = 'silnt'", "bad.toml:2:18", "did you mean silent?"},
      {"[rules]\nerror-log-omits-reasons = ['limits']", "bad.toml:2:27", "did you mean limit?"},
      {"[options]\nbinlog_fromat = 'ROW'", "bad.toml:2:1", "did you mean binlog_format?"},
      {"[options]\nbinlog_format = 'ROWS'", "bad.toml:2:17", "MIXED,STATEMENT,ROW"},
      {"extends = 'mysql-5.1'", "bad.toml:1:11", "mysql-5.1.41"},
      {"extends = 'bad.toml'", "bad.toml:1:11", "in a circle"},
      {"[rule]", "bad.toml:1:2", "unknown key rule"},
      {"format = 2", "bad.toml:1:10", "of format 1"},
      {"[rules]\nrow-logging = off", "bad.toml:2:", "not TOML"},
  }};
  for (const auto& [text, place, hint] : mistakes) {
    const Ran ran = run({"policy", "show", write("bad.toml", text)});
    BOOST_TEST(ran.status == 2, text);
    BOOST_TEST((contains(ran.err, place) && contains(ran.err, hint)), ran.err);
  }
  const Ran ran = run({"policy", "list", "--rule", "row-logging=of"});
  BOOST_TEST((ran.status == 2 && contains(ran.err, "--rule:1:13") && contains(ran.err, "on, off")), ran.err);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace replsim::test
