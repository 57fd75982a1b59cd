#pragma once

#include <string>
#include <string_view>

/// Passwords as servers store them.
namespace replsim {

inline constexpr std::string_view native_password = "mysql_native_password";
inline constexpr std::string_view caching_sha2_password = "caching_sha2_password";

/// These give the digest's bytes.
std::string sha1_digest(std::string_view bytes);
std::string sha256_digest(std::string_view bytes);

/// The authentication_string of an account with that plugin. Other plugins than the two are given a native hash, which
/// is enough to tell two passwords apart. The salt is made from the password, so that a run is repeatable.
std::string hash_password(std::string_view plugin, std::string_view password);
bool is_hash_of(std::string_view hash, std::string_view password);

}  // namespace replsim
