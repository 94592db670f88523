/* Vectors, matrices and quaternions, by value, with D3DX's conventions: left-handed, depth from 0 to 1, angles in
 * radians, and row vectors, so that a translation is in m[3] and a product applies its left factor first. Results do
 * not depend on the caller's rounding mode, except those of the five inline functions, which are the caller's own code.
 *
 *     scrim_mat4 view = scrim_mat4_look_at((scrim_vec3){0, 2, -5}, (scrim_vec3){0, 0, 0}, (scrim_vec3){0, 1, 0});
 *     scrim_mat4 to_clip = scrim_mat4_multiply(view, scrim_mat4_perspective(0.8f, 4.0f / 3, 0.1f, 100)); */
#ifndef SCRIM_MATH_H
#define SCRIM_MATH_H

#include <scrim/error.h>

#define SCRIM_PI 3.14159265358979323846f

typedef struct scrim_vec2 {
    float x, y;
} scrim_vec2;

typedef struct scrim_vec3 {
    float x, y, z;
} scrim_vec3;

typedef struct scrim_vec4 {
    float x, y, z, w;
} scrim_vec4;

typedef struct scrim_color {
    float r, g, b, a;
} scrim_color;

typedef struct scrim_quat {
    float x, y, z, w;
} scrim_quat;

typedef struct scrim_mat4 {
    float m[4][4]; /* m[row][column] */
} scrim_mat4;

typedef struct scrim_bounds {
    scrim_vec3 min, max;
} scrim_bounds;

/* ---- Vectors ---- */

static inline scrim_vec3 scrim_vec3_add(scrim_vec3 a, scrim_vec3 b) {
    const scrim_vec3 sum = {a.x + b.x, a.y + b.y, a.z + b.z};
    return sum;
}

static inline scrim_vec3 scrim_vec3_subtract(scrim_vec3 a, scrim_vec3 b) {
    const scrim_vec3 difference = {a.x - b.x, a.y - b.y, a.z - b.z};
    return difference;
}

static inline scrim_vec3 scrim_vec3_scale(scrim_vec3 v, float factor) {
    const scrim_vec3 scaled = {v.x * factor, v.y * factor, v.z * factor};
    return scaled;
}

static inline scrim_vec3 scrim_vec3_cross(scrim_vec3 a, scrim_vec3 b) {
    const scrim_vec3 cross = {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
    return cross;
}

static inline float scrim_vec3_dot(scrim_vec3 a, scrim_vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

SCRIM_API float scrim_vec3_length(scrim_vec3 v);
/* Zero for a vector that is zero or not finite. */
SCRIM_API scrim_vec3 scrim_vec3_normalize(scrim_vec3 v);
SCRIM_API scrim_vec3 scrim_vec3_lerp(scrim_vec3 a, scrim_vec3 b, float t);

SCRIM_API scrim_vec4 scrim_vec4_transform(scrim_vec4 v, scrim_mat4 m);
/* (x, y, z, 1) * m, divided by its w. */
SCRIM_API scrim_vec3 scrim_vec3_transform_point(scrim_vec3 point, scrim_mat4 m);
/* (x, y, z, 0) * m. For a normal, pass the inverse transpose. */
SCRIM_API scrim_vec3 scrim_vec3_transform_direction(scrim_vec3 direction, scrim_mat4 m);

/* The bounds of nothing, whose minimum is above their maximum. */
SCRIM_API scrim_bounds scrim_bounds_empty(void);
/* A point that is not finite is left out. */
SCRIM_API scrim_bounds scrim_bounds_include(scrim_bounds bounds, scrim_vec3 point);

/* ---- Matrices ---- */

SCRIM_API scrim_mat4 scrim_mat4_identity(void);
/* The identity for a matrix of zeros, which is what descriptors mean by one; any other as it is. */
SCRIM_API scrim_mat4 scrim_mat4_or_identity(scrim_mat4 m);
SCRIM_API scrim_mat4 scrim_mat4_multiply(scrim_mat4 first, scrim_mat4 then);
SCRIM_API scrim_mat4 scrim_mat4_transpose(scrim_mat4 m);
SCRIM_API float scrim_mat4_determinant(scrim_mat4 m);
/* All zeros when there is none. */
SCRIM_API scrim_mat4 scrim_mat4_inverse(scrim_mat4 m);

SCRIM_API scrim_mat4 scrim_mat4_translation(scrim_vec3 offset);
SCRIM_API scrim_mat4 scrim_mat4_scaling(scrim_vec3 factors);
/* Clockwise, looking along the axis towards the origin. */
SCRIM_API scrim_mat4 scrim_mat4_rotation(scrim_vec3 axis, float angle);
SCRIM_API scrim_mat4 scrim_mat4_from_quat(scrim_quat rotation);
/* Scales, then rotates, then moves. */
SCRIM_API scrim_mat4 scrim_mat4_compose(scrim_vec3 scale, scrim_quat rotation, scrim_vec3 translation);

/* When `up` lies along the line of sight, another axis stands in for it. */
SCRIM_API scrim_mat4 scrim_mat4_look_at(scrim_vec3 eye, scrim_vec3 target, scrim_vec3 up);
SCRIM_API scrim_mat4 scrim_mat4_perspective(float fov_y, float aspect, float near_z, float far_z);
SCRIM_API scrim_mat4 scrim_mat4_orthographic(float width, float height, float near_z, float far_z);

/* ---- Quaternions ---- */

SCRIM_API scrim_quat scrim_quat_rotation(scrim_vec3 axis, float angle);
/* Rolls about z, then pitches about x, then yaws about y. */
SCRIM_API scrim_quat scrim_quat_yaw_pitch_roll(float yaw, float pitch, float roll);
/* From a matrix that only rotates. */
SCRIM_API scrim_quat scrim_quat_from_mat4(scrim_mat4 m);
SCRIM_API scrim_quat scrim_quat_multiply(scrim_quat first, scrim_quat then);
/* The identity for zero. */
SCRIM_API scrim_quat scrim_quat_normalize(scrim_quat q);
/* By the shorter way round. */
SCRIM_API scrim_quat scrim_quat_slerp(scrim_quat a, scrim_quat b, float t);

#endif
