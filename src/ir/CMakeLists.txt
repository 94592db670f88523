target_sources(scrim_core PRIVATE
    algebra.c builder.c copier.c evaluate.c ir.c optimize.c print.c structure.c validate.c variables.c
    passes/arrays.c passes/contract.c passes/dead_code.c passes/dead_stores.c passes/exits.c passes/factor.c
    passes/flatten.c passes/hoist.c passes/outputs.c passes/passes.c passes/unroll.c)
add_subdirectory(../hlsl/source hlsl-source)
