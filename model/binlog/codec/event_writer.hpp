#pragma once

#include <optional>
#include <vector>

#include "model/base/bytes.hpp"
#include "model/binlog/log_format.hpp"

/// What all the events of a log file have in common.
namespace replsim {

enum class EventType : std::uint8_t {
  query = 2,
  stop,
  rotate,
  intvar,
  append_block = 9,
  delete_file = 11,
  rand = 13,
  user_var,
  format_description,
  xid,
  begin_load_query,
  execute_load_query,
  table_map,
  write_rows_v1 = 23,
  update_rows_v1,
  delete_rows_v1,
  incident,
  heartbeat,
  ignorable,
  rows_query,
  write_rows,
  update_rows,
  delete_rows,
  gtid,
  anonymous_gtid,
  previous_gtids,
  transaction_context,
  view_change,
  xa_prepare,
  partial_update_rows,
  transaction_payload,
  heartbeat_v2,
  tagged_gtid,
  // MariaDB's
  annotate_rows = 160,
  binlog_checkpoint,
  domain_gtid,
  gtid_list,
  start_encryption,
  query_compressed,
  write_rows_compressed_v1,
  update_rows_compressed_v1,
  delete_rows_compressed_v1,
  write_rows_compressed,
  update_rows_compressed,
  delete_rows_compressed,
};

/// As SHOW BINLOG EVENTS has it.
std::string_view name_of(EventType type);

struct EventHeader {
  static constexpr std::size_t bytes = 19;
  static constexpr std::size_t checksum_bytes = 4;
  // Its flags.
  static constexpr std::uint16_t in_use = 0x1;
  static constexpr std::uint16_t thread_specific = 0x4;
  static constexpr std::uint16_t suppress_use = 0x8;
  static constexpr std::uint16_t artificial = 0x20;
  static constexpr std::uint16_t relay_log = 0x40;
  static constexpr std::uint16_t ignorable = 0x80;
  static constexpr std::uint16_t skip_replication = 0x8000;

  /// Throws MalformedBytes.
  static EventHeader read(std::string_view event);

  EventType type = EventType::query;
  std::uint32_t seconds = 0;  // since 1970
  std::uint32_t server_id = 0;
  std::uint16_t flags = 0;
  std::uint32_t size = 0;
  std::uint32_t end_position = 0;  // in the log that it was first written to; it wraps at 4 GB
};

std::uint32_t checksum_of(std::string_view bytes);

/// A row of SHOW BINLOG EVENTS.
struct FileEvent {
  EventType type = EventType::query;
  std::uint32_t server_id = 0;
  std::uint64_t bytes = 0;  // 0 for one inside a Transaction_payload event
  std::string info;
};

/// Gives events their headers and checksums. Without a string to write to, it only adds up their sizes.
class EventWriter {
 public:
  /// Where the events go, beside being counted.
  struct Outputs {
    std::string* bytes = nullptr;
    std::vector<FileEvent>* list = nullptr;
  };

  /// `position` is that of the first event in its file. Events in a payload have none.
  EventWriter(const LogFormat& own_format, std::optional<std::uint64_t> position, Outputs outputs)
      : format(own_format),
        out_(outputs.bytes != nullptr ? ByteWriter(*outputs.bytes) : ByteWriter()),
        list_(outputs.list),
        start_(out_.size()),
        position_(position) {}

  /// `body` takes a ByteWriter. `info` gives the text that SHOW BINLOG EVENTS has, and is seldom called.
  template <typename Body, typename Info>
  void write(const EventHeader& header, Body body, Info info) {
    const std::uint64_t start = out_.size();
    out_.zeros(EventHeader::bytes);
    body(out_);
    const bool has_checksum =
        header.type == EventType::format_description ? format.knows_checksums : format.has_checksums && position_;
    out_.zeros(has_checksum ? EventHeader::checksum_bytes : 0);
    if (!out_.only_counts()) seal(header, start, has_checksum);
    if (list_ != nullptr)
      list_->push_back({header.type, header.server_id, position_ ? out_.size() - start : 0, info()});
  }

  std::uint64_t size() const { return out_.size() - start_; }
  std::vector<FileEvent>* list() const { return list_; }

  const LogFormat& format;
  std::uint16_t shared_flags = 0;  // that every event gets

 private:
  void seal(const EventHeader& header, std::uint64_t start, bool has_checksum);

  ByteWriter out_;
  std::vector<FileEvent>* list_;
  std::uint64_t start_;
  std::optional<std::uint64_t> position_;
};

}  // namespace replsim
