#pragma once

#include "model/base/bytes.hpp"
#include "model/binlog/log_format.hpp"
#include "model/value/type.hpp"

/// How row events store each type of column.
namespace replsim {

/// The type of a column in a Table_map event.
enum class ColumnCode : std::uint8_t {
  tiny = 1,
  small,
  integer,
  single,
  real,
  null,
  old_timestamp,
  big,
  medium,
  date,
  old_time,
  old_datetime,
  year,
  new_date,
  varchar,
  bit,
  timestamp,
  datetime,
  time,
  vector = 242,
  json = 245,
  decimal,
  enumeration,
  set,
  blob = 252,
  var_string,
  string,
  geometry,
};

ColumnCode code_of(const Type& type, const LogFormat& format);
void write_column_metadata(ByteWriter& out, const Type& type, const LogFormat& format);
/// `value` is not NULL.
void write_cell(ByteWriter& out, const Value& value, const Type& type, const LogFormat& format);

/// A column of a Table_map event that has been read. All its functions throw MalformedBytes.
class StoredColumn {
 public:
  /// Takes its part of the metadata. Refuses a type that is not modelled.
  StoredColumn(ColumnCode code, ByteReader& metadata);

  /// As TableMap says of one that is from a file.
  const Type& type() const { return type_; }
  /// The bytes of the next value, without their length.
  std::string_view take_cell(ByteReader& row) const {
    return row.take(length_bytes_ == 0 ? cell_bytes_ : row.number(length_bytes_));
  }
  Value value_of(std::string_view cell) const;

 private:
  ColumnCode code_;
  Type type_;
  std::size_t length_bytes_ = 0;
  std::size_t cell_bytes_ = 0;  // where there is no length
};

}  // namespace replsim
