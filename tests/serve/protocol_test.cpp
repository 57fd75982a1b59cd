#include <random>

#include <boost/test/unit_test.hpp>

#include "model/exec/passwords.hpp"
#include "tests/serve/wire_client.hpp"
#include "tests/support.hpp"

namespace replsim::test {
namespace {

using namespace std::string_literals;

std::vector<std::string> payloads_in(const std::string& bytes, std::size_t piece) {
  protocol::PacketReader reader;
  std::uint8_t sequence = 0;
  std::vector<std::string> payloads;
  for (std::size_t at = 0; at < bytes.size(); at += piece) {
    reader.add(std::string_view(bytes).substr(at, piece));
    while (std::optional<std::string> payload = reader.next(sequence, bytes.size()))
      payloads.push_back(std::move(*payload));
  }
  return payloads;
}

/// A conversation that uses most commands.
std::vector<std::string> sample_payloads() {
  return {"\x03SELECT * FROM t; DO 1",
          "\x16INSERT INTO t VALUES (?, ?)",
          "\x18\1\0\0\0\1\0long"s,
          "\x17\1\0\0\0\0\1\0\0\0\0\1\x08\0\xFE\0\2\0\0\0\0\0\0\0"s,
          "\x16SELECT ? + 1, v FROM t ORDER BY ? LIMIT ?",
          "\x17\2\0\0\0\0\1\0\0\0\0\1\x0C\0\1\0\1\0\4\xE8\7\1\2\2\1"s,
          "\x04t\0"s,
          "\x02test",
          "\x0E",
          "\x1F",
          "\x03SET @source_binlog_checksum = 'CRC32'",
          "\x15\7\0\0\0\1h\0\0\1\0"s,
          "\x12\4\0\0\0\1\0\7\0\0\0binlog.000001"s};
}

constexpr const char* table = "CREATE TABLE t (id INT PRIMARY KEY, v TEXT);";

BOOST_AUTO_TEST_SUITE(protocol_session)

BOOST_AUTO_TEST_CASE(payloads_survive_any_cutting) {
  constexpr std::size_t full = 0xFFFFFF;
  const std::vector<std::string> payloads{"a", "", std::string(full, 'b'), std::string(full + 1, 'c')};
  protocol::PacketWriter packets;
  for (const std::string& payload : payloads) packets.write([&payload](ByteWriter& out) { out.bytes(payload); });
  BOOST_TEST(packets.sequence == 6);
  BOOST_TEST((payloads_in(std::string(packets.unsent()), 65'521) == payloads));
  BOOST_TEST((payloads_in(framed("one") + framed("two", 1), 1) == std::vector{"one"s, "two"s}));
}

BOOST_AUTO_TEST_CASE(a_packet_past_the_limit_is_refused_at_its_header) {
  const auto fleet = fleet_of("SET GLOBAL max_allowed_packet = 32768;");
  WireClient stranger(*fleet);
  BOOST_TEST(error_in(stranger.send("\1\0\1\1"s)) == 1153);
  BOOST_TEST(stranger.session.is_over());
  WireClient client(*fleet);
  client.log_in();
  BOOST_TEST(error_in(client.send("\1\x80\0\0"s)) == 1153);
  BOOST_TEST(fleet->world().server(0).connections.size() == 1U);  // the scenario's own
}

BOOST_AUTO_TEST_CASE(no_damaged_conversation_harms_the_fleet) {
  std::mt19937 random(1);
  const auto fleet = fleet_of(table);
  {
    WireClient client(*fleet);
    client.log_in();
    for (const std::string& payload : sample_payloads())
      BOOST_TEST(error_in(client.send(framed(payload))) == 0, to_hex(payload));
  }
  for (int round = 0; round < 300; ++round) {
    WireClient client(*fleet);
    client.log_in();
    for (std::string payload : sample_payloads()) {
      if (random() % 4 == 0) payload[random() % payload.size()] = static_cast<char>(random());
      if (random() % 8 == 0) payload.resize(random() % payload.size());
      if (!payload.starts_with('\x08')) client.send(framed(payload));  // which shuts the server down
    }
  }
  WireClient client(*fleet);
  client.log_in();
  BOOST_TEST(contains(client.query("SELECT v FROM t WHERE id = 2"), "long"));
}

BOOST_AUTO_TEST_CASE(only_a_write_that_is_not_modelled_leaves_the_verdict_open) {
  for (const auto& [payload, status] : {std::pair{"\x03SHOW ENGINE INNODB STATUS", ExitStatus::ok},
                                        {"\x03"
                                         "CREATE TABLE a (id INT) ENGINE=ARCHIVE",
                                         ExitStatus::inconclusive},
                                        {"\x16"
                                         "CREATE TABLESPACE a",
                                         ExitStatus::inconclusive}}) {
    const auto fleet = fleet_of(table);
    {
      WireClient client(*fleet);
      client.log_in();
      BOOST_TEST(error_in(client.send(framed(payload))) == 1235);
      BOOST_TEST(error_in(client.query("INSERT INTO t VALUES (1, 'a')")) == 0);
    }
    const RunReport report = fleet->finish();
    BOOST_TEST((report.status() == status), report.verdict());
    BOOST_TEST(contains(report.notes.at(0).text, "not modelled"));
  }
}

BOOST_AUTO_TEST_CASE(steady_load_keeps_a_bounded_history) {
  const auto fleet = fleet_of(
      table + "INSERT INTO t VALUES (1, 'a'), (2, 'b');\nreplica> SET sql_log_bin = 0; DELETE FROM t WHERE id = 2;"s);
  {
    WireClient client(*fleet);
    client.log_in();
    for (int round = 0; round < 800; ++round) {
      client.query(fmt::format("UPDATE t SET v = {} WHERE id = 1", round));
      for (int idle = 0; idle < 99; ++idle) client.query("DO 0");
      fleet->tick();
    }
  }
  BOOST_TEST(fleet->scenario().live.entries.size() < 55'000U);
  BOOST_TEST(fleet->world().server(1).binlog.groups.first() > 0U);
  const Finding drift = finding_of(fleet->finish(), FindingKind::divergence);
  BOOST_TEST(drift.place->line == 3U);
  BOOST_TEST(drift.cause.rule != "history-trimmed");
}

BOOST_AUTO_TEST_CASE(a_password_is_known_by_its_hash_alone) {
  for (const std::string_view plugin : {native_password, caching_sha2_password}) {
    BOOST_TEST(is_hash_of(hash_password(plugin, "secret"), "secret"));
    BOOST_TEST(!is_hash_of(hash_password(plugin, "secret"), "Secret"));
  }
  // As MySQL 8.4 hashed it, with a salt of its own.
  BOOST_TEST(
      is_hash_of("0x2441243030352465363D280A0D093C1162232545341E1C61172769416E4F4E564A7254"
                 "6E62483454485973704F3468747649397631514E314E4E6A3130637754466563415730",
                 "p"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace

}  // namespace replsim::test
