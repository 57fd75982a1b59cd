#include "sim/commands/matrix/command.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>

#include "model/base/text.hpp"
#include "model/exec/variable_table.hpp"
#include "sim/commands/matrix/baseline.hpp"
#include "sim/io/output.hpp"
#include "sim/mysqltest/test_folder.hpp"
#include "sim/runner/runner.hpp"
#include "sim/scenario/course.hpp"
#include "sim/scenario/rule_setting.hpp"
#include "sim/snapshot/trace_page.hpp"

namespace replsim {
namespace {

constexpr std::size_t most_rows = 10'000;

struct GridRow {
  std::string name;
  Overrides overrides;
};

void add_once(std::vector<std::string>& list, std::string item) {
  if (std::ranges::count(list, item) == 0) list.push_back(std::move(item));
}

void set_option(Overrides& overrides, std::string_view name, std::string_view value) {
  std::erase_if(overrides.options, [name](const std::string& word) {
    return &variable_named(parse_option(word).name) == &variable_named(name);
  });
  overrides.options.push_back(fmt::format("{}={}", name, value));
}

std::vector<GridRow> rows_of_profiles(std::span<const std::string> given, const Overrides& overrides) {
  std::vector<std::string> names;
  for (const std::string& name : given) {
    if (!same_word(name, "all")) add_once(names, find_profile(name) != nullptr ? lower(name) : name);
  }
  const bool wants_all = std::ranges::any_of(given, [](const std::string& name) { return same_word(name, "all"); });
  for (const Profile& profile : all_profiles()) {
    if (wants_all || (given.empty() && profile.standing == Profile::Standing::current))
      add_once(names, std::string(profile.name));
  }
  std::vector<GridRow> rows(names.size());
  std::ranges::transform(names, rows.begin(), [&overrides](const std::string& name) {
    return GridRow{name, {load_policy(name), overrides.options, overrides.rules}};
  });
  return rows;
}

/// Values that have commas of their own, as sql_mode's do, are parted by bars.
std::vector<GridRow> multiplied(std::span<const GridRow> rows, std::string_view word) {
  const Option varied = parse_option(word);
  const RuleInfo* rule = find_rule(varied.name);
  const std::string_view name = rule != nullptr ? rule->name : variable_named(varied.name, varied.name).name;
  if (name == "binlog_format") throw Refusal("the formats are the columns", word, "use --format");
  std::vector<std::string> values;
  for (const std::string_view value :
       split(varied.value, varied.value.find('|') == std::string_view::npos ? ',' : '|')) {
    if (rule == nullptr) check_option({varied.name, value});
    add_once(values, rule != nullptr ? rule_setting(*rule, value).value : std::string(value));
  }
  if (values.empty()) throw Refusal("expected values", word);
  if (rows.size() * values.size() > most_rows) past_limit("rows in a matrix", most_rows, word);
  std::vector<GridRow> product;
  for (const GridRow& row : rows) {
    for (const std::string& value : values) {
      GridRow& added = product.emplace_back(GridRow{fmt::format("{} {}={}", row.name, name, value), row.overrides});
      rule != nullptr ? added.overrides.rules.push_back({rule->id, value}) : set_option(added.overrides, name, value);
    }
  }
  return product;
}

std::optional<std::string> format_in(std::span<const Option> options) {
  const auto fixed = std::ranges::find_if(
      options, [](const Option& option) { return variable_named(option.name).id == Variable::binlog_format; });
  return fixed == options.end() ? std::nullopt : std::optional(upper(fixed->value));
}

std::vector<std::string> formats_of(const MatrixOptions& options, const Overrides& overrides) {
  std::vector<std::string> formats;
  for (const std::string& format : options.formats) {
    check_option({"binlog_format", format});
    add_once(formats, upper(format));
  }
  const std::optional<std::string> fixed = format_in(options_of(overrides));
  if (fixed && !formats.empty()) throw Refusal("give the formats by --format or by --set, not both");
  if (fixed) return {*fixed};
  return formats.empty() ? std::vector<std::string>{"STATEMENT", "ROW", "MIXED"} : formats;
}

/// A policy that fixes its format has no other, and a release has no cell for an option that it lacks.
bool has_cell(const Overrides& row, const std::string& format) {
  const Policy rules = row.profile->rules.with(row.rules);
  const std::vector<Option> options = options_of(row);
  const auto is_missing = [&rules](const Option& option) {
    const VariableInfo& variable = variable_named(option.name);
    return variable.id != Variable::binlog_format && !in_release(variable, rules);
  };
  return format_in(options).value_or(format) == format && (rules.is_on(Rule::row_logging) || format == "STATEMENT") &&
         std::ranges::none_of(options, is_missing);
}

/// Every cell's script and options: by file, then row, then format.
struct Grid {
  std::vector<std::string> files;
  std::vector<std::string> texts;
  std::vector<GridRow> rows;
  std::vector<std::string> formats;

