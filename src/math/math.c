/* Sums run in double precision, so that a result is the nearest float or next to it, whatever the scale of a scene. */
#include <scrim/math.h>

#include <math.h>

#include "base/default_floats.h"
#include "base/util.h"

/* Asking the processor would cost more than most of these functions do. */
static inline bool rounds_to_nearest(void) {
    static const volatile float tiny = 0x1p-30f;
    return 1 + tiny == 1 - tiny;
}

/* Opens each function that rounds. Under another mode, the function calls itself under the default one, through a
 * pointer that keeps the compiler from moving its arithmetic out again. */
#define ROUND_TO_NEAREST(function, ...)                        \
    if (__builtin_expect(!rounds_to_nearest(), false)) {       \
        __typeof__(function) *const volatile again = function; \
        const fenv_t callers = default_floats_enter();         \
        const __auto_type result = again(__VA_ARGS__);         \
        default_floats_leave(&callers);                        \
        return result;                                         \
    }

/* ---- Vectors ---- */

static double length_of(scrim_vec3 v) { return sqrt((double)v.x * v.x + (double)v.y * v.y + (double)v.z * v.z); }

float scrim_vec3_length(scrim_vec3 v) {
    ROUND_TO_NEAREST(scrim_vec3_length, v);
    return (float)length_of(v);
}

scrim_vec3 scrim_vec3_normalize(scrim_vec3 v) {
    ROUND_TO_NEAREST(scrim_vec3_normalize, v);
    const double length = length_of(v);
    if (length == 0 || !isfinite(length))
        return (scrim_vec3){0};
    return (scrim_vec3){(float)(v.x / length), (float)(v.y / length), (float)(v.z / length)};
}

scrim_vec3 scrim_vec3_lerp(scrim_vec3 a, scrim_vec3 b, float t) {
    ROUND_TO_NEAREST(scrim_vec3_lerp, a, b, t);
    return scrim_vec3_add(a, scrim_vec3_scale(scrim_vec3_subtract(b, a), t));
}

static float times_column(const float row[4], const scrim_mat4 *m, int column) {
    double sum = 0;
    for (int i = 0; i < 4; i++)
        sum += (double)row[i] * m->m[i][column];
    return (float)sum;
}

scrim_vec4 scrim_vec4_transform(scrim_vec4 v, scrim_mat4 m) {
    ROUND_TO_NEAREST(scrim_vec4_transform, v, m);
    const float row[4] = {v.x, v.y, v.z, v.w};
    return (scrim_vec4){times_column(row, &m, 0), times_column(row, &m, 1), times_column(row, &m, 2),
                        times_column(row, &m, 3)};
}

scrim_vec3 scrim_vec3_transform_point(scrim_vec3 point, scrim_mat4 m) {
    ROUND_TO_NEAREST(scrim_vec3_transform_point, point, m);
    const scrim_vec4 v = scrim_vec4_transform((scrim_vec4){point.x, point.y, point.z, 1}, m);
    return (scrim_vec3){v.x / v.w, v.y / v.w, v.z / v.w};
}

scrim_vec3 scrim_vec3_transform_direction(scrim_vec3 direction, scrim_mat4 m) {
    const scrim_vec4 v = scrim_vec4_transform((scrim_vec4){direction.x, direction.y, direction.z, 0}, m);
    return (scrim_vec3){v.x, v.y, v.z};
}

