#pragma once

#include "reports/policy/report.hpp"

/// What a run did, in words that are equal just when two policies behave alike.
namespace replsim {

/// What a whole scenario did. Nothing if it was refused or skipped.
std::optional<Behaviour> behaviour_of(const RunReport& report);

/// The lines that are blamed for the faults that a run has and the other lacks, each with its file and text.
std::set<std::string> lines_of_own_faults(const RunReport& report, const Behaviour& other);
/// The first line whose statement's results or warnings change, with its text. Empty if there is none, and for the
/// other kinds of change. The script must be one file without secrets.
std::string line_of_changed_step(ChangeKind kind, const RunReport& before, const RunReport& after);

/// Each part of a Behaviour is a list of clauses.
void add_clause(std::string& text, std::string_view clause);
/// Adds how many statements have warnings in the server's error log, if any has.
void add_error_log(std::string& text, const Server& server);

}  // namespace replsim
