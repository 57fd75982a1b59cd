// Runs the commands that the README and docs/ show, and compares the output where they show that too.

#include <regex>

#include "model/base/text.hpp"
#include "tests/commands.hpp"
#include "tests/process.hpp"

namespace replsim::test {
namespace {

namespace fs = std::filesystem;

struct Block {
  std::string_view language;
  std::vector<std::string_view> lines;
};

std::vector<Block> blocks_in(std::string_view page) {
  std::vector<Block> blocks;
  bool is_inside = false;
  for (const std::string_view line : split(page, '\n')) {
    if (line.starts_with("```")) {
      is_inside = !is_inside;
      if (is_inside) blocks.push_back({line.substr(3)});
    } else if (is_inside) {
      blocks.back().lines.push_back(line);
    }
  }
  return blocks;
}

/// Installs the manual under that prefix, and returns its folder.
fs::path install_manual(const Scratch& prefix) {
  install_under(prefix.path(""));
  return prefix.path("share/doc/replsim");
}

/// A folder with the sample files of an installed manual, and with stand-ins for the programs that would need a cluster
/// or a real server.
class Workplace {
 public:
  explicit Workplace(const fs::path& manual) {
    fs::create_directory(scratch_.path("build"));
    for (const char* folder : {"tests", "scenarios", "docs"})
      fs::create_directory_symlink(manual / folder, scratch_.path(folder));
    // A fault and an open answer are results. Any other failure is printed, whatever pipe the command is in.
    add_program(
        "build/replsim",
        fmt::format("'{}' \"$@\"; case $? in 0|1|3) ;; *) echo \"COMMAND REFUSED: $*\" >&2; esac", REPLSIM_PROGRAM));
    add_program("dev", fmt::format("grep -q \"^  $1)\" '{}'", (root / "dev").string()));
    add_program("build/mariadb",
                fmt::format("cat '{}'/$2.txt", (root / "tests/data/failover/mariadb-received-not-applied").string()));
    add_program("build/sbatch",
                "tasks=1; [[ $* =~ --array=1-([0-9]+) ]] && tasks=${BASH_REMATCH[1]}\n"
                "for task in $(seq $tasks); do SLURM_ARRAY_TASK_ID=$task bash -c \"${!#}\" || exit; done");
  }

  std::string run(const std::string& script) const {
    const Finished finished =
        run_shell_script(scratch_.path(""), "set -e; PATH=$PWD/build:$PATH; HOME=$PWD\n" + script);
    BOOST_TEST((finished.status == 0 && !contains(finished.out, "COMMAND REFUSED: ")), script << "\ngave:\n"
                                                                                              << finished.out);
    return finished.out;
  }

 private:
  void add_program(const std::string& name, const std::string& script) const {
    fs::permissions(scratch_.write(name, "#!/bin/bash\n" + script + '\n'), fs::perms::owner_all);
  }

  Scratch scratch_;
};

/// After "$ COMMAND", a line that opens with a prompt is typed, "..." stands for anything, and the rest is output.
void check_transcript(const Workplace& workplace, const Block& block) {
  const std::regex prompt(R"(^[\w/]+> )");
  std::string typed;
  std::vector<std::string_view> expected;
  for (const std::string_view line : std::span(block.lines).subspan(1)) {
    if (std::regex_search(line.begin(), line.end(), prompt)) {
      typed.append(line).push_back('\n');
    } else if (!line.empty() && trim(line) != "...") {
      expected.push_back(line);
    }
  }
  const std::string out = workplace.run(fmt::format("{} <<'TYPED'\n{}TYPED", block.lines.front().substr(2), typed));
  std::size_t at = 0;
  for (const std::string_view line : expected) {
    at = out.find(line, at);
    BOOST_TEST_REQUIRE(at != std::string::npos, "'" << line << "' is not where it should be in:\n" << out);
  }
}

/// Counted without `blocks_in`, so that a block which that overlooks is noticed.
std::size_t count_command_blocks(const std::string& page) {
  const std::regex opening(R"(\n```(sh\n|\w*\n\$ ))");
  return static_cast<std::size_t>(std::distance(std::sregex_iterator(page.begin(), page.end(), opening), {}));
}

BOOST_AUTO_TEST_SUITE(docs)

BOOST_AUTO_TEST_CASE(every_command_that_is_shown_runs) {
  std::vector<fs::path> pages{root / "README.md"};
  std::ranges::copy_if(fs::directory_iterator(root / "docs"), std::back_inserter(pages),
                       [](const fs::path& path) { return path.extension() == ".md"; });
  const Scratch prefix;
  const fs::path manual = install_manual(prefix);
  for (const fs::path& page : pages) {
    std::size_t blocks = 0;
    const Workplace workplace(manual);
    const std::string text = read_text(page);
    for (const Block& block : blocks_in(text)) {
      BOOST_TEST_INFO_SCOPE(page);
      const bool is_transcript = block.lines.front().starts_with("$ ");
      if (is_transcript) check_transcript(workplace, block);
      if (block.language == "sh")
        workplace.run(join(std::vector<std::string>(block.lines.begin(), block.lines.end()), "\n"));
      blocks += is_transcript || block.language == "sh" ? 1U : 0U;
    }
    BOOST_TEST(blocks == count_command_blocks(text), page);
  }
  BOOST_TEST(pages.size() > 1U);
}

BOOST_AUTO_TEST_CASE(each_question_in_the_readme_has_a_command_that_runs) {
  const Scratch prefix;
  const Workplace workplace(install_manual(prefix));
  const std::string text = read_text(root / "README.md");
  const std::regex cell(R"(\? \| `(replsim [^`]+)` \|)");
  std::size_t commands = 0;
  for (std::sregex_iterator match(text.begin(), text.end(), cell); match != std::sregex_iterator(); ++match, ++commands)
    BOOST_TEST(!workplace.run(match->str(1)).empty(), match->str(1));
  BOOST_TEST(commands == 10U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace replsim::test
