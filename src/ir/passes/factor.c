/* Takes a shared factor out of a sum of products: dot(n, h * s) is dot(n, h) * s, as where h is being normalized. That
 * pays only if nothing else uses h * s, so it is kept from code whose results must not depend on their other uses. */
#include "ir/passes/passes.h"

enum { MOST_TERMS = 4 };

typedef struct factorer {
    const uint32_t *uses;
    ir_uniformity uniformity;
} factorer;

/* The sum of left[i] * right[i] * factor, and of `rest` unless that is IR_NONE. */
typedef struct factored_sum {
    ir_value left[MOST_TERMS], right[MOST_TERMS], factor, rest;
    uint32_t count;
} factored_sum;

static bool add_term(factorer *f, factored_sum *sum, ir_value plain, ir_value scaled) {
    const ir_term product = ir_term_of(f->uniformity.code, scaled);
    if (product.op != IR_FMUL || f->uses[scaled] != 1 || ir_is_uniform(&f->uniformity, scaled) ||
        (product.x != sum->factor && product.y != sum->factor))
        return false;
    sum->left[sum->count] = plain;
    sum->right[sum->count++] = product.x == sum->factor ? product.y : product.x;
    return true;
}

static factored_sum match_sum(factorer *f, ir_value root, ir_value factor) {
    factored_sum sum = {.factor = factor, .rest = root};
    while (sum.count < MOST_TERMS && sum.rest != IR_NONE && (sum.rest == root || f->uses[sum.rest] == 1)) {
        const ir_term link = ir_term_of(f->uniformity.code, sum.rest);
        if ((link.op != IR_FMAD && link.op != IR_FMUL) ||
            !(add_term(f, &sum, link.x, link.y) || add_term(f, &sum, link.y, link.x)))
            break;
        sum.rest = link.z;
    }
    return sum;
}

static bool find_sum(factorer *f, ir_value root, factored_sum *sum) {
    const ir_term last = ir_term_of(f->uniformity.code, root);
    for (uint32_t i = 0; last.op == IR_FMAD && i < 4; i++) {
        const ir_term product = ir_term_of(f->uniformity.code, i & 1 ? last.x : last.y);
        if (product.op == IR_FMUL && (*sum = match_sum(f, root, i & 2 ? product.x : product.y)).count > 1)
            return true;
    }
    return false;
}

static ir_value multiply_add(ir_builder *builder, ir_value x, ir_value y, ir_value z) {
    return z == IR_NONE ? ir_op2(builder, IR_FMUL, x, y) : ir_op3(builder, IR_FMAD, x, y, z);
}

static uint32_t visit(ir_copier *copier, uint32_t index) {
    factored_sum sum;
    if (!find_sum(copier->user, index, &sum))
        return ir_copy_instruction(copier, index);
    ir_value *values = copier->values, total = IR_NONE;
    for (uint32_t i = sum.count; i-- > 0;)
        total = multiply_add(copier->builder, values[sum.left[i]], values[sum.right[i]], total);
    values[index] =
        multiply_add(copier->builder, total, values[sum.factor], sum.rest == IR_NONE ? IR_NONE : values[sum.rest]);
    return index + 1;
}

bool ir_factor_sums(ir_code *code, arena *memory) {
    if (code->precise || code->settled || !code->opportune)
        return false;
    factorer f = {ir_count_uses(code, memory), {code, memory}};
    factored_sum sum;
    for (uint32_t i = 0; i < code->instructions.count; i++) {
        if (find_sum(&f, i, &sum)) {
            *code = ir_rebuild(code, memory, visit, &f);
            return true;
        }
    }
    return false;
}
