target_sources(scrim_core PRIVATE check.c draw.c inputs.c mesh.c normals.c phases.c primitives.c)
