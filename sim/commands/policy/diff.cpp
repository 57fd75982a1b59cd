// `replsim policy diff`.

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>

#include "reports/junit.hpp"
#include "reports/merge/shard_file.hpp"
#include "sim/commands/policy/commands.hpp"
#include "sim/commands/policy/pattern_search.hpp"
#include "sim/commands/policy/run_behaviour.hpp"
#include "sim/commands/policy/statement_kinds.hpp"
#include "sim/formats/option_file.hpp"
#include "sim/io/output.hpp"
#include "sim/io/shard_job_id.hpp"
#include "sim/mysqltest/test_folder.hpp"
#include "sim/mysqltest/test_writer.hpp"
#include "sim/scenario/course.hpp"

namespace replsim {
namespace {

/// A statement kind or a user's scenario, in one format.
struct ScriptCase {
  const NamedScript& script;
  const Contrast& contrast;
  bool is_file = false;
  Tally tally;
  std::optional<Diagnostic> refusal;
  bool overrides_policy = false;
  bool is_test = false;
  bool is_skipped = false;
  std::vector<std::string> notes;

  void compare() {
    const RunReport old_run = run_scenario(script.name, script.text, contrast.before());
    is_test = old_run.test.has_value();
    is_skipped = old_run.is_skipped();
    if (is_skipped) return;
    const RunReport new_run = old_run.refusal ? RunReport{} : run_scenario(script.name, script.text, contrast.after());
    refusal = old_run.refusal ? old_run.refusal : new_run.refusal;
    is_skipped = new_run.is_skipped();
    if (refusal || is_skipped) return;
    if (is_file && !is_test) notes = notes_of(new_run);
    overrides_policy = !obeys(old_run.world, contrast.before()) || !obeys(new_run.world, contrast.after());
    const Behaviour before = *behaviour_of(old_run);
    const Behaviour after = *behaviour_of(new_run);
    for (const ChangeKind kind : changes_between(before, after, is_file ? Grain::each_fault : Grain::whole_case)) {
      const auto reproduces = [&](const Differences& taken) {
        const std::optional<Behaviour> seen =
            behaviour_of(run_scenario(script.name, script.text, contrast.hybrid(taken)));
        return seen && shows_change(kind, *seen, after);
      };
      PolicyChange& change = tally.add(kind, contrast, contrast.cause(reproduces, {}), script.name, [&] {
        return ChangeExample{before, after, scenario(contrast.before()), scenario(contrast.after()),
                             is_file ? "" : line_of_changed_step(kind, old_run, new_run)};
      });
      if (is_file && kind == ChangeKind::regression) change.blamed_lines = lines_of_own_faults(new_run, before);
      if (is_file && kind == ChangeKind::fix) change.blamed_lines = lines_of_own_faults(old_run, after);
    }
  }

  /// Whether every server has the policy's value of each rule in which the two differ.
  bool obeys(const World& world, const Overrides& overrides) const {
    for (ServerId id = 0; id < world.server_count(); ++id) {
      const auto is_other = [&](const PolicyDifference& difference) {
        return difference.rule != nullptr && world.server(id).instance.policy.value(difference.rule->id) !=
                                                 overrides.profile->rules.value(difference.rule->id);
      };
      if (std::ranges::any_of(contrast.differences(), is_other)) return false;
    }
    return true;
  }

