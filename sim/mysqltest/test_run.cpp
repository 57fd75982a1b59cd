#include "sim/mysqltest/test_run.hpp"

#include <algorithm>

#include "model/base/text.hpp"
#include "sim/formats/line_prefix.hpp"
#include "sim/mysqltest/interpreter.hpp"
#include "sim/mysqltest/standard_includes.hpp"

namespace replsim::mysqltest {
namespace {

bool is_test_command(std::string_view written) {
  std::string storage;
  const std::string_view line = trim(with_plain_spaces(written, storage));
  const bool has_dashes = line.starts_with("--");
  if (!has_dashes && !line.ends_with(';')) return false;
  const std::vector<std::string> words =
      spaced_arguments(has_dashes ? line.substr(2) : line.substr(0, line.size() - 1));
  if (words.empty()) return false;
  if (words[0] == "source") return words.size() == 2 && find_standard_include(words[1]) != nullptr;
  if (line.starts_with("-- ")) return false;
  return words[0] == "sync_slave_with_master" ||
         (words.size() > 1 &&
          ((words[0] == "let" && words[1].starts_with('$')) ||
           (words[0] == "error" && (words[1].starts_with("ER_") || (words.size() == 2 && is_digit(words[1][0])))) ||
           (words[0] == "connect" && words[1].starts_with('('))));
}

class CombinationRun {
 public:
  CombinationRun(const Script& script, TestTree& tree, const TestSetup& setup, const Combination& combination)
      : script_(script), tree_(tree), setup_(setup), combination_(combination) {}

  TestRun run(const std::string& text, const Overrides& overrides) {
    TestRun run;
    run.scenario.sources.add(script_.name, text);
    try {
      TestFleet fleet(run.scenario, setup_.policy, combination_, overrides);
      TestDriver test(fleet, tree_, setup_.environment);
      Interpreter interpreter(test, tree_);
      const std::optional<Remark> failure = interpret(interpreter, test);
      run.report = fleet.finish();
      if (!run.report.doubts.empty())
        throw PlacedRefusal(Diagnostic{run.report.doubts.front().place, run.report.doubts.front().text});
      if (failure) run.report.checks.push_back({failure->place, failure->text});
      summary_.output = test.output.text();
    } catch (const TestSkipped& skipped) {
      summary_.skipped = skipped.reason.empty() ? "it says so" : skipped.reason;
    } catch (const Refusal& refusal) {
      run.report = {.refusal = diagnostic_of(refusal, {script_.name})};
    }
    run.report.file = script_.name;
    run.report.errors.clear();
    run.report.error_count = run.report.client_error_count = 0;
    for (Finding& finding : run.report.findings) finding.expected = finding.is_fault;
    summary_.combination = join(combination_.names, "+");
    run.report.test = std::move(summary_);
    return run;
  }

 private:
  /// Gives its failure, if it fails.
  std::optional<Remark> interpret(Interpreter& interpreter, const TestDriver& test) {
    std::optional<Remark> failure;
    const auto route = [&interpreter] {
      const std::optional<Place> outer = interpreter.outer_place();
      return outer ? fmt::format("sourced from line {} of {}", outer->line, outer->file) : "";
    };
    try {
      interpreter.run(script_);
      failure = compare(test.output);
    } catch (const TestFailure& failed) {
      failure = {interpreter.place(),
                 route().empty() ? failed.message : fmt::format("{} ({})", failed.message, route())};
    } catch (const Refusal& refusal) {
      Diagnostic diagnostic = diagnostic_of(refusal, has_compared_ ? Place{script_.name} : interpreter.place());
      if (diagnostic.hint.empty()) diagnostic.hint = route();
      throw PlacedRefusal(diagnostic);
    }
    if (failure && test.fleet.has_loop())
      throw PlacedRefusal(
          Diagnostic{failure->place, "not modelled: how far replicas get while events loop for ever", failure->text});
    if (failure && !test.doubt().empty())
      throw PlacedRefusal(Diagnostic{failure->place,
                                     fmt::format("not modelled exactly: {}, which the test relies on", test.doubt()),
                                     failure->text});
    return failure;
  }

  std::optional<Remark> compare(const TestOutput& output) {
    has_compared_ = true;
    const std::optional<std::filesystem::path> file = tree_.result_file(combination_.names);
    if (!file) return std::nullopt;
    summary_.result_file = file->string();
    if (const auto patch = tree_.result_file(combination_.names, ".rdiff")) {
      summary_.not_compared = {
          fmt::format("any output under {}, whose result is an .rdiff", join(combination_.names, ","))};
      return std::nullopt;
    }
    summary_.not_compared = output.uncompared();
    return compare_with_result(output, file->filename().string(), tree_.read(*file).value_or(""));
  }

  const Script& script_;
  TestTree& tree_;
  const TestSetup& setup_;
  const Combination& combination_;
  TestSummary summary_;
  bool has_compared_ = false;
};

TestRun run_combinations(const std::string& name, const std::string& text, const Overrides& overrides) {
  TestTree tree(name, overrides.file_folders);
  const Script script = read_commands(name, text);
  if (script.commands.empty()) throw Refusal("there is no statement to run");
  const TestSetup setup = read_setup(script, tree, overrides);
  TestRun chosen{{.file = name, .test = TestSummary{.skipped = setup.skipped}}};
  TestSummary all;
  const auto rank = [](const RunReport& report) {
    constexpr std::array order{ExitStatus::inconclusive, ExitStatus::ok, ExitStatus::bad_input, ExitStatus::fault};
    return std::pair{std::ranges::find(order, report.status()) - order.begin(), report.lasting_fault() != nullptr};
  };
  for (const Combination& combination : setup.combinations) {
    TestRun run = CombinationRun(script, tree, setup, combination).run(text, overrides);
    if (run.report.status() == ExitStatus::ok) {
      all.passed.push_back(run.report.test->combination);
      all.not_compared.insert(run.report.test->not_compared.begin(), run.report.test->not_compared.end());
    }
    if (&combination == setup.combinations.data() || rank(run.report) > rank(chosen.report)) chosen = std::move(run);
    if (chosen.report.status() == ExitStatus::fault) break;
  }
  chosen.report.test->passed = std::move(all.passed);
  chosen.report.test->not_compared.merge(all.not_compared);
  return chosen;
}

}  // namespace

bool is_test(std::string_view name, std::string_view text) {
  constexpr std::size_t most_bytes_searched = 16'384;
  if (name.ends_with(".test") || name.ends_with(".test.gz")) return true;
  const std::vector<std::string_view> lines = split(text.substr(0, most_bytes_searched), '\n');
  const auto is_directive = [](std::string_view line) {
    return line.size() > 1 && line[0] == '.' && is_letter(line[1]);
  };
  return std::ranges::none_of(lines, is_directive) && std::ranges::any_of(lines, is_test_command);
}

TestRun run_test(const std::string& name, const std::string& text, const Overrides& overrides) {
  try {
    return run_combinations(name, text, overrides);
  } catch (const Refusal& refusal) {
    return {{.file = name, .refusal = diagnostic_of(refusal, {name}), .test = TestSummary{}}};
  }
}

}  // namespace replsim::mysqltest
