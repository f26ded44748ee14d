# These programs need no cmocka, so that a microcontroller runs them too.

# .ci/cross has each platform read what the others write. This test has one read its own.
add_executable(exchange exchange.c)
target_link_libraries(exchange PRIVATE refl::refl)
file(GENERATE OUTPUT exchange.command
    CONTENT "${CMAKE_CROSSCOMPILING_EMULATOR};$<TARGET_FILE:exchange>\n")
add_test(NAME platforms.write COMMAND exchange write own.json own.cbor)
add_test(NAME platforms.read COMMAND exchange read own.json own.cbor)
set_tests_properties(platforms.write PROPERTIES FIXTURES_SETUP exchange)
set_tests_properties(platforms.read PROPERTIES FIXTURES_REQUIRED exchange)

if(NOT CMAKE_SYSTEM_NAME STREQUAL "Generic")
    return()
endif()

add_library(board OBJECT vectors.c)
target_link_options(board INTERFACE LINKER:--section-start=.vectors=0,--undefined=vectors)
target_link_libraries(exchange PRIVATE board)

# Each of these uses one more part of the library than the last, which shows what that part adds.
set(level 0)
foreach(part nothing core values json)
    add_executable(firmware_${part} firmware.c)
    target_compile_definitions(firmware_${part} PRIVATE LEVEL=${level})
    target_link_libraries(firmware_${part} PRIVATE refl::refl board)
    add_test(NAME platforms.firmware.${part} COMMAND firmware_${part})
    math(EXPR level "${level} + 1")
endforeach()
