#include "model/value/binary_json.hpp"

#include "model/base/bytes.hpp"
#include "model/base/error.hpp"
#include "model/base/limits.hpp"
#include "model/base/text.hpp"
#include "model/value/convert.hpp"
#include "model/value/json_tree.hpp"
#include "model/value/packed.hpp"

namespace replsim::json {
namespace {

enum class Tag : std::uint8_t {
  small_object,
  large_object,
  small_array,
  large_array,
  literal,
  int16,
  uint16,
  int32,
  uint32,
  int64,
  uint64,
  real,
  string,
  opaque = 15
};
constexpr std::array<std::string_view, 3> literals{"null", "true", "false"};

/// The column types that an opaque value can have and that are printed as more than their bytes.
enum class OpaqueType : std::uint8_t { timestamp = 7, date = 10, time = 11, datetime = 12, decimal = 246 };

/// Such a value stands in its container's table in place of an offset.
bool is_inlined(Tag tag, std::size_t offset_bytes) {
  return tag == Tag::literal || tag == Tag::int16 || tag == Tag::uint16 ||
         (offset_bytes == 4 && (tag == Tag::int32 || tag == Tag::uint32));
}

struct Binary {
  Tag tag = Tag::literal;
  std::string bytes;
};

Binary fixed(Tag tag, std::uint64_t bits, std::size_t size) {
  Binary value{tag};
  ByteWriter(value.bytes).number(bits, size);
  return value;
}

/// After its length, which takes seven bits of each byte.
std::string with_length(std::string_view bytes) {
  std::string text;
  std::size_t size = bytes.size();
  for (; size >= 128; size /= 128) text += static_cast<char>(128 + size % 128);
  return (text += static_cast<char>(size)).append(bytes);
}

Binary encode_integer(const Json& value) {
  const auto bits = value.get<std::uint64_t>();
  const auto number = static_cast<std::int64_t>(bits);
  if (value.is_number_unsigned() && number < 0) return fixed(Tag::uint64, bits, 8);
  if (std::in_range<std::int16_t>(number)) return fixed(Tag::int16, bits, 2);
  return std::in_range<std::int32_t>(number) ? fixed(Tag::int32, bits, 4) : fixed(Tag::int64, bits, 8);
}

Binary encode_fraction(const std::string& digits) {
  const double real = parse_real(digits);
  if (print_real(real) == digits || digits.find_first_of("eE") != std::string::npos ||
      digits.size() > Decimal::max_precision)
    return fixed(Tag::real, std::bit_cast<std::uint64_t>(real), 8);
  const Value exact = Value::decimal(Decimal::parse(digits));
  const Type type = Type::of(exact);
  const std::string head{static_cast<char>(type.length), static_cast<char>(type.scale)};
  return {Tag::opaque, static_cast<char>(OpaqueType::decimal) + with_length(head + pack(exact, type))};
}

std::string lay_out(std::span<const std::string> keys, std::span<const Binary> values, std::size_t offset_bytes) {
  std::string bytes;
  std::string tail;
  ByteWriter out(bytes);
  const std::size_t table_end =
      2 * offset_bytes + keys.size() * (offset_bytes + 2) + values.size() * (offset_bytes + 1);
  out.number(values.size(), offset_bytes);
  out.zeros(offset_bytes);
  for (const std::string& key : keys) {
    out.number(table_end + tail.size(), offset_bytes);
    out.number(key.size(), 2);
    tail += key;
  }
  for (const Binary& value : values) {
    out.byte(value.tag);
    const bool is_inside = is_inlined(value.tag, offset_bytes);
    out.number(is_inside ? ByteReader(value.bytes).number(value.bytes.size()) : table_end + tail.size(), offset_bytes);
    if (!is_inside) tail += value.bytes;
  }
  out.bytes(tail);
  out.overwrite(offset_bytes, out.size(), offset_bytes);
  return bytes;
}

Binary encode_value(const Json& value) {
  if (value.is_null() || value.is_boolean())
    return fixed(Tag::literal, value.is_null() ? 0 : value.get<bool>() ? 1 : 2, 1);
  if (value.is_string()) return {Tag::string, with_length(value.get_ref<const std::string&>())};
  if (value.is_binary()) return encode_fraction({value.get_binary().begin(), value.get_binary().end()});
  if (value.is_number()) return encode_integer(value);
  ensure(value.is_structured(), "a JSON value is well-formed");
  const std::vector<std::string> keys = value.is_object() ? sorted_keys(value) : std::vector<std::string>{};
  std::vector<Binary> values;
  for (std::size_t at = 0; at < value.size(); ++at)
    values.push_back(encode_value(value.is_object() ? value[keys[at]] : value[at]));
  if (std::string small = lay_out(keys, values, 2); std::in_range<std::uint16_t>(small.size()))
    return {value.is_object() ? Tag::small_object : Tag::small_array, std::move(small)};
  return {value.is_object() ? Tag::large_object : Tag::large_array, lay_out(keys, values, 4)};
}

std::string print_opaque_time(OpaqueType type, std::int64_t packed) {
  const std::uint64_t size = packed < 0 ? -static_cast<std::uint64_t>(packed) : static_cast<std::uint64_t>(packed);
  const bool is_time = type == OpaqueType::time;
  const Type column = Type::temporal(is_time ? Type::Kind::time : Type::Kind::datetime, max_fraction_digits);
  std::string bytes;
  ByteWriter(bytes).big_endian(
      (is_time ? static_cast<std::uint64_t>(packed) : size) + (std::uint64_t{1} << (is_time ? 47U : 63U)),
      column.packed_bytes());
  const Value value = unpack(bytes, column);
  return quote(type == OpaqueType::date ? format_date(value.as_datetime()) : value.to_string());
}

std::string print_opaque(OpaqueType type, ByteReader in) {
  if (type == OpaqueType::decimal) {
    const int precision = in.byte();
    const Type column = Type::decimal(precision, in.byte());
    return unpack(in.take(column.packed_bytes()), column).to_string();
  }
  if (type == OpaqueType::timestamp || (type >= OpaqueType::date && type <= OpaqueType::datetime))
    return print_opaque_time(type, in.number<std::int64_t>());
  return quote(fmt::format("base64:type{}:{}", static_cast<int>(type), to_base64(in.rest())));
}

class BinaryPrinter {
 public:
  explicit BinaryPrinter(std::size_t size) : unspent_(size) {}

