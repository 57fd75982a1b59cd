#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

/// What the mysql client acts on itself, and what it prints, in a script or a pasted session.
namespace replsim {

struct ClientCommand {
  enum class Kind : std::uint8_t {
    delimiter,
    use,
    source,
    exit,
    without_effect,  // such as `tee`, or a warning that mysqldump printed into its own output
    not_modelled,    // such as `system` or `connect`
    failed_dump,     // mysqldump's error, so that the rest of the dump is missing
  };

  Kind kind = Kind::without_effect;
  std::string_view name;
  std::string_view argument;
  std::size_t size = 0;  // with its delimiter, if it has one
};

/// `line` starts where a statement could, and runs to the end of its line.
std::optional<ClientCommand> client_command_in(std::string_view line, std::string_view delimiter);

/// Follows a session that was pasted from the mysql client, line by line.
class ClientNoise {
 public:
  /// How much of the start of the next line is a prompt or output.
  std::size_t size_in(std::string_view line);
  bool is_in_session() const { return in_session_; }

 private:
  bool in_session_ = false;
  bool in_vertical_output_ = false;
};

/// The size of "mysql>" or "MariaDB [test]>" at the start of the line, or zero.
std::size_t client_prompt_size(std::string_view line);
/// Such as "mysql: [Warning] Using a password on the command line interface can be insecure."
bool is_client_warning(std::string_view line);
/// A line of the greeting with which the client opens a session.
bool is_client_greeting(std::string_view line);

/// Whether the text opens with that word, in any letter case, and then a space.
bool starts_with_word(std::string_view text, std::string_view word);

}  // namespace replsim
