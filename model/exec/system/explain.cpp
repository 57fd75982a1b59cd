#include "model/exec/system/explain.hpp"

#include <algorithm>

#include "model/exec/functions/function.hpp"
#include "model/exec/query/binder.hpp"
#include "model/exec/query/planner.hpp"
#include "model/exec/system/dictionary.hpp"

namespace replsim {
namespace {

/// How many leading parts of the index a condition bounds by constants. Zero if no range can be made of it.
std::size_t parts_bounded(const Node& term, const Index& index, std::size_t usable) {
  const std::vector<Node>& operands = term.arguments;
  if (term.calls("or") || term.calls("and")) {
    std::size_t most = 0;
    for (const Node& operand : operands) {
      const std::size_t own = parts_bounded(operand, index, term.calls("and") ? std::max(usable, most + 1) : usable);
      if (own == 0 && term.calls("or")) return 0;
      most = std::max(most, own);
    }
    return most;
  }
  if (term.calls("not")) return operands.front().calls("is null") ? parts_bounded(operands.front(), index, usable) : 0;
  const auto* call = term.as<Node::BuiltIn>();
  if (call == nullptr ||
      !is_one_of(call->function->name, {"=", "<=>", "<", "<=", ">", ">=", "between", "in", "is null", "is not null"}))
    return 0;
  const auto reads_row = [](const Node& operand) { return operand.sources != 0; };
  const auto side = std::ranges::find_if(operands, reads_row);
  if (std::ranges::count_if(operands, reads_row) != 1 || side->own_column() == nullptr) return 0;
  const auto part = static_cast<std::size_t>(
      std::ranges::find(index.parts, side->own_column()->column, &IndexPart::column) - index.parts.begin());
  return part < std::min(usable, index.parts.size()) ? part + 1 : 0;
}

/// The conditions that bound an index, and how many of its parts they use.
struct IndexRange {
  std::vector<Node> terms;
  std::size_t parts = 0;
};

IndexRange range_on(const Source& source, const Index& index) {
  IndexRange range;
  for (std::size_t before = ~std::size_t{0}; std::exchange(before, range.parts) != range.parts;) {
    range.terms.clear();
    for (const Node& term : source.filters) {
      const std::size_t parts = parts_bounded(term, index, before + 1);
      if (parts > 0) range.terms.push_back(term);
      range.parts = std::max(range.parts, parts);
    }
  }
  return range;
}

std::uint64_t key_length(const TableSchema& table, std::span<const IndexPart> parts) {
  std::uint64_t bytes = 0;
  for (const IndexPart& part : parts) {
    const Column& column = table.columns[part.column];
    const Type& type = column.type;
    const std::uint64_t characters = part.prefix != 0 ? part.prefix : type.length;
    bytes += type.is_text() ? characters * max_bytes_per_character(type.charset()) : type.packed_bytes();
    bytes += (type.is_text() && type.kind != Type::Kind::fixed_text ? 2U : 0U) + (column.nullable ? 1U : 0U);
  }
  return bytes;
}

std::uint64_t rows_within(Context& context, const Source& source, const IndexRange& range) {
  const MutedDiagnostics muted(context.diagnostics());
  std::uint64_t count = 0;
  context.store().table(source.table).for_each([&](const Key&, const Record& record) {
    const Row& row = record.newest.row;
    if (row && all_hold(range.terms, {context, std::array{row.data()}})) ++count;
  });
  return count;
}

Fields access_fields(Context& context, const SelectPlan& plan) {
  const Source& source = plan.join.sources.front();
  const Access& access = source.access;
  const std::vector<Index>& indexes = source.schema->indexes;
  const Index* key = access.index == Table::storage_order ? nullptr : &indexes[access.index];
  IndexRange range = key != nullptr ? range_on(source, *key) : IndexRange{};
  std::vector<std::string> possible;
  for (const Index& index : indexes) {
    IndexRange own = is_allowed(index, source.hints) ? range_on(source, index) : IndexRange{};
    if (own.parts > 0) possible.push_back(index.name);
    if (own.parts == 0 || range.parts > 0) continue;
    key = &index;
    range = std::move(own);
  }
  const bool is_lookup =
      !access.equal.empty() && access.equal.size() == range.parts &&
      std::ranges::all_of(access.equal, [](const std::vector<Node>& values) { return values.size() == 1; });
  const bool is_const = is_lookup && key->is_unique() && range.parts == key->parts.size();
  const std::uint64_t rows = rows_within(context, source, range);
  std::vector<std::string> extra;
  if (!source.filters.empty() && !(is_lookup && range.terms.size() == source.filters.size()))
    extra.emplace_back("Using where");
  if (access.is_covering) extra.emplace_back("Using index");
  if (!plan.order.empty() && !access.gives_order && !is_const) extra.emplace_back("Using filesort");
  Fields fields{{"table", source.schema->name.name},
                {"type", is_const          ? "const"
                         : is_lookup       ? "ref"
                         : range.parts > 0 ? "range"
                         : key != nullptr  ? "index"
                                           : "ALL"},
                {"possible_keys", possible.empty() ? Cell() : Cell(join(possible, ","))},
                {"ref", is_lookup ? Cell(join(std::vector<std::string>(range.parts, "const"), ",")) : Cell()},
                {"rows", std::max<std::uint64_t>(range.parts == 0 && access.gives_order
                                                     ? std::min(rows, plan.offset + std::min(plan.limit, rows))
                                                     : rows,
                                                 1)},
                {"filtered", Value::real(100, 2)},
                {"Extra", extra.empty() ? Cell() : Cell(join(extra, "; "))}};
  if (key == nullptr) return fields;
  const std::span<const IndexPart> used =
      std::span(key->parts).first(range.parts > 0 ? range.parts : key->parts.size());
  fields.insert(fields.end(), {{"key", key->name}, {"key_len", std::to_string(key_length(*source.schema, used))}});
  return fields;
}

/// Binding takes locks, so it is done on a copy.
Fields plan_fields(const Context& context, const sql::Query& query) {
  Instance server = context.server;
  server.store.locks = {};
  server.emptied_tables.clear();
  Session session = context.session;
  session.running.statement = {.now = server.clock};
  Context copy{
      server,      session, server.store.transaction(session.id), context.log, context.log_status, context.committer,
      context.host};
  const QueryPlanPtr plan = Binder(copy).bind_query(query);
  const auto* select = std::get_if<SelectPlan>(&plan->body);
  if (select != nullptr && select->join.sources.empty()) return {{"Extra", "No tables used"}};
  if (select == nullptr || select->join.sources.size() > 1 || !select->join.sources.front().schema)
    not_modelled("EXPLAIN of a query of more than one plain table");
  return access_fields(copy, *select);
}

}  // namespace

ResultSet explain(Context& context, const sql::Query& query) {
  Fields fields = plan_fields(context, query);
  fields.insert(fields.end(), {{"id", 1}, {"select_type", "SIMPLE"}});
  const bool is_brief = Dictionary(context.server.policy).is(Dictionary::Style::mariadb);
  ResultSet result;
  std::vector<Value> values;
  for (const std::string_view column :
       split("id select_type table partitions type possible_keys key key_len ref rows filtered Extra", ' ')) {
    if (is_brief && is_one_of(column, {"partitions", "filtered"})) continue;
    result.columns.emplace_back(column);
    const Value value = field_of(fields, column);
    values.push_back(is_brief && column == "Extra" && value.is_null() ? Value::system_text("") : value);
  }
  result.rows.push_back(Row::moved_from(values));
  return result;
}

}  // namespace replsim
