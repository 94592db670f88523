/* An affine transform as four parts that can each be interpolated: scale, then shear, then rotation, then translation.
 */
#ifndef SCRIM_FORMATS_MODEL_TRANSFORM_H
#define SCRIM_FORMATS_MODEL_TRANSFORM_H

#include <scrim/math.h>

typedef enum transform_part { PART_SCALE, PART_SHEAR, PART_ROTATION, PART_TRANSLATION, PART_COUNT } transform_part;

typedef struct transform {
    scrim_vec4 parts[PART_COUNT]; /* the rotation is a quaternion, and the others have no w */
} transform;

/* A mirror comes out as a negative scale along z. */
transform transform_from_matrix(const scrim_mat4 *matrix);
scrim_mat4 transform_to_matrix(const transform *parts);

static inline scrim_vec3 vec4_xyz(scrim_vec4 v) { return (scrim_vec3){v.x, v.y, v.z}; }
static inline scrim_quat vec4_as_quat(scrim_vec4 v) { return (scrim_quat){v.x, v.y, v.z, v.w}; }
static inline scrim_vec4 quat_as_vec4(scrim_quat q) { return (scrim_vec4){q.x, q.y, q.z, q.w}; }

static inline scrim_vec3 matrix_row(const scrim_mat4 *matrix, int row) {
    return (scrim_vec3){matrix->m[row][0], matrix->m[row][1], matrix->m[row][2]};
}

#endif
