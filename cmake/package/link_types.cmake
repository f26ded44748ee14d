# refl_link_types(<target> <static library target or path>...)
#
# Links every object of the libraries into a program or a shared library. A linker otherwise drops
# the objects that nothing refers to, and with them the types that they register.
function(refl_link_types target)
    get_target_property(type ${target} TYPE)
    if(NOT type MATCHES "^(EXECUTABLE|SHARED_LIBRARY|MODULE_LIBRARY)$")
        message(FATAL_ERROR "refl_link_types: ${target} is not linked itself. "
            "Name the program or the shared library that uses it.")
    endif()

    foreach(library IN LISTS ARGN)
        set(file "${library}")
        if(TARGET ${library})
            set(file "$<TARGET_FILE:${library}>")
        endif()
        # Not CMake's WHOLE_ARCHIVE: that links a library twice if another one needs it too.
        target_link_options(${target} PRIVATE
            "SHELL:-Wl,--whole-archive \"${file}\" -Wl,--no-whole-archive")
        # A property, unlike target_link_libraries, agrees with any other way the user links it.
        set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES ${library})
    endforeach()
endfunction()
