// An audit for a terminal, and as test cases.

#include "model/base/text.hpp"

#include <sstream>

#include "model/logging/unsafe_reasons.hpp"
#include "reports/audit/report.hpp"

namespace replsim::audit {
namespace {

constexpr std::size_t longest_sql = 600;

using Test = std::function<bool(const AuditedDigest&)>;

std::string percentage(AuditReport::Share share) {
  const double exact =
      100.0 * static_cast<double>(share.part) / static_cast<double>(std::max<std::uint64_t>(share.whole, 1));
  // Rounding must not make a part look like all, or like none.
  return share.part == share.whole || share.part == 0 ? fmt::format("{:.0f}%", exact)
                                                      : fmt::format("{:.1f}%", std::clamp(exact, 0.1, 99.9));
}

std::string compact(std::string_view sql) {
  std::string text;
  for (const std::string_view line : split(sql.substr(0, 4 * longest_sql), '\n'))
    text.append(text.empty() ? "" : " ").append(trim(line));
  return one_line(text, longest_sql);
}

std::string warning_text(const Judgement& judgement, bool is_in_error_log) {
  std::vector<std::string> names;
  for (const UnsafeReason unsafe_reason : judgement.warned.members()) names.emplace_back(name_of(unsafe_reason));
  return !names.empty() ? "server warning: " + join(names, ", ") : is_in_error_log ? "server warning" : "no warning";
}

std::string outcome_text(const Judgement& judgement) {
  if (judgement.fails()) return fmt::format("fails with error {}", judgement.error.number());
  return fmt::format("{}{}", name_of(judgement.safety), judgement.is_logged_as_rows ? " (logged as rows)" : "");
}

void write_witness(std::ostream& out, const Judgement& judgement) {
  if (!judgement.witness) return;
  const Witness& witness = *judgement.witness;
  write_field(
      out, "when",
      witness.rests_on +
          (witness.is_forced ? " (the simulator forces this; a real server cannot be made to do it on demand)" : ""));
  if (!witness.file.empty()) write_field(out, "see", "replsim run " + witness.file);
}

void write_rewrite(std::ostream& out, const Rewrite& rewrite, const Judgement& judgement) {
  write_field(out, "fix", rewrite.sql == judgement.sql ? "set " + rewrite.needs : compact(rewrite.sql));
  write_field(
      out, "",
      fmt::format("(this fix was checked: it is safe{}{})", rewrite.needs.empty() ? "" : " with " + rewrite.needs,
                  rewrite.warns ? ", though the server still warns about it" : ", and the server gives no warning"));
}

void write_heading(std::ostream& out, std::size_t number, const Judgement& judgement, const AuditedDigest& digest,
                   const std::string& said) {
  out << printable(fmt::format("\n{}. {}:{}: {}; seen {}\n", number, judgement.place.file, judgement.place.line, said,
                               count_of(digest.count, "time")));
  write_field(out, "sql", compact(judgement.sql));
}

void write_digest(std::ostream& out, std::size_t number, const AuditedDigest& digest, const AuditReport& report) {
  const Judgement& judgement = digest.as_configured;
  const std::string warning =
      judgement.is_covered || digest.warns() ? warning_text(judgement, digest.warning_lines > 0) : "not audited";
  write_heading(out, number, judgement, digest, fmt::format("{}; {}", outcome_text(judgement), warning));
  write_field(out, "why", judgement.why);
  write_witness(out, judgement);
  std::vector<std::string> others;
  if (report.format != "STATEMENT") others.push_back("under STATEMENT: " + outcome_text(digest.as_statement));
  if (report.format != "MIXED") others.push_back("under MIXED: " + outcome_text(digest.as_mixed));
  if (judgement.is_covered && digest.is_logged) write_field(out, "also", join(others, "; "));
  if (digest.rewrite) write_rewrite(out, *digest.rewrite, judgement);
}

void write_change(std::ostream& out, std::size_t number, const AuditedDigest& digest, const AuditReport& report) {
  const Judgement& after = *digest.on_target;
  write_heading(out, number, after, digest,
                outcome_text(after) + (digest.fails_on_target() ? "" : "; " + warning_text(after, false)));
  write_field(out, "why", digest.fails_on_target() ? after.error.message : after.why);
  if (after.stops_replica)
    write_field(out, "also", "it stops a replica of the new release for as long as the source has the old one");
  write_witness(out, after);
  const std::string before =
      fmt::format("{}; {}", outcome_text(digest.as_configured), warning_text(digest.as_configured, false));
  if (report.is_for_other_release) return write_field(out, "on", fmt::format("{}: {}", report.profile, before));
  write_field(out, "now", before);
}

std::string text_of(const UnreadLines& lines) {
  return fmt::format("{}:{}{}: {}", lines.first.file, lines.first.line,
                     lines.count == 1 ? "" : fmt::format(" and {}", count_of(lines.count - 1, "more line")), lines.why);
}

std::string text_of(const TargetProblem& problem) {
  const std::string number =
      problem.error.code == ErrorCode::none ? "" : fmt::format("fails with error {}: ", problem.error.number());
  return fmt::format("{}:{}: {}{}", problem.place.file, problem.place.line, number, problem.error.message);
}

class AuditWriter {
 public:
  AuditWriter(std::ostream& out, const AuditReport& report, TerminalStyle style)
      : out_(out), report_(report), style_(style) {}

