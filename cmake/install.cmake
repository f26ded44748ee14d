# Headers, the CMake package, refl.pc and CPack. Targets install through refl_export_target.
include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/refl")

install(DIRECTORY include/refl TYPE INCLUDE)
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/doc/refl")

write_basic_package_version_file(refl-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT refl-targets NAMESPACE refl:: DESTINATION "${package_dir}")
install(FILES cmake/refl-config.cmake "${PROJECT_BINARY_DIR}/refl-config-version.cmake"
    DESTINATION "${package_dir}")
install(DIRECTORY cmake/package DESTINATION "${package_dir}")

# refl.pc finds everything from its own folder, so an installed tree can be moved.
file(RELATIVE_PATH pc_includedir
    "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
list(TRANSFORM refl_system_libraries REPLACE "^[^-].*" "-l\\0" OUTPUT_VARIABLE pc_libs)
list(JOIN pc_libs " " pc_libs)
configure_file(cmake/refl.pc.in refl.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/refl.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR TGZ)
    set(CPACK_PACKAGE_VENDOR refl)
    set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
    set(CPACK_SOURCE_GENERATOR TGZ)
    set(CPACK_SOURCE_IGNORE_FILES "/[.]git/" "/[.]cache/" "^${PROJECT_SOURCE_DIR}/build/")
    set(CPACK_VERBATIM_VARIABLES ON)
    include(CPack)
endif()
