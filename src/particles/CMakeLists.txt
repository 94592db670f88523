target_sources(scrim_core PRIVATE bounds.c description.c emitter.c runs.c)
scrim_embed(scrim_core ${PROJECT_SOURCE_DIR}/shaders/particles.hlsl particles_hlsl)
