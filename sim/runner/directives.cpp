// What each directive does to a run.

#include "model/base/text.hpp"
#include "sim/runner/real_replay.hpp"
#include "sim/runner/replay_flags.hpp"
#include "sim/runner/scenario_runner.hpp"

namespace replsim {

ServerId ScenarioRunner::running_server(std::string_view name) const {
  const ServerId id = scenario_.server_named(name);
  if (!world_.server(id).is_running)
    throw Refusal(fmt::format("{} is not running", world_.name_of(id)), name, "use .start");
  return id;
}

void ScenarioRunner::perform(const Replicate& link) {
  for (std::size_t at = 1; at < link.chain.size(); ++at) {
    const ServerId source = scenario_.server_named(link.chain[at - 1]);
    const ServerId replica = running_server(link.chain[at]);
    if (source == replica) throw Refusal("a server cannot follow itself", link.chain[at]);
    for (const Channel& channel : world_.server(replica).channels) {
      if (channel.source != source && !same_word(channel.name, link.channel)) continue;
      throw Refusal(fmt::format("{} already follows {}{}", world_.name_of(replica), world_.name_of(channel.source),
                                channel.source == source ? "" : " on that channel"),
                    link.chain[at], "a second source needs channel=NAME; to re-point a replica, use CHANGE MASTER TO");
    }
    world_.link(source, replica, lower(link.channel), link.by_file, step_);
    if (at + 1 < link.chain.size()) pump_.catch_up();
  }
}

void ScenarioRunner::perform(const Mark& mark) {
  state_.marks[lower(mark.name)] = coordinates_of(world_.server(scenario_.server_named(mark.server)));
}

void ScenarioRunner::perform(const Disconnect& disconnect) {
  const ClientRef client{scenario_.server_named(disconnect.client.server), disconnect.client.connection};
  if (state_.find(client) == nullptr) throw Refusal("this connection is not open", disconnect.client.server);
  close(client);
}

void ScenarioRunner::perform(const Unprivileged& account) {
  const ClientRef client{scenario_.server_named(account.client.server), account.client.connection};
  state_.unprivileged.push_back(client);
  if (state_.find(client) != nullptr) world_.drop_privileges(client);
}

void ScenarioRunner::perform(const ReplayLog& replay) {
  // The directive's text is a name that no prompt can give a connection.
  const ClientRef client{running_server(replay.target), scenario_.step(step_).text};
  if (state_.find(client) != nullptr) not_modelled("a replay while the same one is still waiting");
  ReplayOptions options =
      parse_replay_flags(replay.flags, [this](std::string_view text) { return state_.expand(scenario_, text); });
  std::variant<ServerId, RealLog> source;
  std::size_t files = 0;
  if (const std::optional<ServerId> server = scenario_.find_server(replay.source)) {
    source = *server;
    files = world_.server(*server).binlog.files.size();
  } else {
    const std::vector<std::filesystem::path> paths =
        replayed_files(scenario_, overrides_, replay.source, options.files);
    RealReplay real = read_for_replay(paths, options, step_);
    if (real.damage)
      observer_.doubt(step_, fmt::format("{}. Line {} replayed only what comes before that", *real.damage,
                                         scenario_.step(step_).line));
    source = std::move(real.log);
    files = paths.size();
  }
  if (options.files.empty() && files > 1 && (options.start_position > 0 || options.stop_position))
    observer_.note(step_,
                   "there are several log files, and a start position is in the first and a stop position in the last; "
                   "to choose others, name the files, as in ${mark.file}");
  observer_.submitted(step_, client.server);
  state_.clients.push_back({.client = client, .running = step_, .ticket = ++state_.tickets, .is_replay = true});
  act(client, ReplayBinlog{client, std::move(source), std::move(options), step_});
}

void ScenarioRunner::shut_down(ServerId id, Halt how) {
  const bool cleanly = how == Halt::clean;
  std::vector<ClientRef> own;
  for (const OpenClient& open : state_.clients) {
    if (open.client.server == id) own.insert(open.running ? own.begin() : own.end(), open.client);
  }
  for (const ClientRef client : own) {
    if (cleanly) {
      close(client);
    } else {
      abort(client, {ErrorCode::connection_lost, "Lost connection during query"});
      observer_.closed(client);
    }
  }
  std::erase_if(state_.clients, [id](const OpenClient& open) { return open.client.server == id; });
  if (cleanly) pump_.catch_up();
  world_.perform(HaltServer{id, how, step_});
}

void ScenarioRunner::boot(ServerId id) {
  world_.perform(StartServer{id, std::make_shared<const Configuration>(
                                     configuration_of(scenario_, overrides_, id, state_.changed_options[id]))});
}

void ScenarioRunner::perform(const Power& power) {
  const ServerId id =
      power.kind == Power::Kind::start ? scenario_.server_named(power.server) : running_server(power.server);
  if (power.kind != Power::Kind::start) {
    shut_down(id, power.kind == Power::Kind::crash        ? Halt::crash
                  : power.kind == Power::Kind::power_loss ? Halt::power_loss
                                                          : Halt::clean);
  } else if (world_.server(id).is_running) {
    throw Refusal(fmt::format("{} is running already", power.server), power.server, "use .restart");
  }
  if (power.kind < Power::Kind::start) return;
  replace_options(state_.changed_options[id], power.options);
  boot(id);
}

void ScenarioRunner::perform(const Failover& failover) {
  const ServerId dead = scenario_.server_named(failover.server);
  if (world_.server(dead).is_running) shut_down(dead, Halt::crash);
  observer_.note(step_,
                 fmt::format("{} was promoted", world_.name_of(world_.fail_over(dead, failover.strategy, step_))));
}

void ScenarioRunner::perform(const Cut& cut) {
  const ServerId source = scenario_.server_named(cut.source);
  const ServerId replica = scenario_.server_named(cut.replica);
  const std::vector<Channel>& channels = world_.server(replica).channels;
  if (std::ranges::count(channels, source, &Channel::source) == 0 &&
      (!cut.heals || world_.is_reachable(source, replica)))
    throw Refusal(fmt::format("{} does not follow {}", cut.replica, cut.source), cut.replica,
                  "the source comes first, as in .replicate");
  world_.set_cut(source, replica, !cut.heals);
}

void ScenarioRunner::perform(const Pace& pace) {
  const ServerId id = scenario_.server_named(pace.server);
  std::vector<ReplicationAction> threads;
  for (std::size_t at = 0; at < world_.server(id).channels.size(); ++at) {
    if (pace.channel && !same_word(*pace.channel, world_.server(id).channels[at].name)) continue;
    for (const ReplicationAction::Kind kind : pace.threads) threads.push_back({kind, id, at, pace.worker});
  }
  if (threads.empty())
    throw Refusal(fmt::format("{} has no {}", pace.server, pace.channel ? "such channel" : "source"), pace.server);
  std::size_t steps = 0;
  for (const ReplicationAction& thread : threads) {
    if (pace.kind != Pace::Kind::step) world_.set_held(thread, pace.kind == Pace::Kind::hold);
    if (pace.is_half && world_.receive_half(thread)) ++steps;
    for (std::size_t count = 0;
         pace.kind == Pace::Kind::step && !pace.is_half && count < pace.count && pump_.step(thread); ++count)
      ++steps;
  }
  if (pace.kind == Pace::Kind::step && steps == 0) observer_.note(step_, "there was nothing to step");
}

void ScenarioRunner::perform(const HoldRollback& hold) {
  const ClientRef client{running_server(hold.client.server), hold.client.connection};
  if (state_.find(client) == nullptr) throw Refusal("this connection is not open", hold.client.server);
  world_.set_held(client, hold.holds);
}

void ScenarioRunner::perform(const RowOrder& order) {
  world_.set_reading_backwards(scenario_.server_named(order.server), order.is_reversed);
}

void ScenarioRunner::perform(const ClockError& clock) {
  world_.set_clock_ahead(scenario_.server_named(clock.server), clock.ahead);
}

void ScenarioRunner::perform(const Advance& advance) { pass_time(advance.duration); }

void ScenarioRunner::perform(const BackupStep& backup) {
  const ServerId id = scenario_.server_named(backup.server);
  if (!backup.restores) {
    state_.backups.insert_or_assign(lower(backup.name), world_.server(id).back_up(step_));
    return perform(Mark{backup.name, backup.server});
  }
  const auto found = state_.backups.find(lower(backup.name));
  if (found == state_.backups.end()) throw Refusal(fmt::format("there is no backup {}", backup.name), backup.name);
  if (world_.server(id).is_running) shut_down(id, Halt::clean);
  world_.restore(id, found->second);
  boot(id);
}

void ScenarioRunner::perform(const Checkpoint& checkpoint) {
  if (has_waiters()) not_modelled("a checkpoint or rewind while a statement is waiting");
  if (!checkpoint.rewinds) {
    checkpoints_.insert_or_assign(lower(checkpoint.name), state_);
    return;
  }
  const auto found = checkpoints_.find(lower(checkpoint.name));
  if (found == checkpoints_.end())
    throw Refusal(fmt::format("there is no checkpoint {}", checkpoint.name), checkpoint.name);
  observer_.leave_behind(world_, pump_.loop());
  restore(found->second);
  if (serve_ && !world_.is_served()) perform(*serve_);
}

void ScenarioRunner::perform(const Serve& serve) {
  constexpr std::uint16_t usual_port = 3306;
  std::vector<std::uint16_t> ports = serve.ports;
  while (ports.size() < world_.server_count())
    ports.push_back(ports.empty() ? usual_port : static_cast<std::uint16_t>(ports.back() + 1));
  world_.serve(ports, std::string(serve.password));
  serve_ = serve;
  observer_.serving(step_);
}

/// The connection's name is that of one of the scenario's clients where there is one, which outlasts this directive.
void ScenarioRunner::perform(const LogIn& login) {
  ClientRef client{running_server(login.client.server), login.client.connection};
  resolve_new_clients();
  if (const auto known = std::ranges::find(clients_, client); known != clients_.end()) client = *known;
  if (state_.find(client) != nullptr) throw Refusal("this connection is open already", login.client.server);
  try {
    world_.log_in(client, login.request);
  } catch (const SqlError& error) {
    throw Refusal(fmt::format("the login fails with error {}: {}", error.condition().number(), error.what()),
                  login.client.server);
  }
  std::erase_if(state_.dropped, [client](const auto& entry) { return entry.first == client; });
  open(client).idle_since = world_.time_passed();
}

void ScenarioRunner::perform(const SendBytes& bytes) {
  submit(step_, {scenario_.server_named(bytes.client.server), bytes.client.connection});
}

void ScenarioRunner::perform(const RefusedStatement& refused) {
  observer_.refused(step_, Refusal(refused.reason), refused.would_write);
}

void ScenarioRunner::perform(const RemoveFile& file) {
  if (!world_.remove_file(scenario_.server_named(file.server), file.name))
    throw Refusal(fmt::format("{} has written no file {}", file.server, file.name), file.server);
}

/// It keeps all since the last one. A loop carries old steps along, so nothing is forgotten while there is one.
void ScenarioRunner::perform(const TrimHistory& /*trim*/) {
  if (pump_.loop()) return;
  observer_.trimming(world_);
  world_.trim(std::exchange(state_.last_trim, step_));
}

void ScenarioRunner::perform(const JudgeFleet& /*judge*/) { world_.begin_judging(); }

void ScenarioRunner::perform(const Expectation& expectation) {
  observer_.expect(step_, expectation, world_, pump_.loop());
}

}  // namespace replsim
