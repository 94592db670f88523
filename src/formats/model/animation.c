/* From a time in an animation to the places of the frames. */
#include <math.h>
#include <stdio.h>

#include "base/ascii.h"
#include "base/default_floats.h"
#include "base/text.h"
#include "formats/model/model.h"
#include "formats/number.h"

double source_animation_last_tick(const source_animation *animation) {
    double last = 0;
    for (size_t c = 0; c < animation->channels.count; c++)
        for (size_t part = 0; part < PART_COUNT; part++) {
            const source_track *track = &animation->channels.items[c].tracks[part];
            if (track->count && isfinite(track->keys[track->count - 1].time))
                last = MAX(last, track->keys[track->count - 1].time);
        }
    return last;
}

static scrim_vec4 sample(const source_track *track, transform_part part, double tick) {
    uint32_t low = 0, high = track->count; /* the last key at or before the tick, or the first */
    while (high - low > 1) {
        const uint32_t middle = low + (high - low) / 2;
        *(track->keys[middle].time <= tick ? &low : &high) = middle;
    }
    const source_key *from = &track->keys[low], *to = &track->keys[MIN(low + 1, track->count - 1)];
    if (!(tick > from->time && to->time > from->time))
        return from->value;
    const float t = (float)((tick - from->time) / (to->time - from->time));
    if (part == PART_ROTATION)
        return quat_as_vec4(scrim_quat_slerp(scrim_quat_normalize(vec4_as_quat(from->value)),
                                             scrim_quat_normalize(vec4_as_quat(to->value)), t));
    const scrim_vec3 between = scrim_vec3_lerp(vec4_xyz(from->value), vec4_xyz(to->value), t);
    return (scrim_vec4){between.x, between.y, between.z};
}

static void apply_channel(model_state *state, const source_channel *channel, double tick) {
    animated_frame *frame = &state->animated[channel->frame];
    if (!frame->moved)
        frame->local = transform_from_matrix(&state->source.frames.items[channel->frame].local);
    frame->moved = true;
    if (channel->tracks[PART_SCALE].count)
        frame->local.parts[PART_SHEAR] = (scrim_vec4){0};
    for (transform_part part = 0; part < PART_COUNT; part++)
        if (channel->tracks[part].count)
            frame->local.parts[part] = sample(&channel->tracks[part], part, tick);
}

void model_place_frames(model_state *state) {
    for (size_t i = 0; i < state->source.frames.count; i++) {
        const source_frame *frame = &state->source.frames.items[i];
        const scrim_mat4 local =
            state->animated[i].moved ? transform_to_matrix(&state->animated[i].local) : frame->local;
        state->frames[i].world =
            frame->parent == NO_INDEX ? local : scrim_mat4_multiply(local, state->frames[frame->parent].world);
        state->animated[i].moved = false;
    }
}

/* The end of a round shows the last keys, not the first, so that every pose of the animation can be reached. */
static double wrap(double seconds, double duration) {
    if (!(duration > 0) || !isfinite(seconds))
        return 0;
    const double within = fmod(seconds, duration);
    return within < 0 || (within == 0 && seconds > 0) ? within + duration : within;
}

NOT_INLINED static void apply_animation(model_state *state, size_t index, double seconds) {
    const source_animation *source = &state->source.animations.items[index];
    const double tick = wrap(seconds, state->model.animations[index].duration) * source->ticks_per_second;
    for (size_t c = 0; c < source->channels.count; c++)
        if (source->channels.items[c].frame != NO_INDEX)
            apply_channel(state, &source->channels.items[c], tick);
}

void scrim_model_pose(scrim_model *model, const scrim_model_animation *animation, double seconds) {
    model_state *state = (model_state *)model;
    if (!model->animation_count)
        return;
    const fenv_t callers = default_floats_enter();
    for (size_t i = 0; i < model->animation_count; i++)
        if (animation == &model->animations[i])
            apply_animation(state, i, seconds);
    model_place_frames(state);
    model_place_vertices(state);
    default_floats_leave(&callers);
}

const scrim_model_animation *scrim_model_find_animation(const scrim_model *model, const char *name,
                                                        scrim_error *error) {
    for (int exact = 1; exact >= 0; exact--)
        for (size_t i = 0; i < model->animation_count; i++)
            if (exact ? !strcmp(model->animations[i].name, name)
                      : ascii_equal_ignoring_case(model->animations[i].name, name))
                return &model->animations[i];
    char *end;
    const unsigned long number = strtoul(name, &end, 10);
    if (ascii_is_digit(*name) && !*end && number < model->animation_count)
        return &model->animations[number];
    char list[600] = "none";
    for (size_t i = 0, used = 0; i < model->animation_count && used < sizeof list; i++)
        used += (size_t)snprintf(list + used, sizeof list - used, "%s%zu \"%s\"", i ? ", " : "", i,
                                 text_show(model->animations[i].name).text);
    error_set(error, SCRIM_ERROR_NOT_FOUND, "%s: no animation is called \"%s\"; the model has %s",
              text_show(model->path).text, text_show(name).text, list);
    return NULL;
}
