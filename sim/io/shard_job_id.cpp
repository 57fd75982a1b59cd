#include "sim/io/shard_job_id.hpp"

#include <fmt/core.h>

#include "model/base/fingerprint.hpp"

namespace replsim {

std::string job_name(const std::vector<std::string>& parts) {
  StateWriter writer;
  for (const std::string& part : parts) writer.add(part);
  const Fingerprint hash = writer.take();
  return fmt::format("{}-{:016x}{:016x}", REPLSIM_VERSION, hash.high, hash.low);
}

}  // namespace replsim
