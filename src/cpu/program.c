/* Compiles a linked program's stages for the executor, and lays out its vertices. */
#include "base/float_mode.h"
#include "cpu/device.h"

static void release_program(cpu_retiree *retiree) {
    cpu_program *program = (cpu_program *)retiree;
    arena_free(&program->memory);
    free(program);
}

static void lay_out_vertices(cpu_program *program) {
    const linked_program *linked = &program->linked;
    program->last_stage = linked->stages[SCRIM_STAGE_GEOMETRY].present ? SCRIM_STAGE_GEOMETRY : SCRIM_STAGE_VERTEX;
    program->reads_point_coordinates =
        linked->stages[SCRIM_STAGE_PIXEL].system_values & (1U << IR_SV_POINT_U | 1U << IR_SV_POINT_V);
    /* Varyings are stored four at a time. */
    const uint32_t words = linked->varying_count + (program->reads_point_coordinates ? 2 : 0);
    program->vertex_stride = (uint32_t)(sizeof(screen_vertex) + (words ? MAX(words, 4) : 0) * sizeof(float));

    const uint32_t distances = linked->clip_distance_count + linked->cull_distance_count;
    const bool beyond_position =
        distances || linked->writes_point_size || linked->writes_layer || linked->writes_viewport;
    program->slot_count = beyond_position ? VERTEX_DISTANCE + distances : VERTEX_POSITION + 4;
    for (uint32_t i = 0; i < linked->stream_word_count; i++) {
        const program_stream_word *word = &linked->stream_words[i];
        program->slot_count = MAX(program->slot_count, word->slot + 1);
        program->stream_words[linked->stream_buffers[word->buffer].stream]++;
    }
}

static void group_varyings(cpu_program *program, const ir_code *code) {
    const cpu_shader *shader = program->shaders[SCRIM_STAGE_PIXEL];
    const uint32_t count = MIN(program->linked.varying_count, shader->input_count);
    varying_run *run = ARENA_ARRAY(&program->memory, varying_run, count + 1);
    program->varying_runs = run;
    for (uint32_t i = 0; i < count; i++) {
        const program_varying how = program->linked.varyings[i];
        if (run->count > 0 && (run->how.interpolation != how.interpolation || run->how.sampling != how.sampling))
            run++;
        *run = (varying_run){i - run->count, run->count + 1, how};
        program->uses_centroid |= how.sampling == SCRIM_AT_CENTROID;
    }
    for (size_t i = 0; i < code->instructions.count; i++)
        program->uses_centroid |= code->instructions.items[i].op == IR_INPUT_CENTROID;
}

static bool compile_stages(cpu_program *program, const cpu_executor *executor, const linked_program *linked,
                           scrim_error *error) {
    for (scrim_stage stage = 0; stage < SCRIM_STAGE_COUNT; stage++) {
        /* Recorded draws may outlive the caller's code, and the executor reads its tables in place. */
        program->linked.stages[stage].code = ir_copy(&linked->stages[stage].code, &program->memory);
        if (linked->stages[stage].present &&
            !(program->shaders[stage] = executor->compile(&program->linked, stage, &program->memory, error)))
            return false;
    }
    program->linked.stream_words =
        arena_copy(&program->memory, linked->stream_words, linked->stream_word_count * sizeof *linked->stream_words);
    lay_out_vertices(program);
    if (program->shaders[SCRIM_STAGE_PIXEL])
        group_varyings(program, &linked->stages[SCRIM_STAGE_PIXEL].code);
    return true;
}

static bool compile(cpu_program *program, const cpu_executor *executor, const linked_program *linked,
                    scrim_error *error) {
    jmp_buf on_failure;
    program->memory.on_failure = &on_failure;
    if (setjmp(on_failure) != 0) {
        program->memory.on_failure = NULL;
        return FAIL_MEMORY(error);
    }
    const bool compiled = compile_stages(program, executor, linked, error);
    program->memory.on_failure = NULL;
    return compiled;
}

backend_program *cpu_create_program(backend_device *device, const linked_program *linked, scrim_error *error) {
    cpu_program *program = malloc(sizeof *program);
    if (!program) {
        FAIL_MEMORY(error);
        return NULL;
    }
    *program = (cpu_program){.retiree.release = release_program, .linked = *linked};
    const float_mode callers = float_mode_enter();
    const bool compiled = compile(program, as_device(device)->pass.kernels->executor, linked, error);
    float_mode_leave(callers);
    if (!compiled) {
        release_program(&program->retiree);
        return NULL;
    }
    return (backend_program *)program;
}

void cpu_destroy_program(backend_device *device, backend_program *handle) {
    cpu_program *program = (cpu_program *)handle;
    device_retire(as_device(device), &program->retiree, program->memory.size);
}
