// GRANT and REVOKE.

#include "model/exec/ddl/accounts.hpp"
#include "model/exec/privileges.hpp"
#include "model/policy/rules.hpp"

namespace replsim {
namespace {

using Level = sql::GrantLevel::Kind;

void check_level(const sql::Privilege& privilege, Level level, const Policy& policy) {
  if (level == Level::global || is_one_of(privilege.name, {"usage", "grant option", "delete history"}) ||
      index_of_word(privilege.name, privileges_at(level, policy)))
    return;
  if (privilege.name.find('_') != std::string::npos)
    fail(ErrorCode::illegal_privilege_level, "Illegal privilege level specified for {}", upper(privilege.name));
  fail(level == Level::database ? ErrorCode::wrong_usage : ErrorCode::illegal_grant_for_table,
       "{} cannot be granted at this level", upper(privilege.name));
}

class Granter {
 public:
  Granter(Context& context, const sql::ChangeGrants& statement, const sql::Text& text)
      : context_(context), policy_(context.server.policy), statement_(statement), edit_(context, text) {}

  void run() {
    if (statement_.level) resolve_level();
    if (statement_.level && statement_.grants) check_object();
    for (const AccountName& role : statement_.roles) {
      if (edit_.find(role) == nullptr)
        throw SqlError(error_about(ErrorCode::unknown_role, "Unknown authorization ID {}", role));
    }
    for (const sql::AccountSpec& spec : statement_.accounts) {
      if (!statement_.roles.empty()) {
        change_roles(spec.name);
      } else if (statement_.grants) {
        grant(spec);
      } else {
        revoke(spec.name);
      }
    }
    edit_.finish();
  }

 private:
  void resolve_level() {
    level_ = *statement_.level;
    if (level_.kind != Level::global) level_.name = context_.resolve(level_.name);
    if (level_.kind > Level::table) level_.name.name = lower(level_.name.name);
    for (const sql::Privilege& privilege : statement_.privileges) {
      if (privilege.name == "all") {
        for (const std::string_view name : privileges_at(level_.kind, policy_)) privileges_.emplace(name);
        continue;
      }
      check_level(privilege, level_.kind, policy_);
      if (privilege.columns.empty() && privilege.name != "usage") privileges_.insert(privilege.name);
      for (const std::string& column : privilege.columns)
        privileges_.insert(fmt::format("{} ({})", privilege.name, lower(column)));
    }
  }

  /// A replica that lacks the table or routine stops here.
  void check_object() const {
    const ObjectName& name = level_.name;
    const Catalog& catalog = context_.store().catalog();
    if (same_word(name.database, "information_schema"))
      fail(ErrorCode::database_access_denied, "Access denied to database 'information_schema'");
    if (same_word(name.database, "performance_schema") && privileges_ != std::set<std::string>{"select"})
      not_modelled("granting more than SELECT on performance_schema");
    if (level_.kind < Level::table || is_system_database(name.database)) return;
    if (level_.kind != Level::table) {
      if (catalog.find(level_.kind == Level::function ? &Database::functions : &Database::procedures, name.database,
                       name.name) == nullptr)
        fail(ErrorCode::does_not_exist, "The routine {} does not exist", name.qualified());
      return;
    }
    const Table* table = context_.store().find_table(name);
    if (table == nullptr && catalog.find(&Database::views, name.database, name.name) == nullptr &&
        !privileges_.contains("create"))
      fail(ErrorCode::no_such_table, "Table '{}' doesn't exist", name.qualified());
    for (const sql::Privilege& privilege : statement_.privileges) {
      for (const std::string& column : privilege.columns) {
        if (table != nullptr && !table->schema().find_column(column))
          fail(ErrorCode::unknown_column, "Unknown column '{}' in '{}'", column, name.name);
      }
    }
  }

