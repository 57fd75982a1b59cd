#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace replsim::real {

/// Real servers did not carry a scenario through, so there is nothing to compare.
class RealRunFailure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Answer {
  using Cells = std::vector<std::optional<std::string>>;

  int error = 0;
  std::string message;
  std::uint64_t affected = 0;
  bool has_warnings = false;
  std::vector<std::string> columns;  // none unless it has a result set
  std::vector<Cells> rows;

  /// NULL, and a row or column that is not there, read as empty.
  std::string cell(std::size_t row, std::size_t column) const;
  std::string cell(std::size_t row, std::string_view column) const;
};

/// A client's connection as root, over a socket file and never over a network.
class Connection {
 public:
  Connection() = default;
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  virtual ~Connection() = default;

  virtual std::uint64_t id() const = 0;
  /// Of several results, as a CALL gives, it has the first set of rows and the last status.
  virtual Answer execute(std::string_view sql) = 0;
  /// Throws Failure for an error.
  Answer query(std::string_view sql);
};

// These two are in sim/commands/verify/connector/, from which the build takes one file.

/// Throws Refusal unless connections can be made.
void require_connector();
/// Null if no server answers. With a timeout in seconds, a statement that takes longer loses the connection.
std::unique_ptr<Connection> connect_to(const std::filesystem::path& socket, unsigned timeout = 0);

}  // namespace replsim::real
