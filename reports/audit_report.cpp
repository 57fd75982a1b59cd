#include "reports/audit_report.hpp"

namespace replsim::audit {
namespace {

ExitStatus status_of(const Judgement& judgement) {
  if (judgement.safety == Safety::diverges || judgement.fails()) return ExitStatus::fault;
  return judgement.safety == Safety::unknown ? ExitStatus::inconclusive : ExitStatus::ok;
}

ExitStatus worse(ExitStatus one, ExitStatus other) {
  return one == ExitStatus::fault || other == ExitStatus::ok ? one : other;
}

}  // namespace

std::string_view name_of(Safety safety) {
  constexpr std::array<std::string_view, 3> names{"safe", "unknown", "diverges"};
  return names[static_cast<std::size_t>(safety)];
}

bool AuditedShape::changes_on_target() const {
  return on_target && (on_target->error.code != as_configured.error.code || on_target->safety != as_configured.safety ||
                       on_target->warned.empty() != as_configured.warned.empty());
}

ExitStatus AuditedShape::status() const {
  return worse(status_of(as_configured), on_target ? status_of(*on_target) : ExitStatus::ok);
}

std::uint64_t AuditReport::unread_lines() const {
  std::uint64_t count = 0;
  for (const UnreadLines& lines : unread) count += lines.count;
  return count;
}

AuditReport::Share AuditReport::coverage() const {
  Share share{0, unread_lines()};
  for (const AuditedShape& shape : shapes) {
    share.whole += shape.count;
    share.part += shape.as_configured.is_covered ? shape.count : 0;
  }
  return share;
}

bool AuditReport::has_error_log() const {
  return std::ranges::any_of(shapes, [](const AuditedShape& shape) { return shape.warning_lines > 0; });
}

AuditReport::Share AuditReport::false_alarms() const {
  const bool is_counted = has_error_log();
  Share share;
  for (const AuditedShape& shape : shapes) {
    const std::uint64_t lines =
        is_counted ? shape.warning_lines : shape.count * shape.as_configured.warned.members().size();
    share.whole += lines;
    share.part += shape.is_false_alarm() ? lines : 0;
  }
  return share;
}

ExitStatus AuditReport::status() const {
  if (!target_problems.empty()) return ExitStatus::fault;
  ExitStatus status = unread.empty() ? ExitStatus::ok : ExitStatus::inconclusive;
  for (const AuditedShape& shape : shapes) status = worse(status, shape.is_allowed ? ExitStatus::ok : shape.status());
  return status;
}

}  // namespace replsim::audit
