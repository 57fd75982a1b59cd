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

std::optional<Condition> FrameStack::run(Context& context) {
  while (!frames_.empty()) {
    try {
      if (FramePtr child = frames_.back()->resume(context)) {
        frames_.push_back(std::move(child));
      } else {
        frames_.pop_back();
      }
    } catch (const SqlError& error) {
      Condition shown = context.server.policy.shown(error.condition());
      if (!unwind(context, shown)) return shown;
    }
  }
  return std::nullopt;
}

}  // namespace replsim
