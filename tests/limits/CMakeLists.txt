if(TARGET test_limits_capped_posix AND TARGET refl::lua)
    target_link_libraries(test_limits_capped_posix PRIVATE refl::lua)
    target_compile_definitions(test_limits_capped_posix PRIVATE WITH_LUA)
endif()
