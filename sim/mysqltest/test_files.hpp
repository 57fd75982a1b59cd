#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "sim/mysqltest/test_fleet.hpp"
#include "sim/mysqltest/test_tree.hpp"

namespace replsim::mysqltest {

/// The files that a test sees. What it writes is kept in memory. It can also read what its servers have written with
/// SELECT ... INTO, and the files of its tree.
class TestFiles {
 public:
  /// What $MYSQLTEST_VARDIR and $MYSQL_TEST_DIR stand for. Neither is a folder of the host.
  static constexpr std::string_view var_folder = "/mysql-test/var";
  static constexpr std::string_view tree_folder = "/mysql-test";

  TestFiles(const TestTree& tree, TestFleet& fleet) : tree_(tree), fleet_(fleet) {}

  /// Null if there is none. Refuses a file that a real server would keep, such as its binary log.
  std::shared_ptr<const std::string> read(std::string_view path) const;
  void write(std::string_view path, std::string text);
  /// Returns whether there was one.
  bool remove(std::string_view path);

 private:
  const TestTree& tree_;
  TestFleet& fleet_;
  std::map<std::string, std::shared_ptr<const std::string>> written_;
  std::size_t bytes_written_ = 0;
};

}  // namespace replsim::mysqltest
