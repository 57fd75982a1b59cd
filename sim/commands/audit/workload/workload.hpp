#pragma once

#include <deque>

#include "reports/audit/report.hpp"
#include "sim/commands/audit/workload/digest_analysis.hpp"
#include "sim/commands/audit/workload/normalization.hpp"

namespace replsim::audit {

/// The digests that logs hold. Its memory grows with their number, and not with the size of the logs.
class Workload final : private ServerLogSink {
 public:
  /// `keeps_variants` is for a check of another release.
  Workload(Schemas& schemas, const Setup& setup, bool keeps_variants)
      : schemas_(schemas),
        settings_(setup),
        logs_rows_(setup.globals().format() == BinlogFormat::row),
        keeps_variants_(keeps_variants) {}

  void read(LineReader& lines);
  /// Adds the body of each scheduled event, as a call of a procedure, for after the logs have been read.
  void take_events();

  /// In order of first appearance.
  const std::deque<StatementDigest>& digests() const { return digests_; }
  const std::vector<AuditedFile>& files() const { return files_; }
  const std::vector<UnreadLines>& unread() const { return unread_; }
  std::vector<Remark> notes() const;

 private:
  struct Note {
    Remark first;
    std::uint64_t count = 0;
  };

  void statement(const LoggedStatement& logged) override;
  void note(std::uint64_t line, std::string_view text) override;
  void enter_file(const LineReader& lines) override;
  void leave_file(const LineReader& lines) override;
  void use(LoggedConnection connection, std::string_view database) override;
  void session_event(LoggedConnection connection, SessionEvent event) override;
  void server_event(std::uint32_t server, ServerEvent event) override;
  void framing(const LoggedStatement& logged) override;
  void warning(const LoggedStatement& logged, bool is_further_reason) override;
  bool needs_text_of_row_events() const override { return !logs_rows_; }

  AuditedFile& file() { return files_[open_files_.back()]; }
  Place place_of(std::uint64_t line) const;
  Sessions& sessions_of(LogId log) { return sessions_.try_emplace(log, settings_).first->second; }
  LoggedSession& session_of(LoggedConnection connection) { return sessions_of(connection.log)[connection.id]; }

  /// Takes each statement of the entry, and tells `count` its digest.
  void take_each(const LoggedStatement& logged, const std::function<void(StatementDigest&)>& count);
  StatementDigest& take(const LoggedStatement& logged, const Folded& folded, LoggedSession& session);
  StatementDigest& digest_of(std::string_view folded, std::string_view sql, const sql::Dialect& dialect);
  StatementDigest& take_damaged(const LoggedStatement& logged, std::string_view folded, std::string_view problem);
  bool is_cut_off(const LoggedStatement& logged, const Folded& folded, const sql::Dialect& dialect);
  const Occurrence& occurrence_of(StatementDigest& digest, const LoggedStatement& logged, const LoggedSession& session,
                                  const SessionSettings& settings, std::uint64_t traits);

  void keep_variant(StatementDigest& digest, const LoggedStatement& logged, const LoggedSession& session);

  // In session_effects.cpp.
  void follow_transaction(const StatementDigest& digest, const Occurrence* occurrence, std::uint64_t line,
                          LoggedSession& session);
  void follow_variables(const StatementDigest& digest, const LoggedStatement& logged, LoggedSession& session);
  void follow_text(Role role, const LoggedStatement& logged, LoggedSession& session);
  void follow_set(const LoggedStatement& logged, const VariableUse& use, LoggedSession& session);
  void follow_prepared(const sql::Statement& statement, const LoggedStatement& logged, LoggedSession& session);

  Schemas& schemas_;
  SettingsTable settings_;
  bool logs_rows_;
  bool keeps_variants_;
  std::map<LogId, Sessions> sessions_;
  Folder folder_;
  std::deque<StatementDigest> digests_;
  std::unordered_map<std::string_view, StatementDigest*> index_;
  std::uint32_t schema_changes_ = 0;
  std::vector<AuditedFile> files_;
  std::vector<std::size_t> open_files_;
  std::vector<UnreadLines> unread_;
  std::vector<Note> notes_;
};

}  // namespace replsim::audit
