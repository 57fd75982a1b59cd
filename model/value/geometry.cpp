#include "model/value/geometry.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "model/base/limits.hpp"
#include "model/base/text.hpp"
#include "model/value/convert.hpp"

namespace replsim {
namespace {

/// `any` for a collection.
GeometryKind part_kind(GeometryKind kind) {
  using enum GeometryKind;
  if (kind == linestring || kind == multipoint) return point;
  if (kind == polygon || kind == multilinestring) return linestring;
  return kind == multipolygon ? polygon : any;
}

/// In binary, the members of these say what they are. The points of a line and the rings of a polygon do not.
bool has_tagged_parts(GeometryKind kind) { return kind >= GeometryKind::multipoint; }

template <typename Number>
void append_little_endian(std::string& bytes, Number number) {
  for (std::size_t at = 0; at < sizeof number; ++at) bytes += static_cast<char>(number >> (8 * at));
}

void append_binary(std::string& bytes, const Geometry& geometry, bool is_tagged) {
  if (is_tagged) append_little_endian(bytes += '\1', static_cast<std::uint32_t>(geometry.kind));
  if (geometry.kind == GeometryKind::point) {
    for (const double coordinate : {geometry.x, geometry.y})
      append_little_endian(bytes, std::bit_cast<std::uint64_t>(coordinate));
    return;
  }
  append_little_endian(bytes, static_cast<std::uint32_t>(geometry.parts.size()));
  for (const Geometry& part : geometry.parts) append_binary(bytes, part, has_tagged_parts(geometry.kind));
}

class WkbReader {
 public:
  explicit WkbReader(std::string_view bytes) : rest_(bytes) {}

  std::optional<Geometry> read_all(bool has_srid) {
    const auto srid = static_cast<std::uint32_t>(has_srid ? number(4) : 0);
    Geometry geometry = read(std::nullopt, 0);
    geometry.srid = srid;
    return is_bad_ || !rest_.empty() ? std::nullopt : std::optional(std::move(geometry));
  }

 private:
  std::uint64_t number(std::size_t bytes) {
    is_bad_ |= rest_.size() < bytes;
    if (is_bad_) return 0;
    std::uint64_t value = 0;
    for (std::size_t at = 0; at < bytes; ++at)
      value = value << 8U | static_cast<unsigned char>(rest_[is_big_endian_ ? at : bytes - 1 - at]);
    rest_.remove_prefix(bytes);
    return value;
  }

  GeometryKind read_tag() {
    const std::uint64_t order = number(1);
    is_big_endian_ = order == 0;
    const std::uint64_t kind = number(4);
    is_bad_ |= order > 1 || kind == 0 || kind >= geometry_names.size();
    return is_bad_ ? GeometryKind::point : static_cast<GeometryKind>(kind);
  }

  Geometry read(std::optional<GeometryKind> known, std::size_t depth) {
    is_bad_ |= depth > limits::json_depth;
    Geometry geometry{known ? *known : read_tag()};
    if (geometry.kind == GeometryKind::point) {
      geometry.x = std::bit_cast<double>(number(8));
      geometry.y = std::bit_cast<double>(number(8));
      is_bad_ |= !std::isfinite(geometry.x) || !std::isfinite(geometry.y);
      return geometry;
    }
    const auto inner = has_tagged_parts(geometry.kind) ? std::nullopt : std::optional(part_kind(geometry.kind));
    for (std::uint64_t count = number(4); count > 0 && !is_bad_; --count)
      geometry.parts.push_back(read(inner, depth + 1));
    return geometry;
  }

  std::string_view rest_;
  bool is_big_endian_ = false;
  bool is_bad_ = false;
};

class WktReader {
 public:
  explicit WktReader(std::string_view text) : rest_(text) {}

  std::optional<Geometry> read_all() {
    Geometry geometry = read_named(0);
    return is_bad_ || !trim(rest_).empty() ? std::nullopt : std::optional(std::move(geometry));
  }

