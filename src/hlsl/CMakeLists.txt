target_sources(scrim_core PRIVATE
    bind.c compile.c effect.c formula.c profile.c shader.c type.c uniforms.c
    lower/access.c lower/arithmetic.c lower/entry.c lower/expression.c lower/intrinsics.c lower/lower.c lower/methods.c
    lower/noise.c lower/place.c lower/statement.c
    parse/calls.c parse/check.c parse/declarations.c parse/effects.c parse/expressions.c parse/functions.c
    parse/names.c parse/statements.c parse/tokens.c parse/types.c)
