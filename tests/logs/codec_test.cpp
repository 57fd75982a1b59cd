// The bytes of binary logs, both ways. tests/data/binlogs/ has logs that real servers wrote, and the rows that they
// then had.
#include <fstream>

#include <boost/test/unit_test.hpp>
#include <nlohmann/json.hpp>
#include <rapidcheck.h>

#include "model/binlog/codec/file_encoder.hpp"
#include "model/replication/column_mapping.hpp"
#include "reports/event_text.hpp"
#include "sim/formats/binlog_reader.hpp"
#include "sim/io/input_file.hpp"
#include "tests/commands.hpp"
#include "tests/process.hpp"
#include "tests/support.hpp"

namespace replsim::test {
namespace {

const std::filesystem::path real_logs = root / "tests/data/binlogs";
const std::vector<std::string> recorded_releases{"mysql-5.7", "mysql-8.0", "mysql-8.4", "mysql-9.6", "mariadb-10.11"};

struct Decoded {
  std::vector<LoggedGroup> groups;
  std::optional<LogDamage> damage;
};

Decoded decode(std::string_view bytes) {
  LogDecoder decoder;
  BinlogReader reader(
      "log",
      [&bytes](std::string& more) {
        more += bytes;
        return !std::exchange(bytes, {}).empty();
      },
      decoder);
  Decoded decoded;
  while (std::optional<LoggedGroup> logged = reader.next()) decoded.groups.push_back(std::move(*logged));
  decoded.damage = reader.damage();
  return decoded;
}

std::string first_file_of(const Binlog& log) {
  std::string bytes;
  encode_file(log, log.files.front(), {.bytes = &bytes});
  return bytes;
}

/// A column's type, and values for it.
using Kind = std::pair<std::string_view, std::array<std::string_view, 3>>;
constexpr auto column_kinds = std::to_array<Kind>({
    {"TINYINT", {"-128", "127", "0"}},
    {"MEDIUMINT UNSIGNED", {"16777215", "8388608", "1"}},
    {"BIGINT UNSIGNED", {"18446744073709551615", "0", "42"}},
    {"DECIMAL(21,9)", {"-123456789012.123456789", "0.000000001", "0"}},
    {"FLOAT", {"1.5", "-3e38", "0"}},
    {"DOUBLE", {"0.1", "-2.5e300", "0"}},
    {"BIT(13)", {"b'1000000000001'", "0", "255"}},
    {"YEAR", {"2155", "1901", "0"}},
    {"DATE", {"'9999-12-31'", "'0000-00-00'", "'2024-02-29'"}},
    {"TIME", {"'-838:59:59'", "'12:00:01'", "0"}},
    {"DATETIME", {"'1000-01-01 00:00:00'", "'9999-12-31 23:59:59'", "0"}},
    {"TIMESTAMP NULL", {"'2038-01-19 03:14:07'", "'1970-01-01 00:00:01'", "0"}},
    {"CHAR(90) CHARACTER SET utf8", {"'żółw'", "''", "'a b'"}},
    {"VARCHAR(300) CHARACTER SET latin1", {"'café'", "REPEAT('x', 299)", "''"}},
    {"BINARY(3)", {"X'000100'", "''", "'abc'"}},
    {"MEDIUMBLOB", {"X'00FF'", "REPEAT('y', 9000)", "''"}},
    {"ENUM('a','b')", {"'a'", "'b'", "''"}},
    {"SET('a','b','c')", {"'a,c'", "''", "'b'"}},
    // The 5.1 releases lack these.
    {"TIME(3)", {"'-00:00:00.001'", "'838:59:58.999'", "0"}},
    {"DATETIME(6)", {"'2027-01-31 23:59:59.999999'", "'1000-01-01'", "0"}},
    {"JSON", {R"('{"a": [1, 2.5, null], "b": "c"}')", "'[]'", "'-7'"}},
});

const std::vector<std::string> log_settings{
    ".profile mysql-5.1.41",
    ".profile mysql-5.7\n.defaults binlog_checksum=NONE binlog_row_image=NOBLOB",
    ".profile mysql-8.0\n.defaults binlog_row_metadata=FULL binlog_rows_query_log_events=ON binlog_row_image=MINIMAL",
    ".profile mysql-8.4\n.defaults gtid_mode=ON binlog_transaction_compression=ON",
    ".profile mysql-9.6",
    ".profile mariadb-10.11\n.defaults log_bin_compress=ON log_bin_compress_min_len=20 binlog_row_metadata=FULL"};

std::string random_workload(std::size_t settings, const std::vector<std::uint8_t>& columns,
                            const std::vector<std::uint8_t>& changes) {
  const auto kind_of = [settings](std::uint8_t pick) {
    return column_kinds[pick % (column_kinds.size() - (settings == 0 ? 3 : 0))];
  };
  std::string script = log_settings[settings] +
                       "\n.defaults binlog_format=ROW sql_mode=''\n.server m\nCREATE TABLE t (id INT PRIMARY KEY";
  for (std::size_t at = 0; at < columns.size(); ++at) script += fmt::format(", c{} {}", at, kind_of(columns[at]).first);
  script += ") ENGINE=InnoDB;\n";
  for (const std::uint8_t pick : changes) {
    script += fmt::format("REPLACE INTO t VALUES ({}", pick % 4);
    for (const std::uint8_t column : columns)
      script += fmt::format(", {}", (pick + column) % 4 == 3 ? "NULL" : kind_of(column).second[(pick + column) % 4U]);
    script += pick % 5 == 0 ? ");\nDELETE FROM t WHERE id < 2;\n" : ");\n";
  }
  return script;
}

/// Whether a replica with the source's table reads the same cells from both.
bool has_same_rows(const Rows& logged, const Rows& read, const Instance& server) {
  const auto is_same = [&](const Row& one, const Row& other, bool is_after) {
    for (std::size_t at = 0; at < one.size(); ++at) {
      const bool has_cell = is_after ? logged.has_after(at) : logged.has_before(at);
      if (has_cell != (is_after ? read.has_after(at) : read.has_before(at))) return false;
      if (has_cell && !reinterpret(other[at], read.table.type(at), logged.table.type(at), server).is_identical(one[at]))
        return false;
    }
    return one.size() == other.size();
  };
  return std::ranges::equal(logged.rows, read.rows, [&](const Rows::Images& one, const Rows::Images& other) {
    return is_same(one.before, other.before, false) && is_same(one.after, other.after, true);
  });
}

/// An event for each row, since a log may split a statement's rows or join them.
std::vector<Rows> changes_of(const Group& group) {
  std::vector<Rows> changes;
  for (const Event& event : group.events) {
    if (event.rows() == nullptr) continue;
    for (const Rows::Images& row : event.rows()->rows) changes.emplace_back(*event.rows()).rows = {row};
  }
  return changes;
}

/// The scenario's last statements are the queries whose answers a real server gave.
void check_has_real_rows(const std::string& opening, const std::string& release) {
  const auto recorded = nlohmann::ordered_json::parse(std::ifstream(real_logs / (release + ".json")));
  std::string script =
      fmt::format(".profile {}\n.defaults {}\n{}\n", release, release == "mysql-8.4" ? "gtid_mode=ON" : "", opening);
  for (const auto& query : recorded.items()) script += "replica> " + query.key() + ";\n";
  const Scratch scratch;
  const Ran ran = run({"run", scratch.write("replay.sql", script), "--json", "--allow-files", real_logs});
  BOOST_TEST_REQUIRE(ran.status == 0, release << ": " << ran.err << ran.out.substr(0, 400));
  const auto steps = nlohmann::ordered_json::parse(ran.out).at("steps");
  std::size_t at = steps.size() - recorded.size();
  for (const auto& query : recorded.items())
    BOOST_TEST(steps[at++].at("rows") == query.value(), release << ": " << query.key());
}

}  // namespace

BOOST_AUTO_TEST_SUITE(codec)

BOOST_AUTO_TEST_CASE(any_rows_come_back_from_their_bytes) {
  BOOST_TEST(rc::check([](std::uint8_t settings, std::vector<std::uint8_t> columns, std::vector<std::uint8_t> changes) {
    columns.resize(std::min<std::size_t>(columns.size(), 12));
    changes.resize(std::min<std::size_t>(changes.size(), 6));
    const RunReport report =
        run_scenario("test.sql", random_workload(settings % log_settings.size(), columns, changes));
    RC_ASSERT(report.verdict().starts_with("OK"));
    const Server& server = report.world.server(0);
    const Decoded decoded = decode(first_file_of(server.binlog));
    RC_ASSERT(!decoded.damage && decoded.groups.size() == server.binlog.groups.size());
    for (std::size_t at = 0; at < decoded.groups.size(); ++at) {
      const Group& logged = *server.binlog.groups[at];
      const Group& read = decoded.groups[at].group;
      RC_ASSERT(event_names(logged) == event_names(read) && logged.id == read.id &&
                logged.end_offset == read.end_offset);
      RC_ASSERT(std::ranges::equal(changes_of(logged), changes_of(read), [&server](const Rows& one, const Rows& other) {
        return has_same_rows(one, other, server.instance);
      }));
    }
  }));
}

BOOST_AUTO_TEST_CASE(a_real_log_replays_to_the_rows_that_its_server_had) {
  for (const std::string& release : recorded_releases)
    check_has_real_rows(fmt::format(".replay {} -> source", (real_logs / (release + ".000001")).string()), release);
}

BOOST_AUTO_TEST_CASE(the_text_that_mariadb_binlog_prints_is_a_scenario) {
  const Scratch scratch;
  const Finished printed =
      run_shell_script(scratch.path(""), fmt::format("mariadb-binlog --no-defaults --local-load=. '{}' > log.sql",
                                                     (real_logs / "mariadb-10.11.000001").string()));
  BOOST_TEST_REQUIRE(printed.status == 0, printed.out);
  std::string text = read_text(scratch.path("log.sql"));
  const std::size_t name = text.find("INFILE '") + 8;
  text.replace(name, text.find('\'', name) - name, "rows.csv");
  check_has_real_rows(text + ".file rows.csv\n7,loaded\n.end", "mariadb-10.11");
}

BOOST_AUTO_TEST_CASE(mariadb_binlog_reads_the_files_that_run_writes) {
  const Scratch scratch;
  const std::string scenario =
      scratch.write("a.sql",
                    ".profile mariadb-10.11\n.defaults binlog_format=ROW\nCREATE TABLE t (d DECIMAL(5,2), v "
                    "VARCHAR(9));\nFLUSH LOGS;\nINSERT INTO t VALUES (-1.5, 'it');");
  BOOST_TEST(run({"run", scenario, "--binlog-dir", scratch.path("logs")}).status == 0);
  const Finished printed = run_shell_script(
      scratch.path("logs"),
      "mariadb-binlog --no-defaults --verify-binlog-checksum -v source/binlog.000001 source/binlog.000002");
  BOOST_TEST((printed.status == 0 && contains(printed.out, "###   @1=-1.50\n###   @2='it'")), printed.out);
  BOOST_TEST(contains(run({"run", scenario, "--binlog-dir", scratch.path("logs")}).err, "already has the log file"));
}

BOOST_AUTO_TEST_CASE(a_cut_log_is_read_up_to_the_cut) {
  const std::string whole = read_text(root / "tests/data/incidents/delete-order/m/binlog.000003");
  const std::vector<LoggedGroup> groups = decode(whole).groups;
  for (std::size_t size = groups.front().start; size < whole.size(); size += 37) {
    const Decoded cut = decode(std::string_view(whole).substr(0, size));
    BOOST_TEST_REQUIRE(std::ssize(cut.groups) == std::ranges::count_if(groups, [size](const LoggedGroup& one) {
                         return one.group.end_offset <= size;
                       }));
    BOOST_TEST_REQUIRE(cut.damage.has_value() == (groups[cut.groups.size()].start != size));
    BOOST_TEST_REQUIRE(
        (!cut.damage || (groups[cut.groups.size()].start <= cut.damage->offset && cut.damage->offset <= size)));
  }
}

BOOST_AUTO_TEST_CASE(a_checksum_shows_any_changed_byte) {
  const std::string whole = read_text(root / "tests/data/incidents/delete-order/m/binlog.000003");
  for (std::size_t at = decode(whole).groups.front().start; at < whole.size(); at += 41) {
    std::string changed = whole;
    changed[at] ^= 0x10;
    const std::optional<LogDamage> damage = decode(changed).damage;
    BOOST_TEST_REQUIRE((damage && damage->offset <= at), at);
  }
}

BOOST_AUTO_TEST_CASE(without_checksums_a_changed_byte_is_read_refused_or_called_damage) {
  std::size_t noticed = 0;
  for (const std::string& release : recorded_releases) {
    const std::string whole = read_text(real_logs / (release + ".000001"));
    for (std::size_t at = 0; at < whole.size(); at += 23) {
      std::string changed = whole;
      changed[at] = '\xFF';
      try {
        noticed += decode(changed).damage ? 1U : 0U;
      } catch (const Refusal&) {
        ++noticed;
      }
    }
  }
  BOOST_TEST(noticed > 100U);
}

BOOST_AUTO_TEST_CASE(an_encrypted_log_and_an_unknown_event_are_refused_by_name) {
  const auto says = [](const std::string& text) {
    return [text](const Refusal& refusal) { return contains(refusal.what(), text); };
  };
  std::string log = read_text(real_logs / "mysql-5.7.000001");
  const std::uint64_t start = decode(log).groups[1].start;
  log[start + 4] = 99;
  BOOST_CHECK_EXCEPTION(decode(log), Refusal, says(fmt::format("an event of type 99, at offset {}", start)));
  log[0] = '\xFD';
  BOOST_CHECK_EXCEPTION(decode(log), Refusal, says("an encrypted binary log"));
}

BOOST_AUTO_TEST_CASE(a_replay_keeps_to_its_positions_and_a_damaged_one_leaves_the_answer_open) {
  const Scratch scratch;
  const std::string whole = read_text(real_logs / "mysql-5.7.000001");
  const std::uint64_t rows = decode(whole).groups[2].start;
  scratch.write("cut.000001", whole.substr(0, rows + 100));
  const auto replay = [&scratch](const std::string& rest) {
    return run({"run", scratch.write("a.sql", ".profile mysql-5.7\n.replay " + rest)});
  };
  const Ran damaged = replay("cut.000001 -> source");
  BOOST_TEST((damaged.status == 3 && contains(damaged.out, "OPEN: ") && contains(damaged.out, "is damaged at offset")),
             damaged.out);
  BOOST_TEST(
      replay(
          fmt::format("cut.000001 -> source --stop-position={}\nSELECT COUNT(*) FROM every.numbers;\n.expect rows (0)",
                      rows))
          .status == 0);
  BOOST_TEST(contains(replay("cut.000001 -> source --stop-position=170").err, "inside a transaction"));
  BOOST_TEST(contains(replay(fmt::format("{} -> source", real_logs.string())).err, "outside the scenario's folder"));
}

BOOST_AUTO_TEST_CASE(a_replay_stops_at_a_time) {
  check_holds(
      "CREATE TABLE t (v INT);\nINSERT INTO t VALUES (1);\n.advance 1h\nDELETE FROM t;\n.server b\n"
      ".replay m -> b --stop-datetime='2027-01-01 00:30:00'\nb> SELECT v FROM t;\n.expect rows (1)\n");
}

BOOST_AUTO_TEST_CASE(audit_reads_a_binary_log_as_it_does_its_text) {
  const std::filesystem::path incident = root / "tests/data/incidents/unsafe-sysdate";
  const Ran ran = run(
      {"audit", "--schema", incident / "schema.sql", incident / "m/binlog.000002", "--set", "binlog_format=STATEMENT"});
  BOOST_TEST((ran.status == 1 && contains(ran.out, "SYSDATE") && contains(ran.out, "binlog.000002:5336")),
             ran.out << ran.err);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace replsim::test
