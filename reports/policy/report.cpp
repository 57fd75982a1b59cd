#include "reports/policy/report.hpp"

#include <sstream>

#include "model/base/text.hpp"
#include "reports/run/text.hpp"

namespace replsim {
namespace {

constexpr std::array<std::string_view, 5> kind_names{"regression", "fix", "changed results", "changed warnings",
                                                     "changed log"};

std::string items_beyond(std::span<const std::string_view> items, std::span<const std::string_view> others,
                         std::string_view sign) {
  std::string text;
  for (const std::string_view item : items) {
    if (!item.empty() && !index_of_word(item, others)) text.append(sign).append(item);
  }
  return text;
}

std::string text_of(const PolicyDifference& difference) {
  if (difference.rule != nullptr && difference.rule->is_list()) {
    const std::vector<std::string_view> before = split(*difference.before, difference.rule->separator());
    const std::vector<std::string_view> after = split(*difference.after, difference.rule->separator());
    return fmt::format("{}{}{}", difference.name, items_beyond(after, before, " +"), items_beyond(before, after, " -"));
  }
  const auto shown = [](const std::optional<std::string>& value) {
    return !value ? "(default)" : value->empty() ? "(none)" : one_line(*value, 30);
  };
  return fmt::format("{} {} -> {}", difference.name, shown(difference.before), shown(difference.after));
}

std::string title_of(const PolicyChange& change) {
  const PolicyChange::Case& first = change.cases.front();
  return fmt::format("{}: {} under {}", name_of(change.kind), printable(first.name), first.format);
}

void write_pattern_key(std::ostream& out) {
  out << "\nHow to read a transaction pattern or its binary log\n"
         "  B, C and R are BEGIN, COMMIT and ROLLBACK. T inserts into InnoDB and N into MyISAM. M inserts into\n"
         "  InnoDB and, by a trigger, into MyISAM; W is the reverse. U updates all of N's table. * marks a\n"
         "  statement that fails, and 2: a second connection. A lower-case letter stands for row events.\n";
}

void write_rule_text(std::ostream& out, const RuleInfo& rule) {
  write_field(out, "", fmt::format("{} [{}]", rule.explanation, rule.origin));
}

/// From shortly before the first difference, since a scenario's log can be long.
std::string excerpt(const std::string& text, const std::string& other) {
  const auto differs = static_cast<std::size_t>(std::ranges::mismatch(text, other).in1 - text.begin());
  const std::size_t comma = differs < page_width / 2 ? std::string::npos : text.rfind(", ", differs - 1);
  if (text.empty()) return "none";
  return comma == std::string::npos ? one_line(text, 2 * page_width)
                                    : "..." + one_line(text.substr(comma + 1), 2 * page_width);
}

std::string aspect_of(ChangeKind kind, const Behaviour& own, const Behaviour& other) {
  if (kind == ChangeKind::results) return excerpt(own.results, other.results);
  if (kind == ChangeKind::warnings) return excerpt(own.warnings, other.warnings);
  return fmt::format("logs {}{}", excerpt(own.log, other.log),
                     kind == ChangeKind::log && own.faults.empty() ? "" : "; " + own.verdict());
}

void write_other_cases(std::ostream& out, const PolicyChange& change) {
  constexpr std::size_t most_shown = 8;
  std::vector<std::string> others;
  for (std::size_t at = 1; at < change.cases.size() && others.size() < most_shown; ++at) {
    const PolicyChange::Case& one = change.cases[at];
    others.push_back(one.format == change.cases.front().format ? one.name
                                                               : fmt::format("{} ({})", one.name, one.format));
  }
  if (change.count > others.size() + 1) others.push_back(fmt::format("and {} more", change.count - others.size() - 1));
  if (!others.empty()) write_field(out, "Also", join(others, "; "));
}

void write_blamed_lines(std::ostream& out, const std::set<std::string>& lines) {
  constexpr std::size_t most_shown = 8;
  std::size_t shown = 0;
  for (const std::string& line : lines) {
    if (++shown > most_shown) return write_field(out, "", "Use --json to see the remaining lines.");
    write_field(out, shown == 1 ? "Yours" : "", line);
  }
}

void write_tests(std::ostream& out, const DiffedTests& tests) {
  if (tests.compared.empty() && tests.refused.empty()) return;
  out << fmt::format("\nThe change affects {} of the {} that were compared.", tests.changed.size(),
                     count_of(tests.compared.size(), "test"));
  if (!tests.refused.empty())
    out << fmt::format(" Not modelled, in some format or in all: {}; --json says why.",
                       count_of(tests.refused.size(), "test"));
  out << '\n';
  for (const auto& [name, changes] : tests.changed)
    out << printable(fmt::format("  {}: {}\n", name, fmt::join(changes, ", ")));
}

void write_change(std::ostream& out, const PolicyChange& change) {
  const ChangeExample& example = change.example;
  if (!example.cited_line.empty()) write_field(out, "Where", example.cited_line);
  write_field(out, "Old", aspect_of(change.kind, example.before, example.after));
  write_field(out, "New", aspect_of(change.kind, example.after, example.before));
  for (const PolicyDifference& cause : change.causes) {
    write_field(out, &cause == &change.causes.front() ? "Cause" : "and", text_of(cause));
    if (cause.rule != nullptr) write_rule_text(out, *cause.rule);
  }
  write_other_cases(out, change);
  write_blamed_lines(out, change.blamed_lines);
  if (change.kind != ChangeKind::regression || example.new_scenario.empty()) return;
  out << "  To see it, run:\n";
  for (const std::string_view line : split(trim(example.new_scenario), '\n'))
    out << (line.empty() ? "" : "      ") << printable(line) << '\n';
}

}  // namespace

std::string_view name_of(ChangeKind kind) { return kind_names[static_cast<std::size_t>(kind)]; }

std::string Behaviour::verdict() const {
  if (faults.empty()) return "no fault";
  return join(faults, ", ") + (rows_differing == 0 ? "" : fmt::format(" ({})", count_of(rows_differing, "row")));
}

std::size_t PolicyDiff::count(ChangeKind kind) const {
  std::size_t cases = 0;
  for (const PolicyChange& change : changes) cases += change.kind == kind ? change.count : 0;
  return cases;
}

std::vector<std::string> PolicyDiff::not_exercised() const {
  std::set<std::string> names = differing;
  for (const PolicyChange& change : changes) {
    for (const PolicyDifference& cause : change.causes) names.erase(std::string(cause.name));
  }
  return {names.begin(), names.end()};
}

std::string PolicyDiff::verdict() const {
  if (differing.empty()) return fmt::format("NO CHANGE from {} to {}", before, after);
  if (changes.empty())
    return fmt::format("NOT EXERCISED from {} to {}: no case that was compared depends on {}", before, after,
                       one_line(join(not_exercised(), ", "), page_width));
  const std::size_t regressions = count(ChangeKind::regression);
  return fmt::format(
      "{} from {} to {}: {} broken and {} fixed; statement results change in {}, warnings in {} and only the binary "
      "log in {}",
      regressions > 0 ? "REGRESSION" : "NO REGRESSION", before, after, count_of(regressions, "case"),
      count(ChangeKind::fix), count(ChangeKind::results), count(ChangeKind::warnings), count(ChangeKind::log));
}

void write_trace(std::ostream& out, const Trace& trace, TerminalStyle style) {
  out << trace.log << '\n';
  write_report(out, trace.run, style);
  if (!trace.moves.empty()) out << "\nWhat was logged\n";
  for (const TracedMove& move : trace.moves)
    write_field(
        out, move.name,
        fmt::format("{}: {}", move.sql, move.events.empty() ? "nothing of it was logged" : join(move.events, "; ")));
  out << (trace.rules.empty() ? "\nNo single rule changes this outcome.\n" : "\nThe rules that decided it\n");
  for (const DecidingRule& deciding : trace.rules) {
    out << fmt::format("  {}={}\n", deciding.rule->name, deciding.value);
    write_rule_text(out, *deciding.rule);
    write_field(out, "",
                fmt::format("If it were {}, the log would be: {}; {}", deciding.other_value, deciding.otherwise.log,
                            deciding.otherwise.verdict()));
  }
  write_pattern_key(out);
}

void write_diff(std::ostream& out, const PolicyDiff& diff, TerminalStyle style) {
  out << headline(printable(diff.verdict()), diff.status() == ExitStatus::ok, style) << '\n'
      << fmt::format("Compared {} of up to {} statements, {} kinds of statement and {}, under {}.\n",
                     count_of(diff.patterns, "transaction pattern"), diff.depth,
                     diff.statement_kinds - diff.left_out.size(), count_of(diff.files, "file"),
                     join(diff.formats, ", "));
  if (const std::vector<std::string> names = diff.not_exercised(); !names.empty())
    write_wrapped(out, "Not exercised:", " ",
                  join(names, ", ") +
                      ". The built-in cases have no crash, power loss, lag or failover. To try a change "
                      "under those, name a scenario that has them, or run replsim explore --faults.");
  for (const auto& [name, why] : diff.left_out) out << fmt::format("Left out {}: {}\n", name, printable(why));
  for (const std::string& note : diff.notes) out << printable(fmt::format("note: {}\n", note));
  write_tests(out, diff.tests);
  for (const PolicyChange& change : diff.changes) {
    out << '\n'
        << headline(title_of(change), change.kind != ChangeKind::regression,
                    {style.colour && change.kind <= ChangeKind::fix})
        << '\n';
    write_change(out, change);
  }
  if (!diff.changes.empty()) write_pattern_key(out);
}

std::vector<TestCase> test_cases_of(const PolicyDiff& diff) {
  std::vector<TestCase> cases;
  for (const PolicyChange& change : diff.changes) {
    std::vector<std::string> causes(change.causes.size());
    std::ranges::transform(change.causes, causes.begin(), text_of);
    std::ostringstream text;
    write_change(text, change);
    cases.push_back({"replsim.policy", fmt::format("{}: {}", name_of(change.kind), join(causes, " and ")),
                     change.kind == ChangeKind::regression ? ExitStatus::fault : ExitStatus::ok, title_of(change),
                     text.str()});
  }
  if (cases.empty()) cases.push_back({"replsim.policy", diff.verdict()});
  return cases;
}

}  // namespace replsim
