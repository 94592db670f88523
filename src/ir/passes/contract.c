/* The rewrites that change how floats round, within what Direct3D allows: fused multiply-adds, reciprocals, gathered
 * uniform factors and small powers. They run once in a shader's life, and look at the shape of an expression rather
 * than at how often its parts are used (unless the code is opportune), so that two shaders that compute a position
 * alike still agree. */
#include "ir/passes/passes.h"

enum { LARGEST_POWER = 256, MOST_MULTIPLIES = 8 };

typedef struct contractor {
    ir_builder *builder;
    ir_uniformity uniformity; /* of the new code */
    const bool *on_edge;      /* by old instruction */
    const uint32_t *uses;     /* likewise, in opportune code */
} contractor;

/* The values that are rounded or compared, for which 41 * (1 / 41.0) falling short of 1 would show. */
static const bool *find_values_on_edge(const ir_code *code, arena *memory) {
    bool *on_edge = ARENA_ARRAY(memory, bool, code->instructions.count);
    for (uint32_t i = (uint32_t)code->instructions.count; i-- > 0;) {
        const ir_op op = code->instructions.items[i].op;
        const ir_op_info *info = &IR_OP_INFO[op];
        const bool steps =
            ir_rounds(op) || op == IR_FRAC || (info->operand_type == IR_TYPE_F && info->result_type != IR_TYPE_F);
        if (steps || (on_edge[i] && (op == IR_FABS || op == IR_FNEG || op == IR_SELECT)))
            for (uint32_t k = 0; k < info->operand_count; k++)
                on_edge[ir_operands(code, i)[k]] = true;
    }
    return on_edge;
}

static bool is_uniform(contractor *c, ir_value value) { return ir_is_uniform(&c->uniformity, value); }

/* A product that varies, with its uniform factor, if it has one, as `y`. */
static bool match_product(contractor *c, ir_value value, ir_term *product) {
    *product = ir_term_of(c->builder->code, value);
    if (product->op != IR_FMUL || is_uniform(c, value))
        return false;
    if (is_uniform(c, product->x))
        *product = (ir_term){.value = value, .op = IR_FMUL, .x = product->y, .y = product->x};
    return true;
}

/* Then (x + a) * b is x * b + a * b with one rounding less, and still 0 where x is -a. */
static bool is_exact_product(const ir_code *code, ir_value a, ir_value b) {
    uint32_t bits[3];
    if (!ir_is_constant(code, a, &bits[0]) || !ir_is_constant(code, b, &bits[1]))
        return false;
    const uint32_t product = ir_evaluate(IR_FMUL, bits);
    bits[2] = product ^ IR_SIGN_BIT;
    return product & ~IR_SIGN_BIT && ir_evaluate(IR_FMAD, bits) == 0;
}

static ir_value multiply(contractor *c, ir_value x, ir_value y) {
    const ir_value varying = is_uniform(c, x) ? y : x, factor = varying == x ? y : x;
    ir_term inner;
    if (is_uniform(c, factor) && match_product(c, varying, &inner) && is_uniform(c, inner.y))
        return ir_op2(c->builder, IR_FMUL, inner.x, ir_op2(c->builder, IR_FMUL, inner.y, factor));
    const ir_term sum = ir_term_of(c->builder->code, varying);
    if (sum.op == IR_FADD && is_exact_product(c->builder->code, sum.y, factor))
        return ir_op3(c->builder, IR_FMAD, sum.x, factor, ir_op2(c->builder, IR_FMUL, sum.y, factor));
    return ir_op2(c->builder, IR_FMUL, x, y);
}

static ir_value add(contractor *c, ir_op op, ir_value x, ir_value y) {
    ir_builder *builder = c->builder;
    const bool subtracts = op == IR_FSUB;
    ir_term product;
    if (match_product(c, y, &product))
        return ir_op3(builder, IR_FMAD, product.x, subtracts ? ir_op1(builder, IR_FNEG, product.y) : product.y, x);
    /* Fused, p - floor(p) could come out negative. */
    if (match_product(c, x, &product) && !ir_rounds(ir_term_of(builder->code, y).op))
        return ir_op3(builder, IR_FMAD, product.x, product.y, subtracts ? ir_op1(builder, IR_FNEG, y) : y);
    return ir_op2(builder, op, x, y);
}