scrim_bounds scrim_bounds_empty(void) {
    return (scrim_bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

scrim_bounds scrim_bounds_include(scrim_bounds bounds, scrim_vec3 point) {
    if (!isfinite(point.x) || !isfinite(point.y) || !isfinite(point.z))
        return bounds;
    return (scrim_bounds){{MIN(bounds.min.x, point.x), MIN(bounds.min.y, point.y), MIN(bounds.min.z, point.z)},
                          {MAX(bounds.max.x, point.x), MAX(bounds.max.y, point.y), MAX(bounds.max.z, point.z)}};
}

/* ---- Matrices ---- */

scrim_mat4 scrim_mat4_identity(void) { return scrim_mat4_scaling((scrim_vec3){1, 1, 1}); }

scrim_mat4 scrim_mat4_or_identity(scrim_mat4 m) {
    for (int i = 0; i < 16; i++)
        if (m.m[i / 4][i % 4] != 0)
            return m;
    return scrim_mat4_identity();
}

scrim_mat4 scrim_mat4_multiply(scrim_mat4 first, scrim_mat4 then) {
    ROUND_TO_NEAREST(scrim_mat4_multiply, first, then);
    scrim_mat4 product;
    for (int row = 0; row < 4; row++)
        for (int column = 0; column < 4; column++)
            product.m[row][column] = times_column(first.m[row], &then, column);
    return product;
}

scrim_mat4 scrim_mat4_transpose(scrim_mat4 m) {
    scrim_mat4 transposed;
    for (int row = 0; row < 4; row++)
        for (int column = 0; column < 4; column++)
            transposed.m[row][column] = m.m[column][row];
    return transposed;
}

static double cofactor(const scrim_mat4 *m, int row, int column) {
    /* Taking the other rows and columns in cyclic order changes no minor's sign. */
    const float *a = m->m[(row + 1) & 3], *b = m->m[(row + 2) & 3], *c = m->m[(row + 3) & 3];
    const int x = (column + 1) & 3, y = (column + 2) & 3, z = (column + 3) & 3;
    const double minor = a[x] * ((double)b[y] * c[z] - (double)b[z] * c[y]) +
                         a[y] * ((double)b[z] * c[x] - (double)b[x] * c[z]) +
                         a[z] * ((double)b[x] * c[y] - (double)b[y] * c[x]);
    return (row + column) & 1 ? -minor : minor;
}

static double determinant_of(const scrim_mat4 *m) {
    double sum = 0;
    for (int column = 0; column < 4; column++)
        sum += m->m[0][column] * cofactor(m, 0, column);
    return sum;
}

float scrim_mat4_determinant(scrim_mat4 m) {
    ROUND_TO_NEAREST(scrim_mat4_determinant, m);
    return (float)determinant_of(&m);
}

scrim_mat4 scrim_mat4_inverse(scrim_mat4 m) {
    ROUND_TO_NEAREST(scrim_mat4_inverse, m);
    scrim_mat4 inverse = {0};
    const double determinant = determinant_of(&m);
    if (determinant == 0 || !isfinite(determinant))
        return inverse;
    for (int row = 0; row < 4; row++)
        for (int column = 0; column < 4; column++)
            inverse.m[column][row] = (float)(cofactor(&m, row, column) / determinant);
    return inverse;
}

scrim_mat4 scrim_mat4_translation(scrim_vec3 offset) {
    return (scrim_mat4){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {offset.x, offset.y, offset.z, 1}}};
}

scrim_mat4 scrim_mat4_scaling(scrim_vec3 factors) {
    return (scrim_mat4){{{factors.x, 0, 0, 0}, {0, factors.y, 0, 0}, {0, 0, factors.z, 0}, {0, 0, 0, 1}}};
}

scrim_mat4 scrim_mat4_rotation(scrim_vec3 axis, float angle) {
    return scrim_mat4_from_quat(scrim_quat_rotation(axis, angle));
}

scrim_mat4 scrim_mat4_from_quat(scrim_quat rotation) {
    ROUND_TO_NEAREST(scrim_mat4_from_quat, rotation);
    const double x = rotation.x, y = rotation.y, z = rotation.z, w = rotation.w;
    return (scrim_mat4){{{1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w), 0},
                         {2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w), 0},
                         {2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y), 0},
                         {0, 0, 0, 1}}};
}

scrim_mat4 scrim_mat4_compose(scrim_vec3 scale, scrim_quat rotation, scrim_vec3 translation) {
    scrim_mat4 m = scrim_mat4_multiply(scrim_mat4_scaling(scale), scrim_mat4_from_quat(rotation));
    m.m[3][0] = translation.x;
    m.m[3][1] = translation.y;
    m.m[3][2] = translation.z;
    return m;
}

scrim_mat4 scrim_mat4_look_at(scrim_vec3 eye, scrim_vec3 target, scrim_vec3 up) {
    ROUND_TO_NEAREST(scrim_mat4_look_at, eye, target, up);
    scrim_vec3 z = scrim_vec3_normalize(scrim_vec3_subtract(target, eye));
    if (scrim_vec3_dot(z, z) == 0)
        z.z = 1;
    scrim_vec3 x = scrim_vec3_cross(scrim_vec3_normalize(up), z);
    if (scrim_vec3_length(x) < 1e-6f)
        x = scrim_vec3_cross(fabsf(z.y) > 0.5f ? (scrim_vec3){0, 0, -z.y} : (scrim_vec3){0, 1, 0}, z);
    x = scrim_vec3_normalize(x);
    const scrim_vec3 y = scrim_vec3_cross(z, x);
    return (scrim_mat4){{{x.x, y.x, z.x, 0},
                         {x.y, y.y, z.y, 0},
                         {x.z, y.z, z.z, 0},
                         {-scrim_vec3_dot(x, eye), -scrim_vec3_dot(y, eye), -scrim_vec3_dot(z, eye), 1}}};
}

