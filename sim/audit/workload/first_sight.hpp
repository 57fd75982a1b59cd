#pragma once

#include "sim/audit/schema/schema.hpp"
#include "sim/audit/workload/shape.hpp"

/// What is worked out once for a shape or occurrence, and not for each of its runs.
namespace replsim::audit {

struct Schemas {
  Schema source;
  std::optional<Schema> replica;
};

/// Parses the occurrence, and fills in the rest of it, and the shape's role and harmlessness.
/// The schemas take in what it defines. Gives whether that changed a known object.
bool examine(Occurrence& occurrence, Shape& shape, Schemas& schemas, LogKind log);

}  // namespace replsim::audit
