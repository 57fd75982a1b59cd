#pragma once

#include "sim/check/divergence_point.hpp"

/// Explanations. Each is read from what the model recorded as it ran: who wrote a row, where the logger put an event
/// and why, and what an applier passed over.
namespace replsim {

/// For a statement about a table that replicate_rewrite_db is meant to move.
std::optional<Cause> explain_rewrite(const Link& link, const ObjectName& table);

/// In row_causes.cpp.
Cause explain_divergence(const Link& link, const Table& source, const Table& replica,
                         const TablePair::DivergencePoint& divergence);
/// In stop_causes.cpp.
Cause explain_stop(const Link& link, const Event& event, const Condition& error);

// In missing_change_causes.cpp.
/// Why a change that was made on one server only never reached the other, if the records say.
std::optional<Cause> explain_one_sided(const Link& link, const Provenance& cause, bool on_source);
/// For a change that the replica was sent, and that its source never had.
std::optional<Cause> explain_ahead(const Link& link, const Provenance& cause);
/// For a change that the replica has had more often than its source logged it, counting `attempts` that failed.
std::optional<Cause> explain_repeat(const Link& link, StepId step, std::size_t attempts = 0);
/// What a replica lacks because it was marked with skip_replication is no fault.
void excuse_if_marked(Finding& finding);

// In cache_causes.cpp.
/// For a change to a transactional table that one server kept and the other undid.
std::optional<Cause> explain_wrong_ending(const Link& link, const Logged& logged,
                                          const TablePair::DivergencePoint& divergence);
/// If the event was logged ahead of an earlier change to one of its tables.
std::optional<Cause> explain_overtaking(const Link& link, const Event& overtaker);
Cause explain_overtaken(const Link& link, const Group& held_group, const Event& held, const Event& overtaker);

// In definition_causes.cpp.
struct DefinitionChange {
  Provenance cause;
  bool on_source = false;
};
/// The statement after which two definitions of an object were no longer the same.
DefinitionChange last_unshared_change(const Link& link, const ObjectName& name, const Provenance& on_source,
                                      const Provenance& on_replica);
/// The statement that left an object on one server only.
DefinitionChange why_missing(const Link& link, const ObjectName& name, const Provenance& defined,
                             bool exists_on_source);
Cause explain_definition(const Link& link, const ObjectName& name, const DefinitionChange& change);
/// Explains a table that differs because its DDL named no character set, collation or engine, so that the source and
/// the replica each used their own default. Returns nullopt if that is not the cause.
std::optional<Cause> explain_defaults(const Link& link, const ObjectName& name);

// In replica_causes.cpp.

/// Explains a replica that was loaded from a dump, and then started from a binlog position older than the dump. The
/// evidence is a change from before the dump: one that the replica applied to the table, or else the step `sent`.
/// Returns nullopt if there is none.
std::optional<Cause> explain_early_start(const Link& link, const ObjectName& name, std::optional<StepId> sent);
/// If a scheduled event of the replica's own has changed the table.
std::optional<Cause> explain_own_event(const Link& link, const ObjectName& name);
/// If the replica applied the step's rows to a table that a copy made there has since replaced.
std::optional<Cause> explain_swapped_table(const Link& link, const Table& replica, StepId step);

// In error_causes.cpp.

/// For an applier's error that points at its own cause: an account, a limit, a release, or a filter that met a RENAME.
std::optional<Cause> explain_by_error(const Link& link, const Event& event, const Condition& error);
/// Returns the message for a finding with no known cause. It lists differences between the source and the replica that
/// could matter: their releases, and global variables that the binary log does not carry.
std::string no_cause_established(const Link& link);
/// In trimmed_history.cpp: for a fault that began before the last trim.
Cause trimmed_cause();

}  // namespace replsim
