// CREATE USER, GRANT and their kin.

#include "model/sql/parser.hpp"

namespace replsim::sql {
namespace {

using Verb = ManageAccounts::Verb;

/// A host may be written bare, dots and all.
std::string parse_host(Parser& parser) {
  if (parser.peek().kind == TokenKind::string || parser.peek().kind == TokenKind::quoted_name)
    return parser.loose_name();
  const std::size_t start = parser.position();
  while (parser.take().text.end() == parser.peek().text.begin() && !parser.at_end() && !parser.at_any({",", "=", ";"}))
    continue;
  return std::string(parser.since(start));
}

/// A string, or the bytes that MySQL prints in hexadecimal.
std::string parse_hash(Parser& parser) {
  return parser.peek().kind == TokenKind::hex ? std::string(parser.take().text) : parser.string();
}

void parse_credential(Parser& parser, Authentication& authentication) {
  if (parser.accept("AS") || parser.accept("USING")) {
    const bool is_plain = parser.accept("PASSWORD", "(");
    (is_plain ? authentication.password : authentication.hash) = parse_hash(parser);
    if (is_plain) parser.expect(")");
  } else if (parser.accept("BY", "PASSWORD")) {
    parser.require_form("IDENTIFIED BY PASSWORD");
    authentication.hash = parser.string();
  } else if (parser.accept("BY")) {
    if (parser.at("RANDOM")) parser.refuse("random passwords");
    authentication.password = parser.string();
  }
}

AccountSpec parse_account(Parser& parser) {
  const std::size_t start = parser.position();
  AccountSpec account{parse_account_name(parser)};
  const std::string_view name = parser.since(start);
  if (parser.accept("IDENTIFIED")) {
    if (parser.accept_any({"WITH", "VIA"})) account.authentication.plugin = lower(parser.loose_name());
    parse_credential(parser, account.authentication);
  }
  account.authentication.source = parser.since(start).substr(name.size());
  if (parser.at_any({"OR", "AND", "REPLACE", "RETAIN", "DISCARD"}))
    parser.refuse("an account with several passwords or plugins");
  return account;
}

/// Of these, the model acts only on REQUIRE and PASSWORD EXPIRE, which `note_login_option` reads.
bool skip_login_option(Parser& parser) {
  if (parser.accept_any({"REQUIRE",
                         "NONE",
                         "SSL",
                         "X509",
                         "AND",
                         "WITH",
                         "PASSWORD",
                         "EXPIRE",
                         "DEFAULT",
                         "NEVER",
                         "INTERVAL",
                         "DAY",
                         "HISTORY",
                         "REUSE",
                         "CURRENT",
                         "OPTIONAL",
                         "UNBOUNDED",
                         "CIPHER",
                         "ISSUER",
                         "SUBJECT",
                         "COMMENT",
                         "ATTRIBUTE",
                         "FAILED_LOGIN_ATTEMPTS",
                         "PASSWORD_LOCK_TIME",
                         "MAX_QUERIES_PER_HOUR",
                         "MAX_UPDATES_PER_HOUR",
                         "MAX_CONNECTIONS_PER_HOUR",
                         "MAX_USER_CONNECTIONS",
                         "MAX_STATEMENT_TIME"}))
    return true;
  const TokenKind kind = parser.peek().kind;
  if (kind != TokenKind::string && kind != TokenKind::integer && kind != TokenKind::decimal) return false;
  parser.take();
  return true;
}

void note_login_option(const Parser& parser, ManageAccounts& statement) {
  if (parser.at("REQUIRE") && !parser.at("CURRENT", 1)) statement.requires_tls = !parser.at("NONE", 1);
  if (parser.at("EXPIRE") && !is_one_of(parser.peek(1).text, {"DEFAULT", "NEVER", "INTERVAL"}))
    statement.expires = true;
}

ManageAccounts parse_management(Parser& parser, Verb verb) {
  ManageAccounts statement{verb, same_word(parser.take().text, "ROLE")};
  if (statement.is_role) parser.require_form("^ CREATE ROLE");
  statement.is_conditional =
      verb == Verb::create ? parser.accept("IF", "NOT", "EXISTS") : parser.accept("IF", "EXISTS");
  statement.accounts = parser.list_of(parse_account);
  if (parser.at("DEFAULT") && parser.at("ROLE", 1)) parser.refuse("DEFAULT ROLE in CREATE or ALTER USER");
  if (parser.at("ADMIN", 1)) parser.refuse("CREATE ROLE ... WITH ADMIN");
  while (verb != Verb::drop) {
    note_login_option(parser, statement);
    if (parser.accept("ACCOUNT")) {
      statement.locks = same_word(parser.take().text, "LOCK");
    } else if (!skip_login_option(parser)) {
      break;
    }
  }
  return statement;
}

ManageAccounts parse_set_password(Parser& parser) {
  AccountSpec account{parser.accept("FOR") ? parse_account_name(parser) : parser.current_user()};
  parser.expect("=");
  const bool is_call = parser.accept("PASSWORD", "(");
  if (is_call) parser.require_form("^ SET PASSWORD ... = PASSWORD (");
  account.authentication.password = parser.string();
  if (is_call) parser.expect(")");
  return {.verb = Verb::set_password, .accounts = {std::move(account)}};
}

RenameAccounts parse_rename_accounts(Parser& parser) {
  return {parser.list_of([](Parser& inner) {
    AccountName from = parse_account_name(inner);
    inner.expect("TO");
    return std::pair{std::move(from), parse_account_name(inner)};
  })};
}

Privilege parse_privilege(Parser& parser) {
  const std::string_view source = parser.peek().text;
  Privilege privilege;
  while (parser.peek().kind == TokenKind::word && !parser.at_any({"ON", "FROM"}))
    privilege.name += (privilege.name.empty() ? "" : " ") + lower(parser.take().text);
  if (privilege.name == "all privileges") privilege.name = "all";
  if (privilege.name == "proxy") not_modelled("GRANT PROXY", source);
  const bool is_synonym =
      is_one_of(privilege.name, {"all", "replication client", "replication replica", "replica monitor"});
  const auto has = [&parser](std::string_view name) {
    return parser.dialect.inventory->find(Inventory::Section::privileges, name) != nullptr;
  };
  // A release that has dynamic privileges parses any name as one.
  if (privilege.name.find('_') != std::string::npos && !has(privilege.name) && has("system_variables_admin"))
    fail(ErrorCode::unknown_privilege, "This release has no privilege {}", upper(privilege.name));
  if (!is_synonym && !has(privilege.name))
    throw syntax_refusal(fmt::format("this server's release has no privilege {}", upper(privilege.name)), source);
  if (parser.at("(")) privilege.columns = parser.name_list();
  return privilege;
}

GrantLevel parse_grant_level(Parser& parser) {
  using enum GrantLevel::Kind;
  if (parser.accept("PROCEDURE")) return {procedure, parser.object_name()};
  if (parser.accept("FUNCTION")) return {function, parser.object_name()};
  parser.accept("TABLE");
  if (parser.accept("*")) return {parser.accept(".", "*") ? global : database};
  ObjectName name = parser.table_name();
  return parser.accept(".", "*") ? GrantLevel{database, {std::move(name.name)}} : GrantLevel{table, std::move(name)};
}

bool names_privileges(const Parser& parser) {
  std::size_t ahead = 0;
  while (parser.peek(ahead).kind != TokenKind::end && !is_one_of(parser.peek(ahead).text, {"ON", "TO", "FROM"}))
    ++ahead;
  return parser.at("ON", ahead) || parser.at("ALL");
}

void parse_grant_options(Parser& parser, ChangeGrants& change) {
  if (parser.accept("REQUIRE")) parser.require_form("^ GRANT ... REQUIRE");
  for (bool goes_on = true; goes_on;) {
    if (parser.accept("GRANT", "OPTION")) change.privileges.push_back({"grant option"});
    if (lower(parser.peek().text).starts_with("max_")) parser.require_form("^ GRANT ... MAX_USER_CONNECTIONS");
    goes_on = parser.accept("ADMIN", "OPTION") || skip_login_option(parser);
  }
}

ChangeGrants parse_grants(Parser& parser) {
  ChangeGrants change{same_word(parser.take().text, "GRANT")};
  change.is_conditional = !change.grants && parser.accept("IF", "EXISTS");
  if (change.is_conditional) parser.require_form("^ REVOKE IF EXISTS");
  if (names_privileges(parser)) {
    change.privileges = parser.list_of(parse_privilege);
    if (change.grants || parser.at("ON")) {
      parser.expect("ON");
      change.level = parse_grant_level(parser);
    }
  } else {
    change.roles = parser.list_of(parse_account_name);
    parser.require_form("^ CREATE ROLE");
  }
  parser.expect(change.grants ? "TO" : "FROM");
  if (parser.at("PUBLIC")) parser.refuse("grants to PUBLIC");
  change.accounts = parser.list_of(parse_account);
  if (std::ranges::any_of(change.accounts, [](const AccountSpec& one) { return !one.authentication.source.empty(); }))
    parser.require_form("^ GRANT ... IDENTIFIED");
  if (parser.at_any({"AS", "IGNORE"})) parser.refuse("GRANT ... AS, and IGNORE UNKNOWN USER");
  if (change.grants) parse_grant_options(parser, change);
  return change;
}

SetDefaultRoles parse_default_roles(Parser& parser) {
  parser.require_form("^ CREATE ROLE");
  SetDefaultRoles statement{.all = parser.accept("ALL")};
  if (!statement.all && !parser.accept("NONE")) statement.roles = parser.list_of(parse_account_name);
  statement.accounts =
      parser.accept_any({"TO", "FOR"}) ? parser.list_of(parse_account_name) : std::vector{parser.current_user()};
  return statement;
}

}  // namespace

AccountName parse_account_name(Parser& parser) {
  if (parser.accept("CURRENT_USER") || parser.accept("USER", "(", ")")) {
    parser.accept("(", ")");
    return parser.current_user();
  }
  AccountName name{parser.loose_name()};
  if (parser.accept("@")) name.host = lower(parse_host(parser));
  return name;
}

DefinitionPtr parse_account_statement(Parser& parser) {
  const auto share = [](auto node) { return std::make_shared<const Definition>(Definition{std::move(node)}); };
  if (parser.at_any({"GRANT", "REVOKE"})) return share(parse_grants(parser));
  if (parser.accept("RENAME", "USER")) return share(parse_rename_accounts(parser));
  if (parser.accept("SET", "DEFAULT", "ROLE")) return share(parse_default_roles(parser));
  if (!parser.find_local("password") && parser.accept("SET", "PASSWORD")) return share(parse_set_password(parser));
  if (is_one_of(parser.peek(3).text, {"USER", "ROLE"}) && parser.accept("CREATE", "OR", "REPLACE")) {
    parser.require(Feature::replace_table, "CREATE OR REPLACE USER");
    return share(parse_management(parser, Verb::replace));
  }
  if (!parser.at_any({"CREATE", "ALTER", "DROP"}) || !is_one_of(parser.peek(1).text, {"USER", "ROLE"})) return nullptr;
  const std::string_view verb = parser.take().text;
  return share(parse_management(parser, same_word(verb, "CREATE")  ? Verb::create
                                        : same_word(verb, "ALTER") ? Verb::alter
                                                                   : Verb::drop));
}

}  // namespace replsim::sql
