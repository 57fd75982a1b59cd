#pragma once

#include <string_view>

namespace replsim::audit {

bool has_control_bytes(std::string_view text);

/// Follows SQL's quotes and comments from line to line.
class QuoteTracker {
 public:
  /// Reads up to the delimiter, if the line has one outside quotes and comments, and gives its position.
  std::size_t read(std::string_view line, std::string_view delimiter = {});
  bool is_open() const { return closer_ != 0; }
  bool has_met_sql() const { return has_met_sql_; }
  /// Whether, were the line read next, there would be control characters outside quotes, which no SQL has.
  bool would_meet_binary(std::string_view line) const;

 private:
  std::size_t skip_open(std::string_view line, std::size_t at);

  char closer_ = 0;  // the quote that is open, or '*' in a comment
  bool has_met_sql_ = false;
  bool has_met_binary_ = false;
};

}  // namespace replsim::audit
