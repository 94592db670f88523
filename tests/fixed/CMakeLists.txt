scrim_test(fixed-lighting SOURCES lighting.c LIBRARIES scrim_core)
scrim_test(fixed-stages SOURCES stages.c LIBRARIES scrim_core)
