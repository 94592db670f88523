#include "scene/renderer.h"

#include <math.h>

#include "base/float_mode.h"

static const scrim_color default_background = {0x3a / 255.0f, 0x3e / 255.0f, 0x46 / 255.0f, 1};

enum { SECONDS_PER_TURN = 4 };

/* ---- Loading ---- */

static void add_layer(scrim_renderer *renderer, shading *effect) {
    if (!effect->script.is_needed && !shading_places_geometry(effect))
        script_draw_screen(&effect->script);
    ARENA_PUSH(&renderer->store.memory, renderer->layers, effect);
}

static bool add_actor(scrim_renderer *renderer, const scrim_scene_model *desc, shading *shared, scrim_error *error) {
    ARENA_PUSH(&renderer->store.memory, renderer->actors, (actor){0});
    actor *const one = &renderer->actors.items[renderer->actors.count - 1];
    if (!actor_load(one, &renderer->store, desc, shared, error))
        return false;
    if (one->shading && one->shading->script.has_external)
        return FAIL(error, SCRIM_ERROR_INVALID_ARGUMENT,
                    "%s works on the whole picture, so it belongs in screen_effects", one->shading->desc.path);
    one->first_tag = renderer->first_emitter_tag;
    renderer->first_emitter_tag += one->model->geometry.subset_count;
    return true;
}

static bool add_emitter(scrim_renderer *renderer, const scrim_scene_emitter *wanted, scrim_error *error) {
    assets *const store = &renderer->store;
    ARENA_PUSH(&store->memory, renderer->emitters, (particles){0});
    particles *const result = &renderer->emitters.items[renderer->emitters.count - 1];
    const stored_texture *stored = NULL;
    if ((wanted->texture && !(stored = assets_texture(store, wanted->texture, error))) ||
        (wanted->effect.path && !(result->shading = shading_open(store, &wanted->effect, error))))
        return false;
    scrim_emitter_desc desc = wanted->desc;
    result->texture = desc.texture = stored ? stored->texture : NULL;
    desc.effect = result->shading ? result->shading->effect : NULL;
    result->emitter = scrim_emitter_create(store->device, &desc, error);
    if (!result->emitter)
        error_prefix(error, "emitters[%zu]: ", renderer->emitters.count - 1);
    return result->emitter;
}

static bool layers_need_model(const scrim_renderer *renderer) {
    for (size_t i = 0; i < renderer->layers.count; i++)
        if (renderer->layers.items[i]->script.has_external || renderer->layers.items[i]->script.draws_geometry)
            return true;
    return false;
}

static bool load_contents(scrim_renderer *renderer, scrim_error *error) {
    static const scrim_scene_model preview = {.shape = SCRIM_SCENE_SPHERE};
    assets *const store = &renderer->store;
    const scrim_scene *const scene = store->scene;
    shading *shared = NULL;
    scrim_scene_effect common = scene->effect;
    for (scrim_stage stage = 0; stage < SCRIM_STAGE_COUNT && !common.path; stage++)
        common.path = common.entries[stage].path;
    if (common.path && !(shared = shading_open(store, &common, error)))
        return false;
    if (shared && (shared->script.is_needed || (!scene->model_count && !shading_places_geometry(shared)))) {
        add_layer(renderer, shared);
        shared = NULL;
    }
    for (uint32_t i = 0; i < scene->screen_effect_count; i++) {
        shading *const effect = shading_open(store, &scene->screen_effects[i], error);
        if (!effect)
            return false;
        add_layer(renderer, effect);
    }
    for (uint32_t i = 0; i < scene->model_count; i++)
        if (!add_actor(renderer, &scene->models[i], shared, error))
            return false;
    /* An effect that needs something to work on, and was given nothing, gets a sphere. */
    if (!scene->model_count && !scene->emitter_count && (shared || layers_need_model(renderer)) &&
        !add_actor(renderer, &preview, shared, error))
        return false;
    for (uint32_t i = 0; i < scene->emitter_count; i++)
        if (!add_emitter(renderer, &scene->emitters[i], error))
            return false;
    renderer->first_layer_tag = renderer->first_emitter_tag + scene->emitter_count;
    return shading_check_all(store, error);
}

