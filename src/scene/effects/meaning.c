/* Authors spell one idea in many ways: g_mWorldViewProj, WORLDVIEWPROJECTION, gWvpXf, Sas.Camera.WorldToView. So a name
 * is split into words from a dictionary, whatever its case and punctuation, and rules look only at the set of words.
 * A name with anything left over means nothing: a wrong guess would be worse than a warning. */
#include "scene/effects/meaning.h"

#include <scrim/scene.h>

#include "base/error.h"
#include "base/suggest.h"

typedef uint64_t word_set;

/* clang-format off */
#define WORDS(X) \
    X(WORLD) X(OBJECT) X(VIEW) X(PROJECTION) X(INVERSE) X(TRANSPOSE) X(BONES) X(CAMERA) X(POSITION) X(DIR) \
    X(DIRECTION) X(NEAR) X(FAR) X(SCREEN) X(SIZE) X(WIDTH) X(HEIGHT) X(TEXEL) X(TIME) X(ELAPSED) X(RESET) \
    X(UNUSED) X(LIGHT) X(DIRECTIONAL) X(POINT) X(SPOT) X(TOWARDS) X(COUNT) X(RANGE) X(ATTENUATION) X(COLOR) \
    X(DIFFUSE) X(AMBIENT) X(SPECULAR) X(EMISSIVE) X(POWER) X(OPACITY) X(MATERIAL) X(HAS) X(TEXTURE) X(NORMAL) \
    X(SPHERE) X(ENVIRONMENT) X(SCENE) X(INTENSITY) X(UNKNOWN)
/* clang-format on */
#define WORD_ENUMERATOR(id) WORD_##id,
enum { WORDS(WORD_ENUMERATOR) };
#define W(id) ((word_set)1 << WORD_##id)

static const struct {
    const char *spellings; /* each between spaces */
    word_set words;
} dictionary[] = {
    {" matrix matrices mtx mat xf xform transform vec vector global const app sas plane clip prev previous last "
     "current game now total shader main base array space value input ",
     0},
    {" world objecttoworld localtoworld meshtojointtoworld skeleton ", W(WORLD)},
    {" object obj model ", W(OBJECT)},
    {" view worldtoview ", W(VIEW)},
    {" projection proj prj ", W(PROJECTION)},
    {" wv mv objecttoview ", W(WORLD) | W(VIEW)},
    {" vp ", W(VIEW) | W(PROJECTION)},
    {" wvp mvp ", W(WORLD) | W(VIEW) | W(PROJECTION)},
    {" inverse inv ", W(INVERSE)},
    {" transpose transposed trans ", W(TRANSPOSE)},
    {" bone bones identity ", W(BONES)},
    {" camera cam eye viewer ", W(CAMERA)},
    {" position pos pt location ", W(POSITION)},
    {" dir dirs ", W(DIR)},
    {" direction ", W(DIRECTION)},
    {" near znear ", W(NEAR)},
    {" far zfar ", W(FAR)},
    {" screen viewport viewportpixel resolution rendertarget window ", W(SCREEN)},
    {" size dimensions dims ", W(SIZE)},
    {" width ", W(WIDTH)},
    {" height ", W(HEIGHT)},
    {" texel pixelsize ", W(TEXEL)},
    {" time timer seconds frametime timex ", W(TIME)},
    {" elapsed delta ", W(ELAPSED)},
    {" resetpulse fxcomposerresetpulse ", W(RESET)},
    {" pad padding dummy unused zero mouseposition leftmousedown mouse "
     "usespheremap usesubtexture usetoon parthf transp spadd ",
     W(UNUSED)},
    {" light lights lamp sun lt ", W(LIGHT)},
    {" dirlight dirlights directionallight directionallights ", W(LIGHT) | W(DIRECTIONAL)},
    {" pointlight pointlights ptlight ptlights ", W(LIGHT) | W(POINT)},
    {" spotlight spotlights ", W(LIGHT) | W(SPOT)},
    {" tolight lightvec lightvector ", W(LIGHT) | W(TOWARDS)},
    {" num count ", W(COUNT)},
    {" range radius ", W(RANGE)},
    {" attenuation atten att ", W(ATTENUATION)},
    {" color colour col ", W(COLOR)},
    {" diffuse diff dif albedo basecolor egcolor ", W(DIFFUSE)},
    {" ambient ambi amb ", W(AMBIENT)},
    {" specular spec spc ", W(SPECULAR)},
    {" emissive emission emv ", W(EMISSIVE)},
    {" power shininess exponent expon ", W(POWER)},
    {" intensity ", W(INTENSITY)},
    {" opacity ", W(OPACITY)},
    {" material mtrl mtl mesh geometry surface ", W(MATERIAL)},
    {" has use enable enabled ", W(HAS)},
    {" texture textures tex tx map sampler samp sam ", W(TEXTURE)},
    {" normal bump ", W(NORMAL)},
    {" sphere spheremap ", W(SPHERE)},
    {" environment env cube sky ", W(ENVIRONMENT)},
    {" scene src source backbuffer image channel ", W(SCENE)},
};

