# The commands, end to end. A test that needs an absent tool, such as ffmpeg or Xvfb, skips itself.
find_program(SCRIM_PYTHON python3 HINTS /usr/bin REQUIRED)
foreach(topic usage render effects scripts scenes sequences tools viewer bad_input)
    add_test(NAME app-${topic} COMMAND ${SCRIM_PYTHON} -B -m unittest test_${topic}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(app-${topic} PROPERTIES ENVIRONMENT SCRIM_BUILD=${PROJECT_BINARY_DIR})
endforeach()
