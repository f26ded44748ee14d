cmake_minimum_required(VERSION 3.24)
project(refl VERSION 0.1.0 DESCRIPTION "Runtime reflection for C" LANGUAGES C)

option(REFL_BUILD_TESTS "Build the tests (needs cmocka)" ${PROJECT_IS_TOP_LEVEL})
option(REFL_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(REFL_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(REFL_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})
option(REFL_STRICT "Turn on strict warnings, as errors" OFF)
option(REFL_FUZZ "Link the fuzz targets with libFuzzer" OFF)

if(PROJECT_IS_TOP_LEVEL)
    if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
        set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
    endif()
    enable_testing()
endif()

# These settings reach this folder and those below it, never a parent project.
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
if(REFL_STRICT)
    add_compile_options(-Wall -Wextra -Werror
        "$<$<COMPILE_LANGUAGE:C>:-pedantic;-Wshadow;-Wconversion;-Wcast-qual;-Wmissing-prototypes>")
    if(MINGW) # its isnan and the like hold a call for every width of number
        add_compile_options(-Wno-float-conversion)
    endif()
endif()

include(GNUInstallDirs)
include(cmake/library.cmake)

# The functions that users get from find_package(refl) are there with add_subdirectory too.
file(GLOB refl_package_files CONFIGURE_DEPENDS cmake/package/*.cmake)
foreach(file IN LISTS refl_package_files)
    include("${file}")
endforeach()

foreach(part gen lua)
    if(EXISTS "${PROJECT_SOURCE_DIR}/src/${part}/CMakeLists.txt")
        add_subdirectory(src/${part})
    endif()
endforeach()

if(REFL_BUILD_TESTS)
    add_subdirectory(tests)
endif()
if(REFL_BUILD_EXAMPLES)
    add_subdirectory(examples)
endif()
if(REFL_BUILD_BENCHMARKS)
    add_subdirectory(tests/bench)
endif()
if(REFL_INSTALL)
    include(cmake/install.cmake)
endif()
