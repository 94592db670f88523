/* The Mesh object and its standard children. Polygons become fans, as in D3DX, grouped by material. */
#include "base/text.h"
#include "formats/x/reader.h"

/* The corners of all the polygons, one after another. */
typedef struct face_list {
    uint32_t count;
    uint32_t *first_corner; /* for each face, and one more */
    ARRAY(uint32_t) corners;
} face_list;

typedef struct mesh_reader {
    x_reader *reader;
    x_stream *x;
    arena *scratch;
    const char *name;
    x_mesh *result;
    source_mesh *mesh;
    face_list faces, normal_faces;
    scrim_vec3 *indexed_normals;
    uint32_t indexed_normal_count;
    uint32_t *face_materials, face_material_count;
    ARRAY(source_material *) materials;
} mesh_reader;

static uint32_t corner_count(const face_list *faces, uint32_t face) {
    return faces->first_corner[face + 1] - faces->first_corner[face];
}

static scrim_vec3 *read_vectors(mesh_reader *m, uint32_t *count, const char *what) {
    *count = x_count(m->x, 3, what);
    if (*count > MODEL_MAX_VERTICES)
        x_fail(m->x, SCRIM_ERROR_LIMIT, "%u %s are past the limit of %d", *count, what, MODEL_MAX_VERTICES);
    scrim_vec3 *vectors = ARRAY_TO_FILL(m->reader->memory, scrim_vec3, *count);
    x_floats(m->x, (float *)vectors, (size_t)*count * 3);
    return vectors;
}

static void read_faces(mesh_reader *m, face_list *faces, bool check_indices) {
    *faces = (face_list){.count = x_count(m->x, 1, "faces")};
    faces->first_corner = ARENA_ARRAY(m->scratch, uint32_t, faces->count + 1);
    for (uint32_t face = 0; face < faces->count; face++) {
        const uint32_t count = x_count(m->x, 1, "corners");
        (void)ARENA_RESERVE(m->scratch, faces->corners, MAX(faces->corners.count + count, (size_t)faces->count * 3));
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t index = x_integer(m->x);
            if (check_indices && index >= m->mesh->position_count)
                x_fail(m->x, SCRIM_ERROR_BAD_FILE,
                       "face %u has the vertex index %u, which is out of range: the mesh has %u vertices", face, index,
                       m->mesh->position_count);
            faces->corners.items[faces->corners.count++] = index;
        }
        faces->first_corner[face + 1] = (uint32_t)faces->corners.count;
    }
}

static void read_normals(mesh_reader *m) {
    m->indexed_normals = read_vectors(m, &m->indexed_normal_count, "normals");
    m->normal_faces = (face_list){0};
    if (x_has_number(m->x))
        read_faces(m, &m->normal_faces, false);
    if (!m->normal_faces.count && m->indexed_normal_count == m->mesh->position_count)
        m->normal_faces = m->faces;
}

static void read_texcoords(mesh_reader *m) {
    source_mesh *mesh = m->mesh;
    const uint32_t count = x_count(m->x, 2, "texture coordinates");
    if (!count || mesh->texcoord_count == SCRIM_MAX_TEXCOORD_SETS)
        return;
    scrim_vec2 *texcoords = ARRAY_TO_FILL(m->reader->memory, scrim_vec2, mesh->position_count);
    x_floats(m->x, (float *)texcoords, (size_t)MIN(count, mesh->position_count) * 2);
    /* These are the first set, even where DeclData has come before them with the second. */
    uint32_t set = 0;
    while (set < mesh->texcoord_count && mesh->texcoords[set])
        set++;
    mesh->texcoords[set] = texcoords;
    mesh->texcoord_count = MAX(mesh->texcoord_count, set + 1);
}

static void read_colors(mesh_reader *m) {
    source_mesh *mesh = m->mesh;
    const uint32_t count = x_count(m->x, 5, "vertex colours");
    if (count && !mesh->colors)
        source_add_white_colors(m->reader->load, mesh);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t index = x_integer(m->x);
        scrim_color unused;
        x_floats(m->x, (float *)(index < mesh->position_count ? &mesh->colors[index] : &unused), 4);
    }
}

static void read_material_list(mesh_reader *m) {
    x_integer(m->x); /* the materials that follow are counted instead */
    const uint32_t stated = x_integer(m->x);
    if (!m->face_materials)
        m->face_materials = ARENA_ARRAY(m->scratch, uint32_t, m->faces.count);
    for (m->face_material_count = 0; m->face_material_count < MIN(stated, m->faces.count) && x_has_number(m->x);)
        m->face_materials[m->face_material_count++] = x_integer(m->x);
    m->materials.count = 0;
    for (x_object child; x_next(m->x, &child);) {
        if (child.type && !x_is(&child, "Material")) {
            x_skip(m->x);
            continue;
        }
        source_material *material = (child.type ? x_read_material : x_refer_to_material)(m->reader, child.name);
        ARENA_PUSH(m->scratch, m->materials, material);
    }
}

static void read_bone(mesh_reader *m) {
    arena *memory = m->reader->memory;
    const char *frame = x_string(m->x);
    source_bone bone = {.count = x_count(m->x, 2, "skin weights")};
    bone.positions = ARENA_ARRAY(memory, uint32_t, bone.count);
    bone.weights = ARENA_ARRAY(memory, float, bone.count);
    for (uint32_t i = 0; i < bone.count; i++) {
        bone.positions[i] = x_integer(m->x);
        if (bone.positions[i] >= m->mesh->position_count)
            x_fail(m->x, SCRIM_ERROR_BAD_FILE,
                   "the bone \"%s\" has the vertex index %u, which is out of range: the mesh has %u vertices",
                   text_show(frame).text, bone.positions[i], m->mesh->position_count);
    }
    x_floats(m->x, bone.weights, bone.count);
    x_floats(m->x, (float *)&bone.offset, 16);
    ARENA_PUSH(memory, m->mesh->bones, bone);
    ARENA_PUSH(memory, m->result->bone_frames, frame);
}

