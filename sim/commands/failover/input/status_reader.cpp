#include "sim/commands/failover/input/status_reader.hpp"

#include "model/base/text.hpp"
#include "sim/commands/failover/input/field_values.hpp"

namespace replsim {
namespace {

bool is_applier_option(std::string_view name) {
  return is_one_of(name, {"replica_exec_mode", "replica_type_conversions", "replica_run_triggers_for_rbr",
                          "lower_case_table_names"});
}

bool is_wanted_variable(const Field& field) {
  return field.name.starts_with(position_query) || is_applier_option(field.name) ||
         is_one_of(field.name, {"server_id", "server_uuid", "version", "hostname", "port", "log_bin",
                                "log_replica_updates", "binlog_format", "read_only", "gtid_mode", "gtid_executed",
                                "gtid_purged", "gtid_replica_pos", "gtid_binlog_pos", "gtid_binlog_state",
                                "gtid_strict_mode", "gtid_domain_id", "gtid_ignore_duplicates"});
}

/// The oldest release that has the row's columns.
std::optional<Release> guess_release(const ResultRow& row) {
  if (row.find("using_gtid") != nullptr || row.find("gtid_io_pos") != nullptr) return Release{true, 101'100};
  if (row.find("source_public_key_path") != nullptr) return Release{false, 80'033};
  if (row.find("executed_gtid_set") != nullptr) return Release{false, 50'720};
  return std::nullopt;
}

/// Whether it has the filters, delay, ids, positions and errors that its release prints.
bool has_every_used_field(const ResultRow& row) {
  const auto has = [&row](std::string_view name) { return row.find(name) != nullptr; };
  std::vector<std::string_view> used{"source_host",
                                     "source_port",
                                     "source_log_file",
                                     "read_source_log_pos",
                                     "relay_source_log_file",
                                     "exec_source_log_pos",
                                     "replicate_do_db",
                                     "replicate_ignore_db",
                                     "replicate_do_table",
                                     "replicate_ignore_table",
                                     "replicate_wild_do_table",
                                     "replicate_wild_ignore_table",
                                     "last_sql_errno"};
  const bool is_mysql = has("source_uuid") || has("retrieved_gtid_set") || has("auto_position");
  const bool is_mariadb = has("using_gtid") || has("gtid_io_pos");
  if (is_mysql || is_mariadb) used.insert(used.end(), {"replicate_ignore_server_ids", "source_server_id"});
  if (is_mysql) used.insert(used.end(), {"source_uuid", "retrieved_gtid_set", "auto_position", "sql_delay"});
  if (is_mariadb) used.insert(used.end(), {"using_gtid", "gtid_io_pos"});
  if (has("source_tls_version")) used.insert(used.end(), {"replicate_rewrite_db", "channel_name"});
  if (has("parallel_mode")) used.insert(used.end(), {"replicate_do_domain_ids", "replicate_ignore_domain_ids"});
  if (has("sql_remaining_delay") || has("replica_ddl_groups")) used.emplace_back("sql_delay");
  return std::ranges::all_of(used, has);
}

class StatusReader {
 public:
  explicit StatusReader(const std::string& file) : values_(file) {}

  ServerStatus read(std::span<const QueryResult> results) && {
    status_.place = values_.place(results.front().rows.front().line());
    for (const QueryResult& result : results) {
      if (!status_.release) status_.release = Release::parse(result.banner);
      read_result(result);
    }
    if (!status_.release && guess_) status_.is_release_guessed = true;
    if (!status_.release) status_.release = guess_;
    find_applied();
    find_log_start();
    check_consistent();
    return std::move(status_);
  }

 private:
  void read_result(const QueryResult& result) {
    switch (kind_of(result)) {
      case ResultKind::replica_status:
        for (const ResultRow& row : result.rows) read_link(row);
        return;
      case ResultKind::log_status: return read_log_status(result.rows.front());
      case ResultKind::variables:
        for (const Field& variable : variables_of(result)) read_variable(variable);
        return;
      case ResultKind::logs:
        status_.log_bin = true;
        oldest_log_ = result.rows.front().value_of("log_name");
        return;
      case ResultKind::events: events_ = &result; return;
      case ResultKind::other: return;
    }
  }

  /// A server goes on working between one query and the next.
  void read_executed(const Field& field) {
    const GtidSet set = values_.gtid_set(field);
    if (status_.executed && !status_.executed->contains(set) && !set.contains(*status_.executed))
      values_.refuse(field.line, fmt::format("these executed GTIDs contradict those on line {}", executed_line_),
                     "if they are two servers', put each in a file of its own");
    if (!status_.executed || set.contains(*status_.executed)) status_.executed = set;
    executed_line_ = field.line;
  }

  void read_variable(const Field& field) {
    const std::string& name = field.name;
    if (name == "server_id") status_.server_id = values_.small_number(field);
    if (name == "server_uuid") status_.uuid = values_.uuid(field);
    if (name == "hostname") status_.hostname = field.value;
    if (name == "port") status_.port = values_.small_number(field);
    if (name == "log_bin") status_.log_bin = values_.is_on(field);
    if (name == "log_replica_updates") status_.logs_updates = values_.is_on(field);
    if (name == "read_only")
      status_.is_read_only = values_.choice(field, {"off", "0", "on", "1", "no_lock", "no_lock_no_admin"}) > 1;
    if (name == "binlog_format")
      status_.format = static_cast<BinlogFormat>(values_.choice(field, {"mixed", "statement", "row"}));
    if (name == "version" && !(status_.release = Release::parse(field.value)))
      values_.refuse(field.line, "version is cut short, or is not a version");
    if (name == "gtid_mode")
      status_.gtid_mode =
          static_cast<GtidMode>(values_.choice(field, {"off", "off_permissive", "on_permissive", "on"}));
    if (name == "gtid_executed") read_executed(field);
    if (name == "gtid_purged") {
      status_.purged = values_.gtid_set(field);
      purged_line_ = field.line;
    }
    if (name == "gtid_replica_pos") status_.domains.applied = values_.position(field);
    if (name == "gtid_binlog_pos") status_.domains.latest = values_.position(field);
    if (name == "gtid_binlog_state") status_.domains.logged = values_.gtid_list(field);
    if (name == "gtid_strict_mode") status_.domains.is_strict = values_.is_on(field);
    if (name == "gtid_ignore_duplicates") status_.domains.ignores_duplicates = values_.is_on(field);
    if (name == "gtid_domain_id") status_.domains.own_domain = values_.small_number(field);
    if (is_applier_option(name)) status_.applier_options.push_back(name + '=' + field.value);
    if (name.starts_with(position_query) && !same_word(field.value, "null")) log_starts_.push_back(field);
  }

  std::optional<LogCoordinates> coordinates(const ResultRow& row, std::string_view file,
                                            std::string_view offset) const {
    if (row.find(file) == nullptr || row.find(offset) == nullptr) return std::nullopt;
    return LogCoordinates{row.find(file)->value, values_.number(*row.find(offset))};
  }

  /// A row that has lines picked out of it is taken for what it has, if that says where it has got to.
  void check_whole(const ResultRow& row) const {
    std::vector<std::string_view> needed{"replica_io_running", "replica_sql_running"};
    const bool is_as_printed = row.find("connect_retry") != nullptr && row.find("relay_log_pos") != nullptr;
    if (is_as_printed) needed.insert(needed.end(), {"seconds_behind_source", "last_sql_errno"});
    if (row.find("source_uuid") != nullptr) needed.insert(needed.end(), {"retrieved_gtid_set", "executed_gtid_set"});
    if (row.find("source_uuid") != nullptr && is_as_printed) needed.emplace_back("auto_position");
    if (row.find("using_gtid") != nullptr || row.find("connection_name") != nullptr) needed.emplace_back("gtid_io_pos");
    for (const std::string_view name : needed) {
      if (row.find(name) == nullptr)
        values_.refuse(row.fields.back().line, fmt::format("this replica status is cut short: it has no {}", name),
                       copy_it_all);
    }
  }

  void read_gtids(const ResultRow& row, SourceLink& link) {
    using enum sql::Positioning;
    if (const Field* field = row.find("retrieved_gtid_set")) link.retrieved = values_.gtid_set(*field);
    if (const Field* field = row.find("executed_gtid_set")) read_executed(*field);
    if (const Field* field = row.find("auto_position"))
      link.positioning = values_.is_on(*field) ? auto_position : by_file;
    if (const Field* field = row.find("gtid_io_pos")) link.received = values_.position(*field);
    if (const Field* field = row.find("gtid_replica_pos"); field != nullptr && !field->value.empty())
      current_position_ = values_.position(*field);
    if (const Field* field = row.find("using_gtid"))
      link.positioning =
          std::array{by_file, slave_pos, slave_pos,
                     current_pos}[values_.choice(*field, {"no", "slave_pos", "replica_pos", "current_pos"})];
  }

  SourceLink::Receiver receiver_state(const Field& field) const {
    using enum SourceLink::Receiver;
    constexpr std::array states{stopped, connecting, connecting, connected};
    return states[values_.choice(field, {"no", "preparing", "connecting", "yes"})];
  }

  void read_link(const ResultRow& row) {
    check_whole(row);
    SourceLink link{.place = values_.place(row.line()),
                    .channel = row.value_of("channel_name") + row.value_of("connection_name"),
                    .host = row.value_of("source_host"),
                    .port = row.value_of("source_port"),
                    .user = row.value_of("source_user"),
                    .is_applying = values_.is_on(*row.find("replica_sql_running")),
                    .read = coordinates(row, "source_log_file", "read_source_log_pos"),
                    .applied = coordinates(row, "relay_source_log_file", "exec_source_log_pos"),
                    .is_whole = has_every_used_field(row)};
    link.receiver = receiver_state(*row.find("replica_io_running"));
    if (const Field* field = row.find("source_uuid")) link.source_uuid = values_.uuid(*field);
    if (const Field* field = row.find("source_server_id")) link.source_id = values_.small_number(*field);
    if (const Field* field = row.find("sql_delay")) link.delay = values_.small_number(*field);
    if (const Field* field = row.find("last_sql_errno"); field != nullptr && !link.is_applying)
      link.applier_error = static_cast<std::uint16_t>(values_.small_number(*field));
    link.applier_message = row.value_of("last_sql_error");
    if (link.receiver == SourceLink::Receiver::stopped)
      link.receiver_error = static_cast<std::uint16_t>(parse_integer(row.value_of("last_io_errno")).value_or(0));
    link.receiver_message = row.value_of("last_io_error");
    for (const Field& field : row.fields) {
      if (field.name.starts_with("replicate_") && !field.value.empty())
        link.filters.push_back(field.name + "=" + field.value);
    }
    if (const Field* field = row.find("replicate_ignore_server_ids")) {
      for (const std::string_view id : split(field->value, ','))
        link.ignored_ids.push_back(values_.small_number({field->name, std::string(trim(id)), field->line}));
    }
    read_gtids(row, link);
    if (!guess_) guess_ = guess_release(row);
    std::erase_if(status_.links, [&link](const SourceLink& earlier) { return earlier.channel == link.channel; });
    status_.links.push_back(std::move(link));
  }

  void read_log_status(const ResultRow& row) {
    status_.log_bin = true;
    if (LogName::parse(row.value_of("file")).number == 1) oldest_log_ = row.value_of("file");
    if (const Field* field = row.find("executed_gtid_set")) read_executed(*field);
    if (const std::optional<std::int64_t> end = parse_integer(row.value_of("position")); end > 0)
      status_.log_end = {row.value_of("file"), static_cast<std::uint64_t>(*end)};
    status_.log_filters.clear();
    for (const Field& field : row.fields) {
      if (field.name.starts_with("binlog_") && !field.value.empty())
        status_.log_filters.push_back(field.name + "=" + field.value);
    }
  }

  void read_event(const ResultRow& row) {
    const Field* info = row.find("info");
    const std::string type = row.value_of("event_type");
    if (info == nullptr) return;
    if (same_word(type, "gtid_list") && !status_.domains.before) {
      if (!info->value.starts_with('[') || !info->value.ends_with(']'))
        values_.refuse(info->line, "this Gtid_list is cut short");
      status_.domains.before =
          values_.gtid_list({"gtid_list", info->value.substr(1, info->value.size() - 2), info->line});
    }
    const std::vector<std::string_view> words = split(info->value, ' ');
    const auto word = std::ranges::find(words, "GTID");
    if (!same_word(type, "gtid") || word == words.end() || word + 1 == words.end()) return;
    for (const DomainGtid& gtid : values_.gtid_list({"the GTID of an event", std::string(word[1]), info->line}))
      status_.domains.first_logged.by_domain.emplace(gtid.domain, gtid);
  }

  /// The column Gtid_Slave_Pos is really gtid_current_pos, and so is right only without a local write in it.
  void find_applied() {
    const auto is_local = [this](const auto& entry) { return entry.second.server_id == status_.server_id; };
    if (!status_.domains.applied && current_position_ && std::ranges::none_of(current_position_->by_domain, is_local))
      status_.domains.applied = current_position_;
  }

  /// What MariaDB has purged shows only at the start of its oldest log.
  void find_log_start() {
    const auto is_oldest = [this](std::string_view log) { return oldest_log_.empty() || log == oldest_log_; };
    if (events_ != nullptr && is_oldest(events_->rows.front().value_of("log_name")) &&
        events_->rows.front().value_of("pos") == "4") {
      status_.log_bin = true;
      for (const ResultRow& row : events_->rows) read_event(row);
    }
    for (const Field& start : log_starts_) {
      const std::string_view call = start.name;
      const bool is_at_start = call.ends_with(" 4)") || call.ends_with(",4)");
      const bool names_oldest = call.find(oldest_log_.empty() ? ".000001" : oldest_log_) != std::string_view::npos;
      if (!status_.domains.before && is_at_start && names_oldest)
        status_.domains.before = values_.gtid_list({"binlog_gtid_pos", start.value, start.line});
    }
    if (!status_.domains.before && LogName::parse(oldest_log_).number == 1) status_.domains.before.emplace();
  }

  void check_consistent() const {
    // A server that does not log what it applies goes on adding to both.
    const bool may_grow = status_.logs_updates != true || status_.log_bin != true;
    if (status_.purged && status_.executed && !status_.executed->contains(*status_.purged) &&
        !(may_grow && purged_line_ > executed_line_))
      values_.refuse(
          purged_line_,
          fmt::format("gtid_purged has transactions that the executed GTIDs on line {} lack", executed_line_),
          "one of the two may be cut short");
    for (const SourceLink& link : status_.links) {
      const bool should_have_gtids = status_.release && status_.release->has_gtids() && !status_.is_release_guessed;
      if (should_have_gtids && link.is_whole && !guess_)
        values_.refuse(link.place.line, "this replica status is cut short: it has no GTIDs", copy_it_all);
      if (link.positioning == sql::Positioning::auto_position && status_.gtid_mode == GtidMode::off)
        values_.refuse(link.place.line, "this replica status has auto-positioning, but gtid_mode is OFF");
    }
  }

  FieldValues values_;
  ServerStatus status_;
  std::optional<Release> guess_;
  std::optional<DomainPosition> current_position_;
  std::uint32_t executed_line_ = 0;
  std::uint32_t purged_line_ = 0;
  std::string oldest_log_;
  const QueryResult* events_ = nullptr;
  std::vector<Field> log_starts_;
};

}  // namespace

ResultKind kind_of(const QueryResult& result) {
  const ResultRow& row = result.rows.front();
  const auto has = [&row](std::string_view name) { return row.find(name) != nullptr; };
  if (has("replica_io_state") || has("source_host") || has("replica_io_running") || has("retrieved_gtid_set"))
    return ResultKind::replica_status;
  if (has("log_name")) return has("event_type") ? ResultKind::events : ResultKind::logs;
  if ((has("file") && has("position")) || has("executed_gtid_set")) return ResultKind::log_status;
  // SHOW REPLICAS has the ids of other servers.
  return has("source_id") || variables_of(result).empty() ? ResultKind::other : ResultKind::variables;
}

std::vector<Field> variables_of(const QueryResult& result) {
  std::vector<Field> variables;
  for (const ResultRow& row : result.rows) {
    const Field* name = row.find("variable_name");
    const Field* value = row.find("value") != nullptr ? row.find("value") : row.find("variable_value");
    if (name != nullptr && value != nullptr) variables.push_back({field_name(name->value), value->value, value->line});
    if (name == nullptr) variables.insert(variables.end(), row.fields.begin(), row.fields.end());
  }
  std::erase_if(variables, std::not_fn(is_wanted_variable));
  return variables;
}

ServerStatus read_status(const std::string& file, std::span<const QueryResult> results) {
  ServerStatus status = StatusReader(file).read(results);
  if (status.executed && status.purged) status.executed->add(*status.purged);
  return status;
}

}  // namespace replsim
