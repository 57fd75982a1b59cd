#include "model/storage/partitioning.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "model/base/text.hpp"

namespace replsim {
namespace {

std::string describe_tuple(const Partition::Tuple& tuple) {
  std::vector<std::string> values;
  for (const std::optional<Value>& value : tuple) values.push_back(value ? value->to_literal() : "MAXVALUE");
  return join(values, ",");
}

}  // namespace

std::optional<std::size_t> Partitioning::find(std::string_view name) const {
  const auto found =
      std::ranges::find_if(partitions, [name](const Partition& one) { return same_word(one.name, name); });
  return found == partitions.end() ? std::nullopt : std::optional<std::size_t>(found - partitions.begin());
}

std::string describe_method(const Partitioning& partitioning) {
  constexpr std::array<std::string_view, 4> methods{"RANGE", "LIST", "HASH", "KEY"};
  std::vector<std::string> columns;
  for (const std::string& column : partitioning.columns) columns.push_back(quote_identifier(column));
  return fmt::format("PARTITION BY {}{}{} ({})", partitioning.is_linear ? "LINEAR " : "",
                     methods[static_cast<std::size_t>(partitioning.method)],
                     partitioning.has_values() && !partitioning.expression ? " COLUMNS" : "",
                     partitioning.expression ? std::string(partitioning.expression->text.view) : join(columns, ","));
}

std::string describe_partition(const Partitioning& partitioning, const Partition& partition) {
  std::string head = "PARTITION " + quote_identifier(partition.name);
  if (!partitioning.has_values()) return head;
  std::vector<std::string> tuples;
  for (const Partition::Tuple& tuple : partition.values) {
    const bool needs_brackets = partitioning.method == sql::PartitionMethod::list && tuple.size() > 1;
    tuples.push_back(needs_brackets ? '(' + describe_tuple(tuple) + ')' : describe_tuple(tuple));
  }
  return fmt::format("{} VALUES {} ({})", head, partitioning.method == sql::PartitionMethod::range ? "LESS THAN" : "IN",
                     join(tuples, ","));
}

}  // namespace replsim
