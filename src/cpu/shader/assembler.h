/* Appends steps: picks the cheapest form of each operation, remembers what the accumulator holds, and hands out
 * registers and scalars. */
#ifndef SCRIM_CPU_SHADER_ASSEMBLER_H
#define SCRIM_CPU_SHADER_ASSEMBLER_H

#include "cpu/shader/code.h"

/* Where a value is: FROM_A, FROM_R with a byte offset, or FROM_U with a scalar's index. */
typedef struct place {
    operand_source source;
    uint32_t at;
} place;

#define ACCUMULATOR ((place){FROM_A})
#define NOWHERE ((place){FROM_N})
static inline place in_register(uint32_t offset) { return (place){FROM_R, offset}; }
static inline place in_scalar(uint32_t index) { return (place){FROM_U, index}; }

typedef struct assembler {
    const step_set *set;
    cpu_shader_code *code;
    arena *memory, *scratch;
    const step_form *first_form[STEP_OP_COUNT];

    size_t file_bytes, register_count;
    uint32_t position;  /* in the IR */
    uint32_t *expiring; /* by position, a list of the leases that end there, counted from 1 */
    ARRAY(struct lease) leases;
    ARRAY(uint32_t) free_registers;

    uint32_t mirrored;      /* a register that equals the accumulator, or NO_REGISTER */
    step_function *storing; /* the last step's function if it were to store too, or NULL */
    size_t last_pause;
    uint32_t work; /* so far, in the time of a simple step */
} assembler;

assembler assembler_create(const step_set *set, cpu_shader_code *code, size_t positions, arena *memory, arena *scratch);

/* Neighbouring registers for the whole run. Those of a whole batch must be reserved before any others, since the others
 * are a strip long and slide along with the strip. */
uint32_t assembler_reserve_batch(assembler *out, size_t count);
uint32_t assembler_reserve(assembler *out, size_t count);

/* A register that is free again once the compiler has passed `last_position`. */
uint32_t assembler_lease(assembler *out, uint32_t last_position);
void assembler_end_position(assembler *out);

place assembler_scalar(assembler *out, uint32_t initial_bits);

/* The step's result, if it has one, is in the accumulator. The pointer serves until the next step is added. */
step *assembler_emit(assembler *out, uint32_t op, place x, place y, place z);
void assembler_copy(assembler *out, uint32_t to_register, place from);
/* The register, unless the value had one already, lasts to the end of this position. */
place assembler_to_register(assembler *out, place value);

/* For a step that changes registers or spoils the accumulator, and for the target of a jump. */
void assembler_forget(assembler *out);

/* Adds a jump to a list, which starts as IR_NONE. Landing makes all in a list go to the next step. */
void assembler_jump(assembler *out, step_op op, place condition, uint32_t *list);
/* A jump that first narrows a mask, to the lanes in which a test comes out as `stays`. */
void assembler_narrow(assembler *out, step_op op, const place operands[2], bool stays, uint32_t mask, uint32_t *list);
void assembler_land(assembler *out, uint32_t *list);

#endif
