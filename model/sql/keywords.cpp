#include <array>

#include "model/base/text.hpp"
#include "model/sql/lexer.hpp"

namespace replsim::sql {
namespace {

constexpr std::string_view reserved_words =
    "ACCESSIBLE ADD ALL ALTER ANALYZE AND AS ASC ASENSITIVE BEFORE BETWEEN BIGINT BINARY BLOB BOTH BY CALL CASCADE "
    "CASE CHANGE CHAR CHARACTER CHECK COLLATE COLUMN CONDITION CONSTRAINT CONTINUE CONVERT CREATE CROSS CUBE "
    "CUME_DIST CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP CURRENT_USER CURSOR DATABASE DATABASES DAY_HOUR "
    "DAY_MICROSECOND DAY_MINUTE DAY_SECOND DEC DECIMAL DECLARE DEFAULT DELAYED DELETE DENSE_RANK DESC DESCRIBE "
    "DETERMINISTIC DISTINCT DISTINCTROW DIV DOUBLE DROP DUAL EACH ELSE ELSEIF EMPTY ENCLOSED ESCAPED EXCEPT EXISTS "
    "EXIT EXPLAIN FALSE FETCH FIRST_VALUE FLOAT FLOAT4 FLOAT8 FOR FORCE FOREIGN FROM FULLTEXT FUNCTION GENERATED GET "
    "GRANT GROUP GROUPING GROUPS HAVING HIGH_PRIORITY HOUR_MICROSECOND HOUR_MINUTE HOUR_SECOND IF IGNORE IN INDEX "
    "INFILE INNER INOUT INSENSITIVE INSERT INT INT1 INT2 INT3 INT4 INT8 INTEGER INTERSECT INTERVAL INTO IS ITERATE "
    "JOIN JSON_TABLE KEY KEYS KILL LAG LAST_VALUE LATERAL LEAD LEADING LEAVE LEFT LIKE LIMIT LINEAR LINES LOAD "
    "LOCALTIME LOCALTIMESTAMP LOCK LONG LONGBLOB LONGTEXT LOOP LOW_PRIORITY MATCH MAXVALUE MEDIUMBLOB MEDIUMINT "
    "MEDIUMTEXT MIDDLEINT MINUTE_MICROSECOND MINUTE_SECOND MOD MODIFIES NATURAL NOT NO_WRITE_TO_BINLOG NTH_VALUE "
    "NTILE NULL NUMERIC OF ON OPTIMIZE OPTION OPTIONALLY OR ORDER OUT OUTER OUTFILE OVER PARTITION PERCENT_RANK "
    "PRECISION PRIMARY PROCEDURE PURGE RANGE RANK READ READS READ_WRITE REAL RECURSIVE REFERENCES REGEXP RELEASE "
    "RENAME REPEAT REPLACE REQUIRE RESIGNAL RESTRICT RETURN REVOKE RIGHT RLIKE ROW ROWS ROW_NUMBER SCHEMA SCHEMAS "
    "SECOND_MICROSECOND SELECT SENSITIVE SEPARATOR SET SHOW SIGNAL SMALLINT SPATIAL SPECIFIC SQL SQLEXCEPTION "
    "SQLSTATE SQLWARNING SQL_BIG_RESULT SQL_CALC_FOUND_ROWS SQL_SMALL_RESULT SSL STARTING STORED STRAIGHT_JOIN SYSTEM "
    "TABLE TERMINATED THEN TINYBLOB TINYINT TINYTEXT TO TRAILING TRIGGER TRUE UNDO UNION UNIQUE UNLOCK UNSIGNED "
    "UPDATE USAGE USE USING UTC_DATE UTC_TIME UTC_TIMESTAMP VALUES VARBINARY VARCHAR VARCHARACTER VARYING VIRTUAL "
    "WHEN WHERE WHILE WINDOW WITH WRITE XOR YEAR_MONTH ZEROFILL";

constexpr std::string_view other_keywords =
    "AFTER AUTO_INCREMENT BEGIN BOOLEAN CHARSET COMMENT COMMIT DATE DATETIME DEALLOCATE DELIMITER DUPLICATE END ENGINE "
    "ENUM EXECUTE GLOBAL HANDLER ISOLATION JSON MODIFY OFFSET PREPARE REPLICA RETURNS ROLLBACK SAVEPOINT SESSION SLAVE "
    "START STOP TABLES TEMPORARY TEXT TIMESTAMP TRANSACTION TRUNCATE VIEW";

/// Every name in every statement is looked up here, so the words are bucketed by their first letter and length.
class ReservedWords {
 public:
  ReservedWords() {
    for (const std::string_view word : split(reserved_words, ' ')) buckets_[bucket_of(word)].push_back(word);
  }
  bool contains(std::string_view word) const { return index_of_word(word, buckets_[bucket_of(word)]).has_value(); }

 private:
  static constexpr std::size_t bucket_count = 512;
  static std::size_t bucket_of(std::string_view word) {
    return (static_cast<unsigned char>(to_lower(word.front())) * std::size_t{19} + word.size()) % bucket_count;
  }
  std::array<std::vector<std::string_view>, bucket_count> buckets_;
};

}  // namespace

bool is_reserved(std::string_view word, const Dialect& dialect) {
  static const ReservedWords words;
  return words.contains(word) &&
         !(dialect.missing.has(Feature::window_keywords) &&
           is_one_of(word,
                     {"CUBE",   "CUME_DIST",  "DENSE_RANK",   "EMPTY",      "FIRST_VALUE", "FUNCTION", "GROUPING",
                      "GROUPS", "JSON_TABLE", "LAG",          "LAST_VALUE", "LATERAL",     "LEAD",     "NTH_VALUE",
                      "NTILE",  "OF",         "PERCENT_RANK", "RANK",       "ROW",         "SYSTEM"}));
}

std::string suggest_keyword(std::string_view word) {
  std::vector<std::string_view> keywords = split(reserved_words, ' ');
  for (const std::string_view keyword : split(other_keywords, ' ')) keywords.push_back(keyword);
  return suggest(word, keywords);
}

}  // namespace replsim::sql
