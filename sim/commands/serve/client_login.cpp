// A session's login.
#include "model/exec/passwords.hpp"
#include "sim/commands/serve/client_session.hpp"

namespace replsim::serve {
namespace {

/// A server takes its own default for a collation that it lacks.
std::optional<Collation> client_collation(const Policy& policy, std::uint16_t id) {
  try {
    const Collation collation = collation_with_id(id);
    const auto has = [&policy](std::string_view name) {
      return policy.inventory().find(Inventory::Section::collations, name) != nullptr;
    };
    const std::string_view name = name_of(collation);
    const bool is_known = has(name) || (name.starts_with("utf8mb3") && has("utf8" + std::string(name.substr(7))));
    return is_known && !is_wide(charset_of(collation)) ? std::optional(collation) : std::nullopt;
  } catch (const Refusal&) {
    fail(ErrorCode::not_supported_yet, "replsim: not modelled: the client's collation, which has the number {}", id);
  }
}

/// An account reaches a replica as a hash, so the digest may be in any server's cache.
std::string cached_digest(const World& world, const std::string& hash) {
  for (ServerId id = 0; id < world.server_count(); ++id) {
    const auto& digests = *world.server(id).instance.sha2_digests;
    if (const auto found = digests.find(hash); found != digests.end() && !found->second.empty()) return found->second;
  }
  fail(ErrorCode::not_supported_yet,
       "replsim: not modelled: logging in to a caching_sha2_password account that was made from a hash");
}

}  // namespace

void ClientSession::authenticate(protocol::Credentials credentials) {
  if (credentials.collation == 0) credentials.collation = credentials_.collation;
  credentials_ = std::move(credentials);
  std::string plugin = protocol::required_plugin(server().instance, credentials_);
  // A client that changes its user may have scrambled its password with another nonce.
  if (plugin == credentials_.plugin && !(client_ && has(protocol::Capability::plugin_auth))) return check_proof();
  if (!has(protocol::Capability::plugin_auth))
    fail(ErrorCode::auth_not_supported, "Client does not support authentication protocol requested by server");
  credentials_.plugin = std::move(plugin);
  protocol::write_plugin_switch(out_, credentials_.plugin, nonce_);
  phase_ = Phase::switching_plugin;
}

void ClientSession::check_proof() {
  constexpr std::uint16_t fast_path_succeeded = 0x0301;
  const bool has_password = credentials_.proof.find_first_not_of('\0') != std::string::npos;
  const auto digest = [this](const std::string& hash) { return cached_digest(fleet_.world(), hash); };
  if (!protocol::proves_password(server().instance, credentials_, nonce_, digest))
    throw SqlError(login_denied(credentials_.user, has_password));
  if (has_password && credentials_.plugin == caching_sha2_password)
    out_.write([](ByteWriter& out) { out.number(fast_path_succeeded, 2); });
  log_in(credentials_.database);
}

/// A connection that is reset, or changes its user, keeps only its id.
void ClientSession::log_in(std::string database) {
  log_out();
  client_ = fleet_.log_in(server_,
                          {credentials_.user, std::move(database),
                           client_collation(server().instance.policy, credentials_.collation), id_, client_port_},
                          *this);
  last_statement_at_ = Clock::now();
  phase_ = Phase::idle;
  out_.write_ok(ending());
  fleet_.deliver();
}

void ClientSession::log_out() {
  prepared_.clear();
  statements_.clear();
  if (client_) fleet_.hang_up(*std::exchange(client_, std::nullopt));
}

}  // namespace replsim::serve
