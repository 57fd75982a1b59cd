// IP addresses, as text, numbers and bytes.

#include <arpa/inet.h>

#include "model/base/text.hpp"
#include "model/exec/context.hpp"
#include "model/exec/functions/function.hpp"

namespace replsim {
namespace {

Value bad_address(const Call& call) {
  if (call.is_on(Rule::functions_warn_of_bad_arguments))
    call.diagnostics().complain(
        ErrorCode::wrong_value_for_function,
        fmt::format("Incorrect value for function {}", call.node().as<Node::BuiltIn>()->function->name));
  return {};
}

Value inet_aton(const Call& call) {
  const std::string text = call.text(0);
  const std::vector<std::string_view> parts = split(text, '.');
  std::uint64_t address = 0;
  for (std::size_t at = 0; at < parts.size(); ++at) {
    const std::int64_t byte = parse_integer(parts[at]).value_or(-1);
    if (byte < 0 || byte > 255 || parts.size() > 4) return bad_address(call);
    address |= static_cast<std::uint64_t>(byte) << (at + 1 == parts.size() ? 0 : 24 - 8 * at);
  }
  return parts.empty() ? bad_address(call) : Value::unsigned_integer(address);
}

Value inet_ntoa(const Call& call) {
  const std::int64_t address = call.integer(0);
  if (address < 0 || address > 0xFFFFFFFF) return bad_address(call);
  return call.result(fmt::format("{}.{}.{}.{}", address >> 24, address >> 16 & 255, address >> 8 & 255, address & 255));
}

constexpr std::size_t ipv4_bytes = 4;
constexpr std::size_t ipv6_bytes = 16;

/// The bytes of an address of that size, or nothing if the argument is none.
std::optional<std::string> address_in(const Call& call, std::size_t size) {
  if (call[0].kind() != Value::Kind::text) return std::nullopt;
  const std::string text = call[0].to_string();

  for (const std::string_view part : split(text, '.')) {
    if (part.size() > 1 && part.starts_with('0') && is_digit(part.back()) && part.find(':') == std::string_view::npos)
      not_modelled("an IPv4 address with leading zeros");
  }
  std::string bytes(size, '\0');
  return inet_pton(size == ipv4_bytes ? AF_INET : AF_INET6, text.c_str(), bytes.data()) == 1 ? std::optional(bytes)
                                                                                             : std::nullopt;
}

/// Empty unless the argument is a binary string.
std::string_view packed_address(const Call& call) {
  return call[0].kind() == Value::Kind::text && call[0].charset() == Charset::binary ? call[0].as_text() : "";
}

Value inet6_aton(const Call& call) {
  for (const std::size_t size : {ipv4_bytes, ipv6_bytes}) {
    if (const std::optional<std::string> bytes = address_in(call, size)) return call.result(*bytes);
  }
  return bad_address(call);
}

Value inet6_ntoa(const Call& call) {
  const std::string_view bytes = packed_address(call);
  if (bytes.size() != ipv4_bytes && bytes.size() != ipv6_bytes) return bad_address(call);
  std::array<char, INET6_ADDRSTRLEN> text{};
  return call.result(
      inet_ntop(bytes.size() == ipv4_bytes ? AF_INET : AF_INET6, bytes.data(), text.data(), text.size()));
}

Value test_of_null(const Call& call) {
  return call.is_on(Rule::address_tests_give_null) ? Value{} : Value::boolean(false);
}

/// Whether the argument is an IPv4 address inside an IPv6 one, behind ten zero bytes and two `Mark`s.
template <char Mark>
Value embeds_ipv4(const Call& call) {
  const std::string_view bytes = packed_address(call);
  if (call[0].is_null()) return test_of_null(call);
  if (bytes.size() != ipv6_bytes) call.diagnostics().may_complain("a test of what is no IPv6 address");
  return Value::boolean(bytes.size() == ipv6_bytes && bytes.starts_with(std::string(10, '\0') + Mark + Mark));
}

template <std::size_t Size>
Value is_address(const Call& call) {
  return call[0].is_null() ? test_of_null(call) : Value::boolean(address_in(call, Size).has_value());
}

constexpr auto address_table = std::to_array<Function>({
    {"inet_aton", 1, 1, yields::unsigned_integer, inet_aton},
    {"inet_ntoa", 1, 1, yields::short_text, inet_ntoa},
    {"inet6_aton", 1, 1,
     [](const Signature&) {
       return Type::text({Collation::binary, Derivation::literal}, ipv6_bytes);
     },
     inet6_aton},
    {"inet6_ntoa", 1, 1, yields::short_text, inet6_ntoa},
    {"is_ipv4", 1, 1, yields::boolean, is_address<ipv4_bytes>, Passing::eager},
    {"is_ipv6", 1, 1, yields::boolean, is_address<ipv6_bytes>, Passing::eager},
    {"is_ipv4_compat", 1, 1, yields::boolean, embeds_ipv4<'\0'>, Passing::eager},
    {"is_ipv4_mapped", 1, 1, yields::boolean, embeds_ipv4<'\xFF'>, Passing::eager},
});

}  // namespace

std::span<const Function> address_functions() { return address_table; }

}  // namespace replsim
