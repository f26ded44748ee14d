# refl-lua is built when Lua 5.4 is there.
option(REFL_BUILD_LUA "Build the Lua binding if Lua 5.4 is found" ON)
if(NOT REFL_BUILD_LUA)
    return()
endif()

find_package(Lua 5.4 EXACT QUIET)
if(NOT LUA_FOUND)
    message(STATUS "Skipping refl-lua: it needs Lua 5.4 (Debian and Ubuntu: liblua5.4-dev)")
    return()
endif()

# The library that was found may be for another word size or C library than this build.
include(CheckLibraryExists)
check_library_exists("${LUA_LIBRARIES}" lua_newuserdatauv "" REFL_LUA_LINKS)
if(NOT REFL_LUA_LINKS)
    message(STATUS "Skipping refl-lua: ${LUA_LIBRARY} does not link with this compiler")
    return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(refl-lua ${sources})
add_library(refl::lua ALIAS refl-lua)
refl_configure_library(refl-lua)
set_target_properties(refl-lua PROPERTIES EXPORT_NAME lua)

# An installed package leaves it to the program which Lua 5.4 it links.
list(TRANSFORM LUA_LIBRARIES REPLACE ".+" "$<BUILD_INTERFACE:\\0>" OUTPUT_VARIABLE lua_libraries)
target_include_directories(refl-lua SYSTEM PUBLIC "$<BUILD_INTERFACE:${LUA_INCLUDE_DIR}>")
target_link_libraries(refl-lua PUBLIC refl::refl ${lua_libraries})
refl_export_target(refl-lua)
