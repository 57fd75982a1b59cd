cmake_minimum_required(VERSION 3.25)
project(replsim VERSION 0.2.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

# At -O3, g++ 12 warns wrongly about std::string.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

# A statement passes through many small functions in many files.
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION_RELEASE ON)

option(REPLSIM_WERROR "Treat warnings as errors" OFF)
option(REPLSIM_CONNECTOR "Let verify drive real servers, if MariaDB Connector/C is found" ON)
option(REPLSIM_SANITIZE "With clang: build under ASan and UBSan, and build the fuzz targets" OFF)
option(REPLSIM_PRECOMPILE "Precompile the headers of libraries, for quick rebuilds" OFF)
option(BUILD_TESTING "Build the tests and benchmarks" ON)

find_package(Boost 1.74 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)
find_path(TOML_HEADERS toml++/toml.h REQUIRED)  # used as headers alone, since a shared library costs start-up time
find_path(XXHASH_HEADERS xxhash.h REQUIRED)
find_library(MIMALLOC mimalloc REQUIRED)  # a run is mostly small allocations
# Linked statically, since loading them would take longer than a typical run.
find_library(ICU_I18N libicui18n.a REQUIRED)
find_library(ICU_COMMON libicuuc.a REQUIRED)
find_library(ICU_DATA libicudata.a REQUIRED)
find_library(ZLIB libz.a REQUIRED)
find_library(ZSTD libzstd.a REQUIRED)
find_library(DIGESTS libmd.a REQUIRED)
find_library(EDIT libedit.a REQUIRED)
find_library(TERMINFO libtinfo.a REQUIRED)
find_library(BSD libbsd.a REQUIRED)
find_library(BOOST_FILESYSTEM libboost_filesystem.a REQUIRED)  # for Boost.Process
find_path(CONNECTOR_HEADERS mariadb/mysql.h)  # the library itself is loaded when verify needs it

# Aggregates are often initialised in part, on purpose.
add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wnon-virtual-dtor -Wold-style-cast
                    -Wno-missing-field-initializers $<$<BOOL:${REPLSIM_WERROR}>:-Werror>)

if(REPLSIM_SANITIZE)
  add_compile_options(-O1 -gline-tables-only -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()

# With CMAKE_UNITY_BUILD, each folder is compiled as one file, which takes a fraction of the time.
function(replsim_group_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS ARGN)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    if(source MATCHES "/commands/[a-z]+/flags.cpp$")
      set(group commands)  # so that CLI11 is compiled once
    elseif(target STREQUAL replsim_reports AND NOT group STREQUAL html)
      set(group reports)  # likewise the JSON library
    endif()
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# Dependencies run one way: sim -> reports -> model.
foreach(layer model reports sim)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${layer}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "sim/main.cpp$|/connector/")
  add_library(replsim_${layer} STATIC ${sources})
  replsim_group_by_folder(replsim_${layer} ${sources})
endforeach()
if(REPLSIM_CONNECTOR AND CONNECTOR_HEADERS)
  target_sources(replsim_sim PRIVATE sim/commands/verify/connector/mariadb.cpp)
  target_include_directories(replsim_sim SYSTEM PRIVATE ${CONNECTOR_HEADERS})
else()
  target_sources(replsim_sim PRIVATE sim/commands/verify/connector/absent.cpp)
endif()
include(model/base/embed.cmake)
replsim_embed(replsim_model inventory_files ${PROJECT_SOURCE_DIR}/model/inventory *.txt)
replsim_embed(replsim_model weight_files ${PROJECT_SOURCE_DIR}/model/value/weights *.txt)
replsim_embed(replsim_reports page_files ${PROJECT_SOURCE_DIR}/reports/html *.html *.css *.js)
replsim_embed(replsim_sim course_files ${PROJECT_SOURCE_DIR}/scenarios */*.sql */topic.txt)
replsim_embed(replsim_sim error_name_files ${PROJECT_SOURCE_DIR}/sim/mysqltest/errors *.txt)
target_include_directories(replsim_model PUBLIC ${PROJECT_SOURCE_DIR})
target_include_directories(replsim_model SYSTEM PRIVATE ${XXHASH_HEADERS})
target_link_libraries(replsim_model PUBLIC fmt::fmt Boost::headers
                      PRIVATE nlohmann_json::nlohmann_json ${ICU_I18N} ${ICU_COMMON} ${ICU_DATA} ${DIGESTS} ${ZLIB} ${ZSTD}
                              ${CMAKE_DL_LIBS})
target_link_libraries(replsim_reports PUBLIC replsim_model PRIVATE nlohmann_json::nlohmann_json)
target_link_libraries(replsim_sim PUBLIC replsim_reports
                      PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json TBB::tbb ${EDIT} ${TERMINFO} ${BSD} ${ZLIB}
                              ${BOOST_FILESYSTEM} ${ICU_COMMON} ${ICU_DATA})
target_include_directories(replsim_sim SYSTEM PRIVATE ${TOML_HEADERS})
target_compile_definitions(replsim_sim PRIVATE REPLSIM_VERSION="${PROJECT_VERSION}")

if(REPLSIM_PRECOMPILE)
  foreach(layer model reports sim)
    target_precompile_headers(replsim_${layer} PRIVATE <algorithm> <chrono> <deque> <filesystem> <functional> <map>
                              <memory> <ranges> <set> <sstream> <unordered_map> <variant> <fmt/format.h>
                              <boost/container/small_vector.hpp> <boost/multiprecision/cpp_int.hpp>)
  endforeach()
endif()

add_executable(replsim sim/main.cpp)
set(allocator -Wl,--push-state,--no-as-needed ${MIMALLOC} -Wl,--pop-state)
target_link_libraries(replsim PRIVATE ${allocator} replsim_sim)
include(sim/packaging/install.cmake)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
