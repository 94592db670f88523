/* The passes. Each may alter `code` in place or replace it with code in `memory`, takes time linear in its size (times
 * the depth of its loops), and returns whether it changed anything. What a pass leaves dead is removed after it. */
#ifndef SCRIM_IR_PASSES_PASSES_H
#define SCRIM_IR_PASSES_PASSES_H

#include "ir/copier.h"
#include "ir/term.h"

typedef bool ir_pass(ir_code *code, arena *memory);

/* A plain copy through the builder: folds, numbers values, forwards stores and drops what cannot run. */
ir_pass ir_simplify;

ir_pass ir_remove_dead_stores;
ir_pass ir_structure_exits;
ir_pass ir_flatten_ifs;
ir_pass ir_unroll_loops;
ir_pass ir_split_arrays;
ir_pass ir_hoist_invariants;
ir_pass ir_contract_floats;
ir_pass ir_factor_sums;
ir_pass ir_remove_repeated_outputs;

/* ---- What the passes share ---- */

/* `code` as `visit` copies it. */
ir_code ir_rebuild(const ir_code *code, arena *memory, ir_visitor *visit, void *user);

bool ir_contains(const ir_code *code, uint32_t begin, uint32_t end, ir_op op);

const uint32_t *ir_count_uses(const ir_code *code, arena *memory);

/* Which values are the same for a whole draw, and so cost a back end next to nothing. Follows code that grows. */
typedef struct ir_uniformity {
    const ir_code *code;
    arena *memory;
    ARRAY(bool) known;
} ir_uniformity;

bool ir_is_uniform(ir_uniformity *uniformity, ir_value value);

static inline bool ir_closes_branch(ir_op op) { return op == IR_ELSE || op == IR_END; }

#endif
