// Why one step left a table's rows different.

#include "model/base/text.hpp"
#include "model/policy/rules.hpp"
#include "model/replication/column_mapping.hpp"
#include "sim/check/causes.hpp"

namespace replsim {
namespace {

/// Why the statement is unsafe, and how to make it safe.
Cause explain_unsafe_reason(const Query& query, UnsafeReason unsafe_reason) {
  const std::string rule(name_of(unsafe_reason));
  // MIXED turns to rows only for what the server knows to be unsafe.
  const std::string_view use_rows =
      query.notes.was_warned_of ? "Set binlog_format to ROW or MIXED" : "Set binlog_format to ROW";
  if (unsafe_reason == UnsafeReason::system_function || unsafe_reason == UnsafeReason::system_variable) {
    return {
        rule,
        fmt::format("The statement was logged as text, so the replica ran it again and worked out {} for itself.",
                    join(query.notes.culprits, " and ")),
        fmt::format("{}, or put the value in a user variable first: those are logged with the statement.", use_rows)};
  }
  const std::string_view other_way =
      unsafe_reason == UnsafeReason::upsert_on_several_keys ? "define the unique keys in the same order on both servers"
      : unsafe_reason == UnsafeReason::auto_increment_in_substatement
          ? "give both servers the same AUTO_INCREMENT counters"
      : unsafe_reason == UnsafeReason::auto_increment_interleaved ? "set innodb_autoinc_lock_mode=1"
      : unsafe_reason == UnsafeReason::mixed_engines ||
              unsafe_reason == UnsafeReason::nontransactional_after_transactional
          ? "make the tables InnoDB"
      : unsafe_reason == UnsafeReason::volatile_default ? "give the column a value"
                                                        : "order the rows by a unique key";
  return {rule,
          fmt::format("The statement was logged as text and run again on the replica, which is unsafe: {}.",
                      describe(unsafe_reason)),
          fmt::format("{}, or {}.", use_rows, other_way)};
}

class DivergenceExplainer {
 public:
  DivergenceExplainer(const Link& link, const Table& source, const Table& replica,
                      const TablePair::DivergencePoint& divergence)
      : link_(link),
        source_(source.schema()),
        replica_(replica.schema()),
        divergence_(divergence),
        logged_(link.log_of(link.source).find_event(divergence.step, source_.name)) {}

  /// The explanations that rest on the plainest evidence come first.
  Cause run() const {
    for (const auto explanation :
         {&DivergenceExplainer::seeding, &DivergenceExplainer::one_sided, &DivergenceExplainer::delivery,
          &DivergenceExplainer::engines, &DivergenceExplainer::wrong_ending, &DivergenceExplainer::side_effects,
          &DivergenceExplainer::server_values, &DivergenceExplainer::reordering, &DivergenceExplainer::diverged_input,
          &DivergenceExplainer::unsafe_reasons, &DivergenceExplainer::signedness, &DivergenceExplainer::definitions,
          &DivergenceExplainer::unwarned_reads}) {
      if (std::optional<Cause> cause = (this->*explanation)()) return std::move(*cause);
    }
    if (query() == nullptr)
      return {"row-event-on-other-rows",
              "The replica applied the row event with a different result. " + no_cause_established(link_),
              "Copy the table from the source again."};
    return {"statement-run-again",
            "The replica ran the statement again and got a different result, although the server gives no warning for "
            "it. " +
                no_cause_established(link_) +
                " The log does not carry the order in which rows are stored, nor most of a session's settings.",
            "Set binlog_format to ROW, or order the rows by a unique key and give both servers the same settings."};
  }

 private:
  const Query* query() const { return logged_ ? logged_.event->query() : nullptr; }

  std::optional<Cause> seeding() const {
    if (divergence_.on_replica && divergence_.on_replica->is_scheduled) {
      if (std::optional<Cause> own = explain_own_event(link_, replica_.name)) return own;
    }
    if (std::optional<Cause> early = explain_early_start(link_, replica_.name, std::nullopt)) return early;
    const bool missed_rows = logged_ && query() == nullptr && !divergence_.on_replica;
    return missed_rows
               ? explain_swapped_table(link_, *link_.replica.instance.store.find_table(replica_.name), divergence_.step)
               : std::nullopt;
  }

