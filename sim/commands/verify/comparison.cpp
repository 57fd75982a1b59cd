#include "sim/commands/verify/comparison.hpp"

#include "model/base/text.hpp"
#include "model/binlog/codec/file_encoder.hpp"
#include "reports/run/json.hpp"
#include "sim/check/statement_kind.hpp"
#include "sim/commands/verify/decoded_log.hpp"
#include "sim/io/output.hpp"
#include "sim/runner/runner.hpp"

namespace replsim {
namespace {

/// Servers rewrite the text of definitions, so a statement counts only by its verb and kind of object.
std::string event_shape(const std::string& event) {
  constexpr std::string_view query = "Query: ";
  if (!event.starts_with(query)) return event;
  const std::string kind = statement_kind(std::string_view(event).substr(query.size()));
  return kind.empty() ? event : kind;
}

std::string group_text(const Json& group) {
  std::vector<std::string> events;
  for (const Json& event : group.at("events")) events.push_back(event_shape(event));
  const Json& gtid = group.at("gtid");
  return fmt::format("{} (server_id {}{}{})", join(events, " | "), dump(group.at("server_id")),
                     gtid.is_null() ? "" : ", ", gtid.is_null() ? "" : gtid.get<std::string>());
}

Json in_order(Json items) {
  std::sort(items.begin(), items.end());
  return items;
}

const Json& member(const Json& object, const std::string& name) {
  static const Json none;
  const auto found = object.find(name);
  return found == object.end() ? none : *found;
}

bool is_named_random(std::string_view column) { return column == "nd" || column.starts_with("nd_"); }

Json column_of(const Json& content, std::size_t at) {
  Json cells = Json::array();
  for (const Json& row : member(content, "rows")) cells.push_back(at < row.size() ? row[at] : Json());
  return in_order(std::move(cells));
}

/// For each table, the groups of servers that hold the same rows, random values included.
std::map<std::string, std::string> agreement_in(const Json& servers) {
  std::map<std::string, std::map<std::string, std::vector<std::string>>> holders;
  for (const auto& server : servers.items()) {
    for (const auto& table : member(server.value(), "tables").items())
      holders[table.key()][dump(in_order(table.value().at("rows")))].push_back(server.key());
  }
  std::map<std::string, std::string> texts;
  for (auto& [table, by_rows] : holders) {
    std::vector<std::string> groups;
    for (auto& entry : by_rows) {
      std::ranges::sort(entry.second);
      groups.push_back(join(entry.second, " = "));
    }
    std::ranges::sort(groups);
    texts[table] = join(groups, " ≠ ");
  }
  return texts;
}

class Comparer {
 public:
  /// `other_day` is the model's result with other clocks, seeds and connection ids; or null.
  Comparer(const Json& real, const Json& model, const Json& other_day)
      : real_(real), model_(model), other_(other_day) {}

  Comparison compare() && {
    note("loop", "", dump(real_.at("loop")), dump(model_.at("loop")), true);
    if (real_.at("loop") || model_.at("loop")) return std::move(found_);
    const Json& steps = real_.at("steps");
    note("steps", "", std::to_string(steps.size()), std::to_string(model_.at("steps").size()));
    for (std::size_t at = 0; at < std::min(steps.size(), model_.at("steps").size()); ++at) compare_step(at);
    for (const auto& server : real_.at("servers").items()) compare_server(server.key());
    std::map<std::string, std::string> predicted = agreement_in(model_.at("servers"));
    std::map<std::string, std::string> seen = agreement_in(real_.at("servers"));
    for (const auto& entry : predicted) seen.try_emplace(entry.first);
    for (const auto& [table, groups] : seen) note("agreement", table, groups, predicted[table], true);
    return std::move(found_);
  }

 private:
  void note(std::string kind, std::string place, std::string real, std::string model, bool is_verdict = false) {
    if (real == model) return;
    found_.discrepancies.push_back({std::move(kind), std::move(place), std::move(real), std::move(model)});
    found_.is_wrong_verdict |= is_verdict;
  }

  /// Of a column of random or clock values, only the NULLs can be compared. It is named nd or nd_*, or else shows
  /// itself by being different on another day.
  static Json masked(Json rows, const Json& columns, const Json& model, const Json& other_day) {
    for (std::size_t at = 0; at < columns.size(); ++at) {
      const std::string name = columns[at];
      if (!is_named_random(name) && (other_day.is_null() || column_of(model, at) == column_of(other_day, at))) continue;
      for (Json& row : rows) {
        if (at < row.size() && !row[at].is_null()) row[at] = "*";
      }
    }
    return rows;
  }

