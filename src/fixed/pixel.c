/* The fixed pixel stage: the key and the bindings of shaders/fixed_pixel.hlsl. */
#include "base/error.h"
#include "fixed/fixed.h"

extern const char fixed_pixel_hlsl[];

enum { ARG_SOURCE = 0xf, ARG_MODIFIERS = SCRIM_ARG_COMPLEMENT | SCRIM_ARG_ALPHA_REPLICATE };
enum { READS_ARG1 = 1, READS_ARG2 = 2, READS_BOTH = 3, READS_ALL = 7, READS_TEXEL = 8 };

#define OPERATION(name, reads) [SCRIM_TEXTURE_OP_##name] = {#name, reads}
static const struct {
    const char *macro;
    unsigned reads;
} operations[] = {
    OPERATION(SELECT_ARG1, READS_ARG1),
    OPERATION(SELECT_ARG2, READS_ARG2),
    OPERATION(MODULATE, READS_BOTH),
    OPERATION(MODULATE_2X, READS_BOTH),
    OPERATION(MODULATE_4X, READS_BOTH),
    OPERATION(ADD, READS_BOTH),
    OPERATION(ADD_SIGNED, READS_BOTH),
    OPERATION(ADD_SIGNED_2X, READS_BOTH),
    OPERATION(SUBTRACT, READS_BOTH),
    OPERATION(ADD_SMOOTH, READS_BOTH),
    OPERATION(BLEND_DIFFUSE_ALPHA, READS_BOTH),
    OPERATION(BLEND_TEXTURE_ALPHA, READS_BOTH | READS_TEXEL),
    OPERATION(BLEND_FACTOR_ALPHA, READS_BOTH),
    OPERATION(BLEND_TEXTURE_ALPHA_PM, READS_BOTH | READS_TEXEL),
    OPERATION(BLEND_CURRENT_ALPHA, READS_BOTH),
    OPERATION(MODULATE_ALPHA_ADD_COLOR, READS_BOTH),
    OPERATION(MODULATE_COLOR_ADD_ALPHA, READS_BOTH),
    OPERATION(MODULATE_INV_ALPHA_ADD_COLOR, READS_BOTH),
    OPERATION(MODULATE_INV_COLOR_ADD_ALPHA, READS_BOTH),
    OPERATION(DOT_PRODUCT3, READS_BOTH),
    OPERATION(MULTIPLY_ADD, READS_ALL),
    OPERATION(LERP, READS_ALL),
};

typedef struct combiner_key {
    uint8_t op, args[3]; /* arg1, arg2 and arg0 */
} combiner_key;

typedef struct stage_key {
    combiner_key color, alpha;
    bool samples, to_temp;
    uint8_t texture_type;
    uint8_t divisor; /* which coordinate projects the others; 0: none */
} stage_key;

typedef struct pixel_key {
    fixed_signature varyings;
    bool two_sided, add_specular;
    uint8_t stage_count;
    stage_key stages[SCRIM_MAX_TEXTURE_STAGES];
} pixel_key;

static const combiner_key keep_current = {SCRIM_TEXTURE_OP_SELECT_ARG1, {SCRIM_ARG_CURRENT}};

/* ---- The key ---- */

static bool make_combiner(combiner_key *key, const scrim_combiner *combiner, scrim_texture_op default_op) {
    const unsigned op = combiner->op ? combiner->op : default_op;
    *key = (combiner_key){op};
    if (op == SCRIM_TEXTURE_OP_DISABLE)
        return true;
    if (op >= COUNT_OF(operations) || !operations[op].macro)
        return false;
    const uint32_t args[] = {combiner->arg1, combiner->arg2, combiner->arg0};
    for (int i = 0; i < 3; i++) {
        if ((args[i] & ~ARG_MODIFIERS) > SCRIM_ARG_CONSTANT)
            return false;
        if (operations[op].reads >> i & 1)
            key->args[i] = args[i] & ARG_SOURCE ? args[i] : args[i] | (i ? SCRIM_ARG_CURRENT : SCRIM_ARG_TEXTURE);
    }
    return true;
}

static bool reads_texture(combiner_key key) {
    bool reads = operations[key.op].reads & READS_TEXEL;
    for (int i = 0; i < 3; i++)
        reads |= (key.args[i] & ARG_SOURCE) == SCRIM_ARG_TEXTURE;
    return reads;
}

static void describe_sampling(stage_key *key, const scrim_texture_stage *stage) {
    key->samples = stage->texture && (reads_texture(key->color) || reads_texture(key->alpha));
    if (!key->samples)
        return;
    key->texture_type = scrim_texture_describe(stage->texture)->type;
    if (stage->projected)
        key->divisor = stage->transform_count ? stage->transform_count - 1 : 3;
}

static bool make_stages(pixel_key *key, const scrim_fixed_state *state, scrim_error *error) {
    for (int i = 0; i < SCRIM_MAX_TEXTURE_STAGES; i++) {
        const scrim_texture_stage *stage = &state->stages[i];
        stage_key made = {.to_temp = stage->result_to_temp};
        if (!make_combiner(&made.color, &stage->color, i ? SCRIM_TEXTURE_OP_DISABLE : SCRIM_TEXTURE_OP_MODULATE) ||
            !make_combiner(&made.alpha, &stage->alpha, i ? SCRIM_TEXTURE_OP_DISABLE : SCRIM_TEXTURE_OP_SELECT_ARG1))
            return FAIL(error, SCRIM_ERROR_INVALID_ARGUMENT, "stages[%d] has an unknown operation or argument", i);
        if (stage->transform_count > 4)
            return FAIL(error, SCRIM_ERROR_INVALID_ARGUMENT, "stages[%d].transform_count is over 4", i);
        if (made.color.op == SCRIM_TEXTURE_OP_DISABLE || (!stage->texture && reads_texture(made.color)))
            break;
        if (made.color.op == SCRIM_TEXTURE_OP_DOT_PRODUCT3)
            made.alpha = made.color;
        else if (made.alpha.op == SCRIM_TEXTURE_OP_DISABLE)
            made.alpha = keep_current;
        describe_sampling(&made, stage);
        key->stages[key->stage_count++] = made;
    }
    return true;
}

