#include <rapidcheck.h>

#include "tests/support.hpp"

namespace replsim::test {
namespace {

const std::string uuid = "00000000-0000-0000-0000-00000000000a";

using PlainSet = std::set<Gtid>;

Gtid gtid_from(std::uint8_t number) { return {number % 2 == 0 ? uuid : uuid + ":tag", number % 40 + 1}; }

std::pair<GtidSet, PlainSet> both_forms(const std::vector<std::uint8_t>& numbers) {
  std::pair<GtidSet, PlainSet> sets;
  for (const std::uint8_t number : numbers) {
    sets.first.add(gtid_from(number));
    sets.second.insert(gtid_from(number));
  }
  return sets;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(gtids)

BOOST_AUTO_TEST_CASE(a_set_of_intervals_is_a_set) {
  BOOST_TEST(rc::check([](const std::vector<std::uint8_t>& left, const std::vector<std::uint8_t>& right) {
    const auto [a, plain_a] = both_forms(left);
    const auto [b, plain_b] = both_forms(right);
    const GtidSet rest = GtidSet::parse(a.without(b).to_string()).value();
    for (std::uint8_t number = 0; number < 40; ++number) {
      const Gtid gtid = gtid_from(number);
      RC_ASSERT(rest.contains(gtid) == (plain_a.contains(gtid) && !plain_b.contains(gtid)));
    }
    RC_ASSERT(a.count() == plain_a.size());
    RC_ASSERT(a.contains(b) == std::ranges::includes(plain_a, plain_b));
    RC_ASSERT(a.intersects(b) == (rest.count() < a.count()));
    RC_ASSERT(!plain_a.contains(a.next_for(uuid)));
  }));
}

BOOST_AUTO_TEST_CASE(counts_may_be_in_the_billions) {
  const GtidSet all = GtidSet::parse(uuid + ":1-9000000000").value();
  const GtidSet rest = all.without(GtidSet::parse(uuid + ":5000000000").value());
  BOOST_TEST(rest.to_string() == uuid + ":1-4999999999:5000000001-9000000000");
  BOOST_TEST(rest.count() == 8'999'999'999U);
  BOOST_TEST(rest.next_for(uuid).number == 5'000'000'000);
}

BOOST_AUTO_TEST_CASE(a_malformed_set_is_not_a_set) {
  for (const std::string& text : {uuid + ":0", uuid + ":1-", uuid + ":99999999999999999999", std::string("abc:1")})
    BOOST_TEST(!GtidSet::parse(text).has_value(), text);
}

BOOST_AUTO_TEST_CASE(a_position_has_one_gtid_for_each_domain) {
  const DomainPosition position = DomainPosition::parse("1-2-30, 0-1-100");
  BOOST_TEST(position.to_string() == "0-1-100,1-2-30");
  BOOST_TEST(position.has_reached(DomainPosition::parse("0-7-100")));
  BOOST_TEST(!position.has_reached(DomainPosition::parse("0-1-5,2-1-1")));
  BOOST_CHECK_THROW(DomainPosition::parse("0-1-1,0-2-2"), SqlError);
}

BOOST_AUTO_TEST_CASE(an_errant_transaction_is_rehearsed_before_and_after_its_purge) {
  const std::string script =
      ".defaults gtid_mode=ON\n.server t\n.replicate m -> t\ns> CREATE DATABASE d;\nt> SET sql_log_bin = 0; CREATE "
      "DATABASE d;";
  const Finding fresh = finding_of(run_on_pair(script), FindingKind::errant_gtid);
  BOOST_TEST(detail_of(fresh, "purged") == "none");
  BOOST_TEST(contains(detail_of(fresh, "risk"), "t would stop with error 1007"));
  const Finding purged = finding_of(run_on_pair(script + "s> FLUSH LOGS; PURGE BINARY LOGS TO 'binlog.000002';"),
                                    FindingKind::errant_gtid);
  BOOST_TEST(detail_of(purged, "purged") == "00000000-0000-0000-0000-000000000002:1");
  BOOST_TEST(contains(detail_of(purged, "risk"), "t would be refused with error 13114"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace replsim::test
