# Each fuzz_<name>.c is a libFuzzer program under the fuzz preset. In other builds it is linked with
# replay.c instead. Either way, the test fuzz.<name> runs it on the files in corpus/<name>/.
add_custom_target(fuzzers)

file(GLOB sources CONFIGURE_DEPENDS fuzz_*.c)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM target)
    string(REGEX REPLACE "^fuzz_" "" name ${target})

    add_executable(${target} "${source}")
    target_link_libraries(${target} PRIVATE ${test_libraries})
    add_dependencies(fuzzers ${target})
    if(REFL_FUZZ)
        target_link_options(${target} PRIVATE -fsanitize=fuzzer)
    else()
        target_sources(${target} PRIVATE replay.c)
    endif()

    add_test(NAME fuzz.${name} COMMAND ${target} "${CMAKE_CURRENT_SOURCE_DIR}/corpus/${name}"
        $<$<BOOL:${REFL_FUZZ}>:-runs=0> COMMAND_EXPAND_LISTS)
    set_tests_properties(fuzz.${name} PROPERTIES LABELS fuzz)
endforeach()
