/* The one intermediate form of a shader, between the HLSL front end and both back ends.
 *
 * Code is a flat list of scalar instructions with every function inlined. A value is the index of the instruction
 * that makes it, and is visible until the ELSE or END of the construct that it stands in. What must outlive a
 * construct, or go round a loop, passes through a variable, so there are no phi nodes: the batch executor masks only
 * stores, and SPIR-V gets plain local variables. Variables and arrays start as zero.
 *
 * Input and output slots are scalars. From the front end, a slot is 4 * signature element + component, system values
 * included. Linking (backend/program.h) renumbers them, and turns system inputs into IR_SYSTEM. */
#ifndef SCRIM_IR_IR_H
#define SCRIM_IR_IR_H

#include <scrim/shader.h>

#include "base/array.h"
#include "ir/ops.h"

typedef uint32_t ir_value;
#define IR_NONE UINT32_MAX

typedef enum ir_op {
#define X(name, ...) IR_##name,
    IR_OPS(X)
#undef X
        IR_OP_COUNT
} ir_op;

typedef enum ir_type { IR_TYPE_N, IR_TYPE_A, IR_TYPE_F, IR_TYPE_I, IR_TYPE_U, IR_TYPE_B } ir_type;

enum ir_op_flag {
    IR_COMMUTES = 1, /* in its first two operands */
    IR_USES_QUAD = 2,
    IR_READS_STATE = 4,
    IR_HAS_EFFECT = 8,
    IR_APPROXIMATE = 16, /* a back end's last bits may differ from ir_evaluate's */
};

typedef struct ir_op_info {
    const char *name;
    uint8_t operand_count;
    ir_type operand_type, result_type;
    uint8_t flags;
} ir_op_info;

extern const ir_op_info IR_OP_INFO[IR_OP_COUNT];

typedef enum ir_texture_operand {
    IR_TEXTURE_U,
    IR_TEXTURE_V,
    IR_TEXTURE_W, /* of a volume or a cube */
    IR_TEXTURE_LAYER,
    IR_TEXTURE_LOD,
    IR_TEXTURE_COMPARE, /* makes a sample or a gather a comparison with this reference */
    IR_TEXTURE_MIN_LOD,
    IR_TEXTURE_OFFSET,                      /* three integers, in texels */
    IR_TEXTURE_DDX = IR_TEXTURE_OFFSET + 3, /* three floats each */
    IR_TEXTURE_DDY = IR_TEXTURE_DDX + 3,
    IR_TEXTURE_OPERAND_COUNT = IR_TEXTURE_DDY + 3,
} ir_texture_operand;

typedef enum ir_system_value {
    IR_SV_VERTEX_ID, /* without the draw's base or first vertex */
    IR_SV_INSTANCE_ID,
    IR_SV_PRIMITIVE_ID,
    IR_SV_GS_INSTANCE_ID,
    IR_SV_POSITION_X, /* the pixel's centre, or the sample's place when shading per sample */
    IR_SV_POSITION_Y,
    IR_SV_POSITION_Z,
    IR_SV_POSITION_W, /* clip-space w, not its reciprocal */
    IR_SV_IS_FRONT_FACE,
    IR_SV_SAMPLE_INDEX,
    IR_SV_COVERAGE,
    IR_SV_LAYER,
    IR_SV_VIEWPORT,
    IR_SV_POINT_U, /* 0 to 1 across a point sprite */
    IR_SV_POINT_V,
    IR_SV_SAMPLE_COUNT, /* of the targets; the front end reads it, and linking replaces it */
    IR_SV_COUNT,
} ir_system_value;

typedef enum ir_loop_hint { IR_LOOP_ANY, IR_LOOP_UNROLL, IR_LOOP_KEEP } ir_loop_hint;

typedef struct ir_instruction {
    ir_op op;
    uint32_t first_operand; /* in ir_code.operands */
    uint32_t a, b;          /* immediates; see ops.h */
} ir_instruction;

typedef struct ir_array {
    uint32_t length;
    const uint32_t *table; /* when set, the array is never stored to and holds these words */
} ir_array;

/* Lives in an arena. */
typedef struct ir_code {
    ARRAY(ir_instruction) instructions;
    ARRAY(ir_value) operands;
    ARRAY(ir_array) arrays;
    uint32_t variable_count;
    bool precise; /* forbids passes to change any float's bits */
    /* Set by ir_optimize, and inherited by copies: how floats round is decided. Later passes change no finite result,
     * so a position is the same whichever other outputs linking removes. */
    bool settled;
    /* Lets rounding depend on how often a value is used. For pixel shaders, which need not agree with each other. */
    bool opportune;
} ir_code;

static inline const ir_value *ir_operands(const ir_code *code, ir_value value) {
    return code->operands.items + code->instructions.items[value].first_operand;
}

static inline bool ir_is_constant(const ir_code *code, ir_value value, uint32_t *bits) {
    if (value == IR_NONE || code->instructions.items[value].op != IR_CONSTANT)
        return false;
    *bits = code->instructions.items[value].a;
    return true;
}

static inline bool ir_reads_input(ir_op op) { return op == IR_INPUT || op == IR_INPUT_AT || op == IR_INPUT_CENTROID; }

static inline bool ir_is_arithmetic(ir_op op) { return op <= IR_SELECT; }
static inline bool ir_is_derivative(ir_op op) { return op >= IR_DDX_COARSE && op <= IR_DDY_FINE; }
static inline bool ir_is_resource_op(ir_op op) { return op >= IR_SAMPLE && op <= IR_QUERY_SIZE; }
static inline bool ir_is_control(ir_op op) { return op >= IR_IF; }
static inline bool ir_opens_construct(ir_op op) { return op == IR_IF || op == IR_BLOCK || op == IR_LOOP; }

/* The result of one of IR_ARITHMETIC_OPS, whatever the caller's floating-point mode. */
uint32_t ir_evaluate(ir_op op, const uint32_t operands[3]);

/* The calls below allocate from arenas that have `on_failure` set. */

ir_code ir_copy(const ir_code *code, arena *memory);

/* Runs the passes, and leaves the result in `memory`. The code that was there is not touched. */
void ir_optimize(ir_code *code, arena *memory);

/* Only the pass that drops what no output, discard or emit depends on. */
void ir_remove_dead_code(ir_code *code, arena *memory);

/* NULL when the code is well formed, or else what is wrong. */
const char *ir_validate(const ir_code *code, arena *memory);

const char *ir_print(const ir_code *code, arena *memory);

#endif
