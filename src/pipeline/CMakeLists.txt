target_sources(scrim_core PRIVATE
    bind.c buffer.c device.c draw.c format.c layout.c program_cache.c resolve_bindings.c resolve_output.c sampler.c
    state.c state_block.c targets.c texture.c transfer.c
    link/bindings.c link/inputs.c link/legacy.c link/link.c link/outputs.c link/signature.c link/stream_output.c)
