#include <array>

#include "model/base/text.hpp"
#include "model/sql/lexer.hpp"

namespace replsim::sql {
namespace {

/// Those that are not reserved, and are often misspelt.
constexpr std::string_view other_keywords =
    "AFTER AUTO_INCREMENT BEGIN BOOLEAN CHARSET COMMENT COMMIT DATE DATETIME DEALLOCATE DELIMITER DUPLICATE END ENGINE "
    "ENUM EXECUTE GLOBAL HANDLER ISOLATION JSON MODIFY OFFSET PREPARE REPLICA RETURNS ROLLBACK SAVEPOINT SESSION SLAVE "
    "START STOP TABLES TEMPORARY TEXT TIMESTAMP TRANSACTION TRUNCATE VIEW";

}  // namespace

bool is_reserved(std::string_view word, const Dialect& dialect) {
  return dialect.inventory->is_reserved(word) &&
         !(dialect.missing.has(Feature::window_keywords) &&
           is_one_of(word,
                     {"CUBE",   "CUME_DIST",  "DENSE_RANK",   "EMPTY",      "FIRST_VALUE", "FUNCTION", "GROUPING",
                      "GROUPS", "JSON_TABLE", "LAG",          "LAST_VALUE", "LATERAL",     "LEAD",     "NTH_VALUE",
                      "NTILE",  "OF",         "PERCENT_RANK", "RANK",       "ROW",         "SYSTEM"}));
}

std::string suggest_keyword(std::string_view word) {
  std::vector<std::string> reserved;
  for (const Inventory::Entry& keyword : Inventory::usual().entries(Inventory::Section::keywords)) {
    if (keyword.kind == "reserved") reserved.push_back(upper(keyword.name));
  }
  std::vector<std::string_view> keywords(reserved.begin(), reserved.end());
  for (const std::string_view keyword : split(other_keywords, ' ')) keywords.push_back(keyword);
  return suggest(word, keywords);
}

}  // namespace replsim::sql
