/* Runs .shader_test scripts through the public API. A script is a list of [sections], which define shaders and
 * resources, and [test] sections of commands, which draw and probe pixels. It is run once for each shader model. */
#ifndef SCRIM_TOOLS_SHADER_TEST_RUNNER_H
#define SCRIM_TOOLS_SHADER_TEST_RUNNER_H

#include <scrim/effect.h>
#include <scrim/pipeline.h>

#include "base/array.h"

/* ---- report.c ---- */

typedef enum check_kind { CHECK_PROBE, CHECK_COMPILES, CHECK_REFUSED, CHECK_KIND_COUNT } check_kind;

typedef struct skip_count {
    const char *reason;
    check_kind kind;
    unsigned count;
} skip_count;

typedef struct report {
    unsigned passed[CHECK_KIND_COUNT], failed[CHECK_KIND_COUNT];
    unsigned script_errors;
    skip_count skips[16];
} report;

void report_skip(report *totals, check_kind kind, const char *reason);
void report_print(const report *totals);

/* ---- scan.c: each call skips blanks, and moves on only when it succeeds ---- */

typedef struct scanner {
    const char *next;
} scanner;

/* The start of the next line, or NULL after the last. */
static inline const char *next_line(const char *text) {
    const char *end = strchr(text, '\n');
    return end && end[1] ? end + 1 : NULL;
}

/* Whether the rest of the line is empty, or a % comment. */
bool scan_is_over(scanner line);

/* Words end at a word boundary, and a space between them stands for any blanks. */
bool scan_text(scanner *line, const char *text);
bool scan_float(scanner *line, float *value);
bool scan_uint(scanner *line, uint32_t *value);
bool scan_word(scanner *line, bool is_float, uint32_t *bits);
bool scan_comparison(scanner *line, scrim_comparison *comparison);
bool scan_format(scanner *line, scrim_format *format);

/* "(a, b, ...)"; returns how many words it held. */
uint32_t scan_tuple(scanner *line, bool is_float, uint32_t words[4]);

/* "(sm>=4 & sm<6 | tag)". `model` is in tenths. Tags name other runtimes, so each is false. */
bool scan_condition(scanner *line, uint32_t model);

/* ---- The state of one run ---- */

enum { TARGET_WIDTH = 640, TARGET_HEIGHT = 480, UNIFORM_WORDS = 1024, DEPTH_TARGET = SCRIM_MAX_TARGETS };

typedef struct runner {
    scrim_device *device;
    report *totals;
    const char *path;
    unsigned line_number;
    uint32_t model;
    bool applies, row_major, needs_fog; /* by the latest [require] */

    scrim_shader *shaders[SCRIM_STAGE_COUNT];
    enum shader_state { SHADER_USABLE, SHADER_MEANT_TO_FAIL, SHADER_FAILED } shader_states[SCRIM_STAGE_COUNT];
    scrim_vertex_element elements[SCRIM_MAX_VERTEX_ELEMENTS];
    char semantics[SCRIM_MAX_VERTEX_ELEMENTS][80];
    uint32_t element_count, strides[SCRIM_MAX_VERTEX_BUFFERS];
    scrim_buffer *vertex_buffers[SCRIM_MAX_VERTEX_BUFFERS];
    scrim_texture *targets[DEPTH_TARGET + 1];
    uint32_t uniforms[UNIFORM_WORDS];
    scrim_viewport viewports[SCRIM_MAX_VIEWPORTS];
    uint32_t viewport_count;
    scrim_comparison depth_func;
    scrim_legacy_state legacy;

    enum { DRAW_DONE, DRAW_SKIPPED, DRAW_FAILED } last_draw;
    scrim_subresource image; /* what `pixels` holds */
    ARRAY(uint32_t) pixels;
    scrim_error error;
} runner;

PRINTF_LIKE(2) void runner_complain(const runner *run, const char *format, ...);

/* script.c */
void run_script(runner *run, const char *text);

/* The rest return false for a line that they cannot read, or for a call that fails and has filled `error`. */

/* resources.c. `body` is the section's lines. */
bool define_resource(runner *run, scanner header, const char *body);
bool define_sampler(runner *run, scanner header, const char *body);
bool define_input_layout(runner *run, const char *body);
bool bind_view(runner *run, uint32_t slot, const scrim_view *view);

/* commands.c */
bool run_command(runner *run, scanner line);

/* probe.c */
bool run_probe(runner *run, scanner line);

#endif
