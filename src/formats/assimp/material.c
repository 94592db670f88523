/* assimp's materials, brought down to a colour, a texture and a phase. */
#include <assimp/GltfMaterial.h>
#include <math.h>

#include "base/text.h"
#include "formats/assimp/importer.h"

/* assimp's keys are macros that stand for three arguments. */
typedef struct key {
    const char *name;
    unsigned type, index;
} key;

typedef struct material_reader {
    importer *in;
    const struct aiMaterial *from;
} material_reader;

static void get_floats(const material_reader *r, key k, void *values, unsigned count) {
    r->in->aiGetMaterialFloatArray(r->from, k.name, k.type, k.index, values, &count);
}

static float get_float(const material_reader *r, key k, float otherwise) {
    get_floats(r, k, &otherwise, 1);
    return otherwise;
}

static int get_integer(const material_reader *r, key k, int otherwise) {
    unsigned count = 1;
    r->in->aiGetMaterialIntegerArray(r->from, k.name, k.type, k.index, &otherwise, &count);
    return otherwise;
}

static char *get_string(const material_reader *r, key k) {
    struct aiString text;
    return r->in->aiGetMaterialString(r->from, k.name, k.type, k.index, &text) == aiReturn_SUCCESS
               ? importer_string(r->in, &text)
               : NULL;
}

/* ---- Textures ---- */

/* Raw texels are BGRA from the top, which a TGA header describes. */
static source_texture take_embedded(importer *in, const struct aiTexture *from) {
    enum { TGA_HEADER = 18, TGA_COLOR = 2, TGA_ALPHA_FROM_TOP = 0x28 };
    if (!from->mHeight)
        return (source_texture){.data = arena_copy(in->load->memory, from->pcData, from->mWidth), .size = from->mWidth};
    loader_check_limit(in->load, MAX(from->mWidth, from->mHeight), SCRIM_MAX_TEXTURE_SIZE, "texels along a side");
    const size_t size = (size_t)from->mWidth * from->mHeight * sizeof *from->pcData;
    uint8_t *file = arena_alloc(in->load->memory, 1, TGA_HEADER + size);
    const uint16_t extents[] = {(uint16_t)from->mWidth, (uint16_t)from->mHeight};
    file[2] = TGA_COLOR, file[16] = 32, file[17] = TGA_ALPHA_FROM_TOP;
    memcpy(file + 12, extents, sizeof extents);
    memcpy(file + TGA_HEADER, from->pcData, size);
    return (source_texture){.data = file, .size = TGA_HEADER + size};
}

/* An embedded texture is named "*0", or by the file that it once was. */
static source_texture *find_embedded(importer *in, const char *name) {
    const struct aiScene *scene = in->scene;
    if (!in->embedded) {
        in->embedded = ARENA_ARRAY(&in->load->scratch, source_texture, scene->mNumTextures);
        for (size_t i = 0; i < scene->mNumTextures; i++) {
            const char *base = text_base_name(scene->mTextures[i]->mFilename.data);
            *map_slot(&in->embedded_by_name, &in->load->scratch, base, strlen(base)) = &in->embedded[i];
        }
    }
    if (*name != '*')
        return *text_base_name(name)
                   ? map_get(&in->embedded_by_name, text_base_name(name), strlen(text_base_name(name)))
                   : NULL;
    const unsigned long index = strtoul(name + 1, NULL, 10);
    return index < scene->mNumTextures ? &in->embedded[index] : NULL;
}

static source_texture take_texture(const material_reader *r, enum aiTextureType type) {
    importer *in = r->in;
    char *name = get_string(r, (key){AI_MATKEY_TEXTURE(type, 0)});
    if (!name || !*name)
        return (source_texture){0};
    source_texture *embedded = find_embedded(in, name);
    if (!embedded || !in->scene->mTextures[embedded - in->embedded]->pcData)
        return (source_texture){.name = importer_file_name(in, name)};
    if (!embedded->data)
        *embedded = take_embedded(in, in->scene->mTextures[embedded - in->embedded]);
    return (source_texture){name, embedded->data, embedded->size};
}

static scrim_address take_address(const material_reader *r, key k) {
    switch (get_integer(r, k, aiTextureMapMode_Wrap)) {
    case aiTextureMapMode_Clamp:
    case aiTextureMapMode_Decal: return SCRIM_ADDRESS_CLAMP;
    case aiTextureMapMode_Mirror: return SCRIM_ADDRESS_MIRROR;
    default: return SCRIM_ADDRESS_WRAP;
    }
}

/* assimp's v runs up. For glTF it folds a change of pivot into the translation, which is taken out again here so that
 * KHR_texture_transform applies as specified. The other formats scale, turn about the centre, and move. */
