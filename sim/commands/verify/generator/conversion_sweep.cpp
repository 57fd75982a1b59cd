#include <array>

#include <fmt/format.h>

#include "model/policy/rules.hpp"
#include "sim/commands/verify/generator/sweeps.hpp"

namespace replsim {

namespace {

/// A column type, and a pattern for values at its edges.
struct EdgeColumn {
  char family;  // types of one family may convert to each other
  std::string_view type;
  std::string_view values;
};

constexpr std::string_view short_text = "['a'|''|'ab '|'é'|'abcd']";
constexpr std::string_view long_text = "['a'|'ab  '|'café'|REPEAT('x', 20)|'123']";
constexpr std::string_view short_bytes = "['a'|X'00'|X'FF01'|'abcd']";
constexpr std::string_view moments = "['2024-02-29 10:11:12'|'2024-02-29 10:11:12.345678'|'2023-12-31 23:59:59.9996']";
constexpr std::string_view times = "['10:11:12'|'-01:02:03.456789'|'838:59:59']";

constexpr auto edge_columns = std::to_array<EdgeColumn>({
    {'i', "TINYINT", "[1|-1|127|-128]"},
    {'i', "TINYINT UNSIGNED", "[1|200|255]"},
    {'i', "SMALLINT", "[1|-1|300|-32768]"},
    {'i', "SMALLINT UNSIGNED", "[1|40000]"},
    {'i', "MEDIUMINT", "[1|-70000|8388607]"},
    {'i', "INT", "[1|-1|300|2147483647|-2147483648]"},
    {'i', "INT UNSIGNED", "[1|3000000000|4294967295]"},
    {'i', "BIGINT", "[1|-1|9223372036854775807|-5000000000]"},
    {'i', "BIGINT UNSIGNED", "[1|18446744073709551615]"},
    {'f', "DECIMAL(10,4)", "[1.2345|-1.5|123456.7891]"},
    {'f', "DECIMAL(10,2)", "[1.25|-99999999.99]"},
    {'f', "DECIMAL(14,2)", "[1.25|-1.5|123456789012.34]"},
    {'f', "DECIMAL(14,6) UNSIGNED", "[1.234567|0|12345678.5]"},
    {'f', "DECIMAL(5,0)", "[1|-99999]"},
    {'f', "FLOAT", "[1.5|0.1|-3e38]"},
    {'f', "DOUBLE", "[1.5|0.1|-1.23456789012|1e300]"},
    {'s', "CHAR(4) CHARSET utf8mb4", short_text},
    {'s', "CHAR(4) CHARSET latin1", short_text},
    {'s', "CHAR(100) CHARSET utf8mb4", long_text},
    {'s', "VARCHAR(4) CHARSET utf8mb4", short_text},
    {'s', "VARCHAR(16) CHARSET latin1", short_text},
    {'s', "VARCHAR(20) CHARSET utf8mb3", long_text},
    {'s', "VARCHAR(20) CHARSET utf8mb4", long_text},
    {'s', "VARCHAR(300) CHARSET utf8mb4", long_text},
    {'s', "TINYTEXT CHARSET utf8mb4", long_text},
    {'s', "TEXT CHARSET utf8mb4", long_text},
    {'s', "MEDIUMTEXT CHARSET latin1", long_text},
    {'s', "LONGTEXT CHARSET utf8mb4", long_text},
    {'s', "BINARY(4)", short_bytes},
    {'s', "VARBINARY(16)", short_bytes},
    {'s', "BLOB", short_bytes},
    {'s', "JSON", "['1'|'\"a\"'|'{\"a\": 1}']"},
    {'m', "ENUM('a','b','c')", "['a'|'c']"},
    {'m', "ENUM('c','a')", "['a'|'c']"},
    {'m', "SET('a','b','c')", "['a'|'a,c'|'']"},
    {'m', "SET('a','b','c','d','e','f','g','h','i')", "['a'|'a,i']"},
    {'b', "BIT(1)", "[0|1]"},
    {'b', "BIT(7)", "[1|127]"},
    {'b', "BIT(20)", "[1|1000000]"},
    {'t', "YEAR", "[2024|1901]"},
    {'t', "DATE", "['2024-02-29']"},
    {'t', "TIME", times},
    {'t', "TIME(2)", times},
    {'t', "TIME(6)", times},
    {'t', "DATETIME", moments},
    {'t', "DATETIME(3)", moments},
    {'t', "DATETIME(4)", moments},
    {'t', "DATETIME(6)", moments},
    {'t', "TIMESTAMP NULL", moments},
    {'t', "TIMESTAMP(3) NULL", moments},
});

}  // namespace

std::string conversion_sweep(const Policy& policy, Grammar& grammar) {
  const EdgeColumn& source = edge_columns[grammar.below(edge_columns.size())];
  // Most pairs of two families are refused alike, so few of those are drawn.
  const bool keeps_family = grammar.below(6) > 0;
  const EdgeColumn* replica = nullptr;
  while (replica == nullptr || (keeps_family && replica->family != source.family))
    replica = &edge_columns[grammar.below(edge_columns.size())];
  const std::string_view sign =
      policy.is_on(Rule::conversions_take_replica_sign) ? "" : "[||,ALL_SIGNED|,ALL_UNSIGNED]";
  return grammar.expand(
      fmt::format(".defaults binlog_format=ROW~"
                  ".server s[| replica_type_conversions=ALL_LOSSY{0}| replica_type_conversions=ALL_NON_LOSSY{0}|"
                  " replica_type_conversions=ALL_LOSSY,ALL_NON_LOSSY{0}]~.replicate m -> s~"
                  "m> CREATE TABLE t (id INT PRIMARY KEY, c {1}[|, z INT DEFAULT 7]);~"
                  "s> SET sql_log_bin = 0;~s> ALTER TABLE t MODIFY c {2};~"
                  "m> INSERT INTO t (id, c) VALUES (1, {3})[|, (2, {3})|, (2, NULL)];~"
                  "[|m> UPDATE t SET c = {3} WHERE id = 1;~|m> DELETE FROM t WHERE id = 1;~]",
                  sign, source.type, replica->type, source.values));
}

}  // namespace replsim
