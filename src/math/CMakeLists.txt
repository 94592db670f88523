target_sources(scrim_core PRIVATE math.c)