  std::optional<Cause> one_sided() const {
    if (std::optional<Cause> local =
            divergence_.on_replica ? explain_one_sided(link_, *divergence_.on_replica, false) : std::nullopt)
      return local;
    return divergence_.on_source ? explain_one_sided(link_, *divergence_.on_source, true) : std::nullopt;
  }

  std::optional<Cause> delivery() const {
    if (std::optional<Cause> repeated = explain_repeat(link_, divergence_.step)) return repeated;
    if (std::optional<Cause> ahead =
            divergence_.on_source ? std::nullopt : explain_ahead(link_, *divergence_.on_replica))
      return ahead;
    if (std::optional<Cause> rewrite =
            query() != nullptr && !divergence_.on_replica ? explain_rewrite(link_, source_.name) : std::nullopt)
      return rewrite;
    return crossing();
  }

  /// Two servers that follow each other apply their own writes first, and the other's after.
  std::optional<Cause> crossing() const {
    const std::vector<StepId> ours = steps_on_table(link_.source);
    const std::vector<StepId> theirs = steps_on_table(link_.replica);
    const auto [own, other] = std::mismatch(ours.begin(), ours.end(), theirs.begin(), theirs.end());
    if (own == ours.end() || other == theirs.end() || std::find(own, ours.end(), *other) == ours.end() ||
        std::find(other, theirs.end(), *own) == theirs.end())
      return std::nullopt;
    return Cause{"writes-crossed",
                 fmt::format("{} ran {} before {}, and {} ran them the other way round. Replication does not order "
                             "writes that are made on different servers.",
                             link_.source_name(), link_.line_of(*own), link_.line_of(*other), link_.replica_name()),
                 "Write to any one row on one server only, and let replicas catch up before moving writes to another."};
  }

  /// In the order of its log, and only those of groups that different servers made.
  std::vector<StepId> steps_on_table(const Server& server) const {
    std::vector<StepId> steps;
    std::set<std::uint32_t> makers;
    for (const std::size_t at : link_.log_of(server).groups_on({&source_.name, 1})) {
      const Group& group = *server.binlog.groups[at];
      const auto event =
          std::ranges::find_if(group.events, [this](const Event& one) { return uses_table(one, source_.name); });
      steps.push_back(event->step);
      makers.insert(group.server_id);
    }
    return makers.size() > 1 ? steps : std::vector<StepId>{};
  }

  std::optional<Cause> engines() const {
    if (source_.engine == replica_.engine) return std::nullopt;
    const std::string fact = fmt::format("The table is {} on {} and {} on {}", name_of(source_.engine),
                                         link_.source_name(), name_of(replica_.engine), link_.replica_name());
    const std::string fix = "Use the same engine on both servers.";
    if (source_.engine == Engine::blackhole || replica_.engine == Engine::blackhole)
      return Cause{"blackhole", fact + ", and BLACKHOLE keeps no rows.", fix};
    const bool undone = logged_ && (logged_.group->ending == Group::Ending::rollback ||
                                    (query() != nullptr && query()->error != ErrorCode::none));
    if (!undone || source_.is_transactional() == replica_.is_transactional()) return std::nullopt;
    return Cause{"engines-differ", fact + ", so only one of them undid the change when it was rolled back.", fix};
  }

  std::optional<Cause> wrong_ending() const {
    return logged_ && source_.is_transactional() ? explain_wrong_ending(link_, logged_, divergence_) : std::nullopt;
  }

