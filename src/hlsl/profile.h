/* Target profiles, such as "vs_2_0" and "ps_4_0_level_9_1". */
#ifndef SCRIM_HLSL_PROFILE_H
#define SCRIM_HLSL_PROFILE_H

#include <scrim/shader.h>
#include <string.h>

typedef struct hlsl_profile {
    scrim_stage stage;     /* SCRIM_STAGE_COUNT for one that scrim lacks */
    const char *kind;      /* such as "vertex" or "compute"; NULL when there is no profile */
    uint32_t major, minor; /* 0 in a bare "vs" */
} hlsl_profile;

/* Also takes a stage without a version, as register() does. */
bool hlsl_find_profile(const char *name, hlsl_profile *profile);

/* Says whether `wide`, which may lack a version or be no profile at all, takes in `narrow`. */
static inline bool hlsl_profile_covers(hlsl_profile wide, hlsl_profile narrow) {
    return !wide.kind ||
           (wide.kind == narrow.kind && (!wide.major || (wide.major == narrow.major && wide.minor == narrow.minor)));
}

static inline bool hlsl_is_direct3d9(hlsl_profile profile) { return profile.major > 0 && profile.major < 4; }

/* A texture shader is a pixel shader whose POSITION and PSIZE arrive as TEXCOORD0 and TEXCOORD1. */
static inline bool hlsl_is_texture_shader(hlsl_profile profile) {
    return profile.kind && strcmp(profile.kind, "texture") == 0;
}

#endif
