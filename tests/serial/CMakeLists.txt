# Agreement with Python's libraries. A distribution installs them for its own interpreter.
find_program(REFL_SYSTEM_PYTHON python3 HINTS /usr/bin)
if(NOT REFL_SYSTEM_PYTHON OR CMAKE_CROSSCOMPILING)
    return()
endif()

add_executable(serial_server outside/server.c)
target_link_libraries(serial_server PRIVATE ${test_libraries})
foreach(class Cbor Patch Schema Vectors)
    string(TOLOWER serial.outside.${class} name)
    add_test(NAME ${name} COMMAND "${REFL_SYSTEM_PYTHON}"
        "${CMAKE_CURRENT_SOURCE_DIR}/outside/agree.py" $<TARGET_FILE:serial_server> "${test_data}"
        ${class})
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
