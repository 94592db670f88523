/* The order of the passes. Each works in a scratch arena that is freed after it, so memory stays a small multiple of
 * the code however many rounds run. */
#include "ir/passes/passes.h"

enum { MOST_ROUNDS = 6 };

typedef struct optimizer {
    ir_code code;
    arena held[2]; /* `current` holds the code between passes, and the other is empty */
    bool current;
    arena scratch;
    jmp_buf on_failure;
} optimizer;

static bool run(optimizer *o, ir_pass *pass) {
    const bool changed = pass(&o->code, &o->scratch);
    if (changed) {
        ir_remove_dead_code(&o->code, &o->scratch);
        if (ir_remove_dead_stores(&o->code, &o->scratch))
            ir_remove_dead_code(&o->code, &o->scratch);
        /* The code may still point into either arena, so it is copied to a third. */
        o->code = ir_copy(&o->code, &o->held[!o->current]);
        arena_free(&o->held[o->current]);
        o->current = !o->current;
    }
    arena_free(&o->scratch);
    return changed;
}

static void run_passes(optimizer *o) {
    run(o, ir_simplify);
    bool changed = true;
    for (int round = 0; changed && round < MOST_ROUNDS; round++) {
        changed = run(o, ir_structure_exits);
        changed |= run(o, ir_split_arrays);
        changed |= run(o, ir_flatten_ifs);
        changed |= run(o, ir_unroll_loops);
    }
    run(o, ir_contract_floats);
    run(o, ir_factor_sums);
    o->code.settled = true;
    run(o, ir_hoist_invariants);
    run(o, ir_remove_repeated_outputs);
}

/* A failed allocation comes back here first, so that the optimizer's own arenas are freed. */
static bool try_passes(optimizer *o, ir_code *code, arena *memory) {
    o->held[0].on_failure = o->held[1].on_failure = o->scratch.on_failure = memory->on_failure = &o->on_failure;
    if (setjmp(o->on_failure))
        return false;
    run_passes(o);
    *code = ir_copy(&o->code, memory);
    return true;
}

void ir_optimize(ir_code *code, arena *memory) {
    jmp_buf *callers = memory->on_failure;
    optimizer o = {.code = *code};
    const bool finished = try_passes(&o, code, memory);
    memory->on_failure = callers;
    arena_free(&o.held[0]);
    arena_free(&o.held[1]);
    arena_free(&o.scratch);
    if (!finished)
        longjmp(*callers, ARENA_OUT_OF_MEMORY);
}
