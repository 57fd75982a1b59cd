#include "sim/commands/verify/generator/themes.hpp"

#include <array>

namespace replsim {
namespace {

// Only two connections write, since which of several waiters goes first is a race on a real server.
constexpr std::string_view common = R"(
  id [1|2|3|4|5|6|7|8]
  small [1|2|3]
  row (%id, %small, %id0, %value)
  value %id
  value %id
  on SOURCE/[a|a|b]>
  end [COMMIT|COMMIT|ROLLBACK]
  columns (id INT PRIMARY KEY, k INT, u INT, v INT)
  rows (1, 1, 10, 1), (3, 2, 30, 3), (5, 2, 50, 5), (7, 3, 70, 7)
  create m> CREATE TABLE t %columns ENGINE=InnoDB;
  fill m> INSERT INTO t VALUES %rows;
  table t
  where id = %id
  where id [=|=|>|<|>=] %id
  where [id IN (%id, %id)|id BETWEEN [2|3] AND [4|5|6]|v > %id]
  write INSERT [||IGNORE ]INTO %table (id, k, u, v) VALUES %row[||, %row]
  write UPDATE %table SET [v = v + 1|v = %value|v = v * 2, k = %small] WHERE %where
  write [UPDATE %table SET v = %value|DELETE FROM %table] WHERE %where
  write [REPLACE INTO %table (id, k, u, v) VALUES %row|INSERT INTO %table (id, k, u, v) VALUES %row ON DUPLICATE KEY UPDATE v = v + 10]
  step %on %write;
  step %on %write;
  step %on %write;
  step %on %write;
  step %on [BEGIN|BEGIN|BEGIN|BEGIN|SET autocommit = [0|1]];
  step %on [%end|%end|SELECT id, v FROM %table ORDER BY id];
  failover [|r> STOP REPLICA [IO_THREAD|SQL_THREAD];~m/a> %write;]
  failover m/a> %end;~m/b> %end;~m/a> SELECT 1;~m/b> SELECT 1;
  failover [|.disconnect m/a]
  failover s> STOP REPLICA;~s> RESET REPLICA ALL;
  failover r> STOP REPLICA;~r> CHANGE MASTER TO MASTER_HOST='s', %position;~r> START REPLICA;
)";

constexpr std::string_view for_mysql = R"(
  position MASTER_AUTO_POSITION=1
  filter CHANGE REPLICATION FILTER [REPLICATE_IGNORE_TABLE = (test.%base)|REPLICATE_WILD_IGNORE_TABLE = ('test.%base')]
  filter CHANGE REPLICATION FILTER [REPLICATE_IGNORE_DB = (other)|REPLICATE_DO_DB = (test)|REPLICATE_DO_TABLE = (test.t, other.o)]
)";

constexpr std::string_view for_mariadb = R"(
  position MASTER_USE_GTID=slave_pos
  filter SET GLOBAL [replicate_ignore_table|replicate_wild_ignore_table] = 'test.%base'
  filter SET GLOBAL [replicate_ignore_db = 'other'|replicate_do_db = 'test'|replicate_do_table = 'test.t,other.o']
)";

constexpr std::string_view mixed_engines = R"(
  create m> CREATE TABLE n %columns ENGINE=MyISAM;
  fill m> INSERT INTO n VALUES %rows;
  table n
  base n
  write [UPDATE t, n SET t.v = n.v + 1[|, n.k = t.k] WHERE t.id = n.id AND t.id = %id|INSERT INTO n SELECT id + 10, k, u, v FROM t WHERE id = %id]
  step %on [SAVEPOINT p|ROLLBACK TO SAVEPOINT p|BEGIN];
)";

constexpr std::string_view triggers = R"(
  create m> CREATE TABLE log (id INT [|AUTO_INCREMENT PRIMARY KEY], v INT) ENGINE=[InnoDB|InnoDB|MyISAM];
  configure m> CREATE TRIGGER on_insert [BEFORE|AFTER] INSERT ON t FOR EACH ROW INSERT INTO log (v) VALUES (NEW.v);
  configure [|m> CREATE TRIGGER on_update BEFORE UPDATE ON t FOR EACH ROW [SET NEW.v = NEW.v + 100|INSERT INTO log (v) VALUES (OLD.v)];]
  configure [|m> CREATE TRIGGER on_delete AFTER DELETE ON t FOR EACH ROW UPDATE log SET v = v + OLD.id;]
  base log
)";

