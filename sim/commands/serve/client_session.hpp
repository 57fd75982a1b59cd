#pragma once

#include "sim/commands/serve/live_fleet.hpp"
#include "sim/protocol/binlog_dump.hpp"
#include "sim/protocol/handshake.hpp"
#include "sim/protocol/prepared_statement.hpp"

namespace replsim::serve {

/// docs/serve.md lists these for users.
namespace bounds {
inline constexpr std::size_t connections = 2000;  // to the whole fleet
inline constexpr std::chrono::seconds time_to_log_in{10};
inline constexpr std::chrono::seconds time_to_read_answer{60};
inline constexpr std::size_t login_packet = std::size_t{64} << 10U;
inline constexpr std::size_t local_file = std::size_t{256} << 20U;
/// A client's commands wait while so much is unsent, and its bytes are not read while so many wait.
inline constexpr std::size_t backlog = std::size_t{1} << 20U;
}  // namespace bounds

/// One client's conversation with one server, as bytes in and bytes out.
class ClientSession final : private LiveClient {
 public:
  /// `wake` is called when there is something new to send, or the session is over. It must not destroy the session.
  ClientSession(LiveFleet& fleet, ServerId server, std::uint16_t client_port, std::function<void()> wake);
  ClientSession(const ClientSession&) = delete;
  ClientSession& operator=(const ClientSession&) = delete;
  ~ClientSession() = default;

  void receive(std::string_view bytes);
  /// Goes on with whatever has waited for time to pass, for the log to grow, or for its output to be sent.
  void proceed();
  /// The client has gone. Call this before the session is destroyed.
  void hang_up();

  protocol::PacketWriter& output() { return out_; }
  bool wants_input() const;
  /// Once its output has been sent, the connection is to be closed.
  bool is_over() const { return phase_ == Phase::over; }

  /// Whether it is a real replica that has not reached the newest log file.
  bool reads_old_log() const { return dump_ && dump_->file() != server().binlog.end().file; }

 private:
  enum class Phase : std::uint8_t { greeted, switching_plugin, idle, running, sleeping, receiving_file, dumping, over };

  void answered(const Outcome& outcome) override;
  void dropped() override;

  const Server& server() const { return fleet_.world().server(server_); }
  /// Null if the server has just closed it.
  const Session* session() const;
  bool has(std::uint32_t capability) const { return (credentials_.capabilities & capability) != 0; }
  std::size_t packet_limit() const;
  protocol::Ending ending() const;
  bool take_packet();
  void take(std::string_view payload);
  void end_with(const Condition& error);
  void obey(protocol::Command command, ByteReader in);

  // Logging in: client_login.cpp.
  void authenticate(protocol::Credentials credentials);
  void check_proof();
  void log_in(std::string database);
  void log_out();

  // Statements: client_statements.cpp.
  void query(std::string_view text);
  void run(std::string statement, protocol::RowFormat format);
  void run_next();
  void run_directive(std::string_view text);
  bool asks_for_file(const std::string& statement);
  void take_file_part(std::string_view part);
  void write_answer(const Outcome& outcome);

  void prepare(std::string_view text);
  void use_prepared(protocol::Command command, ByteReader in);
  void list_fields(std::string_view table);

  // Real replicas: client_dump.cpp.
  void register_replica(ByteReader in);
  void start_dump(protocol::Command command, ByteReader in);
  void continue_dump();
  void describe_as_replica();

  LiveFleet& fleet_;
  ServerId server_;
  SessionId id_;
  std::uint16_t client_port_;
  std::function<void()> wake_;
  protocol::PacketReader in_;
  protocol::PacketWriter out_;
  Phase phase_ = Phase::greeted;
  bool is_proceeding_ = false;
  bool is_in_command_ = false;  // whose packet has come only in part
  Clock::time_point deadline_;  // of the login, a sleep or the next heartbeat
  Clock::time_point last_statement_at_;

  std::string nonce_;
  protocol::Credentials credentials_;
  std::optional<LiveFleet::ClientId> client_;

  std::deque<std::string> statements_;  // of the query, that are yet to run
  std::string running_;                 // the start of the one that runs; all of it while its file comes
  protocol::RowFormat row_format_ = protocol::RowFormat::text;
  std::string file_;
  std::optional<Outcome> delayed_answer_;

  struct Prepared {
    protocol::ClientStatement statement;
    std::string database;
    std::vector<std::string> labels;
  };
  std::map<std::uint32_t, Prepared> prepared_;
  std::uint32_t last_prepared_ = 0;
  std::vector<std::string> labels_;  // of the running prepared query's columns

  ConnectedReplica replica_;
  std::optional<protocol::BinlogDump> dump_;
};

}  // namespace replsim::serve
