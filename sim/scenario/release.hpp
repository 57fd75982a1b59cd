#pragma once

#include <optional>

#include "model/binlog/codec/format_description.hpp"
#include "model/policy/policy.hpp"

namespace replsim {

/// What a server's version says of it.
struct Release {
  /// As in "8.0.33-25" or "10.11.19-MariaDB-log". Nothing if the text is no version.
  static std::optional<Release> parse(std::string_view version);

  static Release of(const Policy& policy) { return {policy.product() == "mariadb", policy.dialect().version}; }
  /// Of the server that a dump was taken from, if the comments at its start say.
  static std::optional<Release> of_dump(std::string_view head);
  /// Of the server that wrote a log or a dump, if its start says.
  static std::optional<Release> of_log_or_dump(std::string_view head);

  bool is_mariadb = false;
  int number = 0;  // as in 80033

  bool operator==(const Release&) const = default;

  /// As in "MySQL 8.0".
  std::string series() const;
  bool has_gtids() const { return number >= (is_mariadb ? 100'000 : 50'600); }
  bool says_source() const { return !is_mariadb && number >= 80'023; }
  bool has_super_read_only() const { return !is_mariadb && number >= 50'708; }
  /// Whether it is of an earlier series, which is not meant to follow the other.
  bool is_older_than(const Release& other) const {
    return is_mariadb == other.is_mariadb && number / 100 < other.number / 100;
  }
  /// The profile that is nearest to it.
  Policy policy() const;
  bool is_modelled() const { return policy().dialect().version / 100 == number / 100; }
};

inline Release release_of(const FormatDescription& log) {
  return {log.format.has_domain_gtids, static_cast<int>(log.format.server_version)};
}

}  // namespace replsim