static texcoord_mapping take_mapping(const material_reader *r, enum aiTextureType type) {
    struct aiUVTransform t = {.mScaling = {1, 1}};
    get_floats(r, (key){AI_MATKEY_UVTRANSFORM(type, 0)}, &t, sizeof t / sizeof(float));
    const float sx = t.mScaling.x, sy = t.mScaling.y, c = cosf(t.mRotation);
    const float s = sinf(importer_reads_gltf(r->in) ? -t.mRotation : t.mRotation);
    texcoord_mapping mapping = {
        .set = (uint32_t)get_integer(r, (key){AI_MATKEY_UVWSRC(type, 0)}, 0),
        .along_u = {c * sx, -s * sx},
        .along_v = {-s * sy, -c * sy},
        .origin = {t.mTranslation.x + (1 - c + s) / 2, 1 - t.mTranslation.y - (1 - c - s) / 2},
    };
    if (importer_reads_gltf(r->in))
        mapping.origin = (scrim_vec2){t.mTranslation.x - sx * (1 - c + s) / 2 + s * sy,
                                      sy * (s + c - 1) / 2 + 1 - sy - t.mTranslation.y + c * sy};
    return mapping;
}

/* ---- Colours ---- */

static void take_colors(const material_reader *r, source_material *material) {
    scrim_material *colors = &material->colors;
    if (material->texture.name)
        colors->diffuse = (scrim_color){1, 1, 1, 1};
    get_floats(r, (key){AI_MATKEY_COLOR_DIFFUSE}, &colors->diffuse, 4);
    get_floats(r, (key){AI_MATKEY_COLOR_SPECULAR}, &colors->specular, 3);
    colors->diffuse.a = get_float(r, (key){AI_MATKEY_OPACITY}, colors->diffuse.a);
    /* Many Collada exporters have transparency backwards, and write 0 for what is solid. */
    if (colors->diffuse.a == 0 && importer_reads(r->in, "dae"))
        colors->diffuse.a = 1;
    colors->power = get_float(r, (key){AI_MATKEY_SHININESS}, 0);
    const float strength = get_float(r, (key){AI_MATKEY_SHININESS_STRENGTH}, 1);
    colors->specular =
        (scrim_color){colors->specular.r * strength, colors->specular.g * strength, colors->specular.b * strength};
    /* In glTF and PMX a texture multiplies the colour; in the others it takes its place. */
    if (material->texture.name && !importer_reads_gltf(r->in) && !importer_reads(r->in, "pmx"))
        colors->diffuse = (scrim_color){1, 1, 1, colors->diffuse.a};
    /* A colour that is meant to be masked by its own map would cover the whole surface. */
    if (!get_string(r, (key){AI_MATKEY_TEXTURE_EMISSIVE(0)}))
        get_floats(r, (key){AI_MATKEY_COLOR_EMISSIVE}, &colors->emissive, 3);
    if (get_string(r, (key){AI_MATKEY_TEXTURE_SPECULAR(0)}))
        colors->specular = (scrim_color){0};
    if (importer_reads_gltf(r->in) && get_integer(r, (key){AI_MATKEY_SHADING_MODEL}, 0) == aiShadingMode_Unlit)
        colors->emissive = colors->diffuse;
}

static void take_alpha_mode(const material_reader *r, source_material *material) {
    const char *mode = get_string(r, (key){AI_MATKEY_GLTF_ALPHAMODE});
    if (!mode)
        return;
    const float cutoff = strcmp(mode, "MASK") ? 0 : get_float(r, (key){AI_MATKEY_GLTF_ALPHACUTOFF}, 0.5f);
    material->phase = cutoff > 0              ? SCRIM_PHASE_CUTOUT
                      : strcmp(mode, "BLEND") ? SCRIM_PHASE_OPAQUE
                                              : SCRIM_PHASE_TRANSLUCENT;
    material->alpha_cutoff = cutoff > 0 ? MIN(cutoff, 1) : 0;
}

void assimp_take_material(importer *in, const struct aiMaterial *from, imported_material *to) {
    const material_reader r = {in, from};
    source_material *material = &to->material;
    *to = (imported_material){source_default_material(), flip_v};
    if (!from)
        return;
    const char *name = get_string(&r, (key){AI_MATKEY_NAME});
    if (name && !strcmp(name, "%%%DEFAULT")) /* what assimp gives a 3DS file without materials, nearly black */
        return;
    const enum aiTextureType base =
        get_string(&r, (key){AI_MATKEY_TEXTURE_DIFFUSE(0)}) ? aiTextureType_DIFFUSE : aiTextureType_BASE_COLOR;
    material->name = name ? name : "";
    material->is_default = !strcmp(material->name, AI_DEFAULT_MATERIAL_NAME);
    material->texture = take_texture(&r, base);
    material->normal_map = take_texture(&r, aiTextureType_NORMALS);
    material->address_u = take_address(&r, (key){AI_MATKEY_MAPPINGMODE_U(base, 0)});
    material->address_v = take_address(&r, (key){AI_MATKEY_MAPPINGMODE_V(base, 0)});
    material->two_sided = get_integer(&r, (key){AI_MATKEY_TWOSIDED}, 0);
    to->mapping = take_mapping(&r, base);
    take_colors(&r, material);
    take_alpha_mode(&r, material);
}
