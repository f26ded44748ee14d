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
    if(WIN32)
        target_link_options(${target} PRIVATE LINKER:--export-all-symbols)
    endif()
endfunction()

# refl_add_plugin(<name> <source>... [HOST <program>])
#
# Adds the plugin <name>.so or <name>.dll, which has refl's headers and leaves its code to the host.
# A DLL names the file that each of its symbols comes from, so on Windows it needs its HOST, unless
# refl is shared and it uses nothing of the program's own.
function(refl_add_plugin name)
    cmake_parse_arguments(PARSE_ARGV 1 plugin "" HOST "")
    add_library(${name} MODULE ${plugin_UNPARSED_ARGUMENTS})
    set_target_properties(${name} PROPERTIES PREFIX "")
    target_include_directories(${name} PRIVATE
        "$<TARGET_PROPERTY:refl::refl,INTERFACE_INCLUDE_DIRECTORIES>")
    target_compile_features(${name} PRIVATE c_std_11)
    if(NOT WIN32)
        return()
    endif()

    get_target_property(type refl::refl TYPE)
    if(type STREQUAL "SHARED_LIBRARY")
        set_property(TARGET ${name} APPEND PROPERTY LINK_LIBRARIES refl::refl)
    elseif(NOT plugin_HOST)
        message(FATAL_ERROR "refl_add_plugin: on Windows, ${name} needs HOST <program>.")
    endif()
    set_property(TARGET ${name} APPEND PROPERTY LINK_LIBRARIES ${plugin_HOST})
endfunction()
