add_executable(example_hot_reload host.c)
set_target_properties(example_hot_reload PROPERTIES OUTPUT_NAME hot_reload)
refl_enable_plugins(example_hot_reload)

refl_add_plugin(game game.c HOST example_hot_reload)

if(NOT CMAKE_CROSSCOMPILING)
    add_test(NAME example.hot_reload COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check.sh"
        $<TARGET_FILE:example_hot_reload> "${CMAKE_C_COMPILER}" "-I${PROJECT_SOURCE_DIR}/include")
endif()
