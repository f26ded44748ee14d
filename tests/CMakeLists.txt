# Tests are found by their file names, so adding one needs no change here: see docs/building.md.
if(CMAKE_SYSTEM_NAME STREQUAL "Generic") # cmocka needs an operating system
    add_subdirectory(platforms)
    return()
endif()

option(REFL_TEST_CXX "Build the tests that need a C++ compiler" ON)
if(REFL_TEST_CXX)
    enable_language(CXX)
endif()
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)

# Debian's cmocka 1.1.5 has a package config that defines no target.
find_path(REFL_CMOCKA_DIR cmocka.h)
find_library(REFL_CMOCKA_LIBRARY cmocka)
if(NOT REFL_CMOCKA_DIR OR NOT REFL_CMOCKA_LIBRARY)
    message(FATAL_ERROR "The tests need cmocka. Install it (Debian and Ubuntu: "
        "apt install libcmocka-dev), or configure with -DREFL_BUILD_TESTS=OFF.")
endif()

find_package(Threads REQUIRED)

# What every test compiles and links with.
cmake_path(SET test_data NORMALIZE "${PROJECT_SOURCE_DIR}/../shared/data")
add_library(refl_testing INTERFACE)
target_include_directories(refl_testing INTERFACE "${PROJECT_SOURCE_DIR}/src" .)
target_include_directories(refl_testing SYSTEM INTERFACE "${REFL_CMOCKA_DIR}" "${REFL_UTHASH_DIR}")
target_compile_definitions(refl_testing INTERFACE
    REFL_TEST_DATA="${test_data}" REFL_TEST_SOURCE="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(refl_testing INTERFACE
    refl::refl "${REFL_CMOCKA_LIBRARY}" Threads::Threads ${CMAKE_DL_LIBS} m)

set(test_libraries refl_testing)
file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
if(support_sources)
    add_library(refl_test_support STATIC ${support_sources})
    target_link_libraries(refl_test_support PUBLIC refl_testing)
    set(test_libraries refl_test_support)
endif()

# The tsan preset builds only this.
add_custom_target(thread_tests)

# refl_add_test(<layer.name> <source>...)
# Adds the cmocka program test_<layer>_<name> and the test that runs it.
function(refl_add_test name)
    string(MAKE_C_IDENTIFIER "test_${name}" target)
    add_executable(${target} ${ARGN})
    target_link_libraries(${target} PRIVATE ${test_libraries})
    add_test(NAME ${name} COMMAND ${target})
    if(name MATCHES "thread")
        add_dependencies(thread_tests ${target})
    endif()
endfunction()

# A test whose name ends in _posix or _windows is for that system alone.
set(other_system windows)
if(WIN32)
    set(other_system posix)
endif()

# Adds each test_<name>.c under a folder, with the sources in the folder test_<name>/ beside it.
function(add_tests_in folder)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}"
        ${folder}/test_*.c)
    list(FILTER files EXCLUDE REGEX "/test_[^/]*/|_${other_system}[.]c$")
    foreach(file IN LISTS files)
        string(REGEX REPLACE "[.]c$" "" stem "${file}")
        string(REGEX REPLACE "/(test_)?" "." name "${stem}")
        file(GLOB extra_sources CONFIGURE_DEPENDS ${stem}/*.c ${stem}/*.cpp)
        if(REFL_TEST_CXX OR NOT extra_sources MATCHES "[.]cpp(;|$)")
            refl_add_test(${name} ${file} ${extra_sources})
        endif()
    endforeach()
endfunction()

file(GLOB folders CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *)
list(REMOVE_ITEM folders CMakeLists.txt bench support)
foreach(folder IN LISTS folders)
    if(EXISTS "${PROJECT_SOURCE_DIR}/src/${folder}/CMakeLists.txt" AND NOT TARGET refl-${folder})
        message(STATUS "Skipping tests/${folder}: refl-${folder} is not being built")
        continue()
    endif()
    add_tests_in(${folder})
    if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt")
        add_subdirectory(${folder})
    endif()
endforeach()
