/* A box that holds an emitter's particles at every time. */
#include <math.h>

#include "base/float_mode.h"
#include "particles/particles.h"

/* The farthest along an axis that a particle gets, given its velocity and gravity along it. */
static double farthest(const scrim_emitter_desc *complete, double velocity, double gravity) {
    const double drag = complete->drag;
    double age = complete->lifetime.max;
    if (velocity > 0 && gravity < 0)
        age = MIN(age, drag > 0 ? log1p(-velocity * drag / gravity) / drag : -velocity / gravity);
    const bool slows = drag * age > 1e-6;
    const double first = slows ? -expm1(-drag * age) / drag : age,
                 second = slows ? (age - first) / drag : age * age / 2;
    return MAX(velocity * first + gravity * second, 0);
}

static double magnitude(scrim_range range) { return MAX(fabsf(range.min), fabsf(range.max)); }

static float reach(const scrim_emitter_desc *complete, scrim_vec3 axis) {
    const double cosine = scrim_vec3_dot(complete->direction, axis), angle = acos(CLAMP(cosine, -1, 1));
    const double most = cos(MAX(angle - complete->spread, 0)), least = cos(MIN(angle + complete->spread, M_PI));
    const scrim_range speed = complete->speed;
    const bool flat = complete->shape >= SCRIM_SHAPE_DISC && axis.y != 0;
    const double velocity = MAX(MAX(speed.min * most, speed.max * most), MAX(speed.min * least, speed.max * least)) +
                            (flat ? 0 : magnitude(complete->radial_speed));
    const double birth = complete->shape && !flat ? fabsf(scrim_vec3_dot(complete->extent, axis)) : 0;
    const double fastest = magnitude(speed) + magnitude(complete->radial_speed) +
                           scrim_vec3_length(complete->gravity) * (double)complete->lifetime.max;
    const double quad =
        M_SQRT1_2 * complete->size.max * (emitter_largest_scale(complete) > 0 ? emitter_largest_scale(complete) : 1) +
        (complete->facing == SCRIM_FACING_VELOCITY ? complete->stretch * fastest / 2 : 0);
    return (float)(birth + farthest(complete, velocity, scrim_vec3_dot(complete->gravity, axis)) + quad);
}

scrim_bounds scrim_emitter_bounds(const scrim_emitter_desc *desc) {
    const float_mode mode = float_mode_enter();
    const scrim_emitter_desc complete = emitter_complete(desc);
    scrim_vec3 sides[2];
    for (int side = 0; side < 2; side++) {
        const float sign = side ? 1 : -1;
        const scrim_vec3 reaches = {reach(&complete, (scrim_vec3){sign, 0, 0}),
                                    reach(&complete, (scrim_vec3){0, sign, 0}),
                                    reach(&complete, (scrim_vec3){0, 0, sign})};
        sides[side] = scrim_vec3_add(complete.position, scrim_vec3_scale(reaches, sign));
    }
    float_mode_leave(mode);
    return (scrim_bounds){sides[0], sides[1]};
}
