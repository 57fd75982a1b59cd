#include "sim/failover/drill.hpp"

#include "model/sql/parse.hpp"
#include "sim/failover/staging.hpp"

namespace replsim {

void Drill::begin_step(ServerId server, std::string purpose) {
  server_ = server;
  steps_.push_back({(*fleet_)[server].name, std::move(purpose)});
}

void Drill::run(const std::string& statement) {
  const ClientRef client{server_, "runbook"};
  const std::optional<Outcome> outcome =
      world_.execute(client, sql::parse(sql::Text::of(statement), world_.dialect(client)), 0);
  if (!outcome || outcome->error.code != ErrorCode::none)
    throw Refusal(fmt::format("the runbook fails in the model, on {}, at {}: {}", steps_.back().server, statement,
                              outcome ? outcome->error.message : "it waits for ever"));
  steps_.back().statements.push_back(statement);
  run_replication(world_);
}

void Drill::wait_for(const GtidSet& wanted) {
  const Member& member = (*fleet_)[server_];
  const std::string target = member.is_mariadb() ? world_.server(server_).binlog.applied.to_string()
                                                 : wanted.within(executed(server_)).to_string();
  if (!target.empty()) run(Wording(member).wait_for(target));
}

bool Drill::keeps_up(ServerId replica) const {
  World later = world_;
  const GtidSet write = later.commit_opaque(channel_of(later, replica).source);
  run_replication(later);
  return channel_of(later, replica).receiver.stream && executed_on(later, replica).contains(write);
}

}  // namespace replsim
