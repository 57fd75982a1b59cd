#include "model/binlog/codec/compression.hpp"
#include "model/binlog/codec/query_events.hpp"
#include "model/binlog/codec/status_codes.hpp"
#include "model/value/packed.hpp"

namespace replsim {
namespace {

Value read_user_value(ByteReader& in) {
  const auto type = static_cast<UserVarType>(in.byte());
  const std::uint64_t collation_id = in.number(4);
  ByteReader bytes(in.take(in.number(4)));
  switch (type) {
    case UserVarType::real: return unpack(bytes.take(8), Type::real());
    case UserVarType::integer: return unpack(bytes.take(8), Type::integer(!in.empty() && in.byte() % 2 == 1));
    case UserVarType::decimal: {
      const std::uint8_t precision = bytes.byte();
      const Type number{.kind = Type::Kind::decimal, .scale = bytes.byte(), .length = precision};
      if (precision == 0 || number.scale > precision) malformed("a DECIMAL has an impossible size");
      return unpack(bytes.take(number.packed_bytes()), number);
    }
    case UserVarType::text: {
      const Collation collation = collation_with_id(collation_id);
      const std::optional<std::string> text = decode(bytes.rest(), charset_of(collation));
      if (!text) not_modelled("a user variable whose bytes are not valid in its character set");
      return Value::text(*text, {collation, Derivation::column});
    }
  }
  malformed("a user variable is of no known type");
}

class StatusReader {
 public:
  StatusReader(Query& query, const LogFormat& format) : query_(query), format_(format) {
    query.variables.fill(Settings::unset);
    set(Variable::auto_increment_increment, 1);
    set(Variable::auto_increment_offset, 1);
    set(Variable::lc_time_names, 0);
    set(Variable::utf8mb4_collation, Collation::utf8mb4_general_ci);
    set(Variable::original_server_version, format.server_version);
  }

  void read(ByteReader in) {
    while (!in.empty()) read_one(static_cast<StatusCode>(in.byte()), in);
  }

  template <typename Number>
  void set(Variable which, Number value) {
    query_.variables[Query::place_of(which)] = static_cast<std::int64_t>(value);
  }

 private:
  void read_one(StatusCode code, ByteReader& in) {
    switch (code) {
      case StatusCode::flags: return read_flags(in.number<std::uint32_t>());
      case StatusCode::sql_mode: return read_mode(in.number());
      case StatusCode::old_catalog: return void(in.take(in.byte() + 1U));
      case StatusCode::catalog: return void(in.take(in.byte()));
      case StatusCode::auto_increment:
        for (const Variable which : {Variable::auto_increment_increment, Variable::auto_increment_offset})
          set(which, std::max<std::uint64_t>(in.number(2), 1));
        return;
      case StatusCode::charset:
        for (const Variable which :
             {Variable::character_set_client, Variable::collation_connection, Variable::collation_server})
          set(which, collation_with_id(in.number(2)));
        return;
      case StatusCode::time_zone: return read_zone(in.take(in.byte()));
      case StatusCode::locale: return set(Variable::lc_time_names, in.number(2) != 0);
      case StatusCode::database_charset:
        if (in.number(2) != 0 && query_.inputs.file)
          not_modelled("a LOAD DATA under a collation_database that is not its database's");
        return;
      case StatusCode::update_map: return read_update_map(in.number());
      case StatusCode::source_data_written: return void(in.take(4));
      case StatusCode::invoker: in.take(in.byte()); return skip(StatusNeed::invoker, in, in.byte());
      case StatusCode::databases: return read_databases(in);
      case StatusCode::microseconds:
      case StatusCode::high_resolution_now:
        query_.time += in.number<Microseconds>(3) % one_second;
        return query_.needs.add(StatusNeed::microseconds);
      case StatusCode::explicit_defaults:
        set(Variable::explicit_defaults_for_timestamp, in.byte() != 0);
        return query_.needs.add(StatusNeed::explicit_defaults);
      case StatusCode::ddl_xid:
      case StatusCode::domain_xid: return skip(StatusNeed::ddl_xid, in, 8);
      case StatusCode::utf8mb4_collation: return set(Variable::utf8mb4_collation, collation_with_id(in.number(2)));
      case StatusCode::require_primary_key:
        set(Variable::require_primary_key, in.byte() != 0);
        return query_.needs.add(StatusNeed::require_primary_key);
      case StatusCode::table_encryption: return skip(StatusNeed::table_encryption, in, 1);
      case StatusCode::gtid_flags: not_modelled("an ALTER TABLE that binlog_alter_two_phase has logged in two parts");
      case StatusCode::charset_collations: return read_default_collations(in);
    }
    not_modelled(fmt::format("a Query event with the status variable {}", static_cast<int>(code)));
  }

  void skip(StatusNeed need, ByteReader& in, std::size_t size) {
    in.take(size);
    query_.needs.add(need);
  }

