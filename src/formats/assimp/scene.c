/* assimp's frames, meshes and keys, copied into a source model. */
#include "base/text.h"
#include "formats/assimp/importer.h"

enum { DEFAULT_TICKS_PER_SECOND = 25 }; /* assimp's advice for a file that states none */

typedef struct scene_reader {
    importer *in;
    loader *load;
    const struct aiScene *scene;
    imported_material *materials;
    source_mesh *meshes;
    map frames_by_name;
} scene_reader;

_Static_assert(sizeof(struct aiVector3D) == sizeof(scrim_vec3) && sizeof(struct aiColor4D) == sizeof(scrim_color) &&
                   sizeof(struct aiMatrix4x4) == sizeof(scrim_mat4),
               "assimp must be built with single precision");

static scrim_mat4 take_matrix(const struct aiMatrix4x4 *from) {
    scrim_mat4 matrix;
    memcpy(&matrix, from, sizeof matrix);
    return scrim_mat4_transpose(matrix);
}

static int32_t metadata_integer(const struct aiMetadata *metadata, const char *key, int32_t otherwise) {
    for (size_t i = 0; metadata && i < metadata->mNumProperties; i++)
        if (!strcmp(metadata->mKeys[i].data, key) && metadata->mValues[i].mType == AI_INT32)
            return *(const int32_t *)metadata->mValues[i].mData;
    return otherwise;
}

