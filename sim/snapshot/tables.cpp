// A server's tables, with the rows marked that a source or replica of it does not have.

#include "model/exec/system/mysql_tables.hpp"
#include "reports/difference_excerpt.hpp"
#include "sim/check/divergence_point.hpp"
#include "sim/snapshot/snapshot.hpp"

namespace replsim {
namespace {

/// Rows that differ on a link that is not compared may yet come to agree. On one that is, only a fault's count.
Mismatch mismatch_on(const Link& link, const Table& source, const Survey& survey) {
  const std::set ends{link.source_name(), link.replica_name()};
  const auto is_this_link = [&link](const std::pair<ServerId, ServerId>& pair) {
    return pair == std::pair{link.source.id, link.replica.id} || pair == std::pair{link.replica.id, link.source.id};
  };
  if (std::ranges::none_of(survey.compared, is_this_link)) return Mismatch::pending;
  const bool diverges = std::ranges::any_of(survey.findings, [&](const Finding& finding) {
    return finding.kind == FindingKind::divergence && finding.table == source.schema().name.qualified() &&
           std::set(finding.servers.begin(), finding.servers.end()) == ends;
  });
  return diverges ? Mismatch::differs : Mismatch::none;
}

class RowMarks {
 public:
  RowMarks(const Server& server, const Sight& sight) : server_(server), survey_(sight.survey) {
    for (ServerId id = 0; id < sight.world.server_count(); ++id) {
      for (const Channel& channel : sight.world.server(id).channels) {
        if (id == server.id || channel.source == server.id)
          compare(Link{sight.scenario, sight.world, sight.world.server(id), channel});
      }
    }
  }

  bool has_any(const Table& table) const { return marks_.contains(table.id()); }
  Mismatch of(const Table& table, std::size_t row) const {
    const auto found = marks_.find(table.id());
    return found == marks_.end() ? Mismatch::none : found->second[row];
  }

 private:
  void compare(const Link& link) {
    const bool on_source = link.source.id == server_.id;
    for (const auto& [id, source] : link.source.instance.store.tables()) {
      const std::optional<ObjectName> name = link.counterpart(source.schema().name);
      const Table* replica = name ? link.replica.instance.store.find_table(*name) : nullptr;
      if (source.schema().temporary || replica == nullptr || is_servers_own(*name)) continue;
      if (const Mismatch mismatch = mismatch_on(link, source, survey_); mismatch != Mismatch::none)
        mark(on_source ? id : replica->id(), TablePair(link, source, *replica).unmatched(on_source), mismatch);
    }
  }

  void mark(TableId table, const std::vector<bool>& unmatched, Mismatch mismatch) {
    for (std::size_t at = 0; at < unmatched.size(); ++at) {
      if (!unmatched[at]) continue;
      Mismatch& mark = marks_.try_emplace(table, unmatched.size()).first->second[at];
      mark = std::max(mark, mismatch);
    }
  }

  const Server& server_;
  const Survey& survey_;
  std::map<TableId, std::vector<Mismatch>> marks_;  // for each committed row
};

/// Of a wide table, those that its findings show are the last to be left out.
std::vector<std::size_t> columns_to_show(const TableSchema& schema, const Sight& sight) {
  std::set<std::string> in_findings;
  for (const Finding& finding : sight.survey.findings) {
    if (!finding.difference || finding.table != schema.name.qualified()) continue;
    for (const std::size_t column : excerpt_columns(*finding.difference, sight.detail.columns / 2))
      in_findings.insert(finding.difference->columns[column]);
  }
  return choose(schema.columns.size(), sight.detail.columns,
                [&](std::size_t at) { return in_findings.contains(schema.columns[at].name); });
}

TableSnapshot table_of(const Table& table, const Store& store, const RowMarks& marks, const Sight& sight) {
  const TableSchema& schema = table.schema();
  const std::vector<std::size_t> columns = columns_to_show(schema, sight);
  TableSnapshot shown{schema.name.qualified(), std::string(name_of(schema.engine))};
  for (const std::size_t column : columns) shown.columns.shown.push_back(schema.columns[column].name);
  shown.columns.more = schema.columns.size() - columns.size();
  const std::vector<Row> rows = store.committed_rows(table);
  const auto is_marked = [&](std::size_t row) { return marks.of(table, row) != Mismatch::none; };
  for (const std::size_t at : choose(rows.size(), sight.detail.rows, is_marked)) {
    RowSnapshot& row = shown.rows.shown.emplace_back(RowSnapshot{.mismatch = marks.of(table, at)});
    for (const std::size_t column : columns) row.cells.push_back(rows[at][column].to_cell());
  }
  shown.rows.more = rows.size() - shown.rows.shown.size();
  return shown;
}

}  // namespace

Few<TableSnapshot> tables_of(const Server& server, const Sight& sight) {
  const Store& store = server.instance.store;
  std::vector<const Table*> tables;
  for (const auto& database : store.catalog().databases) {
    for (const auto& entry : database.second.tables) {
      if (!is_servers_own({database.first, entry.first})) tables.push_back(&store.table(entry.second));
    }
  }
  const RowMarks marks(server, sight);
  Few<TableSnapshot> few;
  for (const std::size_t at :
       choose(tables.size(), sight.detail.tables, [&](std::size_t table) { return marks.has_any(*tables[table]); }))
    few.shown.push_back(table_of(*tables[at], store, marks, sight));
  few.more = tables.size() - few.shown.size();
  return few;
}

}  // namespace replsim
