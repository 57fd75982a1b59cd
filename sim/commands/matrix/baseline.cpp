#include "sim/commands/matrix/baseline.hpp"

#include "model/base/text.hpp"
#include "model/sql/secrets.hpp"
#include "reports/json_text.hpp"
#include "sim/io/output.hpp"
#include "sim/scenario/course.hpp"
#include "sim/scenario/sources.hpp"

namespace replsim {
namespace {

constexpr int format_version = 1;
constexpr const char* version_key = "replsim_baseline";

/// The words of the line, however it is indented.
std::string statement_at(const Place& place) {
  std::string text;
  for (const char c : trim(place.text)) {
    if (!is_space(c) || !text.ends_with(' ')) text += is_space(c) ? ' ' : c;
  }
  return one_line(text, 2 * page_width);
}

std::string outcome_of(const Finding& finding) {
  std::string text = fmt::format("{} on {}", name_of(finding.kind), join(finding.servers, " and "));
  if (!finding.table.empty()) text += " in " + finding.table;
  if (finding.kind == FindingKind::divergence && finding.difference)
    text += fmt::format(" ({})", count_of(finding.difference->total, "row"));
  if (finding.error != 0) text += fmt::format(" with error {}", finding.error);
  if (finding.is_resolved) text += ", since repaired";
  return finding.place ? text + " at: " + statement_at(*finding.place) : text;
}

Outcomes without(const Outcomes& all, const Outcomes& others) {
  Outcomes rest;
  std::ranges::set_difference(all, others, std::back_inserter(rest));
  return rest;
}

}  // namespace

Outcomes outcomes_of(const RunReport& report) {
  Outcomes outcomes;
  if (report.refusal)
    outcomes.push_back(
        fmt::format("no verdict, {}, at: {}", report.refusal->message, statement_at(report.refusal->place)));
  for (const Finding& finding : report.findings) outcomes.push_back(outcome_of(finding));
  for (const Check& check : report.checks) {
    if (!check.failure.empty()) outcomes.push_back("failed at: " + statement_at(check.place));
  }
  for (const StatementError& error : report.errors)
    outcomes.push_back(fmt::format("error {} at: {}", error.error.number(), statement_at(error.place)));
  if (report.error_count > report.errors.size())
    outcomes.push_back(count_of(report.error_count - report.errors.size(), "more error"));
  for (std::string& outcome : outcomes) outcome = sql::mask_secrets(printable(outcome));
  std::ranges::sort(outcomes);
  return outcomes;
}

Baseline::Baseline(std::filesystem::path path) : path_(std::move(path)), exists_(std::filesystem::exists(path_)) {
  if (!exists_) return;
  Sources sources;
  const std::string& text = *sources.text(sources.add(path_.string(), read_stored_text(path_)));
  const std::string hint = "restore it, or delete it to store a new one";
  try {
    const auto document = nlohmann::json::parse(text);
    if (document.at(version_key) != format_version)
      throw PlacedRefusal(Refusal(fmt::format("this replsim reads baselines of format {}", format_version)),
                          {path_.string()});
    document.at("results").get_to(results_);
  } catch (const Json::parse_error& error) {
    const char* position = text.data() + std::min(std::max<std::size_t>(error.byte, 1) - 1, text.size());
    throw PlacedRefusal(Refusal("not a baseline: this is not JSON", {}, hint), *sources.locate(position));
  } catch (const Json::exception& error) {
    throw PlacedRefusal(Refusal(fmt::format("not a baseline: {}", error.what()), {}, hint), {path_.string()});
  }
  for (auto& file : results_) {
    for (auto& cell : file.second) {
      for (std::string& outcome : cell.second) outcome = sql::mask_secrets(outcome);  // as a run's are
      std::ranges::sort(cell.second);
    }
  }
}

std::filesystem::path Baseline::folder() const {
  return std::filesystem::absolute(path_).lexically_normal().parent_path();
}

std::string Baseline::key_of(const std::string& file) const {
  return printable(std::filesystem::absolute(file).lexically_normal().lexically_proximate(folder()).string());
}

bool Baseline::has_profile(std::string_view name) const {
  const auto is_of_profile = [name](const auto& cell) { return split(cell.first, ' ').front() == name; };
  return std::ranges::any_of(results_,
                             [&](const auto& file) { return std::ranges::any_of(file.second, is_of_profile); });
}

void Baseline::compare(Matrix& matrix) const {
  auto left = results_;
  for (std::size_t at = 0; at < matrix.cells.size(); ++at) {
    const MatrixCell& cell = matrix.cells[at];
    if (!cell.exists) continue;
    const auto stored = left[key_of(cell.file)].extract(printable(cell.name()));
    const Outcomes before = stored ? stored.mapped() : Outcomes{};
    if (!stored || before != cell.outcomes)
      matrix.changes.push_back({at, !stored, without(before, cell.outcomes), without(cell.outcomes, before)});
  }
  for (const auto& file : left) matrix.not_run += file.second.size();
}

void Baseline::store(const Matrix& matrix) {
  std::erase_if(results_, [this](const auto& file) {
    const std::filesystem::path scenario = folder() / file.first;
    return !std::filesystem::exists(scenario) && lesson_named(scenario.filename().string()) == nullptr;
  });
  for (const MatrixCell& cell : matrix.cells) {
    if (cell.exists) results_[key_of(cell.file)][printable(cell.name())] = cell.outcomes;
  }
  save(path_, [this](std::ostream& out) {
    out << Json{{version_key, format_version}, {"results", results_}}.dump(2) << '\n';
  });
}

}  // namespace replsim
