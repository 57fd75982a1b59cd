#pragma once

#include <memory>
#include <vector>

#include "model/exec/context.hpp"

/// A running statement is a stack of frames, not a stack of calls: a frame keeps its place in data, so the whole can be
/// stopped between steps and copied with the world.
namespace replsim {

class Frame;
using FramePtr = std::unique_ptr<Frame>;

class Frame {
 public:
  virtual ~Frame() = default;
  Frame& operator=(const Frame&) = delete;

  virtual FramePtr clone() const = 0;
  /// Gives another frame to run first, or null if it is done or has blocked the session.
  virtual FramePtr resume(Context& context) = 0;
  /// It or a frame above it failed. Returns whether it can be resumed; if not, it has cleaned up.
  virtual bool recover(Context& /*context*/, const Condition& /*error*/) { return false; }

  /// For a blocked frame, returns whether it has no state yet besides its plan. The read journal then describes all its
  /// progress, so a fingerprint of the server can cover the waiting statement.
  virtual bool is_at_start() const { return false; }

 protected:
  Frame() = default;
  Frame(const Frame&) = default;
};

template <typename Derived>
class CopyableFrame : public Frame {
 public:
  FramePtr clone() const override { return std::make_unique<Derived>(static_cast<const Derived&>(*this)); }
};

/// How far some work has got.
struct [[nodiscard]] Execution {
  enum class Status : std::uint8_t { done, blocked, failed };
  Status status = Status::done;
  Condition error;  // if it failed

  static Execution blocked() { return {Status::blocked}; }
  static Execution ended(std::optional<Condition> error) {
    return error ? Execution{Status::failed, std::move(*error)} : Execution{};
  }
  bool is_done() const { return status == Status::done; }
  bool is_blocked() const { return status == Status::blocked; }
  bool has_failed() const { return status == Status::failed; }
};

class FrameStack {
 public:
  FrameStack() = default;
  FrameStack(const FrameStack& other);
  FrameStack(FrameStack&&) noexcept = default;
  FrameStack& operator=(FrameStack other) noexcept;
  ~FrameStack() = default;

  bool empty() const { return frames_.empty(); }
  /// Whether it is just a statement, and a frame of that which is at its start.
  bool is_at_start() const { return frames_.size() == 2 && frames_.back()->is_at_start(); }
  void push(FramePtr frame) { frames_.push_back(std::move(frame)); }
  /// Runs until the stack is empty, or the session is blocked. It fails with an error that no frame recovered from.
  /// Before a Refusal passes on, the statement is undone as if it had been killed.
  Execution run(Context& context);

 private:
  bool unwind(Context& context, const Condition& error);
  void abandon(Context& context);

  std::vector<FramePtr> frames_;
};

}  // namespace replsim
