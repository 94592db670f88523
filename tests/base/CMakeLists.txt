scrim_test(base SOURCES containers.c LIBRARIES scrim_base)
