/* The order of the linker's steps; linker.h has the design. */
#include "base/error.h"
#include "hlsl/shader.h"
#include "pipeline/link/linker.h"

static bool rewrite(void *user, ir_builder *builder, const ir_instruction *instruction, const ir_value *operands,
                    ir_value *result) {
    stage_linker *linker = user;
    switch (instruction->op) {
    case IR_INPUT:
    case IR_INPUT_AT:
    case IR_INPUT_CENTROID: *result = link_read_input(linker, instruction, operands); return true;
    case IR_OUTPUT:
        *result = ir_emit(builder, IR_STORE, operands, linker->first_output_variable + instruction->a, 0);
        return true;
    case IR_EMIT: link_write_vertex(linker, instruction->a); return false;
    case IR_SYSTEM:
        if (instruction->a != IR_SV_SAMPLE_COUNT)
            return false;
        *result = ir_uint(builder, linker->key->samples);
        return true;
    default: *result = link_adapt_resource(linker, instruction, operands); return *result != IR_NONE;
    }
}

static void rewrite_code(stage_linker *linker, const scrim_shader *shader) {
    linker->builder = ir_builder_create(&linker->code, linker->scratch, shader->optimize);
    linker->first_output_variable = linker->code.variable_count;
    for (uint32_t slot = 0; slot < 4 * shader->info.output_count; slot++)
        ir_add_variable(linker->builder);
    ir_append(linker->builder, &shader->code, rewrite, linker);
    if (linker->stage == SCRIM_STAGE_VERTEX)
        link_write_vertex(linker, 0);
    else if (linker->stage == SCRIM_STAGE_PIXEL)
        link_write_pixel(linker);
    if (shader->optimize)
        ir_optimize(&linker->code, linker->scratch);
    else
        ir_remove_dead_code(&linker->code, linker->scratch);
}

static void describe_code(const stage_linker *linker) {
    linked_program *program = &linker->result->program;
    program_stage *stage = &program->stages[linker->stage];
    stage->present = true;
    stage->code = ir_copy(&linker->code, linker->memory);
    for (size_t i = 0; i < stage->code.instructions.count; i++) {
        const ir_instruction *instruction = &stage->code.instructions.items[i];
        if (instruction->op == IR_SYSTEM)
            stage->system_values |= 1U << instruction->a;
        program->discards |= instruction->op == IR_DISCARD;
    }
    if (linker->stage == SCRIM_STAGE_GEOMETRY)
        program->geometry = linker->info->geometry;
    if (linker->stage == SCRIM_STAGE_PIXEL)
        program->per_sample |= linker->reads_sample_position || stage->system_values & 1U << IR_SV_SAMPLE_INDEX;
}

static bool link_stage_code(stage_linker *linker) {
    link_match_signatures(linker);
    if (!link_plan_outputs(linker))
        return false;
    rewrite_code(linker, linker->key->shaders[linker->stage]);
    if (!link_number_inputs(linker))
        return false;
    link_number_bindings(linker);
    describe_code(linker);
    return true;
}

static bool link_stages(const stage_linker *common) {
    const link_key *key = common->key;
    if (!link_plan_rasterizing(key, &common->result->program, common->error))
        return false;
    const scrim_shader_info *chain[SCRIM_STAGE_COUNT + 1] = {0};
    uint32_t count = 0;
    for (scrim_stage stage = 0; stage < SCRIM_STAGE_COUNT; stage++)
        if (key->shaders[stage] && (stage != SCRIM_STAGE_PIXEL || common->result->program.rasterizes))
            chain[count++] = &key->shaders[stage]->info;

    wire_list wires = {0};
    for (uint32_t i = count; i-- > 0;) {
        stage_linker linker = *common;
        linker.stage = chain[i]->stage;
        linker.info = chain[i];
        linker.producer = i ? chain[i - 1] : NULL;
        linker.consumer = chain[i + 1];
        linker.outgoing = wires;
        if (!link_stage_code(&linker))
            return false;
        wires = linker.incoming;
    }
    return true;
}

static bool link_or_jump(const stage_linker *common, jmp_buf *on_failure) {
    if (setjmp(*on_failure))
        return FAIL_MEMORY(common->error);
    return link_stages(common);
}

bool link_program(const link_key *key, link_result *result, arena *memory, scrim_error *error) {
    jmp_buf on_failure;
    arena scratch = {.on_failure = &on_failure};
    memory->on_failure = &on_failure;
    const stage_linker common = {.key = key, .result = result, .memory = memory, .scratch = &scratch, .error = error};
    const bool linked = link_or_jump(&common, &on_failure);
    memory->on_failure = NULL;
    arena_free(&scratch);
    return linked;
}
