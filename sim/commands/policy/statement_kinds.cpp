#include "sim/commands/policy/statement_kinds.hpp"

#include <array>

#include <fmt/core.h>

namespace replsim {
namespace {

constexpr std::string_view tables_of_kinds = R"(CREATE TABLE n (id INT PRIMARY KEY, v INT) ENGINE=MyISAM;
CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, k INT UNIQUE, v VARCHAR(80)) ENGINE=InnoDB;
CREATE TABLE u (id INT PRIMARY KEY, v INT) ENGINE=InnoDB;
INSERT INTO t VALUES (1, 1, 'a');
INSERT INTO u VALUES (1, 0);
source/load> SET sql_log_bin = 0;
source/load> INSERT INTO n VALUES (1, 10), (2, 20), (3, 30);
replica/load> SET sql_log_bin = 0;
replica/load> INSERT INTO n VALUES (3, 30), (2, 20), (1, 10);

)";

constexpr auto kinds = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"LIMIT", "UPDATE n SET v = 0 LIMIT 1;"},
    {"LIMIT with ORDER BY", "UPDATE n SET v = 0 ORDER BY id LIMIT 1;"},
    {"LIMIT on a unique key", "DELETE FROM n WHERE id = 2 LIMIT 1;"},
    {"LIMIT in a subquery", "UPDATE t SET v = (SELECT v FROM n LIMIT 1);"},
    {"LIMIT in strict mode", "SET sql_mode = 'STRICT_TRANS_TABLES';\nUPDATE t SET v = 'b' ORDER BY id LIMIT 1;"},
    {"LIMIT with sql_log_bin off", "SET sql_log_bin = 0;\nUPDATE t SET v = 'a' LIMIT 1;"},

    {"RAND()", "UPDATE n SET v = RAND() * 1000000;"},
    {"system variable", "UPDATE t SET v = @@server_id;"},
    {"counter in a user variable", "SET @rank = 0;\nUPDATE n SET v = (@rank := @rank + 1);"},
    {"SKIP LOCKED", "INSERT INTO n SELECT id + 10, v FROM u FOR UPDATE SKIP LOCKED;"},
    {"INSERT IGNORE ... SELECT", "INSERT IGNORE INTO u SELECT 2, v FROM n;"},
    {"INSERT ... SELECT ... ON DUPLICATE KEY UPDATE",
     "INSERT INTO u SELECT 1, v FROM n ON DUPLICATE KEY UPDATE u.v = VALUES(v);"},
    {"REPLACE ... SELECT", "REPLACE INTO u SELECT 1, v FROM n;"},
    {"UPDATE IGNORE", "UPDATE IGNORE n SET id = 9 WHERE v > 0;"},
    {"upsert on two unique keys", "INSERT INTO t VALUES (2, 1, 'b') ON DUPLICATE KEY UPDATE v = 'c';"},
    {"AUTO_INCREMENT from SELECT", "INSERT INTO t (v) SELECT v FROM n;"},
    {"AUTO_INCREMENT in a trigger",
     "CREATE TRIGGER audit AFTER UPDATE ON n FOR EACH ROW INSERT INTO t (v) VALUES (NEW.id);\nUPDATE n SET v = v + 1;"},
    {"AUTO_INCREMENT second in a key",
     "CREATE TABLE g (a INT, b INT AUTO_INCREMENT, PRIMARY KEY (a, b)) ENGINE=MyISAM;\nINSERT INTO g (a) VALUES (1), "
     "(1);"},
    {"volatile default in a trigger",
     "CREATE TABLE d (id INT, token CHAR(36) DEFAULT (UUID())) ENGINE=InnoDB;\n"
     "CREATE TRIGGER stamp AFTER UPDATE ON u FOR EACH ROW INSERT INTO d (id) VALUES (1);\nUPDATE u SET v = 1;"},
    {"INSERT DELAYED", "INSERT DELAYED INTO n VALUES (4, 40);"},
    {"READ COMMITTED", "SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED;\nUPDATE t SET v = 'b';"},
    {"TRUNCATE under READ COMMITTED", "SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED;\nTRUNCATE TABLE t;"},
    {"CREATE ... SELECT", "CREATE TABLE c ENGINE=InnoDB SELECT id, UUID() AS token FROM t;"},
    {"temporary table",
     "CREATE TEMPORARY TABLE x (id INT) ENGINE=MyISAM;\nINSERT INTO x VALUES (4);\nINSERT INTO n SELECT id, 0 FROM x;\n"
     "DROP TEMPORARY TABLE IF EXISTS x, y;"},
});

constexpr auto calls = std::to_array<std::string_view>(
    {"UUID()", "UUID_SHORT()", "SYSDATE()", "USER()", "CURRENT_USER()", "VERSION()", "FOUND_ROWS()", "ROW_COUNT()",
     "SLEEP(0)", "LOAD_FILE('x')", "HEX(RANDOM_BYTES(4))", "GET_LOCK('x', 0)", "RELEASE_LOCK('x')", "IS_USED_LOCK('x')",
     "IS_FREE_LOCK('x')"});

}  // namespace

std::vector<NamedScript> statement_kinds() {
  std::vector<NamedScript> scripts;
  scripts.reserve(kinds.size() + calls.size());
  for (const auto& [name, sql] : kinds)
    scripts.push_back({std::string(name), fmt::format("{}source> {}\n", tables_of_kinds, sql)});
  for (const std::string_view call : calls)
    scripts.push_back({std::string(call), fmt::format("{}source> SELECT id FROM n ORDER BY id;\nUPDATE t SET v = {};\n",
                                                      tables_of_kinds, call)});
  return scripts;
}

}  // namespace replsim
