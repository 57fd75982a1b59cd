#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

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
  std::uint32_t line() const { return fields.front().line; }
};

struct QueryResult {
  std::vector<ResultRow> rows;
  std::string label;   // of a server, from a heading or a command since the last result
  std::string banner;  // the version in a client's greeting since the last result
};

/// In lower case, without @@ or a scope, and with Source and Replica for Master and Slave.
std::string field_name(std::string_view written);

/// Throws PlacedRefusal for a table that is cut short. No message has any of the text, which may hold passwords.
std::vector<QueryResult> read_paste(const std::string& file, std::string_view text);

}  // namespace replsim
