/* Decides where a program's constants and descriptors go, from what its code reads. */
#include "vulkan/spirv/spirv.h"

/* Copying the unread words between rows costs less than starting another run. */
enum { LONGEST_BRIDGED_GAP = 3 };

static void pack_word(constant_block *block, uint32_t buffer, uint32_t word, arena *memory) {
    constant_run *last = block->runs.count ? &block->runs.items[block->runs.count - 1] : NULL;
    if (last && last->buffer == buffer && word - (last->first + last->count) <= LONGEST_BRIDGED_GAP) {
        last->count = word + 1 - last->first;
        block->words = last->packed + last->count;
        return;
    }
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): an array that has a count has items */
    ARENA_PUSH(memory, block->runs, (constant_run){buffer, word, 1, block->words});
    block->words++;
}

/* Returns whether any buffer is read at a computed index. Such a buffer is packed whole. */
static bool pack_constants(constant_block *block, const program_stage *stage, arena *memory) {
    const ir_code *code = &stage->code;
    bool *read[MAX_STAGE_CONSTANT_BUFFERS] = {0}, indexed[MAX_STAGE_CONSTANT_BUFFERS] = {0}, any_indexed = false;
    for (uint32_t buffer = 0; buffer < MAX_STAGE_CONSTANT_BUFFERS; buffer++)
        read[buffer] = ARENA_ARRAY(memory, bool, stage->constant_sizes[buffer] / 4);
    for (ir_value value = 0; value < code->instructions.count; value++) {
        const ir_instruction *instruction = &code->instructions.items[value];
        uint32_t index;
        if (instruction->op != IR_UNIFORM)
            continue;
        if (!ir_is_constant(code, ir_operands(code, value)[0], &index))
            indexed[instruction->a] = any_indexed = true;
        else if (index + instruction->b < stage->constant_sizes[instruction->a] / 4)
            read[instruction->a][index + instruction->b] = true;
    }
    for (uint32_t buffer = 0; buffer < stage->constant_buffer_count; buffer++)
        for (uint32_t word = 0; word < stage->constant_sizes[buffer] / 4; word++)
            if (indexed[buffer] || read[buffer][word])
                pack_word(block, buffer, word, memory);
    return any_indexed;
}

static void add_descriptor(spirv_layout *layout, program_descriptor descriptor, arena *memory) {
    for (size_t i = 0; i < layout->descriptors.count; i++)
        if (!memcmp(&layout->descriptors.items[i], &descriptor, sizeof descriptor))
            return;
    ARENA_PUSH(memory, layout->descriptors, descriptor);
}

static void list_descriptors(spirv_layout *layout, const program_stage *shader, scrim_stage stage, arena *memory) {
    for (uint32_t slot = 0; slot < shader->resource_count; slot++) {
        const scrim_resource_kind kind = shader->resources[slot].kind;
        const descriptor_kind as = kind == SCRIM_RESOURCE_RAW_BUFFER     ? DESCRIPTOR_RAW_BUFFER
                                   : kind == SCRIM_RESOURCE_TYPED_BUFFER ? DESCRIPTOR_TYPED_BUFFER
                                                                         : DESCRIPTOR_IMAGE;
        ARENA_PUSH(memory, layout->descriptors, (program_descriptor){as, stage, slot});
    }
    for (ir_value value = 0; value < shader->code.instructions.count; value++) {
        const ir_instruction *instruction = &shader->code.instructions.items[value];
        if (instruction->op < IR_SAMPLE || instruction->op > IR_QUERY_LOD)
            continue;
        const bool compares = ir_operands(&shader->code, value)[IR_TEXTURE_COMPARE] != IR_NONE;
        const descriptor_kind kind = compares ? DESCRIPTOR_COMPARISON_SAMPLER : DESCRIPTOR_SAMPLER;
        add_descriptor(layout, (program_descriptor){kind, stage, instruction->b}, memory);
    }
}

spirv_layout spirv_plan_layout(const linked_program *program, const spirv_target *target, arena *memory) {
    spirv_layout layout = {0};
    bool indexed[SCRIM_STAGE_COUNT] = {0};
    uint32_t pushed = PUSH_CONSTANTS;
    for (scrim_stage stage = 0; stage < SCRIM_STAGE_COUNT; stage++) {
        if (!program->stages[stage].present)
            continue;
        constant_block *block = &layout.constants[stage];
        list_descriptors(&layout, &program->stages[stage], stage, memory);
        indexed[stage] = pack_constants(block, &program->stages[stage], memory);
        if (block->words > target->uniform_words) {
            block->home = HOME_RING;
            block->push_word = pushed++;
        }
    }
    for (scrim_stage stage = 0; stage < SCRIM_STAGE_COUNT; stage++) {
        constant_block *block = &layout.constants[stage];
        if (block->home == HOME_RING)
            continue;
        /* Push constants cannot be read at an index that differs between invocations. */
        if (indexed[stage] || pushed + block->words > target->push_words) {
            block->home = HOME_UNIFORMS;
        } else {
            block->push_word = pushed;
            pushed += block->words;
        }
    }
    return layout;
}