/* From the file's axes to Direct3D's. assimp turns the other formats upright itself, and in later versions FBX too. */
static scrim_mat4 basis_of(const struct aiScene *scene) {
    static const char *const keys[3][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    const scrim_mat4 mirror = source_from_right_handed(), root = take_matrix(&scene->mRootNode->mTransformation);
    scrim_mat4 upright = {.m[3][3] = 1};
    for (int32_t axis = 0; axis < 3; axis++) {
        const int32_t from = metadata_integer(scene->mMetaData, keys[axis][0], axis);
        upright.m[CLAMP(from, 0, 2)][axis] = metadata_integer(scene->mMetaData, keys[axis][1], 1) < 0 ? -1 : 1;
    }
    const bool already_turned = root.m[0][0] <= 0 || root.m[1][1] <= 0;
    return already_turned || scrim_mat4_determinant(upright) == 0 ? mirror : scrim_mat4_multiply(upright, mirror);
}

static uint32_t find_frame(const scene_reader *s, const struct aiString *name) {
    const uint32_t *frame = map_get(&s->frames_by_name, name->data, strnlen(name->data, sizeof name->data));
    return frame ? *frame : NO_INDEX;
}

static void take_node(scene_reader *s, const struct aiNode *node, uint32_t parent, uint32_t depth) {
    loader *load = s->load;
    source_model *source = load->source;
    loader_check_limit(load, depth, MODEL_MAX_DEPTH, "levels of frames");
    loader_check_limit(load, source->frames.count + source->instances.count + node->mNumMeshes, MODEL_MAX_OBJECTS,
                       "frames and meshes");
    const uint32_t index = (uint32_t)source->frames.count;
    const char *name = importer_string(s->in, &node->mName);
    ARENA_PUSH(load->memory, source->frames, (source_frame){name, parent, take_matrix(&node->mTransformation)});
    void **named = map_slot(&s->frames_by_name, &load->scratch, name, strlen(name));
    if (!*named)
        *named = arena_copy(&load->scratch, &index, sizeof index);
    for (size_t i = 0; i < node->mNumMeshes; i++)
        if (node->mMeshes[i] < s->scene->mNumMeshes)
            ARENA_PUSH(load->memory, source->instances, (source_instance){&s->meshes[node->mMeshes[i]], index});
    for (size_t i = 0; i < node->mNumChildren; i++)
        if (node->mChildren[i])
            take_node(s, node->mChildren[i], index, depth + 1);
}

static size_t index_count_of(const struct aiFace *face) {
    return face->mNumIndices < 3 ? face->mNumIndices : 3 * ((size_t)face->mNumIndices - 2);
}

static void check_face(const scene_reader *s, const struct aiMesh *mesh, size_t index) {
    const struct aiFace *face = &mesh->mFaces[index];
    for (size_t i = 0; i < face->mNumIndices; i++)
        if (face->mIndices[i] >= mesh->mNumVertices)
            loader_fail(s->load, SCRIM_ERROR_BAD_FILE,
                        "face %zu has the vertex index %u, which is out of range: the mesh has %u vertices", index,
                        face->mIndices[i], mesh->mNumVertices);
}

static uint32_t *take_face(const scene_reader *s, const struct aiFace *face, const source_mesh *mesh, uint32_t *to) {
    const bool is_polygon = face->mNumIndices > 3;
    const size_t count = index_count_of(face);
    if (is_polygon)
        source_cut_polygon(s->load, mesh->positions, face->mIndices, face->mNumIndices, to);
    for (size_t i = 0; i < count; i++)
        to[i] = face->mIndices[is_polygon ? to[i] : i];
    return to + count;
}

/* One group each for triangles, lines and points. */
static void take_faces(scene_reader *s, const struct aiMesh *from, source_mesh *mesh, source_material *material) {
    static const scrim_topology topologies[] = {0, SCRIM_TOPOLOGY_POINT_LIST, SCRIM_TOPOLOGY_LINE_LIST,
                                                SCRIM_TOPOLOGY_TRIANGLE_LIST};
    size_t counts[4] = {0};
    uint32_t *next[4] = {0};
    for (size_t f = 0; f < from->mNumFaces; f++) {
        check_face(s, from, f);
        counts[MIN(from->mFaces[f].mNumIndices, 3)] += index_count_of(&from->mFaces[f]);
    }
    loader_check_limit(s->load, (counts[1] + counts[2] + counts[3]) / 3, MODEL_MAX_INDICES / 3, "triangles");
    mesh->indices = ARRAY_TO_FILL(s->load->memory, uint32_t, counts[1] + counts[2] + counts[3]);
    for (size_t corners = 4; corners--;) {
        next[corners] = mesh->indices + mesh->index_count;
        if (counts[corners])
            ARENA_PUSH(s->load->memory, mesh->groups,
                       (source_group){topologies[corners], mesh->index_count, (uint32_t)counts[corners], material});
        mesh->index_count += (uint32_t)counts[corners];
    }
    for (size_t f = 0; f < from->mNumFaces; f++) {
        uint32_t **to = &next[MIN(from->mFaces[f].mNumIndices, 3)];
        *to = take_face(s, &from->mFaces[f], mesh, *to);
    }
}

/* The set that the texture reads comes first, since fixed function reads the first. */
static void take_texcoords(scene_reader *s, const struct aiMesh *from, source_mesh *mesh,
                           const texcoord_mapping *first) {
    _Static_assert(SCRIM_MAX_TEXCOORD_SETS <= AI_MAX_NUMBER_OF_TEXTURECOORDS, "every set is read");
    const size_t used = first->set < SCRIM_MAX_TEXCOORD_SETS && from->mTextureCoords[first->set] ? first->set : 0;
    for (size_t set = 0; set < SCRIM_MAX_TEXCOORD_SETS; set++) {
        const struct aiVector3D *uv = from->mTextureCoords[set == 0 ? used : set == used ? 0 : set];
        const texcoord_mapping *by = set ? &flip_v : first;
        mesh->texcoords[set] = uv ? ARRAY_TO_FILL(s->load->memory, scrim_vec2, from->mNumVertices) : NULL;
        for (size_t v = 0; uv && v < from->mNumVertices; v++)
            mesh->texcoords[set][v] = (scrim_vec2){by->origin.x + uv[v].x * by->along_u.x + uv[v].y * by->along_v.x,
                                                   by->origin.y + uv[v].x * by->along_u.y + uv[v].y * by->along_v.y};
    }
}

static void take_bone(scene_reader *s, const struct aiBone *from, source_mesh *mesh) {
    source_bone bone = {
        .frame = find_frame(s, &from->mName),
        .offset = take_matrix(&from->mOffsetMatrix),
        .positions = ARENA_ARRAY(s->load->memory, uint32_t, from->mNumWeights),
        .weights = ARENA_ARRAY(s->load->memory, float, from->mNumWeights),
    };
    for (size_t i = 0; from->mWeights && i < from->mNumWeights; i++)
        if (from->mWeights[i].mVertexId < mesh->position_count) {
            bone.positions[bone.count] = from->mWeights[i].mVertexId;
            bone.weights[bone.count++] = from->mWeights[i].mWeight;
        }
    ARENA_PUSH(s->load->memory, mesh->bones, bone);
}

static void *take_array(scene_reader *s, const void *items, size_t count, size_t size) {
    return items ? memcpy(arena_alloc_to_fill(s->load->memory, count, size), items, count * size) : NULL;
}

/* In Direct3D a vertex colour replaces the material's. In glTF they multiply. */
static void tint_colors(source_mesh *mesh, scrim_color by) {
    for (scrim_color *color = mesh->colors; color < mesh->colors + mesh->position_count; color++)
        *color = (scrim_color){color->r * by.r, color->g * by.g, color->b * by.b, color->a};
}

static void take_mesh(scene_reader *s, const struct aiMesh *from, source_mesh *mesh) {
    if (!from || !from->mVertices)
        return;
    loader_check_limit(s->load, from->mNumVertices, MODEL_MAX_VERTICES, "vertices");
    imported_material *material = &s->materials[MIN(from->mMaterialIndex, s->scene->mNumMaterials)];
    const uint32_t count = mesh->position_count = from->mNumVertices;
    mesh->positions = take_array(s, from->mVertices, count, sizeof(scrim_vec3));
    /* STL's normals repeat what its winding says, when they are right. */
    mesh->normals = take_array(s, importer_reads(s->in, "stl") ? NULL : from->mNormals, count, sizeof(scrim_vec3));
    mesh->normal_count = mesh->normals ? count : 0;
    mesh->tangents = take_array(s, from->mTangents, count, sizeof(scrim_vec3));
    mesh->binormals = take_array(s, from->mBitangents, count, sizeof(scrim_vec3));
    mesh->colors = take_array(s, from->mColors[0], count, sizeof(scrim_color));
    if (mesh->colors && importer_reads_gltf(s->in))
        tint_colors(mesh, material->material.colors.diffuse);
    take_texcoords(s, from, mesh, &material->mapping);
    if (from->mNumFaces && from->mFaces)
        take_faces(s, from, mesh, &material->material);
    else
        source_make_point_cloud(s->load, mesh, &material->material);
    for (size_t b = 0; b < from->mNumBones; b++)
        if (from->mBones[b])
            take_bone(s, from->mBones[b], mesh);
}

static source_track take_vector_keys(scene_reader *s, const struct aiVectorKey *from, uint32_t count) {
    const source_track track = {ARENA_ARRAY(s->load->memory, source_key, count), from ? count : 0};
    for (size_t i = 0; i < track.count; i++)
        track.keys[i] = (source_key){from[i].mTime, {from[i].mValue.x, from[i].mValue.y, from[i].mValue.z}};
    return track;
}

static source_track take_rotation_keys(scene_reader *s, const struct aiQuatKey *from, uint32_t count) {
    const source_track track = {ARENA_ARRAY(s->load->memory, source_key, count), from ? count : 0};
    for (size_t i = 0; i < track.count; i++)
        track.keys[i] =
            (source_key){from[i].mTime, {from[i].mValue.x, from[i].mValue.y, from[i].mValue.z, from[i].mValue.w}};
    return track;
}

static void take_animation(scene_reader *s, const struct aiAnimation *from) {
    source_animation animation = {
        .name = importer_string(s->in, &from->mName),
        .ticks_per_second = from->mTicksPerSecond > 0 ? from->mTicksPerSecond : DEFAULT_TICKS_PER_SECOND,
    };
    for (size_t c = 0; c < from->mNumChannels; c++) {
        const struct aiNodeAnim *keys = from->mChannels[c];
        source_channel channel = {.frame = find_frame(s, &keys->mNodeName)};
        channel.tracks[PART_SCALE] = take_vector_keys(s, keys->mScalingKeys, keys->mNumScalingKeys);
        channel.tracks[PART_ROTATION] = take_rotation_keys(s, keys->mRotationKeys, keys->mNumRotationKeys);
        channel.tracks[PART_TRANSLATION] = take_vector_keys(s, keys->mPositionKeys, keys->mNumPositionKeys);
        ARENA_PUSH(s->load->memory, animation.channels, channel);
    }
    if (from->mNumMorphMeshChannels)
        loader_warn(s->load, "the animation \"%s\" has morph targets, which are not supported and stay still",
                    text_show(animation.name).text);
    ARENA_PUSH(s->load->memory, s->load->source->animations, animation);
}

void assimp_take_scene(importer *in) {
    loader *load = in->load;
    const struct aiScene *scene = in->scene;
    if (!scene->mRootNode)
        return;
    scene_reader s = {
        .in = in,
        .load = load,
        .scene = scene,
        .materials = ARENA_ARRAY(load->memory, imported_material, scene->mNumMaterials + 1),
        .meshes = ARENA_ARRAY(load->memory, source_mesh, scene->mNumMeshes),
    };
    ARENA_PUSH(load->memory, load->source->frames, (source_frame){"", NO_INDEX, basis_of(scene)});
    take_node(&s, scene->mRootNode, 0, 1);
    for (size_t i = 0; i <= scene->mNumMaterials; i++)
        assimp_take_material(in, i < scene->mNumMaterials ? scene->mMaterials[i] : NULL, &s.materials[i]);
    for (size_t i = 0; i < scene->mNumMeshes; i++)
        take_mesh(&s, scene->mMeshes[i], &s.meshes[i]);
    for (size_t i = 0; i < scene->mNumAnimations; i++)
        take_animation(&s, scene->mAnimations[i]);
}
