#include "reports/matrix/report.hpp"

#include "model/base/text.hpp"
#include "reports/json_text.hpp"

namespace replsim {
namespace {

using Cells = std::span<const MatrixCell>;

/// Each verdict that is not a pass is spelt out once under its file's grid, and numbered in its cells.
std::string mark_of(const MatrixCell& cell, std::vector<std::string>& footnotes) {
  if (!cell.exists) return "-";
  if (cell.status == ExitStatus::ok && !cell.has_failed_statement)
    return cell.verdict.starts_with("AS EXPECTED") ? "as expected" : "ok";
  auto note = std::ranges::find(footnotes, cell.verdict);
  if (note == footnotes.end()) note = footnotes.insert(note, cell.verdict);
  return fmt::format("{} [{}]", cell.verdict.substr(0, cell.verdict.find(':')), note - footnotes.begin() + 1);
}

void write_grid(std::ostream& out, Cells cells, std::span<const std::string> formats, TerminalStyle style) {
  constexpr std::size_t column = 22;
  std::size_t margin = 0;
  for (const MatrixCell& cell : cells) margin = std::max(margin, width_of(printable(cell.row)) + 4);
  std::string heading(margin, ' ');
  for (const std::string& format : formats) heading += padded(format, column);
  out << '\n' << printable(cells.front().file) << '\n' << trim_trailing_spaces(heading) << '\n';
  std::vector<std::string> footnotes;
  for (std::size_t at = 0; at < cells.size(); ++at) {
    const bool is_last = (at + 1) % formats.size() == 0;
    const std::string mark = mark_of(cells[at], footnotes);
    if (at % formats.size() == 0) out << padded("  " + printable(cells[at].row), margin);
    out << headline(padded(mark, is_last ? 0 : column),
                    cells[at].status == ExitStatus::ok && !cells[at].has_failed_statement, style)
        << (is_last ? "\n" : "");
  }
  for (std::size_t at = 0; at < footnotes.size(); ++at) write_field(out, fmt::format("[{}]", at + 1), footnotes[at]);
  std::set<std::string> notes;
  for (const MatrixCell& cell : cells) notes.insert(cell.notes.begin(), cell.notes.end());
  for (const std::string& note : notes) write_field(out, "note:", note);
}

std::string lines_of(const BaselineChange& change) {
  std::string text = change.is_new ? "  the baseline has no such cell\n" : "";
  for (const std::string& outcome : change.gone) text += fmt::format("  - {}\n", printable(outcome));
  for (const std::string& outcome : change.come) text += fmt::format("  + {}\n", printable(outcome));
  return text;
}

std::size_t count_with(Cells cells, ExitStatus status) {
  return static_cast<std::size_t>(
      std::ranges::count_if(cells, [status](const MatrixCell& cell) { return cell.exists && cell.status == status; }));
}

}  // namespace

ExitStatus Matrix::status() const {
  if (baseline != Baseline::none)
    return baseline == Baseline::compared && !changes.empty() ? ExitStatus::fault : ExitStatus::ok;
  return std::ranges::max_element(cells, {}, &MatrixCell::status)->status;
}

std::string Matrix::verdict() const {
  const auto failing = static_cast<std::size_t>(std::ranges::count_if(cells, &MatrixCell::has_failed_statement));
  const std::string counts =
      fmt::format("{}{} ok, {} with faults, {} without a verdict",
                  failing == 0 ? "" : fmt::format("{} with failed statements, ", failing),
                  count_with(cells, ExitStatus::ok) - failing, count_with(cells, ExitStatus::fault),
                  count_with(cells, ExitStatus::bad_input));
  if (baseline == Baseline::stored) return fmt::format("STORED in {}: {}", baseline_file, counts);
  if (baseline == Baseline::none)
    return fmt::format("{}: {}",
                       status() != ExitStatus::ok ? "NOT OK"
                       : failing > 0              ? "STATEMENT FAILED"
                                                  : "OK",
                       counts);
  if (changes.empty()) return fmt::format("UNCHANGED since {}: {}", baseline_file, counts);
  return fmt::format("CHANGED since {} in {}: now {}", baseline_file, count_of(changes.size(), "cell"), counts);
}

void write_matrix(std::ostream& out, const Matrix& matrix, TerminalStyle style) {
  out << headline(printable(matrix.verdict()), matrix.status() == ExitStatus::ok, style) << '\n';
  for (Cells rest = matrix.cells; !rest.empty();) {
    const auto next =
        std::ranges::find_if(rest, [&rest](const MatrixCell& cell) { return cell.file != rest.front().file; });
    const auto count = static_cast<std::size_t>(next - rest.begin());
    write_grid(out, rest.first(count), matrix.formats, style);
    rest = rest.subspan(count);
  }
  for (const BaselineChange& change : matrix.changes) {
    const MatrixCell& cell = matrix.cells[change.cell];
    out << printable(fmt::format("\nchanged: {}, {}\n", cell.file, cell.name())) << lines_of(change);
  }
  if (matrix.not_run > 0) out << fmt::format("\nNot run: {} of the baseline.\n", count_of(matrix.not_run, "cell"));
  if (matrix.status() == ExitStatus::fault && !matrix.changes.empty())
    out << "\nTo accept these changes, add --update.\n";
}

void write_matrix_json(std::ostream& out, const Matrix& matrix) {
  Json document{{"schema", 1},
                {"status", static_cast<int>(matrix.status())},
                {"verdict", matrix.verdict()},
                {"cells", Json::array()},
                {"changes", Json::array()}};
  const auto place_of = [](const MatrixCell& cell) {
    return Json{{"file", cell.file}, {"row", cell.row}, {"format", cell.format}};
  };
  for (const MatrixCell& cell : matrix.cells) {
    if (!cell.exists) continue;
    Json entry = place_of(cell);
    entry.update({{"status", static_cast<int>(cell.status)},
                  {"verdict", cell.verdict},
                  {"outcomes", cell.outcomes},
                  {"notes", cell.notes},
                  {"statement_failed", cell.has_failed_statement}});
    document["cells"].push_back(std::move(entry));
  }
  for (const BaselineChange& change : matrix.changes) {
    Json entry = place_of(matrix.cells[change.cell]);
    entry.update({{"new", change.is_new}, {"gone", change.gone}, {"come", change.come}});
    document["changes"].push_back(std::move(entry));
  }
  out << dump(document) << '\n';
}

std::vector<TestCase> test_cases_of(const Matrix& matrix) {
  std::vector<TestCase> cases;
  for (std::size_t at = 0; at < matrix.cells.size(); ++at) {
    const MatrixCell& cell = matrix.cells[at];
    if (!cell.exists) continue;
    TestCase& test = cases.emplace_back(TestCase{"replsim.matrix", cell.file + ' ' + cell.name(), cell.status,
                                                 cell.verdict, join(cell.outcomes, "\n")});
    if (matrix.baseline == Matrix::Baseline::none) continue;
    const auto change = std::ranges::find(matrix.changes, at, &BaselineChange::cell);
    test.status = change == matrix.changes.end() ? ExitStatus::ok : matrix.status();
    if (change != matrix.changes.end()) test.text = lines_of(*change);
  }
  return cases;
}

}  // namespace replsim
