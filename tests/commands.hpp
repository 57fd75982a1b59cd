#pragma once

#include <fstream>
#include <sstream>

#include "sim/commands/command_line.hpp"
#include "tests/support.hpp"

namespace replsim::test {

struct Ran {
  int status = 0;
  std::string out;
  std::string err;
};

inline Ran run(std::vector<std::string> arguments, bool colours = false) {
  std::ostringstream out;
  std::ostringstream err;
  const int status = run_command_line(std::move(arguments), {out, err, colours});
  return {status, out.str(), err.str()};
}

/// An empty folder that lasts as long as one test.
class Scratch {
 public:
  Scratch() {
    std::string pattern = std::filesystem::temp_directory_path() / "replsim-test-XXXXXX";
    BOOST_TEST_REQUIRE(mkdtemp(pattern.data()) != nullptr);
    folder_ = pattern;
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { std::filesystem::remove_all(folder_); }

  std::string path(const std::string& name) const { return folder_ / name; }
  std::string write(const std::string& name, std::string_view text) const {
    std::ofstream(path(name), std::ios::binary) << text;
    return path(name);
  }

 private:
  std::filesystem::path folder_;
};

}  // namespace replsim::test
