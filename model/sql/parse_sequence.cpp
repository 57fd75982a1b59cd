// MariaDB's sequences: their definition, and the functions that use them.

#include "model/sql/parser.hpp"

namespace replsim::sql {
namespace {

std::int64_t parse_signed(Parser& parser) {
  parser.accept_any({"=", "BY", "WITH"});
  const std::string sign = !parser.accept("+") && parser.accept("-") ? "-" : "";
  const std::optional<std::int64_t> number = parse_integer(sign + std::string(parser.peek().text));
  if (!number) parser.unexpected("a number that fits a BIGINT");
  parser.take();
  return *number;
}

bool parse_sequence_limit(Parser& parser, DefineSequence& sequence) {
  if (parser.accept("MINVALUE")) {
    sequence.minimum = parse_signed(parser);
  } else if (parser.accept("MAXVALUE")) {
    sequence.maximum = parse_signed(parser);
  } else if (parser.accept("NOMINVALUE") || parser.accept("NO", "MINVALUE")) {
    sequence.minimum.emplace();
  } else if (parser.accept("NOMAXVALUE") || parser.accept("NO", "MAXVALUE")) {
    sequence.maximum.emplace();
  } else {
    return false;
  }
  return true;
}

bool parse_sequence_option(Parser& parser, DefineSequence& sequence) {
  if (parser.accept("INCREMENT")) {
    sequence.increment = parse_signed(parser);
  } else if (parser.accept("START")) {
    sequence.start = parse_signed(parser);
  } else if (sequence.alters && parser.accept("RESTART")) {
    const bool has_value = parser.at_any({"=", "WITH", "-", "+"}) || parser.peek().kind == TokenKind::integer;
    sequence.restart.emplace(has_value ? std::optional(parse_signed(parser)) : std::nullopt);
  } else if (parser.at_any({"CACHE", "NOCACHE"})) {
    sequence.cache = same_word(parser.take().text, "CACHE") ? parse_signed(parser) : 0;
  } else if (parser.at_any({"CYCLE", "NOCYCLE"})) {
    sequence.cycles = same_word(parser.take().text, "CYCLE");
  } else {
    return parse_sequence_limit(parser, sequence);
  }
  return true;
}

SequenceCall parse_sequence_function(Parser& parser) {
  using enum SequenceCall::Kind;
  const std::string name = lower(parser.take().text);
  parser.expect("(");
  SequenceCall call{name == "nextval" ? next : name == "lastval" ? previous : set, parser.table_name()};
  if (call.kind == set) {
    parser.expect(",");
    call.arguments = parser.list_of(parse_expression);
  }
  if (call.arguments.size() > 3) parser.unexpected("at most a value, whether it is used, and a round");
  parser.expect(")");
  return call;
}

}  // namespace

DefineSequence parse_sequence(Parser& parser, bool alters) {
  parser.require(Feature::sequences, "sequences");
  DefineSequence sequence{.alters = alters};
  sequence.is_conditional = alters ? parser.accept_if_exists() : parser.accept_if_not_exists();
  sequence.name = parser.table_name();
  TableOptions options;
  while (parse_sequence_option(parser, sequence) || (!alters && parse_table_option(parser, options)))
    parser.accept(",");
  sequence.engine = options.engine;
  return sequence;
}

std::optional<SequenceCall> parse_sequence_call(Parser& parser) {
  using enum SequenceCall::Kind;
  std::optional<SequenceCall> call;
  if (parser.at("VALUE", 1) && parser.at("FOR", 2) && parser.at_any({"NEXT", "PREVIOUS"})) {
    const bool is_next = same_word(parser.take().text, "NEXT");
    parser.expect("VALUE", "FOR");
    parser.require(Feature::sequences, "sequences");
    call = {is_next ? next : previous, parser.table_name()};
  } else if (parser.at("(", 1) && !parser.dialect.missing.has(Feature::sequences) &&
             parser.at_any({"NEXTVAL", "LASTVAL", "SETVAL"})) {
    call = parse_sequence_function(parser);
  }
  if (call && call->kind == previous) parser.mentions.forms.add(Form::last_sequence_value);
  if (call && call->kind != previous) parser.mentions.sequences.push_back(call->sequence);
  return call;
}

}  // namespace replsim::sql
