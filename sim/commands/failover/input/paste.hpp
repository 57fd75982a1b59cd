#pragma once

#include <variant>

#include "sim/commands/failover/input/client_messages.hpp"
#include "sim/commands/failover/input/paste_lines.hpp"
#include "sim/commands/failover/input/server_headings.hpp"
#include "sim/formats/line_reader.hpp"

/// Finds the results of queries in what a client printed, in any of its layouts and among any noise.
namespace replsim {

/// How the name of a column of BINLOG_GTID_POS() starts.
inline constexpr std::string_view position_query = "binlog_gtid_pos(";
/// The hint for whatever is cut short.
inline constexpr const char* copy_it_all = "copy the whole of the output";

struct Field {
  std::string name;  // as `field_name` gives it
  std::string value;
  std::uint32_t line = 0;
};

struct ResultRow {
  std::vector<Field> fields;

  const Field* find(std::string_view name) const;
  /// Empty if it has no such field.
  std::string value_of(std::string_view name) const;
  std::uint32_t line() const { return fields.front().line; }
};

struct QueryResult {
  std::vector<ResultRow> rows;
  std::string banner;  // the version in a client's greeting since the last result
};

struct Greeting {
  std::string version;
};

struct EmptyReplicaStatus {};

using PasteItem = std::variant<QueryResult, Label, Greeting, EmptyReplicaStatus, ClientError>;

struct Paste {
  std::vector<PasteItem> items;
  std::vector<std::uint32_t> prose;  // the lines that were passed over as a person's words
};

/// Why a line is unread, where it is plainly part of a status.
inline constexpr std::string_view damaged_status = "it looks like status, but is in no result that could be read";

/// In lower case, without @@ or a scope, and with Source and Replica for Master and Slave.
std::string field_name(std::string_view written);

/// Whether the line is the first of a result, in any layout.
bool opens_result(std::string_view line);

/// Sets the use of each line, by its number. Throws PlacedRefusal for a table that is cut short. No message has any of
/// the text, which may hold passwords.
Paste read_paste(const std::string& file, std::span<const PasteLine> lines, std::span<LineUse> uses);

}  // namespace replsim
