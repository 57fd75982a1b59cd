// Which files LOAD DATA may read, and that SELECT ... INTO OUTFILE writes none of the host's.

#include "tests/commands.hpp"

namespace replsim::test {

/// A scenario in a folder of its own, and a file outside that folder.
class TwoFolders {
 protected:
  Ran load(const std::string& path, std::vector<std::string> flags = {}) const {
    const std::string script = fmt::format(
        "CREATE TABLE t (id INT);\nLOAD DATA INFILE '{}' INTO TABLE t;\nreplica> SELECT id FROM t;\n.expect rows (7)",
        path);
    flags.insert(flags.begin(), {"run", own.write("scenario.sql", script)});
    return run(std::move(flags));
  }

  Scratch own;
  Scratch other;
  std::string outside = other.write("rows.txt", "7\n");
};

BOOST_FIXTURE_TEST_SUITE(data_files, TwoFolders)

BOOST_AUTO_TEST_CASE(a_file_beside_the_scenario_is_read) {
  own.write("rows.txt", "7\n");
  BOOST_TEST(load("rows.txt").status == 0);
  BOOST_TEST(contains(load("none.txt").err, "there is no file none.txt"));
}

BOOST_AUTO_TEST_CASE(a_file_elsewhere_needs_its_folder_to_be_allowed) {
  std::filesystem::create_symlink(outside, own.path("link.txt"));
  const std::string climbing = std::filesystem::relative(outside, own.path(""));
  for (const std::string& path : {outside, climbing, std::string("link.txt")}) {
    const Ran refused = load(path);
    BOOST_TEST(refused.status == 2);
    BOOST_TEST(contains(refused.err, "is outside the scenario's folder"), refused.err);
    BOOST_TEST(load(path, {"--allow-files", other.path("")}).status == 0, path);
  }
}

BOOST_AUTO_TEST_CASE(an_inline_file_keeps_lines_that_look_like_a_scenario) {
  check_holds(
      ".file f\nm> a;\n-- b\n.expect c\n.end\nCREATE TABLE t (line TEXT);\nLOAD DATA INFILE 'f' INTO TABLE t;\n"
      "s> SELECT line FROM t;\n.expect rows ('m> a;'), ('-- b'), ('.expect c')");
}

BOOST_AUTO_TEST_CASE(an_outfile_stays_in_the_model) {
  check_holds(
      fmt::format("CREATE TABLE t (id INT);\nSELECT 5 INTO OUTFILE '{0}';\nLOAD DATA INFILE '{0}' INTO TABLE t;\n"
                  "s> SELECT id FROM t;\n.expect rows (5)",
                  own.path("out.txt")));
  BOOST_TEST(!std::filesystem::exists(own.path("out.txt")));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace replsim::test
