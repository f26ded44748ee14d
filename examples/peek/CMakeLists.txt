if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
    return()
endif()

refl_add_example(peek ARGS $<TARGET_FILE:example_peek>)

find_program(REFL_READELF readelf)
if(REFL_READELF AND CMAKE_SIZEOF_VOID_P EQUAL 8 AND NOT CMAKE_CROSSCOMPILING)
    add_test(NAME example.peek.agrees
        COMMAND sh "${CMAKE_CURRENT_SOURCE_DIR}/compare" $<TARGET_FILE:example_peek> "${REFL_READELF}")
endif()
