#include "sim/protocol/binlog_dump.hpp"

#include "model/binlog/codec/file_encoder.hpp"
#include "model/binlog/codec/format_description.hpp"
#include "model/binlog/codec/gtid_events.hpp"
#include "model/exec/bound_expression.hpp"

namespace replsim::protocol {
namespace {

constexpr std::uint16_t non_blocking_flag = 0x1;
constexpr std::uint16_t annotations_flag = 0x2;
constexpr std::size_t end_position_offset = 13;

/// Replicas set it under its older name, its newer one, or both.
Value replica_wish(const Session& session, const std::string& name) {
  Value old = user_variable(session, name);
  if (!old.is_null()) return old;
  return user_variable(session, name.starts_with("master_") ? "source" + name.substr(6) : modern_spelling(name));
}

std::int64_t wished_number(const Session& session, const std::string& name) {
  return parse_integer(replica_wish(session, name).to_cell().value_or("")).value_or(0);
}

void renew_checksum(std::string& event) {
  const std::size_t covered = event.size() - EventHeader::checksum_bytes;
  ByteWriter(event).overwrite(covered, checksum_of(std::string_view(event).substr(0, covered)),
                              EventHeader::checksum_bytes);
}

/// The start of the transaction that the offset is in, or the offset itself if it is past the file's end.
std::uint64_t transaction_start(const Binlog& log, const LogFile& file, std::uint64_t offset) {
  std::size_t group = log.end_of(file);
  if (offset > log.offset_of(file, group) + encode_trailer(log, file)) return offset;
  while (group > file.first_group && log.offset_of(file, group) > offset) --group;
  return log.offset_of(file, group);
}

void check_is_event_start(const Binlog& log, const LogFile& file, std::size_t group, std::uint64_t offset) {
  std::uint64_t start = log.offset_of(file, group);
  if (offset <= start || group == log.end_of(file)) return;
  std::vector<FileEvent> events;
  encode_group(*log.groups[group], place_of(log, file, group, *log.groups[group]), {.list = &events});
  for (const FileEvent& event : events) {
    if ((start += event.bytes) == offset) return;
  }
  fail(ErrorCode::dump_failed, "Position {} of {} is not the start of an event", offset, log.name_of(file.number));
}

}  // namespace

BinlogDump::BinlogDump(Command command, ByteReader in, const Session& session, const Peer& source)
    : source_id_(source.server.globals.as<std::uint32_t>(Variable::server_id)),
      heartbeat_period_(wished_number(session, "master_heartbeat_period") / 1000),
      knows_checksums_(!replica_wish(session, "master_binlog_checksum").is_null()),
      has_checksums_(same_word(replica_wish(session, "master_binlog_checksum").to_cell().value_or(""), "CRC32")),
      knows_domain_gtids_(wished_number(session, "mariadb_slave_capability") >= 4),
      is_semi_sync_(wished_number(session, "rpl_semi_sync_slave") != 0),
      skips_marked_(session.settings.is_on(Variable::skip_replication)) {
  thread_ = start_dump_thread(read_request(command, in, session, source.binlog), source);
  check_is_event_start(source.binlog, *source.binlog.find_file(thread_.file), thread_.next_group, position_);
  stops_at_end_ |= server_id_ == 0;
}

DumpRequest BinlogDump::read_request(Command command, ByteReader in, const Session& session, const Binlog& log) {
  const bool by_set = command == Command::binlog_dump_gtid;
  std::uint64_t offset = by_set ? 0 : in.number(4);
  const auto flags = in.number<std::uint16_t>();
  stops_at_end_ = (flags & non_blocking_flag) != 0;
  wants_annotations_ = (flags & annotations_flag) != 0;
  server_id_ = in.number<std::uint32_t>();
  const LogName name = LogName::parse(by_set ? in.take(in.number(4)) : read_terminated(in));
  if (by_set) {
    in.number();  // a position, which the set makes needless
    GtidSet has = read_previous_gtids(in.empty() ? "" : in.take(in.number(4)));
    is_resuming_ = !has.empty();
    return has;
  }
  if (!user_variable(session, "slave_until_gtid").is_null()) not_modelled("a dump that ends at a GTID");
  if (const Value state = user_variable(session, "slave_connect_state"); !state.is_null()) {
    is_resuming_ = !state.to_string().empty();
    return DomainRequest{DomainPosition::parse(state.to_string()),
                         wished_number(session, "slave_gtid_strict_mode") != 0,
                         wished_number(session, "slave_gtid_ignore_duplicates") != 0};
  }
  position_ = offset = std::max(offset, LogPosition::start);
  const LogFile* file = name.base.empty() && !log.files.empty() ? &log.files.front() : log.find_file(name.number);
  return FileRequest{name.base, {name.number, file != nullptr ? transaction_start(log, *file, offset) : offset}};
}

void BinlogDump::send_event(std::string_view event, PacketWriter& packets) const {
  constexpr std::uint16_t needs_no_acknowledgement = 0x00EF;
  packets.write([&](ByteWriter& out) {
    out.byte(0);
    if (is_semi_sync_) out.number(needs_no_acknowledgement, 2);
    out.bytes(event);
  });
}

void BinlogDump::send_made_up(const EventHeader& header, std::string_view body, PacketWriter& packets) const {
  const std::size_t checksum_bytes = has_checksums_ ? EventHeader::checksum_bytes : 0;
  std::string event;
  ByteWriter out(event);
  out.number(header.seconds, 4);
  out.byte(header.type);
  out.number(header.server_id, 4);
  out.number(EventHeader::bytes + body.size() + checksum_bytes, 4);
  out.number(header.end_position, 4);
  out.number(header.flags, 2);
  out.bytes(body);
  out.zeros(checksum_bytes);
  if (has_checksums_) renew_checksum(event);
  send_event(event, packets);
}

void BinlogDump::send_events(std::string_view events, std::uint64_t offset, PacketWriter& packets) const {
  using enum EventType;
  for (ByteReader in(events); !in.empty();) {
    EventHeader header = EventHeader::read(in.rest());
    const std::string_view event = in.take(header.size);
    if ((offset += header.size) <= position_ || (header.type == annotate_rows && !wants_annotations_) ||
        (skips_marked_ && (header.flags & EventHeader::skip_replication) != 0))
      continue;
    if (knows_domain_gtids_ ||
        (header.type != domain_gtid && header.type != gtid_list && header.type != binlog_checkpoint)) {
      send_event(event, packets);
    } else if (Group group;
               header.type == domain_gtid && read_gtid_event(header, event.substr(EventHeader::bytes), group)) {
      // A reader that does not know MariaDB's GTID event gets the BEGIN that it stands for.
      constexpr std::size_t bytes_before_text = 14;
      header.type = query;
      send_made_up(header, std::string(bytes_before_text, '\0') + "BEGIN", packets);
    }
  }
}

void BinlogDump::send_opening(const Binlog& log, const LogFile& file, PacketWriter& packets) {
  constexpr std::size_t created_offset = EventHeader::bytes + 52;
  const LogFormat& format = file.author.format;
  if (format.has_checksums && !knows_checksums_)
    fail(ErrorCode::dump_failed, "The replica cannot handle the checksums that the source logs events with");
  std::string body;
  ByteWriter(body).number(position_, 8);
  send_made_up({.type = EventType::rotate, .server_id = source_id_, .flags = EventHeader::artificial},
               body + log.name_of(file.number), packets);
  has_checksums_ = format.has_checksums;

  std::string header;
  encode_header(log, file, {.bytes = &header});
  const std::string_view events = std::string_view(header).substr(log_magic.size());
  std::string description(events.substr(0, EventHeader::read(events).size));
  if (position_ > LogPosition::start) ByteWriter(description).overwrite(end_position_offset, 0, 4);
  if (position_ > LogPosition::start || std::exchange(is_resuming_, false))
    ByteWriter(description).overwrite(created_offset, 0, 4);
  if (format.knows_checksums) renew_checksum(description);
  send_event(description, packets);
  send_events(events.substr(description.size()), log_magic.size() + description.size(), packets);
  position_ = std::max(position_, file.header_bytes);
  is_file_open_ = true;
}

void BinlogDump::send_heartbeat(const Binlog& log, PacketWriter& packets) {
  send_made_up(
      {.type = EventType::heartbeat, .server_id = source_id_, .end_position = static_cast<std::uint32_t>(position_)},
      log.name_of(thread_.file), packets);
}

/// After transactions that were left out.
void BinlogDump::send_position(const Binlog& log, PacketWriter& packets) {
  if (!std::exchange(has_skipped_, false)) return;
  if (!log.find_file(thread_.file)->author.format.has_domain_gtids) return send_heartbeat(log, packets);
  constexpr std::size_t empty_list_bytes = 6;
  send_made_up({.type = EventType::gtid_list,
                .server_id = source_id_,
                .flags = EventHeader::artificial,
                .end_position = static_cast<std::uint32_t>(position_)},
               std::string(empty_list_bytes, '\0'), packets);
}

void BinlogDump::send_group(const Binlog& log, const LogFile& file, PacketWriter& packets) {
  const std::size_t index = thread_.next_group++;
  const Group& group = *log.groups[index];
  const bool is_had = group.domain_gtid() != nullptr
                          ? is_before_start(thread_, *group.domain_gtid(), log)
                          : group.gtid() != nullptr && thread_.unwanted.contains(*group.gtid());
  if (!is_had) {
    send_position(log, packets);
    std::string events;
    encode_group(group, place_of(log, file, index, group), {.bytes = &events});
    send_events(events, log.offset_of(file, index), packets);
  }
  has_skipped_ = is_had;
  position_ = group.end_offset;
}

bool BinlogDump::send_next(const Binlog& log, PacketWriter& packets) {
  const LogFile* file = thread_.resets == log.resets ? log.find_file(thread_.file) : nullptr;
  if (file == nullptr) fail(ErrorCode::dump_failed, "The log file that was being sent has been purged or reset");
  if (!is_file_open_) {
    send_opening(log, *file, packets);
  } else if (thread_.next_group < log.end_of(*file)) {
    send_group(log, *file, packets);
  } else {
    send_position(log, packets);
    if (file == &log.files.back()) return false;
    std::string trailer;
    encode_trailer(log, *file, {.bytes = &trailer});
    send_events(trailer, log.offset_of(*file, log.end_of(*file)), packets);
    thread_.next_group = log.find_file(++thread_.file)->first_group;
    position_ = LogPosition::start;
    is_file_open_ = false;
  }
  return true;
}

}  // namespace replsim::protocol
