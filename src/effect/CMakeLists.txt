target_sources(scrim_core PRIVATE assignments.c effect.c parameters.c pass_states.c passes.c samplers.c state_rows.c
                                  state_types.c stream_output.c techniques.c usage.c values.c)
