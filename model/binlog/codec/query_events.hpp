#pragma once

#include "model/binlog/codec/event_writer.hpp"
#include "model/binlog/event.hpp"

/// Statements as events, with their status variables and context.
namespace replsim {

/// Whether it is a savepoint or an XA statement, as a server words those.
bool is_transaction_control(std::string_view text);

/// The statement, after its context and the file that it loads. `xid` stands for its transaction in the engine.
void write_statement(EventWriter& events, const Group& group, const Query& query, std::uint64_t xid);

/// Where a BEGIN, a COMMIT or their XA counterpart takes its status variables from.
enum class MarkerStatus : std::uint8_t { first_statement, last_statement, none };
void write_marker(EventWriter& events, const Group& group, std::string_view text, MarkerStatus status);

// These throw MalformedBytes, and refuse what is not modelled.

/// Takes an Intvar, RAND or User var event in.
void read_context(EventType type, std::string_view body, Inputs& inputs);

/// A Query, Query_compressed or Execute_load_query event. It views the event's bytes.
class QueryReader {
 public:
  QueryReader(const EventHeader& header, std::string_view body);
  QueryReader(const QueryReader&) = delete;
  QueryReader& operator=(const QueryReader&) = delete;
  ~QueryReader() = default;

  std::string_view text() const { return text_; }
  std::string_view database() const { return database_; }
  std::uint32_t file_id() const { return file_id_; }
  std::uint32_t thread_id() const { return thread_id_; }
  Query query(const LogFormat& format, Inputs inputs) const;

 private:
  EventHeader header_;
  std::uint32_t thread_id_ = 0;
  std::uint32_t exec_seconds_ = 0;
  std::uint16_t error_ = 0;
  std::uint32_t file_id_ = 0;
  std::string_view status_;
  std::string_view database_;
  std::string expanded_;
  std::string_view text_;
};

}  // namespace replsim
