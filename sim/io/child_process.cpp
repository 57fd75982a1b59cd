#include "sim/io/child_process.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <cstring>
#include <thread>

#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/env.hpp>
#include <boost/process/environment.hpp>
#include <boost/process/error.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/extend.hpp>
#include <boost/process/search_path.hpp>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "model/base/error.hpp"

namespace replsim {
namespace {

constexpr std::array ending_signals{SIGINT, SIGTERM, SIGHUP, SIGPIPE};

std::atomic<bool> is_interrupted = false;
std::array<std::atomic<pid_t>, 128> children{};

void kill_with_group(pid_t id) {
  kill(-id, SIGKILL);
  kill(id, SIGKILL);
}

/// Killing the servers also ends any query that is blocked on one.
void on_signal(int /*number*/) {
  is_interrupted = true;
  for (const std::atomic<pid_t>& child : children) {
    if (const pid_t id = child; id != 0) kill_with_group(id);
  }
}

void forget_child(pid_t id) {
  for (std::atomic<pid_t>& child : children) {
    if (child == id) child = 0;
  }
}

/// Between fork and exec, so it may not allocate.
void isolate(const ChildProcess::Streams& streams) {
  constexpr int appending = O_WRONLY | O_CREAT | O_APPEND;
  // Only the foreground process group may read a terminal.
  if (!streams.input.empty() || isatty(STDIN_FILENO) == 0) setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const auto redirect = [](const std::filesystem::path& path, int flags, int stream) {
    if (!path.empty()) dup2(open(path.c_str(), flags, S_IRUSR | S_IWUSR), stream);
  };
  redirect(streams.input, O_RDONLY, STDIN_FILENO);
  redirect(streams.output, appending, STDOUT_FILENO);
  redirect(streams.errors, appending, STDERR_FILENO);
  if (streams.prints_to_errors) dup2(STDERR_FILENO, STDOUT_FILENO);
  close_range(STDERR_FILENO + 1, ~0U, CLOSE_RANGE_CLOEXEC);
}

}  // namespace

InterruptScope::InterruptScope() : previous_(ending_signals.size()) {
  is_interrupted = false;
  std::ranges::transform(ending_signals, previous_.begin(), [](int number) { return std::signal(number, on_signal); });
}

InterruptScope::~InterruptScope() {
  for (std::size_t at = 0; at < ending_signals.size(); ++at) std::signal(ending_signals[at], previous_[at]);
}

bool was_interrupted() { return is_interrupted; }

void check_interrupt() {
  if (is_interrupted) throw Interrupted{};
}

void pause(std::chrono::milliseconds duration) {
  constexpr std::chrono::milliseconds stride(50);
  for (; duration.count() > 0 && !is_interrupted; duration -= stride)
    std::this_thread::sleep_for(std::min(duration, stride));
  check_interrupt();
}

ChildProcess::ChildProcess(std::vector<std::string> arguments, const Streams& streams,
                           const std::map<std::string, std::string>& variables) {
  check_interrupt();
  auto* const slot = std::ranges::find_if(children, [](const std::atomic<pid_t>& child) { return child == 0; });
  if (slot == children.end()) past_limit("real processes", children.size());
  const std::string program = arguments.front();
  arguments.erase(arguments.begin());
  const std::string path =
      program.find('/') != std::string::npos ? program : boost::process::search_path(program).string();
  if (path.empty()) throw Refusal(fmt::format("cannot start {}: there is no such program on PATH", program));
  boost::process::environment environment = boost::this_process::environment();
  // Boost 1.74's operator[] reads past the end of a short variable.
  for (const auto& [name, value] : variables) environment.set(name, value);
  std::error_code error;
  child_ = std::make_unique<boost::process::child>(
      boost::process::exe = path, environment, boost::process::args = arguments, error,
      boost::process::extend::on_exec_setup = [&streams](const auto& /*executor*/) { isolate(streams); });
  if (error) throw Refusal(fmt::format("cannot start {}: {}", program, error.message()));
  *slot = child_->id();
}

ChildProcess::~ChildProcess() {
  if (status_) return;
  kill_with_group(child_->id());
  forget_child(child_->id());
  std::error_code ignored;
  child_->wait(ignored);
}

std::optional<int> ChildProcess::poll() {
  if (!status_ && !child_->running()) {
    forget_child(child_->id());
    status_ = WIFEXITED(child_->native_exit_code()) ? child_->exit_code() : -1;
  }
  return status_;
}

std::optional<int> ChildProcess::exit_status() {
  poll();
  check_interrupt();
  return status_;
}

std::optional<int> ChildProcess::wait(std::chrono::seconds timeout) {
  const auto deadline = std::chrono::steady_clock::now() + timeout;
  while (!exit_status() && std::chrono::steady_clock::now() < deadline) pause(std::chrono::milliseconds(2));
  return status_;
}

void ChildProcess::ask_to_end() const {
  if (!status_) kill(child_->id(), SIGTERM);
}

TemporaryFolder::TemporaryFolder() {
  std::string name = std::filesystem::absolute(std::filesystem::temp_directory_path()) / "replsim-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw Refusal(fmt::format("cannot make {}: {}", name, std::strerror(errno)));
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace replsim
