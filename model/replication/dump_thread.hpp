#pragma once

#include <variant>

#include "model/replication/channel.hpp"

/// The source's end of a replication connection: where it starts, and what it leaves out.
namespace replsim {

/// A server, as the other end sees it.
struct Peer {
  const Instance& server;
  const Binlog& binlog;
};

struct FileRequest {
  std::string log_base;  // empty for the oldest file
  LogPosition position;
};

struct DomainRequest {
  DomainPosition position;
  bool is_strict = false;
  bool ignores_duplicates = false;
};

/// A GTID set is all that the replica has.
using DumpRequest = std::variant<FileRequest, GtidSet, DomainRequest>;

/// Raises the error with which the source refuses the request.
DumpThread start_dump_thread(const DumpRequest& request, const Peer& source);
bool has_more(const DumpThread& dump_thread, const Binlog& source);
/// Whether the replica has that transaction already. Raises the source's error if the replica's position is not in the
/// log.
bool is_before_start(DumpThread& dump_thread, const DomainGtid& gtid, const Binlog& source);

}  // namespace replsim
