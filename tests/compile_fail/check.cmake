# Passes when the command COMPILE rejects the file SOURCE with every text that the file expects.
file(STRINGS "${SOURCE}" expectations REGEX "// expect: .")
if(NOT expectations)
    message(FATAL_ERROR "${SOURCE} has no line '// expect: <text>'.")
endif()

execute_process(COMMAND ${COMPILE} -c "${SOURCE}" RESULT_VARIABLE failed ERROR_VARIABLE diagnostics)
if(NOT failed)
    message(FATAL_ERROR "${SOURCE} compiled, but must not.")
endif()

foreach(line IN LISTS expectations)
    string(REGEX REPLACE "^.*// expect: " "" expected "${line}")
    string(FIND "${diagnostics}" "${expected}" position)
    if(position EQUAL -1)
        message("${diagnostics}")
        message(FATAL_ERROR "The diagnostics above lack: ${expected}")
    endif()
endforeach()
