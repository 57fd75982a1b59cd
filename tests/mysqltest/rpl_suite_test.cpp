#include <set>

#include <boost/test/unit_test.hpp>

#include "sim/io/input_file.hpp"
#include "tests/mysqltest/support.hpp"
#include "tests/process.hpp"

namespace replsim::test {
namespace {

const std::filesystem::path debian_suite = "/usr/share/mysql/mysql-test/suite/rpl";

std::set<std::string> names_in(const std::string& list) {
  const std::string text = read_text(root / "tests/mysqltest" / list);
  std::set<std::string> names;
  for (const std::string_view line : split(text, '\n')) {
    if (!line.empty() && !line.starts_with('#')) names.emplace(line);
  }
  return names;
}

BOOST_AUTO_TEST_SUITE(rpl_suite)

/// A later package may add tests or drop them, so only those that are listed and still there are held to the lists.
BOOST_AUTO_TEST_CASE(the_listed_tests_pass) {
  const Scratch scratch;
  const Finished ran = run_shell_script(
      scratch.path(""), fmt::format("'{}' run '{}' --profile mariadb-10.11", REPLSIM_PROGRAM, debian_suite.string()));
  BOOST_TEST_REQUIRE(ran.status <= 2, ran.out);
  const std::set<std::string> passing = names_in("rpl-passing.txt");
  std::size_t passed = 0;
  for (const std::string_view line : split(ran.out, '\n')) {
    const std::size_t end = line.find(".test: ");
    if (end == std::string_view::npos ||
        !passing.contains(std::filesystem::path(line.substr(0, end)).filename().string()))
      continue;
    BOOST_TEST(line.substr(end).starts_with(".test: PASSED"), line);
    ++passed;
  }
  BOOST_TEST(passed >= 200);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace replsim::test
