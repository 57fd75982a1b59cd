// A binary log in the layout of mysqlbinlog.

#include "model/base/text.hpp"
#include "model/exec/statement.hpp"
#include "model/sql/secrets.hpp"
#include "reports/event_text.hpp"
#include "reports/text_layout.hpp"

namespace replsim {
namespace {

/// Keeps a name inside the comment line that it is written on.
std::string on_one_line(std::string text) {
  std::ranges::replace_if(
      text, [](char c) { return c == '\n' || c == '\r'; }, ' ');
  return printable(text);
}

/// As `printable`, but with its tabs.
std::string printable_sql(std::string_view sql) {
  std::string text;
  for (std::size_t tab = 0; (tab = sql.find('\t')) != std::string_view::npos; sql.remove_prefix(tab + 1))
    text += printable(sql.substr(0, tab)) + '\t';
  return text + printable(sql);
}

class BinlogWriter {
 public:
  explicit BinlogWriter(std::ostream& out) : out_(out) {}

  void write(const Group& group) {
    group_ = &group;
    if (group.is_incident) return header("Incident: LOST_EVENTS");
    if (const DomainGtid* gtid = group.domain_gtid()) {
      header("GTID " + gtid->to_string());
      statement(
          fmt::format("SET @@session.skip_replication={:d}, @@session.gtid_domain_id={}, @@session.server_id={}, "
                      "@@session.gtid_seq_no={}",
                      group.is_marked_for_skip, gtid->domain, gtid->server_id, gtid->sequence));
    } else if (group.format.has_gtid_events) {
      header(group.gtid() != nullptr ? "GTID" : "Anonymous_GTID");
      statement(fmt::format("SET @@SESSION.GTID_NEXT= '{}'", group.gtid() != nullptr ? group.name() : "ANONYMOUS"));
    }
    for (const std::string& opening : group.opening()) marker(opening);
    for (const Event& event : group.events) {
      if (event.query() != nullptr) {
        write(*event.query());
      } else {
        write(*event.rows());
      }
    }
    for (const std::string& closing : group.closing()) marker(closing);
  }

 private:
  void header(std::string_view description) {
    const DateTime time = DateTime::from_epoch(group_->time).value_or(DateTime{});
    out_ << fmt::format("#{:02}{:02}{:02} {} server id {}\t{}\n", time.year % 100, time.month, time.day,
                        format_time(time.time_of_day, 0), group_->server_id, description);
  }
  void statement(std::string_view sql) { out_ << printable_sql(sql) << "/*!*/;\n"; }
  void marker(std::string_view word) {
    header("Query");
    statement(word);
  }

  /// A setting is written only where it changes.
  void setting(std::string_view name, const std::string& sql) {
    if (std::exchange(settings_[name], sql) != sql) statement(sql);
  }

  void write(const Query& query) {
    for (const ContextEvent& event : context_of(query.inputs)) {
      header(event.kind);
      statement(event.sql);
    }
    const auto number = [&query](Variable variable) { return query.variable(variable); };
    header(fmt::format("Query\tthread_id={}\texec_time=0\terror_code={}", number(Variable::pseudo_thread_id),
                       static_cast<int>(query.error)));
    if (!query.database.empty() && !query.defines_database)
      setting("database", "use " + quote_identifier(query.database));
    statement(fmt::format("SET TIMESTAMP={}.{:06}", query.time / one_second, query.time % one_second));
    setting("thread", fmt::format("SET @@session.pseudo_thread_id={}", number(Variable::pseudo_thread_id)));
    setting("checks", fmt::format("SET @@session.foreign_key_checks={}, @@session.unique_checks={}",
                                  number(Variable::foreign_key_checks), number(Variable::unique_checks)));
    setting("mode", fmt::format("SET @@session.sql_mode={}", number(Variable::sql_mode)));
    setting("increment",
            fmt::format("SET @@session.auto_increment_increment={}, @@session.auto_increment_offset={}",
                        number(Variable::auto_increment_increment), number(Variable::auto_increment_offset)));
    if (const std::optional<std::string> zone = query.time_zone())
      setting("zone", "SET @@session.time_zone=" + quote_string(*zone));
    out_ << printable_sql(sql::mask_secrets(query.text.view)) << '\n';
    statement("");
  }

  void write_image(std::string_view clause, const Rows& rows, const Row& row, bool (Rows::*has)(std::size_t) const) {
    if (!row) return;
    out_ << "### " << clause << '\n';
    for (std::size_t at = 0; at < row.size(); ++at) {
      if ((rows.*has)(at)) out_ << fmt::format("###   @{}={}\n", at + 1, printable_sql(row[at].to_literal()));
    }
  }

  void write(const Rows& rows) {
    const std::string table = on_one_line(quoted(rows.table.name()));
    header("Table_map: " + table);
    header(type_of(rows));
    for (const Rows::Images& images : rows.rows) {
      out_ << "### " << (!images.before ? "INSERT INTO " : images.after ? "UPDATE " : "DELETE FROM ") << table << '\n';
      write_image("WHERE", rows, images.before, &Rows::has_before);
      write_image("SET", rows, images.after, &Rows::has_after);
    }
  }

  std::ostream& out_;
  const Group* group_ = nullptr;
  std::map<std::string_view, std::string> settings_;
};

}  // namespace

void write_binlog(std::ostream& out, const Server& server) {
  out << "# Binary log of " << server.instance.name << "\nDELIMITER /*!*/;\n";
  BinlogWriter writer(out);
  const Binlog& log = server.binlog;
  for (const LogFile& file : log.files) {
    out << "# " << on_one_line(log.name_of(file.number)) << '\n';
    for (std::size_t at = file.first_group; at < log.end_of(file); ++at) {
      out << "# at " << log.offset_of(file, at) << '\n';
      writer.write(*log.groups[at]);
    }
  }
  out << "DELIMITER ;\n# End of log file\n";
}

}  // namespace replsim