static void read_declared_data(mesh_reader *m) { x_read_declared_data(m->reader, m->mesh); }
static void read_fvf_data(mesh_reader *m) { x_read_fvf_data(m->reader, m->mesh); }

static void read_child(mesh_reader *m, const x_object *child) {
    static const struct {
        const char *type;
        void (*read)(mesh_reader *m);
    } leaves[] = {
        {"MeshNormals", read_normals}, {"MeshTextureCoords", read_texcoords}, {"MeshVertexColors", read_colors},
        {"SkinWeights", read_bone},    {"DeclData", read_declared_data},      {"FVFData", read_fvf_data},
    };
    if (x_is(child, "MeshMaterialList")) {
        read_material_list(m);
    } else if (x_is(child, "Material")) {
        x_read_material(m->reader, child->name);
    } else if (child->type) {
        for (size_t i = 0; i < COUNT_OF(leaves); i++)
            if (x_is(child, leaves[i].type) && (x_has_number(m->x) || leaves[i].read == read_bone))
                leaves[i].read(m);
        x_skip(m->x);
    }
}

/* A short list repeats its last entry. The group after the materials takes faces that name none of them. */
static uint32_t group_of_face(const mesh_reader *m, uint32_t face) {
    const uint32_t material = m->face_material_count ? m->face_materials[MIN(face, m->face_material_count - 1)] : 0;
    return MIN(material, (uint32_t)m->materials.count);
}

/* Returns where each group's indices start. */
static uint32_t *make_groups(mesh_reader *m) {
    source_mesh *mesh = m->mesh;
    uint32_t *next_index = ARENA_ARRAY(m->scratch, uint32_t, m->materials.count + 1);
    size_t total = 0;
    for (uint32_t face = 0; face < m->faces.count; face++) {
        const uint32_t count = 3 * (MAX(corner_count(&m->faces, face), 2) - 2);
        next_index[group_of_face(m, face)] += count;
        total += count;
    }
    loader_check_limit(m->reader->load, total / 3, MODEL_MAX_INDICES / 3, "triangles");
    if (m->materials.count && next_index[m->materials.count])
        loader_warn(m->reader->load, "faces of the mesh \"%s\" use a material past the %zu that it lists",
                    text_show(m->name).text, m->materials.count);
    for (size_t i = 0; i <= m->materials.count; i++) {
        const source_group group = {SCRIM_TOPOLOGY_TRIANGLE_LIST, mesh->index_count, next_index[i],
                                    i < m->materials.count ? m->materials.items[i] : m->reader->default_material};
        if (group.index_count)
            ARENA_PUSH(m->reader->memory, mesh->groups, group);
        next_index[i] = group.first_index;
        mesh->index_count += group.index_count;
    }
    return next_index;
}

static void write_fan(uint32_t *to, const uint32_t *corners, uint32_t count) {
    for (uint32_t i = 2; i < count; i++, to += 3) {
        to[0] = corners ? corners[0] : NO_INDEX;
        to[1] = corners ? corners[i - 1] : NO_INDEX;
        to[2] = corners ? corners[i] : NO_INDEX;
    }
}

static void triangulate(mesh_reader *m) {
    source_mesh *mesh = m->mesh;
    const face_list *faces = &m->faces, *normal_faces = &m->normal_faces;
    uint32_t *next_index = make_groups(m);
    mesh->indices = ARRAY_TO_FILL(m->reader->memory, uint32_t, mesh->index_count);
    if (m->indexed_normal_count && normal_faces->count) {
        mesh->normals = m->indexed_normals;
        mesh->normal_count = m->indexed_normal_count;
        mesh->corner_normals = ARRAY_TO_FILL(m->reader->memory, uint32_t, mesh->index_count);
    }
    for (uint32_t face = 0; face < faces->count; face++) {
        const uint32_t count = corner_count(faces, face);
        if (count < 3)
            continue;
        uint32_t *next = &next_index[group_of_face(m, face)];
        const bool has_normals = face < normal_faces->count && corner_count(normal_faces, face) >= count;
        write_fan(mesh->indices + *next, faces->corners.items + faces->first_corner[face], count);
        if (mesh->corner_normals)
            write_fan(mesh->corner_normals + *next,
                      has_normals ? normal_faces->corners.items + normal_faces->first_corner[face] : NULL, count);
        *next += 3 * (count - 2);
    }
}

x_mesh *x_read_mesh(x_reader *reader, const char *name) {
    x_mesh *result = ARENA_NEW(reader->memory, x_mesh);
    mesh_reader m = {.reader = reader,
                     .x = &reader->stream,
                     .scratch = &reader->load->scratch,
                     .name = name,
                     .result = result,
                     .mesh = &result->mesh};
    if (x_has_number(m.x))
        m.mesh->positions = read_vectors(&m, &m.mesh->position_count, "vertices");
    if (m.mesh->position_count && x_has_number(m.x))
        read_faces(&m, &m.faces, true);
    for (x_object child; x_next(m.x, &child);)
        read_child(&m, &child);
    triangulate(&m);
    m.mesh->may_be_wound_for_mirror = true;
    return result;
}
