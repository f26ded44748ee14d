# The program saves beside what it loads, so it gets a copy.
file(GLOB_RECURSE assets CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" assets/*)
foreach(asset IN LISTS assets)
    configure_file(${asset} ${asset} COPYONLY)
endforeach()

refl_add_example(scene ARGS assets)
