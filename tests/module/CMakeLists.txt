# One source gives every version of the plugin, as <version>.so or .dll in this build folder.
set(versions first second same constant_removed narrowed type_removed plain_changed shared_changed
    wrong_declaration missing_symbol second_copy)
foreach(version IN LISTS versions)
    refl_add_plugin(plugin_${version} fixtures/game.c HOST test_module_load)
    set_target_properties(plugin_${version} PROPERTIES OUTPUT_NAME ${version})
    target_compile_definitions(plugin_${version} PRIVATE ${version}=${version})
endforeach()
foreach(number 1 2)
    foreach(name bare adder)
        refl_add_plugin(plugin_${name}${number} fixtures/${name}.c HOST test_module_load)
        set_target_properties(plugin_${name}${number} PROPERTIES OUTPUT_NAME ${name}${number})
        target_compile_definitions(plugin_${name}${number} PRIVATE VERSION=${number})
        list(APPEND versions ${name}${number})
    endforeach()
endforeach()
list(TRANSFORM versions PREPEND plugin_)

# With a shared refl there is only ever one copy.
if(NOT BUILD_SHARED_LIBS)
    refl_link_types(plugin_second_copy refl::refl)
    target_link_options(plugin_second_copy PRIVATE LINKER:--exclude-libs,ALL)
    target_compile_definitions(test_module_load PRIVATE HAS_SECOND_COPY)
endif()

set(hosts load reload threads)
if(NOT WIN32)
    list(APPEND hosts files_posix)
endif()
foreach(host IN LISTS hosts)
    refl_enable_plugins(test_module_${host})
    target_compile_definitions(test_module_${host} PRIVATE PLUGINS="${CMAKE_CURRENT_BINARY_DIR}"
        PLUGIN_ENDING="${CMAKE_SHARED_MODULE_SUFFIX}")
    if(WIN32) # the plugins import from a program of this name, and so are built after it
        set_target_properties(test_module_${host} PROPERTIES OUTPUT_NAME host
            RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/${host}"
            ARCHIVE_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/${host}")
    else()
        add_dependencies(test_module_${host} ${versions})
    endif()
endforeach()

if(WIN32)
    target_sources(plugin_missing_symbol PRIVATE fixtures/missing_symbol.def)
endif()
