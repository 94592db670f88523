#include "formats/model/transform.h"

#include <math.h>

#include "base/values.h"

static scrim_vec3 any_perpendicular(scrim_vec3 v) {
    return scrim_vec3_normalize(scrim_vec3_cross(fabsf(v.z) < 0.9f ? (scrim_vec3){0, 0, 1} : (scrim_vec3){1, 0, 0}, v));
}

/* Gram-Schmidt: the matrix is a lower triangle, which holds scale and shear, times a rotation. */
transform transform_from_matrix(const scrim_mat4 *matrix) {
    const scrim_vec3 a = matrix_row(matrix, 0), b = matrix_row(matrix, 1), c = matrix_row(matrix, 2);
    scrim_vec3 x = scrim_vec3_normalize(a);
    x = vector_is_zero(x) ? (scrim_vec3){1, 0, 0} : x;
    scrim_vec3 z = scrim_vec3_normalize(scrim_vec3_cross(x, b));
    z = vector_is_zero(z) ? scrim_vec3_cross(x, any_perpendicular(x)) : z;
    const scrim_vec3 y = scrim_vec3_cross(z, x);
    const scrim_mat4 rotation = {{{x.x, x.y, x.z}, {y.x, y.y, y.z}, {z.x, z.y, z.z}, {0, 0, 0, 1}}};
    return (transform){{
        [PART_SCALE] = {scrim_vec3_dot(a, x), scrim_vec3_dot(b, y), scrim_vec3_dot(c, z)},
        [PART_SHEAR] = {scrim_vec3_dot(b, x), scrim_vec3_dot(c, x), scrim_vec3_dot(c, y)},
        [PART_ROTATION] = quat_as_vec4(scrim_quat_from_mat4(rotation)),
        [PART_TRANSLATION] = {matrix->m[3][0], matrix->m[3][1], matrix->m[3][2]},
    }};
}

scrim_mat4 transform_to_matrix(const transform *parts) {
    const scrim_vec4 scale = parts->parts[PART_SCALE], shear = parts->parts[PART_SHEAR];
    const scrim_mat4 stretch = {{{scale.x}, {shear.x, scale.y}, {shear.y, shear.z, scale.z}, {0, 0, 0, 1}}};
    const scrim_quat rotation = scrim_quat_normalize(vec4_as_quat(parts->parts[PART_ROTATION]));
    return scrim_mat4_multiply(
        stretch, scrim_mat4_compose((scrim_vec3){1, 1, 1}, rotation, vec4_xyz(parts->parts[PART_TRANSLATION])));
}