  void print(Tag tag, ByteReader in, std::size_t depth) {
    if (tag <= Tag::large_array) return print_container(tag, in.rest(), depth);
    text += scalar(tag, in);
  }

  std::string text;

 private:
  /// Offsets could point at one value again and again, so no more is read than the document has.
  void spend(std::size_t bytes) {
    if (bytes > unspent_) malformed("the values of a JSON document overlap");
    unspent_ -= bytes;
  }

  std::string_view take_with_length(ByteReader& in) {
    std::uint64_t size = 0;
    for (unsigned shift = 0, byte = 128; byte >= 128 && shift < 35; shift += 7)
      size |= std::uint64_t{(byte = in.byte()) % 128} << shift;
    spend(size);
    return in.take(size);
  }

  std::string scalar(Tag tag, ByteReader in) {
    switch (tag) {
      case Tag::literal:
        if (const std::uint8_t which = in.byte(); which < literals.size()) return std::string(literals[which]);
        break;
      case Tag::int16: return std::to_string(in.number<std::int16_t>());
      case Tag::uint16: return std::to_string(in.number(2));
      case Tag::int32: return std::to_string(in.number<std::int32_t>());
      case Tag::uint32: return std::to_string(in.number(4));
      case Tag::int64: return std::to_string(in.number<std::int64_t>());
      case Tag::uint64: return std::to_string(in.number(8));
      case Tag::real: return print_real(unpack(in.take(8), Type::real()).as_real());
      case Tag::string: return quote(take_with_length(in));
      case Tag::opaque: {
        const auto type = static_cast<OpaqueType>(in.byte());
        return print_opaque(type, ByteReader(take_with_length(in)));
      }
      default: break;
    }
    malformed("a JSON value is of no known type");
  }

  void print_container(Tag tag, std::string_view bytes, std::size_t depth) {
    if (depth >= limits::json_depth) malformed("a JSON document is too deep");
    const bool is_object = tag <= Tag::large_object;
    const std::size_t offset_bytes = tag == Tag::large_object || tag == Tag::large_array ? 4 : 2;
    const auto from = [bytes](std::uint64_t offset) {
      ByteReader in(bytes);
      in.take(offset);
      return in;
    };
    const std::uint64_t count = from(0).number(offset_bytes);
    ByteReader keys = from(2 * offset_bytes);
    ByteReader values = from(2 * offset_bytes + (is_object ? count * (offset_bytes + 2) : 0));
    spend(count);
    text += is_object ? '{' : '[';
    for (std::uint64_t at = 0; at < count; ++at) {
      if (at > 0) text += ", ";
      if (is_object) {
        ByteReader key = from(keys.number(offset_bytes));
        const std::uint64_t size = keys.number(2);
        spend(size);
        text += quote(key.take(size)) + ": ";
      }
      const auto inner = static_cast<Tag>(values.byte());
      ByteReader slot(values.take(offset_bytes));
      print(inner, is_inlined(inner, offset_bytes) ? slot : from(slot.number(offset_bytes)), depth + 1);
    }
    text += is_object ? '}' : ']';
  }

  std::size_t unspent_;
};

}  // namespace

std::string to_binary(std::string_view document) {
  const Binary value = encode_value(parse_keeping_digits(document));
  return static_cast<char>(value.tag) + value.bytes;
}

std::string from_binary(std::string_view bytes) {
  if (bytes.empty()) return "null";  // as a NOT NULL column has it when it was given nothing
  BinaryPrinter printer(bytes.size());
  printer.print(static_cast<Tag>(bytes.front()), ByteReader(bytes.substr(1)), 0);
  return std::move(printer.text);
}

std::string diffs_to_binary(std::span<const Diff> diffs) {
  std::string bytes;
  ByteWriter out(bytes);
  for (const Diff& diff : diffs) {
    out.byte(diff.kind);
    out.packed(diff.path.size());
    out.bytes(diff.path);
    if (diff.kind == Diff::Kind::remove) continue;
    const std::string value = to_binary(diff.value);
    out.packed(value.size());
    out.bytes(value);
  }
  return bytes;
}

std::vector<Diff> diffs_from_binary(std::string_view bytes) {
  std::vector<Diff> diffs;
  for (ByteReader in(bytes); !in.empty();) {
    Diff& diff = diffs.emplace_back(Diff{static_cast<Diff::Kind>(in.byte())});
    if (diff.kind > Diff::Kind::remove) malformed("a partial JSON update is of no known kind");
    diff.path = in.take(in.packed());
    if (diff.kind != Diff::Kind::remove) diff.value = from_binary(in.take(in.packed()));
  }
  return diffs;
}

}  // namespace replsim::json