static bool divides_by(const ir_code *code, uint32_t index, ir_value divisor) {
    return index < code->instructions.count && code->instructions.items[index].op == IR_FDIV &&
           ir_operands(code, index)[1] == divisor;
}

/* A reciprocal pays when it is uniform, or when the components of a vector share it. */
static ir_value divide(const ir_copier *copier, uint32_t index, ir_value x, ir_value y) {
    contractor *c = copier->user;
    const ir_value divisor = ir_operands(copier->from, index)[1];
    const bool shared = divides_by(copier->from, index - 1, divisor) || divides_by(copier->from, index + 1, divisor);
    if (c->on_edge[index] || !(is_uniform(c, y) ? !is_uniform(c, x) : shared))
        return ir_op2(c->builder, IR_FDIV, x, y);
    return multiply(c, x, ir_op2(c->builder, IR_FDIV, ir_float(c->builder, 1), y));
}

static ir_value whole_power(ir_builder *builder, ir_value base, uint32_t power) {
    if (power == 1)
        return base;
    const ir_value half = whole_power(builder, base, power / 2), even = ir_op2(builder, IR_FMUL, half, half);
    return power & 1 ? ir_op2(builder, IR_FMUL, even, base) : even;
}

/* exp2(log2(base) * constant). As with fxc, a negative base then gives its power rather than NaN. */
static ir_value exponential(ir_builder *builder, ir_value exponent) {
    ir_term logarithm = ir_term_of(builder->code, exponent);
    uint32_t bits = float_bits(1);
    if (logarithm.op == IR_FMUL && ir_is_constant(builder->code, logarithm.y, &bits))
        logarithm = ir_term_of(builder->code, logarithm.x);
    const float power = bits_float(bits);
    if (logarithm.op == IR_LOG2 && power == 0.5f)
        return ir_op1(builder, IR_SQRT, logarithm.x);
    if (logarithm.op == IR_LOG2 && power >= 1 && power <= LARGEST_POWER && (float)(uint32_t)power == power) {
        const uint32_t whole = (uint32_t)power;
        if (31 - __builtin_clz(whole) + __builtin_popcount(whole) - 1 <= MOST_MULTIPLIES)
            return whole_power(builder, logarithm.x, whole);
    }
    return ir_op1(builder, IR_EXP2, exponent);
}

static uint32_t visit(ir_copier *copier, uint32_t index) {
    contractor *c = copier->user;
    c->builder = copier->builder;
    c->uniformity.code = copier->builder->code;
    const ir_term term = ir_term_of(copier->from, index);
    ir_value *values = copier->values;
    switch (term.op) {
    case IR_FADD: {
        /* Of two products the second is fused, so put there the one more likely to be left unused. */
        const bool swap = c->uses && c->uses[term.x] < c->uses[term.y];
        values[index] = add(c, term.op, values[swap ? term.y : term.x], values[swap ? term.x : term.y]);
        break;
    }
    case IR_FSUB: values[index] = add(c, term.op, values[term.x], values[term.y]); break;
    case IR_FMUL: values[index] = multiply(c, values[term.x], values[term.y]); break;
    case IR_FDIV: values[index] = divide(copier, index, values[term.x], values[term.y]); break;
    case IR_EXP2: values[index] = exponential(c->builder, values[term.x]); break;
    default: return ir_copy_instruction(copier, index);
    }
    return index + 1;
}

bool ir_contract_floats(ir_code *code, arena *memory) {
    if (code->precise || code->settled)
        return false;
    contractor c = {.uniformity.memory = memory, .on_edge = find_values_on_edge(code, memory)};
    if (code->opportune)
        c.uses = ir_count_uses(code, memory);
    *code = ir_rebuild(code, memory, visit, &c);
    return true;
}
