scrim_test(mesh SOURCES mesh.c LIBRARIES scrim_core)
scrim_test(mesh-allocation SOURCES allocation.c LIBRARIES scrim_core)
target_link_libraries(test-mesh-allocation PRIVATE failing_allocator)
