# Passes when the programs WITH and WITHOUT both succeed, and only the first holds the hints' text.
foreach(program WITH WITHOUT)
    execute_process(COMMAND ${EMULATOR} "${${program}}" COMMAND_ERROR_IS_FATAL ANY)
    file(STRINGS "${${program}}" hints_${program} REGEX "HINT (on|category|key|text)")
endforeach()
if(NOT hints_WITH OR hints_WITHOUT)
    message(FATAL_ERROR "With metadata: ${hints_WITH}\nWithout it: ${hints_WITHOUT}")
endif()
