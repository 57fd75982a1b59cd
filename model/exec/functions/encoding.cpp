// Digests, and conversions between bytes and their spellings.

#include <charconv>

#include <boost/beast/core/detail/base64.hpp>
#include <boost/crc.hpp>
#include <md5.h>
#include <sha1.h>
#include <sha2.h>

#include "model/base/text.hpp"
#include "model/exec/functions/function.hpp"

namespace replsim {
namespace {

namespace base64 = boost::beast::detail::base64;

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
  return call.result(type.is_number() ? in_base(to_integer(call[0], call.diagnostics()), 16) : to_hex(call.bytes(0)));
}

Value unhex(const Call& call) {
  const std::optional<std::string> bytes = from_hex(call.bytes(0));
  if (!bytes)
    call.diagnostics().complain(ErrorCode::wrong_value_for_function, "Incorrect string value for function unhex");
  return bytes ? call.result(*bytes) : Value{};
}

Value convert_base(const Call& call) {
  const std::int64_t from = call.integer(1);
  const std::int64_t to = call.integer(2);
  if (from < 0 || to < 0) not_modelled("CONV() with a negative base");
  const std::string text = call.text(0);
  if (std::min(from, to) < 2 || std::max(from, to) > 36 || text.empty()) return {};
  std::uint64_t number = 0;
  const bool negative = text.starts_with('-');
  if (std::from_chars(text.data() + (negative ? 1 : 0), text.data() + text.size(), number, static_cast<int>(from)).ec ==
      std::errc::result_out_of_range) {
    number = ~std::uint64_t{0};
  }
  return call.result(in_base(negative ? -WideInteger{number} : WideInteger{number}, static_cast<int>(to)));
}

Value characters(const Call& call) {
  std::string bytes;
  for (std::size_t at = 0; at < call.size(); ++at) {
    if (!call[at].is_null()) bytes += *from_hex(in_base(static_cast<std::uint32_t>(call.integer(at)), 16));
  }
  return call.result(bytes);
}

Value to_base64(const Call& call) {
  constexpr std::size_t line_length = 76;
  const std::string bytes = call.bytes(0);
  std::string text(base64::encoded_size(bytes.size()), '\0');
  base64::encode(text.data(), bytes.data(), bytes.size());
  std::vector<std::string> lines;
  for (std::size_t at = 0; at < text.size(); at += line_length) lines.push_back(text.substr(at, line_length));
  return call.result(join(lines, "\n"));
}

Value from_base64(const Call& call) {
  std::string text = call.bytes(0);
  std::erase_if(text, is_space);
  if (text.size() % 4 != 0) return {};
  std::string bytes(base64::decoded_size(text.size()), '\0');
  const auto [written, read] = base64::decode(bytes.data(), text.data(), text.size());
  return text.find_first_not_of('=', read) == std::string::npos ? call.result(bytes.substr(0, written)) : Value{};
}

std::optional<std::string> uuid_bytes(std::string text) {
  std::erase_if(text, [](char c) { return c == '-' || c == '{' || c == '}'; });
  return text.size() == 32 ? from_hex(text) : std::nullopt;
}

bool swaps_time(const Call& call) { return call.size() > 1 && call.integer(1) != 0; }

Value uuid_to_bin(const Call& call) {
  const std::optional<std::string> bytes = uuid_bytes(call.bytes(0));
  if (!bytes) fail(ErrorCode::wrong_value_for_function, "Incorrect string value for function uuid_to_bin");
  return call.result(
      swaps_time(call) ? bytes->substr(6, 2) + bytes->substr(4, 2) + bytes->substr(0, 4) + bytes->substr(8) : *bytes);
}

Value bin_to_uuid(const Call& call) {
  const std::string bytes = call.bytes(0);
  if (bytes.size() != 16) fail(ErrorCode::wrong_value_for_function, "Incorrect string value for function bin_to_uuid");
  std::string text = lower(to_hex(
      swaps_time(call) ? bytes.substr(4, 4) + bytes.substr(2, 2) + bytes.substr(0, 2) + bytes.substr(8) : bytes));
  for (const std::size_t at : {20U, 16U, 12U, 8U}) text.insert(at, "-");
  return call.result(text);
}

Value inet_aton(const Call& call) {
  const std::string text = call.text(0);
  const std::vector<std::string_view> parts = split(text, '.');
  std::uint64_t address = 0;
  for (std::size_t at = 0; at < parts.size(); ++at) {
    const std::int64_t byte = parse_integer(parts[at]).value_or(-1);
    if (byte < 0 || byte > 255 || parts.size() > 4) {
      call.diagnostics().complain(ErrorCode::wrong_value_for_function, "Incorrect string value for function inet_aton");
      return {};
    }
    address |= static_cast<std::uint64_t>(byte) << (at + 1 == parts.size() ? 0 : 24 - 8 * at);
  }
  return parts.empty() ? Value{} : Value::unsigned_integer(address);
}

Value inet_ntoa(const Call& call) {
  const std::int64_t address = call.integer(0);
  if (address < 0 || address > 0xFFFFFFFF) return {};
  return call.result(fmt::format("{}.{}.{}.{}", address >> 24, address >> 16 & 255, address >> 8 & 255, address & 255));
}

constexpr auto encoding_table = std::to_array<Function>({
    {"md5", 1, 1, yields::short_text, [](const Call& call) { return digest(call, MD5Data); }},
    {"sha1", 1, 1, yields::short_text, [](const Call& call) { return digest(call, SHA1Data); }},
    {"sha2", 2, 2, yields::short_text, sha2},
    {"crc32", 1, 1, yields::unsigned_integer, crc32},
    {"hex", 1, 1, yields::long_text, hex},
    {"unhex", 1, 1, yields::bytes, unhex},
    {"bin", 1, 1, yields::short_text,
     [](const Call& call) { return call.result(in_base(to_integer(call[0], call.diagnostics()), 2)); }},
    {"oct", 1, 1, yields::short_text,
     [](const Call& call) { return call.result(in_base(to_integer(call[0], call.diagnostics()), 8)); }},
    {"conv", 3, 3, yields::short_text, convert_base},
    {"ascii", 1, 1, yields::integer,
     [](const Call& call) { return Value::integer(static_cast<unsigned char>(call.bytes(0)[0])); }},
    {"char", 1, many, yields::bytes, characters, Passing::eager},
    {"to_base64", 1, 1, yields::long_text, to_base64},
    {"from_base64", 1, 1, yields::bytes, from_base64},
    {"is_uuid", 1, 1, yields::boolean,
     [](const Call& call) { return Value::boolean(uuid_bytes(call.bytes(0)).has_value()); }},
    {"uuid_to_bin", 1, 2,
     [](const Signature&) {
       return Type::text({Collation::binary, Derivation::literal}, 16);
     },
     uuid_to_bin},
    {"bin_to_uuid", 1, 2, yields::short_text, bin_to_uuid},
    {"inet_aton", 1, 1, yields::unsigned_integer, inet_aton},
    {"inet_ntoa", 1, 1, yields::short_text, inet_ntoa},
});

}  // namespace

std::span<const Function> encoding_functions() { return encoding_table; }

}  // namespace replsim
