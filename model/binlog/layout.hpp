#pragma once

#include "model/binlog/event.hpp"

/// A group as the events of a log file. Sizes are near a server's, not equal to them.
namespace replsim {

struct FileEvent {
  std::string_view type;
  std::string info;
  std::uint64_t bytes = 0;
};

/// As SHOW BINLOG EVENTS lists them.
std::vector<FileEvent> file_events(const Group& group);
/// The sum of their sizes.
std::uint64_t bytes_of(const Group& group);
/// Returns the bytes that the latest write added to the binlog cache: a Query event with its context events, or the
/// last row of a row event at its actual size. The first row also counts the Table_map event and the header.
std::uint64_t newest_bytes_of(const Event& event);
/// Of its statement's text, or of its rows.
std::uint64_t payload_bytes(const Event& event);
std::string_view type_of(const Rows& rows);

/// What the change adds to a row event. A server starts another event at binlog_row_event_max_size.
std::uint32_t packed_row_bytes(const TableSchema& table, const Rows::Images& images, const ImageColumns* columns);

}  // namespace replsim
