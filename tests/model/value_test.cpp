#include <rapidcheck.h>

#include "model/value/assign.hpp"
#include "model/value/compare.hpp"
#include "model/value/json.hpp"
#include "tests/support.hpp"

namespace replsim::test {
namespace {

bool keys_agree_with_comparison(const Value& a, const Value& b, bool descending) {
  Diagnostics diagnostics;
  Key left;
  Key right;
  append_key(left, a, descending);
  append_key(right, b, descending);
  const int order = compare(a, b, {diagnostics, {}}) * (descending ? -1 : 1);
  return (order < 0) == (left < right) && (order == 0) == (left == right) && (order == 0 || !left.starts_with(right));
}

Decimal scaled(std::int32_t digits, std::uint8_t scale) { return {std::to_string(digits), scale % 6, scale % 6}; }

}  // namespace

BOOST_AUTO_TEST_SUITE(values)

BOOST_AUTO_TEST_CASE(keys_sort_as_values_compare) {
  BOOST_TEST(rc::check([](std::int64_t a, std::uint64_t b, bool descending) {
    return keys_agree_with_comparison(Value::integer(a), Value::unsigned_integer(b), descending);
  }));
  BOOST_TEST(rc::check([](double a, double b, bool descending) {
    return keys_agree_with_comparison(Value::real(a), Value::real(b), descending);
  }));
  BOOST_TEST(rc::check([](std::int32_t a, std::uint8_t a_scale, std::int32_t b, std::uint8_t b_scale) {
    return keys_agree_with_comparison(Value::decimal(scaled(a, a_scale)), Value::decimal(scaled(b, b_scale)), false);
  }));
  BOOST_TEST(rc::check([](const std::string& a, const std::string& b, bool descending) {
    return keys_agree_with_comparison(Value::text(a, {}), Value::text(a + '\0' + b, {}), descending);
  }));
}

BOOST_AUTO_TEST_CASE(decimals_add_exactly_and_survive_text) {
  BOOST_TEST(rc::check([](std::int32_t a, std::uint8_t a_scale, std::int32_t b, std::uint8_t b_scale) {
    const Decimal x = scaled(a, a_scale);
    const Decimal y = scaled(b, b_scale);
    return (x + y - y).compare(x) == 0 && Decimal::parse(x.to_string()).compare(x) == 0;
  }));
  BOOST_TEST((Decimal(1).divided_by(Decimal(3), 4) * Decimal(3)).to_string() == "1.0000");
  BOOST_TEST(Decimal::parse("-0.005").rounded(2).to_string() == "-0.01");
}

BOOST_AUTO_TEST_CASE(moments_survive_text_and_packing) {
  BOOST_TEST(rc::check([](std::uint32_t seconds) {
    const DateTime moment = *DateTime::from_epoch(seconds * one_second + 250);
    const DateTime read = parse_datetime(format_datetime(moment, 6))->value;
    return DateTime::unpack(read.pack()).to_epoch() == seconds * one_second + 250;
  }));
}

BOOST_AUTO_TEST_CASE(collations_differ_on_case_accents_and_padding) {
  const auto equal = [](std::string_view a, std::string_view b, Collation collation) {
    return sort_key(a, collation) == sort_key(b, collation);
  };
  BOOST_TEST(equal("Straße", "STRASSE", Collation::utf8mb4_0900_ai_ci));
  BOOST_TEST(!equal("Straße", "STRASSE", Collation::utf8mb4_general_ci));
  BOOST_TEST(!equal("a ", "a", Collation::utf8mb4_0900_ai_ci));
  BOOST_TEST(equal("a ", "a", Collation::utf8mb4_bin));
  BOOST_TEST(!equal("ä", "a", Collation::latin1_swedish_ci));
}

BOOST_AUTO_TEST_CASE(strict_mode_turns_clamping_into_an_error) {
  const Type tiny{.kind = Type::Kind::integer, .bytes = 1};
  Diagnostics lenient;
  BOOST_TEST(assign(Value::integer(300), tiny, "c", {lenient, {}}).to_string() == "127");
  BOOST_TEST(lenient.warnings.at(0).number() == 1264);
  Diagnostics strict{.strictness = Strictness::always};
  BOOST_CHECK_THROW(assign(Value::integer(300), tiny, "c", {strict, {}}), SqlError);
}

BOOST_AUTO_TEST_CASE(json_is_stored_as_mysql_prints_it) {
  BOOST_TEST(json::normalize(R"({"bb":1e0,"c":[null]})").value() == R"({"c": [null], "bb": 1.0})");
  BOOST_TEST(!json::normalize("{").has_value());
}

BOOST_AUTO_TEST_CASE(functions_take_extreme_and_malformed_values) {
  check_holds(R"(
    SELECT LAST_INSERT_ID(18446744073709551615) = 18446744073709551615;
    .expect rows (1)
    SELECT LAST_INSERT_ID() = 18446744073709551615;
    .expect rows (1)
    SELECT CAST(1e200 AS JSON) > CAST(1 AS JSON);
    .expect rows (1)
    DO LPAD('a', 5, X'80'), REVERSE(_utf8mb4 X'80');
  )");
}

BOOST_AUTO_TEST_CASE(a_value_past_what_the_model_holds_is_refused) {
  for (const auto& [sql, complaint] : std::vector<std::pair<std::string, std::string>>{
           {"SELECT SUM(a) FROM (SELECT 1e308 a UNION ALL SELECT 1e308) t", "the range of DOUBLE"},
           {".defaults max_allowed_packet=1073741824\nSELECT REPEAT('a', 100000000)", "bytes in one value"},
           {"SELECT CAST('a' AS BINARY(4000000000))", "bytes in one value"},
           {"SELECT JSON_EXTRACT('1', CONCAT('$', REPEAT('[0]', 1000)))", "levels in a JSON document"}}) {
    const RunReport report = run_scenario("test.sql", sql);
    BOOST_TEST((report.refusal && contains(report.refusal->message, complaint)), sql);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace replsim::test