  void write(bool lists_all) {
    write_summary();
    if (!report_.unread.empty()) write_title("Not read");
    for (const UnreadLines& lines : report_.unread) write_wrapped(out_, " ", "   ", printable(text_of(lines)));
    const auto is = [](Safety safety) {
      return
          [safety](const AuditedDigest& digest) { return !digest.is_allowed && digest.as_configured.safety == safety; };
    };
    write_section("Real risks", is(Safety::diverges));
    write_section("Unknown", is(Safety::unknown));
    write_section("False alarms", &AuditedDigest::is_false_alarm, alarm_share());
    if (lists_all) {
      write_section("Accepted by the allow-list", [](const AuditedDigest& digest) {
        return digest.is_allowed && digest.as_configured.safety != Safety::safe;
      });
      write_section("Safe, with no warning", is_quiet);
    }
    if (!report_.target.empty()) write_target(lists_all);
    if (!report_.notes.empty()) out_ << '\n';
    for (const Remark& note : report_.notes) {
      const std::string place = note.place.file.empty() ? "" : fmt::format("{}:{}: ", note.place.file, note.place.line);
      write_wrapped(out_, "note:", "     ", printable(place + note.text));
    }
    const auto has_unsaved_witness = [](const AuditedDigest& digest) {
      return !digest.is_allowed && digest.as_configured.witness && digest.as_configured.witness->file.empty();
    };
    if (count(has_unsaved_witness) > 0)
      out_ << "\nAdd --witnesses DIR to write a scenario that reproduces each risk.\n";
  }

 private:
  static bool is_quiet(const AuditedDigest& digest) {
    return digest.as_configured.safety == Safety::safe && !digest.warns();
  }
  /// On the target.
  static bool is_risky(const AuditedDigest& digest) {
    return !digest.fails_on_target() && digest.on_target->safety != Safety::safe;
  }
  std::size_t count(const Test& test) const {
    return static_cast<std::size_t>(std::ranges::count_if(report_.digests, test));
  }

  std::string upgrade_summary() const {
    std::string text =
        fmt::format("{} with {}", count_of(count(&AuditedDigest::fails_on_target), "failure"), report_.target);
    if (const std::size_t stops = count([](const AuditedDigest& digest) { return digest.on_target->stops_replica; });
        stops > 0)
      text += fmt::format(" ({} would stop an upgraded replica)", stops);
    if (!report_.target_problems.empty())
      text += fmt::format(", {} of the schema and options", count_of(report_.target_problems.size(), "rejected line"));
    return text + fmt::format(", {} diverging or unknown", count(is_risky));
  }

  void write_summary() {
    const auto count_new = [this](Safety safety, bool only_unwarned) {
      return count([=](const AuditedDigest& digest) {
        return !digest.is_allowed && digest.as_configured.safety == safety && (!only_unwarned || !digest.warns());
      });
    };
    const std::size_t risks = count_new(Safety::diverges, false);
    const std::size_t allowed =
        count([](const AuditedDigest& digest) { return digest.is_allowed && digest.status() != ExitStatus::ok; });
    std::string verdict = count_of(risks, "real risk");
    if (risks > 0) verdict += fmt::format(" ({} with no warning)", count_new(Safety::diverges, true));
    verdict += fmt::format(", {} unknown, {}, {} safe with no warning", count_new(Safety::unknown, false),
                           count_of(count(&AuditedDigest::is_false_alarm), "false alarm"), count(is_quiet));
    if (allowed > 0) verdict += fmt::format(", {} accepted", allowed);
    if (report_.is_for_other_release) {
      verdict = printable(fmt::format("{}; on {}: {}", upgrade_summary(), report_.profile, verdict));
    } else if (!report_.target.empty()) {
      verdict += printable(fmt::format("; {} fail with {}", count(&AuditedDigest::fails_on_target), report_.target));
    }
    if (!report_.unread.empty()) {
      const Place& first = report_.unread.front().first;
      verdict = printable(fmt::format("INCOMPLETE: {} not read, starting at {}:{}. The rest has {}",
                                      count_of(report_.unread_lines(), "line"), first.file, first.line, verdict));
    }
    out_ << headline(verdict, report_.status() == ExitStatus::ok, style_) << '\n';
    const AuditReport::Share covered = report_.coverage();
    out_ << printable(fmt::format("{} with {}, {} of the input covered; {} with binlog_format={}\n",
                                  count_of(covered.whole - report_.unread_lines(), "statement"),
                                  count_of(report_.digests.size(), "distinct digest"), percentage(covered),
                                  report_.profile, report_.format));
    for (const AuditedFile& file : report_.files)
      out_ << printable(fmt::format("  {}: {}, {}\n", file.name, file.form, count_of(file.statements, "statement")));
    if (report_.has_error_log() && report_.files.size() == 1)
      out_ << "  An error log has only the statements that the server warned about. A general log shows the other "
              "risks too.\n";
  }

