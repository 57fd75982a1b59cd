#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "model/base/bytes.hpp"
#include "model/base/error.hpp"

/// The framing of the MySQL client protocol. Nothing in this folder touches a socket.
namespace replsim::protocol {

/// The capability flags that the server acts on.
struct Capability {
  static constexpr std::uint32_t is_mysql = 0x1;  // MariaDB leaves it out
  static constexpr std::uint32_t found_rows = 0x2;
  static constexpr std::uint32_t long_flag = 0x4;
  static constexpr std::uint32_t connect_with_database = 0x8;
  static constexpr std::uint32_t local_files = 0x80;
  static constexpr std::uint32_t protocol_41 = 0x200;
  static constexpr std::uint32_t tls = 0x800;
  static constexpr std::uint32_t transactions = 0x2000;
  static constexpr std::uint32_t secure_connection = 0x8000;
  static constexpr std::uint32_t multi_statements = 0x10000;
  static constexpr std::uint32_t multi_results = 0x20000;
  static constexpr std::uint32_t prepared_multi_results = 0x40000;
  static constexpr std::uint32_t plugin_auth = 0x80000;
  static constexpr std::uint32_t long_auth_data = 0x200000;
};

struct ServerStatus {
  static constexpr std::uint16_t in_transaction = 0x1;
  static constexpr std::uint16_t autocommit = 0x2;
  static constexpr std::uint16_t more_results = 0x8;
  static constexpr std::uint16_t no_backslash_escapes = 0x200;
};

enum class Command : std::uint8_t {
  quit = 1,
  init_database,
  query,
  field_list,
  refresh = 7,
  shutdown,
  statistics,
  process_info,
  process_kill = 12,
  ping = 14,
  change_user = 17,
  binlog_dump,
  register_replica = 21,
  prepare,
  execute,
  send_long_data,
  close_statement,
  reset_statement,
  set_option,
  fetch,
  binlog_dump_gtid = 30,
  reset_connection,
};

/// Cuts the bytes that a client sends into packets, and joins those that were split for their size.
class PacketReader {
 public:
  void add(std::string_view bytes);
  std::size_t buffered() const { return bytes_.size() - at_ + joined_.size(); }

  /// The next whole payload, if it has come. `sequence` is the number that its first packet must have, and is moved on.
  /// Throws SqlError as soon as a header shows that a packet is out of order, or that the payload is past the limit.
  std::optional<std::string> next(std::uint8_t& sequence, std::size_t limit);

 private:
  std::string bytes_;
  std::size_t at_ = 0;
  std::string joined_;
};

/// What ends an answer that is no error.
struct Ending {
  std::uint16_t status = 0;
  std::uint16_t warnings = 0;
  std::uint64_t affected = 0;
  std::uint64_t insert_id = 0;
  std::string info;
};

/// Numbers packets, and keeps their bytes until they have been sent.
class PacketWriter {
 public:
  /// `fill` writes the payload to a ByteWriter.
  template <typename Fill>
  void write(Fill fill) {
    const std::size_t start = bytes_.size();
    ByteWriter out(bytes_);
    out.zeros(4);
    fill(out);
    seal(start);
  }
  void write_ok(const Ending& ending);
  void write_eof(const Ending& ending);
  void write_error(const Condition& error);

  std::string_view unsent() const { return std::string_view(bytes_).substr(sent_); }
  void note_sent(std::size_t count);

  std::uint8_t sequence = 0;

 private:
  void seal(std::size_t start);

  std::string bytes_;
  std::size_t sent_ = 0;
};

void write_counted(ByteWriter& out, std::string_view text);
void write_terminated(ByteWriter& out, std::string_view text);
/// Up to a zero byte, or to the end.
std::string_view read_terminated(ByteReader& in);

}  // namespace replsim::protocol
