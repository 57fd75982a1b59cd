#pragma once

#include "model/exec/frame.hpp"

namespace replsim {

/// For BINLOG '...', which mysqlbinlog prints in place of row events. Null if the events change no row. Raises the
/// server's error for bytes that are no such events.
FramePtr binlog_statement_frame(Context& context, const sql::BinlogEvents& statement);

}  // namespace replsim
