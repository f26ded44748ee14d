# One program: the harness, every file in refl/, and each peer that is installed.
enable_language(CXX)
set(CMAKE_CXX_STANDARD 17)

# So that a row of one nanosecond does not change with the size of unrelated code. Peers get it too.
add_compile_options(-falign-functions=64)

# Rows print in link order, so those of rows.c come first.
file(GLOB harness CONFIGURE_DEPENDS *.c)
file(GLOB sides CONFIGURE_DEPENDS refl/*.c)
add_executable(bench ${harness} ${sides})
set_source_files_properties(refl/unoptimised.c PROPERTIES COMPILE_OPTIONS -O0)
target_link_libraries(bench PRIVATE refl::refl m ${refl_system_libraries})
target_compile_definitions(bench PRIVATE REFL_TEST_DATA="${PROJECT_SOURCE_DIR}/../shared/data")
if(TARGET refl-lua)
    target_link_libraries(bench PRIVATE refl-lua)
    target_compile_definitions(bench PRIVATE BENCH_HAS_LUA)
endif()

add_subdirectory(peers)

refl_add_plugin(units plugin/units.c)
refl_add_plugin(edited_units plugin/units.c)
target_compile_definitions(edited_units PRIVATE EDITED)
add_dependencies(bench units edited_units)
refl_enable_plugins(bench)
target_compile_definitions(bench PRIVATE BENCH_PLUGINS="${CMAKE_CURRENT_BINARY_DIR}")
