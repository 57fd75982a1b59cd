#include "model/binlog/layout.hpp"

#include "model/base/text.hpp"
#include "model/exec/logged_text.hpp"

namespace replsim {
namespace {

constexpr std::uint64_t gtid_bytes = 79;
constexpr std::uint64_t begin_bytes = 75;
constexpr std::uint64_t commit_bytes = 31;
constexpr std::uint64_t context_bytes = 32;
constexpr std::uint64_t table_map_bytes = 48;
constexpr std::uint64_t rows_header_bytes = 35;

std::uint64_t bytes_of(const Value& value, const Type& type) {
  if (value.is_null()) return 0;
  if (type.is_text() || type.kind == Type::Kind::json) return value.as_text().size() + 2;
  return type.kind == Type::Kind::integer ? type.bytes : 6;
}

/// Text is stored as its length and its bytes.
std::uint64_t packed_bytes_of(const Value& value, const Type& type) {
  constexpr std::uint64_t pointer_bytes = 8;
  if (value.is_null()) return 0;
  if (!type.is_text() && type.kind != Type::Kind::json) return type.packed_bytes();
  const std::uint64_t content = type.charset() == Charset::binary || is_utf8(type.charset())
                                    ? value.as_text().size()
                                    : encode(value.as_text(), type.charset()).size();
  if (type.kind == Type::Kind::long_text || type.kind == Type::Kind::json)
    return content + type.packed_bytes() - pointer_bytes;
  return content + (type.max_bytes() > 255 ? 2 : 1);
}

std::uint64_t packed_image_bytes(const TableSchema& table, const Row& image, const ColumnSet* present) {
  std::uint64_t bytes = 0;
  std::uint64_t columns = 0;
  for (std::size_t at = 0, end = image ? table.logged_columns() : 0; at < end; ++at) {
    if (present != nullptr && !present->empty() && !(*present)[at]) continue;
    bytes += packed_bytes_of(image[at], table.columns[at].type);
    ++columns;
  }
  return bytes + (columns + 7) / 8;
}

std::uint64_t bytes_of(const Query& query) {
  return 66 + query.database.size() + query.text.view.size() +
         (query.inputs.file ? query.inputs.file->bytes->size() : 0);
}

std::uint64_t bytes_of(const Rows& rows) {
  const std::size_t images = rows.rows.size() * (rows.operation == RowOperation::update ? 2 : 1);
  return rows_header_bytes + images * (1 + 4 * rows.table.column_count());
}

std::uint64_t bytes_of(const Rows::Images& images, const TableMap& table) {
  std::uint64_t bytes = 0;
  for (const Row& image : {images.before, images.after}) {
    for (std::size_t at = 0; image && at < image.size(); ++at) bytes += bytes_of(image[at], table.type(at));
    bytes += image ? (image.size() + 7) / 8 : 0;
  }
  return bytes;
}

std::uint64_t context_events(const Inputs& inputs) {
  return inputs.user_variables.size() + (inputs.insert_id ? 1 : 0) + (inputs.last_insert_id ? 1 : 0) +
         (inputs.random ? 1 : 0);
}

void list(const Query& query, std::vector<FileEvent>& events) {
  const Inputs& inputs = query.inputs;
  if (inputs.last_insert_id)
    events.push_back({"Intvar", fmt::format("LAST_INSERT_ID={}", *inputs.last_insert_id), context_bytes});
  if (inputs.insert_id) events.push_back({"Intvar", fmt::format("INSERT_ID={}", *inputs.insert_id), context_bytes});
  if (inputs.random)
    events.push_back({"RAND", fmt::format("rand_seed1={},rand_seed2={}", inputs.random->seed1, inputs.random->seed2),
                      context_bytes});
  for (const auto& [name, value] : inputs.user_variables)
    events.push_back({"User var", fmt::format("@{}={}", quote_identifier(name), logged_literal(value)), context_bytes});
  const bool uses = !query.database.empty() && !query.defines_database;
  const std::uint64_t file_bytes = inputs.file ? inputs.file->bytes->size() : 0;
  if (inputs.file) events.push_back({"Begin_load_query", fmt::format(";block_len={}", file_bytes), file_bytes});
  events.push_back({inputs.file ? "Execute_load_query" : "Query",
                    (uses ? "use " + quote_identifier(query.database) + "; " : "") + std::string(query.text.view),
                    bytes_of(query) - file_bytes});
}

}  // namespace

std::vector<std::string> Group::opening() const {
  if (ending == Ending::none) return {};
  return {xid ? "XA START " + xid->to_string() : "BEGIN"};
}

std::vector<std::string> Group::closing() const {
  if (ending == Ending::none) return {};
  const std::string verb = ending == Ending::commit ? "COMMIT" : ending == Ending::rollback ? "ROLLBACK" : "PREPARE";
  if (!xid) return {verb};
  return {"XA END " + xid->to_string(),
          fmt::format("XA {} {}{}", verb, xid->to_string(), ending == Ending::commit ? " ONE PHASE" : "")};
}

std::string_view type_of(const Rows& rows) {
  return rows.operation == RowOperation::insert   ? "Write_rows"
         : rows.operation == RowOperation::update ? "Update_rows"
                                                  : "Delete_rows";
}

std::vector<FileEvent> file_events(const Group& group) {
  const bool is_transaction = group.ending != Group::Ending::none;
  std::vector<FileEvent> events;
  if (group.is_incident) return {{"Incident", "#1 (LOST_EVENTS)", gtid_bytes}};
  if (group.domain_gtid() != nullptr) {
    events.push_back({"Gtid", (is_transaction ? group.opening().front() + " GTID " : "GTID ") + group.name(),
                      gtid_bytes + (is_transaction ? begin_bytes : 0)});
  } else {
    const bool has_gtid = group.gtid() != nullptr;
    if (group.has_gtid_event)
      events.push_back({has_gtid ? "Gtid" : "Anonymous_Gtid",
                        fmt::format("SET @@SESSION.GTID_NEXT= '{}'", has_gtid ? group.name() : "ANONYMOUS"),
                        gtid_bytes});
    if (is_transaction) events.push_back({"Query", group.opening().front(), begin_bytes});
  }
  for (const Event& event : group.events) {
    if (const Rows* rows = event.rows()) {
      events.push_back({"Table_map", rows->table.name().qualified(), table_map_bytes});
      events.push_back({type_of(*rows), rows->table.name().qualified(), bytes_of(*rows)});
    } else {
      list(*event.query(), events);
    }
  }
  const std::vector<std::string> closing = group.closing();
  if (group.xid) events.push_back({"Query", closing.front(), begin_bytes});
  if (is_transaction)
    events.push_back({group.ending == Group::Ending::rollback ? "Query"
                      : group.xid                             ? "XA_prepare"
                                                              : "Xid",
                      closing.back(), commit_bytes});
  return events;
}

std::uint32_t packed_row_bytes(const TableSchema& table, const Rows::Images& images, const ImageColumns* columns) {
  return static_cast<std::uint32_t>(
      packed_image_bytes(table, images.before, columns != nullptr ? &columns->before : nullptr) +
      packed_image_bytes(table, images.after, columns != nullptr ? &columns->after : nullptr));
}

std::uint64_t payload_bytes(const Event& event) {
  if (const Query* query = event.query()) return query->text.view.size();
  std::uint64_t bytes = 0;
  for (const Rows::Images& images : event.rows()->rows) bytes += bytes_of(images, event.rows()->table);
  return bytes;
}

std::uint64_t newest_bytes_of(const Event& event) {
  if (const Query* query = event.query()) return bytes_of(*query) + context_bytes * context_events(query->inputs);
  const Rows& rows = *event.rows();
  return (rows.rows.size() == 1 ? table_map_bytes + rows_header_bytes : 0) + bytes_of(rows.rows.back(), rows.table);
}

std::uint64_t bytes_of(const Group& group) {
  std::uint64_t bytes = (group.has_gtid_event || group.is_incident ? gtid_bytes : 0) +
                        (group.ending == Group::Ending::none ? 0 : begin_bytes + commit_bytes) +
                        (group.xid ? begin_bytes : 0);
  for (const Event& event : group.events) {
    bytes += event.rows() != nullptr ? table_map_bytes + bytes_of(*event.rows())
                                     : bytes_of(*event.query()) + context_bytes * context_events(event.query()->inputs);
  }
  return bytes;
}

}  // namespace replsim
