add_library(ir_interpreter STATIC interpret.c)
target_include_directories(ir_interpreter PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(ir_interpreter PUBLIC scrim_core)

scrim_test(preprocess SOURCES preprocess.c LIBRARIES scrim_core)
scrim_test(ir-random-code SOURCES random_code.c LIBRARIES ir_interpreter)
scrim_test(ir-evaluate SOURCES evaluate.c LIBRARIES scrim_core)
scrim_test(ir-random-programs SOURCES random_programs.c random_hlsl.c LIBRARIES ir_interpreter)
scrim_test(ir-passes SOURCES passes.c LIBRARIES ir_interpreter)

add_test(NAME shader-test-runner COMMAND shader-test ${CMAKE_CURRENT_SOURCE_DIR}/scripts)
set_tests_properties(shader-test-runner PROPERTIES
    PASS_REGULAR_EXPRESSION "probes +16 +5 .*must compile +8 +0 .*must be refused +7 +5 ")
