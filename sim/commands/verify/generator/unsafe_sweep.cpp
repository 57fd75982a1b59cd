#include <algorithm>

#include "model/base/text.hpp"
#include "model/inventory/inventory.hpp"
#include "sim/commands/verify/generator/sweeps.hpp"

namespace replsim {

namespace {

/// A line is a reason as the inventories name it, and a pattern for statements that have it or come close.
constexpr std::string_view reasons = R"(
and_stmt_engine SET SESSION TRANSACTION ISOLATION LEVEL READ [COMMITTED|UNCOMMITTED];~m> INSERT INTO t VALUES (%key, [UUID_SHORT() > 0|1], NULL)
autoinc_columns INSERT INTO fires VALUES (%key)[|, (%key)]
autoinc_columns [DO|SELECT|INSERT INTO t (id, v) SELECT %key,] adds()
autoinc_not_first INSERT INTO second [(g) VALUES (1)|VALUES (1, NULL)|VALUES (2, %key)]
create_ignore_select CREATE TABLE c%key (PRIMARY KEY (v)) IGNORE SELECT v FROM t[| ORDER BY id]
create_replace_select CREATE TABLE c%key (PRIMARY KEY (v)) REPLACE SELECT v FROM t[| ORDER BY id]
create_select_autoinc CREATE TABLE c%key (n INT AUTO_INCREMENT PRIMARY KEY) SELECT [v FROM t|v FROM t ORDER BY id|1 AS v]
insert_delayed INSERT DELAYED INTO plain VALUES (%key, 1)
insert_ignore_select INSERT IGNORE INTO t SELECT id + [0|1|10], v, NULL FROM plain[| ORDER BY id]
insert_select_update INSERT INTO t SELECT id + [0|1|10], 5, NULL FROM plain ON DUPLICATE KEY UPDATE t.v = t.v + 1
insert_two_keys INSERT INTO [t VALUES (%key, 1, [NULL|1])|t (id) VALUES (%key)|plain VALUES (%key, 1)] ON DUPLICATE KEY UPDATE v = 9
limit [UPDATE t SET v = v + 1|DELETE FROM t][| WHERE id = 1| ORDER BY id] LIMIT [0|1|5]
limit INSERT INTO plain SELECT id + %key * 10, v FROM t[| ORDER BY id] LIMIT 1
mixed_statement [UPDATE t, plain SET t.v = 1, plain.v = 2|INSERT INTO plain SELECT id + %key * 10, v FROM t|INSERT INTO t SELECT id + %key * 10, v, NULL FROM plain]
nontrans_after_trans BEGIN;~m> [UPDATE t SET v = v + 1|SELECT COUNT(*) FROM t];~m> UPDATE plain SET v = [v + 1|(SELECT MAX(v) FROM t)];~m> [COMMIT|ROLLBACK]
nowait INSERT INTO [plain|counted|counted] SELECT id + %key * 10, v FROM t FOR UPDATE NOWAIT
replace_select REPLACE INTO t SELECT id + [0|1|10], v, NULL FROM plain[| ORDER BY id]
skip_locked INSERT INTO [plain|counted|counted] SELECT id + %key * 10, v FROM t FOR UPDATE SKIP LOCKED
system_function INSERT INTO t (id, v) VALUES (%key, %call IS NULL)
system_function [UPDATE t SET v = 3|DELETE FROM t] WHERE id = %key AND %call IS NOT NULL
system_variable INSERT INTO t (id, v) VALUES (%key, %variable IS NULL)
update_ignore UPDATE IGNORE t SET [v = v + 1|u = 1|id = id + 1 ORDER BY id]
write_autoinc_select INSERT INTO counted (v) SELECT [v FROM t|v FROM t ORDER BY id|1|(SELECT MAX(v) FROM t)]
xa XA START 'x';~m> UPDATE t SET v = v + 1;~m> XA END 'x';~m> [XA COMMIT 'x' ONE PHASE|XA PREPARE 'x';~m> XA COMMIT 'x']
)";

constexpr std::string_view unsafe_parts = R"(
key [1|2|3|4|5|6|7|8|9]
call [UUID()|UUID_SHORT()|USER()|CURRENT_USER()|SESSION_USER()|SYSTEM_USER()|FOUND_ROWS()|ROW_COUNT()|VERSION()|SYSDATE()]
call [RAND()|RAND(1)|SLEEP(0)|GET_LOCK('l', 0)|IS_FREE_LOCK('l')|NOW()|CONNECTION_ID()|DATABASE()|LAST_INSERT_ID()]
call [COMPRESS('a')|BENCHMARK(1, 1)|UNIX_TIMESTAMP()|UTC_DATE()]
variable @@[server_id|sql_mode|GLOBAL.sql_mode|time_zone|auto_increment_increment|foreign_key_checks|unique_checks]
variable @@[character_set_client|collation_connection|timestamp|pseudo_thread_id|autocommit|sort_buffer_size]
)";

constexpr std::string_view unsafe_tables = R"(
.server s
.replicate m -> s
m> CREATE TABLE t (id INT PRIMARY KEY, v INT, u INT UNIQUE);
m> CREATE TABLE plain (id INT PRIMARY KEY, v INT) ENGINE=MyISAM;
m> CREATE TABLE counted (id INT AUTO_INCREMENT PRIMARY KEY, v INT);
m> CREATE TABLE second (g INT, id INT AUTO_INCREMENT, PRIMARY KEY (g, id), KEY (id));
m> CREATE TABLE fires (id INT);
m> CREATE TRIGGER counts AFTER INSERT ON fires FOR EACH ROW INSERT INTO counted (v) VALUES (NEW.id);
DELIMITER //
m> CREATE FUNCTION adds() RETURNS INT DETERMINISTIC BEGIN INSERT INTO counted (v) VALUES (0); RETURN 1; END//
DELIMITER ;
m> INSERT INTO t VALUES (1, 1, 1), (2, 2, 2);
m> INSERT INTO plain VALUES (1, 1), (3, 3);
)";

std::vector<std::string_view> patterns_for(std::string_view reason) {
  std::vector<std::string_view> patterns;
  for (const std::string_view line : split(reasons, '\n')) {
    if (line.substr(0, line.find(' ')) == reason) patterns.push_back(line.substr(reason.size()));
  }
  return patterns;
}

}  // namespace

bool is_swept_reason(std::string_view name) { return !patterns_for(name).empty(); }

std::string unsafe_sweep(const Policy& policy, Grammar& grammar) {
  constexpr std::size_t statements = 3;
  std::vector<std::string_view> patterns;
  for (const Inventory::Entry& reason : policy.inventory().entries(Inventory::Section::unsafe_reasons))
    std::ranges::copy(patterns_for(reason.name), std::back_inserter(patterns));
  grammar.add(unsafe_parts);
  std::string text = grammar.expand(".defaults binlog_format=[STATEMENT|ROW|MIXED]").append(unsafe_tables);
  for (std::size_t at = 0; at < statements; ++at)
    text += "m>" + grammar.expand(patterns[grammar.below(patterns.size())]) + ";\n";
  return text;
}

}  // namespace replsim
