scrim_test(base SOURCES containers.c LIBRARIES scrim_base)
scrim_test(base-text SOURCES text.c LIBRARIES scrim_base)
