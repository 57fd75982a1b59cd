#include <cstdint>
#include <fstream>

#include <sys/mman.h>

#include "model/base/error.hpp"
#include "tests/fuzz/target.hpp"

std::string replsim::fuzz::as_file(std::string_view input) {
  static const std::string path = fmt::format("/proc/self/fd/{}", memfd_create("input", 0));
  std::ofstream(path, std::ios::binary) << input;
  return path;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    replsim::fuzz::read({reinterpret_cast<const char*>(data), size});
  } catch (const replsim::Refusal&) {
    return 0;
  }
  return 0;
}
