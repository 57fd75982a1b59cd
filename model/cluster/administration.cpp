#include "model/cluster/administration.hpp"

#include "model/base/text.hpp"
#include "model/cluster/processes.hpp"
#include "model/exec/privileges.hpp"
#include "model/exec/query/binder.hpp"
#include "model/exec/variable_table.hpp"
#include "model/exec/variables.hpp"
#include "model/policy/rules.hpp"

namespace replsim {
namespace {

using sql::Positioning;

StopCondition stop_condition(const sql::Until& until, const Policy& policy) {
  using Kind = sql::Until::Kind;
  if (until.kind == Kind::position && LogName::parse(*until.position.file).number == 0)
    fail(ErrorCode::bad_until, "Incorrect parameter or combination of parameters for START REPLICA UNTIL");
  if (until.kind == Kind::position)
    return {until.kind, {LogName::parse(*until.position.file).number, *until.position.offset}};
  if ((until.kind == Kind::domain_position) != policy.is_on(Rule::domain_gtids))
    throw syntax_refusal(fmt::format("{} does not have this kind of UNTIL", policy.profile()));
  if (until.kind == Kind::after_gaps) return {until.kind};
  if (until.kind == Kind::domain_position) return {.kind = until.kind, .domains = DomainPosition::parse(until.gtids)};
  return {.kind = until.kind, .gtids = parse_gtid_set(until.gtids, policy)};
}

/// On a served server it has no account until it is given one.
Channel blank_channel(std::string name, const Instance& server) {
  Channel channel{
      .name = std::move(name),
      .positioning = server.policy.is_on(Rule::domain_gtids) ? Positioning::slave_pos : Positioning::by_file};
  if (server.served) channel.password = channel.user = "";
  return channel;
}

class Administrator {
 public:
  Administrator(Server& server, const Network& network, const ApplierHome& home, Context& context,
                const sql::Administration& statement)
      : server_(server),
        network_(network),
        home_(home),
        context_(context),
        statement_(statement),
        policy_(server.instance.policy) {}

  void operator()(const sql::ControlReplica& control) {
    if (control.start && (lacks_host() || chosen().empty()) && !statement_.all_channels)
      fail(ErrorCode::not_a_replica, "The server is not configured as replica");
    for (Channel* channel : chosen()) {
      if (control.start && channel->has_lost_gaps) throw SqlError(lost_gaps_error());
      if (control.start) {
        start_threads(server_, *channel, control);
        continue;
      }
      if (control.applier) stop_applier(*channel, home_);
      if (!control.receiver) continue;
      channel->receiver.running = false;
      channel->receiver.dump_thread.reset();
    }
  }

  void operator()(const sql::ChangeSource& change) {
    check_options(change);
    Channel* channel = server_.find_channel(channel_name());
    if (channel != nullptr) check_threads(*channel, change);
    const bool names_position = change.position.file || change.position.offset;
    if (names_position &&
        change.auto_position.value_or(channel != nullptr && channel->positioning == Positioning::auto_position))
      fail(ErrorCode::position_with_auto_position,
           "A log file and position cannot be set when auto-positioning is on.");
    if (channel == nullptr) check_can_add_channel(server_, channel_name());
    if (channel == nullptr && !change.host) return configure(hostless_channel(), change);
    const std::optional<Address> address = address_in(change, channel);
    const std::optional<ServerId> source = address ? server_at(*address) : channel->source;
    if (source) check_source_is_new(channel, *source);
    if (channel == nullptr) channel = &add_channel(server_, channel_name(), source.value_or(server_.id));
    if (!channel->receiver.running && !channel->applier.running) {
      discard_relay_log(*channel, server_.unapplied_events);
      channel->receiver.error = {};
      channel->applier.stop.reset();
      channel->applier.until.reset();
    }
    if (address) aim(*channel, *address, source);
    if (address || names_position) point(*channel, change);
    configure(*channel, change);
  }

