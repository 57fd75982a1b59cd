#include "sim/commands/verify/decoded_log.hpp"

#include "model/binlog/codec/compression.hpp"
#include "model/binlog/codec/query_events.hpp"
#include "reports/event_text.hpp"
#include "sim/formats/binlog_reader.hpp"

namespace replsim {
namespace {

void add_lengths(std::string_view events, std::size_t checksum_bytes, Json& lengths) {
  std::ptrdiff_t maps = 0;
  for (ByteReader in(events); !in.empty();) {
    const EventHeader header = EventHeader::read(in.rest());
    const std::string_view body =
        in.take(header.size).substr(EventHeader::bytes, header.size - EventHeader::bytes - checksum_bytes);
    const bool is_statement = header.type == EventType::query || header.type == EventType::execute_load_query;
    const bool holds_text = header.type == EventType::annotate_rows || header.type == EventType::rows_query;
    // How well something compresses depends on the library's version, and on times and ids.
    const bool is_compressed =
        header.type == EventType::transaction_payload || header.type >= EventType::query_compressed;
    const std::size_t text_bytes = is_statement ? QueryReader(header, body).text().size()
                                   : holds_text ? body.size()
                                                : 0;
    lengths.push_back(is_compressed ? std::string(name_of(header.type))
                                    : fmt::format("{} {}", name_of(header.type), header.size - text_bytes));
    // The order of a statement's Table_map events depends on the ids that their tables happen to have.
    maps = header.type == EventType::table_map ? maps + 1 : 0;
    std::sort(lengths.end() - maps, lengths.end());
    if (header.type == EventType::transaction_payload)
      expand_payload(body, [&lengths](std::string_view inner) { add_lengths(inner, 0, lengths); });
  }
}

Json images_of(const Group& group) {
  Json images = Json::array();
  for (const Event& event : group.events) {
    const Rows* rows = event.rows();
    for (std::size_t row = 0; rows != nullptr && row < rows->rows.size(); ++row) {
      for (const bool is_after : {false, true}) {
        const Row& image = is_after ? rows->rows[row].after : rows->rows[row].before;
        Json cells = Json::array();
        for (std::size_t at = 0; at < image.size(); ++at)
          cells.push_back((is_after ? rows->has_after(at) : rows->has_before(at)) ? image[at].to_literal() : "-");
        if (image) images.push_back(std::move(cells));
      }
    }
  }
  return images;
}

}  // namespace

void add_decoded_groups(const std::string& name, std::string_view bytes, Json& groups) {
  LogDecoder decoder;
  BinlogReader reader(
      name,
      [rest = bytes](std::string& more) mutable {
        more += rest;
        return !std::exchange(rest, {}).empty();
      },
      decoder);
  while (const std::optional<LoggedGroup> logged = reader.next()) {
    const Group& group = logged->group;
    if (logged->unsupported) throw *logged->unsupported;
    Json lengths = Json::array();
    add_lengths(bytes.substr(logged->start, group.end_offset - logged->start),
                group.format.has_checksums ? EventHeader::checksum_bytes : 0, lengths);
    groups.push_back({{"gtid", null_if_empty(group.name())},
                      {"server_id", group.first_server_id()},
                      {"events", event_names(group)},
                      {"lengths", std::move(lengths)},
                      {"images", images_of(group)}});
  }
  if (reader.damage()) throw Refusal(reader.damage()->to_string());
}

}  // namespace replsim
