// Making spatial values and taking them apart. Functions that relate or measure them are not modelled.

#include <array>
#include <cmath>

#include "model/exec/functions/function.hpp"
#include "model/value/geometry.hpp"

namespace replsim {
namespace {

std::string_view spatial_checks(const Call& call) { return call.context().server.policy.value(Rule::spatial_checks); }

/// NULL where the release does not check.
Value invalid_geometry(const Call& call) {
  if (spatial_checks(call) == "none") return {};
  fail(ErrorCode::invalid_gis_data, "Invalid GIS data provided to function {}.",
       call.node().as<Node::BuiltIn>()->function->name);
}

/// Such a system has the latitude first in text and binary, and the longitude first as it is stored.
bool is_geographic(const Geometry& geometry, const Call& call) {
  constexpr std::uint32_t wgs_84 = 4326;
  constexpr std::uint32_t web_mercator = 3857;
  if (spatial_checks(call) != "reference-systems" || geometry.srid == 0 || geometry.srid == web_mercator) return false;
  if (geometry.srid != wgs_84) not_modelled(fmt::format("the spatial reference system {}", geometry.srid));
  return true;
}

void swap_axes(Geometry& geometry, const Call& call) {
  if (is_geographic(geometry, call)) geometry.for_each_point([](Geometry& point) { std::swap(point.x, point.y); });
}

Value stored_geometry(Geometry geometry, const Call& call) {
  if (!geometry.is_well_formed() && spatial_checks(call) == "none")
    not_modelled("a line or polygon that is not well formed");
  if (!geometry.is_well_formed()) return invalid_geometry(call);
  if (is_geographic(geometry, call)) {
    geometry.for_each_point([](const Geometry& point) {
      if (point.x <= -180 || point.x > 180)
        fail(ErrorCode::longitude_out_of_range, "Longitude {} is out of range.", point.x);
      if (std::abs(point.y) > 90) fail(ErrorCode::latitude_out_of_range, "Latitude {} is out of range.", point.y);
    });
  }
  return call.result(geometry.to_stored());
}

Geometry geometry_argument(const Call& call, std::size_t index) {
  std::optional<Geometry> geometry = Geometry::from_stored(call.bytes(index));
  if (geometry) return std::move(*geometry);
  invalid_geometry(call);
  if (call.node().arguments[index].type.is_spatial()) not_modelled("a malformed spatial value");
  fail(ErrorCode::illegal_parameter_type, "Illegal parameter data type for a spatial function");
}

std::uint32_t srid_argument(const Call& call) {
  const std::int64_t srid = call.size() > 1 ? call.integer(1) : 0;
  if (srid < 0 || srid > std::int64_t{~0U}) not_modelled("an SRID that is out of range");
  return static_cast<std::uint32_t>(srid);
}

template <std::optional<Geometry> (*Read)(std::string_view), GeometryKind Wanted = GeometryKind::any>
Value read_geometry(const Call& call) {
  std::optional<Geometry> geometry = Read(call.bytes(0));
  if (!geometry) return invalid_geometry(call);
  if (!geometry->is_a(Wanted)) not_modelled("text of another kind of geometry than the function names");
  geometry->srid = srid_argument(call);
  swap_axes(*geometry, call);
  return stored_geometry(std::move(*geometry), call);
}

template <GeometryKind Kind>
Value make_geometry(const Call& call) {
  Geometry geometry{Kind};
  for (std::size_t at = 0; at < call.size(); ++at) geometry.parts.push_back(geometry_argument(call, at));
  if (!geometry.is_well_formed()) not_modelled("parts that do not make that kind of geometry");
  return stored_geometry(std::move(geometry), call);
}

Value make_point(const Call& call) { return stored_geometry({.x = call.real(0), .y = call.real(1)}, call); }

Geometry as_written(const Call& call) {
  Geometry geometry = geometry_argument(call, 0);
  swap_axes(geometry, call);
  return geometry;
}

template <double Geometry::*Axis>
Value coordinate_of(const Call& call) {
  const Geometry geometry = as_written(call);
  if (geometry.kind == GeometryKind::point) return Value::real(geometry.*Axis);
  if (spatial_checks(call) == "reference-systems")
    fail(ErrorCode::unexpected_geometry_type, "A geometry of unexpected type stands for a POINT.");
  return {};
}

Value geometry_text(const Call& call) { return call.result(as_written(call).to_text(spatial_checks(call) != "none")); }
Value geometry_binary(const Call& call) { return call.result(as_written(call).to_binary()); }

Value geometry_type(const Call& call) {
  const GeometryKind kind = geometry_argument(call, 0).kind;
  if (kind == GeometryKind::collection && spatial_checks(call) == "reference-systems")
    return call.result("GEOMCOLLECTION");
  return call.result(upper(geometry_names[static_cast<std::size_t>(kind)]));
}

Value geometry_srid(const Call& call) {
  Geometry geometry = geometry_argument(call, 0);
  if (call.size() == 1) return Value::integer(geometry.srid);
  geometry.srid = srid_argument(call);
  return stored_geometry(std::move(geometry), call);
}

Type yields_geometry(const Signature& /*call*/) { return Type::spatial(); }
Type yields_srid(const Signature& call) { return call.arguments.size() == 1 ? Type::integer() : Type::spatial(); }

}  // namespace

std::span<const Function> spatial_functions() {
  using enum GeometryKind;
  static constexpr auto functions = std::to_array<Function>({
      {"point", 2, 2, yields_geometry, make_point},
      {"linestring", 1, many, yields_geometry, make_geometry<linestring>},
      {"polygon", 1, many, yields_geometry, make_geometry<polygon>},
      {"multipoint", 1, many, yields_geometry, make_geometry<multipoint>},
      {"multilinestring", 1, many, yields_geometry, make_geometry<multilinestring>},
      {"multipolygon", 1, many, yields_geometry, make_geometry<multipolygon>},
      {"geometrycollection", 0, many, yields_geometry, make_geometry<collection>},
      {"st_geomfromtext", 1, 2, yields_geometry, read_geometry<Geometry::from_text>},
      {"st_pointfromtext", 1, 2, yields_geometry, read_geometry<Geometry::from_text, point>},
      {"st_linefromtext", 1, 2, yields_geometry, read_geometry<Geometry::from_text, linestring>},
      {"st_polyfromtext", 1, 2, yields_geometry, read_geometry<Geometry::from_text, polygon>},
      {"st_geomfromwkb", 1, 2, yields_geometry, read_geometry<Geometry::from_binary>},
      {"st_astext", 1, 1, yields::long_text, geometry_text},
      {"st_asbinary", 1, 1, yields::bytes, geometry_binary},
      {"st_geometrytype", 1, 1, yields::short_text, geometry_type},
      {"st_srid", 1, 2, yields_srid, geometry_srid},
      {"st_x", 1, 1, yields::real, coordinate_of<&Geometry::x>},
      {"st_y", 1, 1, yields::real, coordinate_of<&Geometry::y>},
  });
  return functions;
}

}  // namespace replsim