static void plan_timeline(scrim_renderer *renderer) {
    const scrim_scene *const scene = renderer->store.scene;
    scrim_timeline *const timeline = &renderer->timeline;
    double longest = 0;
    for (size_t i = 0; i < renderer->actors.count; i++)
        if (renderer->actors.items[i].animation)
            longest = MAX(longest, renderer->actors.items[i].animation->duration);
    timeline->moves = longest > 0 || scene->emitter_count;
    for (const shading *effect = renderer->store.shadings; effect; effect = effect->next) {
        timeline->moves |= shading_reads(effect, SOURCE_TIME, SOURCE_RESET);
        renderer->remembers |= shading_reads(effect, SOURCE_RESET, SOURCE_RESET);
    }
    timeline->fps = scene->fps > 0 ? scene->fps : SCRIM_DEFAULT_FPS;
    renderer->turntable = scene->turntable;
    double frames = scene->duration > 0 ? scene->duration * timeline->fps : scene->turntable;
    if (scene->loop && frames == 0) {
        frames = (longest > 0 ? longest : SECONDS_PER_TURN) * timeline->fps;
        renderer->turntable = longest > 0 ? 0 : (uint32_t)CLAMP(round(frames), 1, INT32_MAX);
    }
    timeline->frame_count = (uint32_t)CLAMP(round(frames), 1, INT32_MAX);
    timeline->moves |= renderer->turntable > 0;
}

/* A Direct3D 10 state object decides the stencil test even when it leaves it off, so the pass has to be tried. */
static bool may_enable_stencil(scrim_device *device, scrim_effect *effect, uint32_t pass) {
    uint32_t pass_count;
    if (!scrim_effect_begin(effect, 0, &pass_count, NULL))
        return true;
    const bool enables =
        !scrim_effect_begin_pass(effect, pass, NULL) || scrim_get_state(device)->depth_stencil.stencil_enable;
    return !scrim_effect_end(effect, NULL) || enables;
}

static bool uses_stencil(const assets *store) {
    for (const shading *effect = store->shadings; effect; effect = effect->next) {
        const scrim_technique_info *const technique = scrim_effect_current_technique(effect->effect);
        for (uint32_t i = 0; i < technique->pass_count; i++)
            if (technique->passes[i].sets & SCRIM_PASS_SETS_STENCIL &&
                (technique->version == 9 || may_enable_stencil(store->device, effect->effect, i)))
                return true;
    }
    return false;
}

static bool make_quad(scrim_renderer *renderer, scrim_error *error) {
    static const scrim_vec3 positions[] = {{-1, 1, 0}, {1, 1, 0}, {-1, -1, 0}, {1, -1, 0}};
    static const scrim_vec2 texcoords[] = {{0, 0}, {1, 0}, {0, 1}, {1, 1}};
    /* A vertex shader that makes one large triangle from SV_VertexID must not get a second, so 3 comes last. */
    static const uint32_t indices[] = {0, 1, 2, 2, 1, 3};
    const scrim_mesh_desc desc = {4, positions, .texcoords = {texcoords}, .indices = indices, .index_count = 6};
    renderer->store.quad = scrim_mesh_create(renderer->store.device, &desc, error);
    return renderer->store.quad;
}

static bool load(scrim_renderer *renderer, scrim_error *error) {
    assets *const store = &renderer->store;
    const scrim_scene *const scene = store->scene;
    if (!store->files && !(store->files = renderer->own_files = scrim_files_create(NULL, error)))
        return false;
    store->fixed = scrim_fixed_create(store->device, error);
    if (!store->fixed || !make_quad(renderer, error) || !load_contents(renderer, error))
        return false;
    plan_timeline(renderer);

    const scrim_color background = scene->has_background ? scene->background : default_background;
    const float alpha = CLAMP(background.a, 0, 1);
    renderer->background = (scrim_color){background.r * alpha, background.g * alpha, background.b * alpha, alpha};
    /* Dividing by a small alpha would magnify the steps of 8 bits. */
    renderer->color = (surface){alpha < 1 ? SCRIM_FORMAT_RGBA16_UNORM : SCRIM_FORMAT_RGBA8_UNORM, .ratio = {1, 1},
                                .samples = store->samples};
    const bool effects_use_stencil = uses_stencil(store);
    renderer->marks_unblended = alpha < 1 && store->shadings && !effects_use_stencil;
    renderer->depth = (surface){effects_use_stencil || renderer->marks_unblended ? SCRIM_FORMAT_D24_UNORM_S8_UINT
                                                                                 : SCRIM_FORMAT_D32_FLOAT,
                                .ratio = {1, 1}, .samples = store->samples};
    for (shading *effect = store->shadings; effect; effect = effect->next)
        effect->input = renderer->color;

    const uint32_t width = scene->size[0] ? scene->size[0] : SCRIM_DEFAULT_WIDTH,
                   height = scene->size[1] ? scene->size[1] : SCRIM_DEFAULT_HEIGHT;
    renderer->framing = framing_choose(scene, renderer->actors.items, renderer->actors.count,
                                       (float)width / (float)height, renderer->turntable);
    return scrim_renderer_resize(renderer, width, height, error);
}

