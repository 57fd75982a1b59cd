#include <boost/test/unit_test.hpp>
#include <rapidcheck.h>

#include "model/base/text.hpp"
#include "model/sql/lexer.hpp"
#include "model/sql/multi_statement.hpp"
#include "model/sql/secrets.hpp"

namespace replsim::test {

BOOST_AUTO_TEST_SUITE(scanning)

BOOST_AUTO_TEST_CASE(a_text_is_parted_outside_quotes_comments_and_programs) {
  const std::vector<std::string> statements{
      "SELECT ';', `a;b` /* ; */ FROM t",
      "BEGIN",
      "CREATE DEFINER = view@localhost PROCEDURE p() BEGIN DECLARE `end` INT; SELECT begin, end FROM t; END",
      "CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW IF NEW.a THEN SET @a = IF(1, 2, 3); ELSEIF 1 THEN DO 1; END IF",
      "CREATE FUNCTION f() RETURNS INT RETURN CASE WHEN 1 THEN 2 END",
      "CREATE PROCEDURE IF NOT EXISTS q() l: LOOP CASE 1 WHEN 1 THEN IF 1 THEN LEAVE l; END IF; END CASE; END LOOP l",
      "ALTER EVENT e DO REPEAT DO REPEAT('a', 2); WHILE 0 DO DO 1; END WHILE; UNTIL 1 END REPEAT",
      "/*!50003 CREATE*/ /*!50003 PROCEDURE r() BEGIN BEGIN END; DROP TABLE IF EXISTS t; END */",
      "CREATE TABLE event (begin INT)",
      "COMMIT"};
  const std::string text = join(statements, ";\n") + "; -- done";
  const std::vector<std::string_view> parts = sql::split_statements(text);
  BOOST_TEST(std::vector<std::string>(parts.begin(), parts.end()) == statements, boost::test_tools::per_element());
}

BOOST_AUTO_TEST_CASE(credentials_are_masked_even_where_nothing_parses) {
  for (const std::string_view text :
       {"CREATE USER a IDENTIFIED BY 'pw1', b IDENTIFIED WITH x AS 0x707731",
        "ALTER USER a IDENTIFIED BY \"pw1\" REPLACE 'pw2'", "GRANT ALL ON *.* TO a IDENTIFIED BY PASSWORD 'pw1'",
        "CREATE USER a IDENTIFIED VIA ed25519 USING PASSWORD('pw1')", "SET PASSWORD = 'pw1'",
        "CREATE USER a IDENTFIED BY 'pw1'", "DO 1 /* password=pw1 */", "SET PASSWORD FOR 'a'@'%' = 'pw1' REPLACE 'pw2'",
        "CHANGE MASTER TO MASTER_PASSWORD=pw1", "change replication source to source_password\n=\n'pw1",
        "CLONE INSTANCE FROM a@b:1 IDENTIFIED BY 'pw1'", "SELECT AES_DECRYPT(UNHEX('pw1'), SHA2('pw2', 512))",
        "-- it's CHANGE MASTER TO MASTER_PASSWORD='pw1'", "/*!50100 CREATE USER a IDENTIFIED BY 'pw1' */",
        "CREATE TABLE t (a INT) CONNECTION='mysql://u:pw1@h/d/t'",
        "SET @s = CONCAT('ALTER USER a IDENTIFIED BY ''', 'pw1', '''')",
        "UPDATE mysql.user SET authentication_string = 'pw1'",
        "INSERT INTO user VALUES ('*707731AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA')"}) {
    const std::string masked = sql::mask_secrets(text);
    for (const std::string_view secret : {"pw1", "pw2", "707731"})
      BOOST_TEST(masked.find(secret) == std::string::npos, masked);
  }
}

BOOST_AUTO_TEST_CASE(other_values_are_kept) {
  for (const std::string_view text :
       {"UPDATE users SET password = new_password, name = 'ann' WHERE token_type = 'bearer'",
        "ALTER USER a PASSWORD EXPIRE", "DELETE FROM t WHERE hash IN (SELECT h FROM u WHERE k = 'a' LIMIT 1000)",
        "CREATE TABLE u (password CHAR(41) DEFAULT '' COMMENT 'hashed')",
        "SELECT 'my password is ''lost''', 'https://a.example/b'"})
    BOOST_TEST(sql::mask_secrets(text, sql::Secrets::application_data) == text);
  BOOST_TEST(sql::mask_secrets("UPDATE t SET token = 'a', v = 'b' WHERE token IN ('c', 'a')",
                               sql::Secrets::application_data) ==
             "UPDATE t SET token = '***', v = 'b' WHERE token IN ('***2', '***')");
}

BOOST_AUTO_TEST_CASE(a_string_that_is_cut_off_in_an_escape_is_not_read_past_its_end) {
  BOOST_TEST(sql::unquote({sql::TokenKind::string, R"('ab\')"}, {}) == R"(ab\)");
}

BOOST_AUTO_TEST_CASE(any_text_keeps_its_lines_when_masked) {
  BOOST_TEST(rc::check([] {
    const auto words = *rc::gen::container<std::vector<std::string>>(rc::gen::element<std::string>(
        "identified ", "by ", "password", "set ", "for ", "=", "'", "\"", "(", ")", ",", ";", "\n", "/*", "*/", "/*!",
        "#", "values", "x", "\\", "create procedure ", "begin ", "end "));
    const std::string text = join(words, "");
    RC_ASSERT(std::ranges::count(sql::mask_secrets(text, sql::Secrets::application_data), '\n') ==
              std::ranges::count(text, '\n'));
    for (const std::string_view part : sql::split_statements(text))
      RC_ASSERT(!part.empty() && text.find(part) != std::string::npos);
  }));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace replsim::test
