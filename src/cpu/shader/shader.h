/* The batch executor: runs one shader stage over up to BATCH_LANES vertices, primitives or pixels at a time.
 *
 * A batch lives in a register file, in which a register is BATCH_LANES words. The caller fills the input registers,
 * runs the shader and reads the output registers. Four consecutive lanes of a pixel batch are a quad: top left, top
 * right, bottom left, bottom right. Work that is the same for the whole draw is done once, by `prepare`. */
#ifndef SCRIM_CPU_SHADER_SHADER_H
#define SCRIM_CPU_SHADER_SHADER_H

#include "backend/backend.h"

enum { BATCH_LANES = 128 };

/* A register's place in the file, in words. */
typedef uint32_t cpu_register;
#define NO_REGISTER UINT32_MAX

/* Texels in plain memory: tightly packed rows, then samples, then layers or slices. At least 64 readable bytes follow.
 * D16 and D24S8 keep their own bits. A view's mips lie in one allocation, the largest first. */
typedef struct cpu_mip {
    const uint8_t *texels;
    uint32_t width, height, layers;
} cpu_mip;

/* What a shader sees of a texture or a buffer. A buffer is one mip whose width is its size in bytes. */
typedef struct cpu_view cpu_view;
typedef struct cpu_view_desc {
    scrim_format format; /* UNKNOWN for a raw buffer */
    uint32_t samples, mip_count;
    cpu_mip mips[SCRIM_MAX_MIPS];
    /* The texels have never been drawn to, so a copy that is quicker to filter is likely to repay its making. */
    bool stable;
} cpu_view_desc;

/* The texels must not change during a view's life. Returns NULL when memory runs out. */
cpu_view *cpu_view_create(const cpu_view_desc *desc);
void cpu_view_destroy(cpu_view *view);

/* All that these point to stays valid until the draw is done. */
typedef struct cpu_bindings {
    const uint32_t *const *constants;
    const cpu_view *const *views; /* NULL entries are unbound */
    const scrim_sampler_desc *const *samplers;
} cpu_bindings;

/* A pixel shader's IR_INPUT_AT and IR_INPUT_CENTROID call back for their values. NULL offsets ask for the centroid. */
typedef void cpu_interpolator(void *user, uint32_t varying, const float *offset_x, const float *offset_y,
                              float *result);

typedef struct cpu_batch {
    uint32_t *registers;  /* cpu_shader.register_words of them, aligned to 64; nothing is kept between runs */
    const void *uniforms; /* from `prepare` */
    /* At least 1. Lanes from here to the end of the last vector hold arbitrary bits, and never keep a loop going. */
    uint32_t lanes;
    cpu_interpolator *interpolate;
    void *user;
} cpu_batch;

/* In cpu_shader.vertex_flags. */
enum { EMITTED_STREAM_MASK = 3, EMITTED_STARTS_STRIP = 4 };

/* Each register is NO_REGISTER unless the code reads or writes that value. Outputs may share a register with each other
 * or with an input, and the caller does not write to them. */
typedef struct cpu_shader {
    size_t register_words;
    size_t uniform_bytes;

    /* By slot; a geometry shader's by vertex * input_count + slot. */
    const cpu_register *inputs;
    uint32_t input_count;
    cpu_register system_values[IR_SV_COUNT];

    /* By vertex_slot or pixel_slot. For a geometry shader these are each lane's first vertex, and its vertex n is
     * n * vertex_stride words further on. */
    cpu_register outputs[VERTEX_SLOT_COUNT];
    uint32_t vertex_stride;
    cpu_register vertex_flags; /* one per vertex, like the outputs; a stream's first vertex starts a strip too */
    cpu_register vertex_count; /* how many vertices each lane emitted */

    cpu_register discarded; /* all ones in the lanes that were */

    const struct cpu_shader_code *code;
} cpu_shader;

/* The executor as compiled for one instruction set. Its calls expect round-to-nearest, with denormals flushed. */
typedef struct cpu_executor {
    /* Allocates the shader from `memory`, which has `on_failure` set. NULL, with an error, past a limit. */
    const cpu_shader *(*compile)(const linked_program *program, scrim_stage stage, arena *memory, scrim_error *error);
    /* Fills `uniforms`: cpu_shader.uniform_bytes, aligned to 16. Any thread may then run batches from them. */
    void (*prepare)(const cpu_shader *shader, const cpu_bindings *bindings, void *uniforms);
    /* False when the loops went round more than SCRIM_MAX_LOOP_ITERATIONS times, or fewer if they are very long. */
    bool (*run)(const cpu_shader *shader, const cpu_batch *batch);
} cpu_executor;

#endif
