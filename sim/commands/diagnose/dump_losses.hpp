#pragma once

#include <map>
#include <set>

#include "sim/commands/diagnose/inferred_rows.hpp"

namespace replsim::incident {

/// What a dump may have lost of its rows. mysqldump rounds each FLOAT to six digits, and some of its flags shift
/// TIMESTAMPs or turn characters into question marks. The before images in the logs are exact.
class DumpLosses {
 public:
  DumpLosses() = default;
  /// Gives each of the world's servers the digits that those images show.
  DumpLosses(World& world, const InferredRows& shown);

  /// Whether the cell has the dump's value, which the real servers may not have had.
  bool is_suspect(TableId table, const NamedRow& row, std::size_t column) const;

 private:
  void review(const Table& table, const InferredRows& shown, Store& restored);
  /// The dump's row, with the digits that the image has.
  Row reconcile(TableId table, const Row& dumped, const NamedRow& image);

  struct TableLosses {
    SchemaPtr schema;
    std::set<std::size_t> columns;     // in which any value may be off
    std::map<Key, NamedRow> suspects;  // the dump's rows, without the cells that an image confirms
  };
  std::map<TableId, TableLosses> tables_;
};

}  // namespace replsim::incident
