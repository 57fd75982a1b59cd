#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "model/policy/policy.hpp"
#include "reports/diagnostic.hpp"

/// A my.cnf, as a server reads it. No message quotes its lines, since they may hold passwords.
namespace replsim {

struct FileOption {
  std::string name;  // as the model spells it, without a prefix such as skip-
  std::string value;
  bool is_loose = false;  // so a server that lacks it starts all the same
  Place place;
};

struct OptionFile {
  /// Of the groups that the release reads. The last of an option has replaced the others, but filters add up.
  std::vector<FileOption> options;
  std::vector<UnreadLines> unread;
};

/// Whether it is named like one.
bool is_option_file(std::string_view path);

/// One line of a group. Nothing if it only bounds what sessions may set.
std::optional<FileOption> read_option(std::string_view line, const Policy& policy);

/// Adds the file and all that it includes. Throws Refusal.
void read_option_file(const std::filesystem::path& path, const Policy& policy, OptionFile& into);

}  // namespace replsim
