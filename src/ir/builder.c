/* Value numbering over structured control flow. The visible values form a stack, and each hash bucket lists its values
 * newest first, so closing a construct pops its values from both. */
#include "ir/builder_state.h"

ir_builder *ir_builder_create(ir_code *code, arena *memory, bool simplify) {
    ir_builder *builder = ARENA_NEW(memory, ir_builder);
    *builder = (ir_builder){.code = code, .memory = memory, .simplify = simplify, .reachable = true};
    return builder;
}

uint32_t ir_add_array(ir_builder *builder, uint32_t length, const uint32_t *table) {
    const ir_array array = {length, table ? arena_copy(builder->memory, table, length * sizeof *table) : NULL};
    ARENA_PUSH(builder->memory, builder->code->arrays, array);
    return (uint32_t)builder->code->arrays.count - 1;
}

ir_value ir_builder_push(ir_builder *builder, ir_op op, const ir_value *operands, uint32_t a, uint32_t b) {
    ir_code *code = builder->code;
    const ir_value value = (ir_value)code->instructions.count;
    ARENA_PUSH(builder->memory, code->instructions, (ir_instruction){op, (uint32_t)code->operands.count, a, b});
    const size_t count = IR_OP_INFO[op].operand_count;
    if (operands && count && ARENA_RESERVE(builder->memory, code->operands, code->operands.count + count)) {
        memcpy(code->operands.items + code->operands.count, operands, count * sizeof *operands);
        code->operands.count += count;
    }
    if (builder->simplify) {
        const bool has_result = IR_OP_INFO[op].result_type != IR_TYPE_N;
        ARENA_PUSH(builder->memory, builder->values, (ir_value_state){.visible = has_result});
        if (has_result)
            ARENA_PUSH(builder->memory, builder->numbered, value);
    }
    return value;
}

/* ---- Value numbering. A hash of zero marks a value that is in no bucket. ---- */

static ir_value *bucket_of(const ir_builder *builder, uint32_t hash) {
    return &builder->buckets[(hash >> 1) & (builder->bucket_count - 1)];
}

static void link_value(ir_builder *builder, ir_value value, uint32_t hash) {
    builder->values.items[value].hash = hash;
    builder->values.items[value].next = *bucket_of(builder, hash);
    *bucket_of(builder, hash) = value;
}

static void reserve_buckets(ir_builder *builder, size_t wanted) {
    if (wanted < builder->bucket_count)
        return;
    builder->bucket_count = MAX(builder->bucket_count * 2, 128);
    while (builder->bucket_count <= wanted)
        builder->bucket_count *= 2;
    builder->buckets = ARENA_ARRAY(builder->memory, ir_value, builder->bucket_count);
    memset(builder->buckets, 0xff, builder->bucket_count * sizeof *builder->buckets);
    for (size_t i = 0; i < builder->numbered.count; i++) {
        const ir_value value = builder->numbered.items[i];
        if (builder->values.items[value].hash)
            link_value(builder, value, builder->values.items[value].hash);
    }
}

void ir_builder_reserve(ir_builder *builder, const ir_code *like) {
    ir_code *code = builder->code;
    const size_t count = code->instructions.count + like->instructions.count + 32;
    (void)ARENA_RESERVE(builder->memory, code->instructions, count);
    (void)ARENA_RESERVE(builder->memory, code->operands, code->operands.count + like->operands.count + 64);
    if (builder->simplify) {
        (void)ARENA_RESERVE(builder->memory, builder->values, count);
        (void)ARENA_RESERVE(builder->memory, builder->numbered, count);
        reserve_buckets(builder, count);
    }
}

static uint64_t mix(uint64_t hash, uint32_t word) { return (hash ^ hash >> 29 ^ word) * 0x9e3779b97f4a7c15ULL; }

static uint32_t hash_instruction(const ir_code *code, ir_value value) {
    const ir_instruction *instruction = &code->instructions.items[value];
    const ir_op_info *info = &IR_OP_INFO[instruction->op];
    const bool swapped = info->flags & IR_COMMUTES && ir_operands(code, value)[0] > ir_operands(code, value)[1];
    uint64_t hash = mix(mix((uint64_t)instruction->op << 40, instruction->a), instruction->b);
    for (uint32_t i = 0; i < info->operand_count; i++)
        hash = mix(hash, ir_operands(code, value)[swapped && i < 2 ? 1 - i : i]);
    return (uint32_t)(hash >> 32) | 1;
}

