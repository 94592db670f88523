target_sources(scrim_core PRIVATE analysis.c assembler.c compile.c control.c divergence.c expression.c layout.c
                                  schedule.c view.c)
target_sources(cpu_kernels INTERFACE compose.c executor.c fetch.c filter_general.c filter_plane.c filter_rgba8.c
                                     footprint.c sampler.c steps.c transfers.c)

# Zen processors tell one indirect jump from another by the low bits of the addresses that led to it. With every step's
# function aligned alike they mispredict most of them, and a step takes three times as long.
set_source_files_properties(steps.c DIRECTORY .. PROPERTIES COMPILE_OPTIONS -falign-functions=1)
