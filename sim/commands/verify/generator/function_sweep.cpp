#include <algorithm>

#include <boost/algorithm/string/replace.hpp>

#include "model/base/text.hpp"
#include "model/inventory/inventory.hpp"
#include "sim/commands/verify/generator/sweeps.hpp"

namespace replsim {

namespace {

/// The characters [ ] % | ~ mean something to a Grammar, so these patterns write them as ⟦ ⟧ ⟪ ⟫ ⟩.
constexpr std::string_view edge_values = R"(
count [NULL|0|1|1|2|2|3|-1|-3|10|70|'2'|1.5|i]
integer [NULL|0|1|-1|7|64|255|-128|2147483648|9223372036854775807|-9223372036854775808|18446744073709551615|i|u]
number [%integer|%integer|0.5|-2.5|1.005|0.0|2.5e0|-1e-7|1e308|99999999999999999999.999|'12'|'1.5'|'3x'|''|d|f]
text [NULL|''|' '|'a'|'b'|'Ab '|' ab,cd'|'é'|'Straße'|'😀'|'12'|'a_c'|'it''s'|'a\\b'|X'4142'|12|1.50|s|s|b]
date [NULL|'2024-02-29'|'2024-02-29 23:59:59.5'|'2023-12-31 00:00:00'|'1970-01-01'|'2038-01-19 03:14:08'|da|dt]
date ['9999-12-31 23:59:59'|'1000-01-01'|'0000-00-00'|'2024-00-10'|'2023-02-30'|''|'x'|20240229|DATE'2024-01-31'|da|dt]
time [NULL|'00:00:00'|'10:11:12'|'-01:02:03.5'|'838:59:59'|'900:00:00'|'1 02:03:04'|'10:61:00'|101112|''|'x'|t|t|dt]
json [NULL|'{}'|'⟦⟧'|'⟦1, 2, ⟦3⟧⟧'|'{"a": 1, "b": {"c": ⟦1, "x"⟧}}'|'{"bb":1,"a":null}'|'"x"'|'1.5'|'true'|'{'|''|j|j]
path [NULL|'$'|'$.a'|'$.a'|'$.b.c'|'$.z'|'$⟦0⟧'|'$⟦5⟧'|'$.b.c⟦1⟧'|'$.*'|'$⟦*⟧'|'a']
member [NULL|1|-2.5|'x'|''|TRUE|s|i|j|JSON_ARRAY(1)]
key ['a'|'bb'|''|'a'|s|1]
regex [NULL|'^a'|'b$'|'⟦a-c⟧+'|'(a)(b)'|'.'|''|'A'|'⟦⟦:digit:⟧⟧'|'\\d+'|'⟦⟦:<:⟧⟧a'|'\\ba'|'('|'a{2'|'*'|'a*']
replacement [NULL|''|'X'|'$1'|'\\1'|'<\\0>']
like [NULL|''|'a⟪'|'⟪b'|'_'|'a\\_c'|'⟪'|'A⟪'|s]
format [NULL|''|'⟪Y-⟪m-⟪d'|'⟪H:⟪i:⟪s.⟪f'|'⟪W ⟪M ⟪D'|'⟪j ⟪U ⟪u ⟪v ⟪x'|'⟪r'|'⟪y⟪c⟪e ⟪T'|'⟪⟪ ⟪q']
unit [MICROSECOND|SECOND|MINUTE|HOUR|DAY|WEEK|MONTH|QUARTER|YEAR]
interval INTERVAL [%count|%count|100000|-100000] %unit
interval INTERVAL ['1:2'|'-1 2'|'1'|'1 2 3'|''] [DAY_HOUR|HOUR_MINUTE|YEAR_MONTH|MINUTE_SECOND]
zone [NULL|'+00:00'|'+05:30'|'-08:00'|'+15:00'|'x']
period [NULL|202401|9912|1|202413|0|200012]
base [NULL|2|10|10|16|36|37|1|-10|-16]
seconds [NULL|0|1|-1|1.5|86399|1700000000|2147483648|3020400|99999999999|'12'|i]
address [NULL|'10.0.0.1'|'255.255.255.255'|'1.2.3'|'1.2.3.256'|'::1'|'fe80::1:2'|'::ffff:1.2.3.4'|'1::2::3'|''|'x']
packed [NULL|X'0A000001'|X'00000000000000000000FFFF01020304'|X'00000000000000000000000001020304'|X'FE80000000000000000000000000ABCD'|'x']
uuid [NULL|'6ccd780c-baba-1026-9564-5b8c656024db'|'{6ccd780c-baba-1026-9564-5b8c656024db}'|'6ccd780cbaba102695645b8c656024db'|'x'|'']
gtids [NULL|''|'3e11fa47-71ca-11e1-9e33-c80aa9429562:1-5'|'3e11fa47-71ca-11e1-9e33-c80aa9429562:3:7'|'x']
bits [NULL|0|256|384|512|1]
digits [NULL|''|'41'|'4g'|'F'|'YWJj'|'YQ=='|'YQ'|'-11'|'zz'|255]
one ['one'|'all'|'ALL'|'some'|NULL]
wkt [NULL|'POINT(1 2)'|'point( -1.5 2e1 )'|'LINESTRING(0 0,1 1)'|'POLYGON((0 0,0 1,1 1,0 0))'|'MULTIPOINT(1 1,2 2)'|'POINT(1)'|'']
srid [NULL|0|4326|3857]
point [NULL|POINT(1, 2)|POINT(0, 0)|POINT(i, d)]
line [NULL|LINESTRING(POINT(0, 0), POINT(0, 1), POINT(1, 1), POINT(0, 0))|ST_GeomFromText('LINESTRING(0 0,1 1)')]
area [NULL|ST_GeomFromText('POLYGON((0 0,0 1,1 1,0 0))')]
geometry [%point|%point|%line|%area|ST_GeomFromText('POINT(1 2)', 4326)]
wkb [NULL|ST_AsBinary(%geometry)|ST_AsBinary(%geometry)|X'01']
any [%number|%text|%date|%time]
type [SIGNED|UNSIGNED|CHAR|CHAR(2)|BINARY|BINARY(3)|DECIMAL(5,2)|DECIMAL|DATE|DATETIME|DATETIME(3)|TIME|TIME(1)|DOUBLE|JSON]
pair [%number %relation %number|%text %relation %text|%date %relation %date|%time %relation %time|%any %relation %any]
relation [=|<>|<|<=|>|>=|<=>]
)";

/// A line is of functions, a colon, and the kinds of their arguments. The last kinds repeat.
constexpr std::string_view signatures = R"(
abs acos asin atan atan2 bit_count ceil ceiling cos cot degrees exp floor ln log log10 log2 mod pow power: number
radians sign sin sqrt tan bin oct inet_ntoa interval: number
round truncate: number count
format: number count text
ascii bit_length char_length character_length charset coercibility collation compress concat concat_ws crc32: text
field find_in_set instr lcase length lower ltrim md5 octet_length ord password quote replace reverse rtrim: text
sha sha1 soundex strcmp to_base64 ucase upper uncompress uncompressed_length json_quote: text
left right repeat substring substr mid: text count
lpad rpad: text count text
locate: text text count
substring_index: text text count
insert: text count count text
elt make_set: count text
export_set: integer text text text count
space char: count
sha2: text bits
unhex from_base64: digits
conv: digits base
hex isnull any_value coalesce greatest least ifnull nullif if: any
regexp_like regexp_instr regexp_substr: text regex count
regexp_replace: text regex replacement count
inet_aton inet6_aton is_ipv4 is_ipv6: address
inet6_ntoa is_ipv4_compat is_ipv4_mapped: packed
bin_to_uuid: packed count
is_uuid uuid_to_bin: uuid count
gtid_subset gtid_subtract: gtids
date day dayname dayofmonth dayofweek dayofyear datediff last_day month monthname quarter to_days to_seconds: date
weekday weekofyear year: date
week yearweek adddate subdate: date count
timestamp: date time
hour minute second microsecond time time_to_sec: time
addtime subtime timediff: moment time
date_format: date format
time_format: time format
str_to_date: moment format
from_unixtime: seconds format
sec_to_time from_days: seconds
makedate maketime benchmark: count
period_add period_diff: period
convert_tz: date zone
json_valid json_type json_unquote json_depth json_merge json_merge_patch json_merge_preserve json_overlaps: json
json_extract json_keys json_length json_remove: json path
json_contains: json json path
json_contains_path: json one path
json_set json_insert json_replace json_array_append: json path member path member path member
json_array: member
json_object: key member key member key member
pi point: number
geomfromtext st_geomfromtext st_geometryfromtext st_pointfromtext st_linefromtext st_linestringfromtext: wkt srid
st_polyfromtext st_polygonfromtext: wkt srid
geomfromwkb st_geomfromwkb st_geometryfromwkb: wkb srid
asbinary astext st_asbinary st_astext st_aswkb st_aswkt st_geometrytype geometrycollection: geometry
st_srid st_x st_y: geometry srid
linestring multipoint: point
polygon multilinestring: line
multipolygon: area
)";

