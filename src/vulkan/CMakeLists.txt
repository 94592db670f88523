# Only the headers are needed to build; the loader is opened at run time.
find_path(VULKAN_HEADERS vulkan/vulkan_core.h REQUIRED)
find_path(SPIRV_HEADERS spirv/unified1/spirv.h REQUIRED)
target_include_directories(scrim_core SYSTEM PRIVATE ${VULKAN_HEADERS} ${SPIRV_HEADERS})

target_sources(scrim_core PRIVATE
    adapter.c backend.c bindings.c blend_lists.c buffer.c commands.c draw.c loader.c memory.c pass.c program.c
    sorted.c texture.c transfer.c
    spirv/arithmetic.c spirv/function.c spirv/layout.c spirv/lists.c spirv/module.c spirv/pixel.c spirv/resources.c
    spirv/stage.c spirv/vertex.c)
scrim_embed(scrim_core blend_lists.hlsl VULKAN_BLEND_LISTS_HLSL)