  static std::string warnings_of(const Json& step) {
    std::set<std::int64_t> numbers = step.at("warnings");
    std::erase_if(numbers, [](std::int64_t number) { return !is_compared_warning(number); });
    return dump(numbers);
  }

  void compare_step(std::size_t at) {
    const Json& real = real_.at("steps")[at];
    const Json& model = model_.at("steps")[at];
    const std::string place = "line " + dump(model.at("line"));
    if (is_lost_connection(real.at("error")) && is_lost_connection(model.at("error"))) return;
    for (const char* fact : {"line", "error", "waited"}) note(fact, place, dump(real.at(fact)), dump(model.at(fact)));
    found_.is_wrong_verdict |= (real.at("error") == 0) != (model.at("error") == 0);
    note("warnings", place, warnings_of(real), warnings_of(model));
    if (real.at("error") != model.at("error")) return;
    if (real.contains("affected")) note("affected", place, dump(real.at("affected")), dump(member(model, "affected")));
    if (!real.contains("rows")) return;
    const Json& others = member(other_, "steps");
    const Json other = at < others.size() ? others[at] : Json();
    note("result", place, dump(masked(real.at("rows"), real.at("columns"), model, other)),
         dump(masked(member(model, "rows"), real.at("columns"), model, other)));
  }

  /// Only the first group that differs, since it shifts the rest.
  bool compare_logs(const std::string& server, const Json& real, const Json& model) {
    const auto text = [](const Json& log, std::size_t at) { return at < log.size() ? group_text(log[at]) : "nothing"; };
    std::size_t at = 0;
    while (at < real.size() && text(real, at) == text(model, at)) ++at;
    note("binlog", fmt::format("{}, group {}", server, at + 1), text(real, at), text(model, at));
    return text(real, at) == text(model, at);
  }

  /// Gives "*" in the cells that hold a random or clock value.
  static Json masked_images(Json images, const Json& model, const Json& other_day) {
    const Json& own = model.at("images");
    const Json& others = member(other_day, "images");
    for (std::size_t row = 0; row < std::min(images.size(), own.size()); ++row) {
      for (std::size_t at = 0; at < std::min(images[row].size(), own[row].size()); ++at) {
        if (own[row][at] == "*" || (!other_day.is_null() && (row >= others.size() || at >= others[row].size() ||
                                                             others[row][at] != own[row][at])))
          images[row][at] = "*";
      }
    }
    return images;
  }

  /// Up to the first group whose row images differ. Lengths are not compared where they may hang on a value
  /// that is not.
  void compare_events(const std::string& server, const Json& real) {
    const Json& model = model_.at("servers").at(server).at("decoded");
    const Json& others = member(member(member(other_, "servers"), server), "decoded");
    const std::size_t known = found_.discrepancies.size();
    for (std::size_t at = 0; at < real.size() && found_.discrepancies.size() == known; ++at) {
      const Json other = at < others.size() ? others[at] : Json();
      const std::string place = fmt::format("{}, group {}", server, at + 1);
      const std::string images = dump(masked_images(model[at].at("images"), model[at], other));
      note("images", place, dump(masked_images(real[at].at("images"), model[at], other)), images);
      if (images.find(R"("*")") == std::string::npos && real[at].at("lengths") != model[at].at("lengths"))
        found_.lengths.push_back({"lengths", place, dump(real[at].at("lengths")), dump(model[at].at("lengths"))});
    }
  }

  void compare_table(const std::string& server, const std::string& name, const Json& real, const Json& model) {
    const std::string place = fmt::format("{}, {}", server, name);
    if (real.is_null() || model.is_null()) return;  // which shows in the agreement
    const Json& other = member(member(member(member(other_, "servers"), server), "tables"), name);
    const auto rows = [&](const Json& table) {
      return dump(in_order(masked(table.at("rows"), table.at("columns"), model, other)));
    };
    note("columns", place, dump(real.at("columns")), dump(model.at("columns")));
    note("rows", place, rows(real), rows(model));
  }

