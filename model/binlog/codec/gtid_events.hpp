#pragma once

#include "model/binlog/codec/event_writer.hpp"
#include "model/binlog/event.hpp"

namespace replsim {

/// A group's place in its file's logical clock, which counts from 1.
struct GroupClock {
  std::uint64_t last_committed = 0;
  std::uint64_t sequence_number = 1;
};

/// Either flavour's. `rest_bytes` is the size of the group's other events.
void write_gtid_event(EventWriter& events, const Group& group, GroupClock clock, std::uint64_t rest_bytes);
void write_previous_gtids(EventWriter& events, EventHeader header, const GtidSet& gtids);
void write_gtid_list(EventWriter& events, EventHeader header, std::span<const DomainGtid> gtids);
/// From an XA statement that a server has worded, with X'...',X'...',N.
std::optional<sql::Xid> parse_logged_xid(std::string_view statement);
/// `length_bytes` is the size of each of its two lengths.
void write_xid(ByteWriter& out, const sql::Xid& xid, std::size_t length_bytes);

// These throw MalformedBytes.

/// Gives the group its id, its flags and any commit timestamps. Returns whether the event also stands for a BEGIN, as
/// MariaDB's may.
bool read_gtid_event(const EventHeader& header, std::string_view body, Group& group);
GtidSet read_previous_gtids(std::string_view body);
std::vector<DomainGtid> read_gtid_list(std::string_view body);
sql::Xid read_xid(ByteReader& in, std::size_t length_bytes);

}  // namespace replsim
