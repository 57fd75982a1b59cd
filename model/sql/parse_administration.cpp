// Statements about binary logs and replication.

#include "model/sql/parse.hpp"
#include "model/sql/parser.hpp"

namespace replsim::sql {
namespace {

/// In lower case, and without MASTER_ or SOURCE_.
std::string option_name(Parser& parser) {
  std::string name = lower(parser.loose_name());
  const bool is_old = name.starts_with("master_") || name.starts_with("get_master_");
  if (parser.dialect.is_strict && (is_old || name.starts_with("source_") || name.starts_with("get_source_")))
    parser.require_form(is_old ? "^ CHANGE MASTER" : "^ CHANGE REPLICATION SOURCE");
  if (parser.dialect.is_strict && name.find("public_key") != std::string::npos &&
      parser.dialect.inventory->find(Inventory::Section::plugins, "caching_sha2_password") == nullptr)
    throw MissingSyntax(upper(name), parser.peek().text);
  return name.starts_with("master_") || name.starts_with("source_") ? name.substr(7) : name;
}

std::uint32_t parse_small_number(Parser& parser) {
  const std::string_view source = parser.peek().text;
  const std::uint64_t number = parser.number();
  if (number > std::numeric_limits<std::uint32_t>::max()) throw Refusal("this number is too large", source);
  return static_cast<std::uint32_t>(number);
}

template <typename Rule>
auto parse_parenthesized(Parser& parser, Rule rule) {
  parser.expect("(");
  auto items = parser.at(")") ? decltype(parser.list_of(rule)){} : parser.list_of(rule);
  parser.expect(")");
  return items;
}

/// MariaDB names a connection after the first words, and MySQL a channel at the end.
void parse_connection(Parser& parser, Administration& statement) {
  if (parser.peek().kind == TokenKind::string) statement.channel = lower(parser.string());
}

void parse_replica_word(Parser& parser, Administration& statement, std::string_view expected) {
  statement.all_channels = parser.accept("ALL", "SLAVES") || parser.accept("ALL", "REPLICAS");
  if (!statement.all_channels && !parser.accept_any({"REPLICA", "SLAVE"})) parser.unexpected(expected);
  parse_connection(parser, statement);
}

Until parse_until(Parser& parser) {
  if (parser.accept("SQL_AFTER_MTS_GAPS")) return {Until::Kind::after_gaps};
  Until until;
  do {
    const std::string_view source = parser.peek().text;
    const std::string name = option_name(parser);
    if (!is_one_of(name, {"log_file", "log_pos", "sql_before_gtids", "sql_after_gtids", "gtid_pos"}))
      not_modelled("UNTIL " + upper(source), source);
    parser.expect("=");
    if (name == "log_file") {
      until.position.file = parser.string();
    } else if (name == "log_pos") {
      until.position.offset = parser.number();
    } else {
      until.kind = name == "gtid_pos"          ? Until::Kind::domain_position
                   : name == "sql_after_gtids" ? Until::Kind::after_gtids
                                               : Until::Kind::before_gtids;
      until.gtids = parser.string();
    }
  } while (parser.accept(","));
  if (until.kind != Until::Kind::position && (until.position.file || until.position.offset))
    throw syntax_refusal("UNTIL takes a position or GTIDs, and not both", parser.peek().text);
  if (until.kind == Until::Kind::position && !(until.position.file && until.position.offset))
    fail(ErrorCode::bad_until, "UNTIL needs both a log file and a position");
  return until;
}

ControlReplica parse_control(Parser& parser, Administration& statement) {
  ControlReplica control{same_word(parser.take().text, "START")};
  parse_replica_word(parser, statement, control.start ? "TRANSACTION or REPLICA" : "REPLICA");
  if (parser.at_any({"IO_THREAD", "SQL_THREAD"})) control.receiver = control.applier = false;
  while (parser.at_any({"IO_THREAD", "SQL_THREAD"})) {
    (same_word(parser.take().text, "IO_THREAD") ? control.receiver : control.applier) = true;
    parser.accept(",");
  }
  if (control.start && parser.accept("UNTIL")) control.until = parse_until(parser);
  while (control.start && parser.accept_any({"USER", "PASSWORD"})) {
    parser.expect("=");
    parser.string();
  }
  return control;
}

bool is_connection_option(std::string_view name) {
  return name.starts_with("ssl") || name.starts_with("tls") ||
         is_one_of(name, {"bind", "connect_retry", "retry_count", "heartbeat_period", "public_key_path",
                          "get_master_public_key", "get_source_public_key", "compression_algorithms"});
}

Positioning parse_use_gtid(Parser& parser) {
  if (parser.accept("NO")) return Positioning::by_file;
  if (parser.accept("CURRENT_POS")) return Positioning::current_pos;
  if (!parser.accept_any({"SLAVE_POS", "REPLICA_POS"})) parser.unexpected("slave_pos, current_pos or no");
  return Positioning::slave_pos;
}

void parse_source_option(Parser& parser, ChangeSource& change) {
  const std::string_view source = parser.peek().text;
  const std::string name = option_name(parser);
  parser.expect("=");
  if (name == "host") {
    change.host = parser.string();
  } else if (name == "port") {
    change.port = parse_small_number(parser);
    change.sets_connection = true;
  } else if (name == "log_file") {
    change.position.file = parser.string();
  } else if (name == "log_pos") {
    change.position.offset = parser.number();
  } else if (name == "auto_position") {
    change.auto_position = parser.number() != 0;
  } else if (name == "use_gtid") {
    change.use_gtid = parse_use_gtid(parser);
  } else if (name == "demote_to_slave" || name == "demote_to_replica") {
    change.demotes = parser.number() != 0;
  } else if (name == "delay") {
    change.delay = parse_small_number(parser);
  } else if (name == "ignore_server_ids") {
    change.ignored_ids = parse_parenthesized(parser, parse_small_number);
  } else if (name == "require_table_primary_key_check") {
    constexpr std::array<std::string_view, 4> checks{"STREAM", "ON", "OFF", "GENERATE"};
    const std::optional<std::size_t> check = index_of_word(parser.peek().text, checks);
    if (!check) parser.unexpected("STREAM, ON, OFF or GENERATE");
    parser.take();
    change.primary_key_check = static_cast<PrimaryKeyCheck>(*check);
  } else if (name == "user" || name == "password") {
    (name == "user" ? change.user : change.password) = parser.string();
    change.sets_connection = true;
  } else if (is_connection_option(name)) {
    parser.take();
    change.sets_connection = true;
  } else {
    not_modelled("the replication option " + upper(source), source);
  }
}

ChangeSource parse_change_source(Parser& parser, Administration& statement) {
  ChangeSource change;
  parse_connection(parser, statement);
  parser.expect("TO");
  do {
    parse_source_option(parser, change);
  } while (parser.accept(","));
  return change;
}

std::string parse_filter_item(Parser& parser) {
  if (parser.peek().kind == TokenKind::string) return parser.string();
  if (parser.at("(")) return join(parser.name_list(), "->");
  const ObjectName name = parser.object_name();
  return name.database.empty() ? name.name : name.qualified();
}

std::pair<std::string, std::string> parse_filter(Parser& parser) {
  if (!parser.at_any({"REPLICATE_DO_DB", "REPLICATE_IGNORE_DB", "REPLICATE_DO_TABLE", "REPLICATE_IGNORE_TABLE",
                      "REPLICATE_WILD_DO_TABLE", "REPLICATE_WILD_IGNORE_TABLE", "REPLICATE_REWRITE_DB"}))
    parser.unexpected("a filter such as REPLICATE_DO_DB");
  std::string name = lower(parser.take().text);
  parser.expect("=");
  return {std::move(name), join(parse_parenthesized(parser, parse_filter_item), ",")};
}

PurgeLogs parse_purge(Parser& parser) {
  if (!parser.accept_any({"BINARY", "MASTER"})) parser.unexpected("BINARY");
  parser.expect("LOGS");
  if (parser.accept("TO")) return {parser.string()};
  parser.expect("BEFORE");
  return {{}, parse_expression(parser)};
}

ShowReplication parse_show_events(Parser& parser) {
  ShowReplication show{ShowReplication::Subject::events};
  if (parser.accept("IN")) show.from.file = parser.string();
  if (parser.accept("FROM")) show.from.offset = parser.number();
  if (!parser.accept("LIMIT")) return show;
  show.limit = parser.number();
  if (parser.accept(",")) {
    show.offset = std::exchange(show.limit, parser.number());
  } else if (parser.accept("OFFSET")) {
    show.offset = parser.number();
  }
  return show;
}

Kill parse_kill(Parser& parser) {
  const bool spares_connection = parser.accept("QUERY");
  parser.accept("CONNECTION");
  if (parser.at_any({"HARD", "SOFT", "USER", "ID"}) && parser.peek(1).kind != TokenKind::end)
    parser.refuse("KILL " + upper(parser.peek().text));
  return {parse_expression(parser), spares_connection};
}

using AdministrationNode = decltype(Administration::node);

std::optional<AdministrationNode> parse_show_replication(Parser& parser, Administration& statement) {
  using Subject = ShowReplication::Subject;
  if (parser.accept("SHOW", "BINLOG", "EVENTS")) return parse_show_events(parser);
  if (parser.accept("SHOW", "BINARY", "LOGS") || parser.accept("SHOW", "MASTER", "LOGS"))
    return ShowReplication{Subject::logs};
  if (parser.accept("SHOW", "MASTER", "STATUS") || parser.accept("SHOW", "BINLOG", "STATUS") ||
      parser.accept("SHOW", "BINARY", "LOG", "STATUS"))
    return ShowReplication{Subject::log_status};
  const bool says_slave = parser.at("SLAVE", 1);
  if (parser.accept("SHOW", "REPLICAS") || parser.accept("SHOW", "SLAVE", "HOSTS") ||
      parser.accept("SHOW", "REPLICA", "HOSTS"))
    return ShowReplication{Subject::replicas, says_slave};
  if (!is_one_of(parser.peek(1).text, {"REPLICA", "SLAVE", "ALL"}) ||
      !(parser.at("STATUS", 2) || parser.at("STATUS", 3)))
    return std::nullopt;
  parser.take();
  parse_replica_word(parser, statement, "SLAVES");
  parser.expect("STATUS");
  return ShowReplication{Subject::replica_status, says_slave};
}

std::optional<AdministrationNode> parse_node(Parser& parser, Administration& statement) {
  if (parser.accept("KILL")) return parse_kill(parser);
  if (parser.accept("SHUTDOWN")) return Shutdown{};
  if (parser.at_any({"START", "STOP"})) return parse_control(parser, statement);
  if (parser.at("SHOW")) return parse_show_replication(parser, statement);
  if (parser.accept("CHANGE", "MASTER") || parser.accept("CHANGE", "REPLICATION", "SOURCE"))
    return parse_change_source(parser, statement);
  if (parser.accept("CHANGE", "REPLICATION", "FILTER")) return ChangeFilters{parser.list_of(parse_filter)};
  if (parser.accept("PURGE")) return parse_purge(parser);
  if (parser.accept("RESET", "MASTER") || parser.accept("RESET", "BINARY", "LOGS", "AND", "GTIDS"))
    return ResetLog{parser.accept("TO") ? std::max(parse_small_number(parser), 1U) : 1};
  if (!parser.accept("RESET", "REPLICA") && !parser.accept("RESET", "SLAVE")) return std::nullopt;
  parse_connection(parser, statement);
  return ResetReplica{parser.accept("ALL")};
}

}  // namespace

AdministrationPtr parse_administration(Parser& parser) {
  Administration statement;
  std::optional<AdministrationNode> node = parse_node(parser, statement);
  if (!node) return nullptr;
  statement.node = std::move(*node);
  if (parser.accept("FOR", "CHANNEL")) statement.channel = lower(parser.string());
  return std::make_shared<const Administration>(std::move(statement));
}

}  // namespace replsim::sql
