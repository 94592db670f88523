/* Running scripts. The last layer runs first, and its ScriptExternal draws everything beneath it to its own targets,
 * which are then the default ones for the layers there. */
#include "scene/renderer.h"

typedef struct run {
    scrim_renderer *renderer;
    shading *effect;
    size_t layer;  /* its index, or the count of layers for an actor's own script */
    actor *actors; /* what Draw=Geometry draws */
    size_t actor_count;
    canvas defaults, targets;
    scrim_color clear_color, clear_depth;
    scrim_texture *input;
    scrim_error *error;
} run;

static bool is_bound(const canvas *targets, const surface *image) {
    for (int slot = 0; slot < SCRIM_MAX_TARGETS; slot++)
        if (targets->color[slot] == image)
            return true;
    return targets->depth == image;
}

static bool stage_reads(const scrim_stage_state *stage, const scrim_texture *texture) {
    const scrim_shader_info *const info = stage->shader ? scrim_shader_reflect(stage->shader) : NULL;
    for (uint32_t i = 0; info && i < info->resource_count; i++)
        if (stage->views[info->resources[i].slot].texture == texture)
            return true;
    return false;
}

void layers_watch_draw(scrim_renderer *renderer, const shading *effect, bool covers_target) {
    const scrim_state *const state = scrim_get_state(renderer->store.device);
    for (declared_target *declared = effect->script.targets; declared; declared = declared->next) {
        surface *const image = &declared->image;
        const scrim_texture *const single = image->textures[SURFACE_SINGLE], *const latest =
                                                                                 image->textures[image->in_twin];
        for (scrim_stage stage = 0; !image->defined && single && stage < SCRIM_STAGE_COUNT; stage++)
            renderer->remembers |= stage_reads(&state->stages[stage], single);
        for (int slot = 0; !image->defined && latest && slot < SCRIM_MAX_TARGETS; slot++) {
            image->defined = state->targets.color[slot].texture == latest;
            renderer->remembers |= image->defined && (!covers_target || state->blend.targets[0].enable);
        }
    }
}

static bool draw_pass(run *state, const step *next) {
    scrim_renderer *const renderer = state->renderer;
    const script *const code = &state->effect->script;
    for (declared_target *declared = code->targets; declared; declared = declared->next)
        if (scrim_parameter_is_used(declared->parameter) && !is_bound(&state->targets, &declared->image) &&
            !scene_surface_read(&declared->image, state->error))
            return false;
    const bool on_default = state->targets.color[0] == state->defaults.color[0];
    /* A backdrop goes where the antialiased geometry will follow. */
    const bool antialias =
        next->kind == STEP_DRAW_GEOMETRY || (on_default && renderer->actors.count && code->order == ORDER_PREPROCESS);
    if (!canvas_bind(&state->targets, antialias, state->error))
        return false;
    if (next->kind == STEP_DRAW_BUFFER)
        return world_draw_screen(renderer, state->effect, next->index, state->input,
                                 renderer->first_layer_tag + (uint32_t)state->layer, state->error);
    for (size_t i = 0; i < state->actor_count; i++)
        if (!world_draw_pass(renderer, &state->actors[i], state->effect, next->index, on_default, state->error))
            return false;
    return true;
}

/* A background that the user asked for takes the place of the script's, whose alpha may still be a mask. */
static void clear_to_background(const run *state, surface *image) {
    const scrim_color background = state->renderer->background;
    scene_surface_clear(
        image, (scrim_color){background.r, background.g, background.b, MIN(background.a, state->clear_color.a)});
}

static void clear_colors(const run *state, uint32_t only) {
    for (uint32_t slot = 0; slot < SCRIM_MAX_TARGETS; slot++) {
        surface *const image = state->targets.color[slot];
        if (!image || (only != slot && only != SCRIM_MAX_TARGETS))
            continue;
        if (image == state->defaults.color[0] && state->renderer->store.scene->has_background)
            clear_to_background(state, image);
        else
            scene_surface_clear(image, state->clear_color);
    }
}

static bool draw_beneath(const run *state) {
    surface *const image = state->targets.color[0];
    if (!image->defined || (state->renderer->store.scene->has_background && image->clear_pending[SURFACE_MULTI]))
        clear_to_background(state, image);
    return layers_draw(state->renderer, state->layer, &(canvas){{image}, state->targets.depth}, state->error);
}

static bool read_numbers(const scrim_parameter *parameter, scrim_color *values, scrim_error *error) {
    return scrim_parameter_get_floats(parameter, (float *)values, scrim_parameter_describe(parameter)->columns, error);
}

