/* Fuzzes sequences of calls on the CPU device. Beyond not crashing, a sequence must give the same outcomes and the same
 * bytes when it is played again with other threads and a tiny budget. */
#include "player.h"

typedef struct entry_point {
    const char *name, *profile;
} entry_point;

static const entry_point ENTRIES[SCRIM_STAGE_COUNT][SHADERS_PER_STAGE] = {
    {{"vs_plain", "vs_4_0"},
     {"vs_counted", "vs_5_0"},
     {"vs_clipped", "vs_4_0"},
     {"vs_fetching", "vs_5_0"},
     {"vs_old", "vs_2_0"}},
    {{0},
     {"gs_sprite", "gs_4_0"},
     {"gs_routing", "gs_5_0"},
     {"gs_ragged", "gs_4_0"},
     {"gs_ribbon", "gs_4_0"},
     {"gs_streams", "gs_5_0"}},
    {{"ps_plain", "ps_4_0"},
     {"ps_constant", "ps_4_0"},
     {"ps_textured", "ps_4_0"},
     {"ps_discarding", "ps_4_0"},
     {"ps_many", "ps_4_0"},
     {"ps_deep", "ps_5_0"},
     {"ps_each_sample", "ps_5_0"},
     {"ps_integer", "ps_5_0"},
     {"ps_dimensions", "ps_5_0"},
     {"ps_gathering", "ps_5_0"},
     {"ps_old", "ps_2_0"}},
};

extern const char FUZZ_SHADERS[];

static void compile_shaders(scrim_shader *shaders[][SHADERS_PER_STAGE]) {
    const scrim_source source = {FUZZ_SHADERS};
    scrim_error error;
    for (size_t stage = 0; stage < SCRIM_STAGE_COUNT; stage++) {
        for (size_t i = 0; i < SHADERS_PER_STAGE; i++) {
            const entry_point entry = ENTRIES[stage][i];
            if (entry.name && !(shaders[stage][i] = scrim_shader_compile(&source, entry.name, entry.profile, &error)))
                fuzz_fail(__FILE__, __LINE__, error.message);
        }
    }
}

/* Most often one that the geometry shader takes. */
static scrim_topology next_topology(player *p) {
    static const scrim_topology BY_INPUT[][2] = {
        [1] = {1, 1}, [2] = {2, 3}, [3] = {4, 5}, [4] = {10, 11}, [6] = {12, 13}};
    static const scrim_topology ANY[] = {4, 5, 1, 2, 3, 10, 11, 12, 13, 0, 4, 5, 4, 5, 6};
    const scrim_shader *shader = scrim_get_state(p->device)->stages[SCRIM_STAGE_GEOMETRY].shader;
    return shader && !next_rare(p, 16) ? NEXT_OF(p, BY_INPUT[scrim_shader_reflect(shader)->geometry.input])
                                       : NEXT_OF(p, ANY);
}

static uint64_t samples_in_target(const player *p) {
    const scrim_targets *targets = &scrim_get_state(p->device)->targets;
    const scrim_texture *texture = targets->depth.texture;
    for (size_t i = 0; i < SCRIM_MAX_TARGETS; i++)
        texture = targets->color[i].texture ? targets->color[i].texture : texture;
    const scrim_texture_desc *desc = texture ? scrim_texture_describe(texture) : &(scrim_texture_desc){0};
    return (uint64_t)desc->width * desc->height * desc->samples;
}

static void draw(player *p) {
    enum { COST_OF_VERTEX = 64 };
    const uint32_t flags = next_byte(p);
    scrim_draw_desc desc = {next_topology(p), .indexed = flags & 1, .automatic = (flags & 0x1f) == 0x1e};
    desc.count = flags >= 0xe0 ? next_byte(p) * 67 : next_below(p, 40);
    desc.instance_count = flags & 2 ? next_below(p, desc.count < 8 ? 250 : 5) : 0;
    if (flags & 4) {
        desc.first = next_number(p, 20), desc.first_instance = next_number(p, 4);
        desc.base_vertex = desc.indexed ? (int32_t)(next_number(p, 16) - 8) : 0;
    }
    const uint64_t cost = (samples_in_target(p) + COST_OF_VERTEX) * MAX(desc.instance_count, 1);
    const scrim_vertex_binding *streamed = &scrim_get_state(p->device)->vertex_buffers[0];
    if (desc.automatic && streamed->buffer && scrim_buffer_size(streamed->buffer) / 4 * cost > p->work_left)
        desc.automatic = false;
    desc.count = desc.automatic ? 0 : (uint32_t)MIN(desc.count, p->work_left / cost);
    if (CALL(p, scrim_draw, p->device, &desc))
        p->work_left -= desc.automatic ? p->work_left / 2 : desc.count * cost;
}

static void clear(player *p) {
    const scrim_targets *bound = &scrim_get_state(p->device)->targets;
    const uint32_t flags = next_byte(p);
    const scrim_target target = flags & 4 ? next_target(p) : flags & 3 ? bound->depth : bound->color[0];
    float color[4];
    next_floats(p, color, 4);
    if (flags & 3)
        CALL(p, scrim_clear_depth_stencil, p->device, &target, flags & 3, color[0], (uint8_t)flags);
    else
        CALL(p, scrim_clear_color, p->device, &target, color);
}