  void operator()(const sql::ResetReplica& reset) {
    const std::vector<Channel*> channels = chosen();
    if (std::ranges::any_of(
            channels, [](const Channel* channel) { return channel->receiver.running || channel->applier.running; }))
      fail(ErrorCode::channel_must_stop,
           "This operation cannot be performed with running replication threads; run STOP REPLICA first");
    for (Channel* channel : channels) {
      drop_applier_temporary_tables(*channel, home_, false);
      channel->applier.position = {};
      channel->has_lost_gaps = false;
      discard_relay_log(*channel, server_.unapplied_events);
      channel->receiver = {.held = channel->receiver.held};
      channel->applier.stop.reset();
      channel->applier.until.reset();
      channel->delay = 0;
      channel->pointed_at = context_.session.running.cause.step;
      if (has_domains()) channel->positioning = Positioning::slave_pos;
    }
    if (reset.all) server_.hostless_channels.erase(channel_name());
    for (std::size_t at = channels.size(); reset.all && at-- > 0; ++server_.link_changes) {
      server_.set_workers(channels[at]->applier, 0);
      server_.channels.erase(server_.channels.begin() + (channels[at] - server_.channels.data()));
    }
  }

  void operator()(const sql::ChangeFilters& change) {
    if (needs_both_stopped())
      throw syntax_refusal(fmt::format("{} does not have CHANGE REPLICATION FILTER", policy_.profile()), {},
                           "use SET GLOBAL");
    if (std::ranges::any_of(chosen(), [](const Channel* channel) { return channel->applier.running; }))
      fail(ErrorCode::filter_needs_stop,
           "This operation cannot be performed with a running applier; run STOP REPLICA SQL_THREAD first");
    for (const auto& [name, value] : change.options) {
      if (!statement_.channel) server_.instance.globals.write(variable_named(name), Value::system_text(value));
      for (Channel* channel : chosen()) channel->own_filters[name] = value;
    }
    for (Channel* channel : chosen()) channel->applier.filter = filter_of(*channel, server_.instance);
  }

  void operator()(const sql::ResetLog& reset) {
    if (server_.binlog.files.empty() && policy_.is_on(Rule::reset_needs_binary_log))
      fail(ErrorCode::log_off_for_reset, "Binlog closed, cannot RESET MASTER");
    server_.binlog.reset(reset.first_file, server_.instance);
  }

  /// A file that a replica is reading stays, with all that follow it.
  void operator()(const sql::PurgeLogs& purge) {
    Binlog& log = server_.binlog;
    if (log.files.empty()) return;
    const LogName name =
        purge.before ? LogName{log.base_name, first_file_from(*purge.before)} : LogName::parse(purge.to);
    if (name.base != log.base_name || log.find_file(name.number) == nullptr)
      fail(ErrorCode::unknown_log, "Target log not found in binlog index");
    log.purge_to(std::min(name.number, network_.oldest_file_in_use(server_.id).value_or(name.number)));
  }

  void operator()(const sql::ShowReplication& show) {
    using enum sql::ShowReplication::Subject;
    context_.session.running.result.rows = std::make_shared<const ResultSet>(
        show.subject == replica_status ? show_replica_status(server_, network_, chosen(), statement_)
        : show.subject == replicas     ? show_replicas(server_, network_, show)
                                       : show_log(server_, show));
  }

  /// Statements take no time, so only one that is waiting can be caught. A replica whose dump thread is killed
  /// connects again at once.
  void operator()(const sql::Kill& kill) {
    const std::string id = Binder(context_).evaluate_alone(kill.connection).to_string();
    const auto has_id = [&id](const Session& session) { return parse_integer(id) == session.id; };
    for (const auto& [name, connection] : server_.connections) {
      if (has_id(connection.session)) return end_work_of(name, connection, kill);
    }
    if (std::ranges::any_of(server_.channels, [&](const Channel& channel) {
          return std::ranges::any_of(channel.applier.workers, has_id, &Worker::session);
        }))
      not_modelled("KILL of an applier");
    if (std::ranges::count(network_.followers_of(server_.id), parse_integer(id).value_or(0),
                           &ConnectedReplica::thread) == 0)
      fail(ErrorCode::no_such_thread, "Unknown thread id: {}", id);
  }

  void operator()(const sql::Shutdown& /*shutdown*/) { server_.is_shutting_down = true; }

 private:
  void end_work_of(const std::string& name, const Connection& victim, const sql::Kill& kill) {
    const Session& own = context_.session;
    const bool is_same_user =
        &victim.session == &own ||
        (own.login && victim.session.login && own.login->account.user == victim.session.login->account.user);
    if (!is_same_user && !is_allowed_any(context_, {"super", "connection_admin", "connection admin"}))
      fail(ErrorCode::kill_denied, "You are not owner of thread {}", victim.session.id);
    if (victim.is_scheduled && !kill.spares_connection) not_modelled("KILL of a scheduled event");
    if (!kill.spares_connection) server_.killed.push_back(name);
    if (&victim.session == &own) fail(ErrorCode::interrupted, "Query execution was interrupted");
    if (kill.spares_connection && victim.ack_wait)
      not_modelled("KILL QUERY of a commit that waits for acknowledgements");
    if (kill.spares_connection && victim.is_busy()) server_.interrupt(victim.session, Interruption::killed);
  }