uint32_t fixed_count_stages(const scrim_fixed_state *state) {
    pixel_key key = {0};
    return make_stages(&key, state, NULL) ? key.stage_count : SCRIM_MAX_TEXTURE_STAGES;
}

static void append_combiner(builtin_macros *macros, combiner_key key) {
    static const char *const sources[] = {"0", "diffuse", "current", "texel", "factor", "specular", "temp", "constant"};
    builtin_append(macros, ", %s", operations[key.op].macro);
    for (int i = 0; i < 3; i++)
        builtin_append(macros, "%c%s(%s(%s))", i ? ',' : '(', key.args[i] & SCRIM_ARG_COMPLEMENT ? "COMPLEMENT" : "",
                       key.args[i] & SCRIM_ARG_ALPHA_REPLICATE ? "ALPHA_REPLICATE" : "",
                       sources[key.args[i] & ARG_SOURCE]);
    builtin_append(macros, ")");
}

static void append_texture(builtin_macros *macros, const stage_key *stage, int index, bool has_coordinates) {
    static const char *const types[] = {"Texture2D", "Texture3D", "TextureCube"};
    builtin_append(macros, "TEXTURE(%d, %s, %s(", index, types[stage->texture_type],
                   stage->texture_type == SCRIM_TEXTURE_2D ? "PLANAR" : "SPATIAL");
    if (!has_coordinates)
        builtin_append(macros, "FROM_NOTHING)) ");
    else if (stage->divisor)
        builtin_append(macros, "PROJECT(FROM_SET(%d), %d))) ", index, stage->divisor);
    else
        builtin_append(macros, "FROM_SET(%d))) ", index);
}

static scrim_shader *compile(const void *bytes, scrim_error *error) {
    const pixel_key *key = bytes;
    builtin_macros macros = {0};
    builtin_define(&macros, "HAS_DIFFUSE", key->varyings.color0);
    builtin_define(&macros, "HAS_SPECULAR", key->varyings.color1);
    builtin_define(&macros, "TWO_SIDED", key->two_sided);
    builtin_define(&macros, "ADD_SPECULAR", key->add_specular);
    builtin_begin(&macros, "EACH_SET");
    for (int i = 0; i < key->stage_count; i++)
        if (key->varyings.sets >> i & 1)
            builtin_append(&macros, "SET(%d) ", i);
    builtin_begin(&macros, "EACH_TEXTURE");
    for (int i = 0; i < key->stage_count; i++)
        if (key->stages[i].samples)
            append_texture(&macros, &key->stages[i], i, key->varyings.sets >> i & 1);
    builtin_begin(&macros, "EACH_STAGE");
    for (int i = 0; i < key->stage_count; i++) {
        const stage_key *stage = &key->stages[i];
        /* Where alpha alone reads a texture that the stage lacks, Direct3D gives it the diffuse alpha. */
        if (stage->samples)
            builtin_append(&macros, "STAGE(%d, texel%d", i, i);
        else
            builtin_append(&macros, "STAGE(%d, diffuse", i);
        builtin_append(&macros, ", %s", stage->to_temp ? "temp" : "current");
        append_combiner(&macros, stage->color);
        append_combiner(&macros, stage->alpha);
        builtin_append(&macros, ") ");
    }
    return builtin_compile("fixed_pixel.hlsl", fixed_pixel_hlsl, &macros, "main", "ps_4_0", error);
}

/* ---- Bindings ---- */

static bool bind_texture(scrim_fixed *fixed, uint32_t slot, scrim_error *error) {
    const scrim_texture_stage *stage = &fixed->state.stages[slot];
    if (!stage->sampler && !builtin_wrapping_sampler(fixed->device, &fixed->wrapping, error))
        return false;
    return scrim_set_texture(fixed->device, SCRIM_STAGE_PIXEL, slot, stage->texture, error) &&
           scrim_set_sampler(fixed->device, SCRIM_STAGE_PIXEL, slot, stage->sampler ? stage->sampler : fixed->wrapping,
                             error);
}

bool fixed_apply_pixel(scrim_fixed *fixed, fixed_signature varyings, bool two_sided, uint8_t *sets,
                       scrim_error *error) {
    pixel_key key = {varyings, two_sided, fixed->state.specular_enable};
    if (!make_stages(&key, &fixed->state, error))
        return false;
    fixed_stage_constants constants = {fixed->state.texture_factor};
    *sets = 0;
    for (uint32_t i = 0; i < key.stage_count; i++) {
        constants.constants[i] = fixed->state.stages[i].constant;
        *sets |= key.stages[i].samples << i;
        if (key.stages[i].samples && !bind_texture(fixed, i, error))
            return false;
    }
    key.varyings.sets &= *sets;
    return fixed_bind_shader(fixed, SCRIM_STAGE_PIXEL, &key, sizeof key, compile, error) &&
           builtin_upload(fixed->device, &fixed->stage_buffer, &fixed->stage, &constants, sizeof constants, error) &&
           scrim_set_constant_buffer(fixed->device, SCRIM_STAGE_PIXEL, 0, fixed->stage_buffer, error);
}
