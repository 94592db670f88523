scrim_test(math SOURCES math.c LIBRARIES scrim_core)
