// Connections by MariaDB Connector/C.

#include <span>

#include <dlfcn.h>
#include <mariadb/mysql.h>

#include "model/base/error.hpp"
#include "sim/commands/verify/real/connection.hpp"

namespace replsim::real {
namespace {

/// Loaded on first use, since with its TLS libraries it would slow the start of every other command.
void* connector_symbol(const char* name) {
  static void* const library = dlopen("libmariadb.so.3", RTLD_NOW | RTLD_LOCAL);
  void* const symbol = library != nullptr ? dlsym(library, name) : nullptr;
  if (symbol == nullptr) throw Refusal("verify needs MariaDB Connector/C", {}, "install libmariadb3");
  return symbol;
}

#define CONNECTOR(name) reinterpret_cast<decltype(&::mysql_##name)>(connector_symbol("mysql_" #name))

class ConnectorClient final : public Connection {
 public:
  ~ConnectorClient() override { CONNECTOR(close)(handle_); }

  bool open(const std::filesystem::path& socket, unsigned timeout) {
    const unsigned protocol = MYSQL_PROTOCOL_SOCKET;
    const unsigned only_for_load_data = 2;  // and every path in one is reworded to a file of the run's own

    CONNECTOR(options)(handle_, MYSQL_OPT_PROTOCOL, &protocol);
    CONNECTOR(options)(handle_, MYSQL_OPT_LOCAL_INFILE, &only_for_load_data);
    if (timeout > 0) CONNECTOR(options)(handle_, MYSQL_OPT_READ_TIMEOUT, &timeout);
    if (CONNECTOR(real_connect)(handle_, nullptr, "root", "", nullptr, 0, socket.c_str(), CLIENT_MULTI_RESULTS) ==
        nullptr)
      return false;
    id_ = CONNECTOR(thread_id)(handle_);
    return execute("SET NAMES utf8mb4").error == 0;
  }

  std::uint64_t id() const override { return id_; }

  Answer execute(std::string_view sql) override {
    Answer answer;
    for (int status = CONNECTOR(real_query)(handle_, sql.data(), sql.size()); status == 0;) {
      read_result(answer);
      status = CONNECTOR(errno)(handle_) != 0 ? 1 : CONNECTOR(next_result)(handle_);
    }
    if (const unsigned error = CONNECTOR(errno)(handle_); error != 0)
      return {.error = static_cast<int>(error), .message = CONNECTOR(error)(handle_), .has_warnings = true};
    return answer;
  }

 private:
  void read_result(Answer& answer) {
    MYSQL_RES* const result = CONNECTOR(store_result)(handle_);
    answer.has_warnings = CONNECTOR(warning_count)(handle_) > 0;
    if (result == nullptr) {
      answer.affected = CONNECTOR(affected_rows)(handle_);
      return;
    }
    if (answer.columns.empty()) {
      for (const MYSQL_FIELD& field : std::span(CONNECTOR(fetch_fields)(result), CONNECTOR(num_fields)(result)))
        answer.columns.emplace_back(field.name, field.name_length);
      const auto fetch_row = CONNECTOR(fetch_row);
      const auto fetch_lengths = CONNECTOR(fetch_lengths);
      while (char* const* const row = fetch_row(result)) {
        Answer::Cells& cells = answer.rows.emplace_back(answer.columns.size());
        for (std::size_t at = 0; at < cells.size(); ++at) {
          if (row[at] != nullptr) cells[at].emplace(row[at], fetch_lengths(result)[at]);
        }
      }
    }
    CONNECTOR(free_result)(result);
  }

  MYSQL* handle_ = CONNECTOR(init)(nullptr);
  std::uint64_t id_ = 0;
};

}  // namespace

void require_connector() { connector_symbol("mysql_init"); }

std::unique_ptr<Connection> connect_to(const std::filesystem::path& socket, unsigned timeout) {
  auto client = std::make_unique<ConnectorClient>();
  return client->open(socket, timeout) ? std::move(client) : nullptr;
}

}  // namespace replsim::real
