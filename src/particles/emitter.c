/* An emitter on a device: its shaders, its draws, and stream output for those who want the particles as vertices. */
#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/float_mode.h"
#include "fixed/builtin.h"
#include "particles/particles.h"

extern const char particles_hlsl[];

typedef enum emitter_entry { SIMULATE, KEEP, EXPAND, SHADE, ENTRY_COUNT } emitter_entry;

struct scrim_emitter {
    scrim_device *device;
    scrim_emitter_desc desc; /* complete, and without its keys */
    double time;
    scrim_shader *shaders[ENTRY_COUNT];
    scrim_buffer *constants, *run_buffer;
    run_constants run, uploaded_run;
    uint32_t tag;

    scrim_input_layout *layout;
    scrim_stream_layout *stream_layout;
    scrim_buffer *vertices;
    bool streamed; /* `vertices` holds the particles of `time` */
    scrim_burst bursts[];
};

/* ---- Drawing runs ---- */

static bool bind_shader(scrim_emitter *emitter, emitter_entry entry, scrim_error *error) {
    static const struct {
        const char *name, *profile;
        scrim_stage stage;
    } entries[] = {{"simulate", "vs_4_0", SCRIM_STAGE_VERTEX},
                   {"keep", "gs_4_0", SCRIM_STAGE_GEOMETRY},
                   {"expand", "gs_4_0", SCRIM_STAGE_GEOMETRY},
                   {"shade", "ps_4_0", SCRIM_STAGE_PIXEL}};
    const scrim_emitter_desc *desc = &emitter->desc;
    if (!emitter->shaders[entry]) {
        builtin_macros macros = {0};
        builtin_define(&macros, "SHAPE", desc->shape);
        builtin_define(&macros, "FACING", desc->facing);
        builtin_define(&macros, "PRESET", desc->blend);
        builtin_define(&macros, "KEY_COUNT", desc->key_count);
        builtin_define(&macros, "HAS_DRAG", desc->drag > 0);
        builtin_define(&macros, "HAS_FRAMES", desc->flipbook.columns * desc->flipbook.rows > 1);
        builtin_define(&macros, "TEXTURED", desc->texture != NULL);
        emitter->shaders[entry] = builtin_compile("particles.hlsl", particles_hlsl, &macros, entries[entry].name,
                                                  entries[entry].profile, error);
    }
    const scrim_stage stage = entries[entry].stage;
    return emitter->shaders[entry] && scrim_set_shader(emitter->device, stage, emitter->shaders[entry], error) &&
           scrim_set_constant_buffer(emitter->device, stage, 0, emitter->constants, error) &&
           scrim_set_constant_buffer(emitter->device, stage, 1, emitter->run_buffer, error);
}

static bool upload_run(scrim_emitter *emitter, scrim_error *error) {
    return builtin_upload(emitter->device, &emitter->run_buffer, &emitter->uploaded_run, &emitter->run,
                          sizeof emitter->run, error);
}

static bool draw_run(void *user, const particle_run *run, scrim_error *error) {
    scrim_emitter *emitter = user;
    emitter->run.first_age = run->first_age;
    emitter->run.interval = run->interval;
    emitter->run.first_number = run->first_number;
    emitter->run.seed = run->seed;
    const scrim_draw_desc draw = {SCRIM_TOPOLOGY_POINT_LIST, run->count, .tag = emitter->tag};
    return upload_run(emitter, error) && scrim_draw(emitter->device, &draw, error);
}

static bool simulate_into(scrim_emitter *emitter, emitter_entry geometry, scrim_error *error) {
    return bind_shader(emitter, SIMULATE, error) && bind_shader(emitter, geometry, error) &&
           scrim_set_stream_layout(emitter->device, geometry == KEEP ? emitter->stream_layout : NULL, error) &&
           emitter_visit_runs(&emitter->desc, emitter->time, draw_run, emitter, error);
}

