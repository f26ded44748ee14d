# Every folder here that has a CMakeLists.txt is an example.

# refl_add_example(<name> [ARGS <argument>...] [LIBRARIES <library>...])
# Builds the folder's C files as the target example_<name>, a program called <name>. The test
# example.<name> runs it in its build folder and compares what it prints with expected.txt, if the
# folder has one.
function(refl_add_example name)
    cmake_parse_arguments(PARSE_ARGV 1 example "" "" "ARGS;LIBRARIES")
    file(GLOB sources CONFIGURE_DEPENDS *.c)
    add_executable(example_${name} ${sources})
    set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name})
    target_link_libraries(example_${name} PRIVATE refl::refl ${example_LIBRARIES})

    set(run ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:example_${name}> ${example_ARGS})
    add_test(NAME example.${name} COMMAND "${CMAKE_COMMAND}" "-DRUN=${run}"
        "-DEXPECTED=${CMAKE_CURRENT_SOURCE_DIR}/expected.txt"
        -P "${PROJECT_SOURCE_DIR}/cmake/check_output.cmake")
endfunction()

file(GLOB examples CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(example IN LISTS examples)
    cmake_path(GET example PARENT_PATH folder)
    add_subdirectory("${folder}")
endforeach()
