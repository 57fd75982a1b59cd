#pragma once

#include <span>

#include "model/exec/running_statement.hpp"
#include "model/exec/settings.hpp"
#include "sim/protocol/packets.hpp"

/// Result sets, with the metadata of their columns.
namespace replsim::protocol {

enum class FieldType : std::uint8_t {
  old_decimal,
  tiny,
  small,
  integer,
  single,
  real,
  null,
  timestamp,
  big,
  medium,
  date,
  time,
  datetime,
  year,
  old_varchar = 15,
  bit,
  json = 245,
  decimal,
  enumeration,
  set,
  tiny_blob,
  medium_blob,
  long_blob,
  blob,
  varying_text,
  fixed_text,
  geometry,
};

/// A prepared statement's rows are binary.
enum class RowFormat : std::uint8_t { text, binary };

/// How a session is sent its results.
struct ResultStyle {
  static ResultStyle of(const Settings& settings, RowFormat format);

  RowFormat format = RowFormat::text;
  std::optional<Collation> results;  // character_set_results; without it, text is sent as it is stored
};

/// The bytes that a client is sent of a value that is not NULL.
std::string sent_text(const Value& value, const ResultStyle& style);

/// Their definitions, and the packet that ends those. A field list gives each a default as well.
void write_columns(PacketWriter& packets, std::span<const ResultColumn> columns, const ResultStyle& style,
                   const Ending& ending, bool is_field_list = false);
void write_result(PacketWriter& packets, const ResultSet& result, const ResultStyle& style, const Ending& ending);

}  // namespace replsim::protocol
