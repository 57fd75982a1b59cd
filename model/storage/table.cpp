#include "model/storage/table.hpp"

#include <limits>

namespace replsim {
namespace {

Table::Entry as_entry(KeyMap<Record>::Entry entry) {
  return entry ? Table::Entry{entry.key, *entry.key, entry.value} : Table::Entry{};
}

}  // namespace

Table::Table(TableId id, SchemaPtr schema) : id_(id) { reset(std::move(schema), {}); }

void Table::redefine(SchemaPtr schema) {
  if (schema != schema_) definitions_.push_back(schema->defined);
  schema_ = std::move(schema);
}

void Table::reindex(SchemaPtr schema, TransactionId first_unseen) {
  std::vector<TransactionId> built;
  for (const Index& index : schema->indexes) {
    const std::optional<std::size_t> old = schema_->find_index(index.name);
    built.push_back(old && schema_->indexes[*old].parts == index.parts ? built_at(*old) : first_unseen);
  }
  built_at_ = std::move(built);
  redefine(std::move(schema));
  indexes_.assign(schema_->indexes.size(), {});
  records_.for_each([this](const Key& record_key, const Record& record) {
    for (const auto& [index, key] : entries_of(record_key, record))
      indexes_[index][key] = static_cast<std::uint32_t>(record_key.size());
  });
}

void Table::reset(SchemaPtr schema, Provenance cause) {
  records_.for_each([this, cause](const Key&, const Record& record) {
    if (record.newest.row) remember({record.newest.row, {}, cause});
  });
  redefine(std::move(schema));
  clustered_ = schema_->is_clustered();
  auto_column_ = schema_->auto_column();
  records_ = {};
  indexes_.assign(schema_->indexes.size(), {});
  built_at_.clear();
  truncate_file();
  start_auto_values_at(1);
  history_.push_back({schema_});
}

Table::Entry Table::resolve(IndexTree::Entry entry) const {
  if (!entry) return {};
  const std::string_view record_key = std::string_view(*entry.key).substr(entry.key->size() - *entry.value);
  const Record* record = records_.find(record_key);
  ensure(record != nullptr, "an index entry has its record");
  return {entry.key, record_key, record};
}

Table::Entry Table::first_from(std::size_t index, std::string_view key) const {
  return index == storage_order ? as_entry(records_.first_from(key)) : resolve(indexes_[index].first_from(key));
}

Table::Entry Table::last_before(std::size_t index, std::string_view key) const {
  return index == storage_order ? as_entry(records_.last_before(key)) : resolve(indexes_[index].last_before(key));
}

bool Table::belongs_to(std::size_t index, const Entry& entry, const Row& row) const {
  if (!row) return false;
  return index == storage_order || entry.record->older.empty() ||
         entry.key->starts_with(schema_->indexes[index].key_of(row));
}

Key Table::place_for(const Row& row) {
  if (clustered_) return schema_->indexes.front().key_of(row);
  return file_.insert(*schema_, row);
}

void Table::note_replaced(const Key& record_key, const Row& old_row, const Row& row) {
  if (!schema_->is_transactional() && row) file_.update(*schema_, record_key, row);
  if (!schema_->is_transactional() && !row && schema_->engine != Engine::csv) file_.erase(record_key);
  if (!auto_column_ || old_row[*auto_column_].kind() != Value::Kind::integer) return;
  const WideInteger old_value = old_row[*auto_column_].as_integer();
  if (old_value > highest_lost_auto_value_ && (!row || row[*auto_column_].as_integer() != old_value))
    highest_lost_auto_value_ = static_cast<std::uint64_t>(old_value);
}

bool Table::moves(std::string_view record_key, const Row& changed) const {
  return clustered_ && schema_->indexes.front().key_of(changed) != record_key;
}

std::vector<Table::IndexEntry> Table::entries_of(const Key& record_key, const Record& record) const {
  std::vector<IndexEntry> entries;
  for (std::size_t index = clustered_ ? 1 : 0; index < indexes_.size(); ++index) {
    const Index& definition = schema_->indexes[index];
    if (!is_ordered(definition.kind)) continue;
    if (record.newest.row && index < record.newest.indexes)
      entries.emplace_back(index, definition.key_of(record.newest.row) + record_key);
    for (const Version& version : record.older) {
      if (version.row) entries.emplace_back(index, definition.key_of(version.row) + record_key);
    }
  }
  return entries;
}

Table::EntryChanges Table::finish_edit(const Key& record_key, const Record& record,
                                       const std::vector<IndexEntry>& before, bool is_new) {
  EntryChanges changes;
  const std::vector<IndexEntry> after = entries_of(record_key, record);
  for (const IndexEntry& entry : before) {
    if (std::ranges::find(after, entry) != after.end()) continue;
    indexes_[entry.first].erase(entry.second);
    changes.push_back({entry.first, entry.second, false});
  }
  for (const IndexEntry& entry : after) {
    if (std::ranges::find(before, entry) != before.end()) continue;
    indexes_[entry.first][entry.second] = static_cast<std::uint32_t>(record_key.size());
    changes.push_back({entry.first, entry.second, true});
  }
  if (is_new != is_vacant(record)) changes.push_back({storage_order, record_key, is_new});
  if (is_vacant(record)) records_.erase(record_key);
  return changes;
}

void Table::start_auto_values_at(std::uint64_t value) {
  next_auto_value_ = value;
  highest_lost_auto_value_ = value - 1;
}

void Table::recount_auto_value() {
  start_auto_values_at(1);
  for_each([this](const Key&, const Record& record) {
    if (record.newest.row) note_auto_value(record.newest.row);
  });
}

void Table::note_auto_value(std::span<const Value> row) {
  if (!auto_column_ || row[*auto_column_].kind() != Value::Kind::integer) return;
  const WideInteger next =
      std::min<WideInteger>(row[*auto_column_].as_integer() + 1, std::numeric_limits<std::uint64_t>::max());
  if (next > next_auto_value_) next_auto_value_ = static_cast<std::uint64_t>(next);
}

void Table::forget_history(StepId horizon) {
  for (Era& era : history_) era.changes.remove_if([horizon](const Change& one) { return one.cause.step < horizon; });
  const auto is_empty = [](const Era& era) { return era.changes.size() == 0; };
  history_.erase(std::remove_if(history_.begin(), history_.end() - 1, is_empty), history_.end() - 1);
}

}  // namespace replsim