/* Letters that stand at the very end, as in gWorldIT and gEyePosW. */
static const struct {
    const char *spelling;
    word_set words;
} suffixes[] = {{"", 0},
                {"s", 0},
                {"w", 0},
                {"ws", 0},
                {"i", W(INVERSE)},
                {"t", W(TRANSPOSE)},
                {"it", W(INVERSE) | W(TRANSPOSE)},
                {"ixf", W(INVERSE)},
                {"txf", W(TRANSPOSE)},
                {"itxf", W(INVERSE) | W(TRANSPOSE)}};

enum { MAX_NAME = 96, MAX_PREFIX = 3 };

typedef struct splitter {
    char letters[MAX_NAME + 1];
    bool dead_end[MAX_NAME + 1]; /* keeps the search linear */
} splitter;

/* The words from `start` on, trying the longest first; W(UNKNOWN) when something is left over. */
static word_set split_from(splitter *name, size_t start) {
    const char *const rest = name->letters + start;
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        if (strcmp(rest, suffixes[i].spelling) == 0 && (start > 0 || i == 0))
            return suffixes[i].words;
    for (size_t length = name->dead_end[start] ? 0 : MIN(strlen(rest), 20); length >= 2; length--) {
        char spelling[24];
        snprintf(spelling, sizeof spelling, " %.*s ", (int)length, rest);
        for (size_t i = 0; i < COUNT_OF(dictionary); i++) {
            const word_set after =
                strstr(dictionary[i].spellings, spelling) ? split_from(name, start + length) : W(UNKNOWN);
            if (after != W(UNKNOWN))
                return dictionary[i].words | after;
        }
    }
    name->dead_end[start] = true;
    return W(UNKNOWN);
}

/* Also takes a number that follows a word, as in "Lamp1Pos" and "lights[2]", but not that of a prefix such as "f3". */
static word_set words_in(const char *text, uint32_t *number) {
    splitter name = {0};
    size_t length = 0;
    for (const char *next = text; *next; next++) {
        const bool in_matrix_prefix =
            *next == 'x' && next > text && ascii_is_digit(next[-1]) && ascii_is_digit(next[1]);
        const char lower = (char)(*next | 0x20);
        if (length == MAX_NAME)
            return W(UNKNOWN);
        if (lower >= 'a' && lower <= 'z' && !in_matrix_prefix)
            name.letters[length++] = lower;
        else if (ascii_is_digit(*next) && (length > 2 || !next[1]))
            *number = MIN((ascii_is_digit(next[-(next > text)]) ? *number * 10 : 0) + (uint32_t)(*next - '0'), 1000);
    }
    /* Hungarian prefixes: g_fv, m_, u, av. */
    for (size_t prefix = 0; prefix <= MIN(MAX_PREFIX, strspn(name.letters, "abcfgimnstuvx")); prefix++) {
        const word_set words = split_from(&name, prefix);
        if (words != W(UNKNOWN))
            return words;
    }
    return W(UNKNOWN);
}

typedef struct rule {
    source_kind source;
    word_set needs, allows;
} rule;

#define SPACES (W(WORLD) | W(OBJECT) | W(VIEW))
#define LIGHTS (W(DIRECTIONAL) | W(POINT) | W(SPOT))
#define SURFACE (W(MATERIAL) | W(OBJECT) | W(COLOR))