  bool has_domains() const { return policy_.is_on(Rule::domain_gtids); }
  bool needs_both_stopped() const { return policy_.is_on(Rule::changes_need_both_threads_stopped); }

  std::string channel_name() const { return statement_.channel.value_or(""); }
  bool lacks_host() const { return server_.hostless_channels.contains(channel_name()); }
  Channel& hostless_channel() {
    return server_.hostless_channels.try_emplace(channel_name(), blank_channel(channel_name(), server_.instance))
        .first->second;
  }

  std::vector<Channel*> chosen() const {
    const bool means_all =
        statement_.all_channels || (!statement_.channel && policy_.is_on(Rule::unnamed_channel_means_all));
    const std::string name = channel_name();
    std::vector<Channel*> channels;
    for (Channel& channel : server_.channels) {
      if (means_all || channel.name == name) channels.push_back(&channel);
    }
    if (channels.empty() && !name.empty() && !lacks_host())
      fail(ErrorCode::no_such_channel, "Replica channel '{}' does not exist.", name);
    return channels;
  }

  void check_options(const sql::ChangeSource& change) const {
    if (change.host && change.host->empty()) fail(ErrorCode::wrong_arguments, "Incorrect arguments to MASTER_HOST");
    const Settings& globals = server_.instance.globals;
    if (change.ignored_ids && globals.is_on(Variable::replicate_same_server_id) &&
        std::ranges::count(*change.ignored_ids, globals.as<std::uint32_t>(Variable::server_id)) > 0)
      fail(ErrorCode::own_id_ignored, "The requested server id clashes with the option --replicate-same-server-id");
    if (has_domains() ? change.auto_position.has_value() : change.use_gtid || change.demotes) {
      throw syntax_refusal(fmt::format("{} does not have this kind of GTID positioning", policy_.profile()), {},
                           has_domains() ? "use MASTER_USE_GTID=slave_pos" : "use SOURCE_AUTO_POSITION=1");
    }
    if (change.primary_key_check && !has_variable(policy_, "sql_require_primary_key"))
      fail(ErrorCode::parse_error, "This release does not have REQUIRE_TABLE_PRIMARY_KEY_CHECK");
    const GtidMode mode = globals.gtid_mode();
    if (!statement_.channel && policy_.is_on(Rule::unnamed_channel_means_all) &&
        std::ranges::any_of(server_.channels, [](const Channel& channel) { return !channel.name.empty(); }))
      fail(ErrorCode::several_channels,
           "Multiple channels exist on the replica. Please provide channel name as an argument.");
    if (change.auto_position == true && mode == GtidMode::off)
      fail(ErrorCode::auto_position_without_gtids, "Auto-positioning cannot be used because @@GLOBAL.GTID_MODE = OFF.");
    if (change.ignored_ids && !change.ignored_ids->empty() && mode == GtidMode::on &&
        policy_.is_on(Rule::ignore_ids_refused_under_gtids))
      fail(ErrorCode::operation_not_allowed, "IGNORE_SERVER_IDS cannot be used when @@GLOBAL.GTID_MODE = ON.");
  }

  void check_threads(const Channel& channel, const sql::ChangeSource& change) const {
    const bool needs_both = needs_both_stopped() || change.auto_position;
    if (channel.receiver.running && (needs_both || change.host || change.position.file || change.position.offset ||
                                     change.ignored_ids || change.sets_connection))
      fail(change.auto_position ? ErrorCode::channel_must_stop : ErrorCode::receiver_must_stop,
           "This operation cannot be performed with a running receiver; run STOP REPLICA first");
    if (channel.applier.running && (needs_both || change.delay || change.primary_key_check))
      fail(change.auto_position ? ErrorCode::channel_must_stop : ErrorCode::applier_must_stop,
           "This operation cannot be performed with a running applier; run STOP REPLICA first");
    if (!channel.applier.running && channel.has_gaps_to_fill())
      fail(ErrorCode::change_source_with_gaps,
           "The source cannot be changed while parallel workers have left gaps; use START REPLICA UNTIL "
           "SQL_AFTER_MTS_GAPS");
  }

