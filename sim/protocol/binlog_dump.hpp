#pragma once

#include "model/binlog/codec/event_writer.hpp"
#include "model/exec/session.hpp"
#include "model/replication/dump_thread.hpp"
#include "sim/protocol/packets.hpp"

namespace replsim::protocol {

/// Sends a simulated server's binary log to a real replica or reader. Its functions raise the source's errors.
class BinlogDump {
 public:
  /// `in` stands after the command's byte. A replica gives the rest of its wishes as user variables of its session.
  BinlogDump(Command command, ByteReader in, const Session& session, const Peer& source);

  std::uint32_t server_id() const { return server_id_; }
  /// Whether it ends with the log, instead of waiting for more.
  bool stops_at_end() const { return stops_at_end_; }
  /// Zero for none.
  Microseconds heartbeat_period() const { return heartbeat_period_; }
  std::uint32_t file() const { return thread_.file; }

  /// Sends a file's opening events, a transaction, or a file's end. Returns false if the log has nothing more.
  bool send_next(const Binlog& log, PacketWriter& packets);
  void send_heartbeat(const Binlog& log, PacketWriter& packets);

 private:
  DumpRequest read_request(Command command, ByteReader in, const Session& session, const Binlog& log);
  void send_opening(const Binlog& log, const LogFile& file, PacketWriter& packets);
  void send_group(const Binlog& log, const LogFile& file, PacketWriter& packets);
  void send_position(const Binlog& log, PacketWriter& packets);
  /// Those of the events, which start at `offset` of their file, that the replica wants.
  void send_events(std::string_view events, std::uint64_t offset, PacketWriter& packets) const;
  void send_event(std::string_view event, PacketWriter& packets) const;
  /// One that is in no file.
  void send_made_up(const EventHeader& header, std::string_view body, PacketWriter& packets) const;

  DumpThread thread_;
  std::uint64_t position_ = LogPosition::start;  // in the file, up to which the replica has it
  std::uint32_t server_id_ = 0;
  std::uint32_t source_id_ = 0;
  Microseconds heartbeat_period_ = 0;
  bool stops_at_end_ = false;
  bool is_file_open_ = false;
  bool is_resuming_ = false;  // by GTID, so that the first file's start is no restart of the source
  bool has_skipped_ = false;  // since the replica was last told its position
  bool knows_checksums_ = false;
  bool has_checksums_ = false;
  bool wants_annotations_ = false;
  bool knows_domain_gtids_ = false;
  bool is_semi_sync_ = false;
  bool skips_marked_ = false;
};

}  // namespace replsim::protocol
