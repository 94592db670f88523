/* The faces of a cube: +x, -x, +y, -y, +z, -z. */
#ifndef SCRIM_CPU_SHADER_CUBE_H
#define SCRIM_CPU_SHADER_CUBE_H

#include "cpu/simd/simd.h"

/* A direction as seen from a face: to the right, down, and outward. */
typedef struct face_vector {
    vfloat s, t, major;
} face_vector;

/* Ties go to z, then y. */
INLINE vint cube_face(const vfloat direction[3]) {
    const vfloat x = v_abs(direction[0]), y = v_abs(direction[1]), z = v_abs(direction[2]);
    const vint is_z = (z >= x) & (z >= y), is_y = y >= x;
    const vfloat major = v_select(is_z, direction[2], v_select(is_y, direction[1], direction[0]));
    return vi_select(is_z, vi_splat(4), is_y & 2) - (major < 0);
}

INLINE vfloat negate_in_odd_faces(vfloat a, vint face) { return (vfloat)((vuint)a ^ (vuint)face << 31); }

INLINE face_vector cube_to_face(vint face, const vfloat direction[3]) {
    const vint is_x = face<2, is_z = face> 3;
    const vfloat x = direction[0], y = direction[1], z = direction[2];
    return (face_vector){v_select(is_x | is_z, negate_in_odd_faces(v_select(is_x, -z, x), face), x),
                         v_select(is_x | is_z, -y, negate_in_odd_faces(z, face)),
                         negate_in_odd_faces(v_select(is_x, x, v_select(is_z, z, y)), face)};
}

INLINE void cube_from_face(vint face, face_vector seen, vfloat direction[3]) {
    const vint is_x = face<2, is_z = face> 3;
    const vfloat major = negate_in_odd_faces(seen.major, face), s = negate_in_odd_faces(seen.s, face);
    direction[0] = v_select(is_x, major, v_select(is_z, s, seen.s));
    direction[1] = v_select(is_x | is_z, -seen.t, major);
    direction[2] = v_select(is_x, -s, v_select(is_z, major, negate_in_odd_faces(seen.t, face)));
}

/* Moves a texel that is one step over an edge of its face onto the face beyond. In half texels from the cube's centre
 * all is whole numbers: the texel is folded round the edge, and seen again from the face that it then lies on. */
INLINE void cube_cross_edge(vint position[3], vint size) {
    const vint s = 2 * position[0] + 1 - size, t = 2 * position[1] + 1 - size;
    const vint folded_s = vi_min(vi_max(s, -size), size), folded_t = vi_min(vi_max(t, -size), size);
    const vint crosses = (folded_s != s) | (folded_t != t), face = position[2] % 6;
    vfloat direction[3];
    cube_from_face(face, (face_vector){v_to_float(folded_s), v_to_float(folded_t), v_to_float(size + crosses)},
                   direction);
    const vint new_face = cube_face(direction);
    const face_vector seen = cube_to_face(new_face, direction);
    position[0] = vi_max(v_to_int(seen.s) + size - 1, vi_splat(0)) >> 1;
    position[1] = vi_max(v_to_int(seen.t) + size - 1, vi_splat(0)) >> 1;
    position[2] += new_face - face;
}

#endif
