#include "run.h"

#include <math.h>

static scrim_shader *compile_source(const char *profile, const scrim_source *source) {
    scrim_error error = {0};
    scrim_shader *shader = scrim_shader_compile(source, "main", profile, &error);
    if (!shader)
        print_error("%s\n%s\n", source->text, error.message);
    assert_non_null(shader);
    arena memory = {0};
    const char *fault = ir_validate(&shader->code, &memory);
    if (fault)
        fail_msg("%s\n%s", source->text, fault);
    arena_free(&memory);
    return shader;
}

scrim_shader *compile(const char *profile, const char *text) { return compile_source(profile, &(scrim_source){text}); }

scrim_shader *compile_example(const char *profile, const char *globals, const char *body, bool optimize) {
    arena memory = {0};
    const char *text = arena_print(&memory, "%s\nfloat4 main(float4 v : TEXCOORD0) : SV_Target { %s }", globals, body);
    scrim_shader *shader = compile_source(profile, &(scrim_source){text, .skip_optimization = !optimize});
    arena_free(&memory);
    return shader;
}

void run_shader(const scrim_shader *shader, ir_invocation *invocation) {
    for (uint32_t i = 0; i < 4; i++)
        invocation->inputs[0][i] = float_bits((float)i + 1);
    for (uint32_t i = 0; i < shader->info.constant_buffer_count; i++) {
        const scrim_constant_buffer_info *buffer = &shader->info.constant_buffers[i];
        invocation->buffers[buffer->slot].words = buffer->defaults;
        invocation->buffers[buffer->slot].count = buffer->size / 4;
    }
    assert_true(ir_interpret(&shader->code, invocation));
}

void assert_output(const ir_invocation *invocation, const float expected[4], float tolerance, const char *label) {
    for (int i = 0; i < 4; i++) {
        const float found = bits_float(invocation->outputs[i]);
        if (!(fabsf(found - expected[i]) <= tolerance * fmaxf(1, fabsf(expected[i]))))
            fail_msg("%s\ncomponent %d is %.9g, not %.9g", label, i, found, expected[i]);
    }
}

void assert_examples(const char *profile, const example *examples, size_t count, float tolerance) {
    for (size_t i = 0; i < count * 2; i++) {
        const example *one = &examples[i / 2];
        scrim_shader *shader = compile_example(profile, one->globals, one->body, i % 2);
        ir_invocation invocation = {0};
        run_shader(shader, &invocation);
        assert_output(&invocation, one->expected, tolerance, one->body);
        scrim_shader_release(shader);
    }
}
