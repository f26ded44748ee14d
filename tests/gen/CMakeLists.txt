refl_generate(test_gen_marked HEADERS fixtures/marked.h)
target_compile_definitions(test_gen_marked PRIVATE WITH_EXTRA)
refl_generate(test_gen_shapes HEADERS fixtures/shapes.h ALL QUIET ATTRIBUTES fixtures/shapes.refl)
target_link_libraries(test_gen_side_file PRIVATE refl_gen_text)

# This fuzz target exists only with refl-gen, but is built beside the others for ./dev fuzz.
add_executable(fuzz_side_file fuzz_side_file.c)
target_link_libraries(fuzz_side_file PRIVATE refl_testing refl_gen_text)
set_target_properties(fuzz_side_file PROPERTIES RUNTIME_OUTPUT_DIRECTORY ../fuzz)
add_dependencies(fuzzers fuzz_side_file)
if(REFL_FUZZ)
    target_link_options(fuzz_side_file PRIVATE -fsanitize=fuzzer)
else()
    target_sources(fuzz_side_file PRIVATE ../fuzz/replay.c)
endif()
add_test(NAME fuzz.side_file
    COMMAND fuzz_side_file "${PROJECT_SOURCE_DIR}/tests/fuzz/corpus/side_file"
    $<$<BOOL:${REFL_FUZZ}>:-runs=0> COMMAND_EXPAND_LISTS)
set_tests_properties(fuzz.side_file PROPERTIES LABELS fuzz)

find_package(Python3 COMPONENTS Interpreter)
if(NOT Python3_FOUND)
    message(STATUS "Skipping the tests of refl-gen's command line and layouts: they need Python")
    return()
endif()

set(environment "REFL_GEN=$<TARGET_FILE:refl-gen>" "REFL_LIBRARY=$<TARGET_FILE:refl>"
    "REFL_SOURCE=${PROJECT_SOURCE_DIR}" "REFL_BUILD=${PROJECT_BINARY_DIR}"
    "CC=${CMAKE_C_COMPILER}" "CFLAGS=${CMAKE_C_FLAGS}" "CMAKE=${CMAKE_COMMAND}"
    "CMAKE_GENERATOR=${CMAKE_GENERATOR}" PYTHONDONTWRITEBYTECODE=1)
set(scripts command_line markers oddities selection real_headers)
if(REFL_INSTALL AND PROJECT_IS_TOP_LEVEL)
    list(APPEND scripts cmake_function)
endif()
foreach(script IN LISTS scripts)
    add_test(NAME gen.${script}
        COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/${script}.py" -v)
    set_tests_properties(gen.${script} PROPERTIES ENVIRONMENT "${environment}")
endforeach()

# These spend their time in compilers, so the builds with sanitizers leave them out.
set_tests_properties(gen.real_headers PROPERTIES LABELS consumer)
if(cmake_function IN_LIST scripts)
    set_tests_properties(gen.cmake_function PROPERTIES LABELS consumer RESOURCE_LOCK install)
endif()
