#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace replsim {

/// A line between results that names a server.
struct Label {
  /// In the order in which several may introduce one server's output.
  enum class Kind : std::uint8_t { heading, remote_shell, client, prompt };

  std::string name;
  Kind kind = Kind::heading;
  std::size_t level = 0;  // of a Markdown heading

  /// Whether `next`, with no result between them, only says more about the same output.
  bool introduces(const Label& next) const {
    return next.name == name || next.kind > kind || (level > 0 && next.level > level);
  }
};

/// As in `== db1 ==`, `# db1`, `db1:`, `mysql -h db1`, `ssh db1` or `root@db1 [(none)]>`.
std::optional<Label> label_in(std::string_view line);

}  // namespace replsim
