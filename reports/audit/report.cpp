#include "reports/audit/report.hpp"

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

bool AuditedDigest::changes_on_target() const {
  return on_target && (on_target->error.code != as_configured.error.code || on_target->safety != as_configured.safety ||
                       on_target->warned.empty() != as_configured.warned.empty());
}

ExitStatus AuditedDigest::status() const {
  return worse(status_of(as_configured), on_target ? status_of(*on_target) : ExitStatus::ok);
}

std::uint64_t AuditReport::unread_lines() const {
  std::uint64_t count = 0;
  for (const UnreadLines& lines : unread) count += lines.count;
  return count;
}

AuditReport::Share AuditReport::coverage() const {
  Share share{0, unread_lines()};
  for (const AuditedDigest& digest : digests) {
    share.whole += digest.count;
    share.part += digest.as_configured.is_covered ? digest.count : 0;
  }
  return share;
}

bool AuditReport::has_error_log() const {
  return std::ranges::any_of(digests, [](const AuditedDigest& digest) { return digest.warning_lines > 0; });
}

AuditReport::Share AuditReport::false_alarms() const {
  const bool is_counted = has_error_log();
  Share share;
  for (const AuditedDigest& digest : digests) {
    const std::uint64_t lines =
        is_counted ? digest.warning_lines : digest.count * digest.as_configured.warned.members().size();
    share.whole += lines;
    share.part += digest.is_false_alarm() ? lines : 0;
  }
  return share;
}

ExitStatus AuditReport::status() const {
  if (!target_problems.empty()) return ExitStatus::fault;
  ExitStatus status = unread.empty() ? ExitStatus::ok : ExitStatus::inconclusive;
  for (const AuditedDigest& digest : digests)
    status = worse(status, digest.is_allowed ? ExitStatus::ok : digest.status());
  return status;
}

}  // namespace replsim::audit
