find_package(Boost 1.74 REQUIRED COMPONENTS unit_test_framework)
find_package(benchmark REQUIRED)
find_library(RAPIDCHECK rapidcheck REQUIRED)
find_library(CONNECTOR mariadb REQUIRED)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *.cpp)
list(FILTER test_sources EXCLUDE REGEX "/(bench|fuzz)/[^/]*$")
add_executable(replsim_tests ${test_sources})
list(FILTER test_sources EXCLUDE REGEX "/main.cpp$")  # it alone defines the test module
replsim_group_by_folder(replsim_tests ${test_sources})
target_link_libraries(replsim_tests PRIVATE replsim_sim Boost::unit_test_framework nlohmann_json::nlohmann_json TBB::tbb
                      ${RAPIDCHECK} ${CONNECTOR})
# ASan reserves terabytes of address space.
target_compile_definitions(replsim_tests PRIVATE REPLSIM_MEMORY_KIB="$<IF:$<BOOL:${REPLSIM_SANITIZE}>,unlimited,3000000>")
# The tests spend their time in the libraries, so optimising them would only slow the build.
target_compile_options(replsim_tests PRIVATE -O0)

# An optimised link takes minutes, so `all` only compiles the benchmarks and the fuzz targets.
add_library(benchmarks OBJECT bench/binary_logs.cpp bench/growth.cpp bench/processes.cpp bench/real_servers.cpp
                              bench/scripts.cpp)
target_link_libraries(benchmarks PUBLIC replsim_sim benchmark::benchmark nlohmann_json::nlohmann_json)
add_executable(replsim_bench EXCLUDE_FROM_ALL)
target_link_libraries(replsim_bench PRIVATE ${allocator} benchmarks)

add_library(fuzz_entry OBJECT fuzz/entry.cpp)
target_link_libraries(fuzz_entry PUBLIC replsim_sim)
foreach(parser sql scenario gtid status logs binlog protocol mysqltest)
  add_library(${parser}_target OBJECT fuzz/${parser}.cpp)
  target_link_libraries(${parser}_target PUBLIC replsim_sim)
  if(REPLSIM_SANITIZE)
    add_executable(fuzz_${parser})
    target_link_libraries(fuzz_${parser} PRIVATE -fsanitize=fuzzer fuzz_entry ${parser}_target)
  endif()
endforeach()

foreach(target replsim_tests benchmarks)
  target_compile_definitions(${target} PRIVATE REPLSIM_ROOT="${PROJECT_SOURCE_DIR}"
                                               REPLSIM_PROGRAM="$<TARGET_FILE:replsim>")
  add_dependencies(${target} replsim)
endforeach()

file(GENERATE OUTPUT suites.cmake CONTENT
     "set(program \"$<TARGET_FILE:replsim_tests>\")\ninclude(\"${CMAKE_CURRENT_SOURCE_DIR}/list_suites.cmake\")\n")
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_BINARY_DIR}/suites.cmake)