  /// A file's own directives would override what comes before them. A test is run by its name, and gets none.
  std::string scenario(const Overrides& overrides) const {
    if (!is_file) return scenario_under(overrides, script.name, script.text);
    if (is_test) return {};
    const std::string path = std::filesystem::absolute(script.name).lexically_normal().string();
    return fmt::format(".include \"{}\"\n{}", path, scenario_under(overrides, script.name, {}));
  }
};

/// A tally for each case, which is empty unless the shard owns it.
std::vector<Tally> compare_scripts(std::span<const NamedScript> scripts, bool are_files,
                                   std::span<const Contrast> contrasts, Shard shard, PolicyDiff& diff) {
  std::vector<ScriptCase> cases;
  for (const NamedScript& script : scripts) {
    for (const Contrast& contrast : contrasts) cases.push_back({script, contrast, are_files});
  }
  tbb::parallel_for(std::size_t{0}, cases.size(), [&](std::size_t at) {
    if (shard.owns(at)) cases[at].compare();
  });
  std::vector<Tally> tallies;
  for (ScriptCase& one : cases) {
    if (one.refusal && are_files && !one.is_test) throw PlacedRefusal(*one.refusal);
    if (one.refusal) (one.is_test ? diff.tests.refused : diff.left_out)[one.script.name] = one.refusal->message;
    if (one.is_test && !one.refusal && !one.is_skipped) diff.tests.compared.insert(one.script.name);
    for (const PolicyChange& change : one.is_test ? one.tally.changes() : std::vector<PolicyChange>{})
      diff.tests.changed[one.script.name].insert(
          fmt::format("{} under {}", name_of(change.kind), one.contrast.format()));
    for (const std::string& note : one.notes) diff.notes.insert(one.script.name + ": " + note);
    if (one.overrides_policy)
      diff.notes.insert(one.script.name +
                        " sets its own profile= or .rule, so not all of the change reached its servers");
    diff.runs += one.refusal || one.is_skipped || !shard.owns(tallies.size()) ? 0U : 2U;
    tallies.push_back(std::move(one.tally));
  }
  return tallies;
}

PartialDiff compare_all(PolicyDiff diff, std::span<const Contrast> contrasts, std::span<const NamedScript> files,
                        Shard shard, const Console& console) {
  const tbb::global_control stack(tbb::global_control::thread_stack_size, stack_bytes);
  ProgressBar bar(console);
  const std::vector<NamedScript> kinds = statement_kinds();
  diff.statement_kinds = kinds.size();
  // The files go first, since one may be refused.
  std::vector<Tally> of_files = compare_scripts(files, true, contrasts, shard, diff);
  std::vector<Tally> tallies = search_patterns(
      contrasts, diff.depth, shard, [&bar](std::size_t done, std::size_t total) { bar.show(done, total, "cases"); });
  if (shard.owns(0)) diff.runs += 2 * diff.patterns * contrasts.size();
  std::ranges::move(compare_scripts(kinds, false, contrasts, shard, diff), std::back_inserter(tallies));
  std::ranges::move(of_files, std::back_inserter(tallies));
  PartialDiff part{std::move(diff)};
  for (std::size_t at = 0; at < tallies.size(); ++at) {
    if (!tallies[at].changes().empty()) part.pieces[at] = std::move(tallies[at].changes());
  }
  return part;
}

std::string job_of(std::span<const Contrast> contrasts, std::span<const NamedScript> files, std::size_t depth) {
  std::vector<std::string> parts{std::to_string(depth)};
  for (const Contrast& contrast : contrasts)
    parts.insert(parts.end(), {directives_of(contrast.before()), directives_of(contrast.after())});
  for (const NamedScript& file : files) parts.push_back(file.text);
  return job_name(parts);
}

/// Without the tests of a folder that its disabled.def lists.
std::vector<NamedScript> read_files(std::span<const std::string> named) {
  std::vector<NamedScript> files;
  for (const std::string& path : mysqltest::with_tests_of_folders(named)) {
    if (std::ranges::count(named, path) > 0 || !mysqltest::is_disabled(path))
      files.push_back({path, read_script(path)});
  }
  return files;
}

/// The worst change comes first, and a test needs no writing.
void save_first_change(const PolicyDiff& diff, const std::string& path) {
  const auto first = std::ranges::find_if(
      diff.changes, [](const PolicyChange& change) { return !change.example.new_scenario.empty(); });
  if (first == diff.changes.end()) return;
  mysqltest::save_test(path, first->cases.front().name,
                       first->kind == ChangeKind::fix ? first->example.old_scenario : first->example.new_scenario, {});
}

/// An option file is read by the release of --profile, or else by that of the other side.
NamedPolicy load_side(const std::string& name, const std::string& other, const Overrides& overrides) {
  if (!is_option_file(name)) return load_policy(name);
  const NamedPolicy release =
      overrides.profile ? *overrides.profile : load_policy(is_option_file(other) ? Policy::default_profile : other);
  return policy_of_option_file(name, name, release.rules);
}

}  // namespace

ExitStatus policy_diff_command(const DiffOptions& options, const Overrides& overrides, const Console& console) {
  if (options.depth > deepest_search) past_limit("statements in a transaction pattern", deepest_search);
  FileGuard::add_outputs({{"--junit", options.junit}, {"--mtr", options.mtr}});
  if (overrides.profile && !is_option_file(options.before) && !is_option_file(options.after))
    throw Refusal("--profile names the release that reads an option file, and neither policy is one");
  const NamedPolicy after = load_side(options.after, options.before, overrides);
  const std::vector<Contrast> contrasts =
      contrasts_of(load_side(options.before, options.after, overrides), after, overrides);
  warn_of_idle_rules({after, {}, overrides.rules}, console);
  const std::vector<NamedScript> files = read_files(options.files);
  PolicyDiff diff{.before = options.before,
                  .after = options.after,
                  .depth = options.depth,
                  .patterns = count_patterns(options.depth),
                  .files = files.size()};
  for (const RuleSetting& setting : overrides.rules)
    diff.after += fmt::format(" {}={}", info_of(setting.rule).name, setting.value);
  for (const Contrast& contrast : contrasts) {
    diff.formats.push_back(contrast.format());
    for (const PolicyDifference& difference : contrast.differences()) diff.differing.emplace(difference.name);
  }
  PartialDiff part = compare_all(std::move(diff), contrasts, files, options.shard.value_or(Shard{}), console);
  if (!options.shard) {
    const PolicyDiff whole = merged({std::move(part)});
    const ExitStatus status = present(whole, options.json, options.junit, console);
    if (!options.mtr.empty()) save_first_change(whole, options.mtr);
    return status;
  }
  write_shard(console.out, {*options.shard, job_of(contrasts, files, options.depth), std::move(part)});
  return ExitStatus::ok;
}

PolicyDiff merged(std::vector<PartialDiff> parts) {
  PartialDiff& whole = parts.front();
  for (PartialDiff& part : std::span(parts).subspan(1)) {
    whole.diff.runs += part.diff.runs;
    whole.diff.left_out.merge(part.diff.left_out);
    whole.diff.notes.merge(part.diff.notes);
    whole.diff.tests.compared.merge(part.diff.tests.compared);
    whole.diff.tests.refused.merge(part.diff.tests.refused);
    for (auto& [name, changes] : part.diff.tests.changed) whole.diff.tests.changed[name].merge(changes);
    whole.pieces.merge(part.pieces);
  }
  Tally tally;
  for (auto& entry : whole.pieces) tally.add(std::move(entry.second));
  whole.diff.changes = std::move(tally.changes());
  std::ranges::stable_sort(whole.diff.changes, {}, &PolicyChange::kind);
  return std::move(whole.diff);
}

ExitStatus present(const PolicyDiff& diff, bool json, const std::string& junit, const Console& console) {
  json ? write_diff_json(console.out, diff) : write_diff(console.out, diff, {console.colours_output});
  if (!junit.empty()) save(junit, [&diff](std::ostream& out) { write_junit(out, test_cases_of(diff)); });
  return diff.status();
}

}  // namespace replsim
