/* The intrinsic functions, built from the IR's operations. Where Direct3D 9's instructions take the magnitude of an
 * operand, or keep a result finite, its profiles do so here too: old shaders rely on it. */
#include <float.h>
#include <math.h>

#include "hlsl/lower/builtins.h"

#define PI ((float)M_PI)

static ir_value add(const hlsl_call *call, ir_value x, ir_value y) { return ir_op2(call->ir, IR_FADD, x, y); }
static ir_value subtract(const hlsl_call *call, ir_value x, ir_value y) { return ir_op2(call->ir, IR_FSUB, x, y); }
static ir_value multiply(const hlsl_call *call, ir_value x, ir_value y) { return ir_op2(call->ir, IR_FMUL, x, y); }
static ir_value divide(const hlsl_call *call, ir_value x, ir_value y) { return ir_op2(call->ir, IR_FDIV, x, y); }
static ir_value less(const hlsl_call *call, ir_value x, ir_value y) { return ir_op2(call->ir, IR_FLT, x, y); }
static ir_value apply(const hlsl_call *call, ir_op op, ir_value x) { return ir_op1(call->ir, op, x); }
static ir_value number(const hlsl_call *call, float value) { return ir_float(call->ir, value); }
static ir_value scale(const hlsl_call *call, ir_value x, float by) { return multiply(call, x, number(call, by)); }
static ir_value is_negative(const hlsl_call *call, ir_value x) { return less(call, x, number(call, 0)); }
static bool is_direct3d9(const hlsl_call *call) { return hlsl_is_direct3d9(call->lowering->profile); }
static bool is_float(const hlsl_call *call) { return call->type->scalar == SCRIM_SCALAR_FLOAT; }

static ir_value multiply_add(const hlsl_call *call, ir_value x, ir_value y, ir_value z) {
    return is_float(call) ? ir_op3(call->ir, IR_FMAD, x, y, z)
                          : ir_op2(call->ir, IR_IADD, ir_op2(call->ir, IR_IMUL, x, y), z);
}

/* `changed` if the condition holds, and `x` if not. */
static ir_value change_if(const hlsl_call *call, ir_value condition, ir_value changed, ir_value x) {
    return hlsl_select(call->ir, condition, changed, x);
}

/* ---- Component by component ---- */

static ir_value same(const hlsl_call *call, const ir_value *x) { return (void)call, x[0]; }
static ir_value scaled(const hlsl_call *call, const ir_value *x) {
    return scale(call, x[0], call->expr->intrinsic->constant);
}
static ir_value mad(const hlsl_call *call, const ir_value *x) { return multiply_add(call, x[0], x[1], x[2]); }
static ir_value rcp(const hlsl_call *call, const ir_value *x) { return divide(call, number(call, 1), x[0]); }
static ir_value lerp(const hlsl_call *call, const ir_value *x) {
    return multiply_add(call, x[2], subtract(call, x[1], x[0]), x[0]);
}
static ir_value load_exponent(const hlsl_call *call, const ir_value *x) {
    return multiply(call, x[0], apply(call, IR_EXP2, x[1]));
}
static ir_value float_remainder(const hlsl_call *call, const ir_value *x) {
    return hlsl_binary(call->ir, TOKEN_PERCENT, SCRIM_SCALAR_FLOAT, x[0], x[1]);
}
static ir_value step(const hlsl_call *call, const ir_value *x) {
    return hlsl_convert(call->ir, ir_op2(call->ir, IR_FGE, x[1], x[0]), SCRIM_SCALAR_BOOL, SCRIM_SCALAR_FLOAT);
}
static ir_value is_nan(const hlsl_call *call, const ir_value *x) { return ir_op2(call->ir, IR_FNE, x[0], x[0]); }
static ir_value against_infinity(const hlsl_call *call, const ir_value *x) {
    return ir_op2(call->ir, call->expr->intrinsic->op, apply(call, IR_FABS, x[0]), number(call, INFINITY));
}

static ir_value bound(const hlsl_call *call, bool upper, ir_value x, ir_value y) {
    static const ir_op OPS[][2] = {{IR_FMAX, IR_FMIN}, {IR_IMAX, IR_IMIN}, {IR_UMAX, IR_UMIN}};
    return ir_op2(call->ir, OPS[call->type->scalar][upper], x, y);
}
static ir_value minimum(const hlsl_call *call, const ir_value *x) { return bound(call, true, x[0], x[1]); }
static ir_value maximum(const hlsl_call *call, const ir_value *x) { return bound(call, false, x[0], x[1]); }
static ir_value clamp(const hlsl_call *call, const ir_value *x) { return bound(call, true, maximum(call, x), x[2]); }