constexpr std::string_view filters = R"(
  create m> CREATE DATABASE other;~m> CREATE TABLE other.o %columns ENGINE=InnoDB;
  fill m> INSERT INTO other.o VALUES %rows;
  configure s> STOP REPLICA;~s> %filter;~s> START REPLICA;
  table other.o
  base t
  step SOURCE/a> USE other;~SOURCE/a> UPDATE [o|test.t] SET v = v + 1 WHERE id = %id;~SOURCE/a> USE test;
  write UPDATE t, other.o SET t.v = 0, o.v = 0 WHERE t.id = o.id AND t.id = %id
)";

constexpr std::string_view indexes = R"(
  create m> CREATE TABLE x (id INT PRIMARY KEY, k INT, u INT, v INT, KEY (k), UNIQUE KEY (u)) ENGINE=InnoDB;
  fill m> INSERT INTO x VALUES %rows, (20, 5, 200, 0), (21, 6, 210, 0), (22, 7, 220, 0), (23, 8, 230, 0);
  table x
  base x
  indexed [k = %small|u = %id0]
  write [UPDATE x SET [v = v + 1|u = %id0|k = %small]|DELETE FROM x] WHERE %indexed
  step %on BEGIN;~SELECT id, v FROM x WHERE %indexed [FOR UPDATE|LOCK IN SHARE MODE];
)";

constexpr std::string_view temporary_tables = R"(
  configure m/a> CREATE TEMPORARY TABLE tmp %columns ENGINE=[InnoDB|InnoDB|MyISAM];
  step SOURCE/a> [INSERT INTO tmp VALUES %row|INSERT IGNORE INTO tmp SELECT id, k, u, v FROM t WHERE id = %id|UPDATE tmp SET v = v + 1];
  step SOURCE/a> [INSERT IGNORE INTO t (id, k, u, v) SELECT id + 10, k, u, v FROM tmp ORDER BY id|UPDATE t SET v = (SELECT COUNT(*) FROM tmp) WHERE id = %id];
  step SOURCE/a> [DROP TEMPORARY TABLE [|IF EXISTS ]tmp|CREATE TEMPORARY TABLE [|IF NOT EXISTS ]tmp [%columns|LIKE t]];
)";

constexpr std::string_view foreign_keys = R"(
  create m> CREATE TABLE c (id INT PRIMARY KEY, k INT, u INT, v INT, FOREIGN KEY (k) REFERENCES t (id) ON DELETE %action ON UPDATE %action) ENGINE=InnoDB;
  action [CASCADE|CASCADE|SET NULL|RESTRICT]
  configure m> INSERT INTO c VALUES (1, 1, 10, 1), (2, 3, 20, 2), (4, 3, 40, 4);
  table c
  base c
  write [DELETE FROM t|UPDATE t SET id = id + 10] WHERE id = [1|3|5]
  step %on [SET foreign_key_checks = [0|1]|%write];
)";

constexpr std::string_view drift = R"(
  configure s> SET sql_log_bin = [0|0|1];~s> %write;
  configure [|||m/a> SET binlog_row_image = MINIMAL;]
  configure [|||s> SET GLOBAL replica_exec_mode = IDEMPOTENT;]
  configure [||||s> ALTER TABLE t ADD COLUMN extra INT DEFAULT 7;|s> CREATE INDEX by_v ON t (v);]
)";

constexpr std::string_view definitions = R"(
  create m> CREATE TABLE d %columns ENGINE=[InnoDB|InnoDB|MyISAM];
  fill m> INSERT INTO d VALUES %rows;
  table d
  base d
  step %on [TRUNCATE TABLE d|ALTER TABLE d [ADD COLUMN w INT DEFAULT 0|DROP COLUMN w|ADD INDEX (u)|ENGINE=[InnoDB|MyISAM]]];
  step %on [CREATE TABLE [|IF NOT EXISTS ]e [LIKE d|%columns|SELECT id, k, u, v FROM d]|DROP TABLE [|IF EXISTS ]e|RENAME TABLE d TO f, f TO d];
)";

