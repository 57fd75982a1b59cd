#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/base/text.hpp"
#include "model/sql/expression.hpp"

/// The syntax tree of statements about accounts, roles and grants.
namespace replsim::sql {

struct AccountName {
  std::string user;
  std::string host = "%";  // in lower case

  auto operator<=>(const AccountName&) const = default;  // NOLINT(modernize-use-nullptr): clang 14 misreads it
  /// The account of every connection that a scenario opens.
  static AccountName root() { return {"root", "localhost"}; }
  std::string quoted() const { return quote_string(user) + '@' + quote_string(host); }
};

struct Authentication {
  std::string plugin;  // in lower case
  std::optional<std::string> password;
  std::optional<std::string> hash;
  std::string_view source;  // the IDENTIFIED clause, or the empty place for one
};

struct AccountSpec {
  AccountName name;
  Authentication authentication;
};

/// CREATE, ALTER and DROP of users and roles, and SET PASSWORD.
struct ManageAccounts {
  enum class Verb : std::uint8_t { create, replace, alter, set_password, drop };
  Verb verb = Verb::create;
  bool is_role = false;
  bool is_conditional = false;  // IF EXISTS, or IF NOT EXISTS
  std::vector<AccountSpec> accounts;
  std::optional<bool> locks;
  std::optional<bool> requires_tls;
  bool expires = false;  // the password, at once
};

struct RenameAccounts {
  std::vector<std::pair<AccountName, AccountName>> pairs;
};

/// What privileges are granted on.
struct GrantLevel {
  enum class Kind : std::uint8_t { global, database, table, procedure, function };
  Kind kind = Kind::global;
  ObjectName name;

  auto operator<=>(const GrantLevel&) const = default;  // NOLINT(modernize-use-nullptr): clang 14 misreads it
};

struct Privilege {
  std::string name;  // in lower case; "all" and "grant option" among them
  std::vector<std::string> columns;
};

/// GRANT and REVOKE.
struct ChangeGrants {
  bool grants = true;
  bool is_conditional = false;
  std::vector<Privilege> privileges;
  std::optional<GrantLevel> level;  // none for roles, and for REVOKE ALL, GRANT OPTION
  std::vector<AccountName> roles;
  std::vector<AccountSpec> accounts;
};

struct SetDefaultRoles {
  std::vector<AccountName> roles;
  bool all = false;
  std::vector<AccountName> accounts;
};

}  // namespace replsim::sql