static ir_value magnitude(const hlsl_call *call, const ir_value *x) {
    if (call->type->scalar == SCRIM_SCALAR_INT)
        return bound(call, false, x[0], hlsl_unary(call->ir, TOKEN_MINUS, SCRIM_SCALAR_INT, x[0]));
    return is_float(call) ? apply(call, IR_FABS, x[0]) : x[0];
}

/* True is -1. */
static ir_value sign(const hlsl_call *call, const ir_value *x) {
    const ir_value zero = ir_uint(call->ir, 0);
    const ir_value below = hlsl_binary(call->ir, TOKEN_LESS, call->type->scalar, x[0], zero);
    return ir_op2(call->ir, IR_ISUB, below, hlsl_binary(call->ir, TOKEN_GREATER, call->type->scalar, x[0], zero));
}

static ir_value smoothstep(const hlsl_call *call, const ir_value *x) {
    const ir_value width = subtract(call, x[1], x[0]);
    const ir_value t = apply(call, IR_FSAT, divide(call, subtract(call, x[2], x[0]), width));
    const ir_value slope = multiply_add(call, t, number(call, -2), number(call, 3));
    return multiply(call, multiply(call, t, t), slope);
}

static ir_value root(const hlsl_call *call, const ir_value *x) {
    return apply(call, call->expr->intrinsic->op, is_direct3d9(call) ? apply(call, IR_FABS, x[0]) : x[0]);
}

static ir_value binary_logarithm(const hlsl_call *call, ir_value x) {
    if (!is_direct3d9(call))
        return apply(call, IR_LOG2, x);
    return ir_op2(call->ir, IR_FMAX, apply(call, IR_LOG2, apply(call, IR_FABS, x)), number(call, -FLT_MAX));
}

static ir_value logarithm(const hlsl_call *call, const ir_value *x) {
    return scale(call, binary_logarithm(call, x[0]), call->expr->intrinsic->constant);
}

static ir_value natural_power(const hlsl_call *call, ir_value x, float direction) {
    return apply(call, IR_EXP2, scale(call, x, direction * (float)M_LOG2E));
}
static ir_value exponential(const hlsl_call *call, const ir_value *x) { return natural_power(call, x[0], 1); }

static ir_value whole_power(const hlsl_call *call, ir_value x, uint32_t exponent) {
    if (exponent <= 1)
        return exponent ? x : number(call, 1);
    const ir_value half = whole_power(call, x, exponent / 2), square = multiply(call, half, half);
    return exponent % 2 ? multiply(call, square, x) : square;
}

/* fxc multiplies out a small constant exponent, which is why pow(x, 2) is right for a negative x. */
static ir_value power(const hlsl_call *call, const ir_value *x) {
    enum { LARGEST_MULTIPLIED = 64 };
    uint32_t bits;
    if (ir_is_constant(&call->lowering->code, x[1], &bits)) {
        const float exponent = bits_float(bits);
        if (exponent >= 0 && exponent <= LARGEST_MULTIPLIED && exponent == truncf(exponent))
            return whole_power(call, x[0], (uint32_t)exponent);
    }
    return apply(call, IR_EXP2, multiply(call, binary_logarithm(call, x[0]), x[1]));
}

/* The constant is 1 for cosh and -1 for sinh. */
static ir_value hyperbolic(const hlsl_call *call, const ir_value *x) {
    const ir_value rising = natural_power(call, x[0], 1), falling = natural_power(call, x[0], -1);
    return scale(call, multiply_add(call, falling, number(call, call->expr->intrinsic->constant), rising), 0.5f);
}

/* Uses e^(-2|x|), which cannot overflow. */
static ir_value hyperbolic_tangent(const hlsl_call *call, const ir_value *x) {
    const ir_value small = natural_power(call, apply(call, IR_FABS, x[0]), -2), one = number(call, 1);
    const ir_value top = subtract(call, one, small), ratio = divide(call, top, add(call, one, small));
    const ir_value negated = apply(call, IR_FNEG, ratio);
    return change_if(call, is_negative(call, x[0]), negated, ratio);
}

static ir_value tangent(const hlsl_call *call, const ir_value *x) {
    const ir_value sine = apply(call, IR_SIN, x[0]);
    return divide(call, sine, apply(call, IR_COS, x[0]));
}

static ir_value polynomial(const hlsl_call *call, ir_value x, const float *coefficients, size_t count) {
    ir_value sum = number(call, coefficients[count - 1]);
    for (size_t i = count - 1; i-- > 0;)
        sum = multiply_add(call, sum, x, number(call, coefficients[i]));
    return sum;
}

