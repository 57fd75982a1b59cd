#include <boost/test/unit_test.hpp>
#include <mariadb/mysql.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include "tests/process.hpp"
#include "tests/support.hpp"

namespace replsim::test {
namespace {

/// `replsim serve`, with a Connector/C connection to its source.
class Connected {
 public:
  explicit Connected(const std::string& profile) {
    BOOST_TEST_REQUIRE(pipe(output_.data()) == 0);
    server_.emplace(std::vector<std::string>{REPLSIM_PROGRAM, "serve", "--json", "--profile", profile},
                    std::map<int, int>{{1, output_[1]}});
    std::string unread;
    const auto fleet = nlohmann::json::parse(read_until(output_[0], unread, "\n").value());
    password = fleet["password"];
    BOOST_TEST_REQUIRE(mysql_real_connect(handle, "127.0.0.1", "root", password.c_str(), "test",
                                          fleet["servers"]["source"]["port"], nullptr, 0) != nullptr,
                       mysql_error(handle));
  }
  Connected(const Connected&) = delete;
  Connected& operator=(const Connected&) = delete;
  ~Connected() {
    mysql_close(handle);
    std::ranges::for_each(output_, close);
  }

  /// The first cell of the result, if there is one.
  std::string query(const std::string& text) const {
    BOOST_TEST_REQUIRE(mysql_query(handle, text.c_str()) == 0, mysql_error(handle));
    const std::unique_ptr<MYSQL_RES, decltype(&mysql_free_result)> result(mysql_store_result(handle),
                                                                          mysql_free_result);
    const char* cell = result ? mysql_fetch_row(result.get())[0] : "";
    return cell != nullptr ? cell : "NULL";
  }

  auto prepare(const std::string& text) const {
    std::unique_ptr<MYSQL_STMT, decltype(&mysql_stmt_close)> statement(mysql_stmt_init(handle), mysql_stmt_close);
    BOOST_TEST_REQUIRE(mysql_stmt_prepare(statement.get(), text.c_str(), text.size()) == 0,
                       mysql_stmt_error(statement.get()));
    return statement;
  }

  MYSQL* handle = mysql_init(nullptr);
  std::string password;

 private:
  std::array<int, 2> output_{};
  std::optional<Process> server_;
};

struct Record {
  std::int8_t tiny = 0;
  std::uint64_t big = 0;
  double real = 0;
  MYSQL_TIME moment{};
  MYSQL_TIME span{};
  std::array<char, 8> bytes{};

  std::array<MYSQL_BIND, 6> binds() {
    return {{{.buffer = &tiny, .buffer_type = MYSQL_TYPE_TINY},
             {.buffer = &big, .buffer_type = MYSQL_TYPE_LONGLONG, .is_unsigned = 1},
             {.buffer = &real, .buffer_type = MYSQL_TYPE_DOUBLE},
             {.buffer = &moment, .buffer_type = MYSQL_TYPE_DATETIME},
             {.buffer = &span, .buffer_type = MYSQL_TYPE_TIME},
             {.buffer = bytes.data(), .buffer_length = bytes.size(), .buffer_type = MYSQL_TYPE_BLOB}}};
  }
};

void check_round_trip(const Connected& client) {
  client.query(
      "CREATE TABLE t (id INT PRIMARY KEY AUTO_INCREMENT, a TINYINT, b BIGINT UNSIGNED, c DOUBLE, d DATETIME(6), e "
      "TIME, f BLOB)");
  Record sent{-5,
              ~std::uint64_t{0},
              0.1,
              {2026, 2, 3, 4, 5, 6, 7},
              {0, 0, 0, 100, 2, 3, 0, 1},
              {'\'', '\\', '\0', '\xFF', '?', '\r', '\n', ';'}};
  const auto insert = client.prepare("INSERT INTO t VALUES (NULL, ?, ?, ?, ?, ?, ?)");
  mysql_stmt_bind_param(insert.get(), sent.binds().data());
  for (const unsigned id : {1U, 2U}) {
    BOOST_TEST_REQUIRE(mysql_stmt_execute(insert.get()) == 0, mysql_stmt_error(insert.get()));
    BOOST_TEST(mysql_stmt_insert_id(insert.get()) == id);
  }
  BOOST_TEST(client.query("SELECT CONCAT_WS(' ', a, b, c, d, e, HEX(f)) FROM t LIMIT 1") ==
             "-5 18446744073709551615 0.1 2026-02-03 04:05:06.000007 -100:02:03 275C00FF3F0D0A3B");

  const auto select = client.prepare("SELECT a AS x, b, c, d, e, f FROM t AS u WHERE a = ? LIMIT 1");
  const std::unique_ptr<MYSQL_RES, decltype(&mysql_free_result)> metadata(mysql_stmt_result_metadata(select.get()),
                                                                          mysql_free_result);
  const MYSQL_FIELD& first = *mysql_fetch_field_direct(metadata.get(), 0);
  BOOST_TEST(fmt::format("{} {} {} {} {}", first.db, first.table, first.org_table, first.name, first.org_name) ==
             "test u t x a");
  BOOST_TEST(first.type == MYSQL_TYPE_TINY);
  Record got;
  mysql_stmt_bind_param(select.get(), sent.binds().data());
  mysql_stmt_bind_result(select.get(), got.binds().data());
  BOOST_TEST_REQUIRE((mysql_stmt_execute(select.get()) == 0 && mysql_stmt_fetch(select.get()) == 0),
                     mysql_stmt_error(select.get()));
  BOOST_TEST((got.tiny == sent.tiny && got.big == sent.big && got.real == sent.real && got.bytes == sent.bytes));
  BOOST_TEST((got.moment.second_part == 7U && got.moment.day == 3U && got.span.hour == 100U && got.span.neg == 1));
  BOOST_TEST(mysql_stmt_fetch(select.get()) == MYSQL_NO_DATA);
}

BOOST_AUTO_TEST_SUITE(connector)

BOOST_AUTO_TEST_CASE(prepared_statements_keep_values_and_metadata) {
  for (const char* profile : {"mysql-8.4", "mariadb-10.11"}) check_round_trip(Connected(profile));
}

BOOST_AUTO_TEST_CASE(a_reset_and_a_change_of_user_keep_only_the_id) {
  const Connected client("mysql-8.4");
  const std::string id = client.query("SELECT CONNECTION_ID()");
  BOOST_TEST(id == std::to_string(mysql_thread_id(client.handle)));
  client.query("CREATE USER app IDENTIFIED BY 'pw'");
  client.query("SET @v = 1");
  BOOST_TEST(mysql_reset_connection(client.handle) == 0);
  BOOST_TEST(client.query("SELECT @v") == "NULL");
  BOOST_TEST(mysql_change_user(client.handle, "app", "pw", nullptr) == 0, mysql_error(client.handle));
  BOOST_TEST(client.query("SELECT CONCAT(CURRENT_USER(), CONNECTION_ID())") == "app@%" + id);
  BOOST_TEST(mysql_change_user(client.handle, "root", "pw", nullptr) != 0);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace

}  // namespace replsim::test
