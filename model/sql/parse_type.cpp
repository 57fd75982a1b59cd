// Data types, and the character sets that they and tables can name.

#include "model/sql/parser.hpp"

namespace replsim::sql {
namespace {

std::string parse_type_name(Parser& parser) {
  if (parser.at_any({"GEOMETRY", "POINT", "LINESTRING", "POLYGON", "MULTIPOINT", "MULTILINESTRING", "MULTIPOLYGON",
                     "GEOMETRYCOLLECTION", "GEOMCOLLECTION"})) {
    const std::string name = lower(parser.take().text);
    return name == "geomcollection" ? "geometrycollection" : name;
  }
  if (parser.accept("DOUBLE", "PRECISION")) return "double";
  if (parser.accept("CHARACTER", "VARYING") || parser.accept("CHAR", "VARYING")) return "varchar";
  if (parser.accept_any({"INTEGER", "INT4"})) return "int";
  if (parser.accept_any({"BOOL", "BOOLEAN", "INT1"})) return "tinyint";
  if (parser.accept_any({"INT3", "MIDDLEINT"})) return "mediumint";
  if (parser.accept("INT2")) return "smallint";
  if (parser.accept("INT8")) return "bigint";
  if (parser.accept_any({"NUMERIC", "DEC", "FIXED"})) return "decimal";
  if (parser.accept("REAL")) return parser.dialect.real_as_float ? "float" : "double";
  if (parser.accept("FLOAT8")) return "double";
  if (parser.accept_any({"CHARACTER", "NCHAR"})) return "char";
  if (parser.accept("NVARCHAR")) return "varchar";
  if (parser.accept("LONG", "VARBINARY")) return "mediumblob";
  if (parser.accept("LONG", "VARCHAR") || parser.accept("LONG")) return "mediumtext";
  if (!parser.at_any({"TINYINT",    "SMALLINT",  "MEDIUMINT", "INT",  "BIGINT",     "DECIMAL",   "FLOAT",    "DOUBLE",
                      "BIT",        "YEAR",      "DATE",      "TIME", "DATETIME",   "TIMESTAMP", "CHAR",     "VARCHAR",
                      "BINARY",     "VARBINARY", "TINYTEXT",  "TEXT", "MEDIUMTEXT", "LONGTEXT",  "TINYBLOB", "BLOB",
                      "MEDIUMBLOB", "LONGBLOB",  "ENUM",      "SET",  "JSON"})) {
    parser.unexpected("a data type");
  }
  return lower(parser.take().text);
}

bool parse_type_attribute(Parser& parser, TypeSpec& type) {
  if (parser.accept("UNSIGNED")) {
    type.is_unsigned = true;
  } else if (parser.accept("ZEROFILL")) {
    type.is_unsigned = type.zerofill = true;
  } else if (parser.accept("BINARY")) {
    type.binary_collation = true;
  } else if (accept_charset_keyword(parser)) {
    type.charset = lower(parser.loose_name());
  } else if (parser.accept("COLLATE")) {
    type.collation = lower(parser.loose_name());
  } else {
    return parser.accept("SIGNED");
  }
  return true;
}

}  // namespace

bool accept_charset_keyword(Parser& parser) {
  return parser.accept("CHARSET") || parser.accept("CHARACTER", "SET") || parser.accept("CHAR", "SET");
}

bool accept_charset_option(Parser& parser, CharsetSpec& spec) {
  if (is_one_of(parser.peek(1).text, {"CHARSET", "CHARACTER", "COLLATE"})) parser.accept("DEFAULT");
  const bool is_charset = accept_charset_keyword(parser);
  if (!is_charset && !parser.accept("COLLATE")) return false;
  parser.accept("=");
  (is_charset ? spec.charset : spec.collation) = lower(parser.loose_name());
  return true;
}

TypeSpec parse_type(Parser& parser) {
  const std::size_t start = parser.position();
  TypeSpec type;
  if (parser.accept("NATIONAL") || parser.at_any({"NCHAR", "NVARCHAR"})) type.charset = "utf8mb3";
  if (parser.at_any({"BOOL", "BOOLEAN"})) type.length = 1;
  type.name = parse_type_name(parser);
  const bool has_members = type.name == "enum" || type.name == "set";
  if (has_members || type.name == "varchar" || type.name == "varbinary" || parser.at("(")) {
    parser.expect("(");
    if (has_members) {
      type.members = parser.list_of(&Parser::string);
    } else {
      type.length = parser.size();
      if (parser.accept(",")) type.scale = parser.size();
    }
    parser.expect(")");
  }
  while (parse_type_attribute(parser, type)) {
  }
  type.source = parser.since(start);
  return type;
}

}  // namespace replsim::sql