/* `angle` if the condition fails, and else its reflection about half of `sum`. */
static ir_value mirror_if(const hlsl_call *call, ir_value condition, float sum, ir_value angle) {
    return change_if(call, condition, subtract(call, number(call, sum), angle), angle);
}

/* Abramowitz and Stegun 4.4.45, which is within 7e-5, as fxc's is. */
static ir_value arc_cosine(const hlsl_call *call, const ir_value *x) {
    static const float COEFFICIENTS[] = {1.5707288f, -0.2121144f, 0.0742610f, -0.0187293f};
    const ir_value size = apply(call, IR_FABS, x[0]), rest = subtract(call, number(call, 1), size);
    const ir_value factor = apply(call, IR_SQRT, is_direct3d9(call) ? apply(call, IR_FABS, rest) : rest);
    const ir_value angle = multiply(call, factor, polynomial(call, size, COEFFICIENTS, COUNT_OF(COEFFICIENTS)));
    return mirror_if(call, is_negative(call, x[0]), PI, angle);
}

static ir_value arc_sine(const hlsl_call *call, const ir_value *x) {
    return subtract(call, number(call, PI / 2), arc_cosine(call, x));
}

/* Abramowitz and Stegun 4.4.47 in the first octant, which is within 1.2e-5. */
static ir_value angle_of(const hlsl_call *call, ir_value y, ir_value x) {
    static const float COEFFICIENTS[] = {0.9998660f, -0.3302995f, 0.1801410f, -0.0851330f, 0.0208351f};
    const ir_value height = apply(call, IR_FABS, y), width = apply(call, IR_FABS, x);
    const ir_value longer = bound(call, false, bound(call, false, height, width), number(call, FLT_MIN));
    const ir_value ratio = divide(call, bound(call, true, height, width), longer);
    ir_value angle = polynomial(call, multiply(call, ratio, ratio), COEFFICIENTS, COUNT_OF(COEFFICIENTS));
    angle = multiply(call, angle, ratio);
    angle = mirror_if(call, less(call, width, height), PI / 2, angle);
    angle = mirror_if(call, is_negative(call, x), PI, angle);
    return mirror_if(call, is_negative(call, y), 0, angle);
}
static ir_value arc_tangent(const hlsl_call *call, const ir_value *x) { return angle_of(call, x[0], number(call, 1)); }
static ir_value arc_tangent2(const hlsl_call *call, const ir_value *x) { return angle_of(call, x[0], x[1]); }

static ir_value filter_width(const hlsl_call *call, const ir_value *x) {
    hlsl_note_pixel_only(call->lowering, call->expr->at);
    const ir_value across = apply(call, IR_FABS, apply(call, IR_DDX_COARSE, x[0]));
    return add(call, across, apply(call, IR_FABS, apply(call, IR_DDY_COARSE, x[0])));
}

/* Of a negative int, the highest bit that is clear. */
static ir_value first_bit_high(const hlsl_call *call, const ir_value *x) {
    if (call->type->scalar != SCRIM_SCALAR_INT)
        return apply(call, IR_HIGHEST_BIT, x[0]);
    const ir_value sign_bits = ir_op2(call->ir, IR_ISHR, x[0], ir_uint(call->ir, 31));
    return apply(call, IR_HIGHEST_BIT, ir_op2(call->ir, IR_XOR, x[0], sign_bits));
}

static ir_value first_bit_low(const hlsl_call *call, const ir_value *x) {
    const ir_value negated = hlsl_unary(call->ir, TOKEN_MINUS, SCRIM_SCALAR_INT, x[0]);
    return apply(call, IR_HIGHEST_BIT, ir_op2(call->ir, IR_AND, x[0], negated));
}

/* ---- With outputs ---- */

static void sine_and_cosine(const hlsl_call *call) {
    for (uint32_t i = 0; i < call->count; i++) {
        call->out[1][i] = apply(call, IR_SIN, call->in[0][i]);
        call->out[2][i] = apply(call, IR_COS, call->in[0][i]);
    }
}

static void split_whole(const hlsl_call *call) {
    for (uint32_t i = 0; i < call->count; i++) {
        call->out[1][i] = apply(call, IR_TRUNC, call->in[0][i]);
        call->result[i] = subtract(call, call->in[0][i], call->out[1][i]);
    }
}

