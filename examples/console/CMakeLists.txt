refl_add_example(console ARGS "${CMAKE_CURRENT_SOURCE_DIR}/commands.txt")
