#pragma once

#include "model/exec/context.hpp"

/// The ordinary tables of the mysql database: those of grants, time zones and statistics. Few scenarios use them, so a
/// server gets them only when a statement or event first might.
namespace replsim {

bool uses_mysql_tables(const sql::Statement& statement, const Session& session);
/// Does nothing the second time.
void install_mysql_tables(Context& context);

/// One that each server has of its own, and that is therefore not compared. With no name, the database itself.
bool is_servers_own(const ObjectName& name);

/// The committed rows, which view the table's schema. None if the server lacks the table.
std::vector<Fields> read_mysql_table(const Store& store, std::string_view table);
/// Removes the rows that `is_replaced` picks, and adds others, at once and without logging.
void edit_mysql_table(Store& store, std::string_view table, const std::function<bool(const Fields&)>& is_replaced,
                      std::span<const Fields> added, Provenance cause);

/// Refuses the use of a routine that a dump has put into mysql.proc as a row.
void check_not_only_in_proc_table(const Store& store, const ObjectName& routine);

}  // namespace replsim