static const rule number_rules[] = {
    {SOURCE_ZERO, W(UNUSED), ~W(UNKNOWN)},
    {SOURCE_EYE, W(CAMERA), W(POSITION) | SPACES},
    {SOURCE_EYE, W(VIEW) | W(POSITION)},
    {SOURCE_VIEW_DIRECTION, W(CAMERA) | W(DIRECTION), W(WORLD) | W(VIEW)},
    {SOURCE_VIEW_DIRECTION, W(CAMERA) | W(DIR), W(WORLD)},
    {SOURCE_VIEW_DIRECTION, W(VIEW) | W(DIRECTION)},
    {SOURCE_NEAR, W(NEAR), W(CAMERA)},
    {SOURCE_FAR, W(FAR), W(CAMERA)},
    {SOURCE_VIEWPORT, W(SCREEN), W(SIZE)},
    {SOURCE_WIDTH, W(SCREEN) | W(WIDTH)},
    {SOURCE_HEIGHT, W(SCREEN) | W(HEIGHT)},
    {SOURCE_TEXEL, W(TEXEL), W(SIZE)},
    {SOURCE_TEXEL, W(SCREEN) | W(INVERSE), W(SIZE)},
    {SOURCE_TIME, W(TIME)},
    {SOURCE_ELAPSED, W(TIME) | W(ELAPSED)},
    {SOURCE_RESET, W(RESET)},
    {SOURCE_ONE, W(INTENSITY) | W(LIGHT), W(AMBIENT) | W(DIFFUSE) | W(SPECULAR) | LIGHTS},
    {SOURCE_ONE, W(INTENSITY) | W(AMBIENT)},
    {SOURCE_ONE, W(INTENSITY) | W(DIFFUSE)},
    {SOURCE_LIGHT_COUNT, W(LIGHT) | W(COUNT), LIGHTS},
    {SOURCE_AMBIENT_LIGHT, W(AMBIENT), W(LIGHT) | W(COLOR) | W(SCENE) | LIGHTS},
    {SOURCE_LIGHT_COLOR, W(LIGHT) | W(COLOR), W(DIFFUSE) | LIGHTS},
    {SOURCE_LIGHT_COLOR, W(LIGHT) | W(DIFFUSE), LIGHTS},
    {SOURCE_LIGHT_SPECULAR, W(LIGHT) | W(SPECULAR), W(COLOR) | LIGHTS},
    {SOURCE_LIGHT_POSITION, W(LIGHT) | W(POSITION), SPACES | LIGHTS},
    /* The DirectX SDK's g_LightDir points at the light; everyone else's LightDirection is the way that it shines. */
    {SOURCE_TO_LIGHT, W(LIGHT) | W(DIR), SPACES},
    {SOURCE_TO_LIGHT, W(LIGHT) | W(TOWARDS), W(DIR) | W(DIRECTION) | SPACES},
    {SOURCE_LIGHT_DIRECTION, W(LIGHT) | W(DIR), SPACES | LIGHTS},
    {SOURCE_LIGHT_DIRECTION, W(LIGHT) | W(DIRECTION), SPACES | LIGHTS},
    {SOURCE_LIGHT_RANGE, W(LIGHT) | W(RANGE), LIGHTS},
    {SOURCE_ATTENUATION, W(LIGHT) | W(ATTENUATION), LIGHTS},
    {SOURCE_DIFFUSE, W(DIFFUSE), SURFACE},
    {SOURCE_DIFFUSE, W(MATERIAL) | W(COLOR)},
    {SOURCE_DIFFUSE, W(OBJECT) | W(COLOR)},
    {SOURCE_AMBIENT, W(AMBIENT), SURFACE},
    {SOURCE_SPECULAR, W(SPECULAR), SURFACE},
    {SOURCE_EMISSIVE, W(EMISSIVE), SURFACE},
    {SOURCE_POWER, W(POWER), W(MATERIAL) | W(SPECULAR)},
    {SOURCE_OPACITY, W(OPACITY), W(MATERIAL)},
    {SOURCE_HAS_TEXTURE, W(HAS) | W(TEXTURE), W(DIFFUSE)},
};

static const rule texture_rules[] = {
    {SOURCE_TEXTURE, 0, W(TEXTURE) | W(DIFFUSE) | SURFACE},
    {SOURCE_NORMAL_MAP, W(NORMAL), W(TEXTURE) | W(MATERIAL)},
    {SOURCE_SPHERE_MAP, W(SPHERE), W(TEXTURE) | W(MATERIAL) | W(OBJECT)},
    {SOURCE_ENVIRONMENT, W(ENVIRONMENT), W(TEXTURE)},
    {SOURCE_SCENE, W(SCENE), W(TEXTURE) | W(COLOR)},
    {SOURCE_SCENE, W(SCREEN), W(TEXTURE) | W(COLOR)},
};

