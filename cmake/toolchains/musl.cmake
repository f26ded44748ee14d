# Linux with musl, for the build machine's processor. Debian has no C++ compiler for it.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_C_COMPILER musl-gcc)
set(CMAKE_CROSSCOMPILING_EMULATOR env)
include("${CMAKE_CURRENT_LIST_DIR}/common.cmake")
