#pragma once

#include <filesystem>

#include "model/binlog/codec/log_decoder.hpp"
#include "reports/diagnostic.hpp"

namespace replsim {

/// Where a log stops being readable.
struct LogDamage {
  std::string file;
  std::uint64_t offset = 0;
  std::string why;

  std::string to_string() const { return fmt::format("{} is damaged at offset {}: {}", file, offset, why); }
};

/// Whether a file that starts so is a binary log or a relay log, encrypted or not.
bool is_binary_log(std::string_view head);
bool is_binary_log_file(const std::filesystem::path& path);
/// The log files in a folder, in the order of their numbers.
std::vector<std::filesystem::path> binary_logs_in(const std::filesystem::path& folder);
/// Its name without its folder or a .gz.
std::string log_name_of(const std::filesystem::path& path);

/// The groups of one binary log or relay log file of any size. It holds no more than an event's bytes at a time.
/// Every function throws PlacedRefusal for an encrypted log, or an event of an unknown type.
class BinlogReader {
 public:
  /// Appends the next part of a file's bytes, and returns false at their end.
  using ByteSource = std::function<bool(std::string&)>;

  /// The decoder may have read earlier files of the same log.
  BinlogReader(const std::filesystem::path& path, LogDecoder& decoder);
  BinlogReader(std::string name, ByteSource bytes, LogDecoder& decoder);

  /// Nothing at the end of the file, or where it is damaged.
  std::optional<LoggedGroup> next();
  /// Passes over all that comes before the group that starts there, without decoding it.
  void skip_to(std::uint64_t group_start);

  const std::optional<LogDamage>& damage() const { return damage_; }
  bool is_relay_log() const { return is_relay_log_; }
  std::uint64_t offset() const { return offset_; }
  /// Whether the last event that it has read is the Rotate or Stop event with which a server closes a file.
  bool is_closed() const { return last_type_ == EventType::rotate || last_type_ == EventType::stop; }

 private:
  /// Returns false if the file ends first.
  bool hold(std::size_t bytes);
  std::string_view held() const { return std::string_view(buffer_).substr(start_); }
  void pass(std::size_t bytes);
  /// Returns false at the end of the file, or where it is damaged.
  bool read_event(std::optional<LoggedGroup>& ended);

  std::string name_;
  ByteSource bytes_;
  LogDecoder& decoder_;
  std::string buffer_;
  std::size_t start_ = 0;
  std::uint64_t offset_ = 0;
  bool is_relay_log_ = false;
  EventType last_type_ = EventType::format_description;
  std::optional<LogDamage> damage_;
};

}  // namespace replsim