static bool load_or_run_out(scrim_renderer *renderer, scrim_error *error) {
    jmp_buf out_of_memory;
    renderer->store.memory.on_failure = &out_of_memory;
    bool loaded;
    if (setjmp(out_of_memory))
        loaded = FAIL_MEMORY(error);
    else
        loaded = load(renderer, error);
    renderer->store.memory.on_failure = NULL;
    return loaded;
}

scrim_renderer *scrim_renderer_create(scrim_device *device, const scrim_scene *scene,
                                      const scrim_renderer_options *options, scrim_error *error) {
    scrim_renderer *const renderer = calloc(1, sizeof *renderer);
    if (!renderer) {
        FAIL_MEMORY(error);
        return NULL;
    }
    const scrim_renderer_options given = options ? *options : (scrim_renderer_options){0};
    renderer->store = (assets){.device = device,
                               .files = given.files,
                               .scene = scene,
                               .warnings = given.warnings,
                               .threads = given.threads,
                               .samples = scene->samples ? scene->samples : SCRIM_DEFAULT_SAMPLES};
    const float_mode callers = float_mode_enter();
    const bool loaded = load_or_run_out(renderer, error);
    float_mode_leave(callers);
    if (loaded)
        return renderer;
    scrim_renderer_destroy(renderer);
    return NULL;
}

void scrim_renderer_destroy(scrim_renderer *renderer) {
    if (!renderer)
        return;
    scrim_set_targets(renderer->store.device, NULL, NULL);
    for (size_t i = 0; i < renderer->emitters.count; i++)
        scrim_emitter_destroy(renderer->emitters.items[i].emitter);
    for (size_t i = 0; i < renderer->actors.count; i++)
        actor_release(&renderer->actors.items[i]);
    scrim_mesh_destroy(renderer->store.quad);
    scene_surface_release(&renderer->color);
    scene_surface_release(&renderer->depth);
    shading_close_all(&renderer->store);
    assets_release_textures(&renderer->store);
    scrim_fixed_destroy(renderer->store.fixed);
    scrim_files_destroy(renderer->own_files);
    arena_free(&renderer->store.memory);
    free(renderer);
}

/* ---- Frames ---- */

scrim_timeline scrim_renderer_timeline(const scrim_renderer *renderer) { return renderer->timeline; }

scrim_scene_camera *scrim_renderer_camera(scrim_renderer *renderer) { return &renderer->framing.camera; }

const scrim_effect *scrim_renderer_effect(const scrim_renderer *renderer) {
    const shading *first = renderer->store.shadings;
    while (first && first->next)
        first = first->next;
    return first ? first->effect : NULL;
}

bool scrim_renderer_resize(scrim_renderer *renderer, uint32_t width, uint32_t height, scrim_error *error) {
    if (!width || !height || MAX(width, height) > SCRIM_MAX_TEXTURE_SIZE)
        return FAIL(error, SCRIM_ERROR_LIMIT, "the size %ux%u is not within 1 to %d a side", width, height,
                    SCRIM_MAX_TEXTURE_SIZE);
    scrim_device *const device = renderer->store.device;
    scene_surface_set_size(&renderer->color, device, width, height);
    scene_surface_set_size(&renderer->depth, device, width, height);
    for (shading *effect = renderer->store.shadings; effect; effect = effect->next) {
        scene_surface_set_size(&effect->input, device, width, height);
        for (declared_target *declared = effect->script.targets; declared; declared = declared->next)
            scene_surface_set_size(&declared->image, device, width, height);
    }
    renderer->next_frame = 0;
    return true;
}