  void grant(const sql::AccountSpec& spec) {
    const bool identifies = !spec.authentication.source.empty();
    const bool may_create = identifies || (policy_.is_on(Rule::accepts_no_auto_create_user) &&
                                           !context_.settings().mode().has(Mode::no_auto_create_user));
    const bool is_new = edit_.find(spec.name) == nullptr;
    const Login* login = context_.session.login.get();
    const bool is_entitled = login == nullptr || is_allowed_any(context_, {"create user"}) ||
                             has_privilege(context_.server, login->account, "insert", {"mysql", "user"});
    if (is_new && !is_entitled) not_modelled("a GRANT to a new account by one that may not create it");
    if (is_new && !may_create) return edit_.fail_for(spec.name, ErrorCode::grant_cannot_create_account);
    Account& account = edit_.accounts[spec.name];
    if (identifies || is_new) edit_.authenticate(account, identifies ? spec.authentication : sql::Authentication{});
    if (!privileges_.empty()) account.grants[level_].insert(privileges_.begin(), privileges_.end());
    edit_.note_change(account);
  }

  ErrorCode missing_grant() const {
    if (!statement_.level) return ErrorCode::cannot_revoke_all;
    return level_.kind < Level::table    ? ErrorCode::no_such_grant
           : level_.kind == Level::table ? ErrorCode::no_such_table_grant
                                         : ErrorCode::no_such_routine_grant;
  }

  /// Taking a privilege on a table takes it on each column too.
  void revoke(const AccountName& name) {
    Account* account = edit_.find(name);
    if (account == nullptr) return edit_.fail_for(name, missing_grant());
    if (name == AccountName::root()) not_modelled("taking privileges from the account that connections use");
    if (!statement_.level) account->grants.clear();
    std::set<std::string> held = account->grants.contains(level_) ? account->grants[level_] : std::set<std::string>{};
    const bool had_any = !held.empty();
    const std::size_t taken = std::erase_if(held, [this](const std::string& one) {
      return privileges_.contains(one) || privileges_.contains(one.substr(0, one.find(" (")));
    });
    const bool is_missing =
        policy_.is_on(Rule::revoke_needs_the_privilege) ? taken == 0 && !privileges_.empty() : !had_any;
    if (is_missing && level_.kind != Level::global && !statement_.is_conditional)
      return edit_.fail_for(name, missing_grant());
    account->grants.erase(level_);
    if (!held.empty()) account->grants[level_] = std::move(held);
    edit_.note_change(*account);
  }

  bool leads_to(const AccountName& role, const AccountName& grantee) {
    std::set<AccountName> reached{role};
    for (std::vector<AccountName> open{role}; !open.empty();) {
      const Account* account = edit_.find(open.back());
      open.pop_back();
      for (const AccountName& next : account != nullptr ? account->roles : std::set<AccountName>{}) {
        if (reached.insert(next).second) open.push_back(next);
      }
    }
    return reached.contains(grantee);
  }

  void change_roles(const AccountName& name) {
    Account* account = edit_.find(name);
    if (account == nullptr) return edit_.fail_for(name, ErrorCode::unknown_role);
    for (const AccountName& role : statement_.roles) {
      if (statement_.grants) {
        if (leads_to(role, name)) not_modelled("a role that is granted to itself, directly or through others");
        account->roles.insert(role);
      } else if (account->default_roles.erase(role) + account->roles.erase(role) == 0 &&
                 !policy_.is_on(Rule::account_statements_are_atomic)) {
        return edit_.fail_for(name, ErrorCode::cannot_revoke_role);
      }
    }
    edit_.note_change(*account);
  }

  Context& context_;
  const Policy& policy_;
  const sql::ChangeGrants& statement_;
  AccountEdit edit_;
  sql::GrantLevel level_;
  std::set<std::string> privileges_;
};

}  // namespace

std::vector<std::string_view> privileges_at(Level level, const Policy& policy) {
  std::vector<std::string_view> names;
  if (level == Level::global) {
    for (const Inventory::Entry& entry : policy.inventory().entries(Inventory::Section::privileges)) {
      if (!is_one_of(entry.name, {"grant option", "usage", "proxy"})) names.push_back(entry.name);
    }
    return names;
  }
  if (level != Level::table) names = {"alter routine", "execute"};
  if (level == Level::database)
    names.insert(names.end(), {"create routine", "create temporary tables", "event", "lock tables"});
  if (level <= Level::table)
    names.insert(names.end(), {"alter", "create", "create view", "delete", "drop", "index", "insert", "references",
                               "select", "show view", "trigger", "update"});
  return names;
}

void define(Context& context, const sql::ChangeGrants& statement, const sql::Text& text) {
  Granter(context, statement, text).run();
}

}  // namespace replsim
