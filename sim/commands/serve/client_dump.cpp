// A session whose client is a real replica, or a reader of the binary log.
#include "model/exec/bound_expression.hpp"
#include "model/exec/privileges.hpp"
#include "sim/commands/serve/client_session.hpp"

namespace replsim::serve {
namespace {

void check_may_replicate(const Instance& server, const Session& session) {
  const AccountName& account = session.login->account;
  if (!has_privilege(server, account, "replication slave") && !has_privilege(server, account, "replication replica"))
    fail(ErrorCode::access_denied,
         "Access denied; you need (at least one of) the REPLICATION SLAVE privilege(s) for this operation");
}

/// The number that a source gives every failure of a dump.
Condition as_dump_error(const Condition& error) { return {ErrorCode::dump_failed, error.message}; }

}  // namespace

void ClientSession::describe_as_replica() {
  const Session& own = *session();
  replica_.thread = id_;
  replica_.user = own.login->account.user;
  for (const char* name : {"slave_uuid", "replica_uuid"})
    replica_.uuid = user_variable(own, name).to_cell().value_or(replica_.uuid);
  fleet_.set_follower(*client_, replica_);
}

void ClientSession::register_replica(ByteReader in) {
  check_may_replicate(server().instance, *session());
  replica_.server_id = in.number<std::uint32_t>();
  replica_.host = in.take(in.byte());
  for (int field = 0; field < 2; ++field) in.take(in.byte());  // the user and password that it reports
  replica_.port = in.number<std::uint16_t>();
  replica_.is_registered = true;
  describe_as_replica();
  out_.write_ok(ending());
}

void ClientSession::start_dump(protocol::Command command, ByteReader in) {
  check_may_replicate(server().instance, *session());
  fleet_.settle();
  try {
    dump_.emplace(command, in, *session(), server().peer());
  } catch (const SqlError& error) {
    return end_with(as_dump_error(error.condition()));
  }
  replica_.server_id = dump_->server_id();
  replica_.is_dumping = true;
  replica_.by_gtid_set = command == protocol::Command::binlog_dump_gtid;
  describe_as_replica();
  phase_ = Phase::dumping;
}

void ClientSession::continue_dump() {
  const Binlog& log = server().binlog;
  const std::size_t unsent = out_.unsent().size();
  try {
    bool has_more = true;
    while (has_more && out_.unsent().size() < bounds::backlog) has_more = dump_->send_next(log, out_);
    if (!has_more && dump_->stops_at_end()) {
      out_.write_eof(ending());
      return hang_up();
    }
  } catch (const SqlError& error) {
    return end_with(as_dump_error(error.condition()));
  }
  const bool is_due = dump_->heartbeat_period() > 0 && Clock::now() >= deadline_ && out_.unsent().empty();
  if (is_due) dump_->send_heartbeat(log, out_);
  if (out_.unsent().size() > unsent) deadline_ = Clock::now() + std::chrono::microseconds(dump_->heartbeat_period());
}

}  // namespace replsim::serve
