// Turns the bounds of an access path into ranges of index keys.

#include "model/exec/query/planner.hpp"
#include "model/value/assign.hpp"

namespace replsim {
namespace {

/// The value as the column would store it, if that loses nothing.
std::optional<Value> exactly_stored(const Value& value, const Type& type, const Context& context) {
  if (value.is_null() || (type.kind == Type::Kind::integer && value.kind() == Value::Kind::integer)) return value;
  if (type.is_text()) {
    if (value.kind() != Value::Kind::text) return std::nullopt;
    return Value::text(to_text(value, type.charset()), type.rules);
  }
  Diagnostics unheard;
  const Conversion conversion{unheard, {}, context.zone(), context.session.running.statement.now};
  const Value stored = assign(value, type, {}, conversion);
  const Value seen = type.kind == Type::Kind::timestamp ? timestamp_in_zone(stored, conversion.zone) : stored;
  return unheard.warnings.empty() && compare(seen, value, conversion) == 0 ? std::optional(stored) : std::nullopt;
}

class RangeBuilder {
 public:
  RangeBuilder(const TableSchema& schema, const Access& access, const Env& env)
      : schema_(schema), index_(schema.indexes[access.index]), access_(access), env_(env) {}

  std::vector<KeyRange> run() {
    add({}, 0, index_.is_unique());
    if (ranges_.size() > 1) {
      std::ranges::sort(ranges_, {}, &KeyRange::low);
      const auto same = [](const KeyRange& a, const KeyRange& b) { return a.low == b.low; };
      ranges_.erase(std::unique(ranges_.begin(), ranges_.end(), same), ranges_.end());
    }
    return std::move(ranges_);
  }

 private:
  std::optional<Value> probe(const Node& value, std::size_t part) const {
    return exactly_stored(evaluate(value, env_), schema_.columns[index_.parts[part].column].type, env_.context);
  }

  Key extended(Key key, std::size_t part, const Value& value) const {
    index_.append_part(key, part, value);
    return key;
  }

  void add(const Key& prefix, std::size_t part, bool is_unique) {
    if (part == access_.equal.size()) return add_last(prefix, part, is_unique && part == index_.parts.size());
    std::vector<Value> values;
    for (const Node& alternative : access_.equal[part]) {
      std::optional<Value> value = probe(alternative, part);
      if (!value) return ranges_.push_back({prefix, past(prefix)});
      values.push_back(std::move(*value));
    }
    for (const Value& value : values) add(extended(prefix, part, value), part + 1, is_unique && !value.is_null());
  }

  void add_last(const Key& prefix, std::size_t part, bool is_unique) {
    KeyRange range = KeyRange::starting_with(prefix, is_unique);
    if (prefix.empty() || access_.low || access_.high) range.search = KeyRange::Search::range;
    if (access_.high && !index_.parts[part].descending)
      range.low = past(extended(prefix, part, {}));  // no NULL is in it
    for (const bool is_low : {true, false}) {
      const std::optional<Access::Bound>& bound = is_low ? access_.low : access_.high;
      const std::optional<Value> value = bound ? probe(bound->value, part) : std::nullopt;
      if (!value) continue;
      if (value->is_null()) return;
      const Key key = extended(prefix, part, *value);
      if (is_low != index_.parts[part].descending) {
        range.low = bound->inclusive ? key : past(key);
      } else {
        range.high = bound->inclusive ? past(key) : key;
      }
    }
    if (access_.low && access_.high && range.high == past(range.low))
      range = KeyRange::starting_with(range.low, index_.is_unique() && part + 1 == index_.parts.size());
    ranges_.push_back(std::move(range));
  }

  const TableSchema& schema_;
  const Index& index_;
  const Access& access_;
  const Env& env_;
  std::vector<KeyRange> ranges_;
};

/// An InnoDB table can gain rows while the scan waits for a lock.
bool may_find_several(const Table& table, const Access& access) {
  const TableSchema& schema = table.schema();
  const bool is_lookup = access.index != Table::storage_order && schema.identifies_rows(schema.indexes[access.index]) &&
                         access.equal.size() == schema.indexes[access.index].parts.size() &&
                         std::ranges::all_of(access.equal, [](const auto& values) { return values.size() == 1; });
  return !is_lookup && (schema.is_transactional() || table.record_count() > 1);
}

}  // namespace

Scan open_scan(const Table& table, const Access& access, const Env& env) {
  env.context.server.has_read_in_open_order |= may_find_several(table, access);
  if (access.index == Table::storage_order) return {Table::storage_order, {KeyRange{}}, access.backwards};
  return {table.physical(access.index), RangeBuilder(table.schema(), access, env).run(), access.backwards};
}

}  // namespace replsim
