scrim_test(effect-reflection SOURCES reflection.c LIBRARIES scrim_core)
scrim_test(effect-passes SOURCES passes.c LIBRARIES scrim_core)
