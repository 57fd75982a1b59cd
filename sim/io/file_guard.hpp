#pragma once

#include <filesystem>
#include <initializer_list>
#include <string>
#include <string_view>

namespace replsim {

struct OutputFlag {
  std::string_view flag;
  const std::string& path;  // empty if the flag was not given
};

/// Keeps every output of a command from overwriting any of its inputs, or another output.
///
/// Inputs come to light late, as a folder is listed or an include is followed. So `InputFile` and `save` report each
/// path to the guard of the running command, and the clash is refused by whichever of the two comes second.
/// Every function throws Refusal, and may be called from any thread.
class FileGuard {
 public:
  /// Guards the process until it is destroyed. Without a guard, nothing is refused.
  FileGuard();
  FileGuard(const FileGuard&) = delete;
  FileGuard& operator=(const FileGuard&) = delete;
  ~FileGuard();

  /// Called before the work starts, so that a clash is refused before anything is written.
  static void add_outputs(std::initializer_list<OutputFlag> outputs);
  static void add_input(const std::filesystem::path& path);
  /// For a file that is about to be replaced or removed.
  static void check_is_no_input(const std::filesystem::path& path);
};

/// Such as /dev/stdout, which can be written to but not replaced.
bool is_special_file(const std::filesystem::path& path);
/// The file that writing to the path would change, behind any symbolic links.
std::filesystem::path destination_of(const std::filesystem::path& path);

}  // namespace replsim
