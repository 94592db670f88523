scrim_test(mesh SOURCES mesh.c LIBRARIES scrim_core)
scrim_test(mesh-allocation SOURCES allocation.c LIBRARIES scrim_core)
target_link_options(test-mesh-allocation PRIVATE
                    LINKER:--wrap=malloc,--wrap=calloc,--wrap=aligned_alloc,--wrap=realloc,--wrap=reallocarray)
