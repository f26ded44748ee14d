get_property(targets DIRECTORY .. PROPERTY BUILDSYSTEM_TARGETS)
list(FILTER targets INCLUDE REGEX "^test_lua_")

# The types that the scripts work on are compiled once.
add_library(refl_lua_fixture OBJECT game.c harness.c)
target_link_libraries(refl_lua_fixture PUBLIC refl_test_support refl::lua)
foreach(target IN LISTS targets)
    target_link_libraries(${target} PRIVATE refl_lua_fixture)
endforeach()
