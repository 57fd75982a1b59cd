#pragma once

#include "model/binlog/binlog.hpp"
#include "model/binlog/codec/group_encoder.hpp"

/// A simulated log as the files that a real server would have written.
namespace replsim {

/// Of the group that has that index in the log, or is about to get it.
GroupPlace place_of(const Binlog& log, const LogFile& file, std::size_t index, const Group& group);

// Each of these returns a size, and without outputs does no more than work that out.

/// The magic number and the events before the first group.
std::uint64_t encode_header(const Binlog& log, const LogFile& file, EventWriter::Outputs outputs = {});
/// The Rotate or Stop event that closes a file, if it has one.
std::uint64_t encode_trailer(const Binlog& log, const LogFile& file, EventWriter::Outputs outputs = {});
std::uint64_t encode_file(const Binlog& log, const LogFile& file, EventWriter::Outputs outputs);

}  // namespace replsim
