#pragma once

#include "model/cluster/server.hpp"
#include "model/replication/applier.hpp"

namespace replsim {

/// The server, as a running statement sees it.
class ServerHost final : public Host {
 public:
  ServerHost(Server& server, const Network& network) : server_(server), network_(network) {}

  void administer(Context& context, const sql::Administration& statement) override;
  void rotate_log() override;
  FramePtr play_events(Context& context, const sql::BinlogEvents& statement) override;
  bool is_applying() const override;
  std::size_t prepared_statements() const override;
  bool has_happened(const Awaited& awaited, SessionId session) const override;
  std::string read_state(std::string_view variable) const override;
  void write_state(std::string_view variable, std::string_view value) override;
  void check_setting(const VariableInfo& variable, const Settings& changed, bool is_global) const override;
  void set_for_source(const std::string& name, const VariableInfo& variable, const Value& value) override;
  std::vector<Fields> rows_of(std::string_view table) const override;
  Fields status_variables(SessionId session) const override;
  std::optional<std::string> gtid_position_at(std::string_view file, std::uint64_t offset) const override;

  ApplierHome applier_home() {
    return {server_.instance, server_.binlog, server_.unapplied_events, server_.applied_steps, *this};
  }

 private:
  void set_purged_gtids(std::string_view text);
  void set_applied_position(std::string_view text);
  void check_appliers_are_stopped() const;
  void check_gtid_mode(GtidMode mode) const;

  Server& server_;
  const Network& network_;
};

bool has_happened(const Server& server, const Awaited& awaited, SessionId session);

}  // namespace replsim
