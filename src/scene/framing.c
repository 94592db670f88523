/* A frustum holds a set of points when each of its side planes does, so the tightest one follows from how far the
 * points reach along five normals. On a turntable each point sweeps a circle, whose reach has a closed form.
 * Everything is measured from the subject's centre in units of its radius, so that scale and offset do not matter. */
#include "scene/framing.h"

#include <math.h>

#define DEGREES (SCRIM_PI / 180)

enum { POSE_SAMPLES = 16, MIN_SAMPLES_PER_SUBSET = 16, MAX_SAMPLED_TRIANGLES = 1 << 13 };

typedef struct survey {
    const scrim_scene *scene;
    actor *actors;
    size_t actor_count;
    sphere subject;
    scrim_vec3 up;
} survey;

static bool is_inside(scrim_bounds box, scrim_vec3 p) {
    return p.x >= box.min.x && p.x <= box.max.x && p.y >= box.min.y && p.y <= box.max.y && p.z >= box.min.z &&
           p.z <= box.max.z;
}

static scrim_vec3 corner(scrim_bounds box, int index) {
    return (scrim_vec3){(index & 1 ? box.max : box.min).x, (index & 2 ? box.max : box.min).y,
                        (index & 4 ? box.max : box.min).z};
}

static int pose_count(const actor *one) { return one->animation ? POSE_SAMPLES : 1; }

static void take_pose(actor *one, int index) {
    if (one->animation)
        scrim_model_pose(one->file, one->animation, one->animation->duration * 0.9999 * index / (POSE_SAMPLES - 1));
}

static scrim_bounds include_box(scrim_bounds all, scrim_bounds box, scrim_mat4 world) {
    for (int i = 0; i < 8 && box.min.x <= box.max.x; i++)
        all = scrim_bounds_include(all, scrim_vec3_transform_point(corner(box, i), world));
    return all;
}

static sphere sphere_around(scrim_bounds box) {
    if (box.min.x > box.max.x)
        return (sphere){.radius = 1};
    const scrim_vec3 half = scrim_vec3_subtract(scrim_vec3_scale(box.max, 0.5f), scrim_vec3_scale(box.min, 0.5f));
    const float radius = hypotf(hypotf(half.x, half.y), half.z);
    return (sphere){scrim_vec3_add(box.min, half), radius > 0 ? radius : 1};
}

static void measure(const survey *area, framing *result) {
    scrim_bounds subject = scrim_bounds_empty(), backdrops = subject;
    for (size_t index = 0; index < area->actor_count; index++) {
        actor *const one = &area->actors[index];
        scrim_bounds *const box = one->desc->backdrop ? &backdrops : &subject;
        for (int pose = 0; pose < pose_count(one); pose++) {
            take_pose(one, pose);
            *box = include_box(*box, one->model->bounds, one->world);
        }
    }
    for (uint32_t i = 0; i < area->scene->emitter_count; i++)
        subject = include_box(subject, scrim_emitter_bounds(&area->scene->emitters[i].desc), scrim_mat4_identity());
    result->subject = sphere_around(subject);
    result->everything = sphere_around(include_box(backdrops, subject, scrim_mat4_identity()));
}

static scrim_mat4 to_unit_space(scrim_mat4 world, scrim_vec3 origin, float radius) {
    world = scrim_mat4_multiply(world, scrim_mat4_translation(scrim_vec3_scale(origin, -1)));
    return scrim_mat4_multiply(world, scrim_mat4_scaling((scrim_vec3){1 / radius, 1 / radius, 1 / radius}));
}

/* For every vertex, so inline and with no division. */
static inline scrim_vec3 place(scrim_vec3 p, const scrim_mat4 *affine) {
    const float(*const m)[4] = affine->m;
    return (scrim_vec3){p.x * m[0][0] + p.y * m[1][0] + p.z * m[2][0] + m[3][0],
                        p.x * m[0][1] + p.y * m[1][1] + p.z * m[2][1] + m[3][1],
                        p.x * m[0][2] + p.y * m[1][2] + p.z * m[2][2] + m[3][2]};
}