constexpr std::string_view routines = R"(
  create DELIMITER //~m> CREATE PROCEDURE p(n INT) BEGIN [|DECLARE CONTINUE HANDLER FOR 1062 SET @failed = 1; ]UPDATE t SET v = v + n WHERE id = n; [%write|IF n > 4 THEN %write; END IF]; END//~DELIMITER ;
  create m> CREATE TABLE calls (n INT) ENGINE=[InnoDB|InnoDB|MyISAM];
  create DELIMITER //~m> CREATE FUNCTION f(n INT) RETURNS INT DETERMINISTIC BEGIN [|INSERT INTO calls VALUES (n); ]RETURN [n + 1|n + 1|LENGTH(UUID())]; END//~DELIMITER ;
  step %on [CALL p(%id)|CALL p(%id)|SELECT f(%id)|DO f(%id)];
  step %on [UPDATE %table SET v = f(v) WHERE id = %id|INSERT INTO %table (id, k, u, v) VALUES (%id, 1, %id0, f(%id))];
)";

constexpr std::string_view unsafe_statements = R"(
  create m> CREATE TABLE a (id INT AUTO_INCREMENT PRIMARY KEY, v INT, nd VARCHAR(64)) ENGINE=[InnoDB|InnoDB|MyISAM];
  base a
  value [@x|LAST_INSERT_ID()|%id]
  write INSERT INTO a (v, nd) [VALUES (%value, [UUID()|RAND()|NULL])[|, (2, NULL)]|SELECT v, NULL FROM t WHERE id < %id ORDER BY id]
  write [UPDATE %table SET v = v + 1|DELETE FROM %table] ORDER BY id[| DESC] LIMIT [1|2]
  step %on SET @x = %id;
)";

constexpr std::string_view session_settings = R"(
  step %on SET [SESSION TRANSACTION ISOLATION LEVEL [READ COMMITTED|READ COMMITTED|REPEATABLE READ|SERIALIZABLE]|binlog_format = [ROW|MIXED|STATEMENT]];
  configure [|m/[a|b]> SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED;]
  configure [||m/[a|b]> SET binlog_direct_non_transactional_updates = ON;]
  step %on [SET sql_log_bin = 0;~%write;~SET sql_log_bin = 1|%write];
)";

constexpr std::string_view views = R"(
  configure m> CREATE VIEW w AS SELECT id, k, u, v FROM t WHERE k < 3[| WITH CHECK OPTION];
  write [UPDATE w SET [v = v + 1|k = %small]|DELETE FROM w] WHERE id = %id
  write INSERT INTO w VALUES %row
  step %on PREPARE q FROM 'UPDATE w SET v = ? WHERE id = %id';~SET @x = %id;~EXECUTE q USING @x;
)";

constexpr std::string_view xa = R"(
  
  finish XA [COMMIT|COMMIT|ROLLBACK]
  step SOURCE/a> COMMIT;~XA START 'x';~%write;~XA END 'x';~[XA COMMIT 'x' ONE PHASE|XA ROLLBACK 'x'|XA PREPARE 'x';~%finish 'x'];
  step SOURCE/b> COMMIT;~SOURCE/a> COMMIT;~XA START 'y';~%write;~XA END 'y';~XA PREPARE 'y';~SOURCE/b> SELECT id, v FROM t ORDER BY id;~SOURCE/a> %finish 'y';
)";

constexpr std::string_view loads = R"(
  create .file rows.csv~%id,%small,%id0,%id~[2,1,20|4,"2",40,\N|6,3,60,6,6|8,1,,8]~1%id,1,1%id0,0~.end
  configure m> SET GLOBAL local_infile = ON;
  step %on LOAD DATA [||LOCAL ]INFILE 'rows.csv' [|IGNORE |REPLACE ]INTO TABLE %table FIELDS TERMINATED BY ',' [|OPTIONALLY ENCLOSED BY '"' ][|IGNORE 1 LINES ][(id, k, u, v)|(id, k, u, @f) SET v = id + k];
)";