/* As in fxc, the mantissa loses its sign. */
static void split_exponent(const hlsl_call *call) {
    ir_builder *ir = call->ir;
    for (uint32_t i = 0; i < call->count; i++) {
        const ir_value x = call->in[0][i], nonzero = ir_op2(ir, IR_FNE, x, number(call, 0));
        const ir_value biased = ir_op2(ir, IR_USHR, apply(call, IR_FABS, x), ir_uint(ir, 23));
        const ir_value exponent = ir_op2(ir, IR_ISUB, biased, ir_uint(ir, 126));
        call->out[1][i] = apply(call, IR_I_TO_F, ir_op2(ir, IR_AND, exponent, nonzero));
        const ir_value fraction = ir_op2(ir, IR_AND, x, ir_uint(ir, 0x7fffff));
        call->result[i] = ir_op2(ir, IR_AND, ir_op2(ir, IR_OR, fraction, number(call, 0.5f)), nonzero);
    }
}

/* ---- Vectors and matrices ---- */

/* `y` advances by `stride`, so that it can be a column. */
static ir_value sum_products(const hlsl_call *call, const ir_value *x, const ir_value *y, uint32_t stride,
                             uint32_t count) {
    ir_value sum = hlsl_binary(call->ir, TOKEN_STAR, call->type->scalar, x[0], y[0]);
    for (uint32_t i = 1; i < count; i++)
        sum = multiply_add(call, x[i], y[i * stride], sum);
    return sum;
}

static ir_value dot_of(const hlsl_call *call, const ir_value *x, const ir_value *y) {
    return sum_products(call, x, y, 1, call->count);
}

static ir_value length_of(const hlsl_call *call, const ir_value *x) {
    return call->count == 1 ? apply(call, IR_FABS, x[0]) : apply(call, IR_SQRT, dot_of(call, x, x));
}

static void dot(const hlsl_call *call) { call->result[0] = dot_of(call, call->in[0], call->in[1]); }
static void length(const hlsl_call *call) { call->result[0] = length_of(call, call->in[0]); }

static void distance(const hlsl_call *call) {
    ir_value difference[4] = {0};
    for (uint32_t i = 0; i < call->count; i++)
        difference[i] = subtract(call, call->in[0][i], call->in[1][i]);
    call->result[0] = length_of(call, difference);
}

static void normalize(const hlsl_call *call) {
    ir_value factor = apply(call, IR_RSQRT, dot_of(call, call->in[0], call->in[0]));
    if (is_direct3d9(call))
        factor = bound(call, true, factor, number(call, FLT_MAX));
    for (uint32_t i = 0; i < call->count; i++)
        call->result[i] = multiply(call, call->in[0][i], factor);
}

static void cross(const hlsl_call *call) {
    const ir_value *x = call->in[0], *y = call->in[1];
    for (uint32_t i = 0; i < 3; i++) {
        const uint32_t j = (i + 1) % 3, k = (i + 2) % 3;
        call->result[i] = multiply_add(call, x[j], y[k], apply(call, IR_FNEG, multiply(call, x[k], y[j])));
    }
}

static void reflect(const hlsl_call *call) {
    const ir_value factor = scale(call, dot_of(call, call->in[0], call->in[1]), -2);
    for (uint32_t i = 0; i < call->count; i++)
        call->result[i] = multiply_add(call, factor, call->in[1][i], call->in[0][i]);
}

static void refract(const hlsl_call *call) {
    const ir_value ratio = call->in[2][0], cosine = dot_of(call, call->in[0], call->in[1]), one = number(call, 1);
    const ir_value sine_squared = subtract(call, one, multiply(call, cosine, cosine));
    const ir_value k = subtract(call, one, multiply(call, multiply(call, ratio, ratio), sine_squared));
    const ir_value reflects = is_negative(call, k);
    const ir_value factor = apply(call, IR_FNEG, multiply_add(call, ratio, cosine, apply(call, IR_SQRT, k)));
    for (uint32_t i = 0; i < call->count; i++) {
        const ir_value bent = multiply_add(call, factor, call->in[1][i], multiply(call, ratio, call->in[0][i]));
        call->result[i] = change_if(call, reflects, number(call, 0), bent);
    }
}

static void face_forward(const hlsl_call *call) {
    const ir_value faces = is_negative(call, dot_of(call, call->in[1], call->in[2]));
    for (uint32_t i = 0; i < call->count; i++)
        call->result[i] = change_if(call, faces, call->in[0][i], apply(call, IR_FNEG, call->in[0][i]));
}

static void lit(const hlsl_call *call) {
    const ir_value zero = number(call, 0), diffuse = call->in[0][0], specular = call->in[1][0];
    const ir_value shines = less(call, zero, bound(call, true, diffuse, specular));
    call->result[0] = call->result[3] = number(call, 1);
    call->result[1] = bound(call, false, diffuse, zero);
    call->result[2] = change_if(call, shines, power(call, (ir_value[]){specular, call->in[2][0]}), zero);
}

