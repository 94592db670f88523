add_subdirectory(shader)
scrim_test(cpu-sprites SOURCES sprites.c LIBRARIES pipeline_harness)
