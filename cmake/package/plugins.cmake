# refl_enable_plugins(<program>)
#
# Links all of refl into the program and exports it, so that plugins use the program's copy.
function(refl_enable_plugins target)
    get_target_property(type refl::refl TYPE)
    if(type STREQUAL "STATIC_LIBRARY")
        refl_link_types(${target} refl::refl)
    else()
        set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES refl::refl)
    endif()
    set_property(TARGET ${target} PROPERTY ENABLE_EXPORTS ON)
endfunction()

# refl_add_plugin(<name> <source>...)
#
# Adds the plugin <name>.so, which has refl's headers and leaves its code to the host.
function(refl_add_plugin name)
    add_library(${name} MODULE ${ARGN})
    set_target_properties(${name} PROPERTIES PREFIX "")
    target_include_directories(${name} PRIVATE
        "$<TARGET_PROPERTY:refl::refl,INTERFACE_INCLUDE_DIRECTORIES>")
    target_compile_features(${name} PRIVATE c_std_11)
endfunction()
