#pragma once

#include "model/exec/context.hpp"

/// Statements that run in one step.
namespace replsim {

void run_select(Context& context, const sql::SelectStatement& select);
void get_diagnostics(Context& context, const sql::GetDiagnostics& get);

void run_simple(Context& context, const sql::Empty& empty);
[[noreturn]] void run_simple(Context& context, const sql::SyntaxError& error);
void run_simple(Context& context, const sql::Use& use);
void run_simple(Context& context, const sql::Begin& begin);
void run_simple(Context& context, const sql::EndTransaction& end);
void run_simple(Context& context, const sql::Savepoint& savepoint);
void run_simple(Context& context, const sql::Xa& statement);
void run_simple(Context& context, const sql::LockTables& lock);
void run_simple(Context& context, const sql::Prepare& prepare);
void run_simple(Context& context, const sql::Signal& signal);
void run_simple(Context& context, const sql::AdministrationPtr& statement);
void run_simple(Context& context, const sql::Show& show);

}  // namespace replsim
