#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace boost::process {
class child;
}

namespace replsim::test {

/// A child process, which is killed if it outlasts this.
class Process {
 public:
  /// The program is found on PATH. `descriptors` are the child's, each with the one of ours that it is to be. A
  /// terminal as its standard input becomes its own.
  Process(std::vector<std::string> arguments, const std::map<int, int>& descriptors);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// Its exit status, or -1 if a signal ended it.
  int wait();

 private:
  std::unique_ptr<boost::process::child> child_;  // null once it has been waited for
};

/// Reads until `text` holds the ending, and takes what comes before that. Nothing if the other end closes or stays
/// silent.
std::optional<std::string> read_until(int descriptor, std::string& text, std::string_view ending);
void write_all(int descriptor, std::string_view text);

struct Finished {
  int status = 0;
  std::string out;  // with its errors
};
/// In that folder, with bash.
Finished run_shell_script(const std::string& folder, const std::string& script);
/// Installs the program that is under test, with its manual, under that prefix.
void install_under(const std::string& prefix);

}  // namespace replsim::test
