/* Seeded random pixel shaders, with divergent control flow, loops, arrays, functions, integers and floats.
 *
 * `main` reads SV_Position and the uniform `int4 u`, writes a uint4, and may discard. It always ends, reads nothing out
 * of range, and keeps its floats to small multiples of a half, so every correct compiler gives the same bits. */
#ifndef SCRIM_TESTS_IR_RANDOM_HLSL_H
#define SCRIM_TESTS_IR_RANDOM_HLSL_H

#include "base/arena.h"

const char *random_hlsl(uint64_t seed, arena *memory);

#endif
