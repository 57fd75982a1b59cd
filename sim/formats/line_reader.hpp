#pragma once

#include <functional>
#include <span>
#include <vector>

#include "sim/io/input_file.hpp"

namespace replsim {

/// A longer line or statement is not held whole, so that memory stays bounded whatever a file holds.
inline constexpr std::size_t longest_statement = std::size_t{16} << 20U;

/// What a reader made of a line. Every reader must return one for every line, so none can be dropped in silence.
class [[nodiscard]] LineUse {
 public:
  /// It went into the answer.
  static constexpr LineUse read() { return LineUse(""); }
  /// It is known to be harmless, as a prompt or a banner is.
  static constexpr LineUse noise() { return LineUse(""); }
  /// The answer may depend on it. `why` must last until it has been accounted for.
  static constexpr LineUse unread(std::string_view why) { return LineUse(why); }

  /// Empty unless it is unread.
  std::string_view why_unread() const { return why_; }

 private:
  constexpr explicit LineUse(std::string_view why) : why_(why) {}

  std::string_view why_;
};

struct Line {
  std::string_view text;  // without its ending; cut to a little over `longest_statement`
  std::uint64_t number = 0;
  bool has_ending = true;
};

/// The lines of a file of any size, and the account of those that nobody read.
class LineReader {
 public:
  /// "-" is standard input. Throws Refusal.
  explicit LineReader(const std::string& path);

  const std::string& name() const { return file_.name(); }
  Place place_of(std::uint64_t line) const;
  /// The first megabyte or so, until the lines are read.
  std::string_view head() const { return std::string_view(buffer_).substr(start_); }

  /// Gives each line to `take` in turn. Its text lasts for that call.
  void read_each(const std::function<LineUse(const Line&)>& take);
  /// For a layout that cannot be read line by line. `take` gets all the lines, and a use for each, which is unread
  /// until it says otherwise. Refuses a file of more than `most_bytes`.
  void read_all(std::size_t most_bytes,
                const std::function<void(std::span<const std::string>, std::span<LineUse>)>& take);

  /// For a file that is not made of lines. Appends its next bytes, and returns false at their end.
  bool read_bytes(std::string& bytes);
  /// For a line whose use shows only once later ones have been read.
  void account_for(std::uint64_t line, LineUse use);
  const std::vector<UnreadLines>& unread() const { return unread_; }

  /// Told how many bytes of the stored file have been read so far.
  std::function<void(std::uint64_t bytes)> on_read;

 private:
  std::optional<Line> next();
  Line take_line(std::size_t size, bool has_ending);

  InputFile file_;
  std::string buffer_;
  std::size_t start_ = 0;
  std::uint64_t line_number_ = 0;
  std::vector<UnreadLines> unread_;
};

}  // namespace replsim
