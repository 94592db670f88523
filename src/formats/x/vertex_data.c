/* DeclData and FVFData: further vertex elements, interleaved in an array of DWORDs. */
#include "formats/x/reader.h"

enum { MAX_ELEMENTS = 64 };

typedef enum element_type {
    FLOAT1,
    FLOAT2,
    FLOAT3,
    FLOAT4,
    D3DCOLOR,
    UBYTE4,
    SHORT2,
    SHORT4,
    UBYTE4N,
    SHORT2N,
    SHORT4N,
    USHORT2N,
    USHORT4N,
    UDEC3,
    DEC3N,
    FLOAT16_2,
    FLOAT16_4,
    TYPE_COUNT,
} element_type;

enum { USAGE_OTHER = 0, USAGE_NORMAL = 3, USAGE_TEXCOORD = 5, USAGE_TANGENT = 6, USAGE_BINORMAL = 7, USAGE_COLOR = 10 };

typedef struct element {
    element_type type;
    uint32_t usage, usage_index;
} element;

typedef struct layout {
    element elements[MAX_ELEMENTS];
    size_t count;
} layout;

/* Types without a format are whole numbers, or packed in ten bits. */
static const struct {
    uint8_t words, components, bits;
    bool is_signed;
    scrim_format format;
} types[TYPE_COUNT] = {
    [FLOAT1] = {1, .format = SCRIM_FORMAT_R32_FLOAT},
    [FLOAT2] = {2, .format = SCRIM_FORMAT_RG32_FLOAT},
    [FLOAT3] = {3, .format = SCRIM_FORMAT_RGB32_FLOAT},
    [FLOAT4] = {4, .format = SCRIM_FORMAT_RGBA32_FLOAT},
    [D3DCOLOR] = {1, .format = SCRIM_FORMAT_BGRA8_UNORM},
    [UBYTE4] = {1, 4, 8},
    [SHORT2] = {1, 2, 16, true},
    [SHORT4] = {2, 4, 16, true},
    [UBYTE4N] = {1, .format = SCRIM_FORMAT_RGBA8_UNORM},
    [SHORT2N] = {1, .format = SCRIM_FORMAT_RG16_SNORM},
    [SHORT4N] = {2, .format = SCRIM_FORMAT_RGBA16_SNORM},
    [USHORT2N] = {1, .format = SCRIM_FORMAT_RG16_UNORM},
    [USHORT4N] = {2, .format = SCRIM_FORMAT_RGBA16_UNORM},
    [UDEC3] = {1, 3, 10},
    [DEC3N] = {1, 3, 10, true},
    [FLOAT16_2] = {1, .format = SCRIM_FORMAT_RG16_FLOAT},
    [FLOAT16_4] = {2, .format = SCRIM_FORMAT_RGBA16_FLOAT},
};

static void unpack(element_type type, const uint32_t *words, float value[static 4]) {
    value[0] = value[1] = value[2] = 0, value[3] = 1;
    if (type <= FLOAT4)
        memcpy(value, words, types[type].words * sizeof *words);
    else if (types[type].format)
        scrim_format_convert(SCRIM_FORMAT_RGBA32_FLOAT, value, types[type].format, words, 1, 1, NULL);
    for (uint32_t c = 0, bits = types[type].bits; c < types[type].components; c++) {
        const uint32_t at_top = words[c * bits / 32] << (32 - bits - c * bits % 32);
        value[c] = types[type].is_signed ? (float)((int32_t)at_top >> (32 - bits)) : (float)(at_top >> (32 - bits));
        if (type == DEC3N)
            value[c] = MAX(value[c] / 511, -1);
    }
}

/* Makes the mesh's array for an element that a model keeps; otherwise NULL. */
static float *make_array(arena *memory, source_mesh *mesh, const element *e, size_t *components) {
    const uint32_t count = mesh->position_count;
    *components = e->usage == USAGE_TEXCOORD ? 2 : e->usage == USAGE_COLOR ? 4 : 3;
    if (e->usage == USAGE_TEXCOORD && e->usage_index < SCRIM_MAX_TEXCOORD_SETS) {
        mesh->texcoord_count = MAX(mesh->texcoord_count, e->usage_index + 1);
        return (float *)(mesh->texcoords[e->usage_index] = ARENA_ARRAY(memory, scrim_vec2, count));
    }
    switch (e->usage_index ? USAGE_OTHER : e->usage) {
    case USAGE_NORMAL:
        mesh->normal_count = count;
        return (float *)(mesh->normals = ARENA_ARRAY(memory, scrim_vec3, count));
    case USAGE_TANGENT: return (float *)(mesh->tangents = ARENA_ARRAY(memory, scrim_vec3, count));
    case USAGE_BINORMAL: return (float *)(mesh->binormals = ARENA_ARRAY(memory, scrim_vec3, count));
    case USAGE_COLOR: return (float *)(mesh->colors = ARENA_ARRAY(memory, scrim_color, count));
    default: return NULL;
    }
}