static source_kind first_match(const rule *rules, size_t count, word_set words) {
    for (const rule *next = rules; next < rules + count; next++)
        if ((words & next->needs) == next->needs && !(words & ~(next->needs | next->allows)))
            return next->source;
    return SOURCE_NONE;
}

static meaning meaning_of_matrix(word_set words) {
    const word_set parts = SPACES | W(PROJECTION);
    /* Vertices arrive posed and with their own coordinates, so bones and texture transforms are the identity. */
    if (words == W(TEXTURE) || (words & W(BONES) && !(words & ~(W(BONES) | W(WORLD)))))
        return (meaning){SOURCE_MATRIX, .yields_to_default = true};
    if (words == W(NORMAL))
        words = W(WORLD) | W(INVERSE) | W(TRANSPOSE);
    if (!(words & parts) || words & ~(parts | W(INVERSE) | W(TRANSPOSE) | W(CAMERA) | W(LIGHT) | LIGHTS | W(MATERIAL)))
        return (meaning){SOURCE_NONE};
    return (meaning){SOURCE_MATRIX,      words & (W(WORLD) | W(OBJECT)), words & W(VIEW), words & W(PROJECTION),
                     words & W(INVERSE), words & W(TRANSPOSE),           words & W(LIGHT)};
}

static meaning meaning_of_words(word_set words, uint32_t number, const scrim_parameter_info *info) {
    meaning found = {SOURCE_NONE};
    if (parameter_takes_texture(info)) {
        found.source = first_match(texture_rules, COUNT_OF(texture_rules), words);
        /* Texture0 and s0 are the material's; Texture1 is something else. */
        if (found.source != SOURCE_ENVIRONMENT && number > 0)
            found.source = SOURCE_NONE;
    } else if (info->kind == SCRIM_PARAMETER_NUMBERS && info->rows > 1) {
        found = meaning_of_matrix(words);
    } else if (info->kind == SCRIM_PARAMETER_NUMBERS) {
        found.source = first_match(number_rules, COUNT_OF(number_rules), words);
        const bool has_space = words & (W(LIGHT) | W(CAMERA)) && found.source != SOURCE_VIEW_DIRECTION;
        found.world = has_space && words & W(OBJECT);
        found.view = has_space && words & W(VIEW);
    }
    found.light = number;
    found.light_type = words & W(DIRECTIONAL) ? SCRIM_LIGHT_DIRECTIONAL
                       : words & W(POINT)     ? SCRIM_LIGHT_POINT
                       : words & W(SPOT)      ? SCRIM_LIGHT_SPOT
                                              : SCRIM_LIGHT_OFF;
    return found;
}

static bool is_color_of_light(source_kind kind) {
    return kind == SOURCE_AMBIENT_LIGHT || kind == SOURCE_LIGHT_COLOR || kind == SOURCE_LIGHT_SPECULAR;
}

/* MikuMikuEffect reads these from another object's controls, or from its own. They are as a newly loaded one has them:
 * at the origin, opaque (Tr), of a size (Si) that reads as 10, and with no other object present. */
static meaning meaning_of_control(const scrim_parameter_info *info) {
    const char *item = annotation_text(info->annotations, "item");
    item = item ? item : "Si";
    const char *const object = annotation_text(info->annotations, "name");
    if (info->rows > 1)
        return (meaning){SOURCE_MATRIX, .yields_to_default = true};
    const bool is_own = object && ascii_after_prefix(object, "(self)") && info->columns == 1;
    const bool is_size = ascii_equal_ignoring_case(item, "Si");
    return (meaning){is_own && (is_size || ascii_equal_ignoring_case(item, "Tr")) ? SOURCE_ONE : SOURCE_ZERO,
                     .tenfold = is_size, .yields_to_default = true};
}

/* The semantic or the SAS address, with the part of the name that lies inside its global, and the annotations. */
static meaning meaning_of_declaration(const scrim_parameter_info *info, const scrim_parameter_info *global) {
    const char *const address = annotation_text(global->annotations, "SasBindAddress");
    const char *const object = annotation_text(global->annotations, "Object");
    const char *const space = annotation_text(global->annotations, "Space");
    const char *const semantic = info->semantic ? info->semantic : global->semantic;
    if (!address && !semantic)
        return (meaning){SOURCE_NONE};
    if (semantic && ascii_equal_ignoring_case(semantic, "ControlObject") && info->kind == SCRIM_PARAMETER_NUMBERS)
        return meaning_of_control(info);
    uint32_t number = 0;
    word_set words = words_in(address ? address : semantic, &number);
    words |= words_in(info->name + strlen(global->name), &number) | (object ? words_in(object, &number) : 0);
    /* FX Composer gives a light's colour any of these semantics. */
    if (object && words & W(LIGHT) && words & W(SPECULAR))
        words = (words & ~W(SPECULAR)) | W(COLOR);
    if (space && info->rows == 1 && words & (W(POSITION) | W(DIRECTION)))
        words |= words_in(space, &number) & SPACES;
    meaning found = meaning_of_words(words, number, info);
    found.yields_to_default |=
        is_color_of_light(found.source) || found.source == SOURCE_ZERO ||
        (source_is_material(found.source) && found.source != SOURCE_DIFFUSE && !(words & W(MATERIAL)));
    return found;
}

