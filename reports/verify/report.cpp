#include "reports/verify/report.hpp"

#include <numeric>

#include "model/base/text.hpp"
#include "reports/json_text.hpp"

namespace replsim {
namespace {

constexpr std::array<std::string_view, 5> verification_results{"agrees", "differs", "races", "refused", "unfinished"};

std::string_view result_name(const Verification& verification) {
  return verification_results[static_cast<std::size_t>(verification.result)];
}

void write_discrepancies(std::ostream& out, std::span<const Discrepancy> discrepancies) {
  constexpr std::size_t most_shown = 12;
  constexpr std::size_t longest = 400;
  for (const Discrepancy& one : discrepancies.first(std::min(most_shown, discrepancies.size()))) {
    out << printable(fmt::format("\n  {}{}{}\n    real   {}\n    model  {}\n", one.place, one.place.empty() ? "" : ": ",
                                 one.kind, one_line(one.real, longest), one_line(one.model, longest)));
  }
  if (discrepancies.size() > most_shown) out << fmt::format("\n  and {} more\n", discrepancies.size() - most_shown);
}

Json discrepancies_json(std::span<const Discrepancy> discrepancies) {
  Json list = Json::array();
  for (const Discrepancy& one : discrepancies)
    list.push_back({{"kind", one.kind}, {"place", one.place}, {"real", one.real}, {"model", one.model}});
  return list;
}

}  // namespace

ExitStatus Verification::status() const {
  if (result == Result::agrees) return ExitStatus::ok;
  if (result == Result::differs) return ExitStatus::fault;
  return result == Result::refused && scenario.empty() ? ExitStatus::bad_input : ExitStatus::inconclusive;
}

void write_verification(std::ostream& out, const Verification& verification, TerminalStyle style) {
  using enum Verification::Result;
  const Comparison& comparison = verification.comparison;
  std::string detail = fmt::format("{}; the simulator says {}", verification.versions, verification.verdict);
  if (verification.trouble) detail = verification.trouble->message;
  if (verification.result == races)
    detail = verification.versions + " gave different results in two runs of the same scenario";
  if (verification.result == differs)
    detail = fmt::format("{}, in {}", verification.versions, comparison.is_wrong_verdict ? "the verdict" : "details");
  out << headline(upper(result_name(verification)), verification.result == agrees, style)
      << printable(fmt::format(" {}: {}\n", verification.name, detail));
  write_discrepancies(out, comparison.discrepancies.empty() ? comparison.lengths : comparison.discrepancies);
  if (!verification.scenario.empty() && verification.result != races) out << '\n' << printable(verification.scenario);
  if (!comparison.discrepancies.empty() || !comparison.lengths.empty() || !verification.scenario.empty()) out << '\n';
}

void write_verification_json(std::ostream& out, const Verification& verification) {
  Json whole{{"schema", 1},
             {"name", verification.name},
             {"status", verification.status()},
             {"result", result_name(verification)},
             {"versions", verification.versions},
             {"verdict", verification.verdict},
             {"wrong_verdict", verification.comparison.is_wrong_verdict},
             {"differences", discrepancies_json(verification.comparison.discrepancies)},
             {"length_differences", discrepancies_json(verification.comparison.lengths)}};
  if (verification.trouble) whole["message"] = verification.trouble->message;
  if (!verification.scenario.empty()) whole["scenario"] = verification.scenario;
  out << dump(whole) << '\n';
}

void VerificationTally::add(const Verification& verification) {
  ++counts_[static_cast<std::size_t>(verification.result)];
  if (verification.result == Verification::Result::differs && verification.comparison.is_wrong_verdict)
    ++wrong_verdicts_;
  if (!verification.comparison.lengths.empty()) ++other_lengths_;
}

void VerificationTally::write(std::ostream& out) const {
  const auto [agree, differ, race, refused, unfinished] = counts_;
  const std::size_t all = std::accumulate(counts_.begin(), counts_.end(), std::size_t{0});
  out << fmt::format("{}: {} agree ({:.1f}%), {} differ ({} in the verdict), {} race, {} refused, {} unfinished\n",
                     count_of(all, "scenario"), agree,
                     100.0 * static_cast<double>(agree) / static_cast<double>(std::max<std::size_t>(all, 1)), differ,
                     wrong_verdicts_, race, refused, unfinished);
  if (other_lengths_ > 0)
    out << fmt::format("In {} of them, a binlog event has a different length in the simulator.\n", other_lengths_);
}

}  // namespace replsim
