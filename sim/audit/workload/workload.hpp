#pragma once

#include <deque>

#include "reports/audit_report.hpp"
#include "sim/audit/logs/log_forms.hpp"
#include "sim/audit/workload/first_sight.hpp"
#include "sim/audit/workload/folding.hpp"

namespace replsim::audit {

/// The shapes that logs hold. Its memory grows with their number, and not with the size of the logs.
class Workload final : private LogSink {
 public:
  Workload(Schemas& schemas, const Setup& setup) : schemas_(schemas), sessions_(setup) {}

  void read(LineReader& lines);

  /// In order of first appearance.
  const std::deque<Shape>& shapes() const { return shapes_; }
  const std::vector<AuditedFile>& files() const { return files_; }
  std::vector<Remark> notes() const;

 private:
  struct Note {
    Remark first;
    std::uint64_t count = 0;
  };

  void use(ConnectionId connection, std::string_view database) override;
  void disconnect(ConnectionId connection) override { sessions_.close(connection); }
  void statement(const LoggedStatement& logged) override;
  void framing(const LoggedStatement& logged) override;
  void warning(const LoggedStatement& logged, bool is_further_reason) override;
  void note(std::uint64_t line, std::string_view text) override;

  /// Null if the statement is only comments.
  Shape* take(const LoggedStatement& logged);
  Shape& shape_of(std::string_view folded);
  Shape& take_damaged(const LoggedStatement& logged, std::string_view folded, std::string_view problem);
  bool is_cut_off(const LoggedStatement& logged, const Folded& folded, const sql::Dialect& dialect);
  const Occurrence& occurrence_of(Shape& shape, const LoggedStatement& logged, const LoggedSession& session,
                                  std::uint64_t traits);
  void follow(Role role, const LoggedStatement& logged, LoggedSession& session);
  void follow_text(Role role, const LoggedStatement& logged, LoggedSession& session);
  Place place_of(std::uint64_t line) const;

  Schemas& schemas_;
  Sessions sessions_;
  Folder folder_;
  std::deque<Shape> shapes_;
  std::unordered_map<std::string_view, Shape*> index_;
  std::uint32_t schema_changes_ = 0;
  const LogForm* form_ = nullptr;
  std::vector<AuditedFile> files_;
  std::vector<Note> notes_;
};

}  // namespace replsim::audit
