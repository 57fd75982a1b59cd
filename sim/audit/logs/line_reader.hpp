#pragma once

#include <cstdint>
#include <fstream>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace replsim::audit {

/// A longer statement is listed as unknown, so that memory stays bounded whatever a log holds.
inline constexpr std::size_t longest_statement = std::size_t{16} << 20U;

/// The lines of a file of any size, without a byte order mark or line endings.
class LineReader {
 public:
  /// "-" is standard input. Throws Refusal if the file cannot be read, or is plainly not text.
  explicit LineReader(const std::string& path);

  const std::string& name() const { return name_; }
  /// The first part of the file, until a line has been taken.
  std::string_view head() const { return std::string_view(buffer_).substr(start_, end_ - start_); }
  /// The view lasts until the next call. A line comes cut to a little over `longest_statement`.
  std::optional<std::string_view> next();
  std::uint64_t line_number() const { return line_number_; }
  /// Whether the last line given had no line ending.
  bool is_unterminated() const { return is_unterminated_; }

  /// Told of each block's size.
  std::function<void(std::size_t bytes)> on_read;

 private:
  bool read_block();
  std::string_view take(std::size_t size, std::size_t ending);

  std::string name_;
  std::ifstream file_;
  std::istream& in_;
  std::string buffer_;
  std::size_t start_ = 0;
  std::size_t end_ = 0;
  std::uint64_t line_number_ = 0;
  bool is_unterminated_ = false;
};

}  // namespace replsim::audit
