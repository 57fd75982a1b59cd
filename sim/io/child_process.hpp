#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace boost::process {
class child;
}

/// The processes that verify and serve start. None outlives it, whatever ends it.
namespace replsim {

/// Thrown by `pause` once the user has asked for an end, so that destructors clean up.
struct Interrupted {};

/// While it lasts, Ctrl-C, SIGTERM, SIGHUP and a closed pipe kill the children instead of the process.
class InterruptScope {
 public:
  InterruptScope();
  InterruptScope(const InterruptScope&) = delete;
  InterruptScope& operator=(const InterruptScope&) = delete;
  ~InterruptScope();

 private:
  std::vector<void (*)(int)> previous_;
};

bool was_interrupted();
void check_interrupt();
void pause(std::chrono::milliseconds duration);

class ChildProcess {
 public:
  /// An empty path stands for the parent's own stream.
  struct Streams {
    std::filesystem::path output;  // appended to, as is the next
    std::filesystem::path errors;
    std::filesystem::path input = "/dev/null";
    bool prints_to_errors = false;  // in place of `output`
  };

  /// The first argument is the program's path, or a name to look for on PATH. `variables` are added to its environment.
  ChildProcess(std::vector<std::string> arguments, const Streams& streams,
               const std::map<std::string, std::string>& variables = {});
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  /// Kills it, with any children of its own.
  ~ChildProcess();

  /// Nothing while it runs, and negative if a signal has ended it.
  std::optional<int> poll();
  /// As that, but it heeds an interrupt.
  std::optional<int> exit_status();
  /// Nothing if it is still running after that long.
  std::optional<int> wait(std::chrono::seconds timeout);
  void ask_to_end() const;

 private:
  std::unique_ptr<boost::process::child> child_;
  std::optional<int> status_;
};

/// A new folder that only this user can enter, and that is removed with all that it holds.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace replsim