static bool is_triangles(const scrim_subset *subset) {
    return !subset->topology || subset->topology == SCRIM_TOPOLOGY_TRIANGLE_LIST;
}

/* Of the triangle at index `first`, twice as long as its area. */
static inline scrim_vec3 face_normal(const scrim_mesh_desc *geometry, size_t first, const scrim_mat4 *affine,
                                     scrim_vec3 *point) {
    scrim_vec3 p[3];
    for (size_t k = 0; k < 3; k++)
        p[k] = place(geometry->positions[geometry->indices ? geometry->indices[first + k] : first + k], affine);
    *point = p[0];
    return scrim_vec3_cross(scrim_vec3_subtract(p[1], p[0]), scrim_vec3_subtract(p[2], p[0]));
}

/* ---- Which side is out ---- */

/* A solid whose faces look inwards encloses a negative volume. A room or a sky that is meant to be seen from within has
 * normals that say so; with none, nothing vouches for the winding, and culling would hide the model's outside. */
static bool is_inside_out(const scrim_model *model) {
    const scrim_mesh_desc *const geometry = &model->geometry;
    if (geometry->normals)
        return false;
    const sphere around = sphere_around(model->bounds);
    const scrim_mat4 to_unit = to_unit_space(scrim_mat4_identity(), around.center, around.radius);
    double volume = 0, area = 0;
    scrim_vec3 opening = {0};
    for (const scrim_subset *subset = geometry->subsets; subset < geometry->subsets + geometry->subset_count;
         subset++) {
        for (size_t i = 0; is_triangles(subset) && i + 3 <= subset->count; i += 3) {
            scrim_vec3 point;
            const scrim_vec3 normal = face_normal(geometry, subset->first + i, &to_unit, &point);
            volume += scrim_vec3_dot(normal, point);
            opening = scrim_vec3_add(opening, normal);
            area += sqrtf(scrim_vec3_dot(normal, normal));
        }
    }
    /* The margin is for sheets, whose volume is rounding error. A solid may lack its floor. */
    return volume < -area / 1000 && scrim_vec3_length(opening) < area / 3;
}

/* ---- The direction ---- */

static scrim_vec3 towards_eye(scrim_vec2 orbit, scrim_vec3 up) {
    const scrim_vec3 behind = fabsf(up.z) < 0.99f ? (scrim_vec3){0, 0, -1} : (scrim_vec3){0, up.z, 0};
    const scrim_vec3 side = scrim_vec3_normalize(scrim_vec3_cross(behind, up)), front = scrim_vec3_cross(up, side);
    const scrim_vec3 level =
        scrim_vec3_add(scrim_vec3_scale(front, cosf(orbit.x)), scrim_vec3_scale(side, sinf(orbit.x)));
    return scrim_vec3_add(scrim_vec3_scale(level, cosf(orbit.y)), scrim_vec3_scale(up, sinf(orbit.y)));
}

static const scrim_vec2 orbits[] = {
    {30 * DEGREES, 20 * DEGREES},  {-60 * DEGREES, 20 * DEGREES}, {120 * DEGREES, 20 * DEGREES},
    {210 * DEGREES, 20 * DEGREES}, {30 * DEGREES, 50 * DEGREES},  {30 * DEGREES, -50 * DEGREES},
};

typedef struct exposure {
    scrim_vec3 directions[COUNT_OF(orbits)];
    float seen[COUNT_OF(orbits)]; /* the area that faces each */
    scrim_vec3 net;
    float total;
} exposure;

