target_sources(scrim_core PRIVATE builtin.c fixed.c pixel.c vertex.c)
scrim_embed(scrim_core ${PROJECT_SOURCE_DIR}/shaders/fixed_vertex.hlsl fixed_vertex_hlsl)
scrim_embed(scrim_core ${PROJECT_SOURCE_DIR}/shaders/fixed_pixel.hlsl fixed_pixel_hlsl)
