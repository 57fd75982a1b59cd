#pragma once

#include "model/exec/context.hpp"

/// Accounts, roles and grants. They are logged as statements in every format.
namespace replsim {

void define(Context& context, const sql::ManageAccounts& statement, const sql::Text& text);
void define(Context& context, const sql::RenameAccounts& statement, const sql::Text& text);
void define(Context& context, const sql::SetDefaultRoles& statement, const sql::Text& text);
/// In grants.cpp.
void define(Context& context, const sql::ChangeGrants& statement, const sql::Text& text);

/// What ALL stands for at that level.
std::vector<std::string_view> privileges_at(sql::GrantLevel::Kind level, const Policy& policy);
/// The authentication plugin of an account that names none.
std::string default_plugin(const Settings& globals);

/// One statement's work on a copy of the accounts, so that all of it can be dropped.
class AccountEdit {
 public:
  AccountEdit(Context& context, sql::Text text)
      : accounts(context.store().catalog().accounts), context_(context), text_(std::move(text)) {}

  /// Null if there is none.
  Account* find(const AccountName& name);
  /// Sets the plugin and password that the clause names. A new account gets the server's default plugin.
  void authenticate(Account& account, const sql::Authentication& authentication);
  /// The statement fails for that account, and goes on to the next.
  void fail_for(const AccountName& name, ErrorCode code);
  void note_change(Account& account);
  void remove(const AccountName& name);
  /// Keeps and logs what was done, and raises the first failure. `is_logged_unchanged` is for a statement that did
  /// nothing.
  void finish(bool is_logged_unchanged = true);

  Accounts accounts;

 private:
  sql::Text logged_text() const;

  Context& context_;
  sql::Text text_;
  std::vector<std::pair<std::string_view, std::string>> rewrites_;  // of parts of the text
  std::vector<AccountName> removed_;
  std::optional<Condition> failure_;
  bool has_changed_ = false;
};

}  // namespace replsim
