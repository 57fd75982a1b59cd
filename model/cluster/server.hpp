#pragma once

#include "model/exec/frame.hpp"
#include "model/replication/channel.hpp"

namespace replsim {

struct Connection {
  Session session;
  LogSession log;
  FrameStack running;
};

/// What a client is told of its statement.
struct Outcome {
  Condition error;
  std::vector<Condition> warnings;
  std::vector<std::string> notes;
  StatementResult result;
};

struct Server {
  /// `number` counts from 1 in order of declaration, and gives the default server_id and server_uuid.
  Server(std::string name, std::uint32_t number, const Policy& policy);

  /// Sets an option as my.cnf would. All come before `boot`.
  void configure(std::string_view option, std::string_view value);
  void boot();

  /// Opens the connection on first use.
  Connection& connection(std::string_view name);
  /// The statement is parsed by the caller, under the dialect of the connection's session.
  Outcome execute(std::string_view connection_name, sql::StatementPtr statement, StepId step);
  void disconnect(std::string_view connection_name, StepId step);
  Channel& add_channel(std::string name, ServerId source);
  void apply(std::size_t channel);

  Instance instance;
  Binlog binlog;
  std::map<std::string, Connection, std::less<>> connections;
  std::vector<Channel> channels;
  SessionId next_session = 8;  // a real server's own threads take the first ids
};

}  // namespace replsim
