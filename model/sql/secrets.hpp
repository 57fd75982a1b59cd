#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

/// Passwords, hashes and keys in SQL, which no output may show. The text need not parse.
namespace replsim::sql {

enum class Secrets : std::uint8_t {
  /// What the syntax marks as one: IDENTIFIED BY, MASTER_PASSWORD, the arguments of AES_ENCRYPT() and the like.
  credentials,
  /// Also what goes into, or is compared with, a column or variable that is named like one. For production logs.
  application_data,
};

/// Views of the text, in order and apart. A quoted secret has its quotes.
std::vector<std::string_view> find_secrets(std::string_view text, Secrets which = Secrets::credentials);

/// The text with a string of asterisks for each secret, or a small number for a number. Different secrets get different
/// masks, so that the statement means the same. Line breaks are kept.
std::string mask_secrets(std::string_view text, Secrets which = Secrets::credentials);

/// As that, for secrets that were found with more of the text around. Only their parts within `text` are masked.
std::string mask_secrets(std::string_view text, std::span<const std::string_view> secrets);

/// As `password`, `user_pass` and `api_key` are.
bool is_named_like_secret(std::string_view name);

}  // namespace replsim::sql
