# Read from examples/inspector, once that has found its libraries.
find_program(REFL_XVFB_RUN xvfb-run)
find_program(REFL_XDOTOOL xdotool)
if(NOT REFL_XVFB_RUN OR NOT REFL_XDOTOOL)
    message(STATUS "Skipping the inspector's tests: they need xvfb-run and xdotool")
    return()
endif()

add_executable(test_inspector test_inspector.cpp user.cpp workshop.c)
target_compile_definitions(test_inspector PRIVATE XDOTOOL="${REFL_XDOTOOL}")
target_link_libraries(test_inspector PRIVATE inspector_parts refl_test_support)

# -r: a key must not repeat however long a slow machine holds it.
set(on_screen "${REFL_XVFB_RUN}" -a -s "-screen 0 1920x1200x24 -r")
add_test(NAME example.inspector COMMAND ${on_screen} $<TARGET_FILE:test_inspector>)
add_test(NAME example.inspector.picture
    COMMAND ${on_screen} $<TARGET_FILE:example_inspector> --picture picture.png)
# Mesa leaks when it is unloaded, so the test counts refl's blocks itself.
set_tests_properties(example.inspector example.inspector.picture PROPERTIES RESOURCE_LOCK display
    ENVIRONMENT "SDL_VIDEODRIVER=x11;CMOCKA_TEST_ABORT=1"
    ENVIRONMENT_MODIFICATION "ASAN_OPTIONS=string_append::detect_leaks=0")

add_test(NAME example.inspector.no_display COMMAND example_inspector)
set_tests_properties(example.inspector.no_display PROPERTIES ENVIRONMENT SDL_VIDEODRIVER=offscreen
    PASS_REGULAR_EXPRESSION "cannot open a window" TIMEOUT 60)
