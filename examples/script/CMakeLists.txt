if(TARGET refl::lua)
    refl_add_example(script LIBRARIES refl::lua ARGS "${CMAKE_CURRENT_SOURCE_DIR}/scene.lua")
endif()
