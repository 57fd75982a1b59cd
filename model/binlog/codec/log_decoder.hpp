#pragma once

#include <functional>
#include <map>

#include "model/binlog/codec/format_description.hpp"
#include "model/binlog/codec/query_events.hpp"
#include "model/binlog/codec/row_events.hpp"

namespace replsim {

/// A group of a log file.
struct LoggedGroup {
  Group group;
  std::uint64_t start = 0;                // the offset of its first event
  std::vector<std::uint64_t> event_ends;  // for each of the group's
  /// By the clock of the server that wrote this log. Unless its GTID events say so, it is only known to the second.
  Microseconds logged_at = 0;
  std::uint32_t thread_id = 0;         // 0 if no event of it names one
  std::optional<Refusal> unsupported;  // it is well-formed, but something in it is not modelled and is left out
};

/// Calls `keep_row` at each row of an event that is wanted. An event of which none is wanted is left out.
using RowChooser = std::function<void(RowCursor& cursor, const std::function<void()>& keep_row)>;
void keep_all_rows(RowCursor& cursor, const std::function<void()>& keep_row);

/// Makes groups of the events of a binary log or a relay log, which come one at a time. A transaction may go on in the
/// next relay log file, so one decoder reads them all.
class LogDecoder {
 public:
  explicit LogDecoder(RowChooser chooser = keep_all_rows) : chooser_(std::move(chooser)) {}

  /// Takes a whole event, and gives the group that it ends, if any. Throws MalformedBytes. Refuses an encrypted log and
  /// an event of an unknown type.
  std::optional<LoggedGroup> take(std::string_view event, std::uint64_t offset);
  /// Gives up the group that has begun and not ended, if there is one.
  std::optional<LoggedGroup> take_unfinished();

  /// The latest; null before the first.
  const FormatDescription* description() const { return description_ ? &*description_ : nullptr; }
  /// What the file's header says had been logged before it.
  const GtidSet& previous_gtids() const { return previous_gtids_; }
  std::span<const DomainGtid> gtid_list() const { return gtid_list_; }

 private:
  struct KnownTable {
    std::string body;
    std::optional<StoredTable> table;  // none if it is not modelled
  };

  std::string_view checked_body(std::string_view event) const;
  void dispatch(const EventHeader& header, std::string_view body);
  void take_content(const EventHeader& header, std::string_view body);
  void open_group(const EventHeader& header);
  void take_gtid(const EventHeader& header, std::string_view body);
  void take_query(const EventHeader& header, std::string_view body);
  bool take_marker(const QueryReader& query);
  void take_file_part(EventType type, std::string_view body);
  void take_table_map(std::string_view body);
  void take_rows(EventType type, std::string_view body);
  void add_rows(EventType type, std::string_view body, const StoredTable& table);
  void take_xa_prepare(std::string_view body);
  void add(std::variant<QueryPtr, Rows> body);
  void end_group(Group::Ending ending);

  RowChooser chooser_;
  std::optional<FormatDescription> description_;
  GtidSet previous_gtids_;
  std::vector<DomainGtid> gtid_list_;
  std::map<std::uint64_t, KnownTable> tables_;  // by their ids
  std::map<std::uint32_t, std::string> files_;  // of LOAD DATA

  std::uint64_t offset_ = 0;  // of the event that is being read
  std::uint64_t end_ = 0;
  std::optional<LoggedGroup> open_;
  bool is_in_transaction_ = false;
  bool has_content_ = false;
  bool has_ended_ = false;
  Inputs context_;  // for the next statement
  std::string annotation_;
  std::vector<const StoredTable*> mapped_;  // for the statement whose row events are being read
  bool has_statement_begun_ = false;        // with an event that was kept
};

}  // namespace replsim
