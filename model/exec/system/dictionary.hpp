#pragma once

#include "model/exec/context.hpp"

/// How a release words its definitions in information_schema and SHOW.
namespace replsim {

class Dictionary {
 public:
  enum class Style : std::uint8_t { mysql_8, mysql_5, mariadb };

  explicit Dictionary(const Policy& policy);

  bool is(Style style) const { return style_ == style; }
  std::string name(Charset charset) const { return spelt(name_of(charset)); }
  std::string name(Collation collation) const { return spelt(name_of(collation)); }

  /// As in int(10) unsigned.
  std::string column_type(const Type& type) const;
  /// DATA_TYPE and the columns that go with it.
  Fields type_fields(const Type& type) const;
  /// As SQL. Nothing if the column has no default.
  std::optional<std::string> default_clause(const Column& column, const TimeZone& zone) const;
  /// As COLUMN_DEFAULT has it, or with `is_bare` as DESCRIBE does.
  Cell default_value(const Column& column, const TimeZone& zone, bool is_bare) const;
  std::string extra(const Column& column) const;
  std::string current_timestamp(const Type& type) const;

 private:
  std::string spelt(std::string_view name) const;

  Style style_;
};

/// CURRENT_TIMESTAMP under any of its names.
bool defaults_to_now(const Column& column);
std::string account_text(const AccountName& account);
std::string mode_text(SqlMode mode, const Policy& policy);
Value local_time(Microseconds utc, const TimeZone& zone);

}  // namespace replsim
