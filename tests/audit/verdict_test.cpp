#include <rapidcheck.h>

#include "model/base/text.hpp"
#include "tests/audit/audit.hpp"

namespace replsim::test {
namespace {

std::string without_rows(const std::string& dump) {
  std::string kept;
  bool in_insert = false;
  for (const std::string_view line : split(dump, '\n')) {
    in_insert |= line.starts_with("INSERT INTO");
    if (!in_insert) kept.append(line) += '\n';
    in_insert &= !line.ends_with(';');
  }
  return kept;
}

void check_shop(const std::string& dump, const std::filesystem::path& log, std::size_t digests) {
  const auto labels = nlohmann::json::parse(read_text(root / "tests/data/shop-verdicts.json"));
  const Audited audited = audit_files({"--schema", dump, log});
  std::size_t matched = 0;
  for (const nlohmann::json& digest : audited.json.at("statements")) {
    const std::string example = digest.at("example");
    const auto label = std::find_if(labels.begin(), labels.end(), [&example](const nlohmann::json& one) {
      return contains(example, one.at("match").get<std::string>());
    });
    if (label == labels.end()) continue;
    ++matched;
    BOOST_TEST(digest.at("warns") == label->at("warns"), log << ": " << example);
    BOOST_TEST(digest.at("formats").at("STATEMENT").at("warns") == label->at("warns"), log << ": " << example);
    BOOST_TEST(digest.at("verdict") == label->at("verdict"), log << ": " << example);
    if (digest.at("verdict") != "diverges") continue;
    check_reproduces(digest);
    BOOST_TEST(digest.at("witness").at("forced") == false);
  }
  BOOST_TEST(matched == digests, log);
  BOOST_TEST(audited.status == 1);
}

std::string pick(std::vector<std::string> choices) { return *rc::gen::elementOf(std::move(choices)); }

std::string any_condition(const std::string& alias) {
  const auto term = [&alias] {
    return alias + pick({"id", "a", "b", "u", "n", "s"}) +
           pick({" = 1", " = 1", " = '1'", " > 0", " IS NULL", " IS NOT NULL", " IN (1, 2)"});
  };
  return term() + pick({"", " AND " + term(), " AND " + term(), " OR " + term()});
}

std::string any_order() {
  const auto key = [] { return pick({"id", "a", "b", "u", "n", "s", "a + b"}) + pick({"", " DESC"}); };
  return pick({"", " ORDER BY " + key(), " ORDER BY " + key() + ", " + key()});
}

std::string any_statement() {
  const std::string rows = " WHERE " + any_condition("") + any_order() + pick({"", " LIMIT 1", " LIMIT 2"});
  const std::string column = pick({"id", "a", "b", "u", "n", "s"});
  const std::string value =
      pick({column, "SUM(" + column + ")", "MIN(" + column + ")", "GROUP_CONCAT(" + column + any_order() + ")"});
  const std::string join = pick({" JOIN ", " LEFT JOIN "}) +
                           pick({"t", "(SELECT a, b, MAX(id) id, MAX(u) u, MAX(n) n, MAX(s) s FROM t GROUP BY a, b)"}) +
                           " x ON x." + pick({"id", "a", "u", "s"}) + " = o.k" +
                           pick({"", " AND " + any_condition("x.")});
  return pick({
      "DELETE FROM t" + rows,
      "UPDATE " + pick({"", "IGNORE "}) + "t SET " +
          pick({"n = 7", "n = RAND() * 100", "n = (@i := @i + 1)", "b = b + 1", "u = 5", "a = 2"}) + rows,
      "UPDATE o SET v = (SELECT " + value + " FROM t WHERE " + any_condition("") + any_order() + " LIMIT 1)",
      "UPDATE o" + join + " SET o.v = x." + column,
      pick({"INSERT IGNORE", "REPLACE"}) + " INTO o SELECT " + pick({"id", "a", "b"}) + ", " + column + " FROM t" +
          rows,
      "INSERT INTO c (v) SELECT " + pick({"", "DISTINCT "}) + column + " FROM t" + rows,
      "INSERT INTO c (v) SELECT " + value + " FROM t GROUP BY " + pick({"a", "s", "a, b"}) + pick({"", " ORDER BY a"}),
  });
}

std::string any_rows() {
  std::vector<std::string> rows;
  for (int id = 1; id <= 6; ++id) {
    rows.push_back(fmt::format("({}, {}, {}, {}, {}, {})", id, pick({"1", "2"}), pick({"1", "2", "3"}),
                               pick({"NULL", "NULL", "1", "2"}), pick({"NULL", "1", "2"}),
                               pick({"'1'", "'1x'", "'x'", "'X'"})));
  }
  return "INSERT IGNORE INTO t VALUES " + join(rows, ", ") + ";\nINSERT INTO o VALUES (1, 'a'), (2, 'b');\n";
}

}  // namespace

BOOST_AUTO_TEST_SUITE(audit_verdicts)

BOOST_AUTO_TEST_CASE(each_log_of_the_shop_gives_the_labelled_verdicts_with_or_without_rows) {
  const Scratch scratch;
  for (const std::string shop : {"shop-mysql-8.4", "shop-mariadb-10.11"}) {
    const std::filesystem::path folder = root / "tests/data" / shop;
    const std::string dump = folder.string() + ".sql";
    for (const std::string& schema : {dump, scratch.write("bare.sql", without_rows(read_text(dump)))}) {
      check_shop(schema, folder / "general.log", 30);
      check_shop(schema, folder / "slow.log", 30);
      check_shop(schema, folder / "binlog.txt", 28);
      check_shop(schema, folder / "error.log", 18);
    }
  }
}

BOOST_AUTO_TEST_CASE(each_statement_has_the_verdict_written_above_it) {
  const std::string path = root / "tests/audit/statements.sql";
  const std::string text = read_text(path);
  const std::vector<std::string_view> lines = split(text, '\n');
  const Audited audited = audit_files({"--schema", forum, path});
  for (const nlohmann::json& digest : audited.json.at("statements")) {
    const std::string found =
        fmt::format("-- {}{}", digest.at("verdict").get<std::string>(), digest.at("warns") == true ? " warns" : "");
    BOOST_TEST(found == lines.at(digest.at("line").get<std::size_t>() - 2),
               digest.at("example") << ": " << found << ": " << digest.at("why"));
    if (digest.at("verdict") == "diverges") check_reproduces(digest);
  }
  const auto is_statement = [](std::string_view line) { return line.ends_with(';'); };
  BOOST_TEST(std::ssize(audited.json.at("statements")) == std::ranges::count_if(lines, is_statement));
}

BOOST_AUTO_TEST_CASE(text_that_may_compare_in_another_way_is_not_proved_safe) {
  const Scratch scratch;
  const std::string schema = scratch.write(
      "schema.sql",
      "CREATE TABLE t (id INT PRIMARY KEY, k VARCHAR(20) CHARSET latin1 NOT NULL UNIQUE, s VARCHAR(20), b "
      "VARBINARY(9), g INT);\n"
      "CREATE TABLE r (v VARCHAR(20));\nCREATE FUNCTION next_of(x INT) RETURNS INT DETERMINISTIC RETURN x + 1;\n");
  const auto verdict = [&](const std::string& statement) -> std::string {
    const Audited audited =
        audit_files({"--schema", schema, scratch.write("log", "SET @x = 'a';\n" + statement + ";\n")});
    for (const nlohmann::json& digest : audited.json.at("statements")) {
      if (digest.at("line") == 2) return digest.at("verdict");
    }
    return "none";
  };
  for (const std::string statement :
       {"DELETE FROM t WHERE k = COALESCE(@x, 'b') LIMIT 1", "DELETE FROM t WHERE k = CAST('a' AS CHAR) LIMIT 1",
        "INSERT INTO r SELECT MAX(GREATEST(s, @x)) FROM t", "INSERT INTO r SELECT MAX(IF(g = 1, 'a', 'A')) FROM t",
        "INSERT INTO r SELECT DISTINCT ELT(g, 'e', 'é') FROM t",
        "INSERT INTO r SELECT MIN(CHAR(g USING latin1)) FROM t",
        "INSERT INTO r SELECT MIN(CONVERT(b USING latin1)) FROM t"})
    BOOST_TEST(is_one_of(verdict(statement), {"unknown", "diverges"}), statement);
  BOOST_TEST(verdict("DELETE FROM t WHERE k = 'a' LIMIT 1") == "safe");
  BOOST_TEST(verdict("INSERT INTO r SELECT MAX(IF(g = 1, 'yes', 'no')) FROM t") == "safe");
  BOOST_TEST(verdict("DELETE FROM t WHERE g = next_of(1) LIMIT 1") == "diverges");
}

BOOST_AUTO_TEST_CASE(what_is_called_safe_agrees_on_any_rows_read_either_way) {
  const Scratch scratch;
  const std::string tables =
      "CREATE TABLE t (id INT PRIMARY KEY, a INT NOT NULL, b INT NOT NULL, u INT UNIQUE, n INT, s VARCHAR(5) NOT NULL, "
      "UNIQUE (a, b));\n"
      "CREATE TABLE o (k INT PRIMARY KEY, v VARCHAR(40));\nCREATE TABLE c (id INT AUTO_INCREMENT PRIMARY KEY, v "
      "VARCHAR(40));\n";
  const std::string schema = scratch.write("schema.sql", tables);
  std::size_t proved = 0;
  BOOST_TEST(rc::check([&] {
    const std::string statement = any_statement() + ";\n";
    const Audited audited = audit_files({"--schema", schema, "--set", "sql_mode=", "--set",
                                         "innodb_autoinc_lock_mode=1", scratch.write("log", statement)});
    if (audited.verdict("") != "safe") return;
    ++proved;
    for (int round = 0; round < 8; ++round) {
      const std::string script =
          fmt::format(".defaults sql_mode=''\n{}{}.order s reversed\nSET @i = 0;\n{}", tables, any_rows(), statement);
      RC_LOG() << script;
      const RunReport report = run_on_pair(script);
      RC_ASSERT_FALSE(report.refusal.has_value());
      RC_ASSERT(std::ranges::none_of(report.findings, &Finding::is_fault));
    }
  }));
  BOOST_TEST(proved > 40U);
}

BOOST_AUTO_TEST_CASE(distinct_rows_have_no_order_by_a_column_that_they_lack) {
  const Scratch scratch;
  const auto verdict_by = [&](std::string_view keys) {
    return audit_log(scratch, fmt::format("SET sql_mode = '';\nUPDATE users SET karma = "
                                          "(SELECT DISTINCT topic FROM posts ORDER BY {} LIMIT 1);",
                                          keys))
        .verdict("UPDATE");
  };
  BOOST_TEST(verdict_by("title, topic") != "safe");
  BOOST_TEST(verdict_by("topic") == "safe");
}

BOOST_AUTO_TEST_CASE(a_shape_is_as_bad_as_the_worst_of_its_literals) {
  const Scratch scratch;
  const Audited audited = audit_log(
      scratch,
      "UPDATE users SET karma = 1 WHERE login = 'ann' LIMIT 1; UPDATE users SET karma = 1 WHERE login = 7 LIMIT 1;\n"
      "DELETE FROM posts WHERE id IN (1) LIMIT 1; DELETE FROM posts WHERE id IN (1, 2, 3) LIMIT 1;\n"
      "INSERT INTO users (id, login, country) VALUES (NULL, 'a', 'b') ON DUPLICATE KEY UPDATE karma = 5;\n"
      "INSERT INTO users (id, login, country) VALUES (4, 'a', 'b') ON DUPLICATE KEY UPDATE karma = 5;\n");
  BOOST_TEST(audited.json.at("statements").size() == 3U);
  for (const std::string_view example : {"login = 7", "(1, 2, 3)", "(4, 'a'"}) {
    BOOST_TEST(audited.verdict(example) == "diverges");
    BOOST_TEST(audited[example].at("count") == 2);
  }
}

BOOST_AUTO_TEST_CASE(placeholders_get_values_in_a_witness_and_stay_in_a_rewrite) {
  const Scratch scratch;
  const Audited audited = audit_log(scratch,
                                    "UPDATE posts SET title = ? WHERE state = ? AND created < ? LIMIT ?;\n"
                                    "UPDATE users SET motto = ? WHERE login = ? LIMIT ?;\n");
  check_reproduces(audited["UPDATE posts"]);
  BOOST_TEST(audited["UPDATE posts"].at("rewrite").at("sql") ==
             "UPDATE posts SET title = ? WHERE state = ? AND created < ? ORDER BY id LIMIT ?");
  BOOST_TEST(audited.verdict("UPDATE users") == "safe");
}

BOOST_AUTO_TEST_CASE(a_rewrite_is_offered_only_if_it_is_safe) {
  const Scratch scratch;
  const Audited audited =
      audit_log(scratch,
                "UPDATE users SET motto = UUID(), seen = SYSDATE() WHERE id = 1 LIMIT 1;\n"
                "UPDATE users SET motto = UUID() WHERE country = 'se';\n"
                "DELETE FROM events WHERE kind = 'a' LIMIT 5;\n"
                "INSERT INTO archive (post_id) SELECT id FROM posts WHERE (topic = 1) FOR UPDATE;\n");
  BOOST_TEST(audited["SYSDATE"].at("rewrite").at("sql") ==
             "SET @value1 = UUID();\nUPDATE users SET motto = @value1, seen = NOW() WHERE id = 1");
  BOOST_TEST(audited["SYSDATE"].at("rewrite").at("warns") == false);
  BOOST_TEST(audited["country"].at("rewrite").is_null());
  BOOST_TEST(audited["events"].at("rewrite").is_null());
  BOOST_TEST(audited["archive"].at("rewrite").at("sql") ==
             "INSERT INTO archive (post_id) SELECT id FROM posts WHERE (topic = 1) ORDER BY id FOR UPDATE");
  BOOST_TEST(audited["archive"].at("rewrite").at("needs") == "innodb_autoinc_lock_mode=1");
}

BOOST_AUTO_TEST_CASE(a_write_to_myisam_is_a_risk_only_after_one_to_innodb) {
  const Scratch scratch;
  const std::string innodb = "UPDATE users SET karma = 1 WHERE id = 1;\n";
  const std::string myisam = "INSERT INTO hits VALUES ('home', 1);\n";
  BOOST_TEST(audit_log(scratch, innodb + myisam).verdict("hits") == "safe");
  BOOST_TEST(audit_log(scratch, "BEGIN;" + myisam + innodb + "COMMIT;" + myisam).verdict("hits") == "safe");
  for (const std::string opening : {"BEGIN;", "SET autocommit = 0;"}) {
    const Audited audited = audit_log(scratch, fmt::format("{0}{1}\n{2}{0}COMMIT;", myisam, opening, innodb));
    BOOST_TEST(contains(audited.why("hits"), "a transactional table at line 3"));
    check_reproduces(audited["hits"]);
  }
}

BOOST_AUTO_TEST_CASE(what_a_session_has_set_counts) {
  const Scratch scratch;
  const std::string risky = "DELETE FROM posts LIMIT 1;";
  const std::string sound = "UPDATE users SET motto = (SELECT GROUP_CONCAT(title ORDER BY id) FROM posts);";
  BOOST_TEST(audit_log(scratch, "SET SESSION binlog_format = 'ROW';" + risky).status == 0);
  check_reproduces(audit_log(scratch, "SET sql_log_bin = 0; DELETE FROM tags;")["DELETE"]);
  BOOST_TEST(audit_log(scratch, "SET sql_log_bin = 0; SET sql_log_bin = 1; DELETE FROM tags;").status == 0);
  check_reproduces(audit_log(scratch, "SET group_concat_max_len = 4, sql_mode = '';" + sound)["UPDATE"]);
  BOOST_TEST(audit_log(scratch,
                       "SET sql_mode = 'ANSI_QUOTES'; DELETE FROM posts WHERE \"id\" = 1 LIMIT 1; DELETE FROM posts "
                       "WHERE \"topic\" = 1 LIMIT 1;")
                 .status == 1);
  const Audited once = audit_log(
      scratch, "SET TRANSACTION ISOLATION LEVEL READ COMMITTED; BEGIN; DELETE FROM tags; COMMIT; DELETE FROM events;");
  BOOST_TEST(once["tags"].at("error") == 1665);
  BOOST_TEST(once.verdict("events") == "safe");
}

BOOST_AUTO_TEST_CASE(only_set_transaction_ends_with_its_transaction) {
  const Scratch scratch;
  const Audited kept = audit_log(scratch,
                                 "SET TRANSACTION ISOLATION LEVEL SERIALIZABLE; BEGIN;\n"
                                 "SET group_concat_max_len = 4, sql_mode = ''; COMMIT;\n"
                                 "UPDATE users SET motto = (SELECT GROUP_CONCAT(title ORDER BY id) FROM posts);");
  BOOST_TEST(kept.verdict("UPDATE") == "diverges");
  const Audited ended = audit_log(scratch,
                                  "SET autocommit = 0; SET TRANSACTION ISOLATION LEVEL READ COMMITTED;\n"
                                  "SELECT * FROM tags; SET autocommit = 1; DELETE FROM events;");
  BOOST_TEST(ended.verdict("events") == "safe");
  const std::string one_off = "SET TRANSACTION ISOLATION LEVEL READ COMMITTED;";
  BOOST_TEST(audit_log(scratch, one_off + "SELECT * FROM tags; DELETE FROM events;").verdict("events") == "safe");
  BOOST_TEST(audit_log(scratch, one_off + "SELECT 1; DELETE FROM events;")["events"].at("error") == 1665);
}

BOOST_AUTO_TEST_CASE(a_setting_that_the_log_does_not_carry_leaves_a_doubt) {
  const Scratch scratch;
  const std::string weeks = "UPDATE users SET karma = WEEK(seen);";
  BOOST_TEST(audit_log(scratch, "SET default_week_format = 3;" + weeks).verdict("WEEK(") == "unknown");
  BOOST_TEST(audit_log(scratch, "SET default_week_format = 3; SET default_week_format = DEFAULT;" + weeks).status == 0);
  const Audited engines = audit_log(
      scratch, "SET default_storage_engine = MyISAM; CREATE TABLE y (a INT); CREATE TABLE z (a INT) ENGINE=MyISAM;");
  BOOST_TEST(engines.verdict("TABLE y") == "unknown");
  BOOST_TEST(engines.verdict("TABLE z") == "safe");
}

BOOST_AUTO_TEST_CASE(a_setting_from_a_user_variable_has_its_value) {
  const Scratch scratch;
  const auto verdict_after = [&](const std::string& settings) {
    return audit_log(scratch, settings + "DELETE FROM tags;").verdict("DELETE");
  };
  const std::string save = "SET @saved = @@SESSION.sql_log_bin;";
  const std::string restore = "SET sql_log_bin = @saved;";
  BOOST_TEST(verdict_after(save + "SET sql_log_bin = 0;" + restore) == "safe");
  BOOST_TEST(verdict_after("SET sql_log_bin = 0;" + save + "SET sql_log_bin = 1;" + restore) == "diverges");
  BOOST_TEST(verdict_after("SET @saved = 0;" + restore) == "diverges");
  BOOST_TEST(verdict_after("SET @saved = @@autocommit;" + restore) == "safe");
  BOOST_TEST(verdict_after(save + "SET sql_log_bin = NOT @saved;") == "diverges");
  BOOST_TEST(verdict_after(restore) == "unknown");
  BOOST_TEST(verdict_after(restore + "SET sql_log_bin = 1;") == "safe");
  BOOST_TEST(verdict_after("SET @old = @@sql_mode, sql_mode = ''; SET sql_mode = @old;") == "safe");
}

BOOST_AUTO_TEST_CASE(a_table_that_row_logging_creates_in_a_transaction_is_learnt) {
  const Scratch scratch;
  const Audited audited = audit_log(
      scratch, "CREATE TABLE copy (id INT PRIMARY KEY) START TRANSACTION; COMMIT; DELETE FROM copy WHERE id = 1;");
  BOOST_TEST(audited.verdict("CREATE") == "safe");
  BOOST_TEST(audited.verdict("DELETE") == "safe");
}

BOOST_AUTO_TEST_CASE(routines_that_heed_the_order_of_rows_by_way_of_an_error_are_not_safe) {
  const Scratch scratch;
  const std::string schema = scratch.write("schema.sql", R"(
    CREATE TABLE sums (id INT PRIMARY KEY, n INT UNSIGNED NOT NULL);
    CREATE TABLE moves (id INT PRIMARY KEY, amount INT NOT NULL);
    CREATE TRIGGER moved AFTER UPDATE ON moves FOR EACH ROW UPDATE sums SET n = n + NEW.amount;
    CREATE TRIGGER gone AFTER DELETE ON moves FOR EACH ROW UPDATE sums SET n = n - 1;
    DELIMITER ;;
    CREATE FUNCTION any_move() RETURNS INT READS SQL DATA BEGIN
      DECLARE found INT; DECLARE CONTINUE HANDLER FOR 1172 BEGIN END;
      SELECT id INTO found FROM moves; RETURN found;
    END;;)");
  const Audited audited = audit_files(
      {"--schema", schema,
       scratch.write("log", "UPDATE moves SET amount = -amount; DELETE FROM moves; UPDATE sums SET n = any_move();")});
  BOOST_TEST(audited.verdict("-amount") != "safe");
  BOOST_TEST(audited.verdict("DELETE") == "safe");
  BOOST_TEST(audited.verdict("any_move") != "safe");
}

BOOST_AUTO_TEST_CASE(a_witness_does_not_make_its_own_fault) {
  const Scratch scratch;
  const Audited audited = audit_log(
      scratch,
      "INSERT INTO totals (user_id, posts) SELECT user_id, id FROM posts ON DUPLICATE KEY UPDATE posts = posts + "
      "VALUES(posts); DELETE FROM users WHERE id IN (?) LIMIT 1;");
  BOOST_TEST(audited.verdict("totals") != "diverges");
  BOOST_TEST(audited.verdict("IN (?)") != "safe");
}

BOOST_AUTO_TEST_CASE(tables_that_the_log_makes_are_known_afterwards) {
  const Scratch scratch;
  const Audited audited =
      audit_log(scratch,
                "CREATE TEMPORARY TABLE picked (id INT PRIMARY KEY); INSERT INTO picked SELECT id FROM posts LIMIT 2;\n"
                "DELETE FROM picked WHERE id = 1 LIMIT 1; DROP TEMPORARY TABLE picked;\n"
                "DELETE FROM users WHERE login = 'a' LIMIT 1; ALTER TABLE users DROP KEY login; DELETE FROM users "
                "WHERE login = 'b' LIMIT 1;");
  BOOST_TEST(audited.verdict("INSERT INTO picked") == "diverges");
  BOOST_TEST(audited.verdict("DELETE FROM picked") == "safe");
  BOOST_TEST(audited.verdict("login = 'b'") == "diverges");
}

BOOST_AUTO_TEST_CASE(the_dumps_rows_serve_where_none_can_be_made_up) {
  const Scratch scratch;
  const std::string table = "CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(9));\n";
  const std::string log = scratch.write("log", "DELETE FROM t WHERE REVERSE(v) = 'dlo' LIMIT 1;");
  BOOST_TEST(audit_files({"--schema", scratch.write("bare.sql", table), log}).verdict("DELETE") == "unknown");
  const Audited audited = audit_files(
      {"--schema", scratch.write("full.sql", table + "INSERT INTO t VALUES (1, 'old'), (2, 'secret'), (3, 'old');"),
       log});
  check_reproduces(audited["DELETE"]);
  BOOST_TEST(contains(audited["DELETE"].at("witness").at("rests_on").get<std::string>(), "the dump's"));
  BOOST_TEST(!contains(audited.json.dump(), "secret"));
}

BOOST_AUTO_TEST_CASE(a_witness_that_no_server_can_act_out_says_so) {
  const Scratch scratch;
  const Audited audited = audit_log(scratch, "UPDATE users SET karma = YEAR(SYSDATE()) WHERE id = 1;");
  check_reproduces(audited["UPDATE"]);
  BOOST_TEST(audited["UPDATE"].at("witness").at("forced") == true);
}

BOOST_AUTO_TEST_CASE(a_window_is_safe_unless_it_tells_tied_rows_apart) {
  const Scratch scratch;
  const std::string schema = scratch.write(
      "schema.sql", "CREATE TABLE t (id INT PRIMARY KEY, v INT); CREATE TABLE r (id INT PRIMARY KEY, n INT);");
  const auto judged = [&](std::string_view window) {
    const std::string log = scratch.write("log", fmt::format("INSERT INTO r SELECT id, {} FROM t;", window));
    return audit_files({"--schema", schema, "--set", "binlog_format=STATEMENT", log})["INSERT"];
  };
  for (const char* window :
       {"ROW_NUMBER() OVER (ORDER BY v, id)", "RANK() OVER (ORDER BY v)", "SUM(id) OVER (ORDER BY v)"})
    BOOST_TEST(judged(window).at("verdict") == "safe", window);
  for (const char* window : {"ROW_NUMBER() OVER (ORDER BY v)", "LAG(id) OVER (PARTITION BY v)",
                             "SUM(id) OVER (ORDER BY v ROWS UNBOUNDED PRECEDING)"})
    check_reproduces(judged(window));
}

BOOST_AUTO_TEST_CASE(a_load_is_judged_without_its_file) {
  const Scratch scratch;
  const Audited audited =
      audit_files({"--schema", scratch.write("schema.sql", "CREATE TABLE t (id INT PRIMARY KEY, v TEXT);"), "--set",
                   "binlog_format=STATEMENT",
                   scratch.write("log",
                                 "LOAD DATA LOCAL INFILE '/far/away' INTO TABLE t;\nLOAD DATA INFILE 'f' INTO TABLE t "
                                 "(id) SET v = UUID();")});
  BOOST_TEST(audited.verdict("LOCAL") == "safe");
  BOOST_TEST(audited.verdict("UUID") != "safe");
  BOOST_TEST(contains(audited.why("UUID"), "UUID()"), audited.why("UUID"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace replsim::test
