target_sources(scrim_core PRIVATE
    algebra.c builder.c copier.c evaluate.c ir.c optimize.c print.c structure.c validate.c variables.c
    passes/dead_code.c)
add_subdirectory(../hlsl/source hlsl-source)
