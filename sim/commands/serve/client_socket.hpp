#pragma once

#include <array>

#include <boost/asio/ip/tcp.hpp>

#include "sim/commands/serve/client_session.hpp"

namespace replsim::serve {

using Tcp = boost::asio::ip::tcp;
using Failure = boost::system::error_code;

/// Moves the bytes of one session.
class ClientSocket : public std::enable_shared_from_this<ClientSocket> {
 public:
  ClientSocket(Tcp::socket socket, std::uint16_t client_port, LiveFleet& fleet, ServerId server);

  const ClientSession& session() const { return session_; }
  bool is_closed() const { return !socket_.is_open(); }

  /// Sends what it can without waiting. It may be called from inside the session, so it leaves hanging up to `tick`.
  void flush();
  void tick();
  void close();

 private:
  void await_room();
  void read();

  Tcp::socket socket_;
  ClientSession session_;
  std::array<char, 16384> buffer_{};
  bool is_reading_ = false;
  bool is_writing_ = false;
  bool is_broken_ = false;
  Clock::time_point blocked_since_;
};

}  // namespace replsim::serve
