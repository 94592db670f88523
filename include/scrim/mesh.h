/* Meshes, after DXUT's CDXUTMesh: vertices, and subsets that each have a material and a texture.
 *
 *     scrim_mesh *mesh = scrim_mesh_create(device, &(scrim_mesh_desc){
 *         .positions = positions, .vertex_count = 8, .indices = indices, .index_count = 36}, &error);
 *     scrim_mesh_draw(mesh, fixed, &(scrim_mesh_draw_desc){.skip_translucent = true}, &error);
 *     scrim_set_blend(device, &alpha_blending, &error);
 *     scrim_mesh_draw(mesh, fixed, &(scrim_mesh_draw_desc){.skip_opaque = true}, &error);
 *
 * Opaque and cut-out subsets draw first and translucent ones after, each in the order of their indices and once for
 * each pass. Blending, depth and culling are the caller's. A draw's tag in a trace is its subset's index. */
#ifndef SCRIM_MESH_H
#define SCRIM_MESH_H

#include <scrim/effect.h>

enum { SCRIM_MAX_TEXCOORD_SETS = 8 };

/* ---- Phases ---- */

/* What the alpha of a texture, or of some vertex colours, amounts to. */
typedef enum scrim_alpha {
    SCRIM_ALPHA_OPAQUE,
    SCRIM_ALPHA_UNUSED, /* 0 throughout, and so taken as 1 */
    SCRIM_ALPHA_CUTOUT, /* almost wholly 0 or 1 */
    SCRIM_ALPHA_TRANSLUCENT,
} scrim_alpha;

/* Judges by how many alphas have each 8-bit value. */
SCRIM_API scrim_alpha scrim_alpha_classify(const size_t histogram[256]);

typedef enum scrim_phase {
    SCRIM_PHASE_AUTOMATIC, /* by the alpha of the material, the texture and the vertices */
    SCRIM_PHASE_OPAQUE,    /* fixed function writes an alpha of 1 */
    SCRIM_PHASE_CUTOUT,    /* draws with the opaque subsets */
    SCRIM_PHASE_TRANSLUCENT,
} scrim_phase;

/* ---- Subsets ---- */

/* An effect, and the parameters that take each subset's values. Any handle may be NULL. */
typedef struct scrim_mesh_effect {
    scrim_effect *effect;
    scrim_parameter *texture, *diffuse, *ambient, *specular, *emissive, *power;
} scrim_mesh_effect;

typedef struct scrim_subset {
    uint32_t first, count;   /* of indices, or of vertices in a mesh that has none */
    scrim_topology topology; /* a list of triangles (0), of lines or of points */
    scrim_material material;
    scrim_texture *texture; /* the mesh retains these three */
    scrim_texture *sphere_map;
    scrim_sampler *sampler; /* the texture's, under fixed function; NULL: the caller's */
    bool sphere_map_adds;   /* otherwise it multiplies */
    scrim_alpha texture_alpha;
    scrim_phase phase;
    float alpha_cutoff; /* of a cut-out; 0: one half */
    bool two_sided;
    /* In place of fixed function's, and of its ambient source if that is COLOR0. */
    scrim_color_source diffuse_source;
    scrim_mesh_effect own; /* an EffectInstance, which scrim_mesh_draw() uses; it must outlive the mesh's draws */
} scrim_subset;

/* ---- Meshes ---- */

/* Only the positions are needed. All is copied. */
typedef struct scrim_mesh_desc {
    uint32_t vertex_count;
    const scrim_vec3 *positions;
    const scrim_vec3 *normals;  /* made from the triangles, weighted by angle, where absent, zero or not finite */
    const scrim_vec4 *tangents; /* binormal = w * cross(normal, tangent); made when a shader first asks, if absent */
    const scrim_color *colors;
    const scrim_vec2 *texcoords[SCRIM_MAX_TEXCOORD_SETS];
    /* Optional, each below vertex_count: vertices with one number came from one position in a file. Without it, a
     * geometry shader that takes points gets one for each position that differs. */
    const uint32_t *position_ids;
    const uint32_t *indices;
    uint32_t index_count;
    /* With none, one subset of white triangles covers all. A diffuse alpha of 0 on every subset counts as 1. */
    const scrim_subset *subsets;
    uint32_t subset_count;
} scrim_mesh_desc;

