# Builds and installs what refl and its tests need on another platform. SOURCES is the folder where
# Debian's source packages are unpacked.
cmake_minimum_required(VERSION 3.24)
project(libraries LANGUAGES C)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

# These are headers only, so the build machine's serve.
install(FILES /usr/include/uthash.h /usr/include/stb/stb_ds.h TYPE INCLUDE)
if(CMAKE_SYSTEM_NAME STREQUAL "Generic")
    return()
endif()

file(GLOB cmocka "${SOURCES}/cmocka-*")
add_library(cmocka STATIC "${cmocka}/src/cmocka.c")
target_include_directories(cmocka PRIVATE "${cmocka}/include")
target_compile_definitions(cmocka PRIVATE HAVE_GCC_THREAD_LOCAL_STORAGE HAVE_INTTYPES_H
    HAVE_MALLOC_H HAVE_SIGNAL_H HAVE_STRINGS_H $<$<BOOL:${UNIX}>:HAVE_SIGLONGJMP>)
install(TARGETS cmocka)
install(FILES "${cmocka}/include/cmocka.h" TYPE INCLUDE)
