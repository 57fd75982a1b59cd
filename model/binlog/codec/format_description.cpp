#include "model/binlog/codec/format_description.hpp"

#include <array>

#include "model/base/error.hpp"
#include "model/base/text.hpp"

namespace replsim {
namespace {

constexpr std::size_t version_bytes = 50;
constexpr std::uint16_t binlog_version = 4;

/// The size of the fixed part of each type's body.
std::size_t post_header_bytes(std::size_t type, const LogFormat& format) {
  constexpr auto mysql =
      std::to_array<std::uint8_t>({0, 56, 13, 0, 8, 0, 18, 0, 4, 4,  4,  4,  18, 0,  0, 0,  0,  4, 26, 8, 0,
                                   0, 0,  8,  8, 8, 2, 0,  0, 0, 10, 10, 10, 42, 42, 0, 18, 52, 0, 10, 40});
  constexpr auto mariadb = std::to_array<std::uint8_t>({0, 4, 19, 4, 0, 13, 8, 8, 8, 10, 10, 10});
  constexpr auto first_of_mariadb = static_cast<std::size_t>(EventType::annotate_rows);
  if (static_cast<EventType>(type) == EventType::format_description) return 7 + version_bytes + format.event_types;
  if (type >= first_of_mariadb) return type - first_of_mariadb < mariadb.size() ? mariadb[type - first_of_mariadb] : 0;
  return type < mysql.size() && !(format.has_domain_gtids && static_cast<EventType>(type) >= EventType::gtid)
             ? mysql[type]
             : 0;
}

std::uint32_t number_of_version(std::string_view version) {
  std::uint32_t number = 0;
  const std::vector<std::string_view> parts = split(version.substr(0, version.find_first_not_of("0123456789.")), '.');
  if (parts.size() < 3) malformed("the first event names no server version");
  for (const std::string_view part : std::span(parts).first(3))
    number =
        number * 100 + static_cast<std::uint32_t>(std::clamp<std::int64_t>(parse_integer(part).value_or(0), 0, 99));
  return number;
}

/// The server sets the flag in_use and clears it again without changing the checksum.
void check_description_checksum(std::string event) {
  const std::size_t covered = event.size() - EventHeader::checksum_bytes;
  event[EventHeader::bytes - 2] &= static_cast<char>(~EventHeader::in_use);
  if (checksum_of(std::string_view(event).substr(0, covered)) !=
      ByteReader(std::string_view(event).substr(covered)).number(EventHeader::checksum_bytes))
    malformed("an event does not match its checksum");
}

}  // namespace

FormatDescription FormatDescription::read(std::string_view event) {
  const EventHeader header = EventHeader::read(event);
  ByteReader in(event.substr(EventHeader::bytes));
  if (in.number(2) != binlog_version) not_modelled("a binary log from before MySQL 5.0");
  const std::string_view version = in.take(version_bytes);
  FormatDescription description{.server_version = std::string(version.substr(0, version.find('\0'))),
                                .server_id = header.server_id,
                                .is_relay_log = (header.flags & EventHeader::relay_log) != 0,
                                .follows_start = in.number(4) != 0};
  if (in.byte() != EventHeader::bytes) not_modelled("a binary log whose events have longer headers");
  LogFormat& format = description.format;
  format.server_version = number_of_version(description.server_version);
  format.has_domain_gtids = lower(description.server_version).find("maria") != std::string::npos;
  format.knows_checksums = format.server_version >= (format.has_domain_gtids ? 50'300 : 50'601);
  const std::string_view lengths =
      in.take(in.rest().size() - (format.knows_checksums ? 1 + EventHeader::checksum_bytes : 0));
  const auto describes = [lengths](EventType type) { return lengths.size() >= static_cast<std::size_t>(type); };
  format.event_types = static_cast<std::uint8_t>(lengths.size());
  format.has_checksums = format.knows_checksums && in.byte() == 1;
  format.has_gtid_events = describes(EventType::gtid);
  format.has_old_row_events = format.has_domain_gtids || !describes(EventType::write_rows);
  format.has_commit_timestamps = !format.has_domain_gtids && describes(EventType::partial_update_rows);
  if (format.has_checksums) check_description_checksum(std::string(event));
  if (describes(EventType::table_map) && lengths[static_cast<std::size_t>(EventType::table_map) - 1] == 6)
    not_modelled("a binary log from before MySQL 5.1.16");
  return description;
}

void write_format_description(EventWriter& events, EventHeader header, std::string_view server_version,
                              bool follows_start) {
  const LogFormat& format = events.format;
  server_version = server_version.substr(0, version_bytes - 1);
  const auto body = [&](ByteWriter& out) {
    out.number(binlog_version, 2);
    out.bytes(server_version);
    out.zeros(version_bytes - server_version.size());
    out.number(follows_start ? header.seconds : 0, 4);
    out.byte(EventHeader::bytes);
    for (std::size_t type = 1; type <= format.event_types; ++type) out.byte(post_header_bytes(type, format));
    if (format.knows_checksums) out.byte(format.has_checksums ? 1 : 0);
  };
  header.type = EventType::format_description;
  events.write(header, body, [server_version] {
    return fmt::format("Server ver: {}, Binlog ver: {}", server_version, binlog_version);
  });
}

}  // namespace replsim
