#include "sim/commands/audit/command.hpp"

#include "model/base/text.hpp"
#include "model/policy/rules.hpp"
#include "sim/commands/audit/allow_list.hpp"
#include "sim/commands/audit/auditor.hpp"
#include "sim/commands/audit/logs/binary_log.hpp"
#include "sim/commands/audit/schema/dump_reader.hpp"
#include "sim/commands/audit/server_setups.hpp"
#include "sim/commands/audit/upgrade/upgrade.hpp"
#include "sim/commands/audit/witness_folder.hpp"
#include "sim/formats/binlog_reader.hpp"
#include "sim/formats/option_file.hpp"

namespace replsim::audit {
namespace {

using Paths = std::vector<std::string>;

/// Opens the inputs in turn, and shows how much of them has been read.
class Inputs {
 public:
  Inputs(const AuditOptions& options, ProgressBar& progress) : progress_(progress) {
    Paths all = options.option_files;
    for (const Paths* some : {&options.logs, &options.schemas, &options.replica_schemas})
      all.insert(all.end(), some->begin(), some->end());
    if (std::ranges::count(all, "-") > 1) throw Refusal("standard input can be read only once");
    for (const std::string& path : all) {
      std::error_code unknown;
      const std::uintmax_t size = std::filesystem::file_size(path, unknown);
      total_ += unknown ? 0 : size;
      is_total_known_ &= !unknown;
    }
  }

  std::unique_ptr<LineReader> open(const std::string& path) {
    auto lines = std::make_unique<LineReader>(path);
    if (!release_) release_ = release_of_binary_log(lines->name(), lines->head());
    if (!release_) release_ = Release::of_log_or_dump(lines->head());
    lines->on_read = [this, shown = std::uint64_t{0}](std::uint64_t bytes) mutable {
      show(bytes - std::exchange(shown, bytes));
    };
    return lines;
  }

  Dump read_dumps(const Paths& paths, const std::string& database) {
    Dump dump{.database = database};
    for (const std::string& path : paths) {
      const std::unique_ptr<LineReader> lines = open(path);
      if (is_binary_log(lines->head()))
        throw PlacedRefusal(Diagnostic{{lines->name()}, "this is a binary log, and not a schema"});
      read_dump(*lines, dump);
    }
    return dump;
  }

  /// By the first file that names one.
  const std::optional<Release>& release() const { return release_; }

 private:
  void show(std::size_t bytes) {
    constexpr std::size_t megabyte = 1'000'000;
    done_ += bytes;
    if (is_total_known_) return progress_.show(done_ / megabyte, std::max(total_, done_) / megabyte + 1, "MB");
    progress_.show([this] { return fmt::format("{} MB read", done_ / megabyte); });
  }

  ProgressBar& progress_;
  std::uint64_t total_ = 0;
  std::uint64_t done_ = 0;
  bool is_total_known_ = true;
  std::optional<Release> release_;
};

void check_has_statements(const Workload& workload) {
  if (!workload.digests().empty()) return;
  const AuditedFile& file = workload.files().front();
  if (workload.unread().empty())
    throw PlacedRefusal(
        Diagnostic{{file.name},
                   "there is no statement to audit",
                   file.form == "error log"
                       ? "an error log has only the statements that the server warned about; give a general log"
                       : ""});
  const UnreadLines& unread = workload.unread().front();
  throw PlacedRefusal(
      Diagnostic{unread.first, "there is no statement to audit", "this line was not read: " + unread.why});
}

AuditReport make_report(const AuditOptions& options, const Overrides& overrides, const Console& console) {
  ProgressBar progress(console);
  Inputs inputs(options, progress);
  Dump dump = inputs.read_dumps(options.schemas, options.database);
  std::unique_ptr<LineReader> first_log = inputs.open(options.logs.front());
  std::vector<Remark> notes;
  std::vector<UnreadLines> unread;
  const Setup setup = audited_setup(overrides, inputs.release(), options.option_files, notes, unread);
  const std::optional<Setup> target =
      options.target.empty() ? std::nullopt : std::optional(target_setup(setup, options.target));

  // The replica's dump stands for the source's database, whatever it calls it.
  Dump replica_dump = inputs.read_dumps(options.replica_schemas, dump.database);
  for (const Dump* one : {&dump, &replica_dump}) std::ranges::copy(one->unread, std::back_inserter(unread));
  Schemas schemas{Schema(std::move(dump), setup)};
  if (!options.replica_schemas.empty()) schemas.replica.emplace(std::move(replica_dump), setup);
  Workload workload(schemas, setup, is_other_release(setup, target));
  for (const std::string& path : options.logs)
    workload.read(first_log ? *std::exchange(first_log, nullptr) : *inputs.open(path));
  check_has_statements(workload);
  workload.take_events();
  if (target && setup.policy().is_on(Rule::unicode_9_collations) && !target->policy().is_on(Rule::unicode_9_collations))
    notes.push_back({{}, "the target has no utf8mb4_0900 collation, so its tables were given the nearest that it has"});
  AuditReport report = audit(workload, schemas, setup, target, progress);
  std::ranges::copy(workload.unread(), std::back_inserter(unread));
  report.unread = std::move(unread);
  if (is_other_release(setup, target))
    std::ranges::move(check_option_files(options.option_files, target->policy()),
                      std::back_inserter(report.target_problems));
  report.target = join(options.target, ", ");
  report.notes.insert(report.notes.begin(), notes.begin(), notes.end());
  return report;
}

}  // namespace

ExitStatus audit_command(const AuditOptions& options, const Overrides& overrides, const Console& console) {
  AuditOptions sorted = options;
  std::ranges::copy_if(options.logs, std::back_inserter(sorted.option_files), is_option_file);
  std::erase_if(sorted.logs, is_option_file);
  if (sorted.logs.empty()) throw Refusal("there is no log to audit");
  FileGuard::add_outputs({{"--junit", options.junit}, {"--allow", options.allow_list}});
  std::optional<AllowList> allowed;
  if (!options.allow_list.empty()) allowed.emplace(options.allow_list, options.updates);

  AuditReport report = make_report(sorted, overrides, console);
  if (allowed) allowed->apply(report);
  if (allowed && options.updates) allowed->accept(report);
  if (!options.witnesses.empty()) save_witnesses(options.witnesses, report);
  options.json ? write_json(console.out, report)
               : write_report(console.out, report, options.lists_all, {console.colours_output});
  if (!options.junit.empty())
    save(options.junit, [&report](std::ostream& out) { write_junit(out, test_cases_of(report)); });
  return report.status();
}

}  // namespace replsim::audit
