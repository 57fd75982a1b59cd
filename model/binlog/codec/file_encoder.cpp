#include "model/binlog/codec/file_encoder.hpp"

#include "model/binlog/codec/format_description.hpp"

namespace replsim {
namespace {

/// It names the oldest file that crash recovery needs.
void write_checkpoint(EventWriter& events, EventHeader header, const std::string& file_name) {
  const auto body = [&file_name](ByteWriter& out) {
    out.number(file_name.size(), 4);
    out.bytes(file_name);
  };
  header.type = EventType::binlog_checkpoint;
  events.write(header, body, [&file_name] { return file_name; });
}

}  // namespace

GroupPlace place_of(const Binlog& log, const LogFile& file, std::size_t index, const Group& group) {
  const std::size_t last_committed = std::max<std::size_t>(group.last_committed, file.first_group);
  return {log.offset_of(file, index), {last_committed - file.first_group, index + 1 - file.first_group}, index + 1};
}

std::uint64_t encode_header(const Binlog& log, const LogFile& file, EventWriter::Outputs outputs) {
  const LogFormat& format = file.author.format;
  if (outputs.bytes != nullptr) *outputs.bytes += log_magic;
  EventWriter events(format, log_magic.size(), outputs);
  const EventHeader header{.seconds = static_cast<std::uint32_t>(file.created / one_second),
                           .server_id = file.author.server_id};
  write_format_description(events, header, file.author.server_version, !file.follows_rotation);
  if (format.has_domain_gtids) {
    write_gtid_list(events, header, file.before.all());
    if (file.follows_rotation) write_checkpoint(events, header, log.name_of(file.number - 1));
    write_checkpoint(events, header, log.name_of(file.number));
  } else if (format.has_gtid_events) {
    write_previous_gtids(events, header, file.previous_gtids);
  }
  return log_magic.size() + events.size();
}

std::uint64_t encode_trailer(const Binlog& log, const LogFile& file, EventWriter::Outputs outputs) {
  const LogFile* next = log.find_file(file.number + 1);
  EventWriter events(file.author.format, log.offset_of(file, log.end_of(file)), outputs);
  const EventHeader header{file.has_stop_event ? EventType::stop : EventType::rotate,
                           static_cast<std::uint32_t>(file.last_written / one_second), file.author.server_id};
  if (file.has_stop_event) {
    events.write(
        header, [](ByteWriter&) {}, [] { return ""; });
  } else if (next != nullptr && next->follows_rotation) {
    const std::string name = log.name_of(next->number);
    const auto body = [&name](ByteWriter& out) {
      out.number(LogPosition::start, 8);
      out.bytes(name);
    };
    events.write(header, body, [&name] { return fmt::format("{};pos={}", name, LogPosition::start); });
  }
  return events.size();
}

std::uint64_t encode_file(const Binlog& log, const LogFile& file, EventWriter::Outputs outputs) {
  std::uint64_t size = encode_header(log, file, outputs);
  for (std::size_t at = file.first_group; at < log.end_of(file); ++at) {
    size += encode_group(*log.groups[at], place_of(log, file, at, *log.groups[at]), outputs);
    ensure(size == log.groups[at]->end_offset, "a group is encoded in the size that was worked out for it");
  }
  return size + encode_trailer(log, file, outputs);
}

}  // namespace replsim
