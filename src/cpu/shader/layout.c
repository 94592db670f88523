/* Gives out the registers that last for the whole run. Those that the caller sees come first. */
#include "cpu/shader/compiler.h"

enum { MAX_PRIMITIVE_VERTICES = 6 };

static cpu_register reserve_visible(compiler *c, size_t count) {
    return assembler_reserve_batch(&c->out, count) / sizeof(uint32_t);
}

static void clear(compiler *c, place target) { assembler_copy(&c->out, target.at, c->zero); }

static void lay_out_inputs(compiler *c) {
    cpu_shader *shader = c->shader;
    for (ir_value value = 0; value < c->facts.length; value++)
        if (instruction_at(&c->facts, value)->op == IR_INPUT)
            shader->input_count = MAX(shader->input_count, instruction_at(&c->facts, value)->a + 1);
    const size_t count = shader->input_count * (c->stage == SCRIM_STAGE_GEOMETRY ? MAX_PRIMITIVE_VERTICES : 1);
    cpu_register *inputs = ARENA_ARRAY(c->out.memory, cpu_register, count + 1);
    memset(inputs, 0xff, count * sizeof *inputs);
    memset(shader->system_values, 0xff, sizeof shader->system_values);
    shader->inputs = inputs;

    for (ir_value value = 0; value < c->facts.length; value++) {
        const ir_instruction *read = instruction_at(&c->facts, value);
        if (!c->facts.values[value].live || (read->op != IR_INPUT && read->op != IR_SYSTEM))
            continue;
        cpu_register *slot =
            read->op == IR_INPUT ? &inputs[read->b * shader->input_count + read->a] : &shader->system_values[read->a];
        if (*slot == NO_REGISTER)
            *slot = reserve_visible(c, 1);
        c->values[value] = register_place(*slot);
    }
}

/* An output that is written just once may be an input, or be written with the same value as another. */
static void lay_out_outputs(compiler *c) {
    place *homes = ARENA_ARRAY(c->out.scratch, place, c->facts.length + 1);
    for (ir_value store = 0; store < c->facts.length; store++) {
        const ir_instruction *instruction = instruction_at(&c->facts, store);
        if (instruction->op != IR_OUTPUT || c->shader->outputs[instruction->a] != NO_REGISTER)
            continue;
        const uint32_t index = variable_of(&c->facts, instruction);
        variable_facts *output = &c->facts.variables[index];
        const ir_value value = ir_operands(c->facts.code, store)[0];
        const bool is_final = output->store_count == 1 && !output->needs_zero;
        const place existing = c->values[value].source == FROM_R ? c->values[value] : homes[value];
        output->is_alias = is_final && existing.source == FROM_R;
        c->variables[index] = output->is_alias ? existing : register_place(reserve_visible(c, 1));
        c->shader->outputs[instruction->a] = c->variables[index].at / sizeof(uint32_t);
        if (is_final)
            homes[value] = c->variables[index];
    }
}

static void lay_out_vertices(compiler *c) {
    cpu_shader *shader = c->shader;
    vertex_emitter *emitter = &c->code->emitter;
    const uint32_t first_output = c->facts.code->variable_count;
    for (uint32_t slot = 0; slot < VERTEX_SLOT_COUNT; slot++)
        emitter->source_count += c->facts.variables[first_output + slot].home != NULL;
    emitter->max_vertices = c->program->geometry.max_vertices;
    shader->vertex_count = reserve_visible(c, 1);
    shader->vertex_stride = (emitter->source_count + 1) * BATCH_LANES;
    shader->vertex_flags = reserve_visible(c, (size_t)(emitter->source_count + 1) * MAX(emitter->max_vertices, 1));

    uint32_t *sources = ARENA_ARRAY(c->out.memory, uint32_t, emitter->source_count + 1), count = 0;
    for (uint32_t slot = 0; slot < VERTEX_SLOT_COUNT; slot++)
        if (c->facts.variables[first_output + slot].home) {
            sources[count] = assembler_reserve(&c->out, 1);
            c->variables[first_output + slot] = in_register(sources[count++]);
            shader->outputs[slot] = shader->vertex_flags + count * BATCH_LANES;
        }
    emitter->sources = sources;
    emitter->open_strips = assembler_reserve(&c->out, 1);
    clear(c, register_place(shader->vertex_count));
    clear(c, in_register(emitter->open_strips));
}

static void lay_out_tables_and_arrays(compiler *c) {
    const program_stage *stage = &c->program->stages[c->stage];
    for (uint32_t buffer = 0; buffer < stage->constant_buffer_count; buffer++)
        ARENA_PUSH(c->out.memory, c->code->tables,
                   (word_table){.buffer = buffer, .length = stage->constant_sizes[buffer] / sizeof(uint32_t)});
    c->code->arrays = ARENA_ARRAY(c->out.memory, register_array, stage->code.arrays.count + 1);
    for (uint32_t index = 0; index < stage->code.arrays.count; index++) {
        const ir_array *array = &stage->code.arrays.items[index];
        ARENA_PUSH(c->out.memory, c->code->tables, (word_table){.words = array->table, .length = array->length});
        if (!array->table) {
            c->code->arrays[index] = (register_array){assembler_reserve(&c->out, array->length), array->length};
            assembler_emit(&c->out, STEP_CLEAR_ARRAY, NOWHERE, NOWHERE, NOWHERE)->a = index;
        }
    }
}

static bool needs_mask_of_batch(const analysis *facts) {
    for (ir_value value = 0; value < facts->length; value++) {
        const ir_op op = instruction_at(facts, value)->op;
        if (facts->values[value].scope->divergent || op == IR_EMIT || op == IR_CUT || op == IR_STORE_ELEMENT)
            return true;
    }
    return false;
}

void cpu_lay_out(compiler *c) {
    cpu_shader *shader = c->shader;
    memset(shader->outputs, 0xff, sizeof shader->outputs);
    shader->vertex_flags = shader->vertex_count = shader->discarded = NO_REGISTER;
    lay_out_inputs(c);
    if (c->facts.first_discard != IR_NONE) {
        shader->discarded = reserve_visible(c, 1);
        clear(c, register_place(shader->discarded));
    }
    if (c->stage == SCRIM_STAGE_GEOMETRY)
        lay_out_vertices(c);
    else
        lay_out_outputs(c);
    lay_out_tables_and_arrays(c);
    if (needs_mask_of_batch(&c->facts)) {
        c->facts.whole->mask = assembler_reserve(&c->out, 1);
        emit_into(c, c->facts.whole->mask, STEP_LIVE_LANES, NOWHERE, NOWHERE);
    }
}
