#include "model/cluster/login.hpp"

#include <algorithm>

#include "model/exec/ddl/accounts.hpp"
#include "model/exec/passwords.hpp"
#include "model/exec/privileges.hpp"

namespace replsim {
namespace {

/// Higher for a host that a server tries earlier. Zero if it does not match.
std::size_t specificity(const std::string& host) {
  constexpr std::size_t exact = 1000;
  if (host == "localhost") return exact + 1;
  if (host == Served::host || host.starts_with("127.0.0.0/")) return exact;
  return is_like("localhost", host) || is_like(Served::host, host) ? host.find_first_of("%_") + 1 : 0;
}

void check_connection_limits(const Server& server, const AccountName& account) {
  const Settings& globals = server.instance.globals;
  const std::int64_t most = globals.number(Variable::max_connections);
  const bool is_admin =
      has_privilege(server.instance, account, "super") || has_privilege(server.instance, account, "connection_admin");
  if (most > 0 && std::ssize(server.connections) >= most + (is_admin ? 1 : 0))
    fail(ErrorCode::too_many_connections, "Too many connections");
  const auto is_own = [&account](const auto& entry) {
    return entry.second.session.login && entry.second.session.login->account == account;
  };
  const std::int64_t most_own = globals.number(Variable::max_user_connections);
  if (most_own > 0 && std::ranges::count_if(server.connections, is_own) >= most_own)
    fail(ErrorCode::too_many_user_connections,
         "User {} already has more than 'max_user_connections' active connections", account.user);
}

}  // namespace

const Accounts::value_type* find_login_account(const Instance& server, std::string_view user) {
  const Accounts::value_type* best = nullptr;
  for (const Accounts::value_type& entry : server.store.catalog().accounts) {
    if (entry.first.user == user && !entry.second.is_role &&
        specificity(entry.first.host) > (best != nullptr ? specificity(best->first.host) : 0))
      best = &entry;
  }
  return best;
}

std::string plugin_of(const Instance& server, const Account& account) {
  return account.plugin.empty() ? default_plugin(server.globals) : account.plugin;
}

bool has_served_password(const Instance& server, const Accounts::value_type& account) {
  return account.first == AccountName::root() && server.served &&
         (account.second.hash.empty() || account.second.hash == server.served->root_hash);
}

Condition login_denied(std::string_view user, bool has_password) {
  return {ErrorCode::login_denied,
          fmt::format("Access denied for user '{}'@'localhost' (using password: {})", user, yes_or_no(has_password))};
}

void check_login(const Server& server, const LoginRequest& request) {
  const Accounts::value_type* found = find_login_account(server.instance, request.user);
  if (found == nullptr || found->second.requires_tls) throw SqlError(login_denied(request.user, true));
  const auto& [name, account] = *found;
  if (account.is_locked)
    fail(ErrorCode::account_locked, "Access denied for user '{}'@'localhost'. Account is locked.", name.user);
  if (account.has_expired) fail(ErrorCode::password_expired, "Your password has expired.");
  check_connection_limits(server, name);
  if (request.database.empty()) return;
  if (!may_use_database(server.instance, name, request.database))
    fail(ErrorCode::database_access_denied, "Access denied for user {} to database '{}'", name.quoted(),
         request.database);
  if (!is_system_database(request.database) &&
      server.instance.store.catalog().find_database(request.database) == nullptr)
    fail(ErrorCode::unknown_database, "Unknown database '{}'", request.database);
}

std::optional<Condition> refusal_of_receiver(const Instance& source, const Channel& channel) {
  if (!channel.password) return std::nullopt;
  const std::string& password = *channel.password;
  const Accounts::value_type* found = find_login_account(source, channel.user);
  const bool is_served = found != nullptr && has_served_password(source, *found);
  const bool is_right =
      found != nullptr && ((is_served && password == source.served->root_password) ||
                           ((!is_served || !password.empty()) && is_hash_of(found->second.hash, password)));
  if (!is_right) return login_denied(channel.user, !password.empty());
  if (found->second.is_locked)
    return Condition{ErrorCode::account_locked, "The account " + found->first.quoted() + " is locked"};
  if (found->second.has_expired)
    return Condition{is_one_of(source.globals.text("disconnect_on_expired_password"), {"1", "ON"})
                         ? ErrorCode::password_expired
                         : ErrorCode::must_change_password,
                     "The password of " + found->first.quoted() + " has expired"};
  if (has_privilege(source, found->first, "replication slave") ||
      has_privilege(source, found->first, "replication replica"))
    return std::nullopt;
  return Condition{ErrorCode::registration_failed,
                   "The account " + found->first.quoted() + " lacks the privilege REPLICATION SLAVE"};
}

}  // namespace replsim
