#include "tests/process.hpp"

#include <array>
#include <csignal>

#include <boost/test/unit_test.hpp>
#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace replsim::test {

Process::Process(std::vector<std::string> arguments, const std::map<int, int>& descriptors) {
  std::vector<char*> words(arguments.size() + 1);
  std::ranges::transform(arguments, words.begin(), [](std::string& word) { return word.data(); });
  std::map<int, int> out_of_the_way;
  for (const auto& [theirs, ours] : descriptors) out_of_the_way[theirs] = fcntl(ours, F_DUPFD_CLOEXEC, 100);
  id_ = fork();
  if (id_ == 0) {
    setsid();
    for (const auto& [theirs, ours] : out_of_the_way) dup2(ours, theirs);
    if (descriptors.contains(STDIN_FILENO)) ioctl(STDIN_FILENO, TIOCSCTTY, 0);
    execvp(words[0], words.data());
    _exit(127);
  }
  for (const auto& entry : out_of_the_way) close(entry.second);
  BOOST_TEST_REQUIRE(id_ > 0);
}

Process::~Process() {
  if (id_ == 0) return;
  kill(-id_, SIGKILL);
  kill(id_, SIGKILL);
  wait();
}

int Process::wait() {
  int status = 0;
  waitpid(std::exchange(id_, 0), &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

std::optional<std::string> read_until(int descriptor, std::string& text, std::string_view ending) {
  constexpr int timeout_ms = 1'000'000;  // under the sanitizers, a run to a limit is silent for ten minutes
  std::array<char, 1U << 16U> block{};
  while (text.find(ending) == std::string::npos) {
    pollfd wanted{descriptor, POLLIN};
    const ssize_t size = poll(&wanted, 1, timeout_ms) > 0 ? read(descriptor, block.data(), block.size()) : 0;
    if (size <= 0) return std::nullopt;
    text.append(block.data(), static_cast<std::size_t>(size));
  }
  std::string before = text.substr(0, text.find(ending));
  text.erase(0, before.size() + ending.size());
  return before;
}

void write_all(int descriptor, std::string_view text) {
  BOOST_TEST_REQUIRE(write(descriptor, text.data(), text.size()) == std::ssize(text));
}

Finished run_shell_script(const std::string& folder, const std::string& script) {
  std::array<int, 2> ends{};
  BOOST_TEST_REQUIRE(pipe2(ends.data(), O_CLOEXEC) == 0);
  Process bash({"env", "-C", folder, "bash", "-c", "exec </dev/null\n" + script},
               {{STDOUT_FILENO, ends[1]}, {STDERR_FILENO, ends[1]}});
  close(ends[1]);
  Finished finished;
  read_until(ends[0], finished.out, std::string_view("\0", 1));
  close(ends[0]);
  finished.status = bash.wait();
  return finished;
}

}  // namespace replsim::test
