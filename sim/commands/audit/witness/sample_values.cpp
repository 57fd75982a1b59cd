#include "sim/commands/audit/witness/sample_values.hpp"

#include "model/base/text.hpp"

namespace replsim::audit {
namespace {

std::string sample_text(const Column& column, std::size_t number) {
  constexpr std::size_t letters = 26;
  constexpr std::size_t longest_stem = 8;
  const std::size_t room = column.type.length;
  if (room < 3) return std::string(room, static_cast<char>('a' + (number + letters - 1) % letters));
  std::string stem = lower(column.name);
  std::erase_if(stem, [](char c) { return !is_letter(c); });
  stem.resize(std::min({stem.size(), room - 2, longest_stem}));
  if (number < 100) return fmt::format("{}{:02}", stem, number);
  const std::string rising = fmt::format("{}99{:05}", stem, number);
  const std::string digits = fmt::format("{:05x}", number);
  return rising.size() <= room ? rising : digits.substr(digits.size() - std::min(room, digits.size()));
}

std::string sample_date(std::size_t number) {
  constexpr std::size_t days = 28;
  constexpr std::size_t years = 11;  // that a TIMESTAMP has room for
  const std::size_t day = (number + 12 * days - 1) % (12 * days);
  const std::size_t year = 2026 + (std::max<std::size_t>(number, 1) - 1) / (12 * days) % years;
  return fmt::format("{}-{:02}-{:02}", year, day / days + 1, day % days + 1);
}

}  // namespace

std::string sample(const Column& column, std::size_t number) {
  using Kind = Type::Kind;
  const Type& type = column.type;
  if (column.must_be_json || type.kind == Kind::json) return fmt::format("'{{\"n\": {}}}'", number);
  switch (type.kind) {
    case Kind::year: return std::to_string(2000 + number);
    case Kind::bit: return std::to_string(type.length < 8 ? number % (1U << type.length) : number);
    case Kind::decimal:
      return type.integer_digits() == 0 ? fmt::format("0.{}", number % 10)
                                        : std::to_string(type.integer_digits() == 1 ? number % 10 : number);
    case Kind::date: return quote_string(sample_date(number));
    case Kind::datetime:
    case Kind::timestamp: return quote_string(sample_date(number) + " 12:00:00");
    case Kind::time:
      return fmt::format("'{:02}:{:02}:00'", std::min<std::size_t>(number, 99 + number / 60),
                         number < 100 ? 0 : number % 60);
    case Kind::enumeration:
    case Kind::set: return quote_string(type.members[(number + type.members.size() - 1) % type.members.size()]);
    default: return type.is_text() ? quote_string(sample_text(column, number)) : std::to_string(number);
  }
}

bool is_indexed(const TableSchema& table, std::size_t column) {
  return std::ranges::any_of(table.indexes, [column](const Index& index) {
    return std::ranges::count(index.parts, column, &IndexPart::column) > 0;
  });
}

std::string sample_insert(const TableSchema& table, std::size_t number) {
  std::vector<std::string> names;
  std::vector<std::string> values;
  for (const Column& column : table.columns) {
    if (column.auto_increment || column.generated) continue;
    names.push_back(quote_identifier(column.name));
    values.push_back(sample(column, number));
  }
  return fmt::format("INSERT INTO {} ({}) VALUES ({})", quoted(table.name), join(names, ", "), join(values, ", "));
}

}  // namespace replsim::audit
