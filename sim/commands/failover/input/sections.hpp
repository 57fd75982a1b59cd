#pragma once

#include <map>
#include <set>

#include "sim/commands/failover/input/status_reader.hpp"

namespace replsim {

/// The results that seem to be one server's.
class Section {
 public:
  /// Returns whether `result` belongs to the next server in the paste: it repeats a query or variable that this section
  /// already has, or it is a replica status that names this server as its source.
  bool ends_before(const QueryResult& result) const;
  void add(QueryResult result);
  /// Takes in a later section of the same server.
  void append(Section other);
  bool has(ResultKind kind) const { return kinds_.contains(kind); }
  /// Empty if it is not shown.
  std::string variable(const std::string& name) const;
  /// Throws PlacedRefusal.
  ServerStatus status(const std::string& file) const;

  std::string label;
  bool has_empty_replica_status = false;
  bool has_error = false;  // of the server's, in place of some result

 private:
  std::vector<QueryResult> results_;
  std::set<ResultKind> kinds_;
  std::map<std::string, std::string> variables_;
};

struct SplitPaste {
  std::vector<Section> sections;
  std::vector<SilentServer> silent;  // named by a label that has no status under it
  std::vector<ClientError> errors;   // that no label accounts for
};

/// Adds the servers of one host's items to `paste`. Marks as unread a result that has GTIDs in a form that is not
/// known.
void split_by_server(std::vector<PasteItem> items, std::span<LineUse> uses, SplitPaste& paste);

}  // namespace replsim
