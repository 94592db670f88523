/* Other formats, through assimp: import.c runs it, scene.c takes its frames, meshes and keys, and material.c its
 * materials. All of assimp's data is right-handed, and is copied as it is under one extra frame. */
#ifndef SCRIM_FORMATS_ASSIMP_IMPORTER_H
#define SCRIM_FORMATS_ASSIMP_IMPORTER_H

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/material.h>
#include <assimp/scene.h>

#include "formats/model/source.h"

#define ASSIMP_FUNCTIONS(X)         \
    X(aiCreatePropertyStore)        \
    X(aiReleasePropertyStore)       \
    X(aiSetImportPropertyInteger)   \
    X(aiImportFileExWithProperties) \
    X(aiReleaseImport)              \
    X(aiGetErrorString)             \
    X(aiGetMaterialFloatArray)      \
    X(aiGetMaterialIntegerArray)    \
    X(aiGetMaterialString)

typedef struct importer {
    loader *load;
    void *library;
#define DECLARE(name) __typeof__(name) *name; /* NOLINT(bugprone-macro-parentheses) */
    ASSIMP_FUNCTIONS(DECLARE)
#undef DECLARE
    const struct aiScene *scene;
    source_texture *embedded; /* for each of the scene's textures, once it is used */
    map embedded_by_name;
} importer;

/* How a material's texture reads a mesh's coordinates: which set, and the map from it to Direct3D's. */
typedef struct texcoord_mapping {
    uint32_t set;
    scrim_vec2 along_u, along_v, origin;
} texcoord_mapping;

static const texcoord_mapping flip_v = {.along_u = {1, 0}, .along_v = {0, -1}, .origin = {0, 1}};

typedef struct imported_material {
    source_material material;
    texcoord_mapping mapping;
} imported_material;

static inline bool importer_reads(const importer *in, const char *format) {
    return !strcmp(in->load->source->format, format);
}
static inline bool importer_reads_gltf(const importer *in) {
    return importer_reads(in, "gltf") || importer_reads(in, "glb");
}

static inline char *importer_string(importer *in, const struct aiString *text) {
    return arena_string(in->load->memory, text->data, strnlen(text->data, sizeof text->data));
}

/* glTF names its files by URI. This undoes the escapes, in place. */
const char *importer_file_name(const importer *in, char *name);

void assimp_take_scene(importer *in);
void assimp_take_material(importer *in, const struct aiMaterial *from, imported_material *to);

#endif
