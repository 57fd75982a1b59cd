// Digests, and conversions between bytes and their spellings.

#include <charconv>

#include <boost/crc.hpp>
#include <boost/endian/conversion.hpp>
#include <md5.h>
#include <sha1.h>
#include <sha2.h>
#include <zlib.h>

#include "model/base/text.hpp"
#include "model/exec/context.hpp"
#include "model/exec/functions/function.hpp"

namespace replsim {
namespace {

using Digest = char* (*)(const std::uint8_t*, std::size_t, char*);

Value digest(const Call& call, Digest algorithm) {
  const std::string bytes = call.bytes(0);
  std::array<char, SHA512_DIGEST_STRING_LENGTH> hex{};
  return call.result(algorithm(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size(), hex.data()));
}

Value sha2(const Call& call) {
  const std::int64_t bits = call.integer(1);
  if (bits == 224) not_modelled("SHA2() with 224 bits");
  if (bits == 0 || bits == 256) return digest(call, SHA256Data);
  return bits == 384 ? digest(call, SHA384Data) : bits == 512 ? digest(call, SHA512Data) : Value{};
}

Value crc32(const Call& call) {
  const std::string bytes = call.bytes(0);
  boost::crc_32_type crc;
  crc.process_bytes(bytes.data(), bytes.size());
  return Value::unsigned_integer(crc.checksum());
}

std::string in_base(WideInteger number, int base) {
  std::array<char, 65> digits{};
  return upper(
      {digits.data(), std::to_chars(digits.begin(), digits.end(), static_cast<std::uint64_t>(number), base).ptr});
}

Value hex(const Call& call) {
  const Type& type = call.node().arguments[0].type;
  return call.result(type.is_number() ? in_base(integer_operand(call[0], call.diagnostics()), 16)
                                      : to_hex(call.bytes(0)));
}

Value unhex(const Call& call) {
  const std::optional<std::string> bytes = from_hex(call.bytes(0));
  if (!bytes && call.is_on(Rule::functions_warn_of_bad_arguments))
    call.diagnostics().complain(ErrorCode::wrong_value_for_function, "Incorrect string value for function unhex");
  return bytes ? call.result(*bytes) : Value{};
}
/// A negative base means that the number on that side is signed.
Value convert_base(const Call& call, std::int64_t from, std::int64_t to) {
  const std::string whole = call[0].has_number() && call[0].flavor() == Value::Flavor::bits
                                ? fmt::format("{}", call[0].as_integer())
                                : call.text(0);
  if (call[0].flavor() == Value::Flavor::bits) from = 10;
  if (std::min(std::abs(from), std::abs(to)) < 2 || std::max(std::abs(from), std::abs(to)) > 36 || whole.empty())
    return {};
  const std::string_view text = trim(whole);
  const bool negative = text.starts_with('-');
  std::uint64_t size = 0;
  const std::errc problem = std::from_chars(text.data() + (negative || text.starts_with('+') ? 1 : 0),
                                            text.data() + text.size(), size, static_cast<int>(std::abs(from)))
                                .ec;
  if (problem == std::errc::result_out_of_range) size = ~std::uint64_t{0};
  if (problem != std::errc{}) call.diagnostics().may_complain("a change of base of text that is no 64-bit number");
  WideInteger number = negative ? -WideInteger{size} : WideInteger{size};
  if (from < 0)
    number = std::clamp<WideInteger>(number, std::numeric_limits<std::int64_t>::min(),
                                     std::numeric_limits<std::int64_t>::max());
  const auto as_signed = static_cast<std::int64_t>(number);
  if (to < 0 && as_signed < 0) return call.result('-' + in_base(-WideInteger{as_signed}, static_cast<int>(-to)));
  return call.result(in_base(number, static_cast<int>(std::abs(to))));
}

Value characters(const Call& call) {
  std::string bytes;
  for (std::size_t at = 0; at < call.size(); ++at) {
    if (!call[at].is_null()) bytes += *from_hex(in_base(static_cast<std::uint32_t>(call.integer(at)), 16));
  }
  return call.result(bytes);
}

Value to_base64_text(const Call& call) {
  constexpr std::size_t line_length = 76;
  const std::string text = to_base64(call.bytes(0));
  std::vector<std::string> lines;
  for (std::size_t at = 0; at < text.size(); at += line_length) lines.push_back(text.substr(at, line_length));
  return call.fits_packet(text.size() + lines.size()) ? call.result(join(lines, "\n")) : Value{};
}

Value from_base64_text(const Call& call) {
  const std::string text = call.bytes(0);
  const bool goes_on_after_padding = text.find_first_not_of("= \t\r\n", text.find('=')) != std::string::npos;
  if (const std::optional<std::string> bytes = from_base64(text); bytes && !goes_on_after_padding)
    return call.result(*bytes);
  call.diagnostics().may_complain("FROM_BASE64() of text that is not base 64");
  return {};
}

std::optional<std::string> uuid_bytes(std::string text) {
  std::erase_if(text, [](char c) { return c == '-' || c == '{' || c == '}'; });
  return text.size() == 32 ? from_hex(text) : std::nullopt;
}

bool swaps_time(const Call& call) { return call.size() > 1 && !call[1].is_null() && call.integer(1) != 0; }

Value uuid_to_bin(const Call& call) {
  if (call[0].is_null()) return {};
  const std::optional<std::string> bytes = uuid_bytes(call.bytes(0));
  if (!bytes) fail(ErrorCode::wrong_value_for_function, "Incorrect string value for function uuid_to_bin");
  return call.result(
      swaps_time(call) ? bytes->substr(6, 2) + bytes->substr(4, 2) + bytes->substr(0, 4) + bytes->substr(8) : *bytes);
}

Value bin_to_uuid(const Call& call) {
  if (call[0].is_null()) return {};
  const std::string bytes = call.bytes(0);
  if (bytes.size() != 16) fail(ErrorCode::wrong_value_for_function, "Incorrect string value for function bin_to_uuid");
  std::string text = lower(to_hex(
      swaps_time(call) ? bytes.substr(4, 4) + bytes.substr(2, 2) + bytes.substr(0, 2) + bytes.substr(8) : bytes));
  for (const std::size_t at : {20U, 16U, 12U, 8U}) text.insert(at, "-");
  return call.result(text);
}

Value ordinal(const Call& call) {
  const Charset charset = call[0].kind() == Value::Kind::text ? call[0].charset() : Charset::ascii;
  const std::string text = call[0].to_string();
  std::int64_t number = 0;
  for (const char byte : encode(text.substr(0, character_offset(text, 1, charset)), charset))
    number = number * 256 + static_cast<unsigned char>(byte);
  return Value::integer(number);
}

/// Unlike the standard one, the servers' keeps every digit, and merges equal ones across vowels.
Value soundex(const Call& call) {
  constexpr std::string_view codes = "01230120022455012623010202";
  const std::string text = call.text(0);
  std::string sound;
  char last = 0;
  for (const char character : text) {
    if (sound.empty() && !is_ascii(character))
      not_modelled("SOUNDEX() of a word that starts with a letter outside ASCII");
    if (!is_letter(character)) continue;
    const char code = codes[static_cast<std::size_t>(to_lower(character) - 'a')];
    if (!sound.empty() && (code == '0' || code == last)) continue;
    sound += sound.empty() ? upper({&character, 1}) : std::string(1, code);
    last = code;
  }
  if (!sound.empty() && sound.size() < 4) sound.resize(4, '0');
  return call.result(sound);
}

Value password(const Call& call) {
  const auto sha1 = [](const std::string& bytes) {
    std::array<char, SHA1_DIGEST_STRING_LENGTH> hex{};
    return std::string(SHA1Data(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size(), hex.data()));
  };
  if (call[0].is_null()) not_modelled("PASSWORD() of NULL");
  return call.result(call.bytes(0).empty() ? "" : '*' + upper(sha1(*from_hex(sha1(call.bytes(0))))));
}

/// What COMPRESS() gives starts with the length of the original, in four bytes with the lowest first.
constexpr std::size_t length_prefix = 4;

std::size_t original_length(std::string_view packed) {
  return boost::endian::load_little_u32(reinterpret_cast<const unsigned char*>(packed.data())) & 0x3FFF'FFFFU;
}

Value compress(const Call& call) {
  const std::string bytes = call.bytes(0);
  if (bytes.empty()) return call.result("");
  uLongf size = compressBound(bytes.size());
  std::string packed(length_prefix + size, '\0');
  auto* start = reinterpret_cast<Bytef*>(packed.data());
  boost::endian::store_little_u32(start, static_cast<std::uint32_t>(bytes.size()));
  ensure(::compress(start + length_prefix, &size, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()) == Z_OK,
         "zlib has the room that it asked for");
  packed.resize(length_prefix + size);
  return call.result(packed.ends_with(' ') ? packed + '.' : packed);  // so that a CHAR column keeps it whole
}

Value corrupted(const Call& call) {
  call.diagnostics().may_complain("UNCOMPRESS() of what COMPRESS() did not give");
  call.diagnostics().warn(ErrorCode::zlib_data_error, "ZLIB: Input data corrupted");
  return {};
}

Value uncompress(const Call& call) {
  const std::string packed = call.bytes(0);
  if (packed.empty()) return call.result("");
  if (packed.size() <= length_prefix) return corrupted(call);
  uLongf size = original_length(packed);
  if (size > call.context().settings().as<std::size_t>(Variable::max_allowed_packet)) return corrupted(call);
  limit_value_size(size);
  std::string bytes(size, '\0');
  const int status =
      ::uncompress(reinterpret_cast<Bytef*>(bytes.data()), &size,
                   reinterpret_cast<const Bytef*>(packed.data()) + length_prefix, packed.size() - length_prefix);
  return status == Z_OK ? call.result(bytes.substr(0, size)) : corrupted(call);
}

Value uncompressed_length(const Call& call) {
  const std::string packed = call.bytes(0);
  if (packed.size() > length_prefix) return Value::unsigned_integer(original_length(packed));
  if (!packed.empty()) not_modelled("UNCOMPRESSED_LENGTH() of what COMPRESS() did not give");
  return Value::integer(0);
}

constexpr auto encoding_table = std::to_array<Function>({
    {"md5", 1, 1, yields::short_text, [](const Call& call) { return digest(call, MD5Data); }},
    {"sha1", 1, 1, yields::short_text, [](const Call& call) { return digest(call, SHA1Data); }},
    {"sha2", 2, 2, yields::short_text, sha2},
    {"crc32", 1, 1, yields::unsigned_integer, crc32},
    {"hex", 1, 1, yields::long_text, hex},
    {"unhex", 1, 1, yields::bytes, unhex},
    {"bin", 1, 1, yields::short_text, [](const Call& call) { return convert_base(call, 10, 2); }},
    {"oct", 1, 1, yields::short_text, [](const Call& call) { return convert_base(call, 10, 8); }},
    {"conv", 3, 3, yields::short_text,
     [](const Call& call) { return convert_base(call, call.integer(1), call.integer(2)); }},
    {"ascii", 1, 1, yields::integer,
     [](const Call& call) { return Value::integer(static_cast<unsigned char>(call.bytes(0)[0])); }},
    {"char", 1, many, yields::bytes, characters, Passing::eager},
    {"to_base64", 1, 1, yields::long_text, to_base64_text},
    {"from_base64", 1, 1, yields::bytes, from_base64_text},
    {"is_uuid", 1, 1, yields::boolean,
     [](const Call& call) { return Value::boolean(uuid_bytes(call.bytes(0)).has_value()); }},
    {"uuid_to_bin", 1, 2,
     [](const Signature&) {
       return Type::text({Collation::binary, Derivation::literal}, 16);
     },
     uuid_to_bin, Passing::eager},
    {"bin_to_uuid", 1, 2, yields::short_text, bin_to_uuid, Passing::eager},
    {"ord", 1, 1, yields::integer, ordinal},
    {"soundex", 1, 1, yields::grown_first, soundex},
    {"password", 1, 1, yields::short_text, password, Passing::eager},
    {"compress", 1, 1, yields::bytes, compress},
    {"uncompress", 1, 1, yields::bytes, uncompress},
    {"uncompressed_length", 1, 1, yields::integer, uncompressed_length},
});

}  // namespace

std::span<const Function> encoding_functions() { return encoding_table; }

}  // namespace replsim
