#include "sim/commands/verify/real/loopback_port.hpp"

#include <cerrno>
#include <cstring>

#include <arpa/inet.h>
#include <unistd.h>

#include "model/base/error.hpp"

namespace replsim::real {

LoopbackPort::LoopbackPort() : socket_(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  const int yes = 1;
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  auto* const generic = reinterpret_cast<sockaddr*>(&address);
  if (bind(socket_, generic, size) != 0 || getsockname(socket_, generic, &size) != 0 ||
      setsockopt(socket_, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) != 0)
    throw Refusal(fmt::format("cannot get a port on 127.0.0.1: {}", std::strerror(errno)));
  number_ = ntohs(address.sin_port);
}

LoopbackPort::~LoopbackPort() { close(socket_); }

}  // namespace replsim::real
