# refl_generate(<target> HEADERS <header>...
#     [ALL] [MATCH <pattern>...] [EXCLUDE <pattern>...] [FROM <pattern>...] [NO_FUNCTIONS]
#     [ATTRIBUTES <side file>...] [ALL_COMMENTS] [QUIET] [FLAGS <flag>...] [OUTPUT <file>])
#
# Runs refl-gen on the headers with the target's own flags, and compiles the result into the target.
# A header is a path, or else a name on the include path. REFL_GEN_EXECUTABLE names a refl-gen for
# the build machine, which a cross build needs.
cmake_policy(PUSH)
cmake_policy(VERSION 3.20...3.24)

function(_refl_find_generator result)
    if(REFL_GEN_EXECUTABLE)
        set(${result} "${REFL_GEN_EXECUTABLE}" PARENT_SCOPE)
    elseif(TARGET refl::refl-gen)
        set(${result} "$<TARGET_FILE:refl::refl-gen>" PARENT_SCOPE)
    else()
        find_program(REFL_GEN_EXECUTABLE refl-gen NO_CMAKE_FIND_ROOT_PATH)
        if(NOT REFL_GEN_EXECUTABLE)
            message(FATAL_ERROR "refl_generate needs refl-gen. Build refl with libclang installed "
                "(Debian and Ubuntu: apt install libclang-dev), or set REFL_GEN_EXECUTABLE to a "
                "refl-gen that runs on this machine.")
        endif()
        set(${result} "${REFL_GEN_EXECUTABLE}" PARENT_SCOPE)
    endif()
endfunction()

# The flags that say which machine the compiler builds for.
function(_refl_platform_flags result)
    set(flags "")
    set(triple "${CMAKE_C_COMPILER_TARGET}")
    if(CMAKE_CROSSCOMPILING AND NOT triple)
        execute_process(COMMAND "${CMAKE_C_COMPILER}" -dumpmachine
            OUTPUT_VARIABLE triple OUTPUT_STRIP_TRAILING_WHITESPACE)
    endif()
    if(triple)
        string(APPEND flags "--target=${triple}\n")
    endif()
    if(CMAKE_SYSROOT)
        string(APPEND flags "--sysroot=${CMAKE_SYSROOT}\n")
    endif()
    foreach(folder IN LISTS CMAKE_C_STANDARD_INCLUDE_DIRECTORIES CMAKE_C_IMPLICIT_INCLUDE_DIRECTORIES)
        if(NOT folder MATCHES "/lib(64)?/(gcc|clang)[^/]*/") # another compiler's own headers
            string(APPEND flags "-idirafter${folder}\n")
        endif()
    endforeach()
    set(${result} "${flags}" PARENT_SCOPE)
endfunction()

# The -std flag, which decides what the C library's headers declare. refl needs at least C11.
function(_refl_standard_flag result target)
    set(given "$<TARGET_PROPERTY:${target},C_STANDARD>")
    set(extensions "$<TARGET_PROPERTY:${target},C_EXTENSIONS>")
    set(family "$<IF:$<OR:$<STREQUAL:${extensions},>,$<BOOL:${extensions}>>,gnu,c>")
    set(year "$<IF:$<BOOL:${given}>,${given},${CMAKE_C_STANDARD_DEFAULT}>")
    set(year "$<IF:$<STREQUAL:${year},23>,2x,$<IF:$<STREQUAL:${year},17>,17,11>>")
    set(${result} "$<$<OR:$<BOOL:${given}>,$<STREQUAL:${family},c>>:-std=${family}${year}>"
        PARENT_SCOPE)
endfunction()

# Writes the target's flags, one on each line. CMake touches the file only when they change, and a
# file is the one place where options that depend on the language can be evaluated.
function(_refl_write_flags file target extra_flags)
    _refl_platform_flags(text)
    string(APPEND text "SHELL:${CMAKE_C_FLAGS}\n")
    foreach(config IN LISTS CMAKE_CONFIGURATION_TYPES CMAKE_BUILD_TYPE)
        string(TOUPPER "${config}" upper)
        string(APPEND text "$<$<CONFIG:${config}>:SHELL:${CMAKE_C_FLAGS_${upper}}\n>")
    endforeach()
    _refl_standard_flag(standard ${target})
    set(property "$<TARGET_PROPERTY:${target}")
    string(APPEND text "${standard}\nSHELL:${property},COMPILE_FLAGS>\n")
    string(APPEND text "$<JOIN:${property},COMPILE_OPTIONS>,\n>\n")
    foreach(pair "D;COMPILE_DEFINITIONS" "I;INCLUDE_DIRECTORIES")
        list(POP_FRONT pair letter name)
        set(items "$<FILTER:${property},${name}>,INCLUDE,.>")
        string(APPEND text "$<$<BOOL:${items}>:-${letter}$<JOIN:${items},\n-${letter}>\n>")
    endforeach()
    if(CMAKE_INCLUDE_CURRENT_DIR)
        string(APPEND text "-I${CMAKE_CURRENT_BINARY_DIR}\n-I${CMAKE_CURRENT_SOURCE_DIR}\n")
    endif()
    get_target_property(type ${target} TYPE)
    if(type MATCHES "^(SHARED|MODULE)_LIBRARY$")
        string(MAKE_C_IDENTIFIER "${target}_EXPORTS" exports)
        set(symbol "${property},DEFINE_SYMBOL>")
        string(APPEND text "-D$<IF:$<BOOL:${symbol}>,${symbol},${exports}>\n")
    endif()
    list(JOIN extra_flags "\n" extra_flags)
    file(GENERATE OUTPUT "${file}" CONTENT "${text}${extra_flags}\n" TARGET ${target}
        CONDITION "$<COMPILE_LANGUAGE:C>")
