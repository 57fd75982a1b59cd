#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "sim/io/placed_refusal.hpp"

struct gzFile_s;
struct UConverter;

namespace replsim {

/// The one way in which a command reads a file. It gives UTF-8 text: gzip is unpacked, and a byte order mark names the
/// encoding and is dropped. Without a mark the bytes pass unchanged.
class InputFile {
 public:
  /// An input is guarded against the command's outputs. A stored file, such as a baseline, is one of those outputs.
  enum class Role : std::uint8_t { input, stored };

  /// "-" is standard input. Throws Refusal, which blames `near` if the file cannot be opened.
  explicit InputFile(const std::filesystem::path& path, std::string_view near = {}, Role role = Role::input);

  /// Appends the next part of the text, and returns false at its end. Throws Refusal.
  bool read_more(std::string& text);
  /// Counts the bytes as they are stored, for a progress bar.
  std::uint64_t bytes_read() const;
  const std::string& name() const { return name_; }

 private:
  [[noreturn]] void refuse(const std::string& cause, std::string hint = {}) const;
  std::size_t append_bytes(std::string& bytes);
  void take_byte_order_mark(std::string& bytes);
  void append_converted(std::string_view bytes, std::string& text);

  std::string name_;
  std::string_view near_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::unique_ptr<UConverter, void (*)(UConverter*)> converter_;  // null unless the text is UTF-16 or UTF-32
  std::u16string unconverted_;                                    // half of a surrogate pair
  bool has_started_ = false;
};

/// What messages call that path.
inline std::string input_name(const std::string& path) { return path == "-" ? "stdin" : path; }

inline constexpr std::size_t largest_text = std::size_t{1} << 30U;

/// The whole of an input. Throws Refusal, blaming `near`.
std::string read_text(const std::filesystem::path& path, std::string_view near = {},
                      std::size_t most_bytes = largest_text);
/// The whole of a file that the command may go on to replace.
std::string read_stored_text(const std::filesystem::path& path);

/// The file that one file names as `included`: the first that exists of the one beside it and the one in the working
/// folder, or else the first.
std::filesystem::path resolve_include(const std::filesystem::path& includer, const std::filesystem::path& included);

}  // namespace replsim
