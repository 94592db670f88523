/* The executor's entry points, and its scalar arithmetic. */
#include "cpu/shader/arithmetic.h"
#include "cpu/shader/strip.h"

/* One lane of the vector operation, so that a value is the same whether or not it was found to be uniform. */
static uint32_t evaluate(const scalar_step *scalar, const uint32_t *scalars) {
    const vint x = vi_splat((int32_t)scalars[scalar->operands[0]]), y = vi_splat((int32_t)scalars[scalar->operands[1]]);
    const vint z = vi_splat((int32_t)scalars[scalar->operands[2]]);
    switch (scalar->op) {
#define X(name, ...) \
    case IR_##name: return (uint32_t)op_##name(x, y, z)[0];
        IR_ARITHMETIC_OPS(X)
#undef X
    default: return (uint32_t)x[0];
    }
}

void KERNEL(cpu_run_scalars)(strip *s, const scalar_step *steps, size_t count) {
    uint32_t *scalars = s->scalars;
    for (size_t n = 0; n < count; n++) {
        const scalar_step *scalar = &steps[n];
        if (scalar->op == STEP_MOVE) {
            scalars[scalar->result] = scalars[scalar->operands[0]];
        } else if (scalar->op == STEP_LOOK_UP) {
            const word_table *table = &s->code->tables.items[scalar->operands[1]];
            const uint32_t index = scalars[scalar->operands[0]] + scalar->operands[2];
            scalars[scalar->result] = index < table->length ? table_words(s, table)[index] : 0;
        } else {
            scalars[scalar->result] = evaluate(scalar, scalars);
        }
    }
}

INLINE strip strip_for(const cpu_shader *shader, const void *uniforms) {
    const cpu_shader_code *code = shader->code;
    const void *const *buffers = uniforms, *const *views = buffers + code->buffer_count;
    const void *const *samplers = views + code->view_count;
    return (strip){.shader = shader,
                   .code = code,
                   .bindings = {(const uint32_t *const *)buffers, (const cpu_view *const *)views,
                                (const scrim_sampler_desc *const *)samplers},
                   .scalars = (uint32_t *)(samplers + code->sampler_count)};
}

static const cpu_shader *compile(const linked_program *program, scrim_stage stage, arena *memory, scrim_error *error) {
    return cpu_shader_compile(&KERNEL(cpu_steps), program, stage, memory, error);
}

static void prepare(const cpu_shader *shader, const cpu_bindings *bindings, void *uniforms) {
    const cpu_shader_code *code = shader->code;
    const void **pointers = uniforms;
    for (uint32_t n = 0; n < code->buffer_count; n++)
        *pointers++ = bindings->constants[n];
    for (uint32_t n = 0; n < code->view_count; n++)
        *pointers++ = bindings->views[n];
    for (uint32_t n = 0; n < code->sampler_count; n++)
        *pointers++ = bindings->samplers[n];

    strip s = strip_for(shader, uniforms);
    memcpy(s.scalars, code->scalars.items, code->scalars.count * sizeof *s.scalars);
    const scalar_load *loads = code->loads.items;
    for (size_t n = 0, count = code->loads.count; n < count; n++)
        s.scalars[loads[n].result] = s.bindings.constants[loads[n].buffer][loads[n].word];
    KERNEL(cpu_run_scalars)(&s, code->prepared_steps.items, code->prepared_steps.count);
}

static bool run(const cpu_shader *shader, const cpu_batch *batch) {
    vint handed_back[STRIP_VECTORS];
    strip s = strip_for(shader, batch->uniforms);
    s.batch = batch;
    s.handed_back = handed_back;
    if (s.code->strip_steps.count)
        s.scalars =
            memcpy(batch->registers + s.code->scalar_copy, s.scalars, s.code->scalars.count * sizeof *s.scalars);
    for (; s.first_lane < batch->lanes && !s.endless; s.first_lane += STRIP_LANES) {
        s.file = (char *)(batch->registers + s.first_lane);
        s.lanes = MIN(batch->lanes - s.first_lane, (uint32_t)STRIP_LANES);
        s.vector_count = (uint32_t)divide_up(s.lanes, LANES);
        s.rounds = 0;
        s.work = 0;
        KERNEL(cpu_run_steps)(&s);
    }
    return !s.endless;
}

const cpu_executor KERNEL(cpu_executor) = {compile, prepare, run};
