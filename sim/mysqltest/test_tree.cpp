#include "sim/mysqltest/test_tree.hpp"

#include "model/base/error.hpp"
#include "model/base/text.hpp"
#include "sim/io/input_file.hpp"
#include "sim/mysqltest/limits.hpp"

namespace replsim::mysqltest {
namespace {

namespace fs = std::filesystem;

bool is_file(const fs::path& path) {
  std::error_code unknown;
  return fs::is_regular_file(path, unknown);
}

/// The given spelling is kept, so that messages name included files as the user would.
fs::path above(const fs::path& folder) { return (folder / "..").lexically_normal(); }

std::string folder_name(const fs::path& folder) {
  return (fs::absolute(folder.empty() ? "." : folder) / "").lexically_normal().parent_path().filename().string();
}

/// A tree has its tests in main/, t/, suite/NAME/ or suite/NAME/t/.
std::optional<fs::path> root_above(fs::path folder) {
  constexpr int deepest_suite = 5;
  for (int depth = 0; depth < deepest_suite; ++depth, folder = above(folder)) {
    std::error_code unknown;
    const auto has = [&](const char* name) { return fs::is_directory(folder / name, unknown); };
    if (has("include") && has("std_data") && has("suite")) return folder;
  }
  return std::nullopt;
}

}  // namespace

TestTree::TestTree(const std::string& test, std::vector<std::string> allowed)
    : test_(test), suite_(test_.parent_path()), has_test_file_(is_file(test_)) {
  if (folder_name(suite_) == "t") suite_ = above(suite_);
  root_ = root_above(test_.parent_path()).value_or(suite_);
  allowed.push_back(root_.empty() ? "." : root_.string());
  guard_ = std::make_unique<ScenarioFiles>(nullptr, suite_, std::move(allowed));
}

bool TestTree::is_of_mariadb() const {
  return is_file(root_ / "mariadb-test-run.pl") || is_file(root_ / "include/binlog_combinations.combinations");
}

fs::path TestTree::beside(std::string_view ending) const { return fs::path(test_).replace_extension() += ending; }

std::optional<std::string> TestTree::read(const fs::path& path) const {
  if (!is_file(path)) return std::nullopt;
  guard_->resolve(fs::absolute(path).string(), {});
  return read_text(path, {}, largest_value);
}

std::optional<fs::path> TestTree::find(const fs::path& name, const fs::path& includer) const {
  for (const fs::path& folder : {includer.parent_path(), suite_, root_}) {
    if (is_file(folder / name)) return (folder / name).lexically_normal();
  }
  return std::nullopt;
}

const Script& TestTree::script(const fs::path& path, const std::string& delimiter) {
  if (const auto known = scripts_.find({path, delimiter}); known != scripts_.end()) return known->second;
  if (scripts_.size() == most_included_files) past_limit("included files", most_included_files);
  Script read_script = read_commands(path.string(), read(path).value_or(""), delimiter);
  return scripts_[{path, delimiter}] = std::move(read_script);
}

std::optional<fs::path> TestTree::result_file(std::span<const std::string> combination,
                                              std::string_view extension) const {
  if (!has_test_file_) return std::nullopt;
  std::vector<std::string> endings{"," + join(combination, ",")};
  for (const std::string& part : combination) endings.push_back("," + part);
  endings.emplace_back();
  for (const std::string& ending : endings) {
    const fs::path name = beside(ending + std::string(extension));
    for (const fs::path& path : {suite_ / "r" / name.filename(), name}) {
      if (is_file(path)) return path;
    }
  }
  return std::nullopt;
}

}  // namespace replsim::mysqltest
