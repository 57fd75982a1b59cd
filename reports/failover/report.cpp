#include "reports/failover/report.hpp"

#include "model/base/text.hpp"

namespace replsim {
namespace {

constexpr std::size_t most_in_full = 8;

void write_unknowns(std::ostream& out, std::span<const Unknown> unknowns) {
  std::vector<std::pair<const Unknown*, std::vector<std::string>>> groups;
  for (const Unknown& unknown : unknowns) {
    auto same = std::ranges::find_if(groups, [&](const auto& group) { return group.first->what == unknown.what; });
    (same == groups.end() ? groups.emplace_back(&unknown, std::vector<std::string>{}) : *same)
        .second.push_back(unknown.server);
  }
  for (const auto& [unknown, servers] : groups)
    write_field(out, "Check",
                fmt::format("The input for {} does not show {}. To find out, run this there: {}", list_names(servers),
                            unknown->what, unknown->query));
}

void write_hazards(std::ostream& out, std::span<const FailoverHazard> hazards) {
  for (const FailoverHazard& hazard : hazards)
    write_field(out, "Hazard", fmt::format("{} [{}]", hazard.text, hazard.kind));
}

/// Those that fare alike share a line, and the worst come first.
void write_followers(std::ostream& out, std::span<const Follower> followers) {
  std::map<std::pair<Fate, std::string>, std::vector<std::string>, std::greater<>> groups;
  for (const Follower& follower : followers) groups[{follower.fate, follower.detail}].push_back(follower.name);
  std::size_t shown = 0;
  for (const auto& [fate, names] : groups) {
    if (++shown > most_in_full) return write_field(out, "", "Use --json to see the remaining replicas.");
    write_field(out, shown == 1 ? "Others" : "", fmt::format("{}: {}.", list_names(names), fate.second));
  }
}

void write_candidate(std::ostream& out, const Candidate& candidate, const Rehearsal& rehearsal) {
  if (rehearsal.has_gtids) {
    write_field(out, "Loses", candidate.loss);
  } else {
    write_field(out, "Why", candidate.reason);
  }
  if (!candidate.errant.empty()) write_field(out, "Errant", "It has " + candidate.errant.phrase("errant"));
  write_followers(out, candidate.followers);
  write_field(out, "Rejoin", fmt::format("The old source, {}: {}.", rehearsal.source, candidate.rejoin));
  write_hazards(out, candidate.hazards);
  write_unknowns(out, candidate.unknowns);
}

void write_comment(std::ostream& out, std::string_view text) {
  write_wrapped(out, "--", "--  ", one_line(text, text.size() * 4 + 3));
}

std::string sentence(std::string text) {
  if (text.starts_with("the ")) text.front() = 'T';
  return text;
}

/// What the ranking adds to a diagnosis that does not simply call for a promotion.
std::string best_of(const Rehearsal& rehearsal) {
  if (rehearsal.candidates.empty()) return {};
  const Candidate& best = rehearsal.candidates.front();
  return fmt::format(
      ". {}, {} {}: {}",
      rehearsal.is_source_alive ? "For a planned switchover" : "Judging by the status that could be read", best.name,
      best.verdict == Verdict::clean  ? "is the best candidate"
      : best.verdict == Verdict::open ? "looks like the best candidate"
                                      : "is the best of the unsafe candidates",
      best.reason);
}

std::string_view caveat_of(const std::optional<Runbook>& repointing) {
  if (!repointing) return ". Without GTIDs, the status output cannot tell which binary log position to use";
  if (!repointing->leaves.empty()) return ", though that does not repair everything";
  return repointing->unknowns.empty() ? "" : ", though some status output is missing";
}

std::string advice_of(const Rehearsal& rehearsal) {
  const Diagnosis& diagnosis = rehearsal.diagnosis;
  if (diagnosis.kind == Diagnosis::Kind::two_writable)
    return ". Stop writes on all but one of them, and then collect every server's status again";
  if (diagnosis.kind == Diagnosis::Kind::dead_relay)
    return fmt::format(". Keep {0} as the primary, and point {1} at {0}{2}", rehearsal.source,
                       list_names(diagnosis.orphans), caveat_of(rehearsal.runbook));
  return (rehearsal.is_source_alive && !diagnosis.is_open() ? ". No failover is needed" : "") + best_of(rehearsal);
}

void write_ranking(std::ostream& out, const Rehearsal& rehearsal) {
  if (rehearsal.is_source_alive)
    out << printable(
        fmt::format("\nWhile {} is alive, this ranking is only for a planned switchover.\n", rehearsal.source));
  if (rehearsal.has_gtids || rehearsal.has_logs)
    out << printable(fmt::format("Add --promote {}{} to print the runbook, including any repairs.\n",
                                 rehearsal.candidates.front().name,
                                 rehearsal.is_source_alive && rehearsal.has_gtids ? " --planned" : ""));
  for (std::size_t rank = 0; rank < rehearsal.candidates.size(); ++rank) {
    const Candidate& candidate = rehearsal.candidates[rank];
    constexpr std::array verdicts{"clean (safe to promote)", "open (more input is needed)",
                                  "not clean (unsafe to promote as it is)"};
    const std::string_view verdict = verdicts[static_cast<std::size_t>(candidate.verdict)];
    out << (rank <= most_in_full ? "\n" : "")
        << printable(fmt::format("{}. {}: {}\n", rank + 1, candidate.name, verdict));
    if (rank < most_in_full) write_candidate(out, candidate, rehearsal);
  }
}

}  // namespace

std::string Transactions::phrase(std::string_view adjective) const {
  constexpr std::size_t longest = 160;
  const std::string noun = adjective.empty() ? "transaction" : std::string(adjective) + " transaction";
  return fmt::format("{} ({})", count ? count_of(*count, noun) : "some " + noun + "s", one_line(gtids, longest));
}

std::string_view name_of(Fate fate) {
  constexpr std::array names{"catches-up",          "unknown",       "receives-errant", "silently-ahead",
                             "misses-transactions", "applier-stops", "refused"};
  return names[static_cast<std::size_t>(fate)];
}

std::string_view name_of(Verdict verdict) {
  return std::array{"clean", "open", "not-clean"}[static_cast<std::size_t>(verdict)];
}

std::string_view name_of(Diagnosis::Kind kind) {
  constexpr std::array names{"dead-primary",    "dead-relay", "dead-leaf",   "unreachable",
                             "not-replicating", "healthy",    "two-writable"};
  return names[static_cast<std::size_t>(kind)];
}

std::string place_of(const UnreadLines& lines) {
  return lines.first.line == 0 ? lines.first.file : fmt::format("{}:{}", lines.first.file, lines.first.line);
}

std::string list_names(std::span<const std::string> names) {
  if (names.size() > most_in_full)
    return fmt::format("{} and {} more", join(names.first(most_in_full - 1), ", "), names.size() - most_in_full + 1);
  if (names.size() < 2) return join(names, "");
  return join(names.first(names.size() - 1), ", ") + " and " + names.back();
}

ExitStatus Runbook::status() const {
  if (!doubts.empty()) return ExitStatus::inconclusive;
  return !leaves.empty() ? ExitStatus::fault : unknowns.empty() ? ExitStatus::ok : ExitStatus::inconclusive;
}

std::string Runbook::verdict() const {
  constexpr std::array titles{"FAILOVER TO", "SWITCHOVER TO", "RE-POINT THE ORPHANS AT"};
  const std::string title = fmt::format("{} {}", titles[static_cast<std::size_t>(kind)], candidate);
  if (!doubts.empty()) return fmt::format("{}: do not run it yet, because {}", title, join(doubts, "; "));
  if (!leaves.empty())
    return fmt::format("{}: the runbook leaves {} unrepaired", title, count_of(leaves.size(), "problem"));
  return fmt::format("{}: after the runbook, no known transaction is lost and every replica is replicating{}", title,
                     unknowns.empty() ? "" : ", but some status output is missing");
}

ExitStatus Rehearsal::status() const {
  if (runbook) return runbook->status();
  if (diagnosis.is_open() || diagnosis.kind == Diagnosis::Kind::dead_relay) return ExitStatus::inconclusive;
  if (diagnosis.kind == Diagnosis::Kind::two_writable || candidates.empty()) return ExitStatus::fault;
  return std::array{ExitStatus::ok, ExitStatus::inconclusive,
                    ExitStatus::fault}[static_cast<std::size_t>(candidates.front().verdict)];
}

const std::string& Rehearsal::recommended() const {
  return candidates.empty() || diagnosis.kind == Diagnosis::Kind::dead_relay ? source : candidates.front().name;
}

std::string Rehearsal::recommendation() const {
  if (diagnosis.is_open())
    return fmt::format("UNKNOWN: {}. {}{}", join(diagnosis.doubts, "; "), sentence(diagnosis.text),
                       diagnosis.kind == Diagnosis::Kind::dead_relay ? "" : advice_of(*this));
  if (diagnosis.kind != Diagnosis::Kind::dead_primary) {
    constexpr std::array titles{"",        "DEAD RELAY",          "DEAD LEAF", "UNREACHABLE", "NOT REPLICATING",
                                "HEALTHY", "TWO WRITABLE SERVERS"};
    return fmt::format("{}: {}{}", titles[static_cast<std::size_t>(diagnosis.kind)], diagnosis.text, advice_of(*this));
  }
  const Candidate& best = candidates.front();
  if (best.verdict == Verdict::clean)
    return fmt::format("PROMOTE {0}: {1}. {0} is the best candidate: {2}", best.name, diagnosis.text, best.reason);
  return fmt::format(
      "{}: {}. {} {}: {}", best.verdict == Verdict::open ? "UNKNOWN" : "NO CLEAN CANDIDATE", diagnosis.text, best.name,
      best.verdict == Verdict::open ? "looks like the best candidate" : "is the best of the unsafe candidates",
      best.reason);
}

void write_rehearsal(std::ostream& out, const Rehearsal& rehearsal, TerminalStyle style) {
  out << headline(printable(rehearsal.recommendation()), rehearsal.status() == ExitStatus::ok, style) << '\n';
  if (!rehearsal.warning.empty()) out << printable(rehearsal.warning) << '\n';
  for (const UnreadLines& lines : rehearsal.unread) {
    write_field(out, "Unread",
                fmt::format("{}{}: {}.", place_of(lines),
                            lines.count > 1 ? fmt::format(" (and {} more)", lines.count - 1) : "", lines.why));
  }
  if (rehearsal.runbook) write_runbook(out << '\n', *rehearsal.runbook);
  if (!rehearsal.candidates.empty()) write_ranking(out, rehearsal);
  out << (rehearsal.is_source_alive ? "\nWhether or not you switch over\n" : "\nWhichever replica is promoted\n");
  for (const ErrantTransactions& errant : rehearsal.errant) {
    write_field(out, "Errant",
                fmt::format("{}, first committed on {} and now present on {}", errant.transactions.phrase(),
                            errant.maker.empty() ? "a server that is not in the input" : errant.maker,
                            list_names(errant.holders)));
    for (const std::string& change : errant.changes) write_field(out, "", change);
  }
  write_hazards(out, rehearsal.hazards);
  write_unknowns(out, rehearsal.unknowns);
  for (const std::string& note : rehearsal.notes) write_field(out, "Note", note);
}

void write_runbook(std::ostream& out, const Runbook& runbook) {
  if (!runbook.doubts.empty()) {
    const std::string doubts = join(runbook.doubts, "; ");
    out << "-- UNKNOWN: " << printable(one_line(doubts, doubts.size() * 4 + 3))
        << ". Resolve that before running any step.\n";
  }
  constexpr std::array titles{"Failover to", "Switchover to", "Re-pointing the orphaned replicas at"};
  write_comment(
      out, fmt::format("{} {}. {}", titles[static_cast<std::size_t>(runbook.kind)], runbook.candidate,
                       runbook.is_by_position
                           ? "Its positions come from the logs and status as they were collected."
                           : "These steps were tested in the simulator, starting from the status that you collected."));
  write_comment(out,
                "Run each step on the server that it names. Stop if a statement fails, or if a wait does not return 0. "
                "Host names are the server names in this report. Where a statement sets no port, the replica keeps the "
                "one that it uses now.");
  for (const Unknown& unknown : runbook.unknowns)
    write_comment(out,
                  fmt::format("UNKNOWN on {}: {}. This runbook assumes the best case. To find out, run this there: {}",
                              unknown.server, unknown.what, unknown.query));
  for (const std::string& left : runbook.leaves) write_comment(out, "LEAVES BEHIND: " + left);
  for (std::size_t at = 0; at < runbook.steps.size(); ++at) {
    const RunbookStep& step = runbook.steps[at];
    out << '\n';
    write_comment(out, fmt::format("{}. On {}: {}", at + 1, step.server, step.purpose));
    for (const std::string& statement : step.statements) out << printable(statement) << ";\n";
  }
  for (const std::string& reminder : runbook.reminders) write_comment(out << '\n', "REMEMBER: " + reminder);
}

}  // namespace replsim
