#pragma once

#include "model/cluster/server.hpp"

/// Everything that can happen in a world, and what comes of it.
namespace replsim {

/// A receiver fetches an event, or a worker applies a transaction.
struct ReplicationAction {
  enum class Kind : std::uint8_t { fetch, apply };
  Kind kind = Kind::fetch;
  ServerId replica = 0;
  std::size_t channel = 0;
  std::size_t worker = 0;  // 1 has the oldest unfinished transaction, 2 the next; 0 is the first that can move

  bool operator==(const ReplicationAction&) const = default;
};

struct ClientRef {
  ServerId server = 0;
  std::string_view connection;

  bool operator==(const ClientRef&) const = default;
};

/// A client sends a statement, which has been parsed under its connection's dialect.
struct RunStatement {
  ClientRef client;
  sql::StatementPtr statement;
  StepId step = 0;
  std::shared_ptr<const std::string> local_file;  // for LOAD DATA LOCAL
};

/// A client is fed a log by mysqlbinlog: a simulated server's, or a real one's.
struct ReplayBinlog {
  ClientRef client;
  std::variant<ServerId, RealLog> source;
  ReplayOptions options;
  StepId step = 0;
};

/// A statement whose wait is over goes on.
struct ResumeStatement {
  ClientRef client;
};

/// An idle connection closes, and its transaction is rolled back.
struct CloseConnection {
  ClientRef client;
  StepId step = 0;
};

/// The event scheduler starts the next event that is due, or goes on with one whose wait is over.
struct RunScheduledEvent {
  StepId step = 0;
};

/// Waits that this outlasts are interrupted.
struct PassTime {
  Microseconds duration = 0;
};

struct HaltServer {
  ServerId server = 0;
  Halt how = Halt::clean;
  StepId step = 0;
};

struct StartServer {
  ServerId server = 0;
  std::shared_ptr<const Configuration> configuration;
};

using Action = std::variant<ReplicationAction, RunStatement, ReplayBinlog, ResumeStatement, CloseConnection,
                            RunScheduledEvent, PassTime, HaltServer, StartServer>;

class StepResult {
 public:
  enum class Status : std::uint8_t {
    done,
    blocked,      // ResumeStatement goes on with it
    failed,       // with a server's error
    unsupported,  // a client's statement is then undone as if it had been killed, and its connection can be used again
  };

  StepResult() = default;
  explicit StepResult(Outcome outcome) : result_(std::move(outcome)) {}
  explicit StepResult(WaitReason reason) : result_(reason) {}
  explicit StepResult(Refusal refusal) : result_(std::move(refusal)) {}

  Status status() const {
    if (std::holds_alternative<Refusal>(result_)) return Status::unsupported;
    if (wait_reason() != WaitReason::none) return Status::blocked;
    const auto* outcome = std::get_if<Outcome>(&result_);
    return outcome != nullptr && outcome->error.code != ErrorCode::none ? Status::failed : Status::done;
  }
  WaitReason wait_reason() const {
    const auto* reason = std::get_if<WaitReason>(&result_);
    return reason != nullptr ? *reason : WaitReason::none;
  }
  /// Null unless it is unsupported.
  const Refusal* refusal() const { return std::get_if<Refusal>(&result_); }

  /// What a client is told, if its statement has ended. Throws the Refusal of a step that is unsupported.
  std::optional<Outcome> outcome() && {
    if (const auto* refusal = std::get_if<Refusal>(&result_)) throw *refusal;
    auto* outcome = std::get_if<Outcome>(&result_);
    return outcome != nullptr ? std::optional(std::move(*outcome)) : std::nullopt;
  }

 private:
  std::variant<WaitReason, Outcome, Refusal> result_;
};

}  // namespace replsim