/* A name says less than a semantic: it overrules a default only for what no author can know. */
static meaning meaning_of_name(const scrim_parameter_info *info) {
    uint32_t number = 0;
    word_set words = words_in(info->name, &number);
    /* "mat" is a matrix's prefix, and in any other name a material's. */
    if (info->rows == 1 && ascii_contains_ignoring_case(info->name, "mat") && words & (W(COLOR) | W(AMBIENT)))
        words |= W(MATERIAL);
    /* A struct describes the light itself, as D3DLIGHT9 does, so gLight.dirW is the way that it shines. */
    if (words & W(DIR) && strchr(info->name, '.'))
        words = (words & ~W(DIR)) | W(DIRECTION);
    meaning found = meaning_of_words(words, number, info);
    found.yields_to_default |=
        found.source >= SOURCE_RESET || found.source == SOURCE_NEAR || found.source == SOURCE_FAR;
    return found;
}

meaning meaning_of_parameter(const scrim_parameter_info *info, const scrim_parameter_info *global) {
    meaning found = meaning_of_declaration(info, global);
    if (!found.source)
        found = meaning_of_name(info);
    const bool is_cube = info->has_dimension && info->dimension == SCRIM_RESOURCE_TEXTURE_CUBE;
    if (parameter_takes_texture(info) && info->has_dimension &&
        (is_cube || info->dimension != SCRIM_RESOURCE_TEXTURE_2D))
        found.source = is_cube && found.source ? SOURCE_ENVIRONMENT : SOURCE_NONE;
    return found;
}

#define SOURCE_NAME(id, name) name,
static const char *const source_names[] = {SOURCES(SOURCE_NAME)};

bool meaning_of_source(const char *name, const scrim_parameter_info *info, meaning *result, scrim_error *error) {
    static const char *const matrices[] = {"world",     "view",           "projection",
                                           "worldview", "viewprojection", "worldviewprojection"};
    uint32_t number = 0;
    const word_set words = words_in(name, &number);
    *result = words ? meaning_of_words(words, number, info) : (meaning){SOURCE_NONE};
    if (result->source)
        return true;
    if (words && (meaning_of_matrix(words).source || first_match(number_rules, COUNT_OF(number_rules), words) ||
                  first_match(texture_rules, COUNT_OF(texture_rules), words)))
        return FAIL(error, SCRIM_ERROR_INVALID_ARGUMENT, "'%s' is a %s, which @%s does not fit", info->name,
                    info->type_name, name);
    suggestion meant = {name};
    for (size_t i = 0; i < COUNT_OF(matrices); i++)
        suggest_offer(&meant, matrices[i]);
    for (size_t i = 1; i < COUNT_OF(source_names); i++)
        suggest_offer(&meant, source_names[i]);
    return FAIL(error, SCRIM_ERROR_INVALID_ARGUMENT, "there is no source '@%s'%s", name,
                suggest_phrase(&meant, "@", "; some are @world, @view, @projection, @time, @diffuse and @texture"));
}

bool scrim_scene_automatic_source(const scrim_parameter *parameter, char name[64]) {
    const scrim_parameter_info *const info = scrim_parameter_describe(parameter);
    const meaning found = meaning_of_parameter(info, info);
    if (found.source == SOURCE_MATRIX && (found.world || found.view || found.projection))
        snprintf(name, 64, "%s%s%s%s%s%s", found.of_light ? "light" : "", found.world ? "world" : "",
                 found.view ? "view" : "", found.projection ? "projection" : "", found.inverse ? "inverse" : "",
                 found.transpose ? "transpose" : "");
    else
        snprintf(name, 64, "%s%s", source_names[found.source], found.view ? "view" : found.world ? "object" : "");
    return found.source && !(found.yields_to_default && info->has_default);
}
