#include "sim/protocol/packets.hpp"

#include <algorithm>

namespace replsim::protocol {
namespace {

constexpr std::size_t header_bytes = 4;
/// A payload of this size goes on in the next packet.
constexpr std::size_t full_packet = 0xFFFFFF;
/// A buffer that has grown past this is given back once it is empty.
constexpr std::size_t kept_capacity = std::size_t{1} << 17U;

void empty(std::string& buffer) {
  buffer.clear();
  if (buffer.capacity() > kept_capacity) buffer.shrink_to_fit();
}

}  // namespace

void PacketReader::add(std::string_view bytes) {
  if (at_ > bytes_.size() / 2) bytes_.erase(0, std::exchange(at_, 0));
  bytes_ += bytes;
}

std::optional<std::string> PacketReader::next(std::uint8_t& sequence, std::size_t limit) {
  while (bytes_.size() - at_ >= header_bytes) {
    ByteReader in(std::string_view(bytes_).substr(at_));
    const std::size_t size = in.number(3);
    if (in.byte() != sequence) fail(ErrorCode::packets_out_of_order, "Got packets out of order");
    if (joined_.size() + size > limit) {
      ++sequence;
      fail(ErrorCode::packet_too_large, "Got a packet bigger than 'max_allowed_packet' bytes");
    }
    if (in.rest().size() < size) break;
    joined_ += in.take(size);
    at_ += header_bytes + size;
    ++sequence;
    if (at_ == bytes_.size()) {
      empty(bytes_);
      at_ = 0;
    }
    if (size < full_packet) return std::exchange(joined_, {});
  }
  return std::nullopt;
}

void PacketWriter::seal(std::size_t start) {
  while (true) {
    const std::size_t size = std::min(bytes_.size() - start - header_bytes, full_packet);
    ByteWriter(bytes_).overwrite(start, size | std::size_t{sequence++} << 24U, header_bytes);
    if (size < full_packet) return;
    start += header_bytes + size;
    bytes_.insert(start, header_bytes, '\0');
  }
}

void PacketWriter::write_ok(const Ending& ending) {
  write([&ending](ByteWriter& out) {
    out.byte(0);
    out.packed(ending.affected);
    out.packed(ending.insert_id);
    out.number(ending.status, 2);
    out.number(ending.warnings, 2);
    if (!ending.info.empty()) write_counted(out, ending.info);
  });
}

void PacketWriter::write_eof(const Ending& ending) {
  write([&ending](ByteWriter& out) {
    out.byte(0xFE);
    out.number(ending.warnings, 2);
    out.number(ending.status, 2);
  });
}

void PacketWriter::write_error(const Condition& error) {
  constexpr std::size_t longest_message = 511;
  write([&error](ByteWriter& out) {
    out.byte(0xFF);
    out.number(error.number(), 2);
    out.byte('#');
    out.bytes(error.sqlstate());
    out.bytes(std::string_view(error.message).substr(0, longest_message));
  });
}

void PacketWriter::note_sent(std::size_t count) {
  sent_ += count;
  if (sent_ == bytes_.size()) {
    empty(bytes_);
    sent_ = 0;
  } else if (sent_ > bytes_.size() / 2) {
    bytes_.erase(0, std::exchange(sent_, 0));
  }
}

void write_counted(ByteWriter& out, std::string_view text) {
  out.packed(text.size());
  out.bytes(text);
}

void write_terminated(ByteWriter& out, std::string_view text) {
  out.bytes(text);
  out.byte(0);
}

std::string_view read_terminated(ByteReader& in) {
  const std::string_view text = in.take(std::min(in.rest().find('\0'), in.rest().size()));
  if (!in.empty()) in.byte();
  return text;
}

}  // namespace replsim::protocol
