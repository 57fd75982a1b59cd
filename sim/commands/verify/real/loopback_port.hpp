#pragma once

namespace replsim::real {

/// A free port of 127.0.0.1. It stays bound, so that a replica never finds a stranger there while its source is down.
class LoopbackPort {
 public:
  LoopbackPort();
  LoopbackPort(const LoopbackPort&) = delete;
  LoopbackPort& operator=(const LoopbackPort&) = delete;
  ~LoopbackPort();

  int number() const { return number_; }

 private:
  int socket_;
  int number_ = 0;
};

}  // namespace replsim::real
