#include "model/exec/frame.hpp"

namespace replsim {

FrameStack::FrameStack(const FrameStack& other) {
  for (const FramePtr& frame : other.frames_) frames_.push_back(frame->clone());
}

FrameStack& FrameStack::operator=(FrameStack other) noexcept {
  frames_ = std::move(other.frames_);
  return *this;
}

bool FrameStack::unwind(Context& context, const Condition& error) {
  while (!frames_.empty() && !frames_.back()->recover(context, error)) frames_.pop_back();
  return !frames_.empty();
}

void FrameStack::abandon(Context& context) {
  context.session.running.wait = WaitReason::none;
  context.store().locks.interrupt(context.session.id, Interruption::none);
  const std::vector<FramePtr> frames = std::exchange(frames_, {});
  for (auto frame = frames.rbegin(); frame != frames.rend(); ++frame)
    (*frame)->recover(context, {ErrorCode::interrupted, "Query execution was interrupted"});
}

Execution FrameStack::run(Context& context) {
  while (!frames_.empty()) {
    try {
      FramePtr child = frames_.back()->resume(context);
      if (context.is_blocked()) return Execution::blocked();
      if (child) {
        frames_.push_back(std::move(child));
      } else {
        frames_.pop_back();
      }
    } catch (const SqlError& error) {
      ensure(!context.is_blocked(), "a statement that is blocked does not fail");
      Condition shown = context.server.policy.shown(error.condition());
      if (!unwind(context, shown)) return Execution::ended(std::move(shown));
    } catch (const Refusal&) {
      abandon(context);
      throw;
    }
  }
  return {};
}

}  // namespace replsim
