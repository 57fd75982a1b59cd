#include "sim/commands/failover/input/sections.hpp"

#include "model/base/text.hpp"

namespace replsim {
namespace {

/// Whether a result that is none of those asked for may be a damaged one, or tell the same in another form.
bool may_hold_status(const QueryResult& result) {
  return std::ranges::any_of(result.rows, [](const ResultRow& row) {
    if (row.find("variable_name") != nullptr || row.find("source_id") != nullptr) return false;
    return std::ranges::any_of(row.fields, [](const Field& field) {
      return !field.name.starts_with("gtid_") &&
             (mentions_gtid(field.value) || field.name.starts_with("replicate_") ||
              is_one_of(field.name, {"source_log_file", "exec_source_log_pos", "last_sql_errno", "sql_delay",
                                     "replica_sql_running", "seconds_behind_source", "auto_position"}));
    });
  });
}

/// Whether a binary log status is of the source of the replica whose status comes next, and not of that replica. A
/// server's executed GTIDs never shrink, and a connected replica is soon at the end of its source's log.
bool is_log_of_source(const ResultRow& log, const ResultRow& replica) {
  const auto earlier = GtidSet::parse(log.value_of("executed_gtid_set"));
  const auto later = GtidSet::parse(replica.value_of("executed_gtid_set"));
  if (earlier && later && !later->empty() && !later->contains(*earlier)) return true;
  return same_word(replica.value_of("replica_io_running"), "yes") && !log.value_of("file").empty() &&
         log.value_of("file") == replica.value_of("source_log_file") &&
         log.value_of("position") == replica.value_of("read_source_log_pos");
}

class Splitter {
 public:
  Splitter(std::span<LineUse> uses, SplitPaste& paste) : uses_(uses), paste_(paste) {}

  void operator()(Label& label) {
    if (label_ && (error_ || !label_->introduces(label))) close_label();
    label_ = std::move(label);
  }

  void operator()(Greeting& greeting) { banner_ = std::move(greeting.version); }

  void operator()(const EmptyReplicaStatus&) {
    (is_between_servers() ? coming_ : paste_.sections.back()).has_empty_replica_status = true;
  }

  void operator()(ClientError& error) {
    (is_between_servers() ? coming_ : paste_.sections.back()).has_error = true;
    if (label_ && !error_ && label_->kind != Label::Kind::prompt) {
      error_ = std::move(error);
    } else if (!error_) {
      paste_.errors.push_back(std::move(error));
    }
  }

  void operator()(QueryResult& result) {
    if (kind_of(result) == ResultKind::other) {
      if (may_hold_status(result))
        uses_[result.rows.front().line() - 1] =
            LineUse::unread("a result with GTIDs or replica status is in an unknown form");
      return;
    }
    if (is_between_servers() || paste_.sections.back().ends_before(result)) {
      if (label_) coming_.label = label_->name;
      paste_.sections.push_back(std::exchange(coming_, {}));
    }
    if (error_) paste_.errors.push_back(*std::exchange(error_, {}));
    result.banner = std::exchange(banner_, {});
    paste_.sections.back().add(std::move(result));
    label_.reset();
    has_section_ = true;
  }

  void close_label() {
    if (label_ && label_->kind != Label::Kind::prompt) {
      paste_.silent.push_back(error_ ? SilentServer{label_->name, error_->cause, error_->address}
                                     : SilentServer{label_->name});
    }
    error_.reset();
    coming_ = {};
  }

 private:
  bool is_between_servers() const {
    return !has_section_ || !banner_.empty() || (label_ && label_->name != paste_.sections.back().label);
  }

  std::span<LineUse> uses_;
  SplitPaste& paste_;
  bool has_section_ = false;
  // These are what has come since the last result.
  std::optional<Label> label_;
  std::optional<ClientError> error_;
  std::string banner_;
  Section coming_;
};

}  // namespace

bool Section::ends_before(const QueryResult& result) const {
  const ResultKind kind = kind_of(result);
  if (kind == ResultKind::variables)
    return std::ranges::any_of(variables_of(result),
                               [this](const Field& field) { return variables_.contains(field.name); });
  const Field* source = result.rows.front().find("source_server_id");
  if (has(kind) || (source != nullptr && source->value == variable("server_id"))) return true;
  return kind == ResultKind::replica_status && results_.size() == 1 && has(ResultKind::log_status) &&
         is_log_of_source(results_.front().rows.front(), result.rows.front());
}

void Section::add(QueryResult result) {
  kinds_.insert(kind_of(result));
  if (kind_of(result) == ResultKind::variables) {
    for (const Field& field : variables_of(result)) variables_[field.name] = field.value;
  }
  results_.push_back(std::move(result));
}

void Section::append(Section other) {
  for (QueryResult& result : other.results_) add(std::move(result));
  has_empty_replica_status |= other.has_empty_replica_status;
  has_error |= other.has_error;
}

std::string Section::variable(const std::string& name) const {
  const auto found = variables_.find(name);
  return found == variables_.end() ? "" : found->second;
}

ServerStatus Section::status(const std::string& file) const {
  ServerStatus status = read_status(file, results_);
  // In batch mode a client prints nothing for an empty result. The queries of --collect ask for the replica status
  // between these two.
  const bool is_collected = !has_error && variables_.contains("read_only") && has(ResultKind::log_status);
  if (status.links.empty()) {
    status.no_source = has_empty_replica_status ? NoSource::shown
                       : is_collected           ? NoSource::implied
                                                : NoSource::unknown;
  }
  return status;
}

void split_by_server(std::vector<PasteItem> items, std::span<LineUse> uses, SplitPaste& paste) {
  Splitter splitter(uses, paste);
  for (PasteItem& item : items) std::visit(splitter, item);
  splitter.close_label();
}

}  // namespace replsim
