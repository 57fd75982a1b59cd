#pragma once

#include "model/exec/frame.hpp"

/// Statements that define things.
namespace replsim {

/// `statement` holds a sql::Definition.
FramePtr definition_frame(sql::StatementPtr statement);

}  // namespace replsim
