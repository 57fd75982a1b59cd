#include "tests/process.hpp"

#include <array>
#include <csignal>
#include <filesystem>

#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/extend.hpp>
#include <boost/test/unit_test.hpp>
#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace replsim::test {

Process::Process(std::vector<std::string> arguments, const std::map<int, int>& descriptors) {
  std::map<int, int> out_of_the_way;
  for (const auto& [theirs, ours] : descriptors) out_of_the_way[theirs] = fcntl(ours, F_DUPFD_CLOEXEC, 100);
  const auto attach = [&](const auto& /*executor*/) {
    setsid();
    for (const auto& [theirs, ours] : out_of_the_way) dup2(ours, theirs);
    if (descriptors.contains(STDIN_FILENO)) ioctl(STDIN_FILENO, TIOCSCTTY, 0);
  };
  child_ =
      std::make_unique<boost::process::child>(boost::process::exe = "/usr/bin/env", boost::process::args = arguments,
                                              boost::process::extend::on_exec_setup = attach);
  for (const auto& entry : out_of_the_way) close(entry.second);
}

Process::~Process() {
  if (!child_) return;
  kill(-child_->id(), SIGKILL);
  std::error_code ignored;
  child_->wait(ignored);
}

int Process::wait() {
  const std::unique_ptr<boost::process::child> child = std::move(child_);
  child->wait();
  return WIFEXITED(child->native_exit_code()) ? child->exit_code() : -1;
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

void install_under(const std::string& prefix) {
  const Finished finished = run_shell_script(std::filesystem::path(REPLSIM_PROGRAM).parent_path(),
                                             "cmake --install . --prefix '" + prefix + "'");
  BOOST_TEST_REQUIRE(finished.status == 0, finished.out);
}

}  // namespace replsim::test
