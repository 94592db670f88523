# Built here too, so that it is held to the project's warnings.
add_executable(test-consumer consumer/main.c)
target_link_libraries(test-consumer PRIVATE scrim)
add_test(NAME consumer COMMAND test-consumer)

if(SCRIM_BUILD_IO AND NOT SCRIM_SANITIZE)
    foreach(way tree deb fetch)
        add_test(NAME install-${way} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check ${way} ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
    endforeach()
endif()

add_test(NAME readme COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/readme.cmake)
