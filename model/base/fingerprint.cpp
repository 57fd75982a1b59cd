#include "model/base/fingerprint.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace replsim {

void StateWriter::make_room(std::size_t count) { bytes_.resize(2 * (size_ + count)); }

Fingerprint StateWriter::take() {
  const XXH128_hash_t hash = XXH3_128bits(bytes_.data(), size_);
  size_ = 0;
  return {hash.low64, hash.high64};
}

std::uint64_t hash_of(std::string_view bytes, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

}  // namespace replsim
