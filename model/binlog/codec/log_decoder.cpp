#include "model/binlog/codec/log_decoder.hpp"

#include "model/binlog/codec/compression.hpp"
#include "model/binlog/codec/gtid_events.hpp"

namespace replsim {
namespace {

std::shared_ptr<const sql::Xid> xid_in(std::string_view text) {
  const std::optional<sql::Xid> xid = parse_logged_xid(text);
  if (!xid) malformed("an XA START names no transaction");
  return std::make_shared<const sql::Xid>(*xid);
}

}  // namespace

void keep_all_rows(RowCursor& cursor, const std::function<void()>& keep_row) {
  while (cursor.next()) keep_row();
}

std::optional<LoggedGroup> LogDecoder::take(std::string_view event, std::uint64_t offset) {
  const EventHeader header = EventHeader::read(event);
  offset_ = offset;
  end_ = offset + event.size();
  if (header.type == EventType::format_description) {
    description_ = FormatDescription::read(event);
    return std::nullopt;
  }
  if (!description_ && header.type == EventType{1}) not_modelled("a binary log from before MySQL 5.0");
  if (!description_) malformed("the first event is not a Format_desc event");
  // In a relay log, a Rotate event from the source comes before the description of its layout.
  if (header.type != EventType::rotate) dispatch(header, checked_body(event));
  if (!has_ended_) return std::nullopt;
  open_->group.end_offset = end_;
  return take_unfinished();
}

std::optional<LoggedGroup> LogDecoder::take_unfinished() {
  is_in_transaction_ = has_content_ = has_ended_ = has_statement_begun_ = false;
  context_ = {};
  annotation_.clear();
  mapped_.clear();
  return std::exchange(open_, std::nullopt);
}

std::string_view LogDecoder::checked_body(std::string_view event) const {
  ByteReader in(event);
  const bool has_checksum = description_->format.has_checksums;
  const std::string_view covered = in.take(event.size() - (has_checksum ? EventHeader::checksum_bytes : 0));
  if (covered.size() < EventHeader::bytes ||
      (has_checksum && checksum_of(covered) != in.number(EventHeader::checksum_bytes)))
    malformed("an event does not match its checksum");
  return covered.substr(EventHeader::bytes);
}

void LogDecoder::dispatch(const EventHeader& header, std::string_view body) {
  using enum EventType;
  if (has_ended_) malformed("a compressed transaction goes on after its end");
  switch (header.type) {
    case stop:
    case heartbeat:
    case heartbeat_v2:
    case ignorable:
    case binlog_checkpoint:
    case transaction_context:
    case view_change: return;
    case previous_gtids: return void(previous_gtids_ = read_previous_gtids(body));
    case gtid_list: return void(gtid_list_ = read_gtid_list(body));
    case start_encryption:
      not_modelled("an encrypted binary log", {},
                   "read it from the server with mariadb-binlog --read-from-remote-server --raw");
    case gtid:
    case anonymous_gtid:
    case tagged_gtid:
    case domain_gtid: return take_gtid(header, body);
    case transaction_payload:
      return expand_payload(body, [this](std::string_view event) {
        const EventHeader inner = EventHeader::read(event);
        if (inner.type == transaction_payload) malformed("a compressed transaction holds another");
        dispatch(inner, event.substr(EventHeader::bytes));
      });
    default: break;
  }
  if (name_of(header.type) == "Unknown" && !operation_of(header.type)) {
    if ((header.flags & EventHeader::ignorable) != 0) return;
    not_modelled(fmt::format("an event of type {}", static_cast<int>(header.type)));
  }
  open_group(header);
  if (!std::exchange(has_content_, true)) open_->group.time = header.seconds * one_second;
  try {
    take_content(header, body);
  } catch (const Refusal& refusal) {
    if (!open_->unsupported) open_->unsupported = refusal;
  }
}

void LogDecoder::take_content(const EventHeader& header, std::string_view body) {
  using enum EventType;
  switch (header.type) {
    case query:
    case query_compressed:
    case execute_load_query: return take_query(header, body);
    case user_var: open_->group.variables_server_id = header.server_id; [[fallthrough]];
    case intvar:
    case rand: return read_context(header.type, body, context_);
    case begin_load_query:
    case append_block:
    case delete_file: return take_file_part(header.type, body);
    case rows_query: return void(annotation_ = body.substr(std::min<std::size_t>(body.size(), 1)));
    case annotate_rows: return void(annotation_ = body);
    case table_map: return take_table_map(body);
    case xid: open_->group.has_xid_event = true; return end_group(Group::Ending::commit);
    case xa_prepare: return take_xa_prepare(body);
    case incident: open_->group.is_incident = true; return end_group(Group::Ending::none);
    default:
      if (!operation_of(header.type)) malformed("an event is out of place");
      return take_rows(header.type, body);
  }
}

void LogDecoder::open_group(const EventHeader& header) {
  constexpr std::size_t most_known_tables = 10'000;
  if (open_) return;
  if (tables_.size() > most_known_tables) tables_.clear();
  Group& group = open_.emplace(LoggedGroup{.start = offset_}).group;
  group.server_id = group.variables_server_id = header.server_id;
  group.format = description_->format;
  group.format.has_gtid_events = false;
  group.is_marked_for_skip = group.format.has_domain_gtids && (header.flags & EventHeader::skip_replication) != 0;
  group.time = group.committed_at = header.seconds * one_second;
}

void LogDecoder::take_gtid(const EventHeader& header, std::string_view body) {
  // A receiver that reconnects fetches a transaction again from its start.
  if (open_ && description_->server_id == header.server_id && header.end_position == static_cast<std::uint32_t>(end_))
    malformed("a transaction begins inside another");
  take_unfinished();
  open_group(header);
  open_->group.format.has_gtid_events = true;
  is_in_transaction_ = read_gtid_event(header, body, open_->group);
  open_->logged_at = open_->group.time;
}

bool LogDecoder::take_marker(const QueryReader& query) {
  const std::string_view text = query.text();
  if (text == "BEGIN" || text.starts_with("XA START ")) {
    if (text != "BEGIN") open_->group.xid = xid_in(text);
    is_in_transaction_ = true;
  } else if (text == "COMMIT" || text == "ROLLBACK" || (is_in_transaction_ && text.starts_with("XA ROLLBACK "))) {
    end_group(text == "COMMIT" ? Group::Ending::commit : Group::Ending::rollback);
  } else if (!text.starts_with("XA END ")) {
    return false;
  }
  open_->group.database = query.database();
  return true;
}

void LogDecoder::take_query(const EventHeader& header, std::string_view body) {
  const QueryReader query(header, body);
  open_->thread_id = query.thread_id();
  if (take_marker(query)) return;
  if (!is_in_transaction_) end_group(Group::Ending::none);
  Inputs inputs = std::exchange(context_, {});
  if (header.type == EventType::execute_load_query) {
    auto file = files_.extract(query.file_id());
    if (!file) throw Refusal("the file of a LOAD DATA is in an earlier part of the log");
    inputs.file =
        std::make_shared<const LoadedFile>(LoadedFile{std::make_shared<const std::string>(std::move(file.mapped()))});
  }
  Query read = query.query(description_->format, std::move(inputs));
  if (!description_->format.has_commit_timestamps) open_->logged_at = read.time + read.exec_seconds * one_second;
  read.is_marked_alone = description_->format.has_domain_gtids && !open_->group.is_marked_for_skip &&
                         (header.flags & EventHeader::skip_replication) != 0;
  add(std::make_shared<const Query>(std::move(read)));
}

void LogDecoder::take_file_part(EventType type, std::string_view body) {
  ByteReader in(body);
  const auto id = in.number<std::uint32_t>();
  if (type != EventType::append_block) files_.erase(id);
  if (type != EventType::delete_file) files_[id] += in.rest();
  if (type == EventType::delete_file && !is_in_transaction_) end_group(Group::Ending::none);
}

void LogDecoder::take_table_map(std::string_view body) {
  ByteReader in(body);
  KnownTable& known = tables_[in.number(table_id_bytes)];
  if (!known.table || known.body != in.rest()) {
    if (known.table) std::erase(mapped_, &*known.table);
    known.table.reset();
    known.table = StoredTable::read(known.body = in.rest());
  }
  mapped_.push_back(&*known.table);
}

void LogDecoder::take_rows(EventType type, std::string_view body) {
  constexpr std::uint64_t no_table = 0xFFFFFF;  // of an event that only ends its statement
  ByteReader in(body);
  const std::uint64_t id = in.number(table_id_bytes);
  const bool ends_statement = RowCursor::ends_statement(in.rest());
  if (ends_statement && !is_in_transaction_) end_group(Group::Ending::none);
  const auto known = tables_.find(id);
  if (known == tables_.end() && (id & no_table) != no_table) malformed("a row event has no Table_map event");
  if (known != tables_.end() && known->second.table) add_rows(type, in.rest(), *known->second.table);
  if (!ends_statement) return;
  has_statement_begun_ = false;
  annotation_.clear();
  mapped_.clear();
}

void LogDecoder::add_rows(EventType type, std::string_view body, const StoredTable& table) {
  RowCursor cursor(type, body, table);
  std::optional<Rows> kept;
  chooser_(cursor, [&] {
    if (!kept) kept = cursor.empty_event();
    cursor.add_row_to(*kept);
  });
  if (!kept) return;
  kept->starts_statement = !std::exchange(has_statement_begun_, true);
  if (kept->starts_statement && (mapped_.size() > 1 || !annotation_.empty())) {
    RowsPreamble preamble{.text = sql::Text::of(annotation_)};
    for (const StoredTable* mapped : mapped_) preamble.tables.push_back(mapped->map);
    kept->preamble = std::make_shared<const RowsPreamble>(std::move(preamble));
  }
  add(std::move(*kept));
}

void LogDecoder::take_xa_prepare(std::string_view body) {
  ByteReader in(body);
  const bool is_one_phase = in.byte() != 0;
  open_->group.xid = std::make_shared<const sql::Xid>(read_xid(in, 4));
  end_group(is_one_phase ? Group::Ending::commit : Group::Ending::prepare);
}

void LogDecoder::add(std::variant<QueryPtr, Rows> body) {
  open_->group.events.emplace_back(0, is_in_transaction_ ? Placement::with_transaction : Placement::at_once,
                                   std::move(body));
  open_->event_ends.push_back(end_);
}

void LogDecoder::end_group(Group::Ending ending) {
  open_->group.ending = ending;
  has_ended_ = true;
}

}  // namespace replsim
