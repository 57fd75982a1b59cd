#include "model/binlog/codec/compression.hpp"
#include "model/binlog/codec/query_events.hpp"
#include "model/binlog/codec/reworded_ddl.hpp"
#include "model/binlog/codec/row_events.hpp"
#include "model/binlog/codec/status_codes.hpp"
#include "model/exec/logged_text.hpp"
#include "model/sql/scanner.hpp"
#include "model/value/packed.hpp"

namespace replsim {
namespace {

/// What a Query event says, whether of a statement or of a BEGIN that the server adds.
sql::AccountName invoker_of(const Query* query) {
  return query != nullptr && query->invoker ? *query->invoker : sql::AccountName::root();
}

struct QueryParts {
  std::string_view text;
  std::string_view database;
  Microseconds time = 0;
  const Query* session = nullptr;       // whose variables it has
  const SessionNeeds* begun = nullptr;  // without that
  StatusNeeds needs;
  ErrorCode error = ErrorCode::none;
  std::uint64_t xid = 0;
  bool has_catalog = true;

  std::int64_t variable(Variable which) const {
    if (session != nullptr) return session->variable(which);
    switch (which) {
      case Variable::auto_increment_increment: return begun->increment;
      case Variable::auto_increment_offset: return begun->offset;
      case Variable::collation_server: return static_cast<std::int64_t>(begun->server_collation);
      case Variable::character_set_client: return static_cast<std::int64_t>(Collation::utf8mb3_general_ci);
      case Variable::collation_connection: return static_cast<std::int64_t>(begun->connection_collation);
      case Variable::utf8mb4_collation: return static_cast<std::int64_t>(Collation::utf8mb4_0900_ai_ci);
      case Variable::sql_mode: return 0;
      case Variable::lc_time_names: return begun->has_locale ? 1 : 0;
      default: return 1;
    }
  }
};

class StatusWriter {
 public:
  StatusWriter(ByteWriter& out, const QueryParts& parts, const LogFormat& format)
      : out_(out), parts_(parts), format_(format) {}

  void write() {
    number(StatusCode::flags, flags(), 4);
    number(StatusCode::sql_mode, variable(Variable::sql_mode), 8);
    if (parts_.has_catalog) text(StatusCode::catalog, "std");
    const std::uint64_t increment = variable(Variable::auto_increment_increment);
    const std::uint64_t offset = variable(Variable::auto_increment_offset);
    if (increment != 1 || offset != 1) number(StatusCode::auto_increment, increment | offset << 16U, 4);
    number(StatusCode::charset,
           collation(Variable::character_set_client) | collation(Variable::collation_connection) << 16U |
               collation(Variable::collation_server) << 32U,
           6);
    if (needs(StatusNeed::time_zone))
      text(StatusCode::time_zone,
           parts_.session != nullptr ? parts_.session->time_zone().value_or("SYSTEM") : parts_.begun->time_zone.name());
    if (variable(Variable::lc_time_names) != 0) number(StatusCode::locale, variable(Variable::lc_time_names), 2);
    if (needs(StatusNeed::update_map)) number(StatusCode::update_map, update_map(), 8);
    if (!format_.knows_checksums) return;
    if (needs(StatusNeed::invoker)) write_invoker();
    format_.has_domain_gtids ? write_mariadb_part() : write_mysql_part();
  }

 private:
  bool needs(StatusNeed need) const { return parts_.needs.has(need); }
  std::uint64_t variable(Variable which) const { return static_cast<std::uint64_t>(parts_.variable(which)); }
  std::uint64_t collation(Variable which) const {
    return parts_.variable(which) == Settings::unset ? 0 : id_of(static_cast<Collation>(parts_.variable(which)));
  }
  std::uint64_t microseconds() const { return static_cast<std::uint64_t>(parts_.time % one_second); }

  void number(StatusCode code, std::uint64_t value, std::size_t size) {
    out_.byte(code);
    out_.number(value, size);
  }
  void text(StatusCode code, std::string_view value) {
    number(code, value.size(), 1);
    out_.bytes(value);
  }