  static std::string channels_of(const Json& server) {
    std::vector<std::string> texts;
    for (const Json& channel : server.at("channels")) {
      const std::string name = channel.at("name");
      texts.push_back(fmt::format("{}{}follows {}, io_errno {}, sql_errno {}", name, name.empty() ? "" : " ",
                                  channel.at("source").get<std::string>(), dump(channel.at("io_errno")),
                                  dump(channel.at("sql_errno"))));
    }
    std::ranges::sort(texts);
    return texts.empty() ? "none" : join(texts, "; ");
  }

  void compare_server(const std::string& name) {
    const Json& real = real_.at("servers").at(name);
    const Json& model = model_.at("servers").at(name);
    note("running", name, dump(real.at("running")), dump(model.at("running")), true);
    if (!real.at("running") || !model.at("running")) return;
    if (compare_logs(name, real.at("binlog"), model.at("binlog")) && model.contains("decoded"))
      compare_events(name, real.at("binlog"));
    note("channels", name, channels_of(real), channels_of(model), true);
    for (const auto& set : real.at("gtid").items())
      note(set.key(), name, dump(set.value()), dump(member(model.at("gtid"), set.key())));
    for (const auto& table : real.at("tables").items())
      compare_table(name, table.key(), table.value(), member(model.at("tables"), table.key()));
  }

  const Json& real_;
  const Json& model_;
  const Json& other_;
  Comparison found_;
};

/// Puts "*" in the cells of the columns that are named as holding random or clock values.
void mask_named_columns(const Group& group, Json& images) {
  std::size_t next = 0;
  for (const Event& event : group.events) {
    const Rows* rows = event.rows();
    const std::size_t count =
        rows == nullptr ? 0 : rows->rows.size() * (rows->operation == RowOperation::update ? 2 : 1);
    for (const std::size_t end = std::min(next + count, images.size()); next < end; ++next) {
      for (std::size_t at = 0; at < images[next].size(); ++at) {
        if (is_named_random(rows->table.source_definition().columns[at].name)) images[next][at] = "*";
      }
    }
  }
}

/// The model's log, written out and read back as a real one is.
Json decoded_log_of(const Binlog& log) {
  Json groups = Json::array();
  for (const LogFile& file : log.files) {
    std::string bytes;
    encode_file(log, file, {.bytes = &bytes});
    add_decoded_groups(log.name_of(file.number), bytes, groups);
  }
  const std::vector<std::size_t> kept = log.kept_groups();
  ensure(kept.size() == groups.size(), "the model's log decodes to its own groups");
  for (std::size_t at = 0; at < kept.size(); ++at) mask_named_columns(*log.groups[kept[at]], groups[at]["images"]);
  return groups;
}

/// With a server's "decoded" log, if the recording has its events' lengths.
Json result_of(const RunReport& report, const Json& recorded) {
  Json result = Json::parse(text_of([&report](std::ostream& out) { write_json(out, report); }));
  for (ServerId id = 0; id < report.world.server_count(); ++id) {
    const Json& groups = member(member(member(recorded, "servers"), report.world.name_of(id)), "binlog");
    if (!groups.empty() && groups.front().contains("lengths"))
      result["servers"][report.world.name_of(id)]["decoded"] = decoded_log_of(report.world.server(id).binlog);
  }
  return result;
}

/// A connection that has come and gone leaves the next with another id and other seeds.
RunReport run_on_another_day(const Scenario& scenario, const Overrides& overrides) {
  constexpr Microseconds every_field_later = (((400 * 24 + 7) * 60 + 11) * 60 + 13) * one_second + 123'456;
  World world = start_world(scenario, overrides);
  for (ServerId id = 0; id < world.server_count(); ++id) {
    const ClientRef passer_by{id, ""};
    world.set_clock_ahead(id, every_field_later);
    world.dialect(passer_by);
    world.perform(CloseConnection{passer_by});
  }
  ParseInTurn parsed;
  return run_scenario(scenario, overrides, std::move(world), parsed);
}

}  // namespace

Comparison compare_with(const Json& recorded, const RunReport& prediction, const Scenario& scenario,
                        const Overrides& overrides) {
  const Json model = result_of(prediction, recorded);
  Comparison strict = Comparer(recorded, model, Json()).compare();
  if (strict.discrepancies.empty() && strict.lengths.empty()) return strict;
  return Comparer(recorded, model, result_of(run_on_another_day(scenario, overrides), recorded)).compare();
}

}  // namespace replsim
