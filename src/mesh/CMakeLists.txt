target_sources(scrim_core PRIVATE draw.c frames.c inputs.c mesh.c phases.c primitives.c)
