add_library(ir_interpreter STATIC interpret.c)
target_include_directories(ir_interpreter PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(ir_interpreter PUBLIC scrim_core)

scrim_test(preprocess SOURCES preprocess.c LIBRARIES scrim_core)
scrim_test(ir-random-code SOURCES random_code.c LIBRARIES ir_interpreter)
scrim_test(ir-evaluate SOURCES evaluate.c LIBRARIES scrim_core)
scrim_test(ir-random-programs SOURCES random_programs.c random_hlsl.c LIBRARIES ir_interpreter)