  void check_source_is_new(const Channel* own, ServerId source) const {
    if (std::ranges::none_of(server_.channels, [&](const Channel& other) {
          return &other != own && other.source == source && !other.is_astray;
        }))
      return;
    if (!has_domains()) not_modelled("two channels from one source");
    fail(ErrorCode::connection_conflict, "Another connection already follows {}", network_.name_of(source));
  }

  /// Nothing if the statement leaves it as it is. Only a served server tells sources apart by their ports.
  std::optional<Address> address_in(const sql::ChangeSource& change, const Channel* channel) const {
    if (!change.host && !(change.port && server_.instance.served)) return std::nullopt;
    const auto begun = server_.hostless_channels.find(channel_name());
    const Address old = channel != nullptr ? address_of(*channel, network_.peer(channel->source).server)
                        : begun != server_.hostless_channels.end() ? Address{{}, begun->second.port}
                                                                   : Address{};
    return Address{change.host.value_or(old.host), change.port.value_or(old.port)};
  }

  std::optional<ServerId> server_at(const Address& address) const {
    return server_.instance.served ? network_.server_at(address.host, address.port)
                                   : network_.server_named(address.host);
  }

  /// Naming an address, even the same one, forgets the position.
  void aim(Channel& channel, const Address& address, std::optional<ServerId> source) {
    if (source != channel.source) channel.receiver.source_run.reset();
    channel.source = source.value_or(server_.id);
    channel.is_astray = !source;
    channel.host = source && same_word(address.host, network_.name_of(*source)) ? "" : address.host;
    channel.port = address.port;
    channel.log_base.clear();
    channel.receiver.position = {};
    ++server_.link_changes;
  }

  void point(Channel& channel, const sql::ChangeSource& change) {
    Receiver& receiver = channel.receiver;
    if (change.position.file) {
      const LogName name = LogName::parse(*change.position.file);
      channel.log_base = name.base;
      receiver.position.file = name.number;
    }
    if (change.position.offset) receiver.position.offset = std::max(*change.position.offset, LogPosition::start);
    // The clients of a served fleet can know only its own positions.
    if (change.position.offset && !server_.instance.served)
      check_is_not_real_position(channel.source, receiver.position);
    if (channel.relay_log.empty()) channel.applier.position = receiver.position;
    channel.pointed_at = context_.session.running.cause.step;
  }

  /// Reworded DDL is longer in a real log, so a position a little past the end here may be inside that one.
  void check_is_not_real_position(ServerId source, LogPosition position) const {
    const Binlog& log = network_.peer(source).binlog;
    const LogFile* file = log.find_file(position.file);
    if (file == nullptr) return;
    const std::uint64_t end = log.offset_of(*file, log.end_of(*file));
    if (position.offset > end && position.offset <= 4 * end + 1024 && !network_.has_log_offset(position.offset))
      not_modelled(
          fmt::format("position {} of {}, which ends at {} here", position.offset, log.name_of(position.file), end), {},
          "a server rewords some DDL as it logs it, which moves later positions: take one from .mark, as ${NAME.pos}");
  }

  void configure(Channel& channel, const sql::ChangeSource& change) {
    channel.positioning = positioning(channel, change);
    if (change.delay) channel.delay = static_cast<Microseconds>(*change.delay) * one_second;
    channel.primary_key_check = change.primary_key_check.value_or(channel.primary_key_check);
    if (change.ignored_ids) channel.ignored_ids = *change.ignored_ids;
    channel.port = change.port.value_or(channel.port);
    set_credentials(channel, change);
    if (change.demotes) demote();
  }

  void set_credentials(Channel& channel, const sql::ChangeSource& change) const {
    const std::optional<Served>& served = server_.instance.served;
    if (served && !channel.password && change.user.value_or(channel.user) != channel.user)
      channel.password = channel.user == "root" ? served->root_password : "";
    if (served && change.password) channel.password = change.password;
    channel.user = change.user.value_or(channel.user);
  }

  Positioning positioning(const Channel& channel, const sql::ChangeSource& change) const {
    if (change.auto_position) return *change.auto_position ? Positioning::auto_position : Positioning::by_file;
    if (change.use_gtid) return *change.use_gtid;
    if (change.demotes) return Positioning::slave_pos;
    return change.position.file || change.position.offset ? Positioning::by_file : channel.positioning;
  }

