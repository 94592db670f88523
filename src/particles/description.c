/* An emitter's description: its defaults, its checks, and the shaders' constants that follow from it. */
#include <float.h>
#include <math.h>

#include "base/error.h"
#include "particles/particles.h"

/* ---- Defaults and checks ---- */

static scrim_range complete_range(scrim_range range, float otherwise) {
    if (range.min == 0 && range.max == 0)
        return (scrim_range){otherwise, otherwise};
    return range.max == 0 && range.min > 0 ? (scrim_range){range.min, range.min} : range;
}

static scrim_vec3 complete_direction(scrim_vec3 direction, scrim_vec3 otherwise) {
    direction = scrim_vec3_normalize(direction);
    return scrim_vec3_length(direction) > 0 ? direction : otherwise;
}

scrim_emitter_desc emitter_complete(const scrim_emitter_desc *desc) {
    static const scrim_particle_key fading[] = {{0, {1, 1, 1, 1}}, {1, {1, 1, 1, 0}}};
    scrim_emitter_desc complete = *desc;
    complete.lifetime = complete_range(desc->lifetime, 1);
    complete.size = complete_range(desc->size, 1);
    complete.speed = complete_range(desc->speed, 0);
    complete.radial_speed = complete_range(desc->radial_speed, 0);
    complete.angle = complete_range(desc->angle, 0);
    complete.spin = complete_range(desc->spin, 0);
    complete.direction = complete_direction(desc->direction, (scrim_vec3){0, 1, 0});
    complete.normal = complete_direction(desc->normal, (scrim_vec3){0, 0, -1});
    complete.spread = MIN(desc->spread, SCRIM_PI);
    complete.keys = desc->key_count ? desc->keys : fading;
    complete.key_count = desc->key_count ? desc->key_count : COUNT_OF(fading);
    scrim_flipbook *book = &complete.flipbook;
    book->columns = MAX(book->columns, 1);
    book->rows = MAX(book->rows, 1);
    book->frames = book->frames ? book->frames : book->columns * book->rows;
    return complete;
}

#define REFUSE(error, ...) FAIL(error, SCRIM_ERROR_INVALID_ARGUMENT, __VA_ARGS__)

static bool check_floats(const char *name, const void *field, size_t size, float least, scrim_error *error) {
    for (size_t at = 0; at < size; at += sizeof(float)) {
        float value;
        memcpy(&value, (const char *)field + at, sizeof value);
        if (!isfinite(value) || value < least)
            return REFUSE(error, "%s must be finite%s", name, least == 0 ? " and not negative" : "");
    }
    return true;
}