static bool take_step(run *state, const step *next, float iteration, const lens *camera) {
    moment *const now = &state->renderer->now;
    switch (next->kind) {
    case STEP_COLOR_TARGET:
        state->targets.color[next->index] = next->target ? next->target : state->defaults.color[next->index];
        break;
    case STEP_DEPTH_TARGET: state->targets.depth = next->target ? next->target : state->defaults.depth; break;
    case STEP_SET_CLEAR_COLOR: return read_numbers(next->parameter, &state->clear_color, state->error);
    case STEP_SET_CLEAR_DEPTH: return read_numbers(next->parameter, &state->clear_depth, state->error);
    case STEP_CLEAR_COLOR: clear_colors(state, next->index); break;
    case STEP_CLEAR_DEPTH: scene_surface_clear(state->targets.depth, state->clear_depth); break;
    case STEP_EXTERNAL: return draw_beneath(state);
    case STEP_DRAW_GEOMETRY:
    case STEP_DRAW_BUFFER: return draw_pass(state, next);
    case STEP_VIEW_FROM:
        now->camera = next->index < SCRIM_MAX_LIGHTS ? moment_light_lens(now, next->index) : *camera;
        break;
    case STEP_LOOP_INDEX: return scrim_parameter_set_float(next->parameter, iteration, state->error);
    case STEP_LOOP:
    case STEP_LOOP_END: break;
    }
    return true;
}

static bool take_steps(run *state, size_t first, size_t end, uint32_t iteration, const lens *camera) {
    for (size_t i = first; i < end; i++) {
        const step *const next = &state->effect->script.steps.items[i];
        if (++state->renderer->steps_taken > SCRIPT_MAX_STEPS + state->renderer->actors.count * SCRIPT_STEPS_PER_MODEL)
            return FAIL(state->error, SCRIM_ERROR_LIMIT, "%s: scripts ran past the limit of %d commands in one frame",
                        state->effect->desc.path, SCRIPT_MAX_STEPS);
        scrim_color count = {0};
        if (!take_step(state, next, (float)iteration, camera) ||
            (next->kind == STEP_LOOP && !read_numbers(next->parameter, &count, state->error)))
            return false;
        for (uint32_t round = 0; (float)round + 1 <= count.r; round++)
            if (!take_steps(state, i + 1, next->index + 1, round, camera))
                return false;
        i = next->kind == STEP_LOOP ? next->index : i;
    }
    return true;
}

static bool run_script(run state) {
    moment *const now = &state.renderer->now;
    const lens camera = now->camera;
    state.targets = state.defaults;
    state.clear_color = state.renderer->background;
    state.clear_depth.r = 1;
    const bool done = shading_apply(state.effect, BIND_ALL, now, &(subject){0}, state.error) &&
                      take_steps(&state, 0, state.effect->script.steps.count, 0, &camera);
    now->camera = camera;
    return done;
}

bool layers_run_for_actor(scrim_renderer *renderer, actor *one, const canvas *targets, scrim_error *error) {
    return run_script((run){renderer, one->shading, renderer->layers.count, one, 1, *targets, .error = error});
}

bool layers_draw(scrim_renderer *renderer, size_t count, const canvas *targets, scrim_error *error) {
    if (!count)
        return world_draw(renderer, targets, true, error);
    shading *const effect = renderer->layers.items[count - 1];
    const script *const code = &effect->script;
    run state = {renderer, effect, count - 1, renderer->actors.items, renderer->actors.count, *targets, .error = error};
    if (code->has_external)
        return run_script(state);
    if (code->order == ORDER_PREPROCESS)
        return run_script(state) && layers_draw(renderer, count - 1, targets, error);
    if (code->draws_geometry && count == 1)
        return run_script(state) && world_draw(renderer, targets, false, error);
    /* An effect with no script of its own gets the picture so far as a texture, or else draws over it. */
    if (code->is_needed ||
        !(shading_reads(effect, SOURCE_TEXTURE, SOURCE_TEXTURE) || shading_reads(effect, SOURCE_SCENE, SOURCE_SCENE)))
        return layers_draw(renderer, count - 1, targets, error) && run_script(state);
    scene_surface_clear(&effect->input, renderer->background);
    if (!layers_draw(renderer, count - 1, &(canvas){{&effect->input}, &renderer->depth}, error))
        return false;
    state.input = scene_surface_read(&effect->input, error);
    return state.input && run_script(state);
}