static void distance_vector(const hlsl_call *call) {
    call->result[0] = hlsl_convert(call->ir, ir_uint(call->ir, 1), SCRIM_SCALAR_UINT, call->type->scalar);
    call->result[1] = hlsl_binary(call->ir, TOKEN_STAR, call->type->scalar, call->in[0][1], call->in[1][1]);
    call->result[2] = call->in[0][2];
    call->result[3] = call->in[1][3];
}

static void color_to_bytes(const hlsl_call *call) {
    static const uint32_t ORDER[] = {2, 1, 0, 3};
    for (uint32_t i = 0; i < 4; i++)
        call->result[i] = apply(call, IR_F_TO_I, scale(call, call->in[0][ORDER[i]], 255.001953f));
}

static void reduce(const hlsl_call *call) {
    const ir_op op = call->expr->intrinsic->op;
    call->result[0] = ir_bool(call->ir, op == IR_AND);
    for (uint32_t i = 0; i < call->count; i++)
        call->result[0] = ir_op2(call->ir, op, call->result[0],
                                 hlsl_convert(call->ir, call->in[0][i], call->type->scalar, SCRIM_SCALAR_BOOL));
}

static void transpose(const hlsl_call *call) {
    for (uint32_t i = 0; i < call->count; i++)
        call->result[i % call->type->columns * call->type->rows + i / call->type->columns] = call->in[0][i];
}

/* Of the rows from `row` to `size`, and the columns in the mask. The builder merges the minors that recur. */
static ir_value minor_of(const hlsl_call *call, uint32_t row, uint32_t size, uint32_t columns) {
    ir_value sum = IR_NONE;
    for (uint32_t column = 0, term = 0; column < size; column++) {
        if (!(columns & 1U << column))
            continue;
        ir_value element = call->in[0][row * call->type->columns + column];
        if (row + 1 == size)
            return element;
        const ir_value minor = minor_of(call, row + 1, size, columns & ~(1U << column));
        element = term++ % 2 ? apply(call, IR_FNEG, element) : element;
        sum = sum == IR_NONE ? multiply(call, element, minor) : multiply_add(call, element, minor, sum);
    }
    return sum;
}

static void determinant(const hlsl_call *call) {
    const uint32_t size = MIN(call->type->rows, call->type->columns);
    call->result[0] = minor_of(call, 0, size, (1U << size) - 1);
}

/* A vector is a row on the left and a column on the right. Where the inner sizes differ, the larger is cut. */
static void product(const hlsl_call *call) {
    const hlsl_type *left = call->type, *right = call->expr->operands[1]->type;
    const bool scales = left->form == FORM_SCALAR || right->form == FORM_SCALAR;
    const uint32_t right_rows = right->form == FORM_VECTOR ? right->columns : right->rows;
    const uint32_t columns = hlsl_components(right) / right_rows;
    for (uint32_t i = 0; i < hlsl_components(call->expr->type); i++)
        call->result[i] =
            scales ? sum_products(call, call->in[0] + i % call->count, call->in[1] + i % hlsl_components(right), 1, 1)
                   : sum_products(call, call->in[0] + i / columns * left->columns, call->in[1] + i % columns, columns,
                                  MIN(left->columns, right_rows));
}

/* ---- Pixels and samples ---- */

static void clip(const hlsl_call *call) {
    ir_value outside = ir_bool(call->ir, false);
    for (uint32_t i = 0; i < call->count; i++)
        outside = ir_op2(call->ir, IR_OR, outside, is_negative(call, call->in[0][i]));
    hlsl_note_pixel_only(call->lowering, call->expr->at);
    apply(call, IR_DISCARD, outside);
}

void hlsl_sample_position(hlsl_lowering *lowering, ir_value count, ir_value index, ir_value position[2]) {
    /* In sixteenths. The pattern of n samples starts at entry n. */
    static const int8_t PATTERNS[16][2] = {{0, 0},  {0, 0},  {4, 4}, {-4, -4}, {-2, -6}, {6, -2},  {-6, 2}, {2, 6},
                                           {1, -3}, {-1, 3}, {5, 1}, {-3, -5}, {-5, 5},  {-7, -1}, {3, 7},  {7, -7}};
    ir_builder *ir = lowering->ir;
    const ir_value exists = ir_op2(ir, IR_ULT, index, count);
    const ir_value entry = ir_op2(ir, IR_AND, exists, ir_op2(ir, IR_IADD, count, index));
    for (uint32_t axis = 0; axis < 2; axis++) {
        uint32_t table[COUNT_OF(PATTERNS)];
        for (size_t i = 0; i < COUNT_OF(PATTERNS); i++)
            table[i] = float_bits((float)PATTERNS[i][axis] / 16);
        position[axis] = ir_emit(ir, IR_LOAD_ELEMENT, &entry, ir_add_array(ir, COUNT_OF(table), table), 0);
    }
}

