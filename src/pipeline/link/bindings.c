/* Constant buffers, samplers and resources: fitting the code to what is bound, and numbering what it reads. */
#include "pipeline/link/linker.h"

static uint32_t find_resource(const stage_linker *linker, uint32_t slot) {
    uint32_t index = 0;
    while (linker->info->resources[index].slot != slot)
        index++;
    return index;
}

static adaptation adaptation_of(const stage_linker *linker, uint32_t index) {
    const uint64_t all = linker->key->adaptations[linker->stage];
    return index < MAX_ADAPTED_RESOURCES ? all >> ADAPTATION_BITS * index & ((1 << ADAPTATION_BITS) - 1) : ADAPT_NONE;
}

static bool uses_sampler(ir_op op) { return op != IR_FETCH && op != IR_QUERY_SIZE; }

/* ---- Adapting ---- */

static ir_value read_middle_row(ir_builder *builder, const ir_instruction *instruction, const ir_value *given) {
    ir_value operands[IR_TEXTURE_OPERAND_COUNT];
    memcpy(operands, given, sizeof operands);
    operands[IR_TEXTURE_V] = uses_sampler(instruction->op) ? ir_float(builder, 0.5f) : ir_uint(builder, 0);
    static const ir_texture_operand VECTORS[] = {IR_TEXTURE_OFFSET, IR_TEXTURE_DDX, IR_TEXTURE_DDY};
    for (size_t i = 0; i < COUNT_OF(VECTORS); i++)
        if (operands[VECTORS[i]] != IR_NONE)
            operands[VECTORS[i] + 1] = ir_uint(builder, 0);
    return ir_emit(builder, instruction->op, operands, instruction->a, instruction->b);
}

ir_value link_adapt_resource(const stage_linker *linker, const ir_instruction *instruction, const ir_value *operands) {
    if (instruction->op == IR_EXTRACT) {
        const ir_instruction access = linker->code.instructions.items[operands[0]];
        if (!ir_is_resource_op(access.op) || adaptation_of(linker, find_resource(linker, access.a)) != ADAPT_UNBOUND)
            return IR_NONE;
        return ir_float(linker->builder, instruction->a == 3 && uses_sampler(access.op));
    }
    if (ir_is_resource_op(instruction->op) && instruction->op != IR_QUERY_SIZE &&
        linker->info->resources[find_resource(linker, instruction->a)].kind == SCRIM_RESOURCE_TEXTURE_1D)
        return read_middle_row(linker->builder, instruction, operands);
    return IR_NONE;
}

static program_resource adapt_declaration(const scrim_resource_info *declared, adaptation chosen) {
    program_resource resource = {declared->kind, declared->is_array,
                                 declared->type == SCRIM_SCALAR_BOOL ? SCRIM_SCALAR_UINT : declared->type};
    if (declared->kind == SCRIM_RESOURCE_TEXTURE_1D || chosen == ADAPT_SINGLE_SAMPLED)
        resource.kind = SCRIM_RESOURCE_TEXTURE_2D;
    if (chosen == ADAPT_OTHER_SIGN)
        resource.type = resource.type == SCRIM_SCALAR_INT ? SCRIM_SCALAR_UINT : SCRIM_SCALAR_INT;
    return resource;
}

static bool can_adapt(const scrim_shader_info *info) {
    for (uint32_t i = 0; i < info->resource_count; i++)
        if (is_legacy(info) || info->resources[i].kind == SCRIM_RESOURCE_TEXTURE_2D_MS ||
            info->resources[i].type != SCRIM_SCALAR_FLOAT)
            return true;
    return false;
}

/* ---- Numbering ---- */

/* The slot's index in a list, which it joins if it is new. */
static uint32_t number_slot(uint8_t *slots, uint32_t *count, uint32_t slot) {
    for (uint32_t i = 0; i < *count; i++)
        if (slots[i] == slot)
            return i;
    slots[*count] = (uint8_t)slot;
    return (*count)++;
}

static uint32_t declared_words(const stage_linker *linker, uint32_t slot) {
    for (uint32_t i = 0; i < linker->info->constant_buffer_count; i++)
        if (linker->info->constant_buffers[i].slot == slot)
            return (uint32_t)round_up(linker->info->constant_buffers[i].size, 16) / 4;
    return slot == LEGACY_CONSTANT_SLOT ? sizeof(scrim_legacy_state) / 4 : 0;
}

/* A back end copies constants at each change, so a buffer ends at the last register that the code can read. */
static void number_uniform(stage_linker *linker, ir_value value) {
    ir_instruction *instruction = &linker->code.instructions.items[value];
    program_stage *stage = &linker->result->program.stages[linker->stage];
    uint32_t words = declared_words(linker, instruction->a), index;
    if (ir_is_constant(&linker->code, ir_operands(&linker->code, value)[0], &index))
        words = index + instruction->b < words ? index + instruction->b + 1 : 0;
    if (!words) {
        *instruction = (ir_instruction){IR_CONSTANT, instruction->first_operand};
        return;
    }
    instruction->a = number_slot(linker->result->stages[linker->stage].constant_slots, &stage->constant_buffer_count,
                                 instruction->a);
    stage->constant_sizes[instruction->a] =
        MAX(stage->constant_sizes[instruction->a], (uint32_t)round_up(4 * words, 16));
}

static void describe_resources(const stage_linker *linker, const uint8_t *slots) {
    program_stage *stage = &linker->result->program.stages[linker->stage];
    link_stage *sources = &linker->result->stages[linker->stage];
    program_resource *resources = ARENA_ARRAY(linker->memory, program_resource, stage->resource_count);
    sources->resources = ARENA_ARRAY(linker->memory, const scrim_resource_info *, stage->resource_count);
    for (uint32_t i = 0; i < stage->resource_count; i++) {
        const uint32_t index = find_resource(linker, slots[i]);
        sources->resources[i] = &linker->info->resources[index];
        resources[i] = adapt_declaration(sources->resources[i], adaptation_of(linker, index));
    }
    stage->resources = resources;
    sources->adapts = can_adapt(linker->info);
}

void link_number_bindings(stage_linker *linker) {
    program_stage *stage = &linker->result->program.stages[linker->stage];
    uint8_t *sampler_slots = linker->result->stages[linker->stage].sampler_slots;
    uint8_t resource_slots[SCRIM_MAX_RESOURCES] = {0};
    for (ir_value value = 0; value < linker->code.instructions.count; value++) {
        ir_instruction *instruction = &linker->code.instructions.items[value];
        if (instruction->op == IR_UNIFORM) {
            number_uniform(linker, value);
        } else if (ir_is_resource_op(instruction->op)) {
            instruction->a = number_slot(resource_slots, &stage->resource_count, instruction->a);
            instruction->b =
                uses_sampler(instruction->op) ? number_slot(sampler_slots, &stage->sampler_count, instruction->b) : 0;
        }
    }
    describe_resources(linker, resource_slots);
}
