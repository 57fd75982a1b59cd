#pragma once

#include "model/binlog/codec/table_map.hpp"

namespace replsim {

/// The row events of one statement, after its annotation and its Table_map events.
void write_row_statement(EventWriter& events, EventHeader header, std::span<const Event> statement, bool is_annotated);
/// What one change adds to a row event. A server starts another event at binlog_row_event_max_size.
std::uint32_t packed_row_bytes(const TableMap& table, const Rows::Images& images, const ImageColumns* columns,
                               const LogFormat& format);
/// Whether log_bin_compress takes an event that starts with a row of so many bytes, or with such a statement.
inline bool is_compressed(std::size_t bytes, const LogFormat& format) {
  return format.compresses_from > 0 && bytes >= format.compresses_from;
}
bool is_compressed(const Rows& rows, const LogFormat& format);

/// Nothing if it is no row event.
std::optional<RowOperation> operation_of(EventType type);

/// Steps through the rows of an event, making values only of those that are wanted. It views the event's bytes, and all
/// its functions throw MalformedBytes.
class RowCursor {
 public:
  struct Cell {
    enum class State : std::uint8_t { absent, null, value, json_diffs };
    State state = State::absent;
    std::string_view bytes;
  };

  /// `body` starts after the table's id.
  RowCursor(EventType type, std::string_view body, const StoredTable& table);
  RowCursor(const RowCursor&) = delete;
  RowCursor& operator=(const RowCursor&) = delete;
  ~RowCursor() = default;

  static bool ends_statement(std::string_view body);

  const StoredTable& table() const { return table_; }
  RowOperation operation() const { return operation_; }
  /// The rows that it has yet to come to.
  std::string_view unread() const { return in_.rest(); }
  /// The event without any row.
  Rows empty_event() const;

  /// Returns false after the last row.
  bool next();
  /// Each is empty if the operation has no such image.
  std::span<const Cell> before() const { return {before_.data(), before_.size()}; }
  std::span<const Cell> after() const { return {after_.data(), after_.size()}; }
  void add_row_to(Rows& event) const;

 private:
  using Cells = boost::container::small_vector<Cell, 16>;

  void read_image(Cells& cells, std::string_view present, std::string_view partial);
  Row values_of(std::span<const Cell> cells) const;

  const StoredTable& table_;
  RowOperation operation_;
  bool is_partial_;
  std::uint16_t flags_ = 0;
  std::size_t width_ = 0;
  std::string_view before_columns_;
  std::string_view after_columns_;
  std::string expanded_;
  ByteReader in_;
  std::size_t row_bytes_ = 0;
  Cells before_;
  Cells after_;
};

}  // namespace replsim
