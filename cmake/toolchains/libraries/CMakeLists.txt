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

file(GLOB lua "${SOURCES}/lua5.4-*/src")
file(GLOB lua_sources "${lua}/*.c")
list(FILTER lua_sources EXCLUDE REGEX "/luac?[.]c$")
add_library(lua5.4 STATIC ${lua_sources})
# Debian's luaconf.h takes the folder of modules from a header that its own build makes.
file(CONFIGURE OUTPUT lua5.4-deb-multiarch.h CONTENT "#define DEB_HOST_MULTIARCH \"none\"\n")
target_include_directories(lua5.4 PRIVATE "${PROJECT_BINARY_DIR}")
install(TARGETS lua5.4)
install(FILES "${lua}/lua.h" "${lua}/luaconf.h" "${lua}/lualib.h" "${lua}/lauxlib.h"
    "${PROJECT_BINARY_DIR}/lua5.4-deb-multiarch.h" TYPE INCLUDE)
