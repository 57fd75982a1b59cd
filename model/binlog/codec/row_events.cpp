#include "model/binlog/codec/row_events.hpp"

#include "model/binlog/codec/compression.hpp"
#include "model/value/binary_json.hpp"

namespace replsim {
namespace {

constexpr unsigned statement_end_flag = 0x1;
constexpr unsigned no_foreign_key_checks_flag = 0x2;
constexpr unsigned relaxed_unique_checks_flag = 0x4;
constexpr unsigned logged_cascades_flag = 0x10;
constexpr std::uint64_t partial_json_option = 1;

bool is_diffs(const Value& value) { return value.flavor() == Value::Flavor::diffs; }

bool has_diffs(const Rows& rows) {
  return rows.table.is_from_file() && std::ranges::any_of(rows.rows, [](const Rows::Images& row) {
           return std::ranges::any_of(row.after, is_diffs);
         });
}

EventType event_type_of(const Rows& rows, const LogFormat& format) {
  if (has_diffs(rows)) return EventType::partial_update_rows;
  const EventType first = is_compressed(rows, format) ? EventType::write_rows_compressed_v1
                          : format.has_old_row_events ? EventType::write_rows_v1
                                                      : EventType::write_rows;
  return static_cast<EventType>(static_cast<int>(first) + (rows.operation == RowOperation::insert   ? 0
                                                           : rows.operation == RowOperation::update ? 1
                                                                                                    : 2));
}

bool has_extra_data(EventType type) {
  return (type >= EventType::write_rows && type <= EventType::partial_update_rows) ||
         type >= EventType::write_rows_compressed;
}

void write_image(ByteWriter& out, const TableMap& table, const Row& image, const ColumnSet* present,
                 const LogFormat& format) {
  if (!image) return;
  boost::container::small_vector<std::size_t, 32> columns;
  for (std::size_t at = 0, end = table.column_count(); at < end; ++at) {
    if (present == nullptr || present->empty() || (*present)[at]) columns.push_back(at);
  }
  write_bitmap(out, columns.size(), [&](std::size_t at) { return image[columns[at]].is_null(); });
  for (const std::size_t at : columns) {
    if (!image[at].is_null()) write_cell(out, image[at], table.type(at), format);
  }
}

/// A bit for each of the table's JSON columns, set where the image has changes in place of a document.
void write_value_options(ByteWriter& out, const TableMap& table, const Row& after) {
  std::vector<bool> partial;
  for (std::size_t at = 0; at < table.column_count(); ++at) {
    if (table.type(at).kind == Type::Kind::json) partial.push_back(is_diffs(after[at]));
  }
  out.packed(partial_json_option);
  write_bitmap(out, partial.size(), [&partial](std::size_t at) -> bool { return partial[at]; });
}

void write_images(ByteWriter& out, const Rows& rows, bool is_partial, const LogFormat& format) {
  if (out.only_counts() && !rows.table.is_from_file()) return out.zeros(rows.row_bytes);
  for (const Rows::Images& row : rows.rows) {
    write_image(out, rows.table, row.before, rows.columns ? &rows.columns->before : nullptr, format);
    if (is_partial) write_value_options(out, rows.table, row.after);
    write_image(out, rows.table, row.after, rows.columns ? &rows.columns->after : nullptr, format);
  }
}

void write_extra_data(ByteWriter& out, const Rows& rows, const LogFormat& format) {
  constexpr std::uint8_t partition_info = 1;
  if (!format.has_commit_timestamps || !rows.table.source_definition().partitioning) return out.number(2, 2);
  const bool is_update = rows.operation == RowOperation::update;
  out.number(is_update ? 7 : 5, 2);
  out.byte(partition_info);
  out.number(rows.operation == RowOperation::erase ? rows.partitions.before : rows.partitions.after, 2);
  if (is_update) out.number(rows.partitions.before, 2);
}

void write_rows(EventWriter& events, EventHeader header, const Rows& rows, std::uint64_t table_id, bool is_last) {
  const LogFormat& format = events.format;
  header.type = event_type_of(rows, format);
  const auto body = [&](ByteWriter& out) {
    out.number(table_id, table_id_bytes);
    out.number((is_last ? statement_end_flag : 0) | (rows.checks_foreign_keys ? 0 : no_foreign_key_checks_flag) |
                   (rows.checks_unique_keys ? 0 : relaxed_unique_checks_flag) |
                   (rows.has_logged_cascades ? logged_cascades_flag : 0),
               2);
    if (has_extra_data(header.type)) write_extra_data(out, rows, format);
    const std::size_t count = rows.table.column_count();
    out.packed(count);
    if (rows.operation != RowOperation::insert)
      write_bitmap(out, count, [&rows](std::size_t at) { return rows.has_before(at); });
    if (rows.operation != RowOperation::erase)
      write_bitmap(out, count, [&rows](std::size_t at) { return rows.has_after(at); });
    if (header.type < EventType::write_rows_compressed_v1)
      return write_images(out, rows, header.type == EventType::partial_update_rows, format);
    std::string images;
    ByteWriter plain(images);
    write_images(plain, rows, false, format);
    out.bytes(compress_part(images));
  };
  events.write(header, body,
               [&] { return fmt::format("table_id: {}{}", table_id, is_last ? " flags: STMT_END_F" : ""); });
}

void write_annotation(EventWriter& events, EventHeader header, std::string_view text) {
  const bool is_rows_query = !events.format.has_domain_gtids;
  header.type = is_rows_query ? EventType::rows_query : EventType::annotate_rows;
  if (is_rows_query) header.flags |= EventHeader::ignorable;
  const auto body = [&](ByteWriter& out) {
    if (is_rows_query) out.byte(text.size());
    out.bytes(text);
  };
  events.write(header, body, [&] { return (is_rows_query ? "# " : "") + std::string(text); });
}

ColumnSet columns_in(std::string_view bitmap, std::size_t width, std::size_t count) {
  ColumnSet present(count);
  for (std::size_t at = 0; at < width; ++at) present[at] = bitmap.empty() || has_bit(bitmap, at);
  return present;
}

}  // namespace

void write_row_statement(EventWriter& events, EventHeader header, std::span<const Event> statement, bool is_annotated) {
  constexpr std::uint64_t first_table_id = 100;
  boost::container::small_vector<const TableMap*, 4> mapped;
  const auto id_for = [&mapped](const TableMap& table) {
    auto found =
        std::ranges::find_if(mapped, [&table](const TableMap* one) { return one->maps(table.source_definition()); });
    if (found == mapped.end()) found = mapped.insert(found, &table);
    return first_table_id + static_cast<std::uint64_t>(found - mapped.begin());
  };
  if (const RowsPreamble* preamble = statement.front().rows()->preamble.get()) {
    if (is_annotated && !preamble->text.view.empty()) write_annotation(events, header, preamble->text.view);
    for (const TableMap& table : preamble->tables) id_for(table);
  }
  for (const Event& event : statement) id_for(event.rows()->table);
  for (std::size_t at = 0; at < mapped.size(); ++at) write_table_map(events, header, *mapped[at], first_table_id + at);
  for (const Event& event : statement)
    write_rows(events, header, *event.rows(), id_for(event.rows()->table), &event == &statement.back());
}

std::uint32_t packed_row_bytes(const TableMap& table, const Rows::Images& images, const ImageColumns* columns,
                               const LogFormat& format) {
  ByteWriter counter;
  write_image(counter, table, images.before, columns != nullptr ? &columns->before : nullptr, format);
  write_image(counter, table, images.after, columns != nullptr ? &columns->after : nullptr, format);
  return static_cast<std::uint32_t>(counter.size());
}

bool is_compressed(const Rows& rows, const LogFormat& format) {
  return format.compresses_from > 0 &&
         is_compressed(packed_row_bytes(rows.table, rows.rows.front(), rows.columns.get(), format), format);
}

std::optional<RowOperation> operation_of(EventType type) {
  using enum EventType;
  switch (type) {
    case write_rows_v1:
    case write_rows:
    case write_rows_compressed_v1:
    case write_rows_compressed: return RowOperation::insert;
    case update_rows_v1:
    case update_rows:
    case update_rows_compressed_v1:
    case update_rows_compressed:
    case partial_update_rows: return RowOperation::update;
    case delete_rows_v1:
    case delete_rows:
    case delete_rows_compressed_v1:
    case delete_rows_compressed: return RowOperation::erase;
    default: return std::nullopt;
  }
}

RowCursor::RowCursor(EventType type, std::string_view body, const StoredTable& table)
    : table_(table),
      operation_(operation_of(type).value()),
      is_partial_(type == EventType::partial_update_rows),
      in_(body) {
  flags_ = in_.number<std::uint16_t>();
  if (has_extra_data(type)) in_.take(in_.number(2) - 2);
  width_ = in_.packed();
  if (width_ == 0 || width_ > table.columns.size()) malformed("a row event has other columns than its Table_map event");
  if (operation_ != RowOperation::insert) before_columns_ = in_.take((width_ + 7) / 8);
  if (operation_ != RowOperation::erase) after_columns_ = in_.take((width_ + 7) / 8);
  if (type >= EventType::write_rows_compressed_v1) in_ = ByteReader(expanded_ = expand_part(in_.rest()));
}

bool RowCursor::ends_statement(std::string_view body) { return (ByteReader(body).number(2) & statement_end_flag) != 0; }

Rows RowCursor::empty_event() const {
  const std::size_t count = table_.columns.size();
  ImageColumns columns{columns_in(before_columns_, width_, count), columns_in(after_columns_, width_, count)};
  const bool has_all = std::ranges::count(columns.before, false) + std::ranges::count(columns.after, false) == 0;
  return {.table = table_.map,
          .columns = has_all ? nullptr : std::make_shared<const ImageColumns>(std::move(columns)),
          .operation = operation_,
          .checks_foreign_keys = (flags_ & no_foreign_key_checks_flag) == 0,
          .checks_unique_keys = (flags_ & relaxed_unique_checks_flag) == 0,
          .has_logged_cascades = (flags_ & logged_cascades_flag) != 0};
}

void RowCursor::read_image(Cells& cells, std::string_view present, std::string_view partial) {
  cells.assign(table_.columns.size(), {});
  std::size_t count = 0;
  for (std::size_t at = 0; at < width_; ++at) count += has_bit(present, at) ? 1U : 0U;
  const std::string_view nulls = in_.take((count + 7) / 8);
  for (std::size_t at = 0, null_bit = 0, json_bit = 0; at < width_; ++at) {
    const StoredColumn& column = table_.columns[at];
    const bool has_diffs = !partial.empty() && column.type().kind == Type::Kind::json && has_bit(partial, json_bit++);
    if (!has_bit(present, at)) continue;
    cells[at] = has_bit(nulls, null_bit++)
                    ? Cell{Cell::State::null}
                    : Cell{has_diffs ? Cell::State::json_diffs : Cell::State::value, column.take_cell(in_)};
  }
}

bool RowCursor::next() {
  const std::size_t left = in_.rest().size();
  // The row of an INSERT that gives no column a value has no bytes.
  const bool is_first = before_.empty() && after_.empty();
  if (left == 0 && !(is_first && operation_ == RowOperation::insert &&
                     after_columns_.find_first_not_of('\0') == std::string_view::npos))
    return false;
  if (operation_ != RowOperation::insert) read_image(before_, before_columns_, {});
  const bool has_partial = is_partial_ && (in_.packed() & partial_json_option) != 0;
  if (operation_ != RowOperation::erase)
    read_image(after_, after_columns_, in_.take(has_partial ? (table_.json_columns + 7) / 8 : 0));
  row_bytes_ = left - in_.rest().size();
  if (row_bytes_ == 0 && left > 0) malformed("a row event has bytes but no columns");
  return true;
}

Row RowCursor::values_of(std::span<const Cell> cells) const {
  if (cells.empty()) return {};
  boost::container::small_vector<Value, 16> values(cells.size());
  for (std::size_t at = 0; at < cells.size(); ++at) {
    if (cells[at].state == Cell::State::value) values[at] = table_.columns[at].value_of(cells[at].bytes);
    if (cells[at].state == Cell::State::json_diffs)
      values[at] = Value::json_diffs(json::diffs_to_binary(json::diffs_from_binary(cells[at].bytes)));
  }
  return Row::moved_from({values.data(), values.size()});
}

void RowCursor::add_row_to(Rows& event) const {
  event.rows.push_back({values_of(before()), values_of(after())});
  event.row_bytes += static_cast<std::uint32_t>(row_bytes_);
}

}  // namespace replsim
