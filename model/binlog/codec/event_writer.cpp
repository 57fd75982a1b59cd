#include "model/binlog/codec/event_writer.hpp"

#include <zlib.h>

namespace replsim {

std::string_view name_of(EventType type) {
  switch (type) {
    case EventType::query: return "Query";
    case EventType::stop: return "Stop";
    case EventType::rotate: return "Rotate";
    case EventType::intvar: return "Intvar";
    case EventType::append_block: return "Append_block";
    case EventType::delete_file: return "Delete_file";
    case EventType::rand: return "RAND";
    case EventType::user_var: return "User var";
    case EventType::format_description: return "Format_desc";
    case EventType::xid: return "Xid";
    case EventType::begin_load_query: return "Begin_load_query";
    case EventType::execute_load_query: return "Execute_load_query";
    case EventType::table_map: return "Table_map";
    case EventType::write_rows_v1: return "Write_rows_v1";
    case EventType::update_rows_v1: return "Update_rows_v1";
    case EventType::delete_rows_v1: return "Delete_rows_v1";
    case EventType::incident: return "Incident";
    case EventType::rows_query: return "Rows_query";
    case EventType::write_rows: return "Write_rows";
    case EventType::update_rows: return "Update_rows";
    case EventType::delete_rows: return "Delete_rows";
    case EventType::gtid: return "Gtid";
    case EventType::anonymous_gtid: return "Anonymous_Gtid";
    case EventType::previous_gtids: return "Previous_gtids";
    case EventType::xa_prepare: return "XA_prepare";
    case EventType::partial_update_rows: return "Update_rows_partial";
    case EventType::transaction_payload: return "Transaction_payload";
    case EventType::tagged_gtid: return "Gtid_tagged_log_event";
    case EventType::annotate_rows: return "Annotate_rows";
    case EventType::binlog_checkpoint: return "Binlog_checkpoint";
    case EventType::domain_gtid: return "Gtid";
    case EventType::gtid_list: return "Gtid_list";
    case EventType::query_compressed: return "Query_compressed";
    case EventType::write_rows_compressed_v1: return "Write_rows_compressed_v1";
    case EventType::update_rows_compressed_v1: return "Update_rows_compressed_v1";
    case EventType::delete_rows_compressed_v1: return "Delete_rows_compressed_v1";
    default: return "Unknown";
  }
}

EventHeader EventHeader::read(std::string_view event) {
  ByteReader in(event);
  EventHeader header{.seconds = in.number<std::uint32_t>()};
  header.type = static_cast<EventType>(in.byte());
  header.server_id = in.number<std::uint32_t>();
  header.size = in.number<std::uint32_t>();
  header.end_position = in.number<std::uint32_t>();
  header.flags = in.number<std::uint16_t>();
  if (header.size < bytes) malformed("an event is shorter than its header");
  return header;
}

std::uint32_t checksum_of(std::string_view bytes) {
  return static_cast<std::uint32_t>(crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

void EventWriter::seal(const EventHeader& header, std::uint64_t start, bool has_checksum) {
  const std::uint64_t event_bytes = out_.size() - start;
  out_.overwrite(start, header.seconds, 4);
  out_.overwrite(start + 4, static_cast<std::uint8_t>(header.type), 1);
  out_.overwrite(start + 5, header.server_id, 4);
  out_.overwrite(start + 9, event_bytes, 4);
  out_.overwrite(start + 13, position_ ? *position_ + size() : 0, 4);
  out_.overwrite(start + 17, header.flags | shared_flags, 2);
  if (!has_checksum) return;
  const std::uint64_t covered = event_bytes - EventHeader::checksum_bytes;
  out_.overwrite(start + covered, checksum_of(out_.since(start).substr(0, covered)), EventHeader::checksum_bytes);
}

}  // namespace replsim