static bool check_fields(const scrim_emitter_desc *desc, scrim_error *error) {
#define FIELD(name, least) \
    { #name, &desc->name, sizeof desc->name, least, false }
#define RANGE(name, least) \
    { #name, &desc->name, sizeof desc->name, least, true }
    const struct {
        const char *name;
        const void *values;
        size_t size;
        float least;
        bool is_range;
    } fields[] = {
        FIELD(rate, 0),
        FIELD(start, -FLT_MAX),
        FIELD(duration, 0),
        RANGE(lifetime, 0),
        FIELD(position, -FLT_MAX),
        FIELD(extent, 0),
        FIELD(direction, -FLT_MAX),
        FIELD(spread, 0),
        RANGE(speed, -FLT_MAX),
        RANGE(radial_speed, -FLT_MAX),
        FIELD(gravity, -FLT_MAX),
        FIELD(drag, 0),
        RANGE(size, 0),
        RANGE(angle, -FLT_MAX),
        RANGE(spin, -FLT_MAX),
        FIELD(normal, -FLT_MAX),
        FIELD(stretch, 0),
        FIELD(flipbook.rate, 0),
        FIELD(transmittance, 0),
    };
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        if (!check_floats(fields[i].name, fields[i].values, fields[i].size, fields[i].least, error))
            return false;
        const scrim_range *range = fields[i].values;
        if (fields[i].is_range && range->max != 0 && range->max < range->min)
            return REFUSE(error, "%s has its max below its min", fields[i].name);
    }
    const char *unknown = (unsigned)desc->shape > SCRIM_SHAPE_RING           ? "shape"
                          : (unsigned)desc->facing > SCRIM_FACING_VELOCITY   ? "facing"
                          : (unsigned)desc->blend > SCRIM_PRESET_DUAL_SOURCE ? "blend"
                                                                             : NULL;
    if (unknown)
        return REFUSE(error, "%s is not one of its enum's values", unknown);
    const uint64_t cells = (uint64_t)MAX(desc->flipbook.columns, 1) * MAX(desc->flipbook.rows, 1);
    if (cells > UINT16_MAX || desc->flipbook.frames > cells)
        return REFUSE(error, "flipbook has more frames than cells, or over %d cells", UINT16_MAX);
    return true;
}

static bool check_lists(const scrim_emitter_desc *desc, scrim_error *error) {
    if ((desc->key_count && !desc->keys) || (desc->burst_count && !desc->bursts))
        return REFUSE(error, "keys or bursts is NULL");
    if (desc->key_count > SCRIM_MAX_PARTICLE_KEYS)
        return FAIL(error, SCRIM_ERROR_LIMIT, "an emitter is limited to %d keys", SCRIM_MAX_PARTICLE_KEYS);
    if (!check_floats("keys", desc->keys, desc->key_count * sizeof *desc->keys, 0, error))
        return false;
    for (uint32_t i = 1; i < desc->key_count; i++)
        if (desc->keys[i].at < desc->keys[i - 1].at)
            return REFUSE(error, "keys[%u].at is before the key that it follows", i);
    for (uint32_t i = 0; i < desc->burst_count; i++) {
        const scrim_burst *burst = &desc->bursts[i];
        if (!check_floats("a burst's time", &burst->time, sizeof(float), -FLT_MAX, error) ||
            !check_floats("a burst's period", &burst->period, sizeof(float), 0, error))
            return false;
    }
    return true;
}

double emitter_most_alive(const scrim_emitter_desc *complete, double rate) {
    const float span =
        complete->duration > 0 ? MIN(complete->duration, complete->lifetime.max) : complete->lifetime.max;
    return floor(span * rate) + 2;
}

bool emitter_check(const scrim_emitter_desc *desc, scrim_error *error) {
    if (!desc)
        return REFUSE(error, "desc is NULL");
    if (!check_fields(desc, error) || !check_lists(desc, error))
        return false;
    const scrim_emitter_desc complete = emitter_complete(desc);
    double particles = desc->rate > 0 ? emitter_most_alive(&complete, desc->rate) : 0, bursts = 0;
    for (uint32_t i = 0; i < desc->burst_count; i++) {
        const scrim_burst *burst = &desc->bursts[i];
        const double repeats = burst->period > 0 ? emitter_most_alive(&complete, 1.0 / burst->period) : 1;
        bursts += repeats;
        particles += repeats * burst->count;
    }
    if (bursts > SCRIM_MAX_BURSTS)
        return FAIL(error, SCRIM_ERROR_LIMIT, "an emitter is limited to %d bursts alive at once", SCRIM_MAX_BURSTS);
    if (particles > SCRIM_MAX_PARTICLES)
        return FAIL(error, SCRIM_ERROR_LIMIT, "an emitter is limited to %d particles alive at once",
                    SCRIM_MAX_PARTICLES);
    return true;
}

/* ---- Constants ---- */

static scrim_vec2 span_of(scrim_range range) { return (scrim_vec2){range.min, range.max - range.min}; }

/* Right and up, as seen by someone at whom `forward` points, and then `forward`. */
static void make_basis(scrim_vec4 basis[3], scrim_vec3 forward) {
    const scrim_vec3 above = fabsf(forward.y) < 0.999f ? (scrim_vec3){0, 1, 0} : (scrim_vec3){0, 0, forward.y};
    const scrim_vec3 right = scrim_vec3_normalize(scrim_vec3_cross(forward, above));
    const scrim_vec3 rows[] = {right, scrim_vec3_cross(right, forward), forward};
    for (int i = 0; i < 3; i++)
        basis[i] = (scrim_vec4){rows[i].x, rows[i].y, rows[i].z};
}

float emitter_largest_scale(const scrim_emitter_desc *complete) {
    float largest = 0;
    for (uint32_t i = 0; complete->keys && i < complete->key_count; i++)
        largest = MAX(largest, complete->keys[i].scale);
    return largest;
}

emitter_constants emitter_make_constants(const scrim_emitter_desc *complete) {
    const scrim_flipbook *book = &complete->flipbook;
    emitter_constants constants = {
        .origin = complete->position,
        .cone_height = (float)(1 - cos((double)complete->spread)),
        .extent = complete->extent,
        .drag = complete->drag,
        .gravity = complete->gravity,
        .stretch = complete->stretch,
        .lifetime = span_of(complete->lifetime),
        .speed = span_of(complete->speed),
        .radial_speed = span_of(complete->radial_speed),
        .size = span_of(complete->size),
        .angle = span_of(complete->angle),
        .spin = span_of(complete->spin),
        .grid = {(float)book->columns, (float)book->rows},
        .frame_count = (float)book->frames,
        .frame_rate = book->rate,
        .transmittance = {complete->transmittance.r, complete->transmittance.g, complete->transmittance.b},
        .frame_shuffle = book->random_start ? (float)book->frames : 0,
    };
    make_basis(constants.cone_basis, complete->direction);
    make_basis(constants.plane_basis, complete->normal);
    for (uint32_t i = 0; i < complete->key_count; i++) {
        const scrim_particle_key *key = &complete->keys[i], *before = i ? key - 1 : key;
        constants.keys[i] = (particle_key_constants){key->color, emitter_largest_scale(complete) > 0 ? key->scale : 1,
                                                     before->at, 1 / MAX(key->at - before->at, 1e-30f)};
    }
    return constants;
}
