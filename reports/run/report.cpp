#include "reports/run/report.hpp"

#include "model/base/text.hpp"

namespace replsim {
namespace {

bool is_unexpected_fault(const Finding& finding) { return finding.is_fault && !finding.expected; }
bool has_failed(const Check& check) { return !check.failure.empty(); }

std::string_view headline(FindingKind kind) {
  switch (kind) {
    case FindingKind::divergence: return "DIVERGED";
    case FindingKind::replication_stopped: return "STOPPED";
    case FindingKind::schema_difference: return "SCHEMAS DIFFER";
    case FindingKind::loop: return "LOOP";
    case FindingKind::lost_write: return "WRITE LOST";
    case FindingKind::two_writable: return "TWO WRITABLE SERVERS";
    case FindingKind::orphan: return "ORPHANED";
    case FindingKind::no_writable: return "NO WRITABLE SERVER";
    case FindingKind::replay_failed: return "REPLAY FAILED";
    case FindingKind::dropped_events: return "EVENTS DROPPED";
    default: return "AT RISK";
  }
}

std::string verdict_of_test(const RunReport& report) {
  const TestSummary& test = *report.test;
  if (!test.skipped.empty()) return "SKIPPED: " + test.skipped;
  if (!report.checks.empty()) {
    const Check& failed = report.checks.front();
    return fmt::format("FAILED{}: {}{}", test.combination.empty() ? "" : " in " + test.combination,
                       failed.place.line == 0
                           ? ""
                           : fmt::format("{}line {}: ", failed.place.file == report.file ? "" : failed.place.file + ' ',
                                         failed.place.line),
                       failed.failure);
  }
  const Finding* fault = report.lasting_fault();
  return fmt::format(
      "PASSED{}{}{}", test.combination.empty() ? "" : " in " + join(test.passed, ", "),
      test.result_file.empty() ? "" : ", and agrees with its .result",
      fault == nullptr
          ? ""
          : fmt::format("; at its end{}, {}", test.passed.size() > 1 ? " in " + test.combination : "", fault->summary));
}

std::string agreement_of(const RunReport& report, const std::string& work) {
  const auto has = [&report](FindingKind kind) {
    return std::ranges::count(report.findings, kind, &Finding::kind) > 0;
  };
  if (has(FindingKind::behind))
    return fmt::format("no fault after {}, but a replica is behind and was not compared", work);
  std::vector<std::string> agreements;
  for (const auto& [source, replica] : report.compared)
    agreements.push_back(fmt::format("{} agrees with {}", report.world.name_of(replica), report.world.name_of(source)));
  if (agreements.empty()) return fmt::format("ran {}; there is no replica to compare", work);
  return fmt::format("{} after {}{}",
                     agreements.size() > 3 ? "every replica agrees with its source" : join(agreements, ", "), work,
                     has(FindingKind::filtered) ? ", but for what is left out on purpose" : "");
}

}  // namespace

std::string count_of(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string summary_of(const Outcome& outcome) {
  if (outcome.error.code != ErrorCode::none)
    return fmt::format("ERROR {}: {}", outcome.error.number(), outcome.error.message);
  const std::string warnings = outcome.warnings.empty() ? "" : ", " + count_of(outcome.warnings.size(), "warning");
  const std::shared_ptr<const ResultSet>& result = outcome.result.rows;
  if (!result) return fmt::format("Query OK, {} affected{}", count_of(outcome.result.affected, "row"), warnings);
  return (result->rows.empty() ? "Empty set" : count_of(result->rows.size(), "row") + " in set") + warnings;
}

const Finding* RunReport::lasting_fault() const {
  const auto found =
      std::ranges::find_if(findings, [](const Finding& finding) { return finding.is_fault && !finding.is_resolved; });
  return found == findings.end() ? nullptr : &*found;
}

ExitStatus RunReport::status() const {
  if (refusal) return ExitStatus::bad_input;
  if (!doubts.empty() || is_skipped()) return ExitStatus::inconclusive;
  return std::ranges::any_of(findings, is_unexpected_fault) || std::ranges::any_of(checks, has_failed) ||
                 !command_failure.empty()
             ? ExitStatus::fault
             : ExitStatus::ok;
}

std::string RunReport::verdict() const {
  if (refusal) return "NO VERDICT: " + refusal->message;
  if (!doubts.empty()) return "OPEN: " + doubts.front().text;
  if (test) return verdict_of_test(*this);
  if (const auto failed = static_cast<std::size_t>(std::ranges::count_if(checks, has_failed)); failed > 0) {
    return fmt::format("FAILED: {} of {}", failed, count_of(checks.size(), "check"));
  }
  if (const auto fault = std::ranges::find_if(findings, is_unexpected_fault); fault != findings.end()) {
    const auto more = static_cast<std::size_t>(std::ranges::count_if(findings, is_unexpected_fault)) - 1;
    return fmt::format(
        "{}: {}{}{}", headline(fault->kind), fault->summary,
        more == 0 ? "" : fmt::format(", and {}", count_of(more, "more fault")),
        error_count == client_error_count ? "" : fmt::format("; {} failed too", count_of(error_count, "statement")));
  }
  if (!command_failure.empty()) return "COMMAND FAILED: " + command_failure;
  const std::string work = count_of(steps.size() + unlisted_steps, "statement");
  if (!checks.empty()) return fmt::format("AS EXPECTED: {} held over {}", count_of(checks.size(), "check"), work);
  return (error_count == client_error_count ? "OK: " : failures() + "; ") + agreement_of(*this, work);
}

std::string RunReport::failures() const {
  if (error_count == client_error_count) return "";
  const StatementError& first = errors.front();
  return fmt::format("STATEMENT FAILED: error {} at {}line {}{}", first.error.number(),
                     first.place.file == file ? "" : first.place.file + ' ', first.place.line,
                     error_count == 1 ? "" : fmt::format(", and {} more", error_count - 1));
}

std::vector<std::string> notes_of(const RunReport& report) {
  std::vector<std::string> notes;
  for (const Remark& note : report.notes)
    notes.push_back(note.place.line == 0 ? note.text : fmt::format("line {}: {}", note.place.line, note.text));
  return notes;
}

}  // namespace replsim
