#include "model/storage/data_file.hpp"

#include "model/base/error.hpp"
#include "model/storage/myisam_row.hpp"

namespace replsim {
namespace {

constexpr std::uint64_t smallest_block = 20;
constexpr std::uint64_t largest_short_block = 65520;  // a longer one needs another byte for each length
constexpr std::uint64_t most_spare_bytes = 48;        // that a block keeps; past that it is split
constexpr std::uint64_t record_key_bytes = 6;

std::uint64_t aligned(std::uint64_t bytes) { return (bytes + 3) / 4 * 4; }

std::uint64_t with_header(std::uint64_t bytes) { return bytes + (bytes + 3 < largest_short_block ? 3 : 4); }

Key key_at(std::uint64_t start) {
  Key key;
  for (std::uint64_t byte = record_key_bytes; byte-- > 0;) key += static_cast<char>(start >> (8 * byte));
  return key;
}

std::uint64_t start_of(const Key& record_key) {
  std::uint64_t start = 0;
  for (const char byte : record_key) start = start << 8U | static_cast<unsigned char>(byte);
  return start;
}

/// How much of a row's remaining bytes a block holds. One that cannot hold all also needs room for a link.
std::uint64_t bytes_held(std::uint64_t block_size, std::uint64_t remaining, bool is_first) {
  const std::uint64_t extra = block_size < largest_short_block && remaining < largest_short_block ? 0 : 1;
  if (block_size >= remaining + 3 + extra) return remaining;
  return block_size - (is_first ? 13 + 2 * extra : 11 + extra);
}

}  // namespace

DataFile::DataFile(const TableSchema& table) : is_dynamic_(has_dynamic_rows(table)) {}

std::uint64_t DataFile::take_hole_at(std::uint64_t start) {
  if (!holes_->age_at.contains(start)) return 0;
  Holes& holes = holes_.edit();
  return holes.by_age.extract(holes.age_at.extract(start).mapped()).mapped().size;
}

void DataFile::free(Block block) {
  if (is_dynamic_) block.size += take_hole_at(block.end());
  Holes& holes = holes_.edit();
  const std::uint64_t age = holes.by_age.empty() ? 0 : holes.by_age.rbegin()->first + 1;
  holes.by_age[age] = block;
  holes.age_at[block.start] = age;
}

/// The newest hole, whatever its size, or else that many bytes at the end.
DataFile::Block DataFile::allocate(std::uint64_t size) {
  if (holes_->by_age.empty()) return {std::exchange(end_, end_ + size), size};
  const std::uint64_t start = holes_->by_age.rbegin()->second.start;
  return {start, take_hole_at(start)};
}

void DataFile::grow(Block& block, std::uint64_t row_bytes) {
  if (block.end() != end_) {
    block.size += take_hole_at(block.end());
    return;
  }
  block.size += aligned(with_header(row_bytes) - block.size);
  end_ = block.end();
}

DataFile::Blocks DataFile::write(std::uint64_t row_bytes, const Blocks& old_blocks) {
  Blocks blocks;
  while (row_bytes > 0) {
    const bool is_old = blocks.size() < old_blocks.size();
    Block block =
        is_old ? old_blocks[blocks.size()] : allocate(std::max(aligned(with_header(row_bytes)), smallest_block));
    if (is_old && block.size < row_bytes) grow(block, row_bytes);
    if (block.size > row_bytes + most_spare_bytes) {
      const std::uint64_t spare = aligned(block.size - row_bytes - smallest_block);
      block.size -= spare;
      free({block.end(), spare});
    }
    row_bytes -= bytes_held(block.size, row_bytes, blocks.empty());
    blocks.push_back(block);
  }
  for (std::size_t at = blocks.size(); at < old_blocks.size(); ++at) free(old_blocks[at]);
  return blocks;
}

Key DataFile::insert(const TableSchema& table, std::span<const Value> row) {
  if (table.partitioning && !holes_->by_age.empty())
    not_modelled("where a new row goes in a partitioned table that is not InnoDB, once rows have been deleted");
  if (!is_dynamic_) return key_at(allocate(1).start);
  Blocks blocks = write(dynamic_row_bytes(table, row), {});
  Key record_key = key_at(blocks.front().start);
  rows_[record_key] = std::move(blocks);
  return record_key;
}

void DataFile::update(const TableSchema& table, const Key& record_key, std::span<const Value> row) {
  if (is_dynamic_) rows_[record_key] = write(dynamic_row_bytes(table, row), *rows_.find(record_key));
}

void DataFile::erase(const Key& record_key) {
  if (!is_dynamic_) return free({start_of(record_key), 1});
  for (const Block& block : *rows_.find(record_key)) free(block);
  rows_.erase(record_key);
}

void DataFile::write_state(StateWriter& out) const {
  out.add(end_, holes_->by_age.size());
  for (const auto& [age, hole] : holes_->by_age) out.add(hole.start, hole.size);
  rows_.for_each([&out](const Key&, const Blocks& blocks) {
    for (const Block& block : blocks) out.add(block.start, block.size);
  });
}

}  // namespace replsim