static void toggle_sorted(player *p) {
    if (p->sorted != next_rare(p, 32))
        p->sorted = !CALL(p, scrim_sorted_end, p->device) && p->sorted;
    else
        p->sorted |= CALL(p, scrim_sorted_begin, p->device, next_number(p, 2));
}

static void trace(player *p) {
    const scrim_trace_event *events = NULL;
    size_t count = 0;
    if (next_flag(p)) {
        const uint32_t x = next_number(p, 16), y = next_number(p, 16);
        CALL(p, scrim_trace_begin, p->device, x, y);
    } else if (CALL(p, scrim_trace_end, p->device, &events, &count)) {
        for (size_t i = 0; i < count; i++) {
            const scrim_trace_event *event = &events[i];
            const uint32_t facts[] = {event->draw, event->primitive, event->sample, event->verdict};
            note_bytes(p, facts, sizeof facts);
        }
    }
}

static void finish(player *p) { CALL(p, scrim_finish, p->device); }

/* A step that stands several times is that much more likely. */
static player_step *const STEPS[] = {draw,
                                     draw,
                                     draw,
                                     draw,
                                     draw,
                                     draw,
                                     draw,
                                     draw,
                                     draw,
                                     draw,
                                     draw,
                                     draw,
                                     set_shader,
                                     set_shader,
                                     set_shader,
                                     set_shader,
                                     set_shader,
                                     set_view,
                                     set_view,
                                     set_view,
                                     make_texture,
                                     make_texture,
                                     make_targets,
                                     make_buffer,
                                     update_buffer,
                                     read_buffer,
                                     update_constants,
                                     update_texture,
                                     read_texture,
                                     toggle_readback,
                                     resolve,
                                     generate_mips,
                                     release_something,
                                     set_layout,
                                     set_vertex_buffer,
                                     set_index_buffer,
                                     set_sampler,
                                     set_streams,
                                     set_targets,
                                     set_viewports,
                                     set_scissors,
                                     set_rasterizer,
                                     set_depth_stencil,
                                     set_blend,
                                     set_blend,
                                     set_legacy,
                                     toggle_saved_state,
                                     clear,
                                     toggle_sorted,
                                     trace,
                                     finish};

/* Leaves a state in which a draw succeeds, so that each step is one change away from working. */
static void begin(player *p) {
    static const uint8_t BUFFER_RECIPES[BUFFERS][6] = {{0, 0, 2}, {1, 0, 0, 2}, {2, 0, 1, 1}, {3, 0, 1}};
    const uint8_t *const at = p->at, *const end = p->end;
    for (size_t i = 0; i < BUFFERS; i++) {
        p->at = BUFFER_RECIPES[i], p->end = p->at + sizeof *BUFFER_RECIPES;
        make_buffer(p);
    }
    set_layout(p);
    set_vertex_buffer(p);
    p->at = at, p->end = end;
    CALL(p, scrim_set_index_buffer, p->device, &(scrim_index_binding){p->buffers[1]});
    CALL(p, scrim_set_shader, p->device, SCRIM_STAGE_VERTEX, p->shaders[SCRIM_STAGE_VERTEX][0]);
    CALL(p, scrim_set_shader, p->device, SCRIM_STAGE_PIXEL, NEXT_OF(p, p->shaders[SCRIM_STAGE_PIXEL]));
    make_targets(p);
    make_texture(p);
    CALL(p, scrim_set_texture, p->device, SCRIM_STAGE_PIXEL, 0, p->textures[0]);
}

static uint64_t play(const uint8_t *data, size_t size, const scrim_device_desc *desc, bool reads_at_end) {
    enum { MOST_STEPS = 100, MOST_WORK = 1 << 21 };
    static scrim_shader *shaders[SCRIM_STAGE_COUNT][SHADERS_PER_STAGE];
    static uint8_t scratch[MOST_BYTES];
    if (!shaders[0][0])
        compile_shaders(shaders);
    player state = {data, data + size, .shaders = shaders, .work_left = MOST_WORK, .scratch = scratch}, *p = &state;
    REQUIRE(p->device = scrim_device_create(desc, NULL));
    begin(p);
    for (int i = 0; i < MOST_STEPS && p->at < p->end; i++)
        NEXT_OF(p, STEPS)(p);
    if (p->readback)
        toggle_readback(p);
    if (reads_at_end) {
        if (p->sorted)
            CALL(p, scrim_sorted_end, p->device);
        read_everything(p);
    }
    scrim_device_destroy(p->device);
    return p->hash;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const size_t BUDGETS[] = {1, 4000, 100000, 0};
    if (size == 0)
        return 0;
    const scrim_device_desc plain = {SCRIM_BACKEND_CPU, .threads = 1};
    const scrim_device_desc other = {SCRIM_BACKEND_CPU, .threads = *data & 4 ? 3 : 1, BUDGETS[*data & 3]};
    if (*data >= 0xf0) /* destroys the device with its work pending */
        play(data + 1, size - 1, &other, false);
    else
        REQUIRE(play(data + 1, size - 1, &plain, true) == play(data + 1, size - 1, &other, true));
    return 0;
}
