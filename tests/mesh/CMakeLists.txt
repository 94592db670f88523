scrim_test(mesh SOURCES mesh.c LIBRARIES scrim_core)
