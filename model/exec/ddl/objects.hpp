#pragma once

#include "model/exec/context.hpp"

/// Making and dropping databases, views, triggers and routines.
namespace replsim {

/// Raises 1049 if it is missing.
Database& edit_database(Context& context, const std::string& name);
/// With IF EXISTS or IF NOT EXISTS, an error becomes a note.
void fail_unless(Context& context, bool tolerated, ErrorCode code, std::string message);
Routine make_routine(const Context& context, const ObjectName& name, const std::shared_ptr<const sql::Program>& body,
                     const sql::Text& text, const AccountName& definer);
Table* table_with_trigger(const Context& context, const ObjectName& trigger);

void define(Context& context, const sql::CreateDatabase& create, const sql::Text& text);
void define(Context& context, const sql::AlterDatabase& alter, const sql::Text& text);
void define(Context& context, const sql::CreateView& create, const sql::Text& text, const AccountName& definer);
void define(Context& context, const sql::CreateTrigger& create, const sql::Text& text, const AccountName& definer);
void define(Context& context, const sql::CreateRoutine& create, const sql::Text& text, const AccountName& definer);

void define(Context& context, const sql::AlterRoutine& alter, const sql::Text& text);
void define(Context& context, const sql::DropObjects& drop, const sql::Text& text);
void define(Context& context, const sql::Maintenance& maintenance, const sql::Text& text);

}  // namespace replsim
