#include "sim/commands/serve/client_socket.hpp"

namespace replsim::serve {

ClientSocket::ClientSocket(Tcp::socket socket, std::uint16_t client_port, LiveFleet& fleet, ServerId server)
    : socket_(std::move(socket)), session_(fleet, server, client_port, [this] { flush(); }) {
  Failure ignored;
  socket_.set_option(Tcp::no_delay(true), ignored);
  socket_.non_blocking(true, ignored);
}

void ClientSocket::tick() {
  if (is_closed() || is_broken_ || (is_writing_ && Clock::now() - blocked_since_ > bounds::time_to_read_answer))
    return close();
  session_.proceed();
}

void ClientSocket::close() {
  Failure ignored;
  socket_.close(ignored);
  session_.hang_up();
}

void ClientSocket::flush() {
  protocol::PacketWriter& out = session_.output();
  Failure failure;
  while (!is_writing_ && !is_closed() && !out.unsent().empty() && !failure)
    out.note_sent(socket_.write_some(boost::asio::buffer(out.unsent().data(), out.unsent().size()), failure));
  if (failure == boost::asio::error::would_block) {
    await_room();
  } else if (failure) {
    is_broken_ = true;
  } else if (session_.is_over() && out.unsent().empty()) {
    socket_.close(failure);
  }
  read();
}

void ClientSocket::await_room() {
  is_writing_ = true;
  blocked_since_ = Clock::now();
  socket_.async_wait(Tcp::socket::wait_write, [self = shared_from_this()](const Failure& failure) {
    self->is_writing_ = false;
    failure ? self->close() : self->session_.proceed();
  });
}

void ClientSocket::read() {
  if (is_reading_ || is_closed() || !session_.wants_input()) return;
  is_reading_ = true;
  socket_.async_read_some(boost::asio::buffer(buffer_),
                          [self = shared_from_this()](const Failure& failure, std::size_t size) {
                            if (failure) return self->close();
                            self->session_.receive({self->buffer_.data(), size});
                            self->is_reading_ = false;
                            self->read();
                          });
}

}  // namespace replsim::serve
