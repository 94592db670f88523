scrim_test(particles SOURCES particles.c LIBRARIES scrim_core)