endfunction()

# Turns HEADERS into arguments, and lists those that are files of the project.
function(_refl_locate_headers arguments_result files_result)
    set(arguments "")
    set(files "")
    foreach(header IN LISTS ARGN)
        cmake_path(ABSOLUTE_PATH header NORMALIZE OUTPUT_VARIABLE path)
        cmake_path(ABSOLUTE_PATH header NORMALIZE BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}"
            OUTPUT_VARIABLE built)
        get_source_file_property(is_generated "${built}" GENERATED)
        if(NOT EXISTS "${path}" AND (is_generated OR EXISTS "${built}"))
            set(path "${built}")
        elseif(NOT EXISTS "${path}" AND NOT IS_ABSOLUTE "${header}")
            list(APPEND arguments "${header}")
            continue()
        endif()
        list(APPEND arguments "${path}")
        list(APPEND files "${path}")
    endforeach()
    set(${arguments_result} "${arguments}" PARENT_SCOPE)
    set(${files_result} "${files}" PARENT_SCOPE)
endfunction()

function(refl_generate target)
    cmake_parse_arguments(PARSE_ARGV 1 given "ALL;NO_FUNCTIONS;ALL_COMMENTS;QUIET" "OUTPUT"
        "HEADERS;MATCH;EXCLUDE;FROM;ATTRIBUTES;FLAGS")
    if(NOT TARGET ${target} OR NOT given_HEADERS OR DEFINED given_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "usage: refl_generate(<existing target> HEADERS <header>... [ALL] ...)")
    endif()
    _refl_find_generator(generator)
    _refl_locate_headers(arguments inputs ${given_HEADERS})
    foreach(switch ALL NO_FUNCTIONS ALL_COMMENTS QUIET)
        if(given_${switch})
            string(TOLOWER "--${switch}" option)
            string(REPLACE "_" "-" option "${option}")
            list(APPEND arguments ${option})
        endif()
    endforeach()
    foreach(keyword MATCH EXCLUDE FROM)
        string(TOLOWER "--${keyword}" option)
        foreach(pattern IN LISTS given_${keyword})
            list(APPEND arguments "${option}=${pattern}")
        endforeach()
    endforeach()
    foreach(file IN LISTS given_ATTRIBUTES)
        cmake_path(ABSOLUTE_PATH file NORMALIZE)
        list(APPEND arguments "--attributes=${file}")
        list(APPEND inputs "${file}")
    endforeach()

    # Each call, and each configuration, has files of its own.
    set_property(TARGET ${target} APPEND PROPERTY REFL_GENERATE_CALLS call)
    get_target_property(calls ${target} REFL_GENERATE_CALLS)
    list(LENGTH calls number)
    list(GET given_HEADERS 0 first)
    cmake_path(GET first STEM stem)
    string(MAKE_C_IDENTIFIER "${stem}_${number}" stem)
    set(stem "${CMAKE_CURRENT_BINARY_DIR}/refl_generated/${target}/${stem}")
    get_property(has_configurations GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
    if(has_configurations)
        string(APPEND stem "_$<CONFIG>")
    endif()
    set(output "${stem}_refl.c")
    if(given_OUTPUT)
        cmake_path(ABSOLUTE_PATH given_OUTPUT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}"
            OUTPUT_VARIABLE output)
    endif()
    cmake_path(GET output PARENT_PATH folder)

    _refl_write_flags("${stem}.flags" ${target} "${given_FLAGS}")
    list(JOIN given_HEADERS " " shown)
    add_custom_command(OUTPUT "${output}"
        COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
        COMMAND "${generator}" ${arguments} --flags "${stem}.flags" --depfile "${stem}.d"
            -o "${output}"
        DEPENDS "${generator}" "${stem}.flags" ${inputs}
        DEPFILE "${stem}.d"
        COMMENT "Reflecting ${shown}"
        VERBATIM)
    target_sources(${target} PRIVATE "${output}")

    # A rule is seen only by the targets of its own folder.
    get_target_property(home ${target} BINARY_DIR)
    if(NOT home STREQUAL CMAKE_CURRENT_BINARY_DIR)
        add_custom_target(${target}_refl_${number} DEPENDS "${output}")
        add_dependencies(${target} ${target}_refl_${number})
    endif()
    if(NOT has_configurations)
        # GCC then needs a third of the memory and less time, and its errors point into the output.
        # Tools built on Clang would refuse the flag.
        set(tools "$<TARGET_PROPERTY:C_CLANG_TIDY>$<TARGET_PROPERTY:C_INCLUDE_WHAT_YOU_USE>")
        set(quicker
            "$<$<AND:$<C_COMPILER_ID:GNU>,$<NOT:$<BOOL:${tools}>>>:-ftrack-macro-expansion=0>")
        set_source_files_properties("${output}" TARGET_DIRECTORY ${target} PROPERTIES
            GENERATED ON SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS "${quicker}")
    endif()
endfunction()

cmake_policy(POP)
