#include "model/storage/schema.hpp"

#include <array>

#include "model/base/text.hpp"

namespace replsim {
namespace {

constexpr std::array<std::string_view, 6> engine_names{"InnoDB", "MyISAM", "MEMORY", "BLACKHOLE", "Aria", "CSV"};

template <typename Item, typename Predicate>
std::optional<std::size_t> position_where(const std::vector<Item>& items, Predicate matches) {
  const auto found = std::ranges::find_if(items, matches);
  return found == items.end() ? std::nullopt : std::optional<std::size_t>(found - items.begin());
}

std::string describe_action(std::string_view event, sql::ReferenceAction action) {
  if (action == sql::ReferenceAction::restrict) return {};
  return fmt::format(" ON {} {}", event, action == sql::ReferenceAction::cascade ? "CASCADE" : "SET NULL");
}

std::string describe_default(const Column& column) {
  if (column.default_expression) return fmt::format(" DEFAULT {}", column.default_expression->text.view);
  if (!column.default_value || column.generated || column.auto_increment) return {};
  const Value& value = *column.default_value;
  if (value.is_null()) return column.type.kind == Type::Kind::long_text ? "" : " DEFAULT NULL";
  return " DEFAULT " + (value.kind() == Value::Kind::text ? value.to_literal() : quote_string(value.to_string()));
}

}  // namespace

std::string_view name_of(Engine engine) { return engine_names[static_cast<std::size_t>(engine)]; }

Engine engine_named(std::string_view name) {
  if (const auto index = index_of_word(same_word(name, "HEAP")    ? "MEMORY"
                                       : same_word(name, "Maria") ? "Aria"
                                                                  : name,
                                       engine_names))
    return static_cast<Engine>(*index);
  not_modelled(fmt::format("storage engine {}", name), {}, suggest(name, engine_names));
}

bool Index::starts_with(std::span<const std::size_t> columns) const {
  return is_ordered(kind) && parts.size() >= columns.size() &&
         std::equal(columns.begin(), columns.end(), parts.begin(), [](std::size_t column, const IndexPart& part) {
           return part.column == column && part.prefix == 0;
         });
}

bool Index::has_null(std::span<const Value> row) const {
  return std::ranges::any_of(parts, [row](const IndexPart& part) { return row[part.column].is_null(); });
}

Key Index::key_of(std::span<const Value> row) const {
  Key key;
  for (std::size_t part = 0; part < parts.size(); ++part) append_part(key, part, row[parts[part].column]);
  return key;
}

void Index::append_part(Key& key, std::size_t part, const Value& value) const {
  const IndexPart& how = parts[part];
  if (how.prefix == 0 || value.is_null()) return append_key(key, value, how.descending);
  const std::string_view text = value.as_text();
  append_key(key, Value::text(text.substr(0, character_offset(text, how.prefix, value.charset())), value.rules()),
             how.descending);
}

std::optional<std::size_t> TableSchema::find_column(std::string_view column) const {
  return position_where(columns, [column](const Column& one) { return same_word(one.name, column); });
}

std::optional<std::size_t> TableSchema::find_index(std::string_view index) const {
  return position_where(indexes, [index](const Index& one) { return same_word(one.name, index); });
}

std::optional<std::size_t> TableSchema::index_starting_with(std::span<const std::size_t> key_columns) const {
  return position_where(indexes, [key_columns](const Index& one) { return one.starts_with(key_columns); });
}

std::uint64_t TableSchema::null_bitmap_bytes() const {
  return (static_cast<std::uint64_t>(std::ranges::count_if(columns, &Column::nullable)) + 7) / 8;
}

std::optional<std::size_t> TableSchema::auto_column() const { return position_where(columns, &Column::auto_increment); }

bool TableSchema::counts_in_groups() const {
  const std::optional<std::size_t> column = auto_column();
  return column && !index_starting_with(std::array{*column});
}

bool TableSchema::has_generated_key() const {
  const Column& first = columns.front();
  return first.auto_increment && first.name == "my_row_id" && first.type == Type::integer(true) && has_primary_key() &&
         indexes.front().parts == std::vector<IndexPart>{{0}};
}

std::size_t TableSchema::logged_columns() const {
  std::size_t count = columns.size();
  while (count > 0 && columns[count - 1].role == ColumnRole::key_expression) --count;
  return count;
}

Value end_of_current_rows() {
  return Value::datetime(*DateTime::from_epoch((Microseconds{1} << 31) * one_second - 1), max_fraction_digits);
}

bool TableSchema::identifies_rows(const Index& index) const {
  return index.kind == KeyKind::primary ||
         (index.kind == KeyKind::unique && std::ranges::none_of(index.parts, [this](const IndexPart& part) {
            return columns[part.column].nullable || part.prefix != 0;
          }));
}

std::optional<Microseconds> ScheduledEvent::run_after(Microseconds time) const {
  Microseconds next = starts;
  if (next <= time && every_span > 0) {
    // Days are counted by the zone's clocks, and shorter intervals in real time.
    const TimeZone clocks = every_span % one_day == 0 && interval_field != "HOUR" ? zone : TimeZone{};
    const Microseconds local = clocks.to_local(starts);
    next = clocks.to_utc(local + ((clocks.to_local(time) - local) / every_span + 1) * every_span);
  }
  const std::optional<DateTime> first = DateTime::from_epoch(zone.to_local(starts));
  for (std::int64_t months = every_months; next <= time && every_months > 0; months += every_months) {
    const std::optional<DateTime> later = first ? add_months(*first, months) : std::nullopt;
    if (!later) return std::nullopt;
    next = zone.to_utc(later->to_epoch());
  }
  return next > time && next <= ends.value_or(next) ? std::optional(next) : std::nullopt;
}

std::string quoted(const ObjectName& name) {
  return quote_identifier(name.database) + '.' + quote_identifier(name.name);
}

std::string describe_column(const Column& column, Collation table_collation) {
  std::string text = quote_identifier(column.name) + ' ' + column.type.to_string();
  const Collation collation = column.type.rules.collation;
  if (column.type.has_collation() && collation != Collation::binary && collation != table_collation) {
    text += fmt::format(" CHARACTER SET {} COLLATE {}", name_of(charset_of(collation)), name_of(collation));
  }
  if (column.role == ColumnRole::row_start || column.role == ColumnRole::row_end)
    return text +
           (column.role == ColumnRole::row_start ? " GENERATED ALWAYS AS ROW START" : " GENERATED ALWAYS AS ROW END");
  if (column.generated)
    text +=
        fmt::format(" GENERATED ALWAYS AS ({}) {}", column.generated->text.view, column.stored ? "STORED" : "VIRTUAL");
  if (!column.nullable) text += " NOT NULL";
  if (column.nullable && column.type.kind == Type::Kind::timestamp) text += " NULL";
  text += describe_default(column);
  if (column.on_update_now)
    text += " ON UPDATE CURRENT_TIMESTAMP" + (column.type.scale == 0 ? "" : fmt::format("({})", column.type.scale));
  if (column.auto_increment) text += " AUTO_INCREMENT";
  if (column.srid) text += fmt::format(" SRID {}", *column.srid);
  if (column.is_unversioned) text += " WITHOUT SYSTEM VERSIONING";
  return column.invisible ? text + " INVISIBLE" : text;
}

std::string describe_index(const Index& index, const TableSchema& schema) {
  std::vector<std::string> parts;
  for (const IndexPart& part : index.parts) {
    const Column& column = schema.columns[part.column];
    if (column.is_hidden() && !column.generated) continue;
    parts.push_back(
        (column.is_hidden() ? fmt::format("({})", column.generated->text.view) : quote_identifier(column.name)) +
        (part.prefix == 0 ? "" : fmt::format("({})", part.prefix)) + (part.descending ? " DESC" : ""));
  }
  if (index.kind == KeyKind::primary) return fmt::format("PRIMARY KEY ({})", join(parts, ","));
  const std::string_view kind = index.kind == KeyKind::unique     ? "UNIQUE "
                                : index.kind == KeyKind::fulltext ? "FULLTEXT "
                                : index.kind == KeyKind::spatial  ? "SPATIAL "
                                                                  : "";
  return fmt::format("{}KEY {} ({})", kind, quote_identifier(index.name), join(parts, ","));
}

std::string describe_foreign_key(const ForeignKey& key, const TableSchema& schema) {
  std::vector<std::string> own;
  std::vector<std::string> referenced;
  for (std::size_t i = 0; i < key.columns.size(); ++i) {
    own.push_back(quote_identifier(schema.columns[key.columns[i]].name));
    referenced.push_back(quote_identifier(key.parent_columns[i]));
  }
  const std::string database =
      key.parent.database == schema.name.database ? "" : quote_identifier(key.parent.database) + '.';
  return fmt::format("CONSTRAINT {} FOREIGN KEY ({}) REFERENCES {}{} ({}){}{}", quote_identifier(key.name),
                     join(own, ", "), database, quote_identifier(key.parent.name), join(referenced, ", "),
                     describe_action("DELETE", key.on_delete), describe_action("UPDATE", key.on_update));
}

std::string describe_check(const sql::CheckDefinition& check) {
  return fmt::format("CONSTRAINT {} CHECK ({}){}", quote_identifier(check.name), check.condition->text.view,
                     check.enforced ? "" : " NOT ENFORCED");
}

std::string describe_table(const TableSchema& schema, std::string_view quoted_name) {
  std::vector<std::string> lines;
  for (const Column& column : schema.columns) {
    if (!column.is_hidden()) lines.push_back(describe_column(column, schema.collation));
  }
  for (const Index& index : schema.indexes) lines.push_back(describe_index(index, schema));
  for (const ForeignKey& key : schema.foreign_keys) lines.push_back(describe_foreign_key(key, schema));
  for (const sql::CheckDefinition& check : schema.checks) lines.push_back(describe_check(check));
  std::string options = schema.named_row_format.empty() ? "" : " ROW_FORMAT=" + upper(schema.named_row_format);
  if (schema.period) options += " WITH SYSTEM VERSIONING";
  if (const PartitioningPtr& partitioning = schema.partitioning) {
    std::vector<std::string> partitions;
    for (const Partition& partition : partitioning->partitions)
      partitions.push_back(describe_partition(*partitioning, partition));
    options += fmt::format("\n{}\n({})", describe_method(*partitioning), join(partitions, ",\n "));
  }
  return fmt::format("CREATE {}TABLE {} (\n  {}\n) ENGINE={} DEFAULT CHARSET={} COLLATE={}{}",
                     schema.temporary ? "TEMPORARY " : "", quoted_name, join(lines, ",\n  "), name_of(schema.engine),
                     name_of(charset_of(schema.collation)), name_of(schema.collation), options);
}

}  // namespace replsim
