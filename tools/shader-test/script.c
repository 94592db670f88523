/* Splits a script into sections, and handles requirements and shaders. */
#include <stdio.h>

#include "runner.h"

static const char DEFAULT_VERTEX_SHADER[] = "float4 main(float4 p : POSITION) : SV_Position { return p; }";

static void note_error(runner *run, const char *line) {
    if (run->error.code == SCRIM_OK)
        runner_complain(run, "cannot read: %s", line);
    else
        runner_complain(run, "%s", run->error.message);
    run->error.code = SCRIM_OK;
    run->totals->script_errors++;
}

static bool line_has(const char *line, const char *word) {
    return memmem(line, strcspn(line, "\n"), word, strlen(word)) != NULL;
}

/* Every optional feature that a script can require is present. Fog is Direct3D 9's, and is probed at its centres. */
static void require(runner *run, const char *body) {
    run->applies = true;
    run->row_major = run->needs_fog = false;
    for (; body; body = next_line(body)) {
        scanner line = {body};
        if (scan_text(&(scanner){body}, "shader model"))
            run->applies &= scan_condition(&line, run->model);
        else if (scan_text(&line, "fog"))
            run->needs_fog = true;
        else if (scan_text(&line, "options:"))
            run->row_major = line_has(body, "row-major") && !line_has(body, "column-major");
    }
    run->legacy.pixel_centers = run->needs_fog ? SCRIM_CENTERS_D3D9 : SCRIM_CENTERS_BY_SHADER;
}

/* ---- Shaders and effects ---- */

typedef enum expectation { COMPILES, IS_REFUSED, IS_NOT_IMPLEMENTED } expectation;

static expectation read_expectation(scanner header, uint32_t model) {
    expectation expected = COMPILES;
    for (;;) {
        const bool fails = scan_text(&header, "fail"), absent = !fails && scan_text(&header, "notimpl");
        if (!fails && !absent && !scan_text(&header, "todo"))
            return expected;
        if ((*header.next != '(' || scan_condition(&header, model)) && (fails || absent))
            expected = fails ? IS_REFUSED : IS_NOT_IMPLEMENTED;
    }
}

static void judge(runner *run, expectation expected, bool compiled) {
    const check_kind kind = expected == COMPILES ? CHECK_COMPILES : CHECK_REFUSED;
    if (expected == IS_NOT_IMPLEMENTED) {
        report_skip(run->totals, kind, "valid HLSL that Microsoft's compiler does not implement");
    } else if (compiled == (expected == COMPILES)) {
        run->totals->passed[kind]++;
    } else {
        run->totals->failed[kind]++;
        runner_complain(run, "%s", compiled ? "compiled, but must be refused" : run->error.message);
    }
    run->error.code = SCRIM_OK;
}

static bool compile(runner *run, scrim_stage stage, const char *text) {
    char profile[32];
    snprintf(profile, sizeof profile, "%cs_%u_%u", "vgp"[stage], run -> model / 10, run -> model % 10);
    scrim_shader_release(run->shaders[stage]);
    run->shaders[stage] =
        scrim_shader_compile(&(scrim_source){.text = text, .row_major = run->row_major}, "main", profile, &run->error);
    run->shader_states[stage] = run->shaders[stage] ? SHADER_USABLE : SHADER_FAILED;
    return run->shaders[stage] != NULL;
}

static void check_shader(runner *run, scrim_stage stage, scanner header, const char *text) {
    const expectation expected = read_expectation(header, run->model);
    judge(run, expected, compile(run, stage, text));
    if (expected != COMPILES)
        run->shader_states[stage] = SHADER_MEANT_TO_FAIL;
}

static void check_effect(runner *run, scanner header, const char *text) {
    const scrim_effect_desc desc = {.source = {.text = text, .row_major = run->row_major}};
    scrim_effect *effect = scrim_effect_create(NULL, &desc, &run->error);
    bool compiled = effect != NULL;
    for (uint32_t i = 0; compiled && i < scrim_effect_technique_count(effect); i++)
        compiled = scrim_effect_set_technique(effect, scrim_effect_technique_at(effect, i), &run->error);
    scrim_effect_destroy(effect);
    judge(run, read_expectation(header, run->model), compiled);
}

/* ---- Sections ---- */

static void run_test(runner *run, const char *body) {
    for (; body; body = next_line(body)) {
        run->line_number++;
        if (!run_command(run, (scanner){body}))
            note_error(run, body);
    }
}

static bool run_section(runner *run, scanner header, const char *body) {
    static const char *const STAGES[] = {"vertex shader", "geometry shader", "pixel shader"};
    if (scan_text(&header, "require")) {
        require(run, body);
        return true;
    }
    if (!run->applies)
        return true;
    for (scrim_stage stage = 0; stage < SCRIM_STAGE_COUNT; stage++) {
        if (scan_text(&header, STAGES[stage])) {
            check_shader(run, stage, header, body);
            return true;
        }
    }
    if (scan_text(&header, "sampler"))
        return define_sampler(run, header, body);
    if (scan_text(&header, "input layout"))
        return define_input_layout(run, body);
    if (scan_text(&header, "effect"))
        check_effect(run, header, body);
    else if (scan_text(&header, "test"))
        run_test(run, body);
    else
        return define_resource(run, header, body);
    return true;
}

/* Runs the section whose header is at `text`, with its comment lines left empty, and returns the next header. */
static const char *take_section(runner *run, const char *text) {
    const unsigned first_line = run->line_number;
    ARRAY(char) body = {0};
    bool succeeded = true;
    unsigned lines = 1;
    const char *line = next_line(text);
    for (; line && *line != '['; line = next_line(line), lines++) {
        for (size_t i = 0; *line != '%' && line[i] && line[i] != '\n'; i++)
            succeeded &= ARRAY_PUSH(body, line[i]);
        succeeded &= ARRAY_PUSH(body, '\n');
    }
    if (!succeeded || !ARRAY_PUSH(body, '\0') || (*text == '[' && !run_section(run, (scanner){text + 1}, body.items)))
        note_error(run, text);
    ARRAY_FREE(body);
    run->line_number = first_line + lines;
    return line;
}

void run_script(runner *run, const char *text) {
    run->applies = true;
    run->line_number = 1;
    if (!compile(run, SCRIM_STAGE_VERTEX, DEFAULT_VERTEX_SHADER) || !define_resource(run, (scanner){"rtv 0"}, NULL))
        note_error(run, text);
    while (text)
        text = take_section(run, text);
    for (size_t i = 0; i < SCRIM_STAGE_COUNT; i++)
        scrim_shader_release(run->shaders[i]);
    for (size_t i = 0; i < COUNT_OF(run->targets); i++)
        scrim_texture_release(run->targets[i]);
    for (size_t i = 0; i < COUNT_OF(run->vertex_buffers); i++)
        scrim_buffer_release(run->vertex_buffers[i]);
    ARRAY_FREE(run->pixels);
}
