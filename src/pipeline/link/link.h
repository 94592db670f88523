/* The linker: from the bound shaders and the state that shapes their code, to a linked_program. */
#ifndef SCRIM_PIPELINE_LINK_LINK_H
#define SCRIM_PIPELINE_LINK_LINK_H

#include "backend/program.h"

/* How a resource is changed to suit the view that is bound to it. */
typedef enum adaptation {
    ADAPT_NONE,
    ADAPT_UNBOUND,        /* below shader model 4: reads (0, 0, 0, 1) */
    ADAPT_SINGLE_SAMPLED, /* a Texture2DMS becomes a Texture2D */
    ADAPT_OTHER_SIGN,     /* int becomes uint, or uint int */
} adaptation;

enum { ADAPTATION_BITS = 2, MAX_ADAPTED_RESOURCES = 64 / ADAPTATION_BITS };

enum { NO_TARGET = UINT8_MAX };

/* All that a linked program depends on. It is compared and hashed as bytes. */
typedef struct link_key {
    scrim_shader *shaders[SCRIM_STAGE_COUNT];
    scrim_input_layout *input_layout;
    scrim_stream_layout *stream_layout;
    uint64_t adaptations[SCRIM_STAGE_COUNT]; /* of each shader's first resources, from the lowest bits */
    uint8_t samples;
    uint8_t target_types[SCRIM_MAX_TARGETS]; /* each a scrim_scalar_type, or NO_TARGET */
    bool points;                             /* are what is rasterized */
    /* As in scrim_legacy_state, whose numbers the program reads as constants. */
    uint8_t alpha_func, fog_table_mode, clip_plane_mask;
    bool alpha_unclamped, flat_shading, fog, fog_from_z, point_sprite, point_size_set;
    uint8_t padding[5];
} link_key;

_Static_assert(offsetof(link_key, padding) + sizeof((link_key){0}.padding) == sizeof(link_key), "no hidden padding");

static inline bool link_key_equal(const link_key *a, const link_key *b) { return !memcmp(a, b, sizeof *a); }

/* The constant buffer that is a scrim_legacy_state. */
enum { LEGACY_CONSTANT_SLOT = SCRIM_MAX_CONSTANT_BUFFERS };

/* Where each of a linked stage's bindings comes from. */
typedef struct link_stage {
    uint8_t constant_slots[MAX_STAGE_CONSTANT_BUFFERS];
    uint8_t sampler_slots[SCRIM_MAX_SAMPLERS];
    const scrim_resource_info **resources;
    bool adapts; /* some view could change the stage's adaptations */
} link_stage;

typedef struct link_result {
    linked_program program;
    link_stage stages[SCRIM_STAGE_COUNT];
    uint8_t vertex_alignments[SCRIM_MAX_VERTEX_BUFFERS]; /* 0 for a buffer that is not read */
    uint32_t integer_outputs;                            /* bit n: SV_Target n is declared so */
    uint32_t second_source_channels;                     /* those of SV_Target1 that are written */
} link_result;

/* `result` starts zeroed, and points into `memory` and into the key's shaders. */
bool link_program(const link_key *key, link_result *result, arena *memory, scrim_error *error);

static inline bool is_legacy(const scrim_shader_info *info) { return info->major_version < 4; }

static inline const char *stage_name(scrim_stage stage) {
    return stage == SCRIM_STAGE_VERTEX ? "vertex" : stage == SCRIM_STAGE_GEOMETRY ? "geometry" : "pixel";
}

#endif
