#pragma once

#include <map>

#include "sim/io/child_process.hpp"
#include "sim/scenario/release.hpp"
#include "sim/scenario/rewording.hpp"

namespace replsim::real {

/// A server's programs, under a base directory such as /usr.
class Installation {
 public:
  /// Throws Refusal unless it holds a server of a release that has a profile.
  explicit Installation(const std::filesystem::path& base);

  const Release& release() const { return release_; }
  /// As the server gives it.
  const std::string& version() const { return version_; }
  const Policy& policy() const { return policy_; }
  std::string_view profile() const { return policy_.profile(); }
  const sql::Dialect& dialect() const { return policy_.dialect(); }
  bool has_only_new_words() const { return replsim::has_only_new_words(policy_); }
  /// The command that starts a server on that folder, without the scenario's options.
  std::vector<std::string> server_command(const std::filesystem::path& data) const;
  /// Of "mysql" or "mysqlbinlog", under either of its names. Throws Refusal.
  std::string program(std::string_view name) const;
  /// What that program prints, whatever its exit status.
  std::string output_of(std::string_view name, std::vector<std::string> arguments) const;
  /// A data directory that no server has run on, to be copied. It is made on first use.
  const std::filesystem::path& pristine_data(bool folds_names);

 private:
  void run_to_end(std::vector<std::string> command, const std::filesystem::path& log) const;

  std::filesystem::path base_;
  TemporaryFolder folder_;
  std::string version_;
  Release release_;
  Policy policy_ = Policy::named(Policy::default_profile);
  std::map<bool, std::filesystem::path> pristine_;  // by lower_case_table_names, which MySQL 8 fixes for good
};

/// What a program's log says went wrong.
std::string complaint_in(const std::filesystem::path& log);

}  // namespace replsim::real
