#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sim/mysqltest/script.hpp"
#include "sim/scenario/data_files.hpp"

namespace replsim::mysqltest {

/// The files of the host that a test may read: those in its own folder, in the mysql-test tree that it lies in, and in
/// the folders that the command line allows.
class TestTree {
 public:
  TestTree(const std::string& test, std::vector<std::string> allowed);

  const std::filesystem::path& test() const { return test_; }
  /// The folder that has include/ and std_data/, or else the test's own.
  const std::filesystem::path& root() const { return root_; }
  /// The folder above t/, or else the test's own.
  const std::filesystem::path& suite() const { return suite_; }
  /// A pasted test has no file, and so no files beside it.
  bool has_test_file() const { return has_test_file_; }
  bool is_of_mariadb() const;

  /// The test's name with another ending, such as "-slave.opt".
  std::filesystem::path beside(std::string_view ending) const;
  /// Nothing if there is no such file. Refuses one that the test may not read.
  std::optional<std::string> read(const std::filesystem::path& path) const;
  /// As `source` looks for it: beside the file that names it, in the suite, and from the root.
  std::optional<std::filesystem::path> find(const std::filesystem::path& name,
                                            const std::filesystem::path& includer) const;
  /// Throws Refusal. It is read once, and lasts as long as the tree.
  const Script& script(const std::filesystem::path& path, const std::string& delimiter);
  /// The .result for a combination, whose names are those of each of its parts.
  std::optional<std::filesystem::path> result_file(std::span<const std::string> combination,
                                                   std::string_view extension = ".result") const;

 private:
  std::filesystem::path test_;
  std::filesystem::path suite_;
  std::filesystem::path root_;
  bool has_test_file_ = false;
  std::unique_ptr<ScenarioFiles> guard_;
  std::map<std::pair<std::filesystem::path, std::string>, Script> scripts_;
};

}  // namespace replsim::mysqltest
