target_sources(scrim_core PRIVATE condition.c diagnostics.c lexer.c macro.c preprocess.c source_map.c text.c)
