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
/// What the event's statement, or its last row, adds to a cache. This counts the values themselves.
std::uint64_t newest_bytes_of(const Event& event);
/// Of its statement's text, or of its rows.
std::uint64_t payload_bytes(const Event& event);
std::string_view type_of(const Rows& rows);

}  // namespace replsim
