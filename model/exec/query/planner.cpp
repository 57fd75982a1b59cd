#include "model/exec/query/planner.hpp"

#include <bit>
#include <numeric>

#include "model/base/text.hpp"
#include "model/exec/functions/function.hpp"

namespace replsim {
namespace {

/// What the conditions say of one column of one table.
class ColumnFilter {
 public:
  /// `outer` has a bit for each table whose row is at hand already.
  ColumnFilter(std::uint32_t source, std::size_t column, std::span<const Node> terms, std::uint64_t outer)
      : column_{0, source, static_cast<std::uint32_t>(column)}, outer_(outer) {
    for (const Node& term : terms) add(term);
  }

  std::vector<Node> equal;
  std::optional<Access::Bound> low;
  std::optional<Access::Bound> high;

 private:
  bool is_column(const Node& node) const { return node.own_column() != nullptr && *node.own_column() == column_; }
  bool is_known(const Node& value, const Type& column) const {
    return !value.is_volatile && (value.sources & ~outer_) == 0 && can_probe(column, value.type);
  }

  /// The values, if the term says that the column is one of them.
  std::vector<Node> alternatives(const Node& term) const {
    const std::vector<Node>& sides = term.arguments;
    if (term.calls("is null") && is_column(sides[0])) return {Node::constant({})};
    if (term.calls("=") || term.calls("<=>")) {
      if (is_column(sides[0]) && is_known(sides[1], sides[0].type)) return {sides[1]};
      if (is_column(sides[1]) && is_known(sides[0], sides[1].type)) return {sides[0]};
    }
    if (term.calls("in") && is_column(sides[0]) && std::all_of(sides.begin() + 1, sides.end(), [&](const Node& value) {
          return is_known(value, sides[0].type);
        })) {
      return {sides.begin() + 1, sides.end()};
    }
    std::vector<Node> values;
    for (std::size_t at = 0; term.calls("or") && at < sides.size(); ++at) {
      std::vector<Node> more = alternatives(sides[at]);
      if (more.empty()) return {};
      std::ranges::move(more, std::back_inserter(values));
    }
    return values;
  }

  void add_bound(const Node& column, const Node& value, bool is_low, bool inclusive) {
    if (is_column(column) && is_known(value, column.type)) (is_low ? low : high) = Access::Bound{value, inclusive};
  }

  void add(const Node& term) {
    const auto* call = term.as<Node::BuiltIn>();
    if (call == nullptr) return;
    const std::vector<Node>& sides = term.arguments;
    const std::string_view name = call->function->name;
    if (name == "between") {
      add_bound(sides[0], sides[1], true, true);
      add_bound(sides[0], sides[2], false, true);
    } else if (is_one_of(name, {"<", "<=", ">", ">="})) {
      add_bound(sides[0], sides[1], name.front() == '>', name.back() == '=');
      add_bound(sides[1], sides[0], name.front() == '<', name.back() == '=');
    } else if (std::vector<Node> values = alternatives(term);
               !values.empty() && (equal.empty() || values.size() < equal.size())) {
      equal = std::move(values);
    }
  }

