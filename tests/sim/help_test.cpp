#include "model/base/text.hpp"
#include "tests/commands.hpp"

namespace replsim::test {
namespace {

/// The names that a help text lists under "Subcommands:".
std::vector<std::string> subcommands_in(const std::string& help) {
  std::vector<std::string> names;
  bool is_in_list = false;
  for (const std::string_view line : split(help, '\n')) {
    if (!line.starts_with("  "))
      is_in_list = line == "Subcommands:";
    else if (is_in_list && !line.starts_with("   "))
      names.emplace_back(line.substr(2, line.find(' ', 2) - 2));
  }
  return names;
}

/// Checks the help of this command and of all below it, and returns how many commands that is.
std::size_t check_examples(const std::vector<std::string>& command) {
  std::vector<std::string> arguments = command;
  arguments.emplace_back("--help");
  const std::string help = run(arguments).out;
  const std::size_t heading = std::min({help.find("\nExample:\n"), help.find("\nExamples:\n"), help.size()});
  const std::string name = join(command, " ");
  BOOST_TEST(contains(help.substr(heading), "\n  replsim " + name), "no example in the help of replsim " << name);
  std::size_t checked = 1;
  for (const std::string& subcommand : subcommands_in(help)) {
    arguments.back() = subcommand;
    checked += check_examples(arguments);
  }
  return checked;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(command_help)

BOOST_AUTO_TEST_CASE(every_command_has_an_example) { BOOST_TEST(check_examples({}) >= 17U); }

BOOST_AUTO_TEST_CASE(the_man_page_keeps_each_example_on_its_own_line) {
  BOOST_TEST(contains(run({"--man"}).out, "Examples:\n.nf\n\\&  replsim shell\n\\&  replsim shell 1\n"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace replsim::test
