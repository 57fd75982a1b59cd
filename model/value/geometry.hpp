#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/value/type.hpp"

namespace replsim {

/// A spatial value. A server stores it as its SRID in four bytes, followed by well-known binary.
struct Geometry {
  GeometryKind kind = GeometryKind::point;
  std::uint32_t srid = 0;
  double x = 0;  // these two of a point
  double y = 0;
  std::vector<Geometry> parts;  // the points of a line, the rings of a polygon, or the members of a collection

  /// These give nothing for what is malformed.
  static std::optional<Geometry> from_stored(std::string_view bytes);
  static std::optional<Geometry> from_binary(std::string_view bytes);
  static std::optional<Geometry> from_text(std::string_view text);

  std::string to_stored() const;
  std::string to_binary() const;
  /// MySQL puts each point of a MULTIPOINT in parentheses, and MariaDB does not.
  std::string to_text(bool wraps_points) const;

  /// Whether a column of that type takes it.
  bool is_a(GeometryKind wanted) const;
  /// Whether its lines have two points, its rings are closed, and its parts are of the kind that it is made of.
  bool is_well_formed() const;

  template <typename Visit>
  void for_each_point(const Visit& visit) {
    if (kind == GeometryKind::point) visit(*this);
    for (Geometry& part : parts) part.for_each_point(visit);
  }
};

}  // namespace replsim
