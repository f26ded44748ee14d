cmake_minimum_required(VERSION 3.24)
project(game LANGUAGES C)

function(describe_settings result)
    get_directory_property(options COMPILE_OPTIONS)
    get_directory_property(definitions COMPILE_DEFINITIONS)
    set(${result} "${CMAKE_C_FLAGS} ${CMAKE_BUILD_TYPE} ${CMAKE_C_STANDARD} ${BUILD_SHARED_LIBS}"
        "${options}" "${definitions}" PARENT_SCOPE)
endfunction()
describe_settings(before)

if(REFL_FOLDER)
    add_subdirectory("${REFL_FOLDER}" refl)
elseif(REFL_URL)
    include(FetchContent)
    FetchContent_Declare(refl GIT_REPOSITORY "${REFL_URL}" GIT_TAG main)
    FetchContent_MakeAvailable(refl)
else()
    find_package(refl 0.1 REQUIRED)
endif()

describe_settings(after)
get_target_property(imposed refl::refl INTERFACE_COMPILE_OPTIONS)
if(NOT before STREQUAL after OR imposed OR REFL_BUILD_TESTS OR REFL_BUILD_EXAMPLES)
    message(FATAL_ERROR "refl changed the settings of the project that uses it.")
endif()

add_library(items STATIC items.c)
target_link_libraries(items PRIVATE refl::refl)

add_executable(game game.c)
target_link_libraries(game PRIVATE refl::refl)
refl_link_types(game items)