static ir_value target_samples(const hlsl_call *call) {
    hlsl_note_pixel_only(call->lowering, call->expr->at);
    return ir_op0(call->ir, IR_SYSTEM, IR_SV_SAMPLE_COUNT);
}

static void sample_count(const hlsl_call *call) { call->result[0] = target_samples(call); }
static void sample_position(const hlsl_call *call) {
    hlsl_sample_position(call->lowering, target_samples(call), call->in[0][0], call->result);
}

/* `offset` is NULL for the centroid. */
static void interpolate(const hlsl_call *call, const ir_value *offset) {
    hlsl_note_pixel_only(call->lowering, call->expr->at);
    for (uint32_t i = 0; i < call->count; i++) {
        const ir_instruction input = call->lowering->code.instructions.items[call->in[0][i]];
        if (input.op != IR_INPUT)
            hlsl_error(call->lowering->context, call->expr->at, "%s takes only a float input of the shader",
                       call->expr->intrinsic->name);
        call->result[i] = ir_emit(call->ir, offset ? IR_INPUT_AT : IR_INPUT_CENTROID, offset, input.a, 0);
    }
}

static void at_centroid(const hlsl_call *call) { interpolate(call, NULL); }

static void at_sample(const hlsl_call *call) {
    ir_value offset[2];
    hlsl_sample_position(call->lowering, target_samples(call), call->in[1][0], offset);
    interpolate(call, offset);
}

/* The low four bits of each offset count sixteenths of a pixel, from -8 to 7. */
static void at_offset(const hlsl_call *call) {
    const ir_value shift = ir_uint(call->ir, 28);
    ir_value offset[2];
    for (uint32_t i = 0; i < 2; i++) {
        const ir_value low_bits = ir_op2(call->ir, IR_ISHR, ir_op2(call->ir, IR_SHL, call->in[1][i], shift), shift);
        offset[i] = scale(call, apply(call, IR_I_TO_F, low_bits), 1.0f / 16);
    }
    interpolate(call, offset);
}

/* Only a debugging device gives these any effect. */
static void ignore(const hlsl_call *call) { (void)call; }

#define ATOMIC(name) \
    { name, "*", '-', .unsupported = "atomic operations are" }
#define BARRIER(name) \
    { name, "", '-', .unsupported = "barriers are" }
#define TESSELLATION(name) \
    { name, "*", '-', .unsupported = "tessellation is" }

