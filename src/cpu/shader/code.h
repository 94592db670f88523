/* A shader as the executor runs it: a list of steps for an accumulator machine.
 *
 * A batch is run one strip at a time. A strip is eight vectors, and the accumulator holds one value for the whole strip
 * in eight of the processor's registers. A step is a small function that reads its operands from the accumulator, the
 * register file or a scalar, leaves its result in the accumulator, and jumps to the next step. So any chain of
 * operations runs without touching memory, and only values with several uses are stored.
 *
 * What is the same in every lane is a scalar. Those that depend on nothing but constants are computed by `prepare`, and
 * the others, such as loop counters, as the strip runs. */
#ifndef SCRIM_CPU_SHADER_CODE_H
#define SCRIM_CPU_SHADER_CODE_H

#include "cpu/shader/shader.h"

enum { STRIP_VECTORS = 8 };

/* The operations that steps have besides the IR's own. Registers are named by byte offset, and jumps keep their target
 * in `a`, counted from the first step. */
typedef enum step_op {
    STEP_MOVE = IR_OP_COUNT,
    STEP_AND_NOT,     /* x & ~y */
    STEP_FNMAD,       /* z - x * y */
    STEP_FMSUB,       /* x * y - z */
    STEP_FMIN_NUMBER, /* the second operand is not NaN */
    STEP_FMAX_NUMBER,
    STEP_LIVE_LANES,  /* the mask of the batch's lanes */
    STEP_SCALARS,     /* runs b scalar steps from a */
    STEP_LOOK_UP,     /* a: lookup_site, at each lane's index */
    STEP_CLEAR_ARRAY, /* a: array */
    STEP_TEXTURE,     /* a: texture_site */
    STEP_JUMP,
    STEP_JUMP_IF,
    STEP_JUMP_UNLESS,
    STEP_JUMP_IF_NONE,
    /* These narrow the mask in their third operand to the lanes whose result is not `b`, and jump if none is left. */
    STEP_NARROW_MOVE,
    STEP_NARROW_FLT,
    STEP_NARROW_FGE,
    STEP_NARROW_ILT,
    STEP_NARROW_IGE,
    STEP_REPEAT, /* jumps back; b: the work of one round */
    STEP_STOP,
    STEP_OP_COUNT,
} step_op;

/* Where an operand comes from: None, the Accumulator, a Register, a Uniform scalar, or the Same as the first. */
typedef enum operand_source { FROM_N, FROM_A, FROM_R, FROM_U, FROM_S } operand_source;

/* The true type of a step's function depends on the instruction set. */
typedef void step_function(void);

typedef struct step {
    step_function *run;
    uint32_t operands[3];
    uint32_t result; /* for a function that also stores the accumulator */
    uint32_t a, b;
} step;

/* One way to do an operation. An operation's forms stand together in their table. */
typedef struct step_form {
    uint8_t op, sources[3];
    step_function *run, *run_and_store; /* the second may be NULL */
} step_form;

typedef struct step_set {
    const step_form *forms;
    size_t form_count;
    uint32_t strip_lanes;
} step_set;

/* An arithmetic operation or STEP_MOVE on scalars, or STEP_LOOK_UP with the index, the table and the first word. */
typedef struct scalar_step {
    uint32_t op, result, operands[3];
} scalar_step;

typedef struct scalar_load {
    uint32_t result, buffer, word;
} scalar_load;

/* Words that can be indexed: one of the IR's tables or, without `words`, a constant buffer. */
typedef struct word_table {
    const uint32_t *words;
    uint32_t buffer, length;
} word_table;

/* Four neighbouring words of a table. Here and below, results that nothing reads are NO_REGISTER. */
typedef struct lookup_site {
    uint32_t table, first_word, results[4];
} lookup_site;

typedef struct texture_site {
    ir_op op;
    scrim_resource_kind kind;
    uint32_t resource, sampler;
    uint32_t present, uniform; /* bit n: ir_texture_operand n is given, and is a scalar */
    uint32_t operands[IR_TEXTURE_OPERAND_COUNT];
    uint32_t results[4];
    uint32_t mask; /* the active lanes; NO_REGISTER outside divergent code */
} texture_site;

typedef struct register_array {
    uint32_t first, length;
} register_array;

/* What IR_EMIT copies. A vertex is its flags and then each of the sources, a whole batch's register apart. */
typedef struct vertex_emitter {
    const uint32_t *sources;
    uint32_t source_count, max_vertices;
    uint32_t open_strips; /* bit n: stream n has had a vertex since its last cut */
} vertex_emitter;

/* The uniforms are the stage's constant buffers, views and samplers, as pointers, and then the scalars. */
typedef struct cpu_shader_code {
    uint32_t buffer_count, view_count, sampler_count;
    ARRAY(uint32_t) scalars; /* as they start: the constants, and zeros */
    ARRAY(scalar_load) loads;
    ARRAY(scalar_step) prepared_steps, strip_steps;
    size_t scalar_copy; /* where the file has room for scalars that strips change, in words */

    ARRAY(step) steps;
    ARRAY(word_table) tables; /* the constant buffers, then the IR's arrays */
    ARRAY(lookup_site) lookups;
    ARRAY(texture_site) textures;
    register_array *arrays;
    vertex_emitter emitter;
} cpu_shader_code;

const cpu_shader *cpu_shader_compile(const step_set *set, const linked_program *program, scrim_stage stage,
                                     arena *memory, scrim_error *error);

#endif
