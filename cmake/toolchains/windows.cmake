# 64-bit Windows through mingw-w64, run by Wine.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)

# Wine finds DLLs as Windows does through PATH: refl's, when it is shared, and the compiler's.
set(dll_folders "${CMAKE_BINARY_DIR}" /usr/x86_64-w64-mingw32/lib
    /usr/lib/gcc/x86_64-w64-mingw32/12-posix)
set(CMAKE_CROSSCOMPILING_EMULATOR "${CMAKE_CURRENT_LIST_DIR}/wine" ${dll_folders} --)
include("${CMAKE_CURRENT_LIST_DIR}/common.cmake")