const hlsl_intrinsic HLSL_INTRINSICS[] = {
    {"abs", "x", 'x', DOMAIN_NUMBER, magnitude},
    {"acos", "x", 'x', DOMAIN_FLOAT, arc_cosine},
    {"all", "x", 'B', DOMAIN_ANY, .whole = reduce, .op = IR_AND},
    {"any", "x", 'B', DOMAIN_ANY, .whole = reduce, .op = IR_OR},
    {"asfloat", "x", 'f', DOMAIN_BITS, same},
    {"asin", "x", 'x', DOMAIN_FLOAT, arc_sine},
    {"asint", "x", 'i', DOMAIN_BITS, same},
    {"asuint", "x", 'u', DOMAIN_BITS, same},
    {"atan", "x", 'x', DOMAIN_FLOAT, arc_tangent},
    {"atan2", "xx", 'x', DOMAIN_FLOAT, arc_tangent2},
    {"ceil", "x", 'x', .op = IR_CEIL},
    {"clamp", "xxx", 'x', DOMAIN_NUMBER, clamp},
    {"clip", "x", '-', .whole = clip, .reads_state = true},
    {"cos", "x", 'x', .op = IR_COS},
    {"cosh", "x", 'x', DOMAIN_FLOAT, hyperbolic, .constant = 1},
    {"countbits", "x", 'u', DOMAIN_INTEGER, .op = IR_COUNT_BITS},
    {"cross", "33", 'x', .whole = cross},
    {"D3DCOLORtoUBYTE4", "4", 'i', .whole = color_to_bytes},
    {"ddx", "x", 'x', .op = IR_DDX_COARSE, .reads_state = true},
    {"ddx_coarse", "x", 'x', .op = IR_DDX_COARSE, .reads_state = true},
    {"ddx_fine", "x", 'x', .op = IR_DDX_FINE, .reads_state = true},
    {"ddy", "x", 'x', .op = IR_DDY_COARSE, .reads_state = true},
    {"ddy_coarse", "x", 'x', .op = IR_DDY_COARSE, .reads_state = true},
    {"ddy_fine", "x", 'x', .op = IR_DDY_FINE, .reads_state = true},
    {"degrees", "x", 'x', DOMAIN_FLOAT, scaled, .constant = (float)(180 / M_PI)},
    {"determinant", "m", 's', .whole = determinant},
    {"distance", "vv", 's', .whole = distance},
    {"dot", "vv", 's', DOMAIN_NUMBER, .whole = dot},
    {"dst", "44", 'x', DOMAIN_NUMBER, .whole = distance_vector},
    {"EvaluateAttributeAtSample", "xi", 'x', .whole = at_sample, .reads_state = true},
    {"EvaluateAttributeCentroid", "x", 'x', .whole = at_centroid, .reads_state = true},
    {"EvaluateAttributeSnapped", "xj", 'x', .whole = at_offset, .reads_state = true},
    {"exp", "x", 'x', DOMAIN_FLOAT, exponential},
    {"exp2", "x", 'x', .op = IR_EXP2},
    {"f16tof32", "x", 'f', DOMAIN_INTEGER, .op = IR_HALF_TO_F},
    {"f32tof16", "x", 'u', .op = IR_F_TO_HALF},
    {"faceforward", "vvv", 'x', .whole = face_forward},
    {"firstbithigh", "x", 'x', DOMAIN_INTEGER, first_bit_high},
    {"firstbitlow", "x", 'x', DOMAIN_INTEGER, first_bit_low},
    {"floor", "x", 'x', .op = IR_FLOOR},
    {"fmod", "xx", 'x', DOMAIN_FLOAT, float_remainder},
    {"frac", "x", 'x', .op = IR_FRAC},
    {"frexp", "xo", 'x', .whole = split_exponent},
    {"fwidth", "x", 'x', DOMAIN_FLOAT, filter_width, .reads_state = true},
    {"GetRenderTargetSampleCount", "", 'U', .whole = sample_count, .reads_state = true},
    {"GetRenderTargetSamplePosition", "i", '2', .whole = sample_position, .reads_state = true},
    {"isfinite", "x", 'b', DOMAIN_FLOAT, against_infinity, .op = IR_FLT},
    {"isinf", "x", 'b', DOMAIN_FLOAT, against_infinity, .op = IR_FEQ},
    {"isnan", "x", 'b', DOMAIN_FLOAT, is_nan},
    {"ldexp", "xx", 'x', DOMAIN_FLOAT, load_exponent},
    {"length", "v", 's', .whole = length},
    {"lerp", "xxx", 'x', DOMAIN_FLOAT, lerp},
    {"lit", "sss", '4', .whole = lit},
    {"log", "x", 'x', DOMAIN_FLOAT, logarithm, .constant = (float)M_LN2},
    {"log10", "x", 'x', DOMAIN_FLOAT, logarithm, .constant = (float)(M_LN2 / M_LN10)},
    {"log2", "x", 'x', DOMAIN_FLOAT, logarithm, .constant = 1},
    {"mad", "xxx", 'x', DOMAIN_NUMBER, mad},
    {"max", "xx", 'x', DOMAIN_NUMBER, maximum},
    {"min", "xx", 'x', DOMAIN_NUMBER, minimum},
    {"modf", "xo", 'x', .whole = split_whole},
    {"mul", "yy", 'p', DOMAIN_NUMBER, .whole = product},
    {"noise", "v", 's', .whole = hlsl_lower_noise},
    {"normalize", "v", 'x', .whole = normalize},
    {"pow", "xx", 'x', DOMAIN_FLOAT, power},
    {"radians", "x", 'x', DOMAIN_FLOAT, scaled, .constant = (float)(M_PI / 180)},
    {"rcp", "x", 'x', DOMAIN_FLOAT, rcp},
    {"reflect", "vv", 'x', .whole = reflect},
    {"refract", "vvw", 'x', .whole = refract},
    {"reversebits", "x", 'u', DOMAIN_INTEGER, .op = IR_REVERSE_BITS},
    {"round", "x", 'x', .op = IR_ROUND},
    {"rsqrt", "x", 'x', DOMAIN_FLOAT, root, .op = IR_RSQRT},
    {"saturate", "x", 'x', .op = IR_FSAT},
    {"sign", "x", 'i', DOMAIN_NUMBER, sign},
    {"sin", "x", 'x', .op = IR_SIN},
    {"sincos", "xoo", '-', .whole = sine_and_cosine},
    {"sinh", "x", 'x', DOMAIN_FLOAT, hyperbolic, .constant = -1},
    {"smoothstep", "xxx", 'x', DOMAIN_FLOAT, smoothstep},
    {"sqrt", "x", 'x', DOMAIN_FLOAT, root, .op = IR_SQRT},
    {"step", "xx", 'x', DOMAIN_FLOAT, step},
    {"tan", "x", 'x', DOMAIN_FLOAT, tangent},
    {"tanh", "x", 'x', DOMAIN_FLOAT, hyperbolic_tangent},
    {"transpose", "m", 't', DOMAIN_ANY, .whole = transpose},
    {"trunc", "x", 'x', .op = IR_TRUNC},
    {"errorf", "*", '-', .whole = ignore, .reads_state = true},
    {"printf", "*", '-', .whole = ignore, .reads_state = true},
    {"abort", "", '-', .unsupported = "abort() is"},
    {"asdouble", "xx", 'f', .unsupported = "double precision is"},
    {"fma", "xxx", 'x', .unsupported = "double precision is"},
    {"msad4", "*", '4', .unsupported = "msad4() is"},
    ATOMIC("InterlockedAdd"),
    ATOMIC("InterlockedAnd"),
    ATOMIC("InterlockedCompareExchange"),
    ATOMIC("InterlockedCompareStore"),
    ATOMIC("InterlockedExchange"),
    ATOMIC("InterlockedMax"),
    ATOMIC("InterlockedMin"),
    ATOMIC("InterlockedOr"),
    ATOMIC("InterlockedXor"),
    BARRIER("AllMemoryBarrier"),
    BARRIER("AllMemoryBarrierWithGroupSync"),
    BARRIER("DeviceMemoryBarrier"),
    BARRIER("DeviceMemoryBarrierWithGroupSync"),
    BARRIER("GroupMemoryBarrier"),
    BARRIER("GroupMemoryBarrierWithGroupSync"),
    TESSELLATION("Process2DQuadTessFactorsAvg"),
    TESSELLATION("Process2DQuadTessFactorsMax"),
    TESSELLATION("Process2DQuadTessFactorsMin"),
    TESSELLATION("ProcessIsolineTessFactors"),
    TESSELLATION("ProcessQuadTessFactorsAvg"),
    TESSELLATION("ProcessQuadTessFactorsMax"),
    TESSELLATION("ProcessQuadTessFactorsMin"),
    TESSELLATION("ProcessTriTessFactorsAvg"),
    TESSELLATION("ProcessTriTessFactorsMax"),
    TESSELLATION("ProcessTriTessFactorsMin"),
    {NULL},
};

