#include "reports/json_text.hpp"

#include "reports/text_layout.hpp"

namespace replsim {

std::string dump(const Json& value) {
  const auto dumped = [&value](bool is_ascii_only) {
    return value.dump(-1, ' ', is_ascii_only, Json::error_handler_t::replace);
  };
  std::string text = dumped(false);
  // The library escapes the controls below the space by itself, and the others only with all that is not ASCII.
  const bool may_have_others = text.find_first_of("\x7F\xC2\xE2") != std::string::npos;
  return may_have_others && printable(text) != text ? dumped(true) : text;
}

}  // namespace replsim
