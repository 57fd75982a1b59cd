#include "model/base/fingerprint.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace replsim {

void StateWriter::make_room(std::size_t count) { bytes_.resize(2 * (size_ + count)); }

Fingerprint fingerprint_of_bytes(const void* bytes, std::size_t count) {
  const XXH128_hash_t hash = XXH3_128bits(bytes, count);
  return {hash.low64, hash.high64};
}

Fingerprint StateWriter::take() { return fingerprint_of_bytes(bytes_.data(), std::exchange(size_, 0)); }

std::uint64_t hash_of(std::string_view bytes, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

}  // namespace replsim
