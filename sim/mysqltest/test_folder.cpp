#include "sim/mysqltest/test_folder.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include "model/base/error.hpp"
#include "model/base/text.hpp"
#include "sim/io/input_file.hpp"

namespace replsim::mysqltest {

std::vector<std::string> with_tests_of_folders(std::span<const std::string> paths) {
  namespace fs = std::filesystem;
  std::vector<std::string> files;
  std::error_code unknown;
  for (const std::string& path : paths) {
    if (!fs::is_directory(path, unknown)) {
      files.push_back(path);
      continue;
    }
    std::set<std::string> tests;
    for (const fs::path& folder : {fs::path(path), fs::path(path) / "t"}) {
      for (const fs::directory_entry& entry : fs::directory_iterator(folder, unknown)) {
        if (entry.path().extension() == ".test") tests.insert(entry.path().string());
      }
    }
    if (tests.empty())
      throw Refusal(fmt::format("{} is a folder without a .test file", path), {}, "name scenarios one by one");
    files.insert(files.end(), tests.begin(), tests.end());
  }
  return files;
}

/// A line of that file is "[SUITE.]TEST : REASON".
bool is_disabled(const std::string& test) {
  const std::filesystem::path path = test;
  for (const char* name : {"disabled.def", "../disabled.def"}) {
    std::error_code unknown;
    const std::string text = std::filesystem::is_regular_file(path.parent_path() / name, unknown)
                                 ? read_text(path.parent_path() / name)
                                 : "";
    for (const std::string_view line : split(text, '\n')) {
      const std::string_view listed = trim(line.substr(0, line.find(':')));
      if (!listed.starts_with('#') && listed.substr(listed.find('.') + 1) == path.stem().string()) return true;
    }
  }
  return false;
}

}  // namespace replsim::mysqltest