/* Runs `work`, and puts the device's state and the caller's floating-point mode back after it. */
static bool with_saved_state(scrim_emitter *emitter, bool (*work)(scrim_emitter *, scrim_error *), scrim_error *error) {
    scrim_state_block *saved = scrim_state_save(emitter->device, SCRIM_STATE_ALL & ~SCRIM_STATE_TARGETS, error);
    if (!saved)
        return false;
    const float_mode mode = float_mode_enter();
    const bool done = work(emitter, error);
    float_mode_leave(mode);
    scrim_state_restore(saved);
    return done;
}

/* ---- Particles as vertices ---- */

static bool add_count(void *user, const particle_run *run, scrim_error *error) {
    (void)error;
    *(size_t *)user += run->count;
    return true;
}

static bool make_room(scrim_emitter *emitter, scrim_error *error) {
    static const scrim_stream_element elements[] = {{"POSITION"}, {"VELOCITY"}, {"COLOR"}, {"TEXCOORD"}};
    const scrim_stream_layout_desc layout = {elements, COUNT_OF(elements), .rasterizer_disable = true};
    if (!emitter->stream_layout &&
        !(emitter->stream_layout = scrim_stream_layout_create(emitter->device, &layout, error)))
        return false;
    size_t count = 1;
    emitter_visit_runs(&emitter->desc, emitter->time, add_count, &count, NULL);
    if (emitter->vertices && scrim_buffer_size(emitter->vertices) >= count * sizeof(scrim_particle))
        return true;
    scrim_buffer_release(emitter->vertices);
    emitter->vertices =
        scrim_buffer_create(emitter->device, &(scrim_buffer_desc){(count + count / 8) * sizeof(scrim_particle)}, error);
    return emitter->vertices != NULL;
}

static bool stream_out(scrim_emitter *emitter, scrim_error *error) {
    scrim_device *device = emitter->device;
    if (!make_room(emitter, error))
        return false;
    scrim_buffer *callers = scrim_get_state(device)->stream_buffers[0];
    callers = callers ? scrim_buffer_retain(callers) : NULL;
    emitter->streamed = scrim_set_shader(device, SCRIM_STAGE_PIXEL, NULL, error) &&
                        scrim_set_stream_buffer(device, 0, emitter->vertices, 0, error) &&
                        simulate_into(emitter, KEEP, error);
    scrim_set_stream_buffer(device, 0, callers, SCRIM_APPEND, NULL);
    scrim_buffer_release(callers);
    return emitter->streamed;
}

static bool update_vertices(scrim_emitter *emitter, scrim_error *error) {
    return emitter->streamed || with_saved_state(emitter, stream_out, error);
}

static bool takes_vertices(scrim_effect *effect, uint32_t pass) {
    return scrim_effect_pass_shader(effect, pass, SCRIM_STAGE_VERTEX) ||
           scrim_effect_pass_shader(effect, pass, SCRIM_STAGE_GEOMETRY);
}

static bool serve_effect(scrim_emitter *emitter, scrim_error *error) {
    scrim_effect *effect = emitter->desc.effect;
    if (!effect)
        return true;
    const scrim_technique_info *technique = scrim_effect_current_technique(effect);
    if (!scrim_effect_set_technique(effect, technique, error))
        return false;
    for (uint32_t pass = 0; pass < technique->pass_count; pass++)
        if (takes_vertices(effect, pass))
            return update_vertices(emitter, error);
    return true;
}

bool scrim_emitter_set_time(scrim_emitter *emitter, double time, scrim_error *error) {
    if (!(fabs(time) <= 1e12))
        return FAIL(error, SCRIM_ERROR_INVALID_ARGUMENT, "time must be finite, and within 1e12 seconds of 0");
    emitter->streamed &= time == emitter->time;
    emitter->time = time;
    return serve_effect(emitter, error);
}

bool scrim_emitter_read(scrim_emitter *emitter, scrim_particle *particles, size_t capacity, size_t *count,
                        scrim_error *error) {
    size_t size;
    if (!update_vertices(emitter, error) || !scrim_buffer_filled_size(emitter->vertices, &size, error))
        return false;
    *count = size / sizeof *particles;
    const size_t copied = MIN(*count, capacity);
    return !copied || scrim_buffer_read(emitter->vertices, 0, particles, copied * sizeof *particles, error);
}

