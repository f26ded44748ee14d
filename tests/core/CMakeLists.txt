# -DREFL_NO_METADATA leaves the hints out of the binary.
foreach(variant with without)
    add_executable(core_${variant}_metadata fixtures/metadata.c)
    target_link_libraries(core_${variant}_metadata PRIVATE refl::refl)
endforeach()
target_compile_definitions(core_without_metadata PRIVATE REFL_NO_METADATA)
add_test(NAME core.metadata COMMAND "${CMAKE_COMMAND}" "-DEMULATOR=${CMAKE_CROSSCOMPILING_EMULATOR}"
    -DWITH=$<TARGET_FILE:core_with_metadata> -DWITHOUT=$<TARGET_FILE:core_without_metadata>
    -P "${CMAKE_CURRENT_SOURCE_DIR}/check_metadata.cmake")

# refl_link_types keeps the types of a static library that nothing refers to.
add_library(core_library STATIC fixtures/library.c)
target_link_libraries(core_library PRIVATE refl::refl)
add_executable(core_uses_library fixtures/uses_library.c)
target_link_libraries(core_uses_library PRIVATE refl::refl)
refl_link_types(core_uses_library core_library)
add_test(NAME core.static_library COMMAND core_uses_library)

# The rest runs each compiler itself, which a sanitizer's run would only repeat.
if(CMAKE_CROSSCOMPILING OR CMAKE_C_FLAGS MATCHES "-fsanitize|coverage|profile")
    return()
endif()

# Few machines have a locale with a decimal comma, so the test of text gets one made for it.
find_program(REFL_LOCALEDEF localedef)
if(REFL_LOCALEDEF AND EXISTS /usr/share/i18n/locales/de_DE)
    add_test(NAME core.comma_locale.build
        COMMAND "${REFL_LOCALEDEF}" -i de_DE -f ISO-8859-1 "${CMAKE_CURRENT_BINARY_DIR}/de_DE")
    add_test(NAME core.comma_locale COMMAND test_value_text)
    add_test(NAME serial.comma_locale COMMAND test_serial_scalars)
    set_tests_properties(core.comma_locale.build PROPERTIES FIXTURES_SETUP comma_locale)
    set_tests_properties(core.comma_locale serial.comma_locale PROPERTIES FIXTURES_REQUIRED comma_locale
        ENVIRONMENT "LOCPATH=${CMAKE_CURRENT_BINARY_DIR}" FAIL_REGULAR_EXPRESSION SKIPPED)
endif()

find_program(REFL_GCC gcc)
find_program(REFL_CLANG clang)
set(gcc "${REFL_GCC}")
set(clang "${REFL_CLANG}")
set(strict -Wall -Wextra -Werror -pedantic -Wshadow -Wconversion -Wcast-qual
    "-I${PROJECT_SOURCE_DIR}/include")
file(GLOB files_sources test_files.c test_files/*.c ../support/testing.c)

foreach(compiler gcc clang)
    if(NOT ${compiler})
        continue()
    endif()

    # The headers give no warning in any dialect. Some warnings need the optimizer.
    foreach(dialect c11 c17 c2x gnu11 c++17 c++20)
        set(language -x c -Wmissing-prototypes)
        if(dialect MATCHES "[+]")
            set(language -x c++)
        endif()
        add_test(NAME core.headers.${compiler}.${dialect}
            COMMAND "${${compiler}}" ${language} -std=${dialect} -O2 ${strict}
                -c "${CMAKE_CURRENT_SOURCE_DIR}/fixtures/headers.c" -o headers.${compiler}.${dialect}.o)
    endforeach()

    # Types are told apart however the compiler and the linker merge their tables.
    set(O0 -O0)
    set(O2 -O2 -fdata-sections -ffunction-sections -Wl,--gc-sections)
    set(lto -O2 -flto)
    foreach(mode O0 O2 lto)
        set(name core.files.${compiler}.${mode})
        add_test(NAME ${name}.build
            COMMAND "${${compiler}}" -std=c11 ${${mode}} ${strict} "-I${CMAKE_CURRENT_SOURCE_DIR}/.."
                -idirafter "${REFL_CMOCKA_DIR}" ${files_sources} $<TARGET_FILE:refl>
                -Wl,-rpath,$<TARGET_FILE_DIR:refl> "${REFL_CMOCKA_LIBRARY}" -pthread -o ${name})
        add_test(NAME ${name} COMMAND "${CMAKE_CURRENT_BINARY_DIR}/${name}")
        set_tests_properties(${name}.build PROPERTIES FIXTURES_SETUP ${name})
        set_tests_properties(${name} PROPERTIES FIXTURES_REQUIRED ${name})
    endforeach()
endforeach()