  std::uint32_t flags() const {
    return (variable(Variable::foreign_key_checks) == 0 ? SessionFlag::no_foreign_key_checks : 0) |
           (variable(Variable::unique_checks) == 0 ? SessionFlag::relaxed_unique_checks : 0) |
           (format_.has_domain_gtids && variable(Variable::explicit_defaults_for_timestamp) != 0
                ? SessionFlag::explicit_defaults
                : 0);
  }

  std::uint64_t update_map() const {
    std::uint64_t bits = 0;
    for (std::size_t at = 0;
         parts_.session != nullptr && at < std::min<std::size_t>(parts_.session->update_map.size(), 64); ++at)
      bits |= parts_.session->update_map[at] ? std::uint64_t{1} << at : 0;
    return std::max<std::uint64_t>(bits, 1);
  }

  void write_invoker() {
    const sql::AccountName account = invoker_of(parts_.session);
    text(StatusCode::invoker, account.user);
    out_.byte(account.host.size());
    out_.bytes(account.host);
  }

  void write_databases() {
    constexpr std::size_t most_databases = 16;
    const std::string own(needs(StatusNeed::account_database) ? "mysql" : parts_.database);
    const bool has_list = parts_.session != nullptr && !parts_.session->accessed_databases.empty();
    const std::span<const std::string> names = has_list ? parts_.session->accessed_databases : std::span(&own, 1);
    if (names.size() > most_databases || needs(StatusNeed::referenced_table))
      return number(StatusCode::databases, too_many_databases, 1);
    number(StatusCode::databases, names.size(), 1);
    for (const std::string& name : names) {
      out_.bytes(name);
      out_.byte(0);
    }
  }

  void write_mysql_part() {
    if (needs(StatusNeed::databases) || needs(StatusNeed::referenced_table)) write_databases();
    if (needs(StatusNeed::microseconds)) number(StatusCode::microseconds, microseconds(), 3);
    if (needs(StatusNeed::explicit_defaults))
      number(StatusCode::explicit_defaults, variable(Variable::explicit_defaults_for_timestamp), 1);
    if (!format_.has_commit_timestamps) return;
    if (needs(StatusNeed::ddl_xid)) number(StatusCode::ddl_xid, parts_.xid, 8);
    number(StatusCode::utf8mb4_collation, collation(Variable::utf8mb4_collation), 2);
    if (needs(StatusNeed::require_primary_key))
      number(StatusCode::require_primary_key, variable(Variable::require_primary_key) == 1 ? 1 : 0, 1);
    if (needs(StatusNeed::table_encryption)) number(StatusCode::table_encryption, 0, 1);
  }

  void write_mariadb_part() {
    if (needs(StatusNeed::microseconds)) number(StatusCode::high_resolution_now, microseconds(), 3);
    if (needs(StatusNeed::ddl_xid)) number(StatusCode::domain_xid, parts_.xid, 8);
  }

