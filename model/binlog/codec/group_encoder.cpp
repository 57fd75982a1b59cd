#include "model/binlog/codec/group_encoder.hpp"

#include "model/binlog/codec/compression.hpp"
#include "model/binlog/codec/query_events.hpp"
#include "model/binlog/codec/row_events.hpp"

namespace replsim {
namespace {

EventHeader header_for(const Group& group, EventType type) {
  return {type, static_cast<std::uint32_t>(group.began_at() / one_second), group.server_id};
}

void write_incident(EventWriter& events, const Group& group) {
  constexpr std::uint16_t lost_events = 1;
  constexpr std::string_view message = "error writing to the binary log";
  const auto body = [message](ByteWriter& out) {
    out.number(lost_events, 2);
    out.byte(message.size());
    out.bytes(message);
  };
  events.write(header_for(group, EventType::incident), body, [] { return "#1 (LOST_EVENTS)"; });
}

void write_ending(EventWriter& events, const Group& group, std::uint64_t xid) {
  using enum Group::Ending;
  if (group.xid) {
    const std::vector<std::string> closing = group.closing();
    write_marker(events, group, closing.front(), MarkerStatus::none);
    if (group.ending == rollback) return write_marker(events, group, closing.back(), MarkerStatus::none);
    const auto body = [&group](ByteWriter& out) {
      out.byte(group.ending == commit ? 1 : 0);
      write_xid(out, *group.xid, 4);
    };
    return events.write(header_for(group, EventType::xa_prepare), body, [&closing] { return closing.back(); });
  }
  if (group.ending == commit && group.has_xid_event)
    return events.write(
        header_for(group, EventType::xid), [xid](ByteWriter& out) { out.number(xid, 8); },
        [xid] { return fmt::format("COMMIT /* xid={} */", xid); });
  const bool ends_with_statement = !group.events.empty() && group.events.back().step == group.ended_at;
  write_marker(events, group, group.ending == commit ? "COMMIT" : "ROLLBACK",
               ends_with_statement ? MarkerStatus::last_statement : MarkerStatus::none);
}

/// Such an event has the annotation of the statement that it comes from.
bool is_sequence_change(const Event& event, StepId step) {
  return event.step == step && event.rows() != nullptr && event.rows()->table.source_definition().is_sequence;
}

/// All that follows the GTID event.
void write_content(EventWriter& events, const Group& group, std::uint64_t xid) {
  events.shared_flags = group.is_marked_for_skip ? EventHeader::skip_replication : 0;
  if (group.is_incident) return write_incident(events, group);
  const bool is_transaction = group.ending != Group::Ending::none;
  if (is_transaction && !group.format.has_domain_gtids)
    write_marker(events, group, group.xid ? group.opening().front() : "BEGIN", MarkerStatus::first_statement);
  for (auto event = group.events.begin(); event != group.events.end();) {
    const auto first = event++;
    while (first->rows() != nullptr && event != group.events.end() && event->rows() != nullptr &&
           !event->rows()->starts_statement)
      ++event;
    first->rows() != nullptr
        ? write_row_statement(events, header_for(group, EventType::table_map), {first, event},
                              first == group.events.begin() || !is_sequence_change(first[-1], first->step))
        : write_statement(events, group, *first->query(), xid);
  }
  if (is_transaction) write_ending(events, group, xid);
}

std::uint64_t encode_payload(const Group& group, const GroupPlace& place, EventWriter::Outputs outputs) {
  std::string inner_bytes;
  std::vector<FileEvent> inner_list;
  EventWriter inner(group.format, std::nullopt, {&inner_bytes, outputs.list != nullptr ? &inner_list : nullptr});
  write_content(inner, group, place.xid);
  const std::string body = compress_payload(inner_bytes, group.format.zstd_level);
  EventWriter events(group.format, place.position, outputs);
  write_gtid_event(events, group, place.clock,
                   EventHeader::bytes + body.size() + (group.format.has_checksums ? EventHeader::checksum_bytes : 0));
  events.write(
      header_for(group, EventType::transaction_payload), [&body](ByteWriter& out) { out.bytes(body); },
      [&inner_bytes] { return fmt::format("compression='ZSTD', decompressed_size={} bytes", inner_bytes.size()); });
  if (outputs.list != nullptr) std::ranges::move(inner_list, std::back_inserter(*outputs.list));
  return events.size();
}

}  // namespace

std::uint64_t encode_group(const Group& group, const GroupPlace& place, EventWriter::Outputs outputs) {
  const LogFormat& format = group.format;
  if (format.zstd_level > 0) return encode_payload(group, place, outputs);
  EventWriter content(format, place.position, {});
  write_content(content, group, place.xid);
  EventWriter events(format, place.position, outputs);
  events.shared_flags = content.shared_flags;
  if (format.has_gtid_events && !(group.is_incident && format.has_domain_gtids))
    write_gtid_event(events, group, place.clock, content.size());
  if (outputs.bytes == nullptr && outputs.list == nullptr) return events.size() + content.size();
  write_content(events, group, place.xid);
  return events.size();
}

std::vector<FileEvent> file_events(const Group& group) {
  std::vector<FileEvent> events;
  encode_group(group, {}, {.list = &events});
  return events;
}

std::uint64_t newest_cached_bytes(const Event& event, LogFormat format) {
  const Rows* rows = event.rows();
  if (rows != nullptr && rows->rows.size() > 1)
    return packed_row_bytes(rows->table, rows->rows.back(), rows->columns.get(), format);
  format.has_checksums = false;
  EventWriter events(format, std::nullopt, {});
  rows != nullptr ? write_row_statement(events, {}, {&event, 1}, true) : write_statement(events, {}, *event.query(), 0);
  if (rows == nullptr || rows->starts_statement) return events.size();
  EventWriter map(format, std::nullopt, {});
  write_table_map(map, {}, rows->table, 0);
  return events.size() - map.size();
}

std::uint64_t payload_bytes(const Event& event) {
  return event.query() != nullptr ? event.query()->text.view.size() : event.rows()->row_bytes;
}

bool has_compressed_events(const Group& group) {
  return group.format.compresses_from > 0 && std::ranges::any_of(group.events, [&group](const Event& event) {
           return event.rows() != nullptr ? is_compressed(*event.rows(), group.format)
                                          : is_compressed(payload_bytes(event), group.format);
         });
}

}  // namespace replsim
