# Each example writes its picture into the folder that it runs in.
if(NOT SCRIM_BUILD_IO)
    return()
endif()

add_library(example STATIC example.c)
target_compile_definitions(example PRIVATE EXAMPLES_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(example PUBLIC scrim_io)

foreach(name readme two_phase_mesh multipass_effect standard_blend dual_source_fire coverage_foliage point_particles
             stream_output_fireworks)
    add_executable(example-${name} ${name}.c)
    target_link_libraries(example-${name} PRIVATE example)
    add_test(NAME example-${name} COMMAND example-${name})
    set_tests_properties(example-${name} PROPERTIES FIXTURES_SETUP example-pictures)
endforeach()
