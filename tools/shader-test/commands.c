/* The commands of a [test] section. */
#include <stdio.h>

#include "runner.h"

static bool set_uniform(runner *run, scanner line) {
    uint32_t offset;
    if (!scan_uint(&line, &offset))
        return false;
    const bool is_float = scan_text(&line, "float") || scan_text(&line, "float4");
    if (!is_float && !scan_text(&line, "int") && !scan_text(&line, "int4") && !scan_text(&line, "uint") &&
        !scan_text(&line, "uint4"))
        return false;
    while (offset < UNIFORM_WORDS && scan_word(&line, is_float, &run->uniforms[offset]))
        offset++;
    return true;
}

static bool scan_floats(scanner *line, float *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!scan_float(line, &values[i]))
            return false;
    return true;
}

static bool clear(runner *run, scanner line) {
    float values[4];
    uint32_t slot;
    run->image.texture = NULL;
    if (scan_text(&line, "dsv") && scan_float(&line, values))
        return scrim_clear_depth_stencil(run->device, &(scrim_target){run->targets[DEPTH_TARGET]}, SCRIM_CLEAR_DEPTH,
                                         values[0], 0, &run->error);
    return scan_text(&line, "rtv") && scan_uint(&line, &slot) && slot < SCRIM_MAX_TARGETS &&
           scan_floats(&line, values, 4) &&
           scrim_clear_color(run->device, &(scrim_target){run->targets[slot]}, values, &run->error);
}

/* The target itself becomes the view, and a new one takes its place, since a multisampled image cannot be copied. */
static bool copy(runner *run, scanner line) {
    uint32_t from, to;
    if (!scan_text(&line, "rtv") || !scan_uint(&line, &from) || !scan_text(&line, "srv") || !scan_uint(&line, &to) ||
        from >= SCRIM_MAX_TARGETS || !run->targets[from])
        return false;
    scrim_texture *texture = run->targets[from];
    run->targets[from] = scrim_texture_create(run->device, scrim_texture_describe(texture), &run->error);
    const bool copied = run->targets[from] && scrim_set_targets(run->device, NULL, &run->error) &&
                        bind_view(run, to, &(scrim_view){texture});
    scrim_texture_release(texture);
    return copied;
}

static bool set_viewport(runner *run, scanner line) {
    uint32_t index, words[4];
    if (!scan_uint(&line, &index) || index >= SCRIM_MAX_VIEWPORTS || scan_tuple(&line, true, words) != 4)
        return false;
    run->viewports[index] = (scrim_viewport){bits_float(words[0]), bits_float(words[1]), bits_float(words[2]),
                                             bits_float(words[3]), .max_depth = 1};
    run->viewport_count = MAX(run->viewport_count, index + 1);
    return true;
}

static bool set_fog(scrim_legacy_state *legacy, scanner line) {
    legacy->fog_enable = !scan_text(&line, "disable");
    legacy->fog_table_mode = scan_text(&line, "linear") ? SCRIM_FOG_LINEAR
                             : scan_text(&line, "exp")  ? SCRIM_FOG_EXP
                             : scan_text(&line, "exp2") ? SCRIM_FOG_EXP2
                                                        : SCRIM_FOG_NONE;
    legacy->fog_from_z = !scan_text(&line, "non-ortho") && scan_text(&line, "ortho");
    if (legacy->fog_table_mode == SCRIM_FOG_LINEAR)
        return scan_float(&line, &legacy->fog_start) && scan_float(&line, &legacy->fog_end);
    return legacy->fog_table_mode == SCRIM_FOG_NONE || scan_float(&line, &legacy->fog_density);
}

static bool set_legacy(scrim_legacy_state *legacy, scanner line) {
    uint32_t plane;
    if (scan_text(&line, "alpha test"))
        return scan_comparison(&line, &legacy->alpha_func) &&
               (scan_float(&line, &legacy->alpha_ref) || scan_is_over(line));
    if (scan_text(&line, "fog"))
        return set_fog(legacy, line);
    if (scan_text(&line, "fog-colour"))
        return scan_floats(&line, legacy->fog_color, 3);
    if (scan_text(&line, "point-size"))
        return scan_float(&line, &legacy->point_size) && scan_float(&line, &legacy->point_size_min) &&
               scan_float(&line, &legacy->point_size_max);
    if (scan_text(&line, "point-sprite"))
        return (legacy->point_sprite = scan_text(&line, "on")) || scan_text(&line, "off");
    if (scan_text(&line, "shade mode"))
        return (legacy->flat_shading = scan_text(&line, "flat")) || scan_text(&line, "linear");
    if (!scan_text(&line, "clip-plane") || !scan_uint(&line, &plane) || plane >= SCRIM_MAX_CLIP_PLANES)
        return false;
    legacy->clip_plane_mask |= 1u << plane;
    return scan_floats(&line, legacy->clip_planes[plane], 4);
}

/* ---- Drawing ---- */

