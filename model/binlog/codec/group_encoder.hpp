#pragma once

#include "model/binlog/codec/gtid_events.hpp"

namespace replsim {

struct GroupPlace {
  std::uint64_t position = 0;
  GroupClock clock;
  std::uint64_t xid = 1;  // that its transaction has in the engine
};

/// Encodes the group's events as its format says, and returns their size. Without outputs it only adds up sizes, unless
/// something is compressed.
std::uint64_t encode_group(const Group& group, const GroupPlace& place, EventWriter::Outputs outputs = {});
/// As SHOW BINLOG EVENTS lists them.
std::vector<FileEvent> file_events(const Group& group);
/// What the latest write added to a binlog cache, where events have no checksums: a statement with its context, or the
/// last row of a row event. A first row also counts the event's header, and what comes before that.
std::uint64_t newest_cached_bytes(const Event& event, LogFormat format);
/// Of its statement's text, or of its rows.
std::uint64_t payload_bytes(const Event& event);
bool has_compressed_events(const Group& group);

}  // namespace replsim
