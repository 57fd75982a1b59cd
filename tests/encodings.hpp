#pragma once

#include <unicode/unistr.h>
#include <zlib.h>

#include "tests/commands.hpp"

namespace replsim::test {

/// With its byte order mark. `encoding` is UTF-16LE or the like.
inline std::string encoded(std::string_view text, const char* encoding) {
  const auto wide = icu::UnicodeString::fromUTF8("\uFEFF" + std::string(text));
  std::string bytes(4 * text.size() + 8, '\0');
  bytes.resize(static_cast<std::size_t>(
      wide.extract(0, wide.length(), bytes.data(), static_cast<std::uint32_t>(bytes.size()), encoding)));
  return bytes;
}

inline std::string gzipped(const Scratch& scratch, std::string_view text) {
  gzFile file = gzopen(scratch.path("packed").c_str(), "wb");
  gzwrite(file, text.data(), static_cast<unsigned>(text.size()));
  gzclose(file);
  std::ostringstream bytes;
  bytes << std::ifstream(scratch.path("packed"), std::ios::binary).rdbuf();
  return bytes.str();
}

}  // namespace replsim::test