static void expose_subset(const survey *area, const actor *one, const scrim_subset *subset, exposure *sum) {
    const scrim_mesh_desc *const geometry = &one->model->geometry;
    const scrim_mat4 to_unit = to_unit_space(one->world, area->subject.center, area->subject.radius);
    const scrim_cull cull = area->scene->cull                      ? area->scene->cull
                            : subset->two_sided || one->inside_out ? SCRIM_CULL_NONE
                                                                   : SCRIM_CULL_BACK;
    const uint32_t stride =
        1 + MIN(one->model->triangle_count / MAX_SAMPLED_TRIANGLES, subset->count / 3 / MIN_SAMPLES_PER_SUBSET);
    const float weight = (cull == SCRIM_CULL_FRONT) != one->mirrored ? -(float)stride : (float)stride;
    for (size_t i = subset->first; i + 3 <= (size_t)subset->first + subset->count; i += 3 * stride) {
        scrim_vec3 point;
        const scrim_vec3 normal = scrim_vec3_scale(face_normal(geometry, i, &to_unit, &point), weight);
        const float size = sqrtf(scrim_vec3_dot(normal, normal));
        if (!isfinite(size))
            continue;
        for (size_t k = 0; k < COUNT_OF(orbits); k++) {
            const float facing = scrim_vec3_dot(normal, sum->directions[k]);
            sum->seen[k] += cull == SCRIM_CULL_NONE ? fabsf(facing) : MAX(facing, 0);
        }
        sum->net = scrim_vec3_add(sum->net, normal);
        sum->total += size;
    }
}

/* A three-quarter view from the front, unless another shows over twice as much, as of a floor or a one-sided sheet. */
static scrim_vec2 choose_orbit(const survey *area, bool *one_sided) {
    exposure sum = {0};
    for (size_t k = 0; k < COUNT_OF(orbits); k++)
        sum.directions[k] = towards_eye(orbits[k], area->up);
    for (size_t index = 0; index < area->actor_count; index++) {
        const actor *const one = &area->actors[index];
        for (uint32_t i = 0; i < one->model->geometry.subset_count && !one->desc->backdrop; i++) {
            const scrim_subset *const subset = scrim_mesh_subset(one->drawn->mesh, i);
            if (is_triangles(subset))
                expose_subset(area, one, subset, &sum);
        }
    }
    *one_sided = scrim_vec3_length(sum.net) > 0.5f * sum.total;
    size_t best = 0;
    for (size_t k = 1; k < COUNT_OF(orbits); k++)
        best = sum.seen[k] > sum.seen[best] ? k : best;
    return orbits[sum.seen[best] > 2 * sum.seen[0] ? best : 0];
}

/* ---- The distance ---- */

enum { RIGHT, LEFT, TOP, BOTTOM, NEAREST, PLANE_COUNT };

typedef struct reach {
    scrim_vec3 normals[PLANE_COUNT];
    float farthest[PLANE_COUNT];
    bool turns; /* around `axis`, in which case the normals' parts along and across it serve */
    scrim_vec3 axis;
    float along[PLANE_COUNT], across[PLANE_COUNT];
} reach;

static inline void reach_to(reach *planes, scrim_vec3 point) {
    const float height = scrim_vec3_dot(point, planes->axis);
    const float radius = planes->turns ? sqrtf(MAX(scrim_vec3_dot(point, point) - height * height, 0)) : 0;
    for (int k = 0; k < PLANE_COUNT; k++) {
        const float distance = planes->turns ? height * planes->along[k] + radius * planes->across[k]
                                             : scrim_vec3_dot(point, planes->normals[k]);
        planes->farthest[k] = MAX(distance, planes->farthest[k]);
    }
}

static void reach_everything(const survey *area, scrim_vec3 origin, reach *planes) {
    for (int k = 0; k < PLANE_COUNT; k++) {
        planes->along[k] = scrim_vec3_dot(planes->normals[k], planes->axis);
        planes->across[k] = scrim_vec3_length(scrim_vec3_cross(planes->normals[k], planes->axis));
        planes->farthest[k] = -INFINITY;
    }
    for (size_t index = 0; index < area->actor_count; index++) {
        actor *const one = &area->actors[index];
        const scrim_mat4 to_unit = to_unit_space(one->world, origin, area->subject.radius);
        const scrim_mesh_desc *const geometry = &one->model->geometry;
        for (int pose = 0; pose < pose_count(one) && !one->desc->backdrop; pose++) {
            take_pose(one, pose);
            for (uint32_t i = 0; i < geometry->vertex_count; i++)
                if (is_inside(one->model->bounds, geometry->positions[i]))
                    reach_to(planes, place(geometry->positions[i], &to_unit));
        }
    }
    const scrim_mat4 to_unit = to_unit_space(scrim_mat4_identity(), origin, area->subject.radius);
    for (uint32_t i = 0; i < area->scene->emitter_count; i++) {
        const scrim_bounds box =
            include_box(scrim_bounds_empty(), scrim_emitter_bounds(&area->scene->emitters[i].desc), to_unit);
        for (int k = 0; k < 8 && box.min.x <= box.max.x; k++)
            reach_to(planes, corner(box, k));
    }
    for (int k = 0; k < PLANE_COUNT; k++)
        planes->farthest[k] = isfinite(planes->farthest[k]) ? planes->farthest[k] : 0;
}