scrim_mat4 scrim_mat4_perspective(float fov_y, float aspect, float near_z, float far_z) {
    ROUND_TO_NEAREST(scrim_mat4_perspective, fov_y, aspect, near_z, far_z);
    const double scale = 1 / tan(fov_y / 2.0), depth = far_z / ((double)far_z - near_z);
    return (scrim_mat4){{{scale / aspect, 0, 0, 0}, {0, scale, 0, 0}, {0, 0, depth, 1}, {0, 0, -near_z * depth, 0}}};
}

scrim_mat4 scrim_mat4_orthographic(float width, float height, float near_z, float far_z) {
    ROUND_TO_NEAREST(scrim_mat4_orthographic, width, height, near_z, far_z);
    const double depth = 1 / ((double)far_z - near_z);
    return (scrim_mat4){{{2 / width, 0, 0, 0}, {0, 2 / height, 0, 0}, {0, 0, depth, 0}, {0, 0, -near_z * depth, 1}}};
}

/* ---- Quaternions ---- */

scrim_quat scrim_quat_rotation(scrim_vec3 axis, float angle) {
    ROUND_TO_NEAREST(scrim_quat_rotation, axis, angle);
    const scrim_vec3 v = scrim_vec3_scale(scrim_vec3_normalize(axis), (float)sin(angle / 2.0));
    return scrim_quat_normalize((scrim_quat){v.x, v.y, v.z, (float)cos(angle / 2.0)});
}

scrim_quat scrim_quat_yaw_pitch_roll(float yaw, float pitch, float roll) {
    const scrim_quat tilt = scrim_quat_multiply(scrim_quat_rotation((scrim_vec3){0, 0, 1}, roll),
                                                scrim_quat_rotation((scrim_vec3){1, 0, 0}, pitch));
    return scrim_quat_multiply(tilt, scrim_quat_rotation((scrim_vec3){0, 1, 0}, yaw));
}

scrim_quat scrim_quat_from_mat4(scrim_mat4 m) {
    ROUND_TO_NEAREST(scrim_quat_from_mat4, m);
    /* Each row is the quaternion times four times one of its components. The largest component is the safest. */
    const float xx = m.m[0][0], yy = m.m[1][1], zz = m.m[2][2];
    const float xy = m.m[0][1] + m.m[1][0], xz = m.m[0][2] + m.m[2][0], yz = m.m[1][2] + m.m[2][1];
    const float xw = m.m[1][2] - m.m[2][1], yw = m.m[2][0] - m.m[0][2], zw = m.m[0][1] - m.m[1][0];
    const float rows[4][4] = {{1 + xx - yy - zz, xy, xz, xw},
                              {xy, 1 - xx + yy - zz, yz, yw},
                              {xz, yz, 1 - xx - yy + zz, zw},
                              {xw, yw, zw, 1 + xx + yy + zz}};
    int best = 3;
    for (int i = 0; i < 3; i++)
        if (rows[i][i] > rows[best][best])
            best = i;
    return scrim_quat_normalize((scrim_quat){rows[best][0], rows[best][1], rows[best][2], rows[best][3]});
}

scrim_quat scrim_quat_multiply(scrim_quat first, scrim_quat then) {
    ROUND_TO_NEAREST(scrim_quat_multiply, first, then);
    const scrim_quat a = then, b = first;
    return (scrim_quat){a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                        a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

static double quat_dot(scrim_quat a, scrim_quat b) {
    return (double)a.x * b.x + (double)a.y * b.y + (double)a.z * b.z + (double)a.w * b.w;
}

scrim_quat scrim_quat_normalize(scrim_quat q) {
    ROUND_TO_NEAREST(scrim_quat_normalize, q);
    const double length = sqrt(quat_dot(q, q));
    if (length == 0 || !isfinite(length))
        return (scrim_quat){0, 0, 0, 1};
    return (scrim_quat){q.x / length, q.y / length, q.z / length, q.w / length};
}

scrim_quat scrim_quat_slerp(scrim_quat a, scrim_quat b, float t) {
    ROUND_TO_NEAREST(scrim_quat_slerp, a, b, t);
    const double cosine = quat_dot(a, b);
    double of_a = 1.0 - t, of_b = t;
    if (fabs(cosine) < 0.99999) {
        const double angle = acos(fabs(cosine));
        of_a = sin(of_a * angle) / sin(angle);
        of_b = sin(of_b * angle) / sin(angle);
    }
    of_b = cosine < 0 ? -of_b : of_b;
    return (scrim_quat){a.x * of_a + b.x * of_b, a.y * of_a + b.y * of_b, a.z * of_a + b.z * of_b,
                        a.w * of_a + b.w * of_b};
}
