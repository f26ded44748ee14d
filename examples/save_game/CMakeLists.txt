refl_add_example(save_game ARGS "${CMAKE_CURRENT_SOURCE_DIR}/old_save.json" new_save.cbor)
