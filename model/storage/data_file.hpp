#pragma once

#include <map>

#include <boost/container/small_vector.hpp>

#include "model/base/cow.hpp"
#include "model/storage/key_map.hpp"
#include "model/storage/schema.hpp"

namespace replsim {

/// Where the rows of a table without a clustered key lie, which is the order in which a table scan reads them.
///
/// A new row goes into the hole that was made last, or else to the end. In MyISAM's dynamic format, holes and rows
/// differ in size: a row that is too long for its block goes on in another, and a hole absorbs the one that follows it.
class DataFile {
 public:
  DataFile() = default;
  explicit DataFile(const TableSchema& table);

  /// Gives the row's record key, which it keeps for life.
  Key insert(const TableSchema& table, std::span<const Value> row);
  void update(const TableSchema& table, const Key& record_key, std::span<const Value> row);
  void erase(const Key& record_key);

  void write_state(StateWriter& out) const;

 private:
  struct Block {
    std::uint64_t start = 0;
    std::uint64_t size = 0;

    std::uint64_t end() const { return start + size; }
  };
  using Blocks = boost::container::small_vector<Block, 1>;

  /// MyISAM's chain of deleted blocks.
  struct Holes {
    std::map<std::uint64_t, Block> by_age;
    std::map<std::uint64_t, std::uint64_t> age_at;  // by where each starts
  };

  /// Takes the hole that starts there out of the chain, and gives its size, or 0 if there is none.
  std::uint64_t take_hole_at(std::uint64_t start);
  void free(Block block);
  Block allocate(std::uint64_t size);
  void grow(Block& block, std::uint64_t row_bytes);
  /// Writes a row into its old blocks and any more that it needs, and gives those that it takes.
  Blocks write(std::uint64_t row_bytes, const Blocks& old_blocks);

  bool is_dynamic_ = false;  // otherwise every block has size 1
  std::uint64_t end_ = 0;
  Cow<Holes> holes_;
  KeyMap<Blocks> rows_;  // in the dynamic format
};

}  // namespace replsim
