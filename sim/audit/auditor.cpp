#include "sim/audit/auditor.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>

#include "sim/audit/judge.hpp"
#include "sim/audit/setups.hpp"
#include "sim/audit/upgrade/upgrade.hpp"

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
      "the error log warns of it, and nothing in its text or schema says why: its transaction may be the "
      "cause, which a general log would show";
}

Judgement judge_on_target(const Shape& shape, const Judgement& now, const Setups& setups) {
  if (!setups.upgrade) return judge(shape, *setups.target);
  const std::optional<Judgement> upgraded = setups.upgrade->judge(shape, now);
  if (upgraded && upgraded->fails()) return *upgraded;
  const Judgement logged = judge_on_other_release(shape, *setups.target);
  return upgraded && logged.safety == Safety::safe ? *upgraded : logged;
}

AuditedShape audit(const Shape& shape, const Setups& setups) {
  AuditedShape audited{shape.shown, shape.count(), shape.warning_lines, shape.never_logged.empty()};
  audited.as_statement = judge(shape, setups.statement);
  if (shape.warning_lines > 0) heed_error_log(audited.as_statement);
  audited.as_mixed = judge(shape, setups.mixed);
  const BinlogFormat format = setups.audited.globals().format();
  audited.as_configured = format == BinlogFormat::statement ? audited.as_statement
                          : format == BinlogFormat::mixed   ? audited.as_mixed
                                                            : judge(shape, setups.audited);
  if (setups.target) audited.on_target = judge_on_target(shape, audited.as_configured, setups);
  audited.rewrite = find_rewrite(shape, audited.as_configured, setups.audited);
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
    for (const Shape& shape : workload.shapes())
      table.changes += std::ranges::any_of(shape.occurrences, changes_it) ? shape.count() : 0;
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
  if (is_other_release(setup, target))
    report.target_problems = setups.upgrade.emplace(schemas.source, setup, *target).check_schema();
  const std::deque<Shape>& shapes = workload.shapes();
  report.shapes.resize(shapes.size());
  const tbb::global_control stack(tbb::global_control::thread_stack_size, stack_bytes);
  std::atomic<std::size_t> done = 0;
  tbb::parallel_for(std::size_t{0}, shapes.size(), [&](std::size_t at) {
    report.shapes[at] = audit(shapes[at], setups);
    progress.show(++done, shapes.size(), "shapes");
  });
  // A risk that nobody is warned of comes before one that is in the error log already.
  std::ranges::stable_sort(report.shapes, std::greater{}, [](const AuditedShape& shape) {
    const Safety safety = shape.as_configured.safety;
    return std::tuple(safety, shape.warns() == (safety == Safety::safe), shape.count);
  });
  return report;
}

}  // namespace replsim::audit