/// Operators, and functions with a syntax of their own.
constexpr std::string_view forms = R"(
moment [%date|%time]
form %number [+|-|*|/|DIV|MOD] %number
form %any [+|-|*|/] %any
form %integer [&|^|<<|>>|⟫] %integer
form [-|⟩|NOT ] (%number)
form %pair
form %pair
form %any [AND|OR|XOR] %number
form %any IS [NULL|NOT NULL|TRUE|NOT FALSE|UNKNOWN]
form [%number [|NOT ]IN (%number, %number)|%text IN (%text, %text)|%date IN (%date, %date)]
form [%number [|NOT ]BETWEEN %number AND %number|%text BETWEEN %text AND %text|%date BETWEEN %date AND %date]
form %text [|NOT ]LIKE %like
form %text [REGEXP|NOT RLIKE] %regex
form [CASE %number WHEN %number THEN %any ELSE %any END|CASE WHEN %number THEN %number ELSE %number END]
form CAST(%any AS %type)
form [CONVERT(%text USING [latin1|ascii|utf8mb4|binary])|BINARY %text|CHAR(%count, 65 USING [utf8mb4|latin1])]
form [TRIM(%text)|TRIM([BOTH|LEADING|TRAILING] %text FROM %text)|POSITION(%text IN %text)]
form [DATE_ADD(%date, %interval)|DATE_SUB(%date, %interval)|%moment [+|-] %interval]
form [TIMESTAMPADD(%unit, %count, %date)|TIMESTAMPDIFF(%unit, %date, %date)]
form EXTRACT([%unit|YEAR_MONTH|DAY_SECOND|HOUR_MINUTE] FROM %moment)
form [j[->|->>]['$.a'|'$.b'|'$.z'|'$.*']|JSON_VALUE(%json, '$.a')|%member MEMBER OF (%json)]
form UNIX_TIMESTAMP(%date)
form (SELECT [SUM|AVG|MIN|MAX|COUNT|BIT_OR|BIT_AND|BIT_XOR|STDDEV|VARIANCE](w.[i|u|d|f|s|da|t]) FROM v w)
)";

