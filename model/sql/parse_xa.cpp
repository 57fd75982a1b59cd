// The XA statements.

#include "model/sql/parser.hpp"

namespace replsim::sql {
namespace {

std::string parse_xid_part(Parser& parser) {
  constexpr std::size_t longest = 64;
  const TokenKind kind = parser.peek().kind;
  if (kind != TokenKind::string && kind != TokenKind::hex && kind != TokenKind::bits) parser.unexpected("a string");
  const Expr part = parse_primary(parser);
  if (part.as<Literal>()->text.size() > longest)
    throw syntax_refusal("a part of an xid has at most 64 bytes", part.source);
  return part.as<Literal>()->text;
}

Xid parse_xid(Parser& parser) {
  Xid xid{parse_xid_part(parser)};
  if (!parser.accept(",")) return xid;
  xid.bqual = parse_xid_part(parser);
  if (parser.accept(",")) xid.format = parser.number();
  return xid;
}

Xa::Verb parse_xa_verb(Parser& parser) {
  using enum Xa::Verb;
  if (parser.accept_any({"START", "BEGIN"})) return start;
  if (parser.accept("END")) return end;
  if (parser.accept("PREPARE")) return prepare;
  if (parser.accept("COMMIT")) return commit;
  if (!parser.accept("ROLLBACK")) parser.unexpected("START, END, PREPARE, COMMIT, ROLLBACK or RECOVER");
  return roll_back;
}

Xa::Option parse_xa_option(Parser& parser, Xa::Verb verb) {
  using enum Xa::Option;
  if (verb == Xa::Verb::start && parser.accept("JOIN")) return join;
  if (verb == Xa::Verb::start && parser.accept("RESUME")) return resume;
  if (verb == Xa::Verb::commit && parser.accept("ONE", "PHASE")) return one_phase;
  if (verb != Xa::Verb::end || !parser.accept("SUSPEND")) return none;
  parser.accept("FOR", "MIGRATE");
  return suspend;
}

}  // namespace

Xa parse_xa(Parser& parser) {
  if (!parser.accept("RECOVER")) {
    Xa statement{parse_xa_verb(parser), parse_xid(parser)};
    statement.option = parse_xa_option(parser, statement.verb);
    return statement;
  }
  if (parser.at("FORMAT")) parser.refuse("XA RECOVER FORMAT");
  if (!parser.accept("CONVERT", "XID")) return {Xa::Verb::recover};
  parser.require(Feature::convert_xid, "XA RECOVER CONVERT XID");
  return {Xa::Verb::recover, {}, Xa::Option::convert_xid};
}

}  // namespace replsim::sql
