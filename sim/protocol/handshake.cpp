#include "sim/protocol/handshake.hpp"

#include <algorithm>
#include <random>

#include "model/exec/passwords.hpp"
#include "model/exec/system/dictionary.hpp"
#include "model/policy/rules.hpp"

namespace replsim::protocol {
namespace {

constexpr std::uint32_t server_capabilities =
    Capability::found_rows | Capability::long_flag | Capability::connect_with_database | Capability::local_files |
    Capability::protocol_41 | Capability::transactions | Capability::secure_connection | Capability::multi_statements |
    Capability::multi_results | Capability::prepared_multi_results | Capability::plugin_auth |
    Capability::long_auth_data;

bool is_modelled_plugin(std::string_view plugin) {
  return plugin == native_password || plugin == caching_sha2_password;
}

std::string usual_plugin(const Instance& server) {
  const std::string plugin = plugin_of(server, {});
  return is_modelled_plugin(plugin) ? plugin : std::string(native_password);
}

std::string read_plugin(ByteReader& in, std::uint32_t capabilities) {
  const std::string_view plugin = (capabilities & Capability::plugin_auth) != 0 ? read_terminated(in) : "";
  return std::string(plugin.empty() ? native_password : plugin);
}

/// `stored` is the password digested twice. The proof is its first digest, masked by a digest of that and the nonce.
bool unscrambles_to(const Credentials& credentials, const std::string& stored, const std::string& nonce) {
  const bool is_sha2 = credentials.plugin == caching_sha2_password;
  std::string digest = is_sha2 ? sha256_digest(stored + nonce) : sha1_digest(nonce + stored);
  if (credentials.proof.size() != digest.size()) return false;
  std::ranges::transform(digest, credentials.proof, digest.begin(),
                         [](char a, char b) { return static_cast<char>(a ^ b); });
  return (is_sha2 ? sha256_digest(digest) : sha1_digest(digest)) == stored;
}

}  // namespace

Credentials Credentials::from_login(std::string_view payload) {
  constexpr std::size_t reserved_bytes = 23;
  ByteReader in(payload);
  Credentials credentials{in.number<std::uint32_t>()};
  const std::uint32_t flags = credentials.capabilities;
  if ((flags & Capability::protocol_41) == 0 || (flags & Capability::tls) != 0)
    malformed("the client needs TLS or an older protocol");
  in.take(4);  // the largest packet that it takes
  credentials.collation = in.byte();
  in.take(reserved_bytes);
  credentials.user = read_terminated(in);
  credentials.proof = in.take((flags & Capability::long_auth_data) != 0 ? in.packed() : in.byte());
  if ((flags & Capability::connect_with_database) != 0) credentials.database = read_terminated(in);
  credentials.plugin = read_plugin(in, flags);
  return credentials;
}

Credentials Credentials::from_change_user(ByteReader in, std::uint32_t capabilities) {
  Credentials credentials{.capabilities = capabilities, .user = std::string(read_terminated(in))};
  credentials.proof = in.take(in.byte());
  credentials.database = read_terminated(in);
  if (!in.empty()) credentials.collation = in.number<std::uint16_t>();
  credentials.plugin = read_plugin(in, capabilities);
  return credentials;
}

std::string random_text(std::size_t size) {
  constexpr std::string_view letters = "abcdefghijkmnpqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ23456789";
  std::random_device entropy("/dev/urandom");
  std::uniform_int_distribution<std::size_t> pick(0, letters.size() - 1);
  std::string text(size, ' ');
  std::ranges::generate(text, [&] { return letters[pick(entropy)]; });
  return text;
}

void write_greeting(PacketWriter& packets, const Instance& server, SessionId connection, std::string_view nonce) {
  constexpr std::uint8_t protocol_version = 10;
  constexpr std::size_t first_part = 8;
  const bool is_mariadb = Dictionary(server.policy).is(Dictionary::Style::mariadb);
  const std::uint32_t capabilities = server_capabilities | (is_mariadb ? 0 : Capability::is_mysql);
  packets.write([&](ByteWriter& out) {
    out.byte(protocol_version);
    if (is_mariadb) out.bytes("5.5.5-");  // for replicas that read only the first digit
    write_terminated(out, server.policy.value(Rule::server_version));
    out.number(connection, 4);
    write_terminated(out, nonce.substr(0, first_part));
    out.number(capabilities, 2);
    out.byte(id_of(server.globals.as<Collation>(Variable::collation_server)));
    out.number(ServerStatus::autocommit, 2);
    out.number(capabilities >> 16U, 2);
    out.byte(nonce.size() + 1);
    out.zeros(10);
    write_terminated(out, nonce.substr(first_part));
    write_terminated(out, usual_plugin(server));
  });
}

std::string required_plugin(const Instance& server, const Credentials& credentials) {
  const Accounts::value_type* account = find_login_account(server, credentials.user);
  if (account != nullptr && !has_served_password(server, *account)) {
    std::string own = plugin_of(server, account->second);
    if (is_modelled_plugin(own)) return own;
  }
  return is_modelled_plugin(credentials.plugin) ? credentials.plugin : usual_plugin(server);
}

void write_plugin_switch(PacketWriter& packets, std::string_view plugin, std::string_view nonce) {
  packets.write([&](ByteWriter& out) {
    out.byte(0xFE);
    write_terminated(out, plugin);
    write_terminated(out, nonce);
  });
}

bool proves_password(const Instance& server, const Credentials& credentials, const std::string& nonce,
                     const std::function<std::string(const std::string& hash)>& sha2_digest) {
  const Accounts::value_type* account = find_login_account(server, credentials.user);
  if (account == nullptr || !is_modelled_plugin(plugin_of(server, account->second))) return false;
  const bool is_sha2 = credentials.plugin == caching_sha2_password;
  // Some clients take the zero that ends a plugin switch for part of the nonce.
  const auto matches = [&](const std::string& stored) {
    return !stored.empty() &&
           (unscrambles_to(credentials, stored, nonce) || unscrambles_to(credentials, stored, nonce + '\0'));
  };
  const std::string& hash = account->second.hash;
  if (has_served_password(server, *account)) {
    const std::string& password = server.served->root_password;
    if (matches(is_sha2 ? sha256_digest(sha256_digest(password)) : sha1_digest(sha1_digest(password)))) return true;
  } else if (hash.empty()) {
    return credentials.proof.find_first_not_of('\0') == std::string::npos;
  }
  return !hash.empty() && matches(is_sha2 ? sha2_digest(hash) : from_hex(hash.substr(1)).value_or(""));
}

}  // namespace replsim::protocol
