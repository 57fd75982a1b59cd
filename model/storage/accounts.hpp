#pragma once

#include <map>
#include <set>
#include <string>

#include "model/base/error.hpp"
#include "model/base/provenance.hpp"
#include "model/sql/accounts.hpp"

namespace replsim {

using sql::AccountName;

/// A user or a role.
struct Account {
  bool is_role = false;
  bool is_locked = false;
  bool requires_tls = false;
  bool has_expired = false;  // its password
  std::string plugin;
  std::string hash;
  /// The privileges at each level. One on a column is held as "select (name)".
  std::map<sql::GrantLevel, std::set<std::string>> grants;
  std::set<AccountName> roles;
  std::set<AccountName> default_roles;
  Provenance defined;  // by the last statement that changed it
};

using Accounts = std::map<AccountName, Account>;

/// `format` has a place for each of the accounts.
template <typename... Names>
Condition error_about(ErrorCode code, std::string_view format, const Names&... accounts) {
  std::array names{accounts.quoted()...};
  return {.code = code,
          .message = fmt::format(fmt::runtime(format), accounts.quoted()...),
          .accounts = SharedArray<std::string>::moved_from(names)};
}

}  // namespace replsim