  std::string alarm_share() const {
    const AuditReport::Share share = report_.false_alarms();
    return fmt::format(": {} of the {} {} ({})", share.part, count_of(share.whole, "warning"),
                       report_.has_error_log() ? "in the error log" : "that this workload puts in the error log",
                       percentage(share));
  }

  void write_title(const std::string& title) { out_ << "\n== " << printable(title) << '\n'; }

  void write_section(const std::string& title, const Test& belongs, const std::string& remark = "") {
    if (count(belongs) == 0) return;
    write_title(title + remark);
    for (std::size_t at = 0; at < report_.digests.size(); ++at) {
      if (belongs(report_.digests[at])) write_digest(out_, at + 1, report_.digests[at], report_);
    }
  }

  void write_target(bool lists_all) {
    const Test fails = [](const AuditedDigest& digest) { return digest.fails_on_target(); };
    const Test is_cured = [](const AuditedDigest& digest) {
      return digest.on_target->safety == Safety::safe && digest.as_configured.safety != Safety::safe;
    };
    write_title(fmt::format("With {}: {} fail, {} diverge or are unknown, {} become safe", report_.target, count(fails),
                            count(is_risky), count(is_cured)));
    for (std::size_t at = 0; at < report_.digests.size(); ++at) {
      const AuditedDigest& digest = report_.digests[at];
      const bool is_worse = fails(digest) || is_risky(digest);
      const bool starts_warning = !digest.on_target->warned.empty() && digest.as_configured.warned.empty();
      if (lists_all ? digest.changes_on_target() || is_worse : !digest.is_allowed && (is_worse || starts_warning))
        write_change(out_, at + 1, digest, report_);
    }
    if (!report_.target_problems.empty()) out_ << "\nIn the schema and the option files:\n";
    for (const TargetProblem& problem : report_.target_problems)
      write_wrapped(out_, " ", "   ", printable(text_of(problem)));
    if (report_.keyless.empty()) return;
    out_ << "\nTables with no primary key, in which a replica must search for each row that is logged:\n";
    for (const KeylessTable& table : report_.keyless)
      out_ << printable(fmt::format("  {}: updated or deleted from {}\n", table.name, count_of(table.changes, "time")));
  }

  std::ostream& out_;
  const AuditReport& report_;
  TerminalStyle style_;
};

}  // namespace

void write_report(std::ostream& out, const AuditReport& report, bool lists_all, TerminalStyle style) {
  AuditWriter(out, report, style).write(lists_all);
}

std::vector<TestCase> test_cases_of(const AuditReport& report) {
  std::vector<TestCase> cases;
  for (const AuditedDigest& digest : report.digests) {
    std::ostringstream text;
    write_digest(text, cases.size() + 1, digest, report);
    if (digest.changes_on_target()) write_change(text, cases.size() + 1, digest, report);
    const bool is_for_target = digest.on_target && digest.as_configured.safety == Safety::safe;
    const Judgement& judgement = is_for_target ? *digest.on_target : digest.as_configured;
    if (judgement.witness) text << '\n' << judgement.witness->scenario;
    cases.push_back({"replsim.audit", one_line(digest.digest, longest_sql),
                     digest.is_allowed ? ExitStatus::ok : digest.status(),
                     fmt::format("{}: {}", outcome_text(judgement), judgement.why), text.str()});
  }
  for (const TargetProblem& problem : report.target_problems)
    cases.push_back(
        {"replsim.audit", "the target accepts " + compact(problem.text), ExitStatus::fault, text_of(problem)});
  for (const UnreadLines& lines : report.unread)
    cases.push_back(
        {"replsim.audit", "all of " + lines.first.file + " is read", ExitStatus::inconclusive, text_of(lines)});
  return cases;
}

}  // namespace replsim::audit