  std::size_t cells_per_file() const { return rows.size() * formats.size(); }
  const GridRow& row_of(std::size_t cell) const { return rows[cell / formats.size() % rows.size()]; }
  const std::string& format_of(std::size_t cell) const { return formats[cell % formats.size()]; }
  Overrides overrides_of(std::size_t cell) const {
    Overrides overrides = row_of(cell).overrides;
    set_option(overrides, "binlog_format", format_of(cell));
    return overrides;
  }
  RunReport run(std::size_t cell) const {
    return run_scenario(files[cell / cells_per_file()], texts[cell / cells_per_file()], overrides_of(cell));
  }
};

void fill(MatrixCell& cell, const RunReport& report) {
  cell.status = report.status();
  cell.verdict = report.verdict();
  if (report.refusal)
    cell.verdict += fmt::format(" ({} line {})", report.refusal->place.file, report.refusal->place.line);
  cell.refusal = report.refusal;
  cell.has_failed_statement = cell.status == ExitStatus::ok && !report.errors.empty();
  cell.notes = notes_of(report);
  cell.outcomes = outcomes_of(report);
}

std::vector<MatrixCell> run_cells(const Grid& grid, const Console& console) {
  std::vector<MatrixCell> cells(grid.files.size() * grid.cells_per_file());
  const tbb::global_control stack(tbb::global_control::thread_stack_size, stack_bytes);
  ProgressBar bar(console);
  std::atomic<std::size_t> done = 0;
  tbb::parallel_for(std::size_t{0}, cells.size(), [&](std::size_t at) {
    const GridRow& row = grid.row_of(at);
    cells[at] = {grid.files[at / grid.cells_per_file()], row.name, grid.format_of(at),
                 has_cell(row.overrides, grid.format_of(at))};
    const RunReport report = cells[at].exists ? grid.run(at) : RunReport{};
    cells[at].exists &= !report.is_skipped();
    if (cells[at].exists) fill(cells[at], report);
    bar.show(++done, cells.size(), "cells");
  });
  return cells;
}

/// That one release lacks some SQL is a result. A file that none can run is a mistake, and no baseline should bless it.
void check_each_runs_somewhere(std::span<const MatrixCell> cells, std::size_t cells_per_file) {
  for (; !cells.empty(); cells = cells.subspan(cells_per_file)) {
    const std::span<const MatrixCell> own = cells.first(cells_per_file);
    if (std::ranges::any_of(own, &MatrixCell::exists) &&
        std::ranges::all_of(own, [](const MatrixCell& cell) { return !cell.exists || cell.refusal; }))
      throw PlacedRefusal(*std::ranges::find_if(own, &MatrixCell::exists)->refusal);
  }
}

/// So that a gate does not fail merely because replsim has learnt another release.
void keep_stored_profiles(std::vector<GridRow>& rows, const Baseline& baseline) {
  const auto is_new = [&baseline](const GridRow& row) { return !baseline.has_profile(row.name); };
  if (!std::ranges::all_of(rows, is_new)) std::erase_if(rows, is_new);
}

void hold_against(Baseline& baseline, Matrix& matrix, bool updates) {
  const bool stores = updates || !baseline.exists();
  matrix.baseline = stores ? Matrix::Baseline::stored : Matrix::Baseline::compared;
  if (baseline.exists()) baseline.compare(matrix);
  if (stores) baseline.store(matrix);
}

/// The cells that can be stepped through are run again, since the grid keeps no worlds.
void save_html(const Matrix& matrix, const Grid& grid, const std::string& path) {
  std::deque<RunReport> reports;
  std::vector<TracedRun> runs;
  for (const ExitStatus wanted : {ExitStatus::fault, ExitStatus::ok}) {
    for (std::size_t at = 0; at < matrix.cells.size() && runs.size() < most_traces; ++at) {
      const MatrixCell& cell = matrix.cells[at];
      if (!cell.exists || cell.status != wanted) continue;
      runs.push_back(
          {fmt::format("{}, {}", cell.file, cell.name()), &reports.emplace_back(grid.run(at)), grid.overrides_of(at)});
    }
  }
  const std::string title = grid.files.size() == 1 ? grid.files.front() : count_of(grid.files.size(), "scenario");
  save_page(path, {"matrix", title, text_of([&matrix](std::ostream& out) { write_matrix_json(out, matrix); })}, runs);
}

}  // namespace

ExitStatus matrix_command(const MatrixOptions& options, const Overrides& overrides, const Console& console) {
  FileGuard::add_outputs({{"--baseline", options.baseline}, {"--html", options.html}, {"--junit", options.junit}});
  std::vector<GridRow> rows = rows_of_profiles(options.profiles, overrides);
  std::optional<Baseline> baseline;
  if (!options.baseline.empty()) baseline.emplace(options.baseline);
  if (baseline && options.profiles.empty() && !options.updates) keep_stored_profiles(rows, *baseline);
  for (GridRow& row : rows) {
    if (baseline && find_profile(row.name) == nullptr) row.name = baseline->key_of(row.name);
  }
  for (const std::string& word : options.varied)
    rows = read_argument("--vary", word, [&rows](std::string_view text) { return multiplied(rows, text); });
  Grid grid{.rows = std::move(rows), .formats = formats_of(options, overrides)};
  for (const std::string& file : mysqltest::with_tests_of_folders(options.files))
    add_once(grid.files, std::filesystem::path(file).lexically_normal());
  std::ranges::transform(grid.files, std::back_inserter(grid.texts), read_script);
  Matrix matrix{.formats = grid.formats, .cells = run_cells(grid, console), .baseline_file = options.baseline};
  if (std::ranges::none_of(matrix.cells, &MatrixCell::exists))
    throw Refusal("no profile has these options in these formats, or every test is skipped");
  if (baseline) {
    check_each_runs_somewhere(matrix.cells, grid.cells_per_file());
    hold_against(*baseline, matrix, options.updates);
  }
  options.json ? write_matrix_json(console.out, matrix) : write_matrix(console.out, matrix, {console.colours_output});
  if (!options.junit.empty())
    save(options.junit, [&matrix](std::ostream& out) { write_junit(out, test_cases_of(matrix)); });
  if (!options.html.empty()) save_html(matrix, grid, options.html);
  return matrix.status();
}

}  // namespace replsim
