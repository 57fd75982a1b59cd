#include "model/exec/passwords.hpp"

#include <array>

#include <sha1.h>
#include <sha2.h>

#include "model/base/error.hpp"
#include "model/base/text.hpp"

namespace replsim {
namespace {

constexpr std::size_t salt_bytes = 20;
/// The digest is SHA-256, and takes five thousand rounds.
constexpr std::string_view sha2_prefix = "$A$005$";

std::string repeated_to(std::string_view block, std::size_t size) {
  std::string bytes;
  while (bytes.size() < size) bytes += block.substr(0, size - bytes.size());
  return bytes;
}

/// crypt(3)'s own base 64, over its own order of the bytes.
std::string crypt_text(std::string_view digest) {
  constexpr std::string_view digits = "./0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
  const auto byte = [digest](std::size_t at) { return std::uint32_t{static_cast<std::uint8_t>(digest[at])}; };
  std::string text;
  const auto add = [&](std::uint32_t bits, int count) {
    for (; count > 0; --count, bits >>= 6U) text += digits[bits % 64];
  };
  for (std::size_t first = 0; text.size() < 40; first = (first + 21) % 30)
    add(byte(first) << 16U | byte((first + 10) % 30) << 8U | byte((first + 20) % 30), 4);
  add(byte(31) << 8U | byte(30), 3);
  return text;
}

/// SHA-crypt. The C library's cuts the salt to 16 bytes, and a server's has 20.
std::string sha256_crypt(const std::string& password, const std::string& salt) {
  constexpr int rounds = 5000;
  const std::string alternate = sha256_digest(password + salt + password);
  std::string opening = password + salt + repeated_to(alternate, password.size());
  for (std::size_t bits = password.size(); bits > 0; bits /= 2) opening += bits % 2 == 1 ? alternate : password;
  std::string digest = sha256_digest(opening);
  const auto stretched = [](const std::string& part, std::size_t times) {
    return repeated_to(sha256_digest(repeated_to(part, part.size() * times)), part.size());
  };
  const std::string key = stretched(password, password.size());
  const std::string seasoning = stretched(salt, 16U + static_cast<std::uint8_t>(digest[0]));
  for (int round = 0; round < rounds; ++round) {
    const bool is_odd = round % 2 == 1;
    digest = sha256_digest((is_odd ? key : digest) + (round % 3 != 0 ? seasoning : "") + (round % 7 != 0 ? key : "") +
                           (is_odd ? digest : key));
  }
  return crypt_text(digest);
}

std::string salt_for(std::string_view password) { return to_hex(sha256_digest(password)).substr(0, salt_bytes); }

/// As a server has it: no longer password is hashed.
constexpr std::size_t longest_sha2_password = 256;

}  // namespace

std::string sha1_digest(std::string_view bytes) {
  std::array<std::uint8_t, SHA1_DIGEST_LENGTH> digest{};
  SHA1_CTX state;
  SHA1Init(&state);
  SHA1Update(&state, reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
  SHA1Final(digest.data(), &state);
  return {digest.begin(), digest.end()};
}

std::string sha256_digest(std::string_view bytes) {
  std::array<std::uint8_t, SHA256_DIGEST_LENGTH> digest{};
  SHA2_CTX state;
  SHA256Init(&state);
  SHA256Update(&state, reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
  SHA256Final(digest.data(), &state);
  return {digest.begin(), digest.end()};
}

std::string hash_password(std::string_view plugin, std::string_view password) {
  if (password.empty()) return "";
  if (plugin != caching_sha2_password) return '*' + upper(to_hex(sha1_digest(sha1_digest(password))));
  if (password.size() > longest_sha2_password) past_limit("bytes in a password", longest_sha2_password);
  const std::string salt = salt_for(password);
  return std::string(sha2_prefix) + salt + sha256_crypt(std::string(password), salt);
}

bool is_hash_of(std::string_view hash, std::string_view password) {
  const std::string bytes = hash.starts_with("0x") ? from_hex(hash.substr(2)).value_or("") : std::string(hash);
  if (!bytes.starts_with(sha2_prefix)) return same_word(bytes, hash_password(native_password, password));
  const std::string salt = bytes.substr(sha2_prefix.size(), salt_bytes);
  return salt == salt_for(password) ||
         (password.size() <= longest_sha2_password && bytes.ends_with(sha256_crypt(std::string(password), salt)));
}

}  // namespace replsim