  /// What the server logged as a source becomes part of where it starts as a replica.
  void demote() {
    Binlog& log = server_.binlog;
    for (const auto& [domain, logged] : log.domains.latest().by_domain) {
      if (log.applied.find(domain) == nullptr || log.applied.find(domain)->sequence < logged.sequence)
        log.applied.set(logged);
    }
  }

  std::uint32_t first_file_from(const sql::Expr& moment) const {
    const Value value = to_datetime(Binder(context_).evaluate_alone(moment), context_.conversion());
    if (value.is_null()) fail(ErrorCode::wrong_arguments, "Incorrect arguments to PURGE LOGS BEFORE");
    const Microseconds time = context_.zone().to_utc(value.as_datetime().to_epoch());
    const std::vector<LogFile>& files = server_.binlog.files;
    return std::find_if(files.begin(), files.end() - 1,
                        [time](const LogFile& file) { return file.last_written >= time; })
        ->number;
  }

  Server& server_;
  const Network& network_;
  const ApplierHome& home_;
  Context& context_;
  const sql::Administration& statement_;
  const Policy& policy_;
};

}  // namespace

void administer(Server& server, const Network& network, const ApplierHome& home, Context& context,
                const sql::Administration& statement) {
  if (!std::holds_alternative<sql::ShowReplication>(statement.node)) ++server.administered;
  sql::Administration meant = statement;
  if (const std::string usual = default_source(context); !meant.channel && !meant.all_channels && !usual.empty())
    meant.channel = usual;
  std::visit(Administrator(server, network, home, context, meant), meant.node);
}

void check_can_add_channel(const Server& server, std::string_view name) {
  const Settings& globals = server.instance.globals;
  if (!name.empty() && has_variable(server.instance.policy, "master_info_repository") &&
      !(globals.is_on(Variable::source_info_in_table) && globals.is_on(Variable::relay_log_info_in_table)))
    fail(ErrorCode::channel_needs_tables,
         "To have multiple channels, master_info_repository and relay_log_info_repository must be TABLE.");
}

Channel& add_channel(Server& server, std::string name, ServerId source) {
  ++server.link_changes;
  const auto begun = server.hostless_channels.extract(name);
  Channel& channel =
      server.channels.emplace_back(begun ? begun.mapped() : blank_channel(std::move(name), server.instance));
  channel.source = source;
  server.set_workers(channel.applier, 1);
  channel.applier.filter = filter_of(channel, server.instance);
  return channel;
}

Condition lost_gaps_error() {
  return {ErrorCode::applier_metadata_unusable,
          "The relay log that would fill the gaps that parallel workers left is gone"};
}

void start_threads(Server& server, Channel& channel, const sql::ControlReplica& control) {
  const std::optional<StopCondition> until =
      control.until ? std::optional(stop_condition(*control.until, server.instance.policy)) : std::nullopt;
  if (until && until->kind == sql::Until::Kind::domain_position) {
    if (channel.receiver.running || channel.applier.running)
      fail(ErrorCode::replica_was_running, "Slave is already running");
    if (!control.receiver || !control.applier) fail(ErrorCode::bad_until, "UNTIL master_gtid_pos needs both threads");
    if (!channel.uses_domains())
      fail(ErrorCode::until_needs_gtids, "START SLAVE UNTIL master_gtid_pos requires that slave is using GTID");
  }
  // MariaDB trusts only its GTID position, so with both threads stopped it fetches everything again.
  if (channel.uses_domains() && !channel.receiver.running && !channel.applier.running) {
    discard_relay_log(channel, server.unapplied_events);
    const Binlog& log = server.binlog;
    channel.receiver.received = channel.positioning == Positioning::slave_pos
                                    ? log.applied
                                    : current_position(log.applied, log.domains,
                                                       server.instance.globals.as<std::uint32_t>(Variable::server_id));
  }
  if (control.receiver && !std::exchange(channel.receiver.running, true)) {
    channel.receiver.error = {};
    channel.receiver.retries_at = 0;
  }
  if (!control.applier || channel.applier.running) return;
  server.set_workers(channel.applier,
                     std::max<std::size_t>(server.instance.globals.as<std::size_t>(Variable::parallel_workers), 1));
  start_applier(channel, server.instance);
  channel.applier.until = until;
}

}  // namespace replsim