static void lower_each_component(const hlsl_call *call) {
    const hlsl_intrinsic *intrinsic = call->expr->intrinsic;
    if (!intrinsic->each && (IR_OP_INFO[intrinsic->op].flags & IR_USES_QUAD))
        hlsl_note_pixel_only(call->lowering, call->expr->at);
    for (uint32_t i = 0; i < call->count; i++) {
        ir_value x[HLSL_MAX_INTRINSIC_ARGUMENTS] = {0};
        for (uint32_t j = 0; j < HLSL_MAX_INTRINSIC_ARGUMENTS && call->in[j]; j++)
            x[j] = call->in[j][i];
        call->result[i] = intrinsic->each ? intrinsic->each(call, x) : apply(call, intrinsic->op, x[0]);
    }
}

const ir_value *hlsl_lower_intrinsic(hlsl_lowering *lowering, const ast_expr *expr) {
    const hlsl_intrinsic *intrinsic = expr->intrinsic;
    hlsl_call *call = ARENA_NEW(lowering->memory, hlsl_call); /* not on the stack, which deep nesting is short of */
    *call = (hlsl_call){lowering, lowering->ir, expr, expr->operand_count ? expr->operands[0]->type : &HLSL_VOID};
    call->count = hlsl_components(call->type);
    call->result = hlsl_new_values(lowering, hlsl_components(expr->type));
    for (uint32_t i = 0; i < expr->operand_count; i++) {
        if (intrinsic->parameters[i] == 'o')
            call->out[i] = hlsl_new_values(lowering, call->count);
        else
            call->in[i] = hlsl_lower_expr(lowering, expr->operands[i]);
    }
    hlsl_spend(lowering, 4 * (size_t)call->count, expr->at);
    (intrinsic->whole ? intrinsic->whole : lower_each_component)(call);
    for (uint32_t i = 0; i < expr->operand_count; i++)
        if (call->out[i])
            hlsl_store_result(lowering, expr->operands[i], hlsl_lower_place(lowering, expr->operands[i], true),
                              call->type, call->out[i]);
    return call->result;
}
