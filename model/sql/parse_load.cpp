// LOAD DATA, and the file of SELECT ... INTO.
#include "model/sql/parser.hpp"

namespace replsim::sql {
namespace {

std::string parse_separator(Parser& parser) {
  parser.expect("BY");
  if (parser.peek().kind == TokenKind::string) return parser.string();
  const Expr value = parse_primary(parser);
  const auto* literal = value.as<Literal>();
  if (literal == nullptr || literal->kind != Literal::Kind::bytes)
    throw syntax_refusal("expected a string", value.source);
  return literal->text;
}

void parse_field_clauses(Parser& parser, DataFile& file) {
  for (bool goes_on = true; goes_on;) {
    if (parser.accept("TERMINATED")) {
      file.field_end = parse_separator(parser);
    } else if (parser.accept("ESCAPED")) {
      file.escape = parse_separator(parser);
    } else if (parser.at_any({"OPTIONALLY", "ENCLOSED"})) {
      file.quotes_only_text = parser.accept("OPTIONALLY");
      parser.expect("ENCLOSED");
      file.quote = parse_separator(parser);
    } else {
      goes_on = false;
    }
  }
}

void parse_layout(Parser& parser, DataFile& file) {
  if (accept_charset_keyword(parser)) file.charset = parser.loose_name();
  if (parser.accept_any({"FIELDS", "COLUMNS"})) parse_field_clauses(parser, file);
  for (const bool has_lines = parser.accept("LINES"); has_lines && parser.at_any({"STARTING", "TERMINATED"});) {
    std::string& separator = same_word(parser.take().text, "STARTING") ? file.line_start : file.line_end;
    separator = parse_separator(parser);
  }
  if (file.line_end.empty() || (file.field_end.empty() && file.quote.empty()))
    not_modelled("a file with fields of fixed width, or lines without an end", file.source);
}

DataFile parse_path(Parser& parser) {
  const std::string_view source = parser.peek().text;
  return {parser.string(), source};
}

Expr parse_field_target(Parser& parser) {
  const std::size_t start = parser.position();
  return parser.at("@") ? parse_receiver(parser) : Expr{parse_column_ref(parser), parser.since(start)};
}

}  // namespace

DataFile parse_output_file(Parser& parser, bool is_raw) {
  DataFile file = parse_path(parser);
  file.is_raw = is_raw;
  if (!is_raw) parse_layout(parser, file);
  return file;
}

Insert parse_load(Parser& parser) {
  if (parser.program != nullptr) fail(ErrorCode::not_in_routine, "LOAD DATA is not allowed in stored procedures");
  parser.accept_any({"LOW_PRIORITY", "CONCURRENT"});
  Load load{.is_local = parser.accept("LOCAL")};
  parser.expect("INFILE");
  load.file = parse_path(parser);
  Insert insert;
  if (parser.accept("REPLACE")) {
    insert.on_duplicate = OnDuplicate::replace;
  } else {
    insert.ignore = parser.accept("IGNORE") || load.is_local;  // a server cannot stop a client's file half-way
  }
  parser.expect("INTO", "TABLE");
  insert.table = parser.table_name();
  insert.partitions = parse_partition_selection(parser);
  parser.mentions.tables.push_back({insert.table, {RowOperation::insert}});
  if (insert.on_duplicate == OnDuplicate::replace) parser.mentions.tables.back().writes.add(RowOperation::erase);
  parser.mentions.forms.add(Form::load_data);
  parse_layout(parser, load.file);
  if (parser.accept("IGNORE")) {
    load.ignored_lines = parser.number();
    if (!parser.accept_any({"LINES", "ROWS"})) parser.unexpected("LINES");
  }
  if (parser.accept("(")) {
    if (!parser.at(")")) load.targets = parser.list_of(parse_field_target);
    parser.expect(")");
  }
  if (parser.accept("SET")) load.assignments = parser.list_of(parse_assignment);
  insert.load = std::make_shared<const Load>(std::move(load));
  return insert;
}

}  // namespace replsim::sql
