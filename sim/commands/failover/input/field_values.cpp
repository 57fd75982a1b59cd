#include "sim/commands/failover/input/field_values.hpp"

#include "model/base/text.hpp"
#include "sim/scenario/sources.hpp"

namespace replsim {

void FieldValues::refuse(std::uint32_t line, const std::string& message, std::string hint) const {
  throw PlacedRefusal(Refusal(message, {}, std::move(hint)), place(line));
}

void FieldValues::refuse_as(const Field& field, std::string_view wanted) const {
  refuse(field.line, fmt::format("{} is cut short, or is not {}", field.name, wanted), copy_it_all);
}

std::uint64_t FieldValues::number(const Field& field) const {
  const std::int64_t value = parse_integer(field.value).value_or(-1);
  if (value < 0) refuse_as(field, "a number");
  return static_cast<std::uint64_t>(value);
}

std::uint32_t FieldValues::small_number(const Field& field) const {
  if (number(field) > std::numeric_limits<std::uint32_t>::max()) refuse_as(field, "a number of 32 bits");
  return static_cast<std::uint32_t>(number(field));
}

bool FieldValues::is_on(const Field& field) const {
  if (!is_one_of(field.value, {"on", "1", "yes", "off", "0", "no"})) refuse_as(field, "ON or OFF");
  return is_one_of(field.value, {"on", "1", "yes"});
}

std::size_t FieldValues::choice(const Field& field, std::initializer_list<std::string_view> words) const {
  const std::optional<std::size_t> index = index_of_word(field.value, words);
  if (!index) refuse_as(field, "one of its values");
  return *index;
}

std::string FieldValues::uuid(const Field& field) const {
  if (!field.value.empty() && !is_uuid(field.value)) refuse_as(field, "a UUID");
  return lower(field.value);
}

/// The server would take a set that ends with a comma, a bare UUID or a tag, but it never prints one.
GtidSet FieldValues::gtid_set(const Field& field) const {
  const std::optional<GtidSet> set = GtidSet::parse(field.value);
  const std::size_t colon = field.value.rfind(':');
  const bool ends_well =
      field.value.empty() ||
      (colon != std::string::npos && field.value.find_first_not_of("0123456789-", colon + 1) == std::string::npos);
  if (!set || !ends_well) refuse_as(field, "a GTID set");
  return *set;
}

std::vector<DomainGtid> FieldValues::gtid_list(const Field& field) const {
  try {
    return parse_domain_gtids(field.value);
  } catch (const SqlError&) {
    refuse_as(field, "a list of GTIDs");
  }
}

DomainPosition FieldValues::position(const Field& field) const {
  try {
    return DomainPosition::parse(field.value);
  } catch (const SqlError&) {
    refuse_as(field, "a GTID for each domain");
  }
}

}  // namespace replsim
