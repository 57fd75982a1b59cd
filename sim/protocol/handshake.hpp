#pragma once

#include <functional>
#include <vector>

#include "model/cluster/login.hpp"
#include "sim/protocol/packets.hpp"

/// Logging in, with mysql_native_password and the fast path of caching_sha2_password.
namespace replsim::protocol {

/// What a client says when it logs in, or changes its user.
struct Credentials {
  // These throw MalformedBytes.
  static Credentials from_login(std::string_view payload);
  static Credentials from_change_user(ByteReader in, std::uint32_t capabilities);

  std::uint32_t capabilities = 0;
  std::uint16_t collation = 0;
  std::string user;
  std::string database;
  std::string plugin;
  std::string proof;  // of the password: its hash, scrambled with the nonce
};

/// Printable, and not to be guessed.
std::string random_text(std::size_t size);
inline constexpr std::size_t nonce_bytes = 20;

void write_greeting(PacketWriter& packets, const Instance& server, SessionId connection, std::string_view nonce);

/// The plugin that the client must prove its password with. Root may use either of the two.
std::string required_plugin(const Instance& server, const Credentials& credentials);
void write_plugin_switch(PacketWriter& packets, std::string_view plugin, std::string_view nonce);

/// `sha2_digest` gives that of the password behind a caching_sha2_password hash, or nothing if it is not known.
bool proves_password(const Instance& server, const Credentials& credentials, const std::string& nonce,
                     const std::function<std::string(const std::string& hash)>& sha2_digest);

}  // namespace replsim::protocol