static scrim_vec3 add_scaled(scrim_vec3 a, scrim_vec3 b, float factor) {
    return scrim_vec3_add(a, scrim_vec3_scale(b, factor));
}

static void fit(const survey *area, scrim_vec3 forward, float aspect, bool turns, scrim_scene_camera *camera) {
    const float margin = 0.92f, radius = area->subject.radius;
    const bool orthographic = camera->ortho_height > 0;
    const float slope_y = orthographic ? 0 : margin * tanf(camera->fov / 2), slope_x = slope_y * aspect;
    const scrim_vec3 right = scrim_vec3_normalize(scrim_vec3_cross(camera->up, forward)),
                     top = scrim_vec3_cross(forward, right);
    const scrim_vec3 inward_x = scrim_vec3_scale(forward, -slope_x), inward_y = scrim_vec3_scale(forward, -slope_y);
    reach planes = {{add_scaled(inward_x, right, 1), add_scaled(inward_x, right, -1), add_scaled(inward_y, top, 1),
                     add_scaled(inward_y, top, -1), scrim_vec3_scale(forward, -1)},
                    .turns = turns,
                    .axis = area->up};
    reach_everything(area, camera->target, &planes);

    const float *const far = planes.farthest;
    const float x = camera->has_target ? 0 : (far[RIGHT] - far[LEFT]) / 2,
                y = camera->has_target ? 0 : (far[TOP] - far[BOTTOM]) / 2;
    float distance = far[NEAREST] + 10;
    if (!orthographic) {
        distance = MAX(MAX(far[RIGHT] - x, far[LEFT] + x) / slope_x, MAX(far[TOP] - y, far[BOTTOM] + y) / slope_y);
        distance = distance > 0 ? MAX(distance, far[NEAREST] + 0.1f) : 1 / slope_y;
    }
    camera->target = add_scaled(add_scaled(camera->target, right, x * radius), top, y * radius);
    camera->eye = add_scaled(camera->target, forward, -distance * radius);
}

framing framing_choose(const scrim_scene *scene, actor *actors, size_t actor_count, float aspect, bool turns) {
    framing result = {scene->camera};
    scrim_scene_camera *const camera = &result.camera;
    camera->up = vector_is_zero(camera->up) ? (scrim_vec3){0, 1, 0} : scrim_vec3_normalize(camera->up);
    camera->fov = camera->fov > 0 ? camera->fov : (camera->has_eye ? 45 : 30) * DEGREES;
    survey area = {scene, actors, actor_count, .up = camera->up};
    measure(&area, &result);
    area.subject = result.subject;
    result.pivot = camera->target = camera->has_target ? camera->target : result.subject.center;
    if (!camera->has_eye) {
        for (size_t i = 0; i < actor_count && !scene->cull; i++)
            actors[i].inside_out = !actors[i].desc->backdrop && is_inside_out(actors[i].model);
        scrim_vec2 orbit = camera->has_orbit ? camera->orbit : choose_orbit(&area, &result.one_sided);
        const scrim_vec3 forward = scrim_vec3_scale(towards_eye(orbit, area.up), -1);
        /* Straight above or below, the top of the picture is where it would have been on the way there. */
        orbit.y += SCRIM_PI / 2;
        if (fabsf(scrim_vec3_dot(forward, area.up)) > 0.99999f)
            camera->up = towards_eye(orbit, area.up);
        fit(&area, forward, aspect, turns, camera);
    }
    result.axis = area.up;
    camera->has_eye = camera->has_target = true;
    camera->has_orbit = false;
    return result;
}
