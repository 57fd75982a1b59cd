// PARTITION BY, and the clauses that change or select partitions.

#include "model/sql/parser.hpp"

namespace replsim::sql {
namespace {

std::optional<Expr> parse_partition_value(Parser& parser) {
  if (parser.at("DEFAULT")) parser.refuse("a DEFAULT partition");
  return parser.accept("MAXVALUE") ? std::nullopt : std::optional(parse_expression(parser));
}

PartitionDefinition::Tuple parse_partition_tuple(Parser& parser) {
  parser.expect("(");
  PartitionDefinition::Tuple tuple = parser.list_of(parse_partition_value);
  parser.expect(")");
  return tuple;
}

PartitionDefinition::Tuple parse_listed_value(Parser& parser) {
  return parser.at("(") ? parse_partition_tuple(parser) : PartitionDefinition::Tuple{parse_partition_value(parser)};
}

PartitionDefinition parse_partition(Parser& parser) {
  parser.expect("PARTITION");
  PartitionDefinition partition{parser.name()};
  if (parser.accept("VALUES", "LESS", "THAN")) {
    partition.values_are_for = PartitionMethod::range;
    partition.values = {parser.accept("MAXVALUE") ? PartitionDefinition::Tuple(1) : parse_partition_tuple(parser)};
  } else if (parser.accept("VALUES", "IN", "(")) {
    partition.values_are_for = PartitionMethod::list;
    partition.values = parser.list_of(parse_listed_value);
    parser.expect(")");
  }
  if (parser.at("DEFAULT")) parser.refuse("a DEFAULT partition");
  // A partition's engine must be the table's.
  while (parser.accept("STORAGE", "ENGINE") ||
         parser.accept_any({"ENGINE", "COMMENT", "MAX_ROWS", "MIN_ROWS", "TABLESPACE"})) {
    parser.accept("=");
    parser.take();
  }
  if (parser.at("(")) parser.refuse("subpartitions");
  return partition;
}

std::vector<PartitionDefinition> parse_partitions(Parser& parser) {
  parser.expect("(");
  std::vector<PartitionDefinition> partitions = parser.list_of(parse_partition);
  parser.expect(")");
  return partitions;
}

PartitionMethod parse_partition_method(Parser& parser) {
  if (parser.accept("RANGE")) return PartitionMethod::range;
  if (parser.accept("LIST")) return PartitionMethod::list;
  if (parser.accept("HASH")) return PartitionMethod::hash;
  if (parser.at("SYSTEM_TIME")) parser.refuse("system-versioned tables");
  if (!parser.accept("KEY")) parser.unexpected("RANGE, LIST, HASH or KEY");
  if (parser.accept("ALGORITHM", "=") && !parser.accept("2"))
    parser.refuse("KEY partitioning by the hash of MySQL 5.1");
  return PartitionMethod::key;
}

std::vector<std::string> parse_partition_names(Parser& parser) {
  return parser.accept("ALL") ? std::vector<std::string>{} : parser.list_of(&Parser::name);
}

PartitionChange parse_exchange(Parser& parser) {
  PartitionChange change{PartitionChange::Kind::exchange, {parser.name()}};
  parser.expect("WITH", "TABLE");
  change.other_table = parser.table_name();
  if (parser.at("WITHOUT")) parser.refuse("EXCHANGE PARTITION ... WITHOUT VALIDATION");
  parser.accept("WITH", "VALIDATION");
  return change;
}

}  // namespace

PartitionScheme parse_partition_scheme(Parser& parser) {
  PartitionScheme scheme;
  scheme.is_linear = parser.accept("LINEAR");
  scheme.method = parse_partition_method(parser);
  if (scheme.method == PartitionMethod::key || parser.accept("COLUMNS")) {
    if (!parser.accept("(", ")")) scheme.columns = parser.name_list();
  } else {
    parser.expect("(");
    scheme.expression = parse_stored(parser, parse_expression);
    parser.expect(")");
  }
  const std::string_view source = parser.peek().text;
  if (parser.accept("PARTITIONS")) scheme.count = parser.size();
  if (parser.at("SUBPARTITION")) parser.refuse("subpartitions");
  if (parser.at("(") && parser.at("PARTITION", 1)) scheme.partitions = parse_partitions(parser);
  if (!scheme.partitions.empty() && scheme.count.value_or(scheme.partitions.size()) != scheme.partitions.size())
    throw syntax_refusal("PARTITIONS gives another number than are listed", source);
  return scheme;
}

std::optional<PartitionChange> parse_partition_change(Parser& parser) {
  using enum PartitionChange::Kind;
  if (!parser.at("PARTITION", 1)) return std::nullopt;
  if (parser.accept("ADD", "PARTITION")) {
    if (parser.accept("PARTITIONS")) return PartitionChange{.kind = add, .count = parser.size()};
    return PartitionChange{.kind = add, .partitions = parse_partitions(parser)};
  }
  if (parser.accept("DROP", "PARTITION")) return PartitionChange{drop, parser.list_of(&Parser::name)};
  if (parser.accept("TRUNCATE", "PARTITION")) return PartitionChange{truncate, parse_partition_names(parser)};
  if (parser.accept("REBUILD", "PARTITION")) return PartitionChange{rebuild, parse_partition_names(parser)};
  if (parser.accept("COALESCE", "PARTITION")) return PartitionChange{.kind = coalesce, .count = parser.size()};
  if (parser.accept("EXCHANGE", "PARTITION")) return parse_exchange(parser);
  if (parser.at_any({"ANALYZE", "CHECK", "OPTIMIZE", "REPAIR", "DISCARD", "IMPORT", "CONVERT"}))
    parser.refuse(upper(parser.peek().text) + " PARTITION");
  if (!parser.accept("REORGANIZE", "PARTITION")) return std::nullopt;
  PartitionChange change{reorganize, parser.list_of(&Parser::name)};
  parser.expect("INTO");
  change.partitions = parse_partitions(parser);
  return change;
}

std::vector<std::string> parse_partition_selection(Parser& parser) {
  return parser.at("(", 1) && parser.accept("PARTITION") ? parser.name_list() : std::vector<std::string>{};
}

}  // namespace replsim::sql
