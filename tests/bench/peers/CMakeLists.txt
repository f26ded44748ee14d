# add_peer(<name> <found> SOURCES <source>... [LIBRARIES <library>...])
# Links a peer's side of the rows into bench, or says that the peer is skipped.
function(add_peer name found)
    cmake_parse_arguments(PARSE_ARGV 2 peer "" "" "SOURCES;LIBRARIES")
    if(NOT found)
        message(NOTICE "bench: ${name} is not installed, so its column is skipped")
        return()
    endif()
    add_library(bench_${name} OBJECT ${peer_SOURCES})
    target_compile_options(bench_${name} PRIVATE -g0)
    target_link_libraries(bench_${name} PUBLIC ${peer_LIBRARIES})
    target_link_libraries(bench PRIVATE bench_${name})
endfunction()

find_package(PkgConfig REQUIRED)

find_package(EnTT 3.16 CONFIG QUIET HINTS "${PROJECT_SOURCE_DIR}/build/entt")
add_peer(entt "${EnTT_FOUND}" SOURCES entt.cpp entt_call.cpp entt_shapes.cpp entt_unoptimised.cpp LIBRARIES EnTT::EnTT)

find_library(REFL_RTTR_LIBRARY rttr_core)
add_peer(rttr "${REFL_RTTR_LIBRARY}" SOURCES rttr.cpp rttr_types.cpp
    LIBRARIES "${REFL_RTTR_LIBRARY}")
set_source_files_properties(rttr_types.cpp entt_unoptimised.cpp PROPERTIES COMPILE_OPTIONS -O0)

pkg_check_modules(gobject QUIET IMPORTED_TARGET gobject-2.0)
add_peer(gobject "${gobject_FOUND}" SOURCES gobject.c LIBRARIES PkgConfig::gobject)

find_package(Qt6 QUIET COMPONENTS Core)
add_peer(qt "${Qt6_FOUND}" SOURCES qt.cpp LIBRARIES Qt6::Core)
if(Qt6_FOUND)
    set_target_properties(bench_qt PROPERTIES AUTOMOC ON)
endif()

find_package(simdjson CONFIG QUIET)
add_peer(simdjson "${simdjson_FOUND}" SOURCES simdjson.cpp simdjson_samples.cpp
    LIBRARIES simdjson::simdjson refl::refl)

pkg_check_modules(rapidjson QUIET IMPORTED_TARGET RapidJSON)
add_peer(rapidjson "${rapidjson_FOUND}" SOURCES rapidjson.cpp rapidjson_samples.cpp
    LIBRARIES PkgConfig::rapidjson refl::refl)

pkg_check_modules(protobuf_c QUIET IMPORTED_TARGET libprotobuf-c)
find_program(REFL_PROTOC_C protoc-c)
if(NOT REFL_PROTOC_C)
    set(protobuf_c_FOUND OFF)
endif()
add_peer(protobuf_c "${protobuf_c_FOUND}" SOURCES protobuf_c.c scene.pb-c.c
    LIBRARIES PkgConfig::protobuf_c)
if(protobuf_c_FOUND)
    add_custom_command(OUTPUT scene.pb-c.c scene.pb-c.h DEPENDS scene.proto
        COMMAND "${REFL_PROTOC_C}" --c_out=. "-I${CMAKE_CURRENT_SOURCE_DIR}" scene.proto)
    set_source_files_properties("${CMAKE_CURRENT_BINARY_DIR}/scene.pb-c.c"
        PROPERTIES COMPILE_OPTIONS -w)
    target_include_directories(bench_protobuf_c SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
endif()
