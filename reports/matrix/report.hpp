#pragma once

#include "reports/junit.hpp"
#include "reports/text_layout.hpp"

/// The result of `replsim matrix`, as plain data, and its renderers.
namespace replsim {

/// What a baseline keeps of a run: its findings and errors, each naming its statement by text and not by line.
using Outcomes = std::vector<std::string>;

struct MatrixCell {
  std::string file;
  std::string row;  // the profile, and the value of each option that is varied
  std::string format;
  bool exists = true;  // not where the release lacks an option that the cell sets
  ExitStatus status = ExitStatus::ok;
  bool has_failed_statement = false;  // and nothing worse
  std::string verdict;
  std::optional<Diagnostic> refusal;
  Outcomes outcomes;
  std::vector<std::string> notes;

  std::string name() const { return row + ' ' + format; }
};

struct BaselineChange {
  std::size_t cell = 0;
  bool is_new = false;  // the baseline has nothing for the cell
  Outcomes gone;
  Outcomes come;
};

struct Matrix {
  enum class Baseline : std::uint8_t { none, stored, compared };
  std::vector<std::string> formats;
  std::vector<MatrixCell> cells;  // by file, then row, then format
  Baseline baseline = Baseline::none;
  std::string baseline_file;
  std::vector<BaselineChange> changes;
  std::size_t not_run = 0;  // of the baseline's cells

  ExitStatus status() const;
  std::string verdict() const;
};

void write_matrix(std::ostream& out, const Matrix& matrix, TerminalStyle style);
void write_matrix_json(std::ostream& out, const Matrix& matrix);
/// One for each cell. Against a baseline, only a change fails.
std::vector<TestCase> test_cases_of(const Matrix& matrix);

}  // namespace replsim
