# refl_link_types(<target> <static library>...)
#
# Links every object of the libraries into a program or a shared library. A linker otherwise drops
# the objects that nothing refers to, and with them the types that they register.
function(refl_link_types target)
    if(CMAKE_VERSION VERSION_LESS 3.24)
        message(FATAL_ERROR "refl_link_types needs CMake 3.24 or newer.")
    endif()
    get_target_property(type ${target} TYPE)
    if(NOT type MATCHES "^(EXECUTABLE|SHARED_LIBRARY|MODULE_LIBRARY)$")
        message(FATAL_ERROR "refl_link_types: ${target} is not linked itself. "
            "Name the program or the shared library that uses it.")
    endif()

    foreach(library IN LISTS ARGN)
        if(TARGET ${library})
            get_target_property(aliased ${library} ALIASED_TARGET)
            if(aliased)
                set(library ${aliased})
            endif()
        endif()
        # Properties, unlike target_link_libraries, agree with any other way the user links it.
        set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES ${library})
        set_property(TARGET ${target} PROPERTY LINK_LIBRARY_OVERRIDE_${library} WHOLE_ARCHIVE)
    endforeach()
endfunction()
