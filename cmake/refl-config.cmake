# Read by find_package(refl): defines refl::refl and the functions under package/.
include("${CMAKE_CURRENT_LIST_DIR}/refl-targets.cmake")

file(GLOB _refl_files "${CMAKE_CURRENT_LIST_DIR}/package/*.cmake")
foreach(_refl_file IN LISTS _refl_files)
    include("${_refl_file}")
endforeach()
unset(_refl_file)
unset(_refl_files)
