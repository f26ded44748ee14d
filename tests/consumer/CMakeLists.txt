# Builds and runs program/ outside the checkout, in each way that a user can get refl.
if(CMAKE_CROSSCOMPILING OR NOT REFL_INSTALL OR NOT PROJECT_IS_TOP_LEVEL)
    return()
endif()

foreach(way find_package pkg_config add_subdirectory fetch_content cpack without_uthash)
    add_test(NAME consumer.${way} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/run" ${way})
    set(environment "CC=${CMAKE_C_COMPILER}" "CFLAGS=${CMAKE_C_FLAGS}"
        "CMAKE_GENERATOR=${CMAKE_GENERATOR}" "REFL_SOURCE=${PROJECT_SOURCE_DIR}"
        "REFL_BUILD=${PROJECT_BINARY_DIR}" "REFL_LIBDIR=${CMAKE_INSTALL_LIBDIR}"
        "REFL_UTHASH_DIR=${REFL_UTHASH_DIR}")
    set_tests_properties(consumer.${way} PROPERTIES LABELS consumer ENVIRONMENT "${environment}")
endforeach()

# Each of these writes install_manifest.txt in the build folder.
set_tests_properties(consumer.find_package consumer.pkg_config consumer.cpack
    PROPERTIES RESOURCE_LOCK install)
