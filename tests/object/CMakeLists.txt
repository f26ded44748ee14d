target_compile_definitions(test_object_unlinked PRIVATE
    REFL_IS_SHARED=$<STREQUAL:$<TARGET_PROPERTY:refl,TYPE>,SHARED_LIBRARY>)
