#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <iostream>

#include <mimalloc.h>
#include <poll.h>
#include <sys/resource.h>
#include <unistd.h>

#include "reports/run/report.hpp"
#include "sim/commands/command_line.hpp"

namespace {

void enlarge_stack() {
  rlimit limit{};
  if (getrlimit(RLIMIT_STACK, &limit) != 0) return;
  limit.rlim_cur = std::clamp<rlim_t>(replsim::stack_bytes, limit.rlim_cur, limit.rlim_max);
  setrlimit(RLIMIT_STACK, &limit);
}

bool has_reader_gone() {
  pollfd output{.fd = STDOUT_FILENO};
  return poll(&output, 1, 0) == 1 && (output.revents & (POLLERR | POLLHUP)) != 0;
}

/// A closed pipe ends the program as it does any filter, but only now that files are saved and servers stopped.
[[noreturn]] void exit_for_lost_output() {
  if (has_reader_gone()) {
    std::signal(SIGPIPE, SIG_DFL);
    std::raise(SIGPIPE);
  }
  std::cerr << "replsim: cannot write the output: its disk may be full\n";
  std::quick_exit(static_cast<int>(replsim::ExitStatus::bad_input));
}

}  // namespace

int main(int argc, char** argv) {
  std::ios::sync_with_stdio(false);
  mi_option_enable(mi_option_large_os_pages);  // a long run spends a tenth of its time on page faults otherwise
  enlarge_stack();
  // So that a write fails, rather than ending the process with its work half done.
  for (const int number : {SIGPIPE, SIGXFSZ}) std::signal(number, SIG_IGN);
  const char* no_colour = std::getenv("NO_COLOR");
  const bool colours = no_colour == nullptr || *no_colour == '\0';
  const bool out_is_terminal = isatty(STDOUT_FILENO) != 0;
  const bool err_is_terminal = isatty(STDERR_FILENO) != 0;
  std::shared_ptr<const void> results;
  const int status = replsim::run_command_line(
      {argv + 1, argv + argc}, {std::cout, std::cerr, colours && out_is_terminal, colours && err_is_terminal,
                                err_is_terminal, &results, out_is_terminal && isatty(STDIN_FILENO) != 0});
  if (!std::cout.flush()) exit_for_lost_output();
  std::quick_exit(status);
}
