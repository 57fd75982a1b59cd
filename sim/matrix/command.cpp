#include "sim/matrix/command.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>

#include "model/base/text.hpp"
#include "sim/matrix/baseline.hpp"
#include "sim/output.hpp"
#include "sim/run/runner.hpp"
#include "sim/scenario/rule_setting.hpp"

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
    return variable.id != Variable::binlog_format && rules.lists(Rule::missing_variables, variable.name);
  };
  return format_in(options).value_or(format) == format && (rules.is_on(Rule::row_logging) || format == "STATEMENT") &&
         std::ranges::none_of(options, is_missing);
}

void fill(MatrixCell& cell, const std::string& text, Overrides overrides) {
  cell.exists = has_cell(overrides, cell.format);
  if (!cell.exists) return;
  set_option(overrides, "binlog_format", cell.format);
  const RunReport report = run_scenario(cell.file, text, overrides);
  cell.status = report.status();
  cell.verdict = report.verdict();
  if (report.refusal)
    cell.verdict += fmt::format(" ({} line {})", report.refusal->place.file, report.refusal->place.line);
  cell.refusal = report.refusal;
  for (const Remark& note : report.notes) {
    if (note.text.ends_with("overrides the command line")) cell.notes.push_back(note.text);
  }
  cell.outcomes = outcomes_of(report);
}

std::vector<MatrixCell> run_cells(std::span<const std::string> files, std::span<const GridRow> rows,
                                  std::span<const std::string> formats, const Console& console) {
  std::vector<std::string> texts(files.size());
  std::ranges::transform(files, texts.begin(), [](const std::string& file) { return Sources::read(file); });
  std::vector<MatrixCell> cells(files.size() * rows.size() * formats.size());
  const tbb::global_control stack(tbb::global_control::thread_stack_size, stack_bytes);
  ProgressBar bar(console);
  std::atomic<std::size_t> done = 0;
  tbb::parallel_for(std::size_t{0}, cells.size(), [&](std::size_t at) {
    const std::size_t file = at / formats.size() / rows.size();
    const GridRow& row = rows[at / formats.size() % rows.size()];
    cells[at] = {files[file], row.name, formats[at % formats.size()]};
    fill(cells[at], texts[file], row.overrides);
    bar.show(++done, cells.size(), "cells");
  });
  return cells;
}

/// That one release lacks some SQL is a result. A file that none can run is a mistake, and no baseline should bless it.
void check_each_runs_somewhere(std::span<const MatrixCell> cells, std::size_t cells_per_file) {
  for (; !cells.empty(); cells = cells.subspan(cells_per_file)) {
    const std::span<const MatrixCell> own = cells.first(cells_per_file);
    if (std::ranges::all_of(own, [](const MatrixCell& cell) { return !cell.exists || cell.refusal; }))
      throw PlacedRefusal(*std::ranges::find_if(own, &MatrixCell::exists)->refusal);
  }
}

}  // namespace

ExitStatus matrix_command(const MatrixOptions& options, const Overrides& overrides, const Console& console) {
  std::vector<GridRow> rows = rows_of_profiles(options.profiles, overrides);
  std::optional<Baseline> baseline;
  if (!options.baseline.empty()) baseline.emplace(options.baseline);
  for (GridRow& row : rows)
    row.name = baseline && find_profile(row.name) == nullptr ? baseline->key_of(row.name) : row.name;
  for (const std::string& word : options.varied)
    rows = read_argument("--vary", word, [&rows](std::string_view text) { return multiplied(rows, text); });
  std::vector<std::string> files;
  for (const std::string& file : options.files) add_once(files, std::filesystem::path(file).lexically_normal());
  Matrix matrix{.formats = formats_of(options, overrides), .baseline_file = options.baseline};
  matrix.cells = run_cells(files, rows, matrix.formats, console);
  if (std::ranges::none_of(matrix.cells, &MatrixCell::exists))
    throw Refusal("no profile has these options in these formats");
  if (baseline) check_each_runs_somewhere(matrix.cells, rows.size() * matrix.formats.size());
  if (baseline) {
    const bool stores = options.updates || !baseline->exists();
    matrix.baseline = stores ? Matrix::Baseline::stored : Matrix::Baseline::compared;
    if (baseline->exists()) baseline->compare(matrix);
    if (stores) baseline->store(matrix);
  }
  options.json ? write_matrix_json(console.out, matrix) : write_matrix(console.out, matrix, {console.colours_output});
  if (!options.junit.empty())
    save(options.junit, [&matrix](std::ostream& out) { write_junit(out, test_cases_of(matrix)); });
  return matrix.status();
}

}  // namespace replsim