  std::optional<Cause> side_effects() const {
    const Provenance& cause = divergence_.on_source ? *divergence_.on_source : *divergence_.on_replica;
    const std::string& server = divergence_.on_source ? link_.source_name() : link_.replica_name();
    if (cause.agent == Agent::cascade && divergence_.on_source.has_value() != divergence_.on_replica.has_value()) {
      return Cause{"cascade-not-logged",
                   fmt::format("A foreign key's action changed these rows on {} only. Such changes are not logged: "
                               "each server makes its own.",
                               server),
                   "Give the tables the same engine, foreign keys and rows on both servers."};
    }
    const bool runs_triggers =
        link_.replica.instance.globals.as<ReplicaTriggers>(Variable::run_triggers_for_rbr) != ReplicaTriggers::no;
    if (runs_triggers && query() == nullptr && (cause.agent == Agent::trigger || !replica_.triggers.empty()))
      return Cause{"replica-runs-triggers",
                   fmt::format("Under slave_run_triggers_for_rbr, {} fires its own triggers for row events.",
                               link_.replica_name()),
                   "Drop those triggers, or turn the option off, and copy the table again."};
    const bool triggers_differ =
        query() != nullptr && std::ranges::any_of(query()->notes.tables, [this](const SchemaPtr& table) {
          const Table* copy = link_.replica.instance.store.find_table(table->name);
          return copy != nullptr &&
                 !std::ranges::equal(table->triggers, copy->schema().triggers, [](const Trigger& a, const Trigger& b) {
                   return a.routine->text.view == b.routine->text.view;
                 });
        });
    if (!triggers_differ || !query()->notes.unsafe_reasons.empty() ||
        (cause.agent != Agent::trigger && source_.triggers.empty() && replica_.triggers.empty()))
      return std::nullopt;
    return Cause{"triggers-differ",
                 "A statement fires the triggers of each server that runs it, and the two servers have different ones.",
                 "Give both servers the same triggers, or set binlog_format to ROW, under which a replica fires none."};
  }

  /// RAND() is called unsafe, but its seed is logged, so it differs only if the rows come in another order.
  std::optional<Cause> server_values() const {
    if (query() == nullptr || std::ranges::all_of(query()->notes.culprits, [](const std::string& name) {
          return is_one_of(name, {"RAND()", "SLEEP()"});
        }))
      return std::nullopt;
    return explain_unsafe_reason(*query(), query()->notes.unsafe_reasons.has(UnsafeReason::system_function)
                                               ? UnsafeReason::system_function
                                               : UnsafeReason::system_variable);
  }

  /// Another statement on the same tables, which the log has on the other side of this one than the source did.
  std::optional<Cause> reordering() const {
    const std::vector<ObjectName> tables = logged_ ? tables_of(*logged_.event) : std::vector<ObjectName>{};
    for (const std::size_t at : link_.log_of(link_.source).groups_on(tables)) {
      const Group& group = *link_.source.binlog.groups[at];
      for (const Event& event : group.events) {
        if (at == logged_.position || event.step == divergence_.step ||
            (at < logged_.position) == (event.step < divergence_.step))
          continue;
        const bool are_rows_in_order = event.query() == nullptr && query() == nullptr &&
                                       event.placement != Placement::held_as_rows &&
                                       logged_.event->placement != Placement::held_as_rows;
        if (are_rows_in_order || group.server_id != logged_.group->server_id) continue;
        if (std::ranges::none_of(tables, [&event](const ObjectName& table) { return uses_table(event, table); }))
          continue;
        return at < logged_.position ? explain_overtaken(link_, *logged_.group, *logged_.event, event)
                                     : explain_overtaken(link_, group, event, *logged_.event);
      }
    }
    return std::nullopt;
  }

  std::optional<Cause> diverged_input() const {
    for (const ObjectName& name : query() != nullptr ? tables_of(*logged_.event) : std::vector<ObjectName>{}) {
      const Table* source = link_.source.instance.store.find_table(name);
      const Table* replica = link_.replica.instance.store.find_table(name);
      const auto earlier = name == source_.name || source == nullptr || replica == nullptr
                               ? std::nullopt
                               : TablePair(link_, *source, *replica).divergence();
      if (!earlier || earlier->step >= divergence_.step) continue;
      return Cause{"reads-diverged-table",
                   fmt::format("The replica ran the statement again, and it reads {}, which has differed since {}.",
                               name.qualified(), link_.line_of(earlier->step)),
                   fmt::format("Repair {} first. Under binlog_format=ROW a difference does not spread like this.",
                               name.qualified())};
    }
    return std::nullopt;
  }

