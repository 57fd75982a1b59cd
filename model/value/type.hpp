#pragma once

#include <array>
#include <span>
#include <string>

#include "model/value/value.hpp"

namespace replsim {

/// The numbers from `point` on are those of well-known binary.
enum class GeometryKind : std::uint8_t {
  any,
  point,
  linestring,
  polygon,
  multipoint,
  multilinestring,
  multipolygon,
  collection,
  none
};
inline constexpr auto geometry_names =
    std::to_array<std::string_view>({"geometry", "point", "linestring", "polygon", "multipoint", "multilinestring",
                                     "multipolygon", "geometrycollection"});

/// The type of a column, variable or expression.
struct Type {
  enum class Kind : std::uint8_t {
    null,
    integer,
    year,
    bit,
    decimal,
    single,
    real,
    date,
    time,
    datetime,
    timestamp,
    fixed_text,    // CHAR and BINARY
    varying_text,  // VARCHAR and VARBINARY
    long_text,     // TEXT and BLOB
    enumeration,
    set,
    json,
  };

  Kind kind = Kind::null;
  std::uint8_t bytes = 0;  // of an integer
  std::uint8_t scale = 0;  // digits after the point, or of a fraction of a second
  bool is_unsigned = false;
  bool zerofill = false;
  TextRules rules;
  std::uint32_t length = 0;                    // characters, digits or bits; bytes for long text
  GeometryKind geometry = GeometryKind::none;  // a spatial type is long binary text that must hold one of these
  std::uint8_t display_width = 0;              // of an integer, if it was given one
  SharedArray<std::string> members;

  static Type integer(bool is_unsigned = false, std::uint32_t digits = 19);
  static Type decimal(int precision, int scale);
  static Type real(int scale = Value::any_scale) {
    return {.kind = Kind::real, .scale = static_cast<std::uint8_t>(std::min(scale, Value::any_scale))};
  }
  static Type text(TextRules rules, std::uint64_t characters);
  static Type temporal(Kind kind, int digits = 0) { return {.kind = kind, .scale = static_cast<std::uint8_t>(digits)}; }
  static Type json() { return {.kind = Kind::json, .rules = {Collation::utf8mb4_bin, Derivation::column}}; }
  static Type spatial(GeometryKind held = GeometryKind::any) {
    return {.kind = Kind::long_text, .rules = {Collation::binary, Derivation::column}, .length = ~0U, .geometry = held};
  }
  static Type of(const Value& value);

  bool is_integral() const { return kind == Kind::integer || kind == Kind::year || kind == Kind::bit; }
  bool is_exact() const { return is_integral() || kind == Kind::decimal; }
  bool is_floating() const { return kind == Kind::single || kind == Kind::real; }
  bool is_number() const { return is_exact() || is_floating(); }
  bool has_date() const { return kind == Kind::date || kind == Kind::datetime || kind == Kind::timestamp; }
  bool is_temporal() const { return has_date() || kind == Kind::time; }
  bool is_text() const { return kind == Kind::fixed_text || kind == Kind::varying_text || kind == Kind::long_text; }
  bool is_spatial() const { return geometry != GeometryKind::none; }
  bool has_members() const { return kind == Kind::enumeration || kind == Kind::set; }
  bool has_collation() const { return is_text() || has_members(); }
  Charset charset() const { return charset_of(rules.collation); }

  int integer_digits() const { return static_cast<int>(length) - (kind == Kind::decimal ? scale : 0); }
  /// The most characters that a value takes as text.
  std::uint64_t text_length() const;
  std::uint64_t max_bytes() const;
  /// What a column of the type takes in the server's own row, where a BLOB is a length and a pointer.
  std::uint64_t packed_bytes() const;
  /// A sort looks only at the first max_sort_length bytes of a value.
  bool is_sorted_whole() const;
  WideInteger smallest() const;
  WideInteger largest() const;
  /// As in SHOW CREATE TABLE, without the character set.
  std::string to_string() const;
  /// Whether both store values in the same way.
  bool operator==(const Type& other) const;
};

/// The type that holds values of both, as for UNION or COALESCE.
Type common_type(const Type& a, const Type& b);

/// What a NOT NULL column takes when it is given nothing usable.
Value zero_value(const Type& type);

}  // namespace replsim
