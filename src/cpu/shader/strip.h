/* The state of a running strip, and the operations that work from register to register. */
#ifndef SCRIM_CPU_SHADER_STRIP_H
#define SCRIM_CPU_SHADER_STRIP_H

#include "cpu/shader/code.h"
#include "cpu/simd/simd.h"

enum { STRIP_LANES = STRIP_VECTORS * LANES };

typedef struct strip {
    const cpu_shader *shader;
    const cpu_shader_code *code;
    const cpu_batch *batch;
    cpu_bindings bindings;
    uint32_t *scalars; /* written only when they are the strip's own copy */
    char *file;        /* moved on to the strip's first lane */
    uint32_t first_lane, lanes, vector_count;
    uint32_t rounds; /* of loops */
    uint64_t work;
    bool endless;
    vint *handed_back; /* a strip of room, for a result on its way to the accumulator */
} strip;

INLINE vint *strip_register(const strip *s, uint32_t offset) { return (vint *)(s->file + offset); }

/* steps.c */
extern const step_set KERNEL(cpu_steps);
void KERNEL(cpu_run_steps)(strip *s);

/* executor.c */
void KERNEL(cpu_run_scalars)(strip *s, const scalar_step *steps, size_t count);

/* transfers.c */
void KERNEL(cpu_look_up)(strip *s, const step *at);
void KERNEL(cpu_clear_array)(strip *s, const step *at);
void KERNEL(cpu_load_elements)(strip *s, const step *at, vint *results);
void KERNEL(cpu_store_elements)(strip *s, const step *at);
void KERNEL(cpu_emit)(strip *s, const step *at);
void KERNEL(cpu_interpolate_at)(strip *s, const step *at, vint *results);
void KERNEL(cpu_interpolate_centroid)(strip *s, const step *at, vint *results);

/* sampler.c */
void KERNEL(cpu_texture)(strip *s, const step *at);

INLINE const uint32_t *table_words(const strip *s, const word_table *table) {
    return table->words ? table->words : s->bindings.constants[table->buffer];
}

#endif