  Node::ColumnRead column_;
  std::uint64_t outer_;
};

/// An InnoDB index ends with the columns of the clustered key.
std::vector<IndexPart> stored_parts(const TableSchema& schema, std::size_t index) {
  std::vector<IndexPart> parts = schema.indexes[index].parts;
  if (index > 0 && schema.is_clustered())
    parts.insert(parts.end(), schema.indexes[0].parts.begin(), schema.indexes[0].parts.end());
  return parts;
}

void match_order(const TableSchema& schema, std::uint32_t source, std::span<const SortKey> keys, Access& access) {
  if (keys.empty() || schema.indexes[access.index].hashed) return;
  const std::vector<IndexPart> parts = stored_parts(schema, access.index);
  std::size_t part = 0;
  std::optional<bool> backwards;
  for (const SortKey& key : keys) {
    const Node::ColumnRead* column = key.value.own_column();
    if (column == nullptr || column->source != source) return;
    while (part < access.equal.size() && access.equal[part].size() == 1 && parts[part].column != column->column) ++part;
    if (part == parts.size() || parts[part].column != column->column || parts[part].prefix != 0) return;
    const bool reversed = key.descending != parts[part++].descending;
    if (backwards.value_or(reversed) != reversed) return;
    backwards = reversed;
  }
  access.backwards = backwards.value_or(false);
  access.gives_order = true;
}

Access narrow(const Index& index, std::size_t position, std::uint32_t source, std::span<const Node> terms,
              std::uint64_t outer) {
  Access access{position};
  std::size_t lists = 0;
  for (const IndexPart& part : index.parts) {
    ColumnFilter filter(source, part.column, terms, outer);
    lists += filter.equal.size() > 1 ? 1U : 0U;
    if (filter.equal.empty() || lists > 1) {
      if (part.prefix != 0) break;
      access.low = std::move(filter.low);
      access.high = std::move(filter.high);
      break;
    }
    access.equal.push_back(std::move(filter.equal));
  }
  return index.hashed && access.equal.size() < index.parts.size() ? Access{position} : access;
}

bool covers(const TableSchema& schema, std::size_t index, std::uint64_t columns_read) {
  for (const IndexPart& part : stored_parts(schema, index)) {
    if (part.prefix == 0 && part.column < 63) columns_read &= ~(std::uint64_t{1} << part.column);
  }
  return columns_read == 0 && !schema.indexes[index].hashed;
}

/// Larger is better; all zeros is no better than storage order.
using Merit = std::array<std::size_t, 5>;

Merit merit_of(const Source& source, const Access& access, const WantedOrder& wanted) {
  const TableSchema& schema = *source.schema;
  const Index& index = schema.indexes[access.index];
  const bool is_clustered = access.index == 0 && schema.is_clustered();
  const bool is_bounded = access.low || access.high;
  const bool is_narrowed = is_bounded || !access.equal.empty();
  const bool is_covering = !is_narrowed && !is_clustered && covers(schema, access.index, source.columns_read) &&
                           !(schema.is_clustered() && index.parts.size() == schema.columns.size());
  return {index.is_unique() && access.equal.size() == index.parts.size(), access.equal.size(), is_bounded,
          access.gives_order && (wanted.is_worth_an_index || is_clustered || is_narrowed || is_covering),
          is_covering ? 64 - index.parts.size() : 0};
}

struct Choice {
  Access access;
  Merit merit{};
};

Choice choose_access(const Source& source, std::size_t position, std::span<const Node> terms, std::uint64_t outer,
                     const WantedOrder& wanted) {
  Choice best;
  const auto number = static_cast<std::uint32_t>(position);
  for (std::size_t index = 0; source.schema && index < source.schema->indexes.size() && best.merit[0] == 0; ++index) {
    if (!is_allowed(source.schema->indexes[index], source.hints)) continue;
    Access access = narrow(source.schema->indexes[index], index, number, terms, outer);
    if (outer == 0) match_order(*source.schema, number, wanted.keys, access);
    if (const Merit merit = merit_of(source, access, wanted); merit > best.merit) best = {std::move(access), merit};
  }
  return best;
}

/// An index that gives the order also breaks its ties, so the rows are then sorted instead, unless there can be none.
void reverse_open_order(const TableSchema& schema, const WantedOrder& wanted, Access& access) {
  if (access.gives_order && schema.identifies_rows(schema.indexes[access.index]) &&
      wanted.keys.size() >= schema.indexes[access.index].parts.size())
    return;
  access.gives_order = false;
  access.backwards = !access.backwards;
}

std::uint64_t bit(std::size_t position) { return std::uint64_t{1} << position; }

/// Only the tables before the first outer join or lateral table can change places.
std::vector<std::size_t> choose_nesting(std::span<const Source> sources, std::span<const Node> conditions) {
  std::vector<std::size_t> nesting(sources.size());
  std::iota(nesting.begin(), nesting.end(), 0);
  const auto movable_end =
      nesting.begin() +
      (std::ranges::find_if(sources, [](const Source& one) { return one.is_optional || one.is_lateral; }) -
       sources.begin());
  const auto reach = [&](std::size_t position, std::uint64_t outer) {
    const Merit merit = choose_access(sources[position], position, conditions, outer, {}).merit;
    return std::array{merit[0], merit[1], merit[2]};
  };
  std::uint64_t placed = 0;
  for (auto next = nesting.begin(); movable_end - next > 1; placed |= bit(*next++)) {
    const auto best = std::min_element(next, movable_end, [&](std::size_t a, std::size_t b) {
      if (sources[a].leads != sources[b].leads) return sources[a].leads;
      return reach(a, placed) != reach(b, placed) ? reach(a, placed) > reach(b, placed)
                                                  : reach(a, ~bit(a)) < reach(b, ~bit(b));
    });
    std::rotate(next, best, best + 1);
  }
  return nesting;
}

bool is_constant(const Node& node) {
  return node.is_constant() ||
         (node.as<Node::BuiltIn>() != nullptr && !node.is_volatile && std::ranges::all_of(node.arguments, is_constant));
}

/// The constant that the value is, or that it must equal as a key column of a pinned row.
const Node* constant_for(const Node& value, const std::map<std::size_t, Source>& pinned) {
  if (is_constant(value)) return &value;
  const Node::ColumnRead* column = value.own_column();
  const auto found = column == nullptr ? pinned.end() : pinned.find(column->source);
  if (found == pinned.end()) return nullptr;
  const Access& access = found->second.access;
  const std::vector<IndexPart>& parts = found->second.schema->indexes[access.index].parts;
  const auto part = std::ranges::find(parts, column->column, &IndexPart::column);
  return part == parts.end() ? nullptr : &access.equal[static_cast<std::size_t>(part - parts.begin())].front();
}

std::vector<Source> pinned_sources(const JoinPlan& plan) {
  std::map<std::size_t, Source> pinned;
  for (const std::size_t position : plan.nesting) {
    Source source = plan.sources[position];
    if (source.is_optional || source.access.equal.empty() || merit_of(source, source.access, {})[0] == 0) continue;
    const bool is_pinned = std::ranges::all_of(source.access.equal, [&pinned](std::vector<Node>& values) {
      const Node* constant = values.size() == 1 ? constant_for(values.front(), pinned) : nullptr;
      if (constant != nullptr) values = {Node(*constant)};
      return constant != nullptr;
    });
    if (is_pinned) pinned.emplace(position, std::move(source));
  }
  std::vector<Source> locking;
  for (auto& entry : pinned) {
    if (entry.second.lock && pinned.size() > 1) locking.push_back(std::move(entry.second));
  }
  return locking;
}

std::shared_ptr<const HashJoin> hash_join_of(const Source& source, std::size_t position) {
  const std::vector<Node>& terms = source.is_optional ? source.on : source.filters;
  const Access& access = source.access;
  if (!access.equal.empty() || access.low || access.high || source.partitioner || source.is_lateral ||
      std::ranges::any_of(terms, &Node::is_volatile))
    return nullptr;
  for (const Node& term : terms) {
    for (std::size_t side = 0; term.calls("=") && side < 2; ++side) {
      const Node& inner = term.arguments[side];
      const Node& outer = term.arguments[1 - side];
      if (inner.own_column() == nullptr || outer.own_column() == nullptr || inner.sources != bit(position) ||
          outer.sources == bit(position))
        continue;
      if (const std::optional<EqualityKeys> keys = EqualityKeys::between(inner.type, outer.type))
        return std::make_shared<const HashJoin>(HashJoin{inner, outer, *keys});
    }
  }
  return nullptr;
}

/// The index that starts with the whole column that MIN() or MAX() takes, read from the right end.
std::optional<Access> access_to_extreme(const Source& source, const AggregatePlan& aggregate) {
  const bool is_extreme = aggregate.name == "min" || aggregate.name == "max";
  const Node::ColumnRead* column = is_extreme ? aggregate.arguments.front().own_column() : nullptr;
  if (column == nullptr || aggregate.arguments.front().type.has_members()) return std::nullopt;
  const std::vector<Index>& indexes = source.schema->indexes;
  for (std::size_t at = 0; at < indexes.size(); ++at) {
    const IndexPart& first = indexes[at].parts.front();
    if (first.column == column->column && first.prefix == 0 && !indexes[at].hashed &&
        is_allowed(indexes[at], source.hints))
      return Access{.index = at, .backwards = (aggregate.name == "max") != first.descending, .is_covering = true};
  }
  return std::nullopt;
}

/// A term that reads a table of a nest is tested only once the nest has matched, or has been filled with NULLs.
std::size_t past_nests(std::size_t position, std::span<const Nest> nests) {
  for (const Nest& nest : nests) position = nest.first <= position && position <= nest.last ? nest.last : position;
  return position;
}

/// A nest's tables are read as they were written.
void place_nest_terms(std::span<Nest> nests, std::vector<Source>& sources) {
  for (std::size_t at = 0; at < nests.size(); ++at) {
    Nest& nest = nests[at];
    for (std::size_t position = nest.first; position <= nest.last; ++position)
      sources[position].guards.push_back({nest.first, {}, position == nest.last});
    for (Node& term : nest.conditions) {
      const std::size_t last_read =
          term.is_volatile ? nest.last : std::max<std::size_t>(std::bit_width(term.sources), nest.first + 1) - 1;
      Source& source = sources[past_nests(last_read, nests.first(at))];
      const bool is_own_member = source.guards.size() == 1 && source.nest_size != 1;
      (is_own_member ? source.on : source.guards.back().terms).push_back(std::move(term));
    }
  }
}

bool reads_table(const Node& node) { return node.sources != 0; }

}  // namespace

std::vector<JoinPlan> plan_extremes(const SelectPlan& plan) {
  const JoinPlan& join = plan.join;
  if (!plan.group_by.empty() || join.sources.size() != 1 || !join.preconditions.empty() || !plan.having.empty() ||
      !plan.order.empty() || !plan.windows.empty() || std::ranges::any_of(plan.outputs, reads_table))
    return {};
  const Source& source = join.sources.front();
  if (!source.schema || source.partitioner || !source.filters.empty()) return {};
  std::vector<JoinPlan> extremes;
  for (const AggregatePlan& aggregate : plan.aggregates) {
    std::optional<Access> access = access_to_extreme(source, aggregate);
    if (!access) return {};
    extremes.emplace_back(join).sources.front().access = std::move(*access);
  }
  return extremes;
}

bool can_probe(const Type& column, const Type& value) {
  if (value.kind == Type::Kind::null) return true;
  if (column.has_members() || column.kind == Type::Kind::bit || column.kind == Type::Kind::single) return false;
  if (!column.is_text()) return value.kind != Type::Kind::json && (column.is_temporal() || !value.is_temporal());
  return value.has_collation() && merge(column.rules, value.rules).collation == column.rules.collation;
}

bool is_allowed(const Index& index, std::span<const sql::IndexHint> hints) {
  return is_ordered(index.kind) && !index.invisible && std::ranges::all_of(hints, [&index](const sql::IndexHint& hint) {
           const bool named = std::ranges::any_of(
               hint.indexes, [&index](const std::string& name) { return same_word(name, index.name); });
           return named == (hint.kind == sql::IndexHint::Kind::use);
         });
}

JoinPlan plan_join(Block& block, const WantedOrder& wanted) {
  JoinPlan plan = std::move(block.join);
  plan.nesting = choose_nesting(plan.sources, block.conditions);
  for (Node& term : block.conditions) {
    // A term is tested as soon as its tables are joined; one with side effects, for each whole row.
    const auto last = std::find_if(plan.nesting.rbegin(), plan.nesting.rend(), [&term](std::size_t position) {
      return term.is_volatile || (term.sources & bit(position)) != 0;
    });
    (last == plan.nesting.rend() ? plan.preconditions : plan.sources[past_nests(*last, block.nests)].filters)
        .push_back(std::move(term));
  }
  place_nest_terms(block.nests, plan.sources);
  std::uint64_t outer = 0;
  for (const std::size_t position : plan.nesting) {
    Source& source = plan.sources[position];
    source.access =
        choose_access(source, position, source.is_optional ? source.on : source.filters, outer, wanted).access;
    if (wanted.reverses_the_rest && source.schema) reverse_open_order(*source.schema, wanted, source.access);
    source.access.is_covering =
        source.access.index != Table::storage_order && covers(*source.schema, source.access.index, source.columns_read);
    if (outer != 0) source.hash_join = hash_join_of(source, position);
    outer |= bit(position);
  }
  const auto locks = [](const Source& source) { return source.lock.has_value(); };
  if (plan.sources.size() > 1 && std::ranges::any_of(plan.sources, locks)) plan.pinned = pinned_sources(plan);
  return plan;
}

}  // namespace replsim
