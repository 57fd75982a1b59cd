#pragma once

#include <cstdint>

/// The numbers that the writer and the reader of Query events share.
namespace replsim {

enum class StatusCode : std::uint8_t {
  flags,
  sql_mode,
  old_catalog,
  auto_increment,
  charset,
  time_zone,
  catalog,
  locale,
  database_charset,
  update_map,
  source_data_written,
  invoker,
  databases,
  microseconds,
  explicit_defaults = 16,
  ddl_xid,
  utf8mb4_collation,
  require_primary_key,
  table_encryption,
  // MariaDB's
  high_resolution_now = 128,
  domain_xid,
  gtid_flags,
  charset_collations,
};

/// The bits of StatusCode::flags.
struct SessionFlag {
  static constexpr std::uint32_t auto_is_null = 1U << 14U;
  static constexpr std::uint32_t no_check_constraints = 1U << 15U;
  static constexpr std::uint32_t explicit_defaults = 1U << 24U;
  static constexpr std::uint32_t no_foreign_key_checks = 1U << 26U;
  static constexpr std::uint32_t relaxed_unique_checks = 1U << 27U;
  static constexpr std::uint32_t if_exists = 1U << 28U;
  static constexpr std::uint32_t insert_history = 1U << 30U;
};

/// In place of the count of a statement's databases, where there are more than 16.
inline constexpr std::uint8_t too_many_databases = 254;

enum class IntvarKind : std::uint8_t { last_insert_id = 1, insert_id };
enum class UserVarType : std::uint8_t { text, real, integer, decimal = 4 };

}  // namespace replsim
