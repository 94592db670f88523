target_sources(scrim_core PRIVATE description.c emitter.c)
scrim_embed(scrim_core ${PROJECT_SOURCE_DIR}/shaders/particles.hlsl particles_hlsl)