/* Whatever uses stream output or changes a mesh happens here, before any sorted draw. */
static bool move_everything(scrim_renderer *renderer, double time, scrim_error *error) {
    for (size_t i = 0; i < renderer->actors.count; i++) {
        const actor *const one = &renderer->actors.items[i];
        if (!one->animation)
            continue;
        scrim_model_pose(one->file, one->animation, time);
        if (!scrim_model_mesh_update(one->drawn, one->model, error))
            return false;
    }
    for (size_t i = 0; i < renderer->emitters.count; i++)
        if (!scrim_emitter_set_time(renderer->emitters.items[i].emitter, time, error))
            return false;
    return true;
}

static bool draw_moment(scrim_renderer *renderer, double frame, scrim_error *error) {
    static const scrim_color far = {1};
    const double turns = renderer->turntable ? fmod(frame, renderer->turntable) / renderer->turntable : 0;
    renderer->now = moment_create(renderer->store.scene, &renderer->framing, (float)(2 * M_PI * turns),
                                  renderer->color.size[0], renderer->color.size[1]);
    renderer->now.time = renderer->store.scene->time + frame / renderer->timeline.fps;
    renderer->now.elapsed = 1 / renderer->timeline.fps;
    renderer->now.first = renderer->next_frame == 0;
    renderer->next_frame = frame == renderer->next_frame ? renderer->next_frame + 1 : OUT_OF_SEQUENCE;
    renderer->steps_taken = 0;

    scene_surface_clear(&renderer->color, renderer->background);
    scene_surface_clear(&renderer->depth, far);
    for (const shading *effect = renderer->store.shadings; effect; effect = effect->next) {
        for (declared_target *declared = effect->script.targets; declared; declared = declared->next) {
            declared->image.defined = false;
            if (scene_surface_is_depth(&declared->image))
                scene_surface_clear(&declared->image, far);
        }
    }
    const canvas picture = {{&renderer->color}, &renderer->depth};
    return move_everything(renderer, renderer->now.time, error) &&
           layers_draw(renderer, renderer->layers.count, &picture, error);
}

static bool draw_frame(scrim_renderer *renderer, uint32_t frame, scrim_error *error) {
    /* That an effect remembers may show only as it is drawn. */
    if (!renderer->remembers) {
        if (!draw_moment(renderer, frame, error))
            return false;
        if (!renderer->remembers || renderer->next_frame != OUT_OF_SEQUENCE)
            return true;
    }
    if (renderer->next_frame > frame &&
        !scrim_renderer_resize(renderer, renderer->color.size[0], renderer->color.size[1], error))
        return false;
    while (renderer->next_frame <= frame)
        if (!draw_moment(renderer, renderer->next_frame, error))
            return false;
    return true;
}

bool scrim_renderer_draw(scrim_renderer *renderer, uint32_t frame, scrim_error *error) {
    const float_mode callers = float_mode_enter();
    const bool drawn = draw_frame(renderer, MIN(frame, INT32_MAX), error);
    float_mode_leave(callers);
    return drawn;
}

bool scrim_renderer_draw_at(scrim_renderer *renderer, double seconds, scrim_error *error) {
    const float_mode callers = float_mode_enter();
    const bool drawn = draw_moment(renderer, seconds * renderer->timeline.fps, error);
    float_mode_leave(callers);
    return drawn;
}

scrim_draw_origin scrim_renderer_draw_origin(const scrim_renderer *renderer, uint32_t tag) {
    if (tag >= renderer->first_layer_tag) {
        const uint32_t index = tag - renderer->first_layer_tag;
        return (scrim_draw_origin){
            "screen", index < renderer->layers.count ? renderer->layers.items[index]->desc.path : NULL, index};
    }
    if (tag >= renderer->first_emitter_tag)
        return (scrim_draw_origin){"emitter", .index = tag - renderer->first_emitter_tag};
    uint32_t index = (uint32_t)renderer->actors.count - 1;
    while (renderer->actors.items[index].first_tag > tag)
        index--;
    const actor *const one = &renderer->actors.items[index];
    return (scrim_draw_origin){"model", one->model->path, index, tag - one->first_tag,
                               one->model->materials[tag - one->first_tag].name};
}
