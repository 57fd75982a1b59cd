#include "sim/commands/failover/dry_run.hpp"

#include "sim/commands/failover/model_world.hpp"

namespace replsim {

void FailoverDryRun::begin_step(ServerId server, std::string purpose) {
  server_ = server;
  steps_.push_back({(*fleet_)[server].name, std::move(purpose)});
}

void FailoverDryRun::fence_by_hand(const std::string& server, std::string purpose) {
  steps_.push_back({server, std::move(purpose)});
  fenced_by_hand_.insert(server);
}

bool FailoverDryRun::is_read_only(ServerId id) const {
  return world().server(id).instance.globals.is_on(Variable::read_only);
}

void FailoverDryRun::check_others_are_fenced() const {
  std::vector<std::string> unfenced = fleet_->absent_servers();
  std::erase_if(unfenced, [this](const std::string& name) { return fenced_by_hand_.contains(name); });
  for (ServerId id = 0; id < fleet_->size(); ++id) {
    if (id != server_ && (*fleet_)[id].is_running && !is_read_only(id)) unfenced.push_back((*fleet_)[id].name);
  }
  if (!unfenced.empty())
    throw Refusal(fmt::format("the runbook would open writes on {} without fencing {}", (*fleet_)[server_].name,
                              list_names(unfenced)));
}

void FailoverDryRun::open_writes() {
  check_others_are_fenced();
  run("SET GLOBAL read_only = OFF");
}

void FailoverDryRun::run(const std::string& statement) {
  const ClientRef client{server_, "runbook"};
  const bool was_read_only = is_read_only(server_);
  const std::optional<Outcome> outcome = runner_.run({client, runner_.parse(client, statement)});
  if (!outcome || outcome->error.code != ErrorCode::none)
    throw Refusal(fmt::format("the runbook fails in the simulator, on {}, at {}: {}", steps_.back().server, statement,
                              outcome ? outcome->error.message : "it waits for ever"));
  if (was_read_only && !is_read_only(server_)) check_others_are_fenced();
  steps_.back().statements.push_back(statement);
}

void FailoverDryRun::wait_for(const GtidSet& wanted) {
  const Member& member = (*fleet_)[server_];
  const std::string target = member.is_mariadb() ? world().server(server_).binlog.applied.to_string()
                                                 : wanted.within(executed(server_)).to_string();
  if (!target.empty()) run(Wording(member).wait_for(target));
}

bool FailoverDryRun::keeps_up(ServerId replica, ServerId primary) const {
  World later = world();
  const GtidSet write = later.commit_opaque(primary);
  run_replication(later);
  return channel_of(later, replica).receiver.dump_thread && executed_on(later, replica).contains(write);
}

}  // namespace replsim
