#include "sim/commands/audit/auditor.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>

#include "sim/commands/audit/digest_verdict.hpp"
#include "sim/commands/audit/server_setups.hpp"
#include "sim/commands/audit/upgrade/upgrade.hpp"

namespace replsim::audit {
namespace {

struct Setups {
  const Setup& audited;
  Setup statement;
  Setup mixed;
  const std::optional<Setup>& target;
  std::optional<Upgrade> upgrade;  // if the target is another release
};

/// The server knew something that the audit does not, such as the statement's transaction, or the rest of its text.
void heed_error_log(Judgement& judgement) {
  if (judgement.safety != Safety::safe || !judgement.warned.empty()) return;
  judgement.safety = Safety::unknown;
  judgement.why =
      "the error log warns about it, but nothing in its text or schema says why: its transaction may be the cause, "
      "which a general log would show";
}

Judgement judge_on_target(const StatementDigest& digest, const Judgement& now, const Setups& setups) {
  if (!setups.upgrade) return judge(digest, *setups.target);
  const std::optional<Judgement> upgraded = setups.upgrade->judge(digest, now);
  if (upgraded && upgraded->fails()) return *upgraded;
  Judgement logged = judge_on_other_release(digest, *setups.target);
  if (!upgraded) return logged;
  const bool explains_more = upgraded->is_covered && !logged.is_covered && !logged.fails();
  return logged.safety == Safety::safe || explains_more ? *upgraded : logged;
}

AuditedDigest audit(const StatementDigest& digest, const Setups& setups) {
  AuditedDigest audited{digest.shown, digest.count(), digest.warning_lines, digest.never_logged.empty()};
  audited.as_statement = judge(digest, setups.statement);
  if (digest.warning_lines > 0) heed_error_log(audited.as_statement);
  audited.as_mixed = judge(digest, setups.mixed);
  const BinlogFormat format = setups.audited.globals().format();
  audited.as_configured = format == BinlogFormat::statement ? audited.as_statement
                          : format == BinlogFormat::mixed   ? audited.as_mixed
                                                            : judge(digest, setups.audited);
  if (setups.target) audited.on_target = judge_on_target(digest, audited.as_configured, setups);
  audited.rewrite = find_rewrite(digest, audited.as_configured, setups.audited);
  return audited;
}

std::vector<KeylessTable> keyless_tables(const Workload& workload, const Schema& schema) {
  std::vector<KeylessTable> tables;
  for (const ObjectName& name : schema.tables_without_key()) {
    const auto changes_it = [&name](const Occurrence& occurrence) {
      const ExtractedTable* table = occurrence.extract.find_table(name);
      return table != nullptr && table->writes.intersects({RowOperation::update, RowOperation::erase});
    };
    KeylessTable& table = tables.emplace_back(KeylessTable{name.qualified()});
    for (const StatementDigest& digest : workload.digests())
      table.changes += std::ranges::any_of(digest.occurrences, changes_it) ? digest.count() : 0;
  }
  std::ranges::stable_sort(tables, std::greater{}, &KeylessTable::changes);
  return tables;
}

}  // namespace

AuditReport audit(const Workload& workload, const Schemas& schemas, const Setup& setup,
                  const std::optional<Setup>& target, ProgressBar& progress) {
  AuditReport report{.profile = setup.overrides().profile->name,
                     .format = setup.globals().read(variable_named("binlog_format")).to_string(),
                     .files = workload.files(),
                     .notes = schemas.source.notes()};
  for (const std::vector<Remark>& more :
       {schemas.replica ? schemas.replica->notes() : std::vector<Remark>{}, workload.notes()})
    report.notes.insert(report.notes.end(), more.begin(), more.end());
  if (target && target->globals().format() != BinlogFormat::statement)
    report.keyless = keyless_tables(workload, schemas.source);

  Setups setups{setup, setup.with("binlog_format=STATEMENT"), setup.with("binlog_format=MIXED"), target};
  if (is_other_release(setup, target)) {
    report.is_for_other_release = true;
    report.target_problems = setups.upgrade.emplace(schemas.source, setup, *target).check_schema();
    report.notes.push_back({{},
                            "a query's results and their order are not compared between the two releases, so a query "
                            "that is not listed may still return other rows, or the same rows in another order"});
  }
  const std::deque<StatementDigest>& digests = workload.digests();
  report.digests.resize(digests.size());
  const tbb::global_control stack(tbb::global_control::thread_stack_size, stack_bytes);
  std::atomic<std::size_t> done = 0;
  tbb::parallel_for(std::size_t{0}, digests.size(), [&](std::size_t at) {
    report.digests[at] = audit(digests[at], setups);
    progress.show(++done, digests.size(), "shapes");
  });
  // A risk that nobody is warned of comes before one that is in the error log already.
  std::ranges::stable_sort(report.digests, std::greater{}, [](const AuditedDigest& digest) {
    const Safety safety = digest.as_configured.safety;
    return std::tuple(safety, digest.warns() == (safety == Safety::safe), digest.count);
  });
  return report;
}

}  // namespace replsim::audit