constexpr std::string_view system_tables = R"(
  create m> CREATE TABLE inventory (name VARCHAR(64), n INT) ENGINE=InnoDB;
  base inventory
  step %on INSERT INTO inventory SELECT table_name, COUNT(*) FROM information_schema.[columns|statistics] WHERE table_schema = 'test' AND table_name = 't' GROUP BY table_name;
  step %on SELECT column_name, column_type, is_nullable, column_key FROM information_schema.columns WHERE table_schema = 'test' AND table_name = 't' ORDER BY ordinal_position;
)";

constexpr std::string_view character_sets = R"(
  charset [latin1|latin2|cp1251|gbk|utf16|utf8mb4]
  word ['abc'|'ABC'|'é'|'да'|'ДА'|'中'|'Łx']
  create m> CREATE TABLE w8 (id INT PRIMARY KEY, s VARCHAR(6) CHARACTER SET %charset) ENGINE=InnoDB;
  base w8
  step %on [INSERT [|IGNORE ]INTO w8 VALUES (%id, %word)|UPDATE w8 SET s = UPPER(s) WHERE id < %id|DELETE FROM w8 WHERE s = 'abc'];
  step %on SELECT id, HEX(s), LENGTH(s) FROM w8 ORDER BY s, id;
)";

constexpr std::string_view newer_queries = R"(
  create m> CREATE TABLE q (id INT, n INT) ENGINE=[InnoDB|InnoDB|MyISAM];
  base q
  ranked [ROW_NUMBER()|RANK()|SUM(v)|LAG(v)] OVER ([|PARTITION BY k ]ORDER BY id)
  write INSERT INTO q SELECT id, %ranked FROM t
  write INSERT INTO q WITH RECURSIVE c (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c WHERE n < %small) SELECT n, n FROM c
  write INSERT INTO q SELECT k, SUM(v) FROM t GROUP BY k WITH ROLLUP
  write INSERT INTO q SELECT j.n, j.v FROM JSON_TABLE('{"v": %id}', '$' COLUMNS (n FOR ORDINALITY, v INT PATH '$.v')) j
  step %on SELECT a.id, b.id, c.id FROM t a LEFT JOIN (t b LEFT JOIN t c ON c.id = b.id + 2) ON b.k = a.id ORDER BY 1, 2;
)";

constexpr std::string_view mysql_definitions = R"(
  create m> CREATE TABLE g %columns ENGINE=InnoDB;~m> CREATE [|UNIQUE ]INDEX by_sum ON g ((id + u));
  create m> SET sql_generate_invisible_primary_key = [ON|OFF];~m> CREATE TABLE keyless (id INT, k INT, u INT, v INT) ENGINE=InnoDB;~m> SET sql_generate_invisible_primary_key = OFF;
  fill m> INSERT INTO g VALUES %rows;~m> INSERT INTO keyless VALUES %rows;
  table [g|keyless]
  base g
)";

constexpr std::string_view mariadb_definitions = R"(
  create m> CREATE TABLE g %columns [ENGINE=InnoDB WITH SYSTEM VERSIONING|ENGINE=Aria];~m> CREATE SEQUENCE numbers [|NOCACHE|CACHE 3];
  fill m> INSERT INTO g VALUES %rows;
  table g
  base g
  write [UPDATE t SET v = NEXTVAL(numbers) WHERE id = %id|DELETE FROM t WHERE id = %id RETURNING v]
  step %on [ALTER TABLE t ADD COLUMN IF NOT EXISTS spare INT|CREATE OR REPLACE TABLE copy LIKE t];
)";

}  // namespace

std::string_view common_patterns() { return common; }

std::string_view dialect_patterns(bool is_mariadb) { return is_mariadb ? for_mariadb : for_mysql; }

std::vector<std::string_view> themes(const Release& oldest) {
  constexpr int first_with_newer_sql = 80'000;
  std::vector<std::string_view> all{mixed_engines,    triggers, filters,     indexes,  temporary_tables,
                                    foreign_keys,     drift,    definitions, routines, unsafe_statements,
                                    session_settings, views,    xa,          loads,    system_tables,
                                    character_sets};
  if (oldest.number >= first_with_newer_sql)
    all.insert(all.end(), {newer_queries, oldest.is_mariadb ? mariadb_definitions : mysql_definitions});
  return all;
}

}  // namespace replsim
