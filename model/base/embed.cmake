# Compiles files into the program, so that an installed copy needs nothing beside it.

if(NOT CMAKE_SCRIPT_MODE_FILE)
  # Gives the target `std::span<const EmbeddedFile> NAME()`: the files under the folder that match the patterns.
  function(replsim_embed target name folder)
    list(TRANSFORM ARGN PREPEND ${folder}/ OUTPUT_VARIABLE patterns)
    file(GLOB files CONFIGURE_DEPENDS ${patterns})
    set(output ${PROJECT_BINARY_DIR}/embedded/${name}.cpp)
    add_custom_command(
      OUTPUT ${output}
      COMMAND ${CMAKE_COMMAND} -Dname=${name} -Dfolder=${folder} "-Dfiles=${files}" -Doutput=${output}
              -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      DEPENDS ${files} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      VERBATIM)
    target_sources(${target} PRIVATE ${output})
    set_source_files_properties(${output} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                                                    COMPILE_OPTIONS -Wno-overlength-strings)
  endfunction()
  return()
endif()

set(entries "")
foreach(file IN LISTS files)
  file(RELATIVE_PATH path ${folder} ${file})
  file(SIZE ${file} size)
  file(READ ${file} digits HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${digits}")
  string(APPEND entries "      {\"${path}\", {\"${bytes}\", ${size}}},\n")
endforeach()
file(WRITE ${output} "#include \"model/base/embedded_file.hpp\"

namespace replsim {
std::span<const EmbeddedFile> ${name}() {
  static constexpr EmbeddedFile files[]{
${entries}  };
  return files;
}
}  // namespace replsim
")