/* The one predicate: fills in the phase that each of the subsets would draw in. It needs no device and no texture. */
SCRIM_API bool scrim_mesh_find_phases(const scrim_mesh_desc *desc, scrim_phase *phases, scrim_error *error);

typedef struct scrim_mesh scrim_mesh;

SCRIM_API scrim_mesh *scrim_mesh_create(scrim_device *device, const scrim_mesh_desc *desc, scrim_error *error);
SCRIM_API void scrim_mesh_destroy(scrim_mesh *mesh);

/* Gives every vertex its place in a new pose. Normals and tangents that are NULL are made afresh. */
SCRIM_API bool scrim_mesh_update(scrim_mesh *mesh, const scrim_vec3 *positions, const scrim_vec3 *normals,
                                 const scrim_vec4 *tangents, scrim_error *error);

SCRIM_API uint32_t scrim_mesh_subset_count(const scrim_mesh *mesh);
/* With its phase decided; NULL past the last. */
SCRIM_API const scrim_subset *scrim_mesh_subset(const scrim_mesh *mesh, uint32_t index);
/* Set the phase back to AUTOMATIC to have it decided again. */
SCRIM_API bool scrim_mesh_set_subset(scrim_mesh *mesh, uint32_t index, const scrim_subset *subset, scrim_error *error);

/* On at first. When off, draws leave the caller's material, textures and parameters alone, and all is opaque. */
SCRIM_API void scrim_mesh_use_materials(scrim_mesh *mesh, bool use);

/* ---- Drawing. Each call binds the mesh's input layout and buffers, and leaves them bound. ---- */

typedef enum scrim_cutout {
    SCRIM_CUTOUT_CALLER, /* the caller's states rule */
    SCRIM_CUTOUT_SMOOTH, /* alpha-to-coverage, or an alpha test at one sample */
} scrim_cutout;

typedef struct scrim_mesh_draw_desc {
    bool skip_opaque, skip_translucent; /* the two phases */
    /* These change a state for just the subsets concerned, unless an effect's pass sets that state itself. */
    scrim_cutout cutout;
    bool honor_two_sided;            /* no culling, and lit back faces */
    uint32_t first_pass, pass_count; /* of the effect call; a count of 0: the rest */
    uint32_t first_tag;              /* added to each subset's index */
    /* Optional. Runs before each draw of a subset, once its own values are set and before they are committed; `effect`
     * is NULL under fixed function. Changes to fixed function's state last for that draw. Returning false ends the call
     * with that error. */
    bool (*prepare)(void *user, uint32_t subset, scrim_effect *effect, scrim_error *error);
    void *user;
} scrim_mesh_draw_desc;

/* By fixed function. Its state and the device's shaders are as they were afterwards. Each subset sets the material and
 * the first texture stages, in which the alphas of its material, texture and vertices multiply. Points and lines that
 * came without normals are unlit. `desc` may be NULL. */
SCRIM_API bool scrim_mesh_draw(scrim_mesh *mesh, scrim_fixed *fixed, const scrim_mesh_draw_desc *desc,
                               scrim_error *error);

/* With the effect's current technique: for each phase and each pass, sets each subset's values, commits and draws. A
 * subset with no texture gives a white one. */
SCRIM_API bool scrim_mesh_draw_effect(scrim_mesh *mesh, const scrim_mesh_effect *effect,
                                      const scrim_mesh_draw_desc *desc, scrim_error *error);

/* Binds the buffers, and a layout with whatever the vertex shader reads; with NULL, a layout of just what the mesh has,
 * for fixed function. An input that the mesh lacks gets a likely value: docs/effects.md has the table. */
SCRIM_API bool scrim_mesh_bind(scrim_mesh *mesh, const scrim_shader *vertex_shader, scrim_error *error);

/* Draws one subset of a bound mesh with the device's state as it is. For a geometry shader that takes points, it draws
 * each distinct position once, with the first subset that uses it or else the last; for one that takes lines or
 * adjacency, it supplies the triangles' edges or neighbours. */
SCRIM_API bool scrim_mesh_draw_subset(scrim_mesh *mesh, uint32_t index, scrim_error *error);

#endif
