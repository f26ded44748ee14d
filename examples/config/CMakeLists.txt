set(here "${CMAKE_CURRENT_SOURCE_DIR}")
refl_add_example(config
    ARGS "${here}/server.json" --set server.port=8080 --reload "${here}/edited.json" --print)

set(run ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:example_config> --schema)
add_test(NAME example.config_schema COMMAND "${CMAKE_COMMAND}" "-DRUN=${run}"
    "-DEXPECTED=${here}/schema.json" -P "${PROJECT_SOURCE_DIR}/cmake/check_output.cmake")
