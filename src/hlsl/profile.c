#include "hlsl/profile.h"

#include "base/util.h"

static const struct {
    const char *prefix, *kind;
    scrim_stage stage;
    uint32_t first_major;
} STAGES[] = {
    {"vs", "vertex", SCRIM_STAGE_VERTEX, 1},     {"ps", "pixel", SCRIM_STAGE_PIXEL, 1},
    {"gs", "geometry", SCRIM_STAGE_GEOMETRY, 4}, {"cs", "compute", SCRIM_STAGE_COUNT, 4},
    {"hs", "hull", SCRIM_STAGE_COUNT, 5},        {"ds", "domain", SCRIM_STAGE_COUNT, 5},
    {"tx", "texture", SCRIM_STAGE_PIXEL, 1},
};

static const struct {
    const char *suffix;
    uint32_t major, minor;
} VERSIONS[] = {
    {"", 0, 0},      {"_1_0", 1, 0},           {"_1_1", 1, 1},           {"_1_2", 1, 2},           {"_1_3", 1, 3},
    {"_1_4", 1, 4},  {"_2_0", 2, 0},           {"_2_a", 2, 1},           {"_2_b", 2, 1},           {"_2_x", 2, 1},
    {"_2_sw", 2, 1}, {"_3_0", 3, 0},           {"_3_sw", 3, 0},          {"_4_0", 4, 0},           {"_4_1", 4, 1},
    {"_5_0", 5, 0},  {"_4_0_level_9_0", 4, 0}, {"_4_0_level_9_1", 4, 0}, {"_4_0_level_9_3", 4, 0}, {"_5_1", 5, 1},
};

bool hlsl_find_profile(const char *name, hlsl_profile *profile) {
    for (size_t i = 0; i < COUNT_OF(STAGES); i++) {
        if (strncmp(name, STAGES[i].prefix, 2) != 0)
            continue;
        for (size_t j = 0; j < COUNT_OF(VERSIONS); j++) {
            if (strcmp(name + 2, VERSIONS[j].suffix) == 0) {
                *profile = (hlsl_profile){STAGES[i].stage, STAGES[i].kind, VERSIONS[j].major, VERSIONS[j].minor};
                return !profile->major || profile->major >= STAGES[i].first_major;
            }
        }
    }
    return false;
}
