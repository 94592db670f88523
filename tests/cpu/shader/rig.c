#include "rig.h"

#include "base/float_mode.h"

#define DECLARE(isa)                              \
    extern const cpu_executor cpu_executor_##isa; \
    extern const texel_kernels texel_kernels_##isa;
#define DESCRIBE(isa, has_fma) {#isa, &cpu_executor_##isa, &texel_kernels_##isa, has_fma},
DECLARE(avx512)
DECLARE(avx2)
DECLARE(baseline)
DECLARE(neon)

static const instruction_set SETS[] = {
#ifdef SCRIM_HAS_AVX512
    DESCRIBE(avx512, true)
#endif
#ifdef SCRIM_HAS_AVX2
        DESCRIBE(avx2, true)
#endif
#ifdef SCRIM_HAS_BASELINE
            DESCRIBE(baseline, false)
#endif
#ifdef SCRIM_HAS_NEON
                DESCRIBE(neon, true)
#endif
};

static bool can_run(const instruction_set *set) {
#ifdef __x86_64__
#ifndef SCRIM_EMULATE_AVX512
    if (strcmp(set->name, "avx512") == 0)
        return __builtin_cpu_supports("avx512bw");
#endif
    if (set->has_fma)
        return __builtin_cpu_supports("avx2");
#endif
    return set != NULL;
}

const instruction_set *next_instruction_set(const instruction_set *set) {
    for (set = set ? set + 1 : SETS; set < SETS + COUNT_OF(SETS); set++)
        if (can_run(set))
            return set;
    return NULL;
}

rig *rig_create(scrim_stage stage) {
    rig *r = calloc(1, sizeof *r);
    assert_non_null(r);
    r->stage = stage;
    r->program.stages[stage] = (program_stage){.present = true,
                                               .constant_buffer_count = 1,
                                               .constant_sizes = {sizeof r->constants},
                                               .sampler_count = 1,
                                               .resource_count = 1,
                                               .resources = &r->resource};
    r->code = &r->program.stages[stage].code;
    r->builder = ir_builder_create(r->code, &r->memory, false);
    return r;
}

void rig_destroy(rig *r) {
    arena_free(&r->memory);
    free(r->registers);
    free(r);
}

bool rig_compile(rig *r, const instruction_set *set) {
    const char *fault = ir_validate(r->code, &r->memory);
    if (fault)
        fail_msg("%s", fault);
    const float_mode mode = float_mode_enter();
    r->shader = set->executor->compile(&r->program, r->stage, &r->memory, &r->error);
    float_mode_leave(mode);
    free(r->registers);
    r->registers = r->shader ? aligned_alloc(64, r->shader->register_words * sizeof *r->registers) : NULL;
    return r->shader != NULL;
}

bool rig_run(rig *r, const instruction_set *set, uint32_t first_lane, uint32_t lanes) {
    const cpu_shader *shader = r->shader;
    memset(r->registers, lanes & 4 ? 0xff : 0x5c, shader->register_words * sizeof *r->registers);
    for (uint32_t slot = 0; slot < shader->input_count; slot++)
        if (shader->inputs[slot] != NO_REGISTER)
            memcpy(r->registers + shader->inputs[slot], r->inputs[slot] + first_lane, lanes * sizeof(uint32_t));
    const cpu_bindings bindings = {(const uint32_t *[]){r->constants}, &r->view,
                                   (const scrim_sampler_desc *[]){&r->sampler}};
    void *uniforms = malloc(shader->uniform_bytes);
    assert_non_null(uniforms);
    const float_mode mode = float_mode_enter();
    set->executor->prepare(shader, &bindings, uniforms);
    const bool ended = set->executor->run(shader, &(cpu_batch){r->registers, uniforms, lanes, r->interpolate, r});
    float_mode_leave(mode);
    free(uniforms);
    return ended;
}

const uint32_t *rig_output(const rig *r, uint32_t slot) {
    static const uint32_t ZEROS[BATCH_LANES];
    return r->shader->outputs[slot] == NO_REGISTER ? ZEROS : r->registers + r->shader->outputs[slot];
}