 private:
  bool accept(char symbol) {
    rest_ = trim(rest_);
    if (!rest_.starts_with(symbol)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  std::string_view word() {
    rest_ = trim(rest_);
    const std::string_view letters(rest_.begin(), std::ranges::find_if_not(rest_, is_letter));
    rest_.remove_prefix(letters.size());
    return letters;
  }

  double coordinate() {
    rest_ = trim(rest_);
    const std::string_view digits = number_prefix(rest_).digits;
    is_bad_ |= digits.empty();
    if (is_bad_) return 0;
    rest_.remove_prefix(static_cast<std::size_t>(digits.data() + digits.size() - rest_.data()));
    return parse_real(digits);
  }

  Geometry read_named(std::size_t depth) {
    const std::string_view name = word();
    const std::size_t kind =
        index_of_word(same_word(name, "geomcollection") ? geometry_names.back() : name, geometry_names).value_or(0);
    is_bad_ |= kind == 0 || depth > limits::json_depth;
    if (is_bad_) return {};
    if (const std::string_view next = word(); !next.empty()) {
      is_bad_ |= !same_word(next, "EMPTY") || kind + 1 != geometry_names.size();
      return {GeometryKind::collection};
    }
    is_bad_ |= !rest_.starts_with('(');
    return read_body(static_cast<GeometryKind>(kind), depth);
  }

  /// A point needs no parentheses of its own.
  Geometry read_body(GeometryKind kind, std::size_t depth) {
    Geometry geometry{kind};
    const bool is_wrapped = accept('(');
    if (kind == GeometryKind::point) {
      geometry.x = coordinate();
      geometry.y = coordinate();
    } else if (!trim(rest_).starts_with(')')) {
      do {
        geometry.parts.push_back(kind == GeometryKind::collection ? read_named(depth + 1)
                                                                  : read_body(part_kind(kind), depth));
      } while (!is_bad_ && accept(','));
    }
    is_bad_ |= is_wrapped ? !accept(')') : kind != GeometryKind::point;
    return geometry;
  }

  std::string_view rest_;
  bool is_bad_ = false;
};

std::string body_text(const Geometry& geometry, bool is_bare_point, bool wraps_points) {
  if (geometry.kind == GeometryKind::point) {
    const std::string pair = format_real(geometry.x) + ' ' + format_real(geometry.y);
    return is_bare_point ? pair : '(' + pair + ')';
  }
  if (geometry.parts.empty()) return " EMPTY";
  std::vector<std::string> parts;
  for (const Geometry& part : geometry.parts) {
    parts.push_back(geometry.kind == GeometryKind::collection
                        ? part.to_text(wraps_points)
                        : body_text(part, geometry.kind == GeometryKind::linestring || !wraps_points, wraps_points));
  }
  return '(' + join(parts, ",") + ')';
}

bool is_ring(const Geometry& line) {
  return line.parts.size() >= 4 && line.parts.front().x == line.parts.back().x &&
         line.parts.front().y == line.parts.back().y;
}

}  // namespace

std::optional<Geometry> Geometry::from_stored(std::string_view bytes) { return WkbReader(bytes).read_all(true); }
std::optional<Geometry> Geometry::from_binary(std::string_view bytes) { return WkbReader(bytes).read_all(false); }
std::optional<Geometry> Geometry::from_text(std::string_view text) { return WktReader(text).read_all(); }

std::string Geometry::to_stored() const {
  std::string bytes;
  append_little_endian(bytes, srid);
  return bytes + to_binary();
}

std::string Geometry::to_binary() const {
  std::string bytes;
  append_binary(bytes, *this, true);
  return bytes;
}

std::string Geometry::to_text(bool wraps_points) const {
  return upper(geometry_names[static_cast<std::size_t>(kind)]) + body_text(*this, false, wraps_points);
}

bool Geometry::is_a(GeometryKind wanted) const {
  return wanted == GeometryKind::any || wanted == kind ||
         (wanted == GeometryKind::collection && has_tagged_parts(kind));
}

bool Geometry::is_well_formed() const {
  const std::size_t fewest = kind == GeometryKind::linestring                                  ? 2
                             : kind == GeometryKind::point || kind == GeometryKind::collection ? 0
                                                                                               : 1;
  return parts.size() >= fewest && std::ranges::all_of(parts, [this](const Geometry& part) {
           return part.is_a(part_kind(kind)) && part.is_well_formed() &&
                  (kind != GeometryKind::polygon || is_ring(part));
         });
}

}  // namespace replsim
