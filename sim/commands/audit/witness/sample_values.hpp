#pragma once

#include "model/storage/schema.hpp"

namespace replsim::audit {

/// A literal that fits the column. As far as the type has room, a greater number gives a greater value.
std::string sample(const Column& column, std::size_t number);

bool is_indexed(const TableSchema& table, std::size_t column);

/// An INSERT of one row of samples, which leaves its id to be generated.
std::string sample_insert(const TableSchema& table, std::size_t number);

}  // namespace replsim::audit
