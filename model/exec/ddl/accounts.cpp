#include "model/exec/ddl/accounts.hpp"

#include "model/exec/passwords.hpp"
#include "model/exec/system/grant_tables.hpp"
#include "model/policy/rules.hpp"

namespace replsim {
namespace {

using Verb = sql::ManageAccounts::Verb;

bool has_plugin(const Instance& server, const std::string& name) {
  const Inventory::Entry* plugin = server.policy.inventory().find(Inventory::Section::plugins, name);
  const bool is_turned_on =
      name == "mysql_native_password" && is_one_of(server.globals.text(name), {"ON", "1", "FORCE"});
  if (plugin == nullptr && !Inventory::any_has(Inventory::Section::plugins, name))
    not_modelled("the authentication plugin " + name);
  return plugin != nullptr && (plugin->detail == "ACTIVE" || is_turned_on);
}

void set_login_options(Account& account, const sql::ManageAccounts& statement) {
  account.is_locked = statement.locks.value_or(account.is_locked);
  account.requires_tls = statement.requires_tls.value_or(account.requires_tls);
  account.has_expired |= statement.expires;
}

void create_account(AccountEdit& edit, const sql::ManageAccounts& statement, const sql::AccountSpec& spec) {
  Account account{.is_role = statement.is_role, .is_locked = statement.is_role};
  if (!statement.is_role) edit.authenticate(account, spec.authentication);
  set_login_options(account, statement);
  if (edit.find(spec.name) == nullptr || statement.verb == Verb::replace)
    return edit.note_change(edit.accounts[spec.name] = std::move(account));
  if (!statement.is_conditional) edit.fail_for(spec.name, ErrorCode::account_operation_failed);
}

void change_account(AccountEdit& edit, const sql::ManageAccounts& statement, const sql::AccountSpec& spec) {
  Account* account = edit.find(spec.name);
  if (account == nullptr) {
    if (!statement.is_conditional)
      edit.fail_for(spec.name, statement.verb == Verb::set_password ? ErrorCode::no_such_account
                                                                    : ErrorCode::account_operation_failed);
    return;
  }
  if (statement.verb == Verb::drop) return edit.remove(spec.name);
  if (spec.authentication.password || !spec.authentication.source.empty())
    edit.authenticate(*account, spec.authentication);
  set_login_options(*account, statement);
  edit.note_change(*account);
}

}  // namespace

std::string default_plugin(const Settings& globals) {
  const std::string policy = globals.text("authentication_policy");
  const std::string_view first = trim(std::string_view(policy).substr(0, policy.find(',')));
  if (!first.empty() && !first.starts_with('*')) return lower(first);
  const std::string named = globals.text("default_authentication_plugin");
  return !named.empty() ? lower(named) : policy.empty() ? "mysql_native_password" : "caching_sha2_password";
}

Account* AccountEdit::find(const AccountName& name) {
  constexpr std::size_t longest_host_in_every_release = 60;
  const std::int64_t longest = context_.server.policy.number(Rule::longest_user_name);
  if (std::ssize(code_points(name.user)) > longest)
    fail(ErrorCode::string_too_long, "String '{}' is too long for user name (should be no longer than {})", name.user,
         longest);
  if (name.host.size() > longest_host_in_every_release)
    not_modelled("an account whose host name has more than 60 characters");
  const auto found = accounts.find(name);
  return found == accounts.end() ? nullptr : &found->second;
}

void AccountEdit::authenticate(Account& account, const sql::Authentication& authentication) {
  if (!authentication.plugin.empty()) account.plugin = authentication.plugin;
  if (account.plugin.empty()) account.plugin = default_plugin(context_.server.globals);
  if (!has_plugin(context_.server, account.plugin))
    fail(ErrorCode::plugin_not_loaded, "Plugin '{}' is not loaded", account.plugin);
  const std::string password = authentication.password.value_or("");
  account.hash = authentication.hash.value_or(hash_password(account.plugin, password));
  account.has_expired = false;
  if (account.plugin == caching_sha2_password && !password.empty())
    context_.server.sha2_digests.edit()[account.hash] = sha256_digest(sha256_digest(password));
  const std::string literal = account.hash.starts_with("0x") ? account.hash : quote_string(account.hash);
  if (authentication.source.data() == nullptr) return;
  rewrites_.emplace_back(authentication.source, fmt::format(" IDENTIFIED WITH {}{}", quote_string(account.plugin),
                                                            account.hash.empty() ? "" : " AS " + literal));
}

void AccountEdit::fail_for(const AccountName& name, ErrorCode code) {
  if (!failure_) failure_ = error_about(code, "The operation failed for {}", name);
}

void AccountEdit::note_change(Account& account) {
  account.defined = context_.cause();
  has_changed_ = true;
}

void AccountEdit::remove(const AccountName& name) {
  if (name == AccountName::root()) not_modelled("dropping or renaming the account that connections use");
  accounts.erase(name);
  removed_.push_back(name);
  has_changed_ = true;
  for (auto& [other, account] : accounts) {
    if (account.roles.erase(name) + account.default_roles.erase(name) > 0) note_change(account);
  }
}

sql::Text AccountEdit::logged_text() const {
  if (rewrites_.empty() || !context_.server.policy.is_on(Rule::accounts_logged_with_plugin)) return text_;
  std::string text;
  const char* done = text_.view.data();
  for (const auto& [part, replacement] : rewrites_) {
    text.append(done, part.data()).append(replacement);
    done = part.data() + part.size();
  }
  return sql::Text::of(text.append(done, text_.view.data() + text_.view.size()));
}

void AccountEdit::finish(bool is_logged_unchanged) {
  const bool is_atomic = context_.server.policy.is_on(Rule::account_statements_are_atomic);
  if (failure_ && (is_atomic || !has_changed_)) throw SqlError(*failure_);
  Catalog& catalog = context_.store().edit_catalog();
  write_grant_tables(context_.server, std::exchange(catalog.accounts, std::move(accounts)), context_.cause());
  for (const AccountName& name : removed_) catalog.dropped[distinct_name(name)] = context_.cause();
  if (failure_) {
    context_.log.notify(ddl::Done{logged_text(), context_.server.policy.shown(*failure_).code});
    throw SqlError(*failure_);
  }
  if (has_changed_ || is_atomic || is_logged_unchanged) context_.log.notify(ddl::Done{logged_text()});
}

void define(Context& context, const sql::ManageAccounts& statement, const sql::Text& text) {
  AccountEdit edit(context, text);
  const bool creates = statement.verb == Verb::create || statement.verb == Verb::replace;
  for (const sql::AccountSpec& spec : statement.accounts)
    (creates ? create_account : change_account)(edit, statement, spec);
  edit.finish(statement.verb == Verb::drop ||
              (creates && !context.server.policy.is_on(Rule::accounts_logged_with_plugin)));
}

void define(Context& context, const sql::RenameAccounts& statement, const sql::Text& text) {
  AccountEdit edit(context, text);
  for (const auto& [from, to] : statement.pairs) {
    if (edit.find(from) == nullptr || edit.find(to) != nullptr || edit.find(from)->is_role) {
      edit.fail_for(from, ErrorCode::account_operation_failed);
      continue;
    }
    edit.note_change(edit.accounts[to] = *edit.find(from));
    edit.remove(from);
  }
  edit.finish();
}

void define(Context& context, const sql::SetDefaultRoles& statement, const sql::Text& text) {
  AccountEdit edit(context, text);
  for (const AccountName& name : statement.accounts) {
    Account* account = edit.find(name);
    if (account == nullptr) throw SqlError(error_about(ErrorCode::unknown_role, "Unknown authorization ID {}", name));
    for (const AccountName& role : statement.roles) {
      if (!account->roles.contains(role))
        throw SqlError(error_about(ErrorCode::role_not_granted, "{} is not granted to {}", role, name));
    }
    account->default_roles = statement.all ? account->roles : std::set(statement.roles.begin(), statement.roles.end());
    edit.note_change(*account);
  }
  edit.finish();
}

}  // namespace replsim
