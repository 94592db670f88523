# scrim_embed(TARGET FILE SYMBOL) compiles FILE into TARGET as `const char SYMBOL[]`, with a terminating zero.
if(CMAKE_SCRIPT_MODE_FILE)
    file(READ ${FILE} bytes HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
    file(WRITE ${OUTPUT} "const char ${SYMBOL}[] = \"${bytes}\";\n")
    return()
endif()

function(scrim_embed target file symbol)
    cmake_path(ABSOLUTE_PATH file)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${symbol}.c)
    add_custom_command(
        OUTPUT ${output}
        COMMAND ${CMAKE_COMMAND} -DFILE=${file} -DSYMBOL=${symbol} -DOUTPUT=${output} -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
        DEPENDS ${file} VERBATIM)
    # A rule is visible only in its own folder, and TARGET may belong to another.
    add_custom_target(embed_${symbol} DEPENDS ${output})
    add_dependencies(${target} embed_${symbol})
    target_sources(${target} PRIVATE ${output})
endfunction()
