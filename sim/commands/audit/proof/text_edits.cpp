#include "sim/commands/audit/proof/text_edits.hpp"

#include <functional>

namespace replsim::audit {

bool TextEdits::covers(std::string_view part) const {
  return std::less_equal{}(text_.data(), part.data()) &&
         std::less_equal{}(part.data() + part.size(), text_.data() + text_.size());
}

std::string TextEdits::result() const {
  std::string edited;
  const char* done = text_.data();
  for (const auto& [position, edit] : edits_) {
    if (position < done) continue;
    edited.append(done, position).append(edit.text);
    done = position + edit.size;
  }
  return edited.append(done, text_.data() + text_.size());
}

}  // namespace replsim::audit
