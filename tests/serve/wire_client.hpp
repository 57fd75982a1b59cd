#pragma once

#include "sim/commands/serve/client_session.hpp"

namespace replsim::test {

/// A fleet without sockets, in which the account `open` has every privilege and no password.
inline std::unique_ptr<serve::LiveFleet> fleet_of(const std::string& script = "") {
  static const Overrides none;
  Scenario scenario;
  read_scenario(scenario, "fleet.sql", "CREATE USER open; GRANT ALL ON *.* TO open;\n" + script);
  return std::make_unique<serve::LiveFleet>(std::move(scenario), none,
                                            serve::LiveFleet::Setup{{40001}, "not-to-be-seen", "session"});
}

inline std::string framed(std::string_view payload, std::uint8_t sequence = 0) {
  protocol::PacketWriter packets;
  packets.sequence = sequence;
  packets.write([payload](ByteWriter& out) { out.bytes(payload); });
  return std::string(packets.unsent());
}

/// A client that talks to a session in memory.
class WireClient {
 public:
  explicit WireClient(serve::LiveFleet& fleet, ServerId server = 0) : session(fleet, server, 50000, [] {}) {
    take_output();
  }
  WireClient(const WireClient&) = delete;
  WireClient& operator=(const WireClient&) = delete;
  ~WireClient() { session.hang_up(); }

  /// Gives the bytes of the answer.
  std::string send(std::string_view bytes) {
    session.receive(bytes);
    return take_output();
  }

  std::string query(std::string_view text) { return send(framed("\x03" + std::string(text))); }

  std::string log_in() {
    using protocol::Capability;
    std::string payload;
    ByteWriter out(payload);
    out.number(Capability::protocol_41 | Capability::secure_connection | Capability::plugin_auth |
                   Capability::connect_with_database | Capability::multi_statements | Capability::local_files,
               4);
    out.zeros(4);
    out.byte(id_of(Collation::utf8mb4_general_ci));
    out.zeros(23);
    for (const std::string_view field : {"open", "", "test", "caching_sha2_password"})
      protocol::write_terminated(out, field);
    return send(framed(payload, 1));
  }

  std::string take_output() {
    std::string bytes(session.output().unsent());
    session.output().note_sent(bytes.size());
    return bytes;
  }

  serve::ClientSession session;
};

/// Of an answer that opens with an error, and otherwise zero.
inline int error_in(std::string_view answer) {
  return answer.size() > 6 && answer[4] == '\xFF' ? ByteReader(answer.substr(5)).number<int>(2) : 0;
}

}  // namespace replsim::test
