#include "reports/run/suite.hpp"

#include <algorithm>
#include <filesystem>
#include <map>

namespace replsim {
namespace {

std::string outcome_of(const RunReport& test) {
  if (!test.refusal) return test.verdict();
  const Place& place = test.refusal->place;
  const std::string file = place.file == test.file ? "" : std::filesystem::path(place.file).filename().string() + ' ';
  return fmt::format("REFUSED: {}{}", test.refusal->message,
                     place.line == 0 ? "" : fmt::format(", {}line {}", file, place.line));
}

void write_refusal_tally(std::ostream& out, std::span<const RunReport> tests) {
  std::map<std::string, std::size_t> counts;
  for (const RunReport& test : tests) {
    if (test.refusal) ++counts[test.refusal->message];
  }
  std::vector<std::pair<std::string, std::size_t>> reasons(counts.begin(), counts.end());
  std::ranges::stable_sort(reasons, std::greater{}, &std::pair<std::string, std::size_t>::second);
  if (!reasons.empty()) out << "\nWhy tests were refused:\n";
  for (const auto& [reason, count] : reasons) out << fmt::format("{:5}  {}\n", count, one_line(reason, page_width));
}

}  // namespace

void write_suite(std::ostream& out, std::span<const RunReport> tests, TerminalStyle style) {
  for (const RunReport& test : tests) {
    const std::string line = one_line(outcome_of(test), 4 * page_width);
    const bool has_verdict = test.status() <= ExitStatus::fault;
    out << printable(test.file) << ": " << (has_verdict ? headline(line, test.status() == ExitStatus::ok, style) : line)
        << '\n';
  }
  write_refusal_tally(out, tests);
  const auto count = [tests](ExitStatus status) { return std::ranges::count(tests, status, &RunReport::status); };
  out << fmt::format("\n{}: {} passed, {} failed, {} skipped, {} refused\n", count_of(tests.size(), "test"),
                     count(ExitStatus::ok), count(ExitStatus::fault), count(ExitStatus::inconclusive),
                     count(ExitStatus::bad_input));
}

}  // namespace replsim
