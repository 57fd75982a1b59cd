#pragma once

#include "model/exec/context.hpp"

/// What foreign keys check, and what they change.
namespace replsim {

/// Raises 1452 unless the row's parent exists. Returns false if it must wait to find out.
[[nodiscard]] bool check_parent(Context& context, const Table& child, const ForeignKey& key,
                                std::span<const Value> row);
/// Likewise for each key that the index serves. InnoDB goes index by index, so a foreign key is checked before the
/// duplicates of later indexes are.
[[nodiscard]] bool check_parents(Context& context, const Table& table, const Change& change, std::size_t index);

/// Runs the ON DELETE or ON UPDATE actions of a row that has been changed. No trigger fires. Returns false if it must
/// wait, and the caller then takes back what has been done.
[[nodiscard]] bool act_on_children(Context& context, const Table& parent, const Change& change);

}  // namespace replsim