/* ---- Drawing ---- */

/* Fog must lead to the colour that the preset takes for nothing, where there is one. */
static bool set_fog(scrim_device *device, scrim_blend_preset preset, scrim_error *error) {
    scrim_legacy_state legacy = scrim_get_state(device)->legacy;
    legacy.fog_enable &=
        legacy.fog_table_mode && preset != SCRIM_PRESET_PREMULTIPLIED && preset != SCRIM_PRESET_DUAL_SOURCE;
    for (int i = 0; i < 3 && (preset == SCRIM_PRESET_ADDITIVE || preset == SCRIM_PRESET_MULTIPLY); i++)
        legacy.fog_color[i] = preset == SCRIM_PRESET_MULTIPLY;
    return scrim_set_legacy(device, &legacy, error);
}

static bool blends(const scrim_emitter_desc *desc) {
    const scrim_technique_info *technique = desc->effect ? scrim_effect_current_technique(desc->effect) : NULL;
    for (uint32_t pass = 0; technique && pass < technique->pass_count; pass++)
        if (technique->passes[pass].sets & SCRIM_PASS_SETS_BLEND)
            return true;
    return desc->blend != SCRIM_PRESET_OPAQUE;
}

static bool set_states(const scrim_emitter *emitter, scrim_error *error) {
    scrim_device *device = emitter->device;
    const scrim_blend_state blend = scrim_blend_from_preset(emitter->desc.blend);
    scrim_rasterizer_state rasterizer = scrim_get_state(device)->rasterizer;
    scrim_depth_stencil_state depth = scrim_get_state(device)->depth_stencil;
    rasterizer.cull = SCRIM_CULL_NONE;
    depth.depth_write_disable |= blends(&emitter->desc);
    return scrim_set_blend(device, &blend, error) && scrim_set_rasterizer(device, &rasterizer, error) &&
           scrim_set_depth_stencil(device, &depth, error) && set_fog(device, emitter->desc.blend, error) &&
           scrim_set_texture(device, SCRIM_STAGE_PIXEL, 0, emitter->desc.texture, error) &&
           scrim_set_sampler(device, SCRIM_STAGE_PIXEL, 0, NULL, error);
}

