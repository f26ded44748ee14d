# The refl library, and the functions that its optional parts share with it.

# refl_export_target(<target>)
# Installs a library or a program, and adds it to the package as refl::<its EXPORT_NAME or name>.
function(refl_export_target target)
    if(REFL_INSTALL)
        install(TARGETS ${target} EXPORT refl-targets)
    endif()
endfunction()

# refl_configure_library(<target>)
# Gives a library the project's include paths, version and code generation options.
function(refl_configure_library target)
    target_include_directories(${target}
        PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
               "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>"
        PRIVATE "${PROJECT_SOURCE_DIR}/src")
    target_compile_features(${target} PUBLIC c_std_11)
    target_compile_definitions(${target} PRIVATE REFL_BUILDING)
    target_compile_options(${target} PRIVATE -ffunction-sections -fdata-sections)
    # GCC would join the two halves of a refl_ref through memory, which stalls each call.
    target_compile_options(${target} PRIVATE $<$<C_COMPILER_ID:GNU>:-fno-tree-slp-vectorize>)
    set_target_properties(${target} PROPERTIES
        VERSION ${PROJECT_VERSION}
        SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

    # The archive can go into a user's shared library, and its functions still inline each other.
    if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF" AND UNIX)
        if(NOT DEFINED CMAKE_POSITION_INDEPENDENT_CODE)
            set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
        endif()
        target_compile_options(${target} PRIVATE -fno-semantic-interposition -fno-plt)
    endif()
endfunction()

# uthash is headers only, so the host's copy also serves a cross build.
find_path(REFL_UTHASH_DIR uthash.h PATHS /usr/include /usr/local/include CMAKE_FIND_ROOT_PATH_BOTH)
if(NOT REFL_UTHASH_DIR)
    message(FATAL_ERROR "refl needs uthash to build. Install it (Debian and Ubuntu: "
        "apt install uthash-dev), or set REFL_UTHASH_DIR to the folder that holds uthash.h.")
endif()

if(UNIX)
    set(THREADS_PREFER_PTHREAD_FLAG ON)
    find_package(Threads)
    set(refl_system_libraries ${CMAKE_THREAD_LIBS_INIT} ${CMAKE_DL_LIBS})
endif()

set(refl_patterns core value call serial object resource module)
if(CMAKE_SYSTEM_NAME STREQUAL "Generic") # there is no operating system, and so no file
    list(REMOVE_ITEM refl_patterns resource module)
endif()
list(TRANSFORM refl_patterns REPLACE ".+" "src/\\0/*.c")
file(GLOB_RECURSE refl_sources CONFIGURE_DEPENDS ${refl_patterns})
if(CMAKE_SYSTEM_NAME STREQUAL "Generic")
    list(FILTER refl_sources EXCLUDE REGEX "/serial/file[^/]*$")
endif()

add_library(refl ${refl_sources})
add_library(refl::refl ALIAS refl)
refl_configure_library(refl)
# Searched last, so that the host's C library headers never hide those of a cross compiler.
target_compile_options(refl PRIVATE "SHELL:-idirafter \"${REFL_UTHASH_DIR}\"")
# Every program links the code that builds descriptors, runs it once a type, and never unwinds
# through it, so that code is kept small.
file(GLOB refl_cold_sources CONFIGURE_DEPENDS src/core/*.c)
list(FILTER refl_cold_sources EXCLUDE REGEX "/(bits|buffer|descriptor|enum|find|index|memory|scalar|table)[.]c$")
set_source_files_properties(${refl_cold_sources} PROPERTIES COMPILE_OPTIONS
    "$<$<CONFIG:Release,RelWithDebInfo>:-Os;-fno-asynchronous-unwind-tables>")
target_link_libraries(refl PRIVATE ${refl_system_libraries})
refl_export_target(refl)
