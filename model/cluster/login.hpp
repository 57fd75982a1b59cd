#pragma once

#include <optional>
#include <string>

#include "model/cluster/server.hpp"

/// Logging in to a served server. Every client comes from localhost, which is 127.0.0.1.
namespace replsim {

struct LoginRequest {
  std::string user;
  std::string database;                // empty for none
  std::optional<Collation> collation;  // the server's own, if there is none
  std::optional<SessionId> id;
  std::uint16_t port = 0;  // the client's
};

/// The account that the user gets, with the most specific host. Null if there is none.
const Accounts::value_type* find_login_account(const Instance& server, std::string_view user);
std::string plugin_of(const Instance& server, const Account& account);

/// Whether this is root's account, and still has the password that it was given when serving began.
bool has_served_password(const Instance& server, const Accounts::value_type& account);

/// Error 1045.
Condition login_denied(std::string_view user, bool has_password);

/// Raises the server's error for all that can keep a user with the right password out.
void check_login(const Server& server, const LoginRequest& request);

/// Why the source does not let the channel's receiver in, if it does not.
std::optional<Condition> refusal_of_receiver(const Instance& source, const Channel& channel);

}  // namespace replsim
