add_library(pipeline_harness OBJECT harness/objects.c harness/pictures.c harness/runner.c)
target_include_directories(pipeline_harness PUBLIC harness ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(pipeline_harness PUBLIC scrim_core PkgConfig::CMOCKA)

add_library(pipeline_medley OBJECT medley.c)
target_link_libraries(pipeline_medley PUBLIC scrim_core)

add_executable(test-pipeline
    assembly.c blending.c depth_stencil.c determinism.c formats.c geometry.c hostile.c interpolation.c legacy.c lines.c
    linking.c refused_objects.c refused_state.c resources.c sampling.c sequences.c sorted.c sprites.c trace.c
    triangles.c)
target_link_libraries(test-pipeline PRIVATE pipeline_harness pipeline_medley)

# scrim_pipeline_suite(NAME VARIABLE=value...) registers the suite as the test pipeline-NAME, in that environment.
function(scrim_pipeline_suite name)
    add_test(NAME pipeline-${name} COMMAND test-pipeline)
    set_tests_properties(pipeline-${name} PROPERTIES ENVIRONMENT "${ARGN}" SKIP_RETURN_CODE 77)
endfunction()

foreach(isa ${SCRIM_ISAS})
    scrim_pipeline_suite(${isa} SCRIM_BACKEND=cpu SCRIM_ISA=${isa})
endforeach()

# Baseline x86-64 has no fused multiply-add, and may round otherwise.
add_executable(pipeline-hashes hashes.c)
target_link_libraries(pipeline-hashes PRIVATE pipeline_medley)
set(fusing_isas ${SCRIM_ISAS})
list(REMOVE_ITEM fusing_isas baseline)
add_test(NAME pipeline-hashes COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:pipeline-hashes> "-DISAS=${fusing_isas}"
                                      -P ${CMAKE_CURRENT_SOURCE_DIR}/same_hashes.cmake)
set_tests_properties(pipeline-hashes PROPERTIES SKIP_REGULAR_EXPRESSION "fewer than two")

if(TARGET gl_context)
    scrim_test(pipeline-opengl SOURCES opengl.c LIBRARIES pipeline_harness gl_context)
    # Mesa does not free all that it allocates.
    set_tests_properties(pipeline-opengl PROPERTIES ENVIRONMENT "LIBGL_ALWAYS_SOFTWARE=1;ASAN_OPTIONS=detect_leaks=0")
endif()

scrim_test(pipeline-allocation SOURCES allocation.c LIBRARIES scrim_core)
target_link_libraries(test-pipeline-allocation PRIVATE failing_allocator)

# The guide's example, as it stands there.
set(guide ${PROJECT_SOURCE_DIR}/docs/api.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${guide})
file(READ ${guide} example)
string(REGEX REPLACE ".*```c\n([^`]*)```.*" "\\1" example "${example}")
file(CONFIGURE OUTPUT guide_example.c CONTENT "@example@" @ONLY)
add_executable(pipeline-guide ${CMAKE_CURRENT_BINARY_DIR}/guide_example.c)
target_link_libraries(pipeline-guide PRIVATE scrim_core)
add_test(NAME pipeline-guide COMMAND pipeline-guide)
set_tests_properties(pipeline-guide PROPERTIES PASS_REGULAR_EXPRESSION "^255 128 0")