static bool bind_vertices(scrim_emitter *emitter, scrim_error *error) {
#define ELEMENT(semantic, format, field) \
    { semantic, SCRIM_FORMAT_##format##_FLOAT, offsetof(scrim_particle, field) }
    static const scrim_vertex_element elements[] = {
        ELEMENT("POSITION", RGB32, position), ELEMENT("VELOCITY", RGB32, velocity), ELEMENT("NORMAL", RGB32, velocity),
        ELEMENT("COLOR", RGBA32, color),      ELEMENT("TEXCOORD", RGBA32, size),    ELEMENT("SIZE", R32, size),
        ELEMENT("PSIZE", R32, size),          ELEMENT("ANGLE", R32, angle),         ELEMENT("LIFE", R32, life),
        ELEMENT("FRAME", R32, frame)};
    if (!emitter->layout)
        emitter->layout = scrim_input_layout_create(emitter->device, elements, COUNT_OF(elements), error);
    return emitter->layout && scrim_set_input_layout(emitter->device, emitter->layout, error) &&
           scrim_set_vertex_buffer(emitter->device, 0,
                                   &(scrim_vertex_binding){emitter->vertices, sizeof(scrim_particle)}, error);
}

static bool draw_pass(scrim_emitter *emitter, uint32_t pass, scrim_error *error) {
    scrim_effect *effect = emitter->desc.effect;
    for (scrim_stage stage = 0; stage < SCRIM_STAGE_COUNT; stage++)
        scrim_set_shader(emitter->device, stage, NULL, NULL);
    if (!scrim_effect_begin_pass(effect, pass, error))
        return false;
    const scrim_draw_desc points = {SCRIM_TOPOLOGY_POINT_LIST, .automatic = true, .tag = emitter->tag};
    const bool drawn = takes_vertices(effect, pass) ? scrim_draw(emitter->device, &points, error)
                                                    : (scrim_effect_pass_shader(effect, pass, SCRIM_STAGE_PIXEL) ||
                                                       bind_shader(emitter, SHADE, error)) &&
                                                          simulate_into(emitter, EXPAND, error);
    return drawn && scrim_effect_end_pass(effect, error);
}

static bool draw(scrim_emitter *emitter, scrim_error *error) {
    scrim_effect *effect = emitter->desc.effect;
    if (!set_states(emitter, error))
        return false;
    if (!effect)
        return bind_shader(emitter, SHADE, error) && simulate_into(emitter, EXPAND, error);
    uint32_t passes;
    if (!serve_effect(emitter, error) || !bind_vertices(emitter, error) ||
        !scrim_effect_begin(effect, 0, &passes, error))
        return false;
    bool drawn = true;
    for (uint32_t pass = 0; drawn && pass < passes; pass++)
        drawn = draw_pass(emitter, pass, error);
    return scrim_effect_end(effect, drawn ? error : NULL) && drawn;
}

bool scrim_emitter_draw(scrim_emitter *emitter, const scrim_emitter_draw_desc *desc, scrim_error *error) {
    if (!desc)
        return FAIL(error, SCRIM_ERROR_INVALID_ARGUMENT, "desc is NULL");
    const float_mode mode = float_mode_enter();
    run_constants *run = &emitter->run;
    run->to_camera = scrim_mat4_multiply(scrim_mat4_or_identity(desc->world), scrim_mat4_or_identity(desc->view));
    run->to_clip = scrim_mat4_or_identity(desc->projection);
    run->world_scale = 0;
    for (int row = 0; row < 3; row++)
        run->world_scale += scrim_vec3_length(
            (scrim_vec3){run->to_camera.m[row][0], run->to_camera.m[row][1], run->to_camera.m[row][2]});
    run->world_scale /= 3;
    float_mode_leave(mode);
    emitter->tag = desc->tag;
    return with_saved_state(emitter, draw, error);
}

/* ---- Lifetime ---- */

static scrim_emitter *create(scrim_device *device, const scrim_emitter_desc *desc, scrim_error *error) {
    if (!(device || FAIL(error, SCRIM_ERROR_INVALID_ARGUMENT, "an emitter needs a device")) ||
        !emitter_check(desc, error))
        return NULL;
    scrim_emitter *emitter = calloc(1, sizeof *emitter + desc->burst_count * sizeof *desc->bursts);
    if (!emitter) {
        FAIL_MEMORY(error);
        return NULL;
    }
    emitter->device = device;
    emitter->desc = emitter_complete(desc);
    const emitter_constants constants = emitter_make_constants(&emitter->desc);
    for (uint32_t i = 0; i < desc->burst_count; i++)
        emitter->bursts[i] = desc->bursts[i];
    emitter->desc.bursts = emitter->bursts;
    emitter->desc.keys = NULL;
    emitter->desc.texture = desc->texture ? scrim_texture_retain(desc->texture) : NULL;
    emitter->constants =
        scrim_buffer_create(device, &(scrim_buffer_desc){sizeof constants, &constants, .constant = true}, error);
    if (emitter->constants && upload_run(emitter, error))
        return emitter;
    scrim_emitter_destroy(emitter);
    return NULL;
}

scrim_emitter *scrim_emitter_create(scrim_device *device, const scrim_emitter_desc *desc, scrim_error *error) {
    const float_mode mode = float_mode_enter();
    scrim_emitter *emitter = create(device, desc, error);
    float_mode_leave(mode);
    return emitter;
}

void scrim_emitter_destroy(scrim_emitter *emitter) {
    if (!emitter)
        return;
    for (int i = 0; i < ENTRY_COUNT; i++)
        scrim_shader_release(emitter->shaders[i]);
    scrim_texture_release(emitter->desc.texture);
    scrim_buffer_release(emitter->constants);
    scrim_buffer_release(emitter->run_buffer);
    scrim_buffer_release(emitter->vertices);
    scrim_input_layout_release(emitter->layout);
    scrim_stream_layout_release(emitter->stream_layout);
    free(emitter);
}
