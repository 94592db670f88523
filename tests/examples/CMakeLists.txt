scrim_test(example-pictures SOURCES pictures.c LIBRARIES scrim_io)
set_tests_properties(example-pictures PROPERTIES FIXTURES_REQUIRED example-pictures
                                                 WORKING_DIRECTORY ${PROJECT_BINARY_DIR}/examples)

# The fragments of C in the manual, as they stand there: those of PAGE.md go into PAGE.inc.
foreach(page blending effects)
    set(path ${PROJECT_SOURCE_DIR}/docs/${page}.md)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
    file(READ ${path} text)
    set(code "")
    while(text MATCHES "```c\n([^`]*)```(.*)")
        string(APPEND code "${CMAKE_MATCH_1}")
        set(text "${CMAKE_MATCH_2}")
    endwhile()
    file(CONFIGURE OUTPUT ${page}.inc CONTENT "@code@" @ONLY)
endforeach()
scrim_test(manual-fragments SOURCES fragments.c LIBRARIES scrim_core)
target_include_directories(test-manual-fragments PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
