/* Builds a shader from IR and runs it on one instruction set's executor. */
#ifndef SCRIM_TESTS_CPU_SHADER_RIG_H
#define SCRIM_TESTS_CPU_SHADER_RIG_H

#include "cpu/shader/shader.h"
#include "ir/builder.h"
#include "test.h"
#include "texel_kernels.h"

typedef struct instruction_set {
    const char *name;
    const cpu_executor *executor;
    const texel_kernels *texels;
    bool has_fma; /* and so gives the same bits as the others that have */
} instruction_set;

/* Those that were built and that this processor has. The first follows NULL. */
const instruction_set *next_instruction_set(const instruction_set *set);
/* NOLINTBEGIN(bugprone-macro-parentheses): `set` is declared */
#define FOR_EACH_SET(set) \
    for (const instruction_set *set = next_instruction_set(NULL); set; set = next_instruction_set(set))
/* NOLINTEND(bugprone-macro-parentheses) */

enum { RIG_CONSTANTS = 32, RIG_SLOTS = 16 };

typedef struct rig {
    arena memory;
    scrim_stage stage;
    linked_program program;
    ir_code *code;
    ir_builder *builder; /* that does not simplify */

    /* One each of constant buffer, resource and sampler. */
    uint32_t constants[RIG_CONSTANTS];
    program_resource resource;
    const cpu_view *view;
    scrim_sampler_desc sampler;
    cpu_interpolator *interpolate;

    uint32_t inputs[RIG_SLOTS][BATCH_LANES];
    const cpu_shader *shader;
    uint32_t *registers;
    scrim_error error;
} rig;

rig *rig_create(scrim_stage stage);
void rig_destroy(rig *r);

/* False, with `error` set, past a limit. */
bool rig_compile(rig *r, const instruction_set *set);
/* Runs these lanes of `inputs`, as the first of a batch that is otherwise junk. False for an endless loop. */
bool rig_run(rig *r, const instruction_set *set, uint32_t first_lane, uint32_t lanes);
/* Zeros for a slot that is never written. */
const uint32_t *rig_output(const rig *r, uint32_t slot);

static inline ir_value rig_input(rig *r, uint32_t slot) { return ir_op0(r->builder, IR_INPUT, slot); }
static inline ir_value rig_uniform(rig *r, uint32_t word) {
    return ir_emit(r->builder, IR_UNIFORM, (ir_value[]){ir_uint(r->builder, 0)}, 0, word);
}
/* For the instructions with one operand and one immediate: STORE, OUTPUT, BREAK and EXTRACT. */
static inline ir_value rig_emit(rig *r, ir_op op, uint32_t a, ir_value operand) {
    return ir_emit(r->builder, op, &operand, a, 0);
}

#endif