  /// For an integer in this step's row event that the replica read with the other sign.
  std::optional<Cause> signedness() const {
    const Rows* rows = logged_ ? logged_.event->rows() : nullptr;
    for (std::size_t at = 0; rows != nullptr && at < std::min(rows->table.column_count(), replica_.columns.size());
         ++at) {
      const Type& from = rows->table.type(at);
      const Type& to = replica_.columns[at].type;
      const auto is_misread = [&](const Rows::Images& images) {
        return images.after && !images.after[at].is_null() &&
               read_integer(images.after[at], from, to, link_.replica.instance).as_integer() !=
                   images.after[at].as_integer();
      };
      if (from.kind != Type::Kind::integer || to.kind != from.kind || std::ranges::none_of(rows->rows, is_misread))
        continue;
      const bool option_helps =
          from.bytes != to.bytes && !link_.replica.instance.policy.is_on(Rule::conversions_take_replica_sign);
      return Cause{"signedness-not-logged",
                   fmt::format("A row event does not say whether an integer is signed. {} is {} on {} and {} on {}, "
                               "which read the value as {}.",
                               replica_.columns[at].name, from.to_string(), link_.source_name(), to.to_string(),
                               link_.replica_name(), from.is_unsigned ? "signed" : "unsigned"),
                   option_helps ? fmt::format("Add {} to replica_type_conversions on {}, and copy the table again.",
                                              from.is_unsigned ? "ALL_UNSIGNED, without ALL_SIGNED," : "ALL_SIGNED",
                                              link_.replica_name())
                                : "Give the column the same signedness on both servers, and copy the table again."};
    }
    return std::nullopt;
  }

  std::optional<Cause> definitions() const {
    const auto same = [](const Column& a, const Column& b) {
      return describe_column(a, Collation::binary) == describe_column(b, Collation::binary);
    };
    if (std::ranges::equal(source_.columns, replica_.columns, same)) return std::nullopt;
    if (std::optional<Cause> defaults = explain_defaults(link_, source_.name)) return defaults;
    return Cause{"columns-differ",
                 query() != nullptr ? "The table's columns are defined differently on the replica, so the same "
                                      "statement stored different values."
                                    : "Row events match columns by position and convert values as needed, and the "
                                      "table's columns are defined differently on the replica.",
                 "Give the table the same definition on both servers."};
  }

  /// What a replica may read otherwise, though no server calls it unsafe.
  std::optional<Cause> unwarned_reads() const {
    if (query() != nullptr && query()->notes.reads_system_view)
      return Cause{"reads-system-table",
                   "The replica ran the statement again, and it reads a system table, which describes the server that "
                   "it runs on.",
                   "Set binlog_format to ROW, or put the value in a user variable first."};
    if (query() == nullptr || !query()->notes.has_window) return std::nullopt;
    return Cause{"window-ties",
                 "The replica ran the statement again. It has a window function, which takes rows that tie in whatever "
                 "order they are read.",
                 "Set binlog_format to ROW, or end the window's ORDER BY with a unique key."};
  }

  std::optional<Cause> unsafe_reasons() const {
    if (query() == nullptr || query()->notes.unsafe_reasons.empty()) return std::nullopt;
    Cause cause = explain_unsafe_reason(*query(), query()->notes.unsafe_reasons.members().front());
    if (definitions()) cause.why += " The table is also defined differently on the replica.";
    return cause;
  }

  const Link& link_;
  const TableSchema& source_;
  const TableSchema& replica_;
  const TablePair::DivergencePoint& divergence_;
  Logged logged_;
};

}  // namespace

Cause explain_divergence(const Link& link, const Table& source, const Table& replica,
                         const TablePair::DivergencePoint& divergence) {
  return DivergenceExplainer(link, source, replica, divergence).run();
}

}  // namespace replsim
