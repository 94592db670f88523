/* noise(): Perlin's gradient noise, in one to four dimensions. It is 0 at whole coordinates, smooth between them and
 * within -1 to 1. Direct3D does not publish its gradients, so these come from an integer hash of the lattice point. */
#include "hlsl/lower/builtins.h"

enum { MOST_AXES = 4 };

static ir_value by_constant(ir_builder *ir, ir_op op, ir_value x, uint32_t constant) {
    return ir_op2(ir, op, x, ir_uint(ir, constant));
}

static ir_value scramble(ir_builder *ir, ir_value x) {
    for (int round = 0; round < 2; round++) {
        x = by_constant(ir, IR_IMUL, x, 0x9e3779b1);
        x = ir_op2(ir, IR_XOR, x, by_constant(ir, IR_USHR, x, 15));
    }
    return x;
}

/* One axis of the cell around the point, at its lower and its upper side. */
typedef struct cell_axis {
    ir_value keys[2], offsets[2];
    ir_value weight;
} cell_axis;

static cell_axis measure_axis(ir_builder *ir, ir_value x, uint32_t axis) {
    static const uint32_t STRIDES[MOST_AXES] = {0x8da6b343, 0xd8163841, 0xcb1ab31f, 0x6c8e9cf5};
    const ir_value whole = ir_op1(ir, IR_FLOOR, x), t = ir_op2(ir, IR_FSUB, x, whole);
    const ir_value key =
        by_constant(ir, IR_IMUL, by_constant(ir, IR_IADD, ir_op1(ir, IR_F_TO_I, whole), 1), STRIDES[axis]);
    /* 6t^5 - 15t^4 + 10t^3 */
    ir_value weight =
        ir_op3(ir, IR_FMAD, ir_op3(ir, IR_FMAD, t, ir_float(ir, 6), ir_float(ir, -15)), t, ir_float(ir, 10));
    for (int i = 0; i < 3; i++)
        weight = ir_op2(ir, IR_FMUL, weight, t);
    return (cell_axis){
        {key, by_constant(ir, IR_IADD, key, STRIDES[axis])}, {t, ir_op2(ir, IR_FSUB, t, ir_float(ir, 1))}, weight};
}

/* Each byte of the hash is one component of the gradient, from -1 to 1. */
static ir_value corner_value(ir_builder *ir, const cell_axis *axes, uint32_t count, uint32_t corner) {
    ir_value key = ir_uint(ir, 0), sum = ir_float(ir, 0);
    for (uint32_t i = 0; i < count; i++)
        key = ir_op2(ir, IR_IADD, key, axes[i].keys[corner >> i & 1]);
    const ir_value hash = scramble(ir, key);
    for (uint32_t i = 0; i < count; i++) {
        const ir_value byte =
            ir_op1(ir, IR_I_TO_F, by_constant(ir, IR_AND, by_constant(ir, IR_USHR, hash, 8 * i), 255));
        const ir_value slope = ir_op3(ir, IR_FMAD, byte, ir_float(ir, 2.0f / 255), ir_float(ir, -1));
        sum = ir_op3(ir, IR_FMAD, slope, axes[i].offsets[corner >> i & 1], sum);
    }
    return sum;
}

void hlsl_lower_noise(const hlsl_call *call) {
    ir_builder *ir = call->ir;
    const uint32_t count = MIN(call->count, MOST_AXES);
    hlsl_spend(call->lowering, (size_t)32 << count, call->expr->at);
    cell_axis axes[MOST_AXES];
    ir_value values[1 << MOST_AXES];
    for (uint32_t i = 0; i < count; i++)
        axes[i] = measure_axis(ir, call->in[0][i], i);
    for (uint32_t corner = 0; corner < 1U << count; corner++)
        values[corner] = corner_value(ir, axes, count, corner);
    for (uint32_t axis = count; axis--;)
        for (uint32_t i = 0, half = 1U << axis; i < half; i++)
            values[i] =
                ir_op3(ir, IR_FMAD, axes[axis].weight, ir_op2(ir, IR_FSUB, values[i + half], values[i]), values[i]);
    call->result[0] = ir_op2(ir, IR_FMAX, ir_op2(ir, IR_FMIN, values[0], ir_float(ir, 1)), ir_float(ir, -1));
}
