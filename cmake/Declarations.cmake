# A script: writes OUTPUT, which holds the declarations of include/throng with no directives in them. The Python package
# reads that, so it cannot fall out of step with the library.
cmake_path(GET OUTPUT PARENT_PATH folder)
foreach(standard stdbool.h stddef.h stdint.h)
    file(WRITE ${folder}/empty-headers/${standard} "")
endforeach()
execute_process(COMMAND ${COMPILER} -E -P -w -nostdinc -I${folder}/empty-headers -I${HEADERS} ${HEADERS}/throng/throng.h
                OUTPUT_FILE ${OUTPUT} COMMAND_ERROR_IS_FATAL ANY)
