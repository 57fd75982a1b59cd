#include "model/binlog/codec/gtid_events.hpp"

#include <bit>

namespace replsim {
namespace {

constexpr std::size_t uuid_bytes = 16;
constexpr std::uint8_t logical_clock_code = 2;
/// The top bit of a commit timestamp or a server version says that the original one follows.
constexpr std::uint64_t has_original_time = std::uint64_t{1} << 55U;
constexpr std::uint64_t tagged_set_mark = 1;

struct DomainFlag {
  static constexpr unsigned standalone = 0x1;
  static constexpr unsigned commit_id = 0x2;
  static constexpr unsigned transactional = 0x4;
  static constexpr unsigned allows_parallel = 0x8;
  static constexpr unsigned ddl = 0x20;
  static constexpr unsigned prepared_xa = 0x40;
  static constexpr unsigned completed_xa = 0x80;
};

/// The fields of a tagged GTID's event, each of which comes after its number.
enum class TaggedField : std::uint8_t {
  flags,
  uuid,
  number,
  tag,
  last_committed,
  sequence_number,
  commit_time,
  original_time,
  length,
  server_version
};

/// The integers of tagged GTIDs: the low bits of the first byte that are set count the bytes that follow.
void write_varlen(ByteWriter& out, std::uint64_t value) {
  const std::size_t size = std::max<std::size_t>((std::bit_width(value) + 6) / 7, 1);
  if (size <= 8) return out.number(value << size | ((1U << (size - 1)) - 1), size);
  out.byte(0xFF);
  out.number(value, 8);
}

std::uint64_t read_varlen(ByteReader& in) {
  const std::uint8_t first = in.byte();
  const auto more = static_cast<std::size_t>(std::countr_one(first));
  return more == 8 ? in.number() : (in.number(more) << 8U | first) >> (more + 1);
}

std::string_view tag_of(std::string_view source) {
  return source.substr(std::min(source.find(':'), source.size() - 1) + 1);
}

std::string packed_uuid(std::string_view source) {
  std::string digits(source.substr(0, source.find(':')));
  std::erase(digits, '-');
  std::string bytes = from_hex(digits).value_or("");
  bytes.resize(uuid_bytes);
  return bytes;
}

std::string source_from(std::string_view uuid, std::string_view tag) {
  if (!tag.empty() && !is_gtid_tag(tag)) malformed("a GTID has an impossible tag");
  std::string text;
  text.reserve(37 + tag.size());
  for (std::size_t at = 0; at < uuid.size(); ++at) {
    if (at >= 4 && at <= 10 && at % 2 == 0) text += '-';
    text += "0123456789abcdef"[static_cast<std::uint8_t>(uuid[at]) / 16];
    text += "0123456789abcdef"[static_cast<std::uint8_t>(uuid[at]) % 16];
  }
  return tag.empty() ? text : text + ':' + lower(tag);
}

std::int64_t checked_number(std::uint64_t number) {
  if (number == 0 || number >= std::numeric_limits<std::int64_t>::max()) malformed("a GTID has an impossible number");
  return static_cast<std::int64_t>(number);
}

bool may_have_statements(const Group& group) {
  return std::ranges::any_of(group.events, [](const Event& event) { return event.query() != nullptr; });
}
/// A group that has come from another server keeps the time at which it was first committed.
bool is_relayed(const Group& group) { return group.trail.from || group.trail.is_replayed; }

void write_plain_gtid(ByteWriter& out, const Group& group, GroupClock clock, std::uint64_t length) {
  const Gtid* gtid = group.gtid();
  out.byte(may_have_statements(group) ? 1 : 0);
  gtid == nullptr || out.only_counts() ? out.zeros(uuid_bytes) : out.bytes(packed_uuid(gtid->source));
  out.number(gtid != nullptr ? gtid->number : 0, 8);
  out.byte(logical_clock_code);
  out.number(clock.last_committed, 8);
  out.number(clock.sequence_number, 8);
  if (!group.format.has_commit_timestamps) return;
  out.number(static_cast<std::uint64_t>(group.time) | (is_relayed(group) ? has_original_time : 0), 7);
  if (is_relayed(group)) out.number(group.committed_at, 7);
  out.packed(length);
  out.number(group.format.server_version, 4);
}

void write_tagged_gtid(ByteWriter& out, const Group& group, GroupClock clock, std::uint64_t length) {
  constexpr std::uint64_t layout_version = 1;
  std::string bytes;
  ByteWriter fields(bytes);
  const auto field = [&fields](TaggedField which, std::uint64_t value) {
    write_varlen(fields, static_cast<std::uint64_t>(which));
    write_varlen(fields, value);
  };
  const Gtid& gtid = *group.gtid();
  field(TaggedField::flags, may_have_statements(group) ? 1 : 0);
  write_varlen(fields, static_cast<std::uint64_t>(TaggedField::uuid));
  for (const char byte : packed_uuid(gtid.source)) write_varlen(fields, static_cast<std::uint8_t>(byte));
  field(TaggedField::number, static_cast<std::uint64_t>(gtid.number) * 2);  // the lowest bit is the sign
  field(TaggedField::tag, tag_of(gtid.source).size());
  fields.bytes(tag_of(gtid.source));
  field(TaggedField::last_committed, clock.last_committed * 2);
  field(TaggedField::sequence_number, clock.sequence_number * 2);
  field(TaggedField::commit_time, static_cast<std::uint64_t>(group.time));
  if (is_relayed(group)) field(TaggedField::original_time, static_cast<std::uint64_t>(group.committed_at));
  field(TaggedField::length, length);
  field(TaggedField::server_version, group.format.server_version);
  write_varlen(out, layout_version);
  write_varlen(out, bytes.size() + (bytes.size() + 3 < 128 ? 3 : 4));
  write_varlen(out, 0);
  out.bytes(bytes);
}

void read_tagged_gtid(ByteReader in, Group& group) {
  for (int header = 0; header < 3; ++header) read_varlen(in);
  std::string uuid;
  std::string_view tag;
  std::uint64_t number = 0;
  for (TaggedField field{}; !in.empty() && (field = static_cast<TaggedField>(read_varlen(in))) < TaggedField::length;) {
    while (field == TaggedField::uuid && uuid.size() < uuid_bytes) uuid += static_cast<char>(read_varlen(in));
    const std::uint64_t value = field == TaggedField::uuid ? 0 : read_varlen(in);
    if (field == TaggedField::number) number = value / 2;
    if (field == TaggedField::tag) tag = in.take(value);
    if (field == TaggedField::commit_time || field == TaggedField::original_time)
      group.committed_at = static_cast<Microseconds>(value % has_original_time);
    if (field == TaggedField::commit_time) group.time = group.committed_at;
  }
  if (uuid.empty()) malformed("a GTID has no UUID");
  group.id = Gtid{source_from(uuid, tag), checked_number(number)};
}

void read_plain_gtid(ByteReader in, bool is_anonymous, Group& group) {
  constexpr std::size_t clock_bytes = 17;
  in.byte();
  const std::string_view uuid = in.take(uuid_bytes);
  const std::uint64_t number = in.number();
  if (!is_anonymous) group.id = Gtid{source_from(uuid, {}), checked_number(number)};
  if (in.rest().size() <= clock_bytes) return;
  in.take(clock_bytes);
  const std::uint64_t time = in.number(7);
  group.time = static_cast<Microseconds>(time % has_original_time);
  group.committed_at = static_cast<Microseconds>((time & has_original_time) != 0 ? in.number(7) : time);
}

/// Of the XA COMMIT or XA ROLLBACK that the group holds, if it holds one.
std::optional<sql::Xid> settled_xid(const Group& group) {
  const Query* query =
      group.ending == Group::Ending::none && !group.events.empty() ? group.events.front().query() : nullptr;
  return query != nullptr && query->text.view.starts_with("XA ") ? parse_logged_xid(query->text.view) : std::nullopt;
}

void write_domain_gtid(ByteWriter& out, const Group& group) {
  constexpr std::size_t least_bytes = 19;
  constexpr std::uint16_t only_the_log_takes_part = 0xFF01;
  const std::uint64_t start = out.size();
  const DomainGtid gtid = group.domain_gtid() != nullptr ? *group.domain_gtid() : DomainGtid{};
  const std::optional<sql::Xid> settled = settled_xid(group);
  const bool stands_alone = group.ending == Group::Ending::none;
  const bool is_prepared = group.ending == Group::Ending::prepare;
  const bool is_ddl = stands_alone && !settled;
  out.number(gtid.sequence, 8);
  out.number(gtid.domain, 4);
  out.byte((stands_alone ? DomainFlag::standalone : 0) |
           (is_ddl                   ? DomainFlag::ddl
            : group.is_transactional ? DomainFlag::transactional
                                     : 0) |
           (group.allows_parallel ? DomainFlag::allows_parallel : 0) | (is_prepared ? DomainFlag::prepared_xa : 0) |
           (settled ? DomainFlag::completed_xa : 0));
  if (is_prepared || settled) write_xid(out, settled ? *settled : *group.xid, 1);
  if (is_prepared) out.number(only_the_log_takes_part, 2);
  out.zeros(least_bytes - std::min<std::uint64_t>(out.size() - start, least_bytes));
}

bool read_domain_gtid(ByteReader in, std::uint32_t server_id, Group& group) {
  const std::uint64_t sequence = in.number();
  group.id = DomainGtid{in.number<std::uint32_t>(), server_id, sequence};
  const unsigned flags = in.byte();
  group.is_transactional = (flags & DomainFlag::transactional) != 0;
  group.allows_parallel = (flags & DomainFlag::allows_parallel) != 0;
  if ((flags & DomainFlag::commit_id) != 0) in.take(8);
  if ((flags & DomainFlag::prepared_xa) != 0) group.xid = std::make_shared<const sql::Xid>(read_xid(in, 1));
  return (flags & DomainFlag::standalone) == 0;
}

void write_gtid_set(ByteWriter& out, const GtidSet& gtids) {
  const std::vector<GtidRange> ranges = gtids.ranges();
  std::vector<std::span<const GtidRange>> by_source;
  for (auto first = ranges.begin(); first != ranges.end(); first += std::ssize(by_source.back()))
    by_source.emplace_back(first, std::find_if(first, ranges.end(),
                                               [first](const GtidRange& one) { return one.source != first->source; }));
  const bool has_tags = gtids.has_tags();
  out.number(has_tags ? tagged_set_mark << 56U | by_source.size() << 8U | tagged_set_mark : by_source.size(), 8);
  for (const std::span<const GtidRange> own : by_source) {
    out.bytes(packed_uuid(own.front().source));
    if (has_tags) {
      write_varlen(out, tag_of(own.front().source).size());
      out.bytes(tag_of(own.front().source));
    }
    out.number(own.size(), 8);
    for (const GtidRange& range : own) {
      out.number(range.first, 8);
      out.number(static_cast<std::uint64_t>(range.last) + 1, 8);
    }
  }
}

}  // namespace

void write_gtid_event(EventWriter& events, const Group& group, GroupClock clock, std::uint64_t rest_bytes) {
  EventHeader header{EventType::domain_gtid, static_cast<std::uint32_t>(group.began_at() / one_second),
                     group.server_id};
  if (group.format.has_domain_gtids) {
    header.flags = EventHeader::suppress_use;
    const auto info = [&group] {
      return (group.ending == Group::Ending::none ? "GTID " : group.opening().front() + " GTID ") + group.name();
    };
    return events.write(
        header, [&group](ByteWriter& out) { write_domain_gtid(out, group); }, info);
  }
  const Gtid* gtid = group.gtid();
  header.type = gtid == nullptr                ? EventType::anonymous_gtid
                : tag_of(gtid->source).empty() ? EventType::gtid
                                               : EventType::tagged_gtid;
  const auto write_body = header.type == EventType::tagged_gtid ? write_tagged_gtid : write_plain_gtid;
  // The transaction's length counts this event, whose size depends on that number.
  std::uint64_t length = 0;
  for (std::uint64_t whole = rest_bytes; group.format.has_commit_timestamps && std::exchange(length, whole) != whole;) {
    ByteWriter counter;
    write_body(counter, group, clock, length);
    whole = rest_bytes + EventHeader::bytes + counter.size() +
            (group.format.has_checksums ? EventHeader::checksum_bytes : 0);
  }
  events.write(
      header, [&](ByteWriter& out) { write_body(out, group, clock, length); },
      [&] { return fmt::format("SET @@SESSION.GTID_NEXT= '{}'", gtid != nullptr ? group.name() : "ANONYMOUS"); });
}

void write_previous_gtids(EventWriter& events, EventHeader header, const GtidSet& gtids) {
  header.type = EventType::previous_gtids;
  header.flags = EventHeader::ignorable;
  events.write(
      header, [&gtids](ByteWriter& out) { write_gtid_set(out, gtids); }, [&gtids] { return gtids.to_string(",\n"); });
}

void write_gtid_list(EventWriter& events, EventHeader header, std::span<const DomainGtid> gtids) {
  const auto body = [gtids](ByteWriter& out) {
    out.number(gtids.size(), 4);
    if (gtids.empty()) out.zeros(2);
    for (const DomainGtid& gtid : gtids) {
      out.number(gtid.domain, 4);
      out.number(gtid.server_id, 4);
      out.number(gtid.sequence, 8);
    }
  };
  const auto info = [gtids] {
    std::vector<std::string> names(gtids.size());
    std::ranges::transform(gtids, names.begin(), &DomainGtid::to_string);
    return '[' + join(names, ",") + ']';
  };
  header.type = EventType::gtid_list;
  events.write(header, body, info);
}

std::optional<sql::Xid> parse_logged_xid(std::string_view statement) {
  const std::vector<std::string_view> parts = split(statement, '\'');
  if (parts.size() != 5 || parts[4].empty()) return std::nullopt;
  return sql::Xid{from_hex(parts[1]).value_or(""), from_hex(parts[3]).value_or(""),
                  static_cast<std::uint64_t>(parse_integer(parts[4].substr(1)).value_or(1))};
}

void write_xid(ByteWriter& out, const sql::Xid& xid, std::size_t length_bytes) {
  out.number(xid.format, 4);
  out.number(xid.gtrid.size(), length_bytes);
  out.number(xid.bqual.size(), length_bytes);
  out.bytes(xid.gtrid);
  out.bytes(xid.bqual);
}

bool read_gtid_event(const EventHeader& header, std::string_view body, Group& group) {
  const ByteReader in(body);
  if (header.type == EventType::domain_gtid) return read_domain_gtid(in, header.server_id, group);
  header.type == EventType::tagged_gtid ? read_tagged_gtid(in, group)
                                        : read_plain_gtid(in, header.type == EventType::anonymous_gtid, group);
  return false;
}

GtidSet read_previous_gtids(std::string_view body) {
  GtidSet gtids;
  ByteReader in(body);
  const std::uint64_t head = in.empty() ? 0 : in.number();
  const bool has_tags = head >> 56U == tagged_set_mark;
  for (std::uint64_t sources = has_tags ? head << 8U >> 16U : head; sources > 0; --sources) {
    const std::string_view uuid = in.take(uuid_bytes);
    const std::string source = source_from(uuid, in.take(has_tags ? read_varlen(in) : 0));
    for (std::uint64_t ranges = in.number(); ranges > 0; --ranges) {
      const GtidRange range{source, checked_number(in.number()), checked_number(in.number() - 1)};
      if (range.first > range.last) malformed("a range of GTIDs ends before it starts");
      gtids.add(range);
    }
  }
  return gtids;
}

std::vector<DomainGtid> read_gtid_list(std::string_view body) {
  constexpr std::uint64_t first_flag = 1U << 28U;
  std::vector<DomainGtid> gtids;
  ByteReader in(body);
  for (std::uint64_t count = in.number(4) % first_flag; count > 0; --count)
    gtids.push_back({in.number<std::uint32_t>(), in.number<std::uint32_t>(), in.number()});
  return gtids;
}

sql::Xid read_xid(ByteReader& in, std::size_t length_bytes) {
  const std::uint64_t format = in.number(4);
  const std::uint64_t gtrid_bytes = in.number(length_bytes);
  const std::uint64_t bqual_bytes = in.number(length_bytes);
  return {std::string(in.take(gtrid_bytes)), std::string(in.take(bqual_bytes)), format};
}

}  // namespace replsim