static void read_elements(x_reader *reader, source_mesh *mesh, const layout *vertex) {
    x_stream *x = &reader->stream;
    size_t stride = 0;
    for (size_t i = 0; i < vertex->count; i++)
        stride += types[vertex->elements[i].type].words;
    const uint32_t word_count = x_count(x, 1, "words of vertex data");
    if (word_count < stride * mesh->position_count) {
        loader_warn(reader->load, "%s holds %u words where %zu are needed, and is ignored", x->object, word_count,
                    stride * mesh->position_count);
        return;
    }
    float *arrays[MAX_ELEMENTS];
    size_t components[MAX_ELEMENTS];
    for (size_t i = 0; i < vertex->count; i++)
        arrays[i] = make_array(reader->memory, mesh, &vertex->elements[i], &components[i]);
    for (size_t v = 0; stride && v < mesh->position_count; v++)
        for (size_t i = 0; i < vertex->count; i++) {
            uint32_t words[4] = {0};
            float value[4];
            for (size_t w = 0; w < types[vertex->elements[i].type].words; w++)
                words[w] = x_integer(x);
            unpack(vertex->elements[i].type, words, value);
            if (arrays[i])
                memcpy(arrays[i] + v * components[i], value, components[i] * sizeof *value);
        }
}

void x_read_declared_data(x_reader *reader, source_mesh *mesh) {
    x_stream *x = &reader->stream;
    layout vertex = {.count = x_count(x, 4, "vertex elements")};
    if (vertex.count > MAX_ELEMENTS)
        x_fail(x, SCRIM_ERROR_BAD_FILE, "DeclData has %zu elements, and Direct3D allows %d", vertex.count,
               MAX_ELEMENTS);
    for (size_t i = 0; i < vertex.count; i++) {
        const uint32_t type = x_integer(x);
        if (type >= TYPE_COUNT)
            x_fail(x, SCRIM_ERROR_BAD_FILE, "%u is not a type of vertex element", type);
        x_integer(x); /* the tessellation method */
        vertex.elements[i].type = (element_type)type;
        vertex.elements[i].usage = x_integer(x);
        vertex.elements[i].usage_index = x_integer(x);
    }
    read_elements(reader, mesh, &vertex);
}

static void add_element(layout *vertex, element_type type, uint32_t usage, uint32_t usage_index) {
    vertex->elements[vertex->count++] = (element){type, usage, usage_index};
}

/* The code may name a position, but the data never holds one. */
void x_read_fvf_data(x_reader *reader, source_mesh *mesh) {
    enum { FVF_NORMAL = 0x10, FVF_PSIZE = 0x20, FVF_DIFFUSE = 0x40, FVF_SPECULAR = 0x80, MAX_SETS = 8 };
    static const element_type texcoord_types[] = {FLOAT2, FLOAT3, FLOAT4, FLOAT1};
    const uint32_t fvf = x_integer(&reader->stream);
    layout vertex = {0};
    if (fvf & FVF_NORMAL)
        add_element(&vertex, FLOAT3, USAGE_NORMAL, 0);
    if (fvf & FVF_PSIZE)
        add_element(&vertex, FLOAT1, USAGE_OTHER, 0);
    if (fvf & FVF_DIFFUSE)
        add_element(&vertex, D3DCOLOR, USAGE_COLOR, 0);
    if (fvf & FVF_SPECULAR)
        add_element(&vertex, D3DCOLOR, USAGE_COLOR, 1);
    /* Its sets of texture coordinates follow those of MeshTextureCoords. */
    for (uint32_t set = 0; set < MIN(fvf >> 8 & 0xf, MAX_SETS); set++)
        add_element(&vertex, texcoord_types[fvf >> (16 + 2 * set) & 3], USAGE_TEXCOORD, mesh->texcoord_count + set);
    read_elements(reader, mesh, &vertex);
}
