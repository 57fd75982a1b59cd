#pragma once

#include "model/exec/context.hpp"

/// Making and dropping databases, views, triggers, routines and events.
namespace replsim {

Table* table_with_trigger(const Context& context, const ObjectName& trigger);

void define(Context& context, const sql::CreateDatabase& create, const sql::Text& text);
void define(Context& context, const sql::AlterDatabase& alter, const sql::Text& text);
void define(Context& context, const sql::CreateView& create, const sql::Text& text);
void define(Context& context, const sql::CreateTrigger& create, const sql::Text& text);
void define(Context& context, const sql::CreateRoutine& create, const sql::Text& text);
void define(Context& context, const sql::CreateEvent& create, const sql::Text& text);
void define(Context& context, const sql::DropObjects& drop, const sql::Text& text);
void define(Context& context, const sql::Maintenance& maintenance, const sql::Text& text);

}  // namespace replsim