  ByteWriter& out_;
  const QueryParts& parts_;
  const LogFormat& format_;
};

/// Says which part of a LOAD DATA names the file, so that mysqlbinlog can name its own copy there.
void write_load_header(ByteWriter& out, std::string_view text, std::uint64_t file_id) {
  const std::vector<sql::Lexeme> words = sql::scan_code(text);
  const auto find = [&words](std::initializer_list<std::string_view> wanted) {
    return std::ranges::find_if(words, [wanted](const sql::Lexeme& word) { return word.is_any(wanted); });
  };
  const auto first = find({"LOCAL", "INFILE"});
  const auto into = find({"INTO"});
  ensure(first != words.begin() && first < into && into != words.end(), "a LOAD DATA names its file before INTO");
  const auto end_of = [text](const sql::Lexeme& word) { return word.text.data() + word.text.size() - text.data(); };
  out.number(file_id, 4);
  out.number(end_of(*std::prev(first)), 4);
  out.number(end_of(*into), 4);
  out.byte(std::prev(into)->is("REPLACE") ? 2 : std::prev(into)->is("IGNORE") || first->is("LOCAL") ? 1 : 0);
}

void write_query(EventWriter& events, EventHeader header, const QueryParts& parts) {
  if (header.type == EventType::query && (header.flags & EventHeader::suppress_use) == 0 &&
      is_compressed(parts.text.size(), events.format))
    header.type = EventType::query_compressed;
  const auto body = [&](ByteWriter& out) {
    out.number(parts.variable(Variable::pseudo_thread_id), 4);
    out.number(parts.session != nullptr ? parts.session->exec_seconds : 0, 4);
    out.byte(parts.database.size());
    out.number(parts.error, 2);
    const std::uint64_t length_at = out.size();
    out.zeros(2);
    if (header.type == EventType::execute_load_query) write_load_header(out, parts.text, parts.xid);
    const std::uint64_t status_at = out.size();
    StatusWriter(out, parts, events.format).write();
    out.overwrite(length_at, out.size() - status_at, 2);
    out.bytes(parts.database);
    out.byte(0);
    header.type == EventType::query_compressed ? out.bytes(compress_part(parts.text)) : out.bytes(parts.text);
  };
  const bool uses = !parts.database.empty() && (header.flags & EventHeader::suppress_use) == 0;
  events.write(header, body, [&] {
    return (uses ? "use " + quote_identifier(parts.database) + "; " : "") + std::string(parts.text);
  });
}

bool is_applied(const Group& group) { return group.trail.from && !group.trail.is_replayed; }

void write_user_value(ByteWriter& out, const Value& value) {
  const bool is_number =
      value.kind() == Value::Kind::integer || value.kind() == Value::Kind::decimal || value.kind() == Value::Kind::real;
  const bool has_collation = value.kind() == Value::Kind::text || value.kind() == Value::Kind::json;
  const Collation collation = has_collation ? value.rules().collation : Collation::latin1_swedish_ci;
  const Type type = value.kind() == Value::Kind::integer ? Type::integer() : is_number ? Type::of(value) : Type{};
  std::string bytes = is_number ? pack(value, type) : encode(value.to_string(), charset_of(collation));
  if (type.kind == Type::Kind::decimal)
    bytes.insert(0, {static_cast<char>(type.length), static_cast<char>(type.scale)});
  out.byte(!is_number           ? UserVarType::text
           : type.is_floating() ? UserVarType::real
           : type.is_integral() ? UserVarType::integer
                                : UserVarType::decimal);
  out.number(id_of(collation), 4);
  out.number(bytes.size(), 4);
  out.bytes(bytes);
  if (type.is_integral()) out.byte(value.is_unsigned() ? 1 : 0);
}

void write_context(EventWriter& events, EventHeader header, const Inputs& inputs, std::uint32_t variables_server_id) {
  const auto intvar = [&](IntvarKind kind, std::string_view name, std::uint64_t value) {
    const auto body = [&](ByteWriter& out) {
      out.byte(kind);
      out.number(value, 8);
    };
    events.write(header, body, [&] { return fmt::format("{}={}", name, value); });
  };
  header.type = EventType::intvar;
  if (inputs.last_insert_id) intvar(IntvarKind::last_insert_id, "LAST_INSERT_ID", *inputs.last_insert_id);
  if (inputs.insert_id) intvar(IntvarKind::insert_id, "INSERT_ID", *inputs.insert_id);
  if (const std::optional<RandomState>& random = inputs.random) {
    const auto body = [&random](ByteWriter& out) {
      out.number(random->seed1, 8);
      out.number(random->seed2, 8);
    };
    header.type = EventType::rand;
    events.write(header, body,
                 [&random] { return fmt::format("rand_seed1={},rand_seed2={}", random->seed1, random->seed2); });
  }
  for (const auto& variable : inputs.user_variables) {
    const auto body = [&variable](ByteWriter& out) {
      out.number(variable.first.size(), 4);
      out.bytes(variable.first);
      out.byte(variable.second.is_null() ? 1 : 0);
      if (!variable.second.is_null()) write_user_value(out, variable.second);
    };
    events.write({EventType::user_var, header.seconds, variables_server_id}, body, [&variable] {
      return fmt::format("@{}={}", quote_identifier(variable.first), logged_literal(variable.second));
    });
  }
}

void write_loaded_file(EventWriter& events, EventHeader header, std::string_view bytes, std::uint64_t file_id) {
  constexpr std::size_t block_bytes = 131'072;  // read_buffer_size
  header.type = EventType::begin_load_query;
  do {
    const std::string_view block = bytes.substr(0, block_bytes);
    const auto body = [&](ByteWriter& out) {
      out.number(file_id, 4);
      out.bytes(block);
    };
    events.write(header, body, [&] { return fmt::format(";file_id={};block_len={}", file_id, block.size()); });
    header.type = EventType::append_block;
    bytes.remove_prefix(block.size());
  } while (!bytes.empty());
}

}  // namespace

bool is_transaction_control(std::string_view text) {
  return text.starts_with("SAVEPOINT ") || text.starts_with("ROLLBACK TO ") || text.starts_with("XA ");
}

void write_statement(EventWriter& events, const Group& group, const Query& query, std::uint64_t xid) {
  EventHeader header{EventType::query, static_cast<std::uint32_t>(query.time / one_second), group.server_id};
  write_context(events, header, query.inputs, group.variables_server_id);
  if (query.inputs.file) {
    write_loaded_file(events, header, *query.inputs.file->bytes, xid);
    write_context(events, header, query.inputs, group.variables_server_id);
    header.type = EventType::execute_load_query;
  }
  if (query.is_thread_specific) header.flags |= EventHeader::thread_specific;
  if (query.defines_database || is_transaction_control(query.text.view)) header.flags |= EventHeader::suppress_use;
  if (query.is_marked_alone) header.flags |= EventHeader::skip_replication;
  StatusNeeds needs = is_transaction_control(query.text.view) ? StatusNeeds{} : query.needs;
  const std::optional<std::string> reworded =
      needs.has(StatusNeed::invoker) ? with_definer(query.text.view, invoker_of(&query)) : std::nullopt;
  // An applier is given the DEFINER, and so needs no invoker. MySQL names one for a routine all the same.
  if (needs.has(StatusNeed::invoker) && is_applied(group) &&
      (group.format.has_domain_gtids || !creates_routine(query.text.view)))
    needs.remove(StatusNeed::invoker);
  write_query(
      events, header,
      {reworded ? *reworded : query.text.view, query.database, query.time, &query, nullptr, needs, query.error, xid});
}

void write_marker(EventWriter& events, const Group& group, std::string_view text, MarkerStatus status) {
  const bool is_first = status == MarkerStatus::first_statement;
  const Query* session =
      group.events.empty() ? nullptr : (is_first ? group.events.front() : group.events.back()).query();
  QueryParts parts{text, is_first && session != nullptr ? session->database : group.database,
                   is_first && session != nullptr ? session->time : group.began_at(), session, &group.begun_with};
  if (status != MarkerStatus::none) parts.needs = session != nullptr ? session->needs : group.begun_with.needs;
  // An applier has a database and a catalog only while it runs a Query event, and no list of databases at its COMMIT.
  const bool is_flushed_by_statement =
      !group.events.empty() && group.events.back().placement == Placement::at_statement_end;
  const bool is_outside_query = is_first || (is_flushed_by_statement && !group.format.has_domain_gtids)
                                    ? session == nullptr
                                    : group.events.empty() || group.xid != nullptr;
  if (is_applied(group) && is_outside_query) {
    const bool names_table = is_first && !group.events.empty() && group.format.has_commit_timestamps;
    parts.database = names_table ? std::string_view(group.events.front().rows()->table.name().database) : "";
    parts.has_catalog = false;
    parts.needs = {};
  } else if (is_applied(group) && !is_first && !is_flushed_by_statement) {
    for (const StatusNeed need : {StatusNeed::databases, StatusNeed::referenced_table}) parts.needs.remove(need);
  }
  write_query(events,
              {EventType::query, static_cast<std::uint32_t>(parts.time / one_second), group.server_id,
               EventHeader::suppress_use},
              parts);
}

}  // namespace replsim
