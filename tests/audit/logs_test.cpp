#include <boost/algorithm/string/replace.hpp>
#include <rapidcheck.h>

#include "sim/commands/audit/workload/normalization.hpp"
#include "sim/formats/line_reader.hpp"
#include "tests/audit/audit.hpp"

namespace replsim::test {
namespace {

const std::string shop = root / "tests/data/shop-mysql-8.4";
constexpr std::array<std::string_view, 4> shop_logs{"general.log", "slow.log", "binlog.txt", "error.log"};

std::string digest_of(std::string_view sql) {
  audit::Folder folder;
  return audit::readable(folder.fold(sql, {}).digest);
}

std::string shop_log(std::string_view name) { return read_text(std::filesystem::path(shop) / name); }

Audited audit_shop(const Scratch& scratch, std::string_view log) {
  return audit_files({"--schema", shop + ".sql", scratch.write("log", log)});
}

std::map<std::string, std::string> verdicts_of(const Audited& audited) {
  std::map<std::string, std::string> verdicts;
  for (const nlohmann::json& digest : audited.json.at("statements"))
    verdicts[digest.at("shape")] = digest.at("verdict").dump() + digest.at("count").dump();
  return verdicts;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(audit_logs)

BOOST_AUTO_TEST_CASE(literals_lists_comments_and_case_are_folded) {
  BOOST_TEST(digest_of("/* a */ UPDATE t1 SET a=-1.5e3, b = 'x''y' -- b\n WHERE c IN (1, 2,3) AND d IS NOT NULL;") ==
             "update t1 set a = ?, b = ? where c in (?) and d is not null");
  BOOST_TEST(digest_of("INSERT INTO `A b` VALUES (1, NULL, x'00'), (2, \"z\", 0xFF)") ==
             "insert into `A b` values (?, ?, ?)");
  BOOST_TEST(digest_of("SELECT a-1, 2x FROM t ORDER BY 2, f(1, 2) LIMIT 3, 4") ==
             "select a - ?, 2x from t order by 2, f(?, ?) limit ?, ?");
  BOOST_TEST(digest_of("DELETE FROM t /*!50000 LIMIT 1 */") != digest_of("DELETE FROM t"));
}

BOOST_AUTO_TEST_CASE(any_bytes_can_be_folded) {
  BOOST_TEST(rc::check([] {
    const auto text =
        *rc::gen::container<std::string>(rc::gen::elementOf(std::string("ab1x0e.'\"`\\()-,/*!# \n;?@\xFF")));
    audit::Folder folder;
    RC_ASSERT(folder.fold(text, {}).digest.size() <= 2 * text.size());
  }));
}

BOOST_AUTO_TEST_CASE(a_log_saved_on_windows_reads_the_same) {
  const Scratch scratch;
  for (const std::string_view name : shop_logs) {
    const std::string clean = shop_log(name);
    const std::string saved =
        "\xEF\xBB\xBF" + boost::algorithm::replace_all_copy(clean.substr(0, clean.size() - 1), "\n", "\r\n");
    BOOST_TEST(audit_shop(scratch, saved).json == audit_shop(scratch, clean).json, name);
  }
}

BOOST_AUTO_TEST_CASE(binary_junk_is_unread_and_the_rest_is_judged) {
  const Scratch scratch;
  for (const std::string_view name : shop_logs) {
    const std::string clean = shop_log(name);
    std::string spoilt = std::string(100, '\0') + clean;
    spoilt.insert(spoilt.find('\n', spoilt.find("UUID() WHERE")) + 1, "\x01\x02\xFE junk\n");
    const Audited audited = audit_shop(scratch, spoilt);
    std::map<std::string, std::string> expected = verdicts_of(audit_shop(scratch, clean));
    expected["(not read)"] = "\"unknown\"1";
    BOOST_TEST((verdicts_of(audited) == expected), name);
    BOOST_TEST(contains(audited.why("(not read)"), "binary bytes"), name);
  }
}

BOOST_AUTO_TEST_CASE(what_is_left_of_a_statement_is_never_called_safe) {
  const Scratch scratch;
  for (const std::string_view name : shop_logs) {
    const std::string clean = shop_log(name);
    const std::string_view start = "DELETE FROM jobs WHERE state = 'failed'";
    const Audited audited = audit_shop(scratch, clean.substr(0, clean.rfind(start) + start.size()));
    const auto& digests = audited.json.at("statements");
    const auto rest = std::find_if(digests.begin(), digests.end(),
                                   [start](const nlohmann::json& digest) { return digest.at("example") == start; });
    BOOST_TEST_REQUIRE((rest != digests.end()), name);
    BOOST_TEST(rest->at("verdict") == "unknown", name);
    BOOST_TEST(audited.notes("cut off"), name);
  }
}

BOOST_AUTO_TEST_CASE(connections_keep_their_own_transactions_and_databases) {
  const Scratch scratch;
  const Audited audited = audit_log(scratch,
                                    "261225  9:08:34\t     7 Connect\tapp@host on forum using TCP/IP\n"
                                    "\t\t     8 Connect\tapp@host on  using TCP/IP\n"
                                    "\t\t     8 Init DB\tforum\n"
                                    "\t\t     7 Query\tBEGIN\n"
                                    "\t\t     7 Prepare\tDELETE FROM tags\nWHERE post_id = ?\n"
                                    "\t\t     7 Execute\tDELETE FROM tags\nWHERE post_id = 4\n"
                                    "\t\t     8 Query\tDELETE FROM hits\n"
                                    "\t\t     7 Query\tUPDATE hits SET n = 0\n"
                                    "\t\t     7 Quit\t\n"
                                    "\t\t     7 Connect\tapp@host on other using TCP/IP\n"
                                    "\t\t     7 Query\tDELETE FROM events\n");
  BOOST_TEST(audited["FROM tags"].at("count") == 1);
  BOOST_TEST(audited.verdict("DELETE FROM hits") == "safe");
  BOOST_TEST(audited.verdict("UPDATE hits") == "diverges");
  BOOST_TEST(audited.why("events") == "the schema has no database other");
}

BOOST_AUTO_TEST_CASE(a_statement_alone_in_its_group_was_in_no_transaction) {
  const Scratch scratch;
  const auto query = [](std::string_view sql) {
    return fmt::format(
        "# at 4\n#261225 16:08:24 server id 1  end_log_pos 9 \tQuery\tthread_id=1\nSET "
        "TIMESTAMP=1/*!*/;\n{}\n/*!*/;\n",
        sql);
  };
  const std::string mixed = query("UPDATE users SET karma = (SELECT n FROM hits WHERE page = 'a')");
  BOOST_TEST(audit_log(scratch, query("BEGIN") + mixed + query("COMMIT")).verdict("UPDATE") == "safe");
  BOOST_TEST(
      audit_log(scratch, query("BEGIN") + mixed + query("DELETE FROM tags") + query("COMMIT")).verdict("UPDATE") ==
      "diverges");
}

BOOST_AUTO_TEST_CASE(row_events_are_audited_by_their_annotations) {
  const Scratch scratch;
  const std::string header = "# at 4\n#261225 16:08:24 server id 1  end_log_pos 9 \t";
  const std::string rows = header + "Delete_rows: table id 9 flags: STMT_END_F\nBINLOG '\nAAAA\n'/*!*/;\n";
  const Audited audited =
      audit_log(scratch, header + "Annotate_rows:\n#Q> DELETE FROM posts\n#Q> LIMIT 1\n" + rows + rows);
  BOOST_TEST(audited.verdict("DELETE FROM posts\nLIMIT 1") == "diverges");
  BOOST_TEST(contains(audited.why("(not read)"), "logged as rows, without its text"));
  BOOST_TEST(audit_files({"--schema", forum, scratch.path("log"), "--set", "binlog_format=ROW"}).status == 0);
}

BOOST_AUTO_TEST_CASE(an_error_log_counts_a_run_once_and_each_of_its_reasons) {
  const Scratch scratch;
  const auto warning = [](std::string_view reason, std::string_view sql) {
    return fmt::format(
        "Dec 25 16:08:24 db1 mysqld: [Warning] Unsafe statement written to the binary log. {}. Statement: {}\n", reason,
        sql);
  };
  const std::string_view twice = "UPDATE users SET motto = UUID() LIMIT 1";
  const Audited audited =
      audit_log(scratch, warning("LIMIT", twice) + warning("Function", twice) + warning("Engines", "DELETE FROM hits") +
                             "091225 16:08:24 [Warning] Statement may not be safe to log in statement format. "
                             "Statement: DELETE FROM posts WHERE id = 1 LIMIT 1\n");
  BOOST_TEST(audited["UUID"].at("count") == 1);
  BOOST_TEST(audited["UUID"].at("error_log_lines") == 2);
  BOOST_TEST(audited.verdict("hits") == "unknown");
  BOOST_TEST(audited.json.at("false_alarms").dump() == R"({"count":1,"of":4})");
}

BOOST_AUTO_TEST_CASE(plain_sql_may_be_pasted_from_the_client) {
  const Scratch scratch;
  const Audited audited = audit_log(
      scratch,
      "/* a\n;comment */ SELECT 1;\nmysql> use forum\nDatabase changed\nmysql> DELETE FROM posts\n    -> LIMIT 1\\G\n"
      "Query OK, 1 row affected\nmysql> PREPARE p FROM 'DELETE FROM tags LIMIT ?'; EXECUTE p USING @n");
  BOOST_TEST(audited["DELETE FROM posts"].at("line") == 5);
  BOOST_TEST(audited.verdict("DELETE FROM posts") == "diverges");
  BOOST_TEST(audited.verdict("DELETE FROM tags") == "diverges");
  BOOST_TEST(audited.json.at("covered").dump() == R"({"count":6,"of":6})");
}

BOOST_AUTO_TEST_CASE(any_white_space_may_follow_delimiter) {
  const Scratch scratch;
  BOOST_TEST(audit_log(scratch, "DELIMITER\f$\nDELETE FROM tags$\n").verdict("tags") == "safe");
}

BOOST_AUTO_TEST_CASE(a_bad_statement_is_unknown_and_the_audit_goes_on) {
  const Scratch scratch;
  const std::string giant =
      "INSERT INTO tags VALUES (1, '" + std::string(longest_statement + (3U << 20U), 'x') + "');\n";
  const Audited audited = audit_log(scratch,
                                    "UPDTE users;\nLOAD XML INFILE 'f' INTO TABLE tags;\nDELETE FROM nowhere;\n"
                                    "UPDATE users SET nothing = 1;\nSELECT mystery(1);\n" +
                                        giant + "DELETE FROM tags;\nSHOW PROCESSLIST;\n");
  int line = 0;
  for (const std::string_view text : {"UPDTE", "LOAD XML", "nowhere", "nothing", "mystery", "xxx"}) {
    BOOST_TEST(audited.verdict(text) == "unknown");
    BOOST_TEST(audited[text].at("line") == ++line);
  }
  BOOST_TEST(audited.json.at("covered").dump() == R"({"count":2,"of":8})");
  BOOST_TEST(audited.status == 3);
}

BOOST_AUTO_TEST_CASE(a_file_that_is_no_log_is_refused) {
  const Scratch scratch;
  for (const auto& [text, message] : std::map<std::string, std::string>{
           {"\376bin", "no statement"}, {"\x1F\x8B", "cut short"}, {"-- nothing\n", "no statement"}}) {
    const Ran ran = run({"audit", "--schema", forum, scratch.write("log", text)});
    BOOST_TEST(ran.status == 2);
    BOOST_TEST(contains(ran.err, message), ran.err);
  }
  BOOST_TEST(
      contains(run({"audit", "--schema", shop + "/slow.log", forum}).err, "a dump is needed, not this slow log"));
  BOOST_TEST(contains(run({"audit", "--schema", forum, scratch.path("none")}).err, "No such file"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace replsim::test
