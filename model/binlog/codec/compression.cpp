#include "model/binlog/codec/compression.hpp"

#include <bit>
#include <memory>

#include <zlib.h>
#include <zstd.h>

#include "model/base/error.hpp"
#include "model/binlog/codec/event_writer.hpp"

namespace replsim {
namespace {

/// Output grows by this much at a time, and so only as far as the input really takes it.
constexpr std::size_t expansion_step = std::size_t{16} << 10U;

enum class PayloadField : std::uint8_t { end, size, algorithm, expanded_size };
constexpr std::uint64_t zstd_algorithm = 0;
constexpr std::uint64_t no_algorithm = 255;

/// Takes the whole events off the front.
void take_events(std::string_view& bytes, const std::function<void(std::string_view)>& take) {
  while (bytes.size() >= EventHeader::bytes) {
    const std::size_t size = EventHeader::read(bytes).size;
    if (size > largest_event) malformed("an event is larger than any server writes");
    if (size > bytes.size()) return;
    take(bytes.substr(0, size));
    bytes.remove_prefix(size);
  }
}

void expand_zstd(std::string_view stream, const std::function<void(std::string_view)>& take) {
  const std::unique_ptr<ZSTD_DCtx, std::size_t (*)(ZSTD_DCtx*)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  ZSTD_inBuffer input{stream.data(), stream.size(), 0};
  std::string held;
  for (bool has_more = true; has_more;) {
    const std::size_t kept = held.size();
    held.resize(kept + expansion_step);
    ZSTD_outBuffer output{held.data(), held.size(), kept};
    if (ZSTD_isError(ZSTD_decompressStream(context.get(), &output, &input)) != 0)
      malformed("a compressed transaction cannot be expanded");
    has_more = input.pos < input.size || output.pos == output.size;
    held.resize(output.pos);
    std::string_view rest = held;
    take_events(rest, take);
    held.erase(0, held.size() - rest.size());
  }
  if (!held.empty()) malformed("a compressed transaction ends in the middle of an event");
}

}  // namespace

std::string compress_part(std::string_view bytes) {
  const std::size_t length_bytes = std::max<std::size_t>((std::bit_width(bytes.size()) + 7) / 8, 1);
  std::string part;
  ByteWriter out(part);
  out.byte(0x80 + length_bytes);
  out.big_endian(bytes.size(), length_bytes);
  uLongf size = compressBound(bytes.size());
  out.zeros(size);
  ensure(compress(reinterpret_cast<Bytef*>(&part[1 + length_bytes]), &size,
                  reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()) == Z_OK,
         "zlib compresses into its own bound");
  part.resize(1 + length_bytes + size);
  return part;
}

std::string expand_part(std::string_view bytes) {
  ByteReader in(bytes);
  const std::uint64_t size = std::min<std::uint64_t>(in.big_endian(in.byte() % 8), largest_event);
  std::string input(in.rest());
  z_stream stream{.next_in = reinterpret_cast<Bytef*>(input.data()), .avail_in = static_cast<uInt>(input.size())};
  std::string expanded;
  int status = inflateInit(&stream);
  while (status == Z_OK && stream.total_out <= size) {
    stream.avail_out = static_cast<uInt>(std::min<std::uint64_t>(expansion_step, size + 1));
    expanded.resize(stream.total_out + stream.avail_out);
    stream.next_out = reinterpret_cast<Bytef*>(&expanded[stream.total_out]);
    status = inflate(&stream, Z_NO_FLUSH);
  }
  expanded.resize(stream.total_out);
  inflateEnd(&stream);
  if (status != Z_STREAM_END || expanded.size() != size) malformed("a compressed event cannot be expanded");
  return expanded;
}

std::string compress_payload(std::string_view events, int zstd_level) {
  std::string stream(ZSTD_compressBound(events.size()), '\0');
  stream.resize(ZSTD_compress(stream.data(), stream.size(), events.data(), events.size(), zstd_level));
  std::string body;
  ByteWriter out(body);
  const auto field = [&out](PayloadField which, std::uint64_t value) {
    out.byte(which);
    out.byte(ByteWriter::packed_size(value));
    out.packed(value);
  };
  field(PayloadField::algorithm, zstd_algorithm);
  field(PayloadField::expanded_size, events.size());
  field(PayloadField::size, stream.size());
  out.byte(PayloadField::end);
  return body + stream;
}

void expand_payload(std::string_view body, const std::function<void(std::string_view)>& take) {
  ByteReader in(body);
  std::uint64_t algorithm = no_algorithm;
  for (PayloadField field{}; (field = static_cast<PayloadField>(in.packed())) != PayloadField::end;) {
    ByteReader value(in.take(in.packed()));
    if (field == PayloadField::algorithm) algorithm = value.packed();
  }
  if (algorithm == zstd_algorithm) return expand_zstd(in.rest(), take);
  if (algorithm != no_algorithm)
    not_modelled(fmt::format("a transaction that is compressed by algorithm {}", algorithm));
  std::string_view rest = in.rest();
  take_events(rest, take);
  if (!rest.empty()) malformed("a transaction's payload ends in the middle of an event");
}

}  // namespace replsim
