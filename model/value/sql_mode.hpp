#pragma once

#include <array>
#include <string_view>

#include "model/base/enum_set.hpp"

namespace replsim {

/// Each flag's value is the number of its bit in the binary log.
enum class Mode : std::uint8_t {
  real_as_float = 0,
  pipes_as_concat = 1,
  ansi_quotes = 2,
  ignore_space = 3,
  only_full_group_by = 5,
  no_unsigned_subtraction = 6,
  no_dir_in_create = 7,
  ansi = 18,
  no_auto_value_on_zero = 19,
  no_backslash_escapes = 20,
  strict_trans_tables = 21,
  strict_all_tables = 22,
  no_zero_in_date = 23,
  no_zero_date = 24,
  allow_invalid_dates = 25,
  error_for_division_by_zero = 26,
  traditional = 27,
  no_auto_create_user = 28,
  high_not_precedence = 29,
  no_engine_substitution = 30,

  time_truncate_fractional = 32,
};

using SqlMode = EnumSet<Mode>;

/// By bit. A mode that has no name here is refused; those without an enumerator change only what SHOW CREATE prints.
inline constexpr auto mode_names = std::to_array<std::string_view>({"REAL_AS_FLOAT",
                                                                    "PIPES_AS_CONCAT",
                                                                    "ANSI_QUOTES",
                                                                    "IGNORE_SPACE",
                                                                    "",
                                                                    "ONLY_FULL_GROUP_BY",
                                                                    "NO_UNSIGNED_SUBTRACTION",
                                                                    "NO_DIR_IN_CREATE",
                                                                    "POSTGRESQL",
                                                                    "",
                                                                    "MSSQL",
                                                                    "DB2",
                                                                    "",
                                                                    "NO_KEY_OPTIONS",
                                                                    "NO_TABLE_OPTIONS",
                                                                    "NO_FIELD_OPTIONS",
                                                                    "MYSQL323",
                                                                    "MYSQL40",
                                                                    "ANSI",
                                                                    "NO_AUTO_VALUE_ON_ZERO",
                                                                    "NO_BACKSLASH_ESCAPES",
                                                                    "STRICT_TRANS_TABLES",
                                                                    "STRICT_ALL_TABLES",
                                                                    "NO_ZERO_IN_DATE",
                                                                    "NO_ZERO_DATE",
                                                                    "ALLOW_INVALID_DATES",
                                                                    "ERROR_FOR_DIVISION_BY_ZERO",
                                                                    "TRADITIONAL",
                                                                    "NO_AUTO_CREATE_USER",
                                                                    "HIGH_NOT_PRECEDENCE",
                                                                    "NO_ENGINE_SUBSTITUTION",
                                                                    "",
                                                                    "TIME_TRUNCATE_FRACTIONAL"});

}  // namespace replsim
