/* The plainest reading of the IR, one invocation at a time, for tests to compare with. Link `ir_interpreter`.
 *
 *     ir_invocation run = {.inputs[0] = {float_bits(2)}, .buffers[0] = {words, COUNT_OF(words)}};
 *     assert_true(ir_interpret(&code, &run));
 *     ... run.outputs[0] ...
 *
 * With no neighbours, derivatives are zero and an input is the same wherever it is interpolated. */
#ifndef SCRIM_TESTS_IR_INTERPRET_H
#define SCRIM_TESTS_IR_INTERPRET_H

#include "ir/ir.h"

enum { IR_INTERPRET_SLOTS = 256, IR_INTERPRET_VERTICES = 6 };

typedef struct ir_invocation {
    /* Given. */
    uint32_t inputs[IR_INTERPRET_VERTICES][IR_INTERPRET_SLOTS]; /* by a geometry shader's vertex, then by slot */
    uint32_t system[IR_SV_COUNT];
    struct {
        const uint32_t *words;
        size_t count;
    } buffers[SCRIM_MAX_CONSTANT_BUFFERS];
    /* Each is optional. Without `resource`, every resource is unbound; its absent operands are zero. */
    void (*resource)(void *user, const ir_instruction *instruction, const uint32_t *operands, uint32_t results[4]);
    void (*emit)(void *user, uint32_t stream, const uint32_t *outputs);
    void (*cut)(void *user, uint32_t stream);
    void *user;

    /* Found. */
    uint32_t outputs[IR_INTERPRET_SLOTS];
    uint32_t emit_count;
    bool discarded;
} ir_invocation;

/* False when the loops go round more than SCRIM_MAX_LOOP_ITERATIONS times. */
bool ir_interpret(const ir_code *code, ir_invocation *invocation);

#endif
