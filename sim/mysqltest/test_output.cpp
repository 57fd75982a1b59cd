#include "sim/mysqltest/test_output.hpp"

#include "model/base/error.hpp"
#include "sim/mysqltest/limits.hpp"

namespace replsim::mysqltest {

void TestOutput::add(OutputPiece::Kind kind, std::string_view shown, std::string_view compared) {
  if (text_.size() + shown.size() > largest_value) past_limit("bytes of a test's output", largest_value);
  if (!shown.empty() || kind == OutputPiece::Kind::lines) text_.append(shown).push_back('\n');
  pieces_.push_back({kind, std::string(compared), script_, command_});
}

void TestOutput::add_uncompared(std::string_view shown, std::string what) {
  add(OutputPiece::Kind::unknown, shown, {});
  note_uncompared(std::move(what));
}

}  // namespace replsim::mysqltest
