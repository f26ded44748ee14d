get_property(targets DIRECTORY .. PROPERTY BUILDSYSTEM_TARGETS)
list(FILTER targets INCLUDE REGEX "^test_lua_")

# The types that the scripts work on are compiled once.
add_library(refl_lua_fixture OBJECT game.c harness.c)
target_link_libraries(refl_lua_fixture PUBLIC refl_test_support refl::lua)
foreach(target IN LISTS targets)
    target_link_libraries(${target} PRIVATE refl_lua_fixture)
endforeach()

refl_enable_plugins(test_lua_reload)
target_compile_definitions(test_lua_reload PRIVATE PLUGINS="${CMAKE_CURRENT_BINARY_DIR}"
    PLUGIN_ENDING="${CMAKE_SHARED_MODULE_SUFFIX}")
foreach(number 1 2)
    refl_add_plugin(lua_plugin${number} fixtures/plugin.c HOST test_lua_reload)
    set_target_properties(lua_plugin${number} PROPERTIES OUTPUT_NAME version${number})
    target_compile_definitions(lua_plugin${number} PRIVATE VERSION=${number})
    if(NOT WIN32) # where a plugin is built after its host
        add_dependencies(test_lua_reload lua_plugin${number})
    endif()
endforeach()