constexpr std::string_view value_tables = R"(
.server s
.replicate m -> s
m> CREATE TABLE v (id INT PRIMARY KEY, i INT, u BIGINT UNSIGNED, d DECIMAL(10,3), f DOUBLE, s VARCHAR(40), b VARBINARY(8), da DATE, dt DATETIME(3), t TIME, j JSON) CHARSET utf8mb4;
m> INSERT INTO v VALUES (1, 7, 3, 2.5, 0.1, 'abc', 'ab', '2024-02-29', '2024-12-31 23:59:59.250', '10:11:12', '{"a": 1, "b": [2]}'), (2, -3, 0, -1234.567, -1e10, ' Café ', '', '1999-01-01', '2000-01-01', '-00:00:01', '[]');
m> CREATE TABLE r (id INT PRIMARY KEY, v BLOB);
)";

/// Empty if there is no line for the function.
std::vector<std::string_view> argument_kinds(std::string_view function) {
  for (const std::string_view line : split(signatures, '\n')) {
    const std::size_t colon = line.find(": ");
    if (colon != std::string_view::npos && std::ranges::count(split(line.substr(0, colon), ' '), function) > 0)
      return split(line.substr(colon + 2), ' ');
  }
  return {};
}

/// A pattern for calls of the function, with one of the few smallest numbers of arguments that the release takes.
std::string calls_of(const Inventory::Entry& function) {
  constexpr std::size_t most_counts = 3;
  const std::vector<std::string_view> kinds = argument_kinds(function.name);
  std::vector<std::string> calls;
  std::vector<std::string> arguments;
  for (std::size_t count = 0; count <= Inventory::most_arguments && calls.size() < most_counts; ++count) {
    if (Inventory::takes(function, count))
      calls.push_back(fmt::format("{}({})", upper(function.name), join(arguments, ", ")));
    arguments.push_back(fmt::format("%{}", kinds[std::min(count, kinds.size() - 1)]));
  }
  return '[' + join(calls, "|") + ']';
}

/// Puts back the characters that mean something to a Grammar.
std::string unescaped(std::string text) {
  for (const auto& [written, meant] : {std::pair{"⟦", "["}, {"⟧", "]"}, {"⟪", "%"}, {"⟫", "|"}, {"⟩", "~"}})
    boost::replace_all(text, written, meant);
  return text;
}

}  // namespace

bool is_swept_function(std::string_view name) { return !argument_kinds(name).empty(); }

std::string function_sweep(const Policy& policy, Grammar& grammar) {
  constexpr std::size_t calls = 4;
  grammar.add(edge_values);
  grammar.add(forms);
  std::vector<Inventory::Entry> functions;
  std::ranges::copy_if(policy.inventory().entries(Inventory::Section::functions), std::back_inserter(functions),
                       [](const Inventory::Entry& function) { return is_swept_function(function.name); });
  const std::string pattern = grammar.below(4) == 0 ? "%form" : calls_of(functions[grammar.below(functions.size())]);
  std::string text = grammar.expand(".defaults binlog_format=[STATEMENT|ROW]").append(value_tables);
  for (std::size_t at = 1; at <= calls; ++at) {
    text += fmt::format("m> SELECT {0} FROM v ORDER BY id;\nm> INSERT INTO r SELECT {1}0 + id, {0} FROM v;\n",
                        unescaped(grammar.expand(pattern)), at);
  }
  return text;
}

}  // namespace replsim
