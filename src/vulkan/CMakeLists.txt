# Only the headers are needed to build; the loader is opened at run time.
find_path(VULKAN_HEADERS vulkan/vulkan_core.h REQUIRED)
find_path(SPIRV_HEADERS spirv/unified1/spirv.h REQUIRED)
target_include_directories(scrim_core SYSTEM PRIVATE ${VULKAN_HEADERS} ${SPIRV_HEADERS})

target_sources(scrim_core PRIVATE
    adapter.c backend.c bindings.c blend_lists.c buffer.c commands.c draw.c loader.c memory.c merger.c pass.c
    pipeline.c program.c sorted.c texture.c transfer.c
    compute/journal.c compute/kernels.c compute/runs.c compute/suits.c
    spirv/arithmetic.c spirv/callee.c spirv/function.c spirv/layout.c spirv/lists.c spirv/module.c spirv/pixel.c
    spirv/resources.c spirv/setup_kernel.c spirv/stage.c spirv/tile_kernel.c spirv/vertex.c)
scrim_embed(scrim_core merger.hlsl VULKAN_MERGER_HLSL)
