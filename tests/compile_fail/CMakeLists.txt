# Each C file here must fail to compile, with the text of its "// expect:" lines in the diagnostics.
if(CMAKE_CROSSCOMPILING)
    return()
endif()

find_program(REFL_GCC gcc)
find_program(REFL_CLANG clang)

# Diagnostics must not quote the source, which could hold the expected text.
set(gcc_command "${REFL_GCC}" -fno-diagnostics-show-caret)
set(clang_command "${REFL_CLANG}" -fno-caret-diagnostics)

file(GLOB sources CONFIGURE_DEPENDS *.c)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM stem)
    foreach(compiler gcc clang)
        set(name compile_fail.${stem}.${compiler})
        set(command ${${compiler}_command} -std=c11 "-I${PROJECT_SOURCE_DIR}/include" -o ${name}.o)
        add_test(NAME ${name} COMMAND "${CMAKE_COMMAND}" "-DCOMPILE=${command}" "-DSOURCE=${source}"
            -P "${CMAKE_CURRENT_SOURCE_DIR}/check.cmake")
        set_tests_properties(${name} PROPERTIES LABELS compile_fail ENVIRONMENT LC_ALL=C)
        if(command MATCHES "-NOTFOUND;")
            set_tests_properties(${name} PROPERTIES DISABLED ON)
        endif()
    endforeach()
endforeach()