  void read_flags(std::uint32_t flags) {
    set(Variable::foreign_key_checks, (flags & SessionFlag::no_foreign_key_checks) == 0);
    set(Variable::unique_checks, (flags & SessionFlag::relaxed_unique_checks) == 0);
    if ((flags & SessionFlag::auto_is_null) != 0 && format_.knows_checksums) not_modelled("sql_auto_is_null = 1");
    if (!format_.has_domain_gtids) return;
    set(Variable::explicit_defaults_for_timestamp, (flags & SessionFlag::explicit_defaults) != 0);
    if ((flags & SessionFlag::no_check_constraints) != 0) not_modelled("check_constraint_checks = 0");
    if ((flags & SessionFlag::insert_history) != 0) not_modelled("system_versioning_insert_history = 1");
    if ((flags & SessionFlag::if_exists) != 0) not_modelled("sql_if_exists = 1");
  }

  void read_mode(std::uint64_t bits) {
    // MariaDB gives the bits from 32 on other meanings.
    const std::size_t known =
        format_.has_domain_gtids ? static_cast<std::size_t>(Mode::time_truncate_fractional) : mode_names.size();
    for (const Mode mode : SqlMode::from_bits(bits).members()) {
      const auto bit = static_cast<std::size_t>(mode);
      if (bit >= known || mode_names[bit].empty()) not_modelled(fmt::format("the sql_mode that has bit {}", bit));
    }
    set(Variable::sql_mode, bits);
  }

  void read_zone(std::string_view name) {
    const std::optional<TimeZone> zone = TimeZone::parse(name);
    if (!zone) malformed("a time zone has an impossible name");
    set(Variable::time_zone, zone->code());
    query_.inputs.time_zone = {true, zone->named()};
    query_.needs.add(StatusNeed::time_zone);
  }

  void read_update_map(std::uint64_t bits) {
    for (unsigned at = 0; at < 64; ++at) query_.update_map.push_back(((bits >> at) & 1U) != 0);
    query_.needs.add(StatusNeed::update_map);
  }

  void read_databases(ByteReader& in) {
    query_.needs.add(StatusNeed::databases);
    for (std::uint8_t count = in.byte(); count > 0 && count != too_many_databases; --count) {
      query_.accessed_databases.emplace_back(in.take(in.rest().find('\0')));
      in.byte();
    }
  }

  /// MariaDB 11's character_set_collations, as pairs of a character set's old default and its new one.
  void read_default_collations(ByteReader& in) {
    for (std::uint8_t count = in.byte(); count > 0; --count) {
      const std::uint64_t from = in.number(2);
      const std::uint64_t to = in.number(2);
      if (from == id_of(Collation::utf8mb4_general_ci)) set(Variable::utf8mb4_collation, collation_with_id(to));
    }
  }

  Query& query_;
  const LogFormat& format_;
};

}  // namespace

void read_context(EventType type, std::string_view body, Inputs& inputs) {
  ByteReader in(body);
  if (type == EventType::intvar) {
    std::optional<std::uint64_t>& value =
        static_cast<IntvarKind>(in.byte()) == IntvarKind::insert_id ? inputs.insert_id : inputs.last_insert_id;
    value = in.number();
  } else if (type == EventType::rand) {
    constexpr std::uint64_t seed_range = 0x3FFFFFFF;
    inputs.random = {static_cast<std::int64_t>(in.number() % seed_range),
                     static_cast<std::int64_t>(in.number() % seed_range)};
  } else {
    std::string name = lower(in.take(in.number(4)));
    std::erase_if(inputs.user_variables, [&name](const auto& earlier) { return earlier.first == name; });
    inputs.user_variables.emplace_back(std::move(name), in.byte() != 0 ? Value{} : read_user_value(in));
  }
}

QueryReader::QueryReader(const EventHeader& header, std::string_view body) : header_(header) {
  ByteReader in(body);
  thread_id_ = in.number<std::uint32_t>();
  exec_seconds_ = in.number<std::uint32_t>();
  const std::uint8_t database_bytes = in.byte();
  error_ = in.number<std::uint16_t>();
  const auto status_bytes = in.number<std::uint16_t>();
  if (header.type == EventType::execute_load_query) file_id_ = ByteReader(in.take(13)).number<std::uint32_t>();
  status_ = in.take(status_bytes);
  database_ = in.take(database_bytes + 1U).substr(0, database_bytes);
  text_ = header.type == EventType::query_compressed ? expanded_ = expand_part(in.rest()) : in.rest();
}

Query QueryReader::query(const LogFormat& format, Inputs inputs) const {
  Query query{.text = sql::Text::of(std::string(text_)),
              .database = std::string(database_),
              .time = header_.seconds * one_second,
              .inputs = std::move(inputs),
              .error = static_cast<ErrorCode>(error_)};
  query.defines_database = (header_.flags & EventHeader::suppress_use) != 0 && !is_transaction_control(text_);
  query.is_thread_specific = (header_.flags & EventHeader::thread_specific) != 0;
  query.exec_seconds = exec_seconds_;
  StatusReader status(query, format);
  status.set(Variable::pseudo_thread_id, thread_id_);
  status.read(ByteReader(status_));
  return query;
}

}  // namespace replsim