static bool are_equal(const ir_code *code, ir_value x, ir_value y) {
    const ir_instruction *first = &code->instructions.items[x], *second = &code->instructions.items[y];
    const ir_op_info *info = &IR_OP_INFO[first->op];
    if (first->op != second->op || first->a != second->a || first->b != second->b)
        return false;
    const bool swapped = info->flags & IR_COMMUTES && ir_operands(code, x)[0] != ir_operands(code, y)[0];
    for (uint32_t i = 0; i < info->operand_count; i++)
        if (ir_operands(code, x)[i] != ir_operands(code, y)[swapped && i < 2 ? 1 - i : i])
            return false;
    return true;
}

/* Appends the instruction, and takes it back if an equal one is visible. */
static ir_value find_or_push(ir_builder *builder, ir_op op, const ir_value *operands, uint32_t a, uint32_t b) {
    ir_code *code = builder->code;
    reserve_buckets(builder, builder->numbered.count);
    const ir_value value = ir_builder_push(builder, op, operands, a, b);
    const uint32_t hash = hash_instruction(code, value);
    for (ir_value other = *bucket_of(builder, hash); other != IR_NONE; other = builder->values.items[other].next) {
        if (builder->values.items[other].hash == hash && are_equal(code, value, other)) {
            code->operands.count = code->instructions.items[value].first_operand;
            code->instructions.count = builder->values.count = value;
            builder->numbered.count--;
            return other;
        }
    }
    link_value(builder, value, hash);
    return value;
}

/* ---- Control flow ---- */

static ir_value open_construct(ir_builder *builder, ir_op op, const ir_value *operands, uint32_t a) {
    const ir_value opener = ir_builder_push(builder, op, operands, a, 0);
    ir_variables *variables = &builder->variables;
    ir_scope scope = {.opener = opener,
                      .first_numbered = (uint32_t)builder->numbered.count,
                      .first_undo = (uint32_t)variables->undo.count,
                      .first_outcome = (uint32_t)variables->outcomes.count,
                      .outer_horizon = variables->horizon,
                      .else_reachable = builder->reachable};
    uint32_t condition;
    if (op == IR_IF && ir_is_constant(builder->code, operands[0], &condition))
        *(condition ? &scope.else_reachable : &builder->reachable) = false;
    if (op == IR_LOOP)
        variables->horizon = opener + 1;
    ARENA_PUSH(builder->memory, builder->scopes, scope);
    return opener;
}

static void end_branch(ir_builder *builder, const ir_scope *scope) {
    while (builder->numbered.count > scope->first_numbered) {
        ir_value_state *state = &builder->values.items[builder->numbered.items[--builder->numbered.count]];
        state->visible = false;
        if (state->hash)
            *bucket_of(builder, state->hash) = state->next;
    }
    ir_variables_end_branch(builder, scope);
}

static void begin_else(ir_builder *builder, ir_scope *scope) {
    end_branch(builder, scope);
    scope->has_else = true;
    scope->then_falls_through = builder->reachable;
    builder->reachable = scope->else_reachable;
}

static ir_branch_fate fate_of(bool falls_through, bool other_falls_through) {
    return !falls_through ? IR_BRANCH_LEAVES : other_falls_through ? IR_BRANCH_JOINS : IR_BRANCH_ALONE;
}

static void end_if(ir_builder *builder, ir_scope *scope) {
    if (!scope->has_else)
        begin_else(builder, scope);
    const size_t middle = builder->variables.outcomes.count;
    end_branch(builder, scope);
    const bool then_falls = scope->then_falls_through, else_falls = builder->reachable;
    ir_variables_merge(builder, scope->first_outcome, middle, fate_of(then_falls, else_falls));
    ir_variables_merge(builder, middle, builder->variables.outcomes.count, fate_of(else_falls, then_falls));
    builder->reachable = then_falls || else_falls;
}

static bool dissolve_block(ir_builder *builder, ir_value block) {
    const ir_value last = (ir_value)builder->code->instructions.count - 1;
    const ir_instruction *instruction = &builder->code->instructions.items[last];
    const uint32_t exits = builder->values.items[block].exits;
    if (exits == 1 && instruction->op == IR_BREAK && instruction->a == block) {
        ir_erase(builder->code, last);
        builder->reachable = true;
    } else if (exits) {
        return false;
    }
    ir_erase(builder->code, block);
    return true;
}

