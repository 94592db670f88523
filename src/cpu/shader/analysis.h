/* What must be known of some IR before steps are chosen for it: which values differ between lanes, which constructs
 * need masks, which values can stay in the accumulator, and how long the others live.
 *
 * A position is an instruction's index. Output slots count as variables, numbered after the IR's own. */
#ifndef SCRIM_CPU_SHADER_ANALYSIS_H
#define SCRIM_CPU_SHADER_ANALYSIS_H

#include "backend/program.h"

/* The whole code, the body of a BLOCK or LOOP, or one branch of an IF. */
typedef struct scope {
    struct scope *parent;
    struct scope *masked; /* the nearest one that is divergent, itself included; failing that, the whole code */
    uint32_t opener;      /* the IF, BLOCK or LOOP */
    uint32_t start, end;  /* the instructions on either side */
    uint32_t loop_depth;
    bool is_loop;
    bool divergent; /* some of the lanes that reach it may be inactive within it */

    /* Kept by the compiler as it goes. */
    uint32_t mask;
    uint32_t jumps_to_end; /* a list, through the steps' targets */
    uint32_t first_step, first_work, round_counter;
    bool escaped; /* a break has taken lanes out of the masked scope around it too */
} scope;

typedef enum variability {
    SAME_IN_DRAW,
    SAME_IN_STRIP, /* among the active lanes */
    VARYING,
} variability;

/* The four results of a resource operation, or of neighbouring reads from a table. */
typedef struct result_group {
    ir_value leader;              /* the instruction that makes them all */
    uint32_t last_use[4];         /* 0: none */
    uint32_t registers[4];        /* set by the compiler */
    struct result_group *earlier; /* with the same index */
} result_group;

typedef struct value_facts {
    scope *scope; /* for ELSE and END, the one that they close */
    variability variability;
    bool live;
    bool deferred;            /* computed where its one user is, and handed over in the accumulator */
    uint32_t variable;        /* whose register it shares, having come from there or being bound for it; or IR_NONE */
    uint32_t previous_access; /* for a store: the last access to its variable, or IR_NONE */
    uint32_t user_count, last_use;
    uint32_t stretch; /* of code that values may be moved within */
    result_group *group;
    uint32_t component;
    uint32_t first_birth; /* a list of the variables that are born here */
} value_facts;

typedef struct variable_facts {
    scope *home; /* holds every access; NULL when there are none */
    ir_value first_access;
    uint32_t first_load, last_load;
    uint32_t store_count;
    uint32_t birth, death, next_birth;
    bool needs_zero; /* at its birth, which is otherwise its first store */
    bool varying;
    bool is_alias; /* an output that the compiler has found in another register */
} variable_facts;

typedef struct analysis {
    const ir_code *code;
    uint32_t length, variable_count;
    scope *whole;
    value_facts *values;
    variable_facts *variables;
    uint32_t first_discard; /* or IR_NONE */
} analysis;

analysis cpu_analyse(const ir_code *code, scrim_stage stage, arena *memory);

/* These two are the halves of cpu_analyse(). */
void cpu_find_divergence(analysis *facts);
void cpu_schedule(analysis *facts, arena *memory);

/* Whether a store must leave the inactive lanes as they are. */
bool cpu_store_needs_mask(const analysis *facts, ir_value store);

/* The last position at which something that exists from `birth` and is used at `position` must still be kept. */
uint32_t cpu_needed_until(const analysis *facts, uint32_t birth, uint32_t position);

static inline const ir_instruction *instruction_at(const analysis *facts, ir_value value) {
    return &facts->code->instructions.items[value];
}

static inline scope *scope_opened_by(const analysis *facts, ir_value opener) { return facts->values[opener + 1].scope; }

/* For a LOAD, STORE or OUTPUT. */
static inline uint32_t variable_of(const analysis *facts, const ir_instruction *instruction) {
    return instruction->a + (instruction->op == IR_OUTPUT ? facts->code->variable_count : 0);
}

/* A read of a constant buffer or of an array that never changes. */
static inline bool is_lookup(const analysis *facts, const ir_instruction *instruction) {
    return instruction->op == IR_UNIFORM ||
           (instruction->op == IR_LOAD_ELEMENT && facts->code->arrays.items[instruction->a].table);
}

#endif