static bool bind_vertices(runner *run, const scrim_vertex_element *elements, uint32_t count,
                          scrim_buffer *const *buffers, const uint32_t *strides) {
    scrim_input_layout *layout = count ? scrim_input_layout_create(run->device, elements, count, &run->error) : NULL;
    bool bound = (layout || !count) && scrim_set_input_layout(run->device, layout, &run->error);
    scrim_input_layout_release(layout);
    for (uint32_t i = 0; bound && i < count; i++) {
        const uint32_t slot = elements[i].slot;
        bound = scrim_set_vertex_buffer(run->device, slot, &(scrim_vertex_binding){buffers[slot], strides[slot]},
                                        &run->error);
    }
    return bound;
}

/* The "quad" is one triangle that covers the target. */
static bool bind_quad(runner *run) {
    static const float CORNERS[][2] = {{-2, -2}, {-2, 4}, {4, -2}};
    static const scrim_vertex_element ELEMENTS[] = {{"POSITION", SCRIM_FORMAT_RG32_FLOAT},
                                                    {"SV_POSITION", SCRIM_FORMAT_RG32_FLOAT}};
    scrim_buffer *buffer = scrim_buffer_create(run->device, &(scrim_buffer_desc){sizeof CORNERS, CORNERS}, &run->error);
    const bool bound =
        buffer && bind_vertices(run, ELEMENTS, COUNT_OF(ELEMENTS), &buffer, (uint32_t[]){sizeof *CORNERS});
    scrim_buffer_release(buffer);
    return bound;
}

static bool bind_shaders(runner *run) {
    const scrim_buffer_desc desc = {sizeof run->uniforms, run->uniforms, .constant = true};
    scrim_buffer *uniforms = scrim_buffer_create(run->device, &desc, &run->error);
    bool bound = uniforms != NULL;
    for (scrim_stage stage = 0; bound && stage < SCRIM_STAGE_COUNT; stage++)
        bound = scrim_set_shader(run->device, stage, run->shaders[stage], &run->error) &&
                scrim_set_constant_buffer(run->device, stage, 0, uniforms, &run->error);
    scrim_buffer_release(uniforms);
    return bound;
}

static bool bind_states(runner *run) {
    scrim_device *device = run->device;
    scrim_targets targets = {.depth.texture = run->targets[DEPTH_TARGET]};
    for (size_t i = 0; i < SCRIM_MAX_TARGETS; i++)
        targets.color[i].texture = run->targets[i];
    return scrim_set_targets(device, &targets, &run->error) &&
           scrim_set_viewports(device, run->viewports, run->viewport_count, &run->error) &&
           scrim_set_rasterizer(device, &(scrim_rasterizer_state){.cull = SCRIM_CULL_NONE}, &run->error) &&
           scrim_set_depth_stencil(device, &(scrim_depth_stencil_state){.depth_func = run->depth_func}, &run->error) &&
           scrim_set_legacy(device, &run->legacy, &run->error);
}

static bool bind_geometry(runner *run, scanner line, scrim_draw_desc *desc) {
    if (scan_text(&line, "quad")) {
        desc->count = 3;
        return bind_quad(run);
    }
    if (scan_text(&line, "point list"))
        desc->topology = SCRIM_TOPOLOGY_POINT_LIST;
    else if (scan_text(&line, "triangle strip"))
        desc->topology = SCRIM_TOPOLOGY_TRIANGLE_STRIP;
    else if (!scan_text(&line, "triangle list"))
        return false;
    return scan_uint(&line, &desc->count) && (scan_uint(&line, &desc->instance_count) || scan_is_over(line)) &&
           bind_vertices(run, run->elements, run->element_count, run->vertex_buffers, run->strides);
}

static bool draw(runner *run, scanner line) {
    enum shader_state worst = SHADER_USABLE;
    for (size_t i = 0; i < SCRIM_STAGE_COUNT; i++)
        worst = worst == SHADER_MEANT_TO_FAIL || run->shader_states[i] == SHADER_USABLE ? worst : run->shader_states[i];
    run->last_draw = worst == SHADER_MEANT_TO_FAIL ? DRAW_SKIPPED : DRAW_FAILED;
    if (worst != SHADER_USABLE)
        return true;
    scrim_draw_desc desc = {0};
    run->image.texture = NULL;
    if (!bind_geometry(run, line, &desc) || !bind_shaders(run) || !bind_states(run) ||
        !scrim_draw(run->device, &desc, &run->error))
        return false;
    run->last_draw = DRAW_DONE;
    return true;
}

bool run_command(runner *run, scanner line) {
    /* "todo" and "bug" mark the faults of other implementations. */
    for (;;) {
        if (scan_text(&line, "if")) {
            if (!scan_condition(&line, run->model))
                return true;
        } else if (!scan_text(&line, "todo") && !scan_text(&line, "bug")) {
            break;
        } else if (*line.next == '(') {
            scan_condition(&line, run->model);
        }
    }
    static const struct {
        const char *name;
        bool (*run)(runner *run, scanner rest);
    } COMMANDS[] = {{"probe", run_probe}, {"draw", draw}, {"uniform", set_uniform},
                    {"clear", clear},     {"copy", copy}, {"viewport", set_viewport}};
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++)
        if (scan_text(&line, COMMANDS[i].name))
            return COMMANDS[i].run(run, line);
    if (scan_text(&line, "depth"))
        return scan_comparison(&line, &run->depth_func);
    return scan_is_over(line) || set_legacy(&run->legacy, line);
}
