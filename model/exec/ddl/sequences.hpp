#pragma once

#include "model/exec/context.hpp"

namespace replsim {

void define(Context& context, const sql::DefineSequence& statement, const sql::Text& text);

}  // namespace replsim