static ir_value end_construct(ir_builder *builder) {
    ir_scope scope = builder->scopes.items[--builder->scopes.count];
    const ir_op op = builder->code->instructions.items[scope.opener].op;
    if (op == IR_BLOCK && dissolve_block(builder, scope.opener))
        return IR_NONE;
    if (op == IR_IF) {
        end_if(builder, &scope);
    } else {
        end_branch(builder, &scope);
        ir_variables_merge(builder, scope.first_outcome, builder->variables.outcomes.count, IR_BRANCH_JOINS);
        builder->reachable = builder->values.items[scope.opener].exits > 0;
    }
    builder->variables.outcomes.count = scope.first_outcome;
    builder->variables.horizon = scope.outer_horizon;
    return ir_builder_push(builder, IR_END, NULL, 0, 0);
}

/* BREAK and DISCARD. */
static ir_value emit_conditional(ir_builder *builder, ir_op op, const ir_value *condition, uint32_t a) {
    uint32_t bits;
    const bool constant = ir_is_constant(builder->code, *condition, &bits);
    if (constant && !bits)
        return IR_NONE;
    if (op == IR_BREAK) {
        builder->values.items[a].exits += builder->values.items[a].exits < 2;
        builder->reachable = !constant;
    }
    return ir_builder_push(builder, op, condition, a, 0);
}

static ir_value emit_effect(ir_builder *builder, ir_op op, const ir_value *operands, uint32_t a, uint32_t b) {
    if (ir_opens_construct(op))
        return open_construct(builder, op, operands, a);
    if (op == IR_END)
        return end_construct(builder);
    if (op == IR_ELSE)
        begin_else(builder, &builder->scopes.items[builder->scopes.count - 1]);
    else if (!builder->reachable)
        return IR_NONE;
    if (op == IR_BREAK || op == IR_DISCARD)
        return emit_conditional(builder, op, operands, a);
    if (op != IR_STORE)
        return ir_builder_push(builder, op, operands, a, b);
    ir_variable_store(builder, a, operands[0]);
    return IR_NONE;
}

/* ---- Values ---- */

static ir_value emit_arithmetic(ir_builder *builder, ir_op op, const ir_value *given) {
    const uint32_t count = IR_OP_INFO[op].operand_count;
    ir_value operands[3] = {0};
    uint32_t bits[3] = {0}, constants = 0;
    for (uint32_t i = 0; i < count; i++) {
        operands[i] = given[i];
        constants |= (uint32_t)ir_is_constant(builder->code, given[i], &bits[i]) << i;
    }
    if (constants == (1u << count) - 1 && ir_folds(builder->code, op))
        return ir_uint(builder, ir_evaluate(op, bits));
    if (!builder->simplify)
        return ir_builder_push(builder, op, operands, 0, 0);
    if (IR_OP_INFO[op].flags & IR_COMMUTES && (constants & 3) == 1) {
        operands[0] = given[1];
        operands[1] = given[0];
    }
    const ir_value simpler = ir_apply_identities(builder, op, operands);
    return simpler != IR_NONE ? simpler : find_or_push(builder, op, operands, 0, 0);
}

static ir_value load_element(ir_builder *builder, ir_value index, uint32_t a, uint32_t b) {
    const ir_array array = builder->code->arrays.items[a];
    uint32_t bits;
    if (ir_is_constant(builder->code, index, &bits) && (array.table || bits + b >= array.length))
        return ir_uint(builder, bits + b < array.length ? array.table[bits + b] : 0);
    return (array.table && builder->simplify ? find_or_push : ir_builder_push)(builder, IR_LOAD_ELEMENT, &index, a, b);
}

ir_value ir_emit(ir_builder *builder, ir_op op, const ir_value *operands, uint32_t a, uint32_t b) {
    if (ir_is_arithmetic(op))
        return emit_arithmetic(builder, op, operands);
    if (op == IR_LOAD_ELEMENT)
        return load_element(builder, operands[0], a, b);
    if (!builder->simplify)
        return ir_builder_push(builder, op, operands, a, b);
    if (IR_OP_INFO[op].flags & IR_HAS_EFFECT)
        return emit_effect(builder, op, operands, a, b);
    if (op == IR_LOAD)
        return ir_variable_load(builder, a);
    uint32_t bits;
    if (op == IR_UNIFORM && ir_is_constant(builder->code, operands[0], &bits) && bits)
        return find_or_push(builder, op, (ir_value[]){ir_uint(builder, 0)}, a, b + bits);
    if (ir_is_derivative(op) && ir_is_constant(builder->code, operands[0], &bits))
        return ir_uint(builder, 0);
    return find_or_push(builder, op, operands, a, b);
}
