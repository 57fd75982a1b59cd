#include "tests/commands.hpp"
#include "tests/process.hpp"

namespace replsim::test {
namespace {

/// Runs the script beside a copy that is installed in usr/, and is first on the PATH.
std::string run_installed(const std::string& script) {
  const Scratch scratch;
  install_under(scratch.path("usr"));
  const Finished finished = run_shell_script(scratch.path(""), "set -e; PATH=$PWD/usr/bin:$PATH\n" + script);
  BOOST_TEST(finished.status == 0, finished.out);
  return finished.out;
}

BOOST_AUTO_TEST_SUITE(installation)

BOOST_AUTO_TEST_CASE(an_installed_copy_runs_lessons_by_name_and_as_files) {
  BOOST_TEST(run_installed("replsim run mixed-format").starts_with("AS EXPECTED"));
  BOOST_TEST(
      run_installed("replsim run usr/share/replsim/scenarios/demo.sql --set binlog_format=ROW").starts_with("OK"));
}

BOOST_AUTO_TEST_CASE(the_man_page_has_nested_commands_with_their_flags) {
  const std::string page = run_installed("zcat usr/share/man/man1/replsim.1.gz");
  BOOST_TEST(page.starts_with(".TH REPLSIM 1"));
  BOOST_TEST(contains(page.substr(page.find(".SS replsim policy diff")), R"(\-\-depth)"));
}

BOOST_AUTO_TEST_CASE(bash_completes_commands_flags_and_profiles) {
  BOOST_TEST(run_installed(R"(set +e; source usr/share/bash-completion/completions/replsim
    offer() { COMP_WORDS=(replsim "$@"); COMP_CWORD=$#; _replsim replsim "${!#}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[*]}"; }
    offer ve; offer policy d; offer policy diff --de; offer run --profile mariadb-10.1; offer run de)") ==
             "verify\ndiff\n--depth\nmariadb-10.11\n\n");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace replsim::test
