#pragma once

#include "reports/policy/report.hpp"

/// What a run did, in words that are equal just when two policies behave alike.
namespace replsim {

/// What a whole scenario did. Nothing if it was refused or skipped.
std::optional<Behaviour> behaviour_of(const RunReport& report);

/// Each part of a Behaviour is a list of clauses.
void add_clause(std::string& text, std::string_view clause);
/// Adds how many statements have warnings in the server's error log, if any has.
void add_error_log(std::string& text, const Server& server);

}  // namespace replsim
