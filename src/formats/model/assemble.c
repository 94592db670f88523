/* Lays every placed mesh into the model's arrays, one after another. */
#include "formats/model/model.h"

#include "base/values.h"

typedef struct totals {
    size_t vertices, indices, subsets, bones, most_bones, influences;
    bool normals, tangents, colors;
    bool texcoords[SCRIM_MAX_TEXCOORD_SETS];
} totals;

/* The arrays that no pose changes, and how far they are filled. */
typedef struct filling {
    scrim_color *colors;
    scrim_vec2 *texcoords[SCRIM_MAX_TEXCOORD_SETS];
    uint32_t *indices, *position_ids;
    scrim_model_material *materials;
    uint32_t vertex_count, index_count, subset_count;
} filling;

/* Exporters write white or zeros for "no colours", and alpha 0 for "no alpha". */
static void settle_colors(source_mesh *mesh) {
    bool all_white = true, all_black = true, all_clear = true, all_solid = true;
    for (size_t i = 0; i < mesh->position_count; i++) {
        const scrim_color color = mesh->colors[i];
        all_white &= color.r == 1 && color.g == 1 && color.b == 1;
        all_black &= color_is_black(color);
        all_clear &= color.a == 0;
        all_solid &= color.a == 1;
    }
    for (size_t i = 0; all_clear && i < mesh->position_count; i++)
        mesh->colors[i].a = 1;
    if ((all_white && (all_clear || all_solid)) || (all_black && all_clear))
        mesh->colors = NULL;
}

static void drop_empty_instances(loader *load) {
    source_model *source = load->source;
    size_t kept = 0;
    for (size_t i = 0; i < source->instances.count; i++)
        if (source->instances.items[i].mesh->index_count)
            source->instances.items[kept++] = source->instances.items[i];
    source->instances.count = kept;
    if (!kept)
        loader_fail(load, SCRIM_ERROR_BAD_FILE,
                    source->animations.count ? "the file holds animations but no mesh" : "the file holds no mesh");
}

static totals prepare_meshes(loader *load) {
    totals sum = {.tangents = true};
    for (size_t i = 0; i < load->source->instances.count; i++) {
        source_mesh *mesh = load->source->instances.items[i].mesh;
        if (!mesh->used && mesh->colors)
            settle_colors(mesh);
        if (!mesh->used)
            model_prepare_mesh(load, mesh);
        const size_t influences = mesh->first_influence ? mesh->first_influence[mesh->position_count] : 0;
        loader_check_limit(load, sum.vertices += mesh->vertex_count, MODEL_MAX_VERTICES, "vertices");
        loader_check_limit(load, (sum.indices += mesh->index_count) / 3, MODEL_MAX_INDICES / 3, "triangles");
        loader_check_limit(load, sum.subsets += mesh->groups.count, MODEL_MAX_OBJECTS, "subsets");
        loader_check_limit(load, sum.bones += mesh->bones.count, MODEL_MAX_OBJECTS, "bones");
        loader_check_limit(load, sum.influences += influences, MODEL_MAX_WEIGHTS, "skin weights");
        sum.most_bones = MAX(sum.most_bones, mesh->bones.count);
        sum.colors |= mesh->colors != NULL;
        sum.normals |= mesh->normals != NULL;
        sum.tangents &= mesh->tangents && mesh->normals;
        for (size_t set = 0; set < SCRIM_MAX_TEXCOORD_SETS; set++)
            sum.texcoords[set] |= mesh->texcoords[set] != NULL;
    }
    return sum;
}

static filling allocate(model_state *state, const totals *sum) {
    arena *memory = &state->memory;
    state->positions = ARRAY_TO_FILL(memory, scrim_vec3, sum->vertices);
    state->normals = sum->normals ? ARRAY_TO_FILL(memory, scrim_vec3, sum->vertices) : NULL;
    state->tangents = sum->tangents ? ARRAY_TO_FILL(memory, scrim_vec4, sum->vertices) : NULL;
    state->subsets = ARENA_ARRAY(memory, scrim_subset, sum->subsets);
    state->bone_matrices = ARENA_ARRAY(&state->source_memory, scrim_mat4, sum->most_bones);
    filling fill = {
        .colors = sum->colors ? ARRAY_TO_FILL(memory, scrim_color, sum->vertices) : NULL,
        .indices = ARRAY_TO_FILL(memory, uint32_t, sum->indices),
        .position_ids = state->source.keeps_positions ? ARRAY_TO_FILL(memory, uint32_t, sum->vertices) : NULL,
        .materials = ARENA_ARRAY(memory, scrim_model_material, sum->subsets),
    };
    state->model.geometry = (scrim_mesh_desc){
        .vertex_count = (uint32_t)sum->vertices,
        .positions = state->positions,
        .normals = state->normals,
        .tangents = state->tangents,
        .colors = fill.colors,
        .position_ids = fill.position_ids,
        .indices = fill.indices,
        .index_count = (uint32_t)sum->indices,
        .subsets = state->subsets,
        .subset_count = (uint32_t)sum->subsets,
    };
    for (size_t set = 0; set < SCRIM_MAX_TEXCOORD_SETS; set++)
        if (sum->texcoords[set])
            state->model.geometry.texcoords[set] = fill.texcoords[set] =
                ARRAY_TO_FILL(memory, scrim_vec2, sum->vertices);
    state->model.materials = fill.materials;
    state->model.bone_count = (uint32_t)sum->bones;
    return fill;
}

static void describe_frames_and_animations(model_state *state) {
    const source_model *source = &state->source;
    state->model.frames = state->frames = ARENA_ARRAY(&state->memory, scrim_model_frame, source->frames.count);
    state->model.frame_count = (uint32_t)source->frames.count;
    state->animated = ARENA_ARRAY(&state->source_memory, animated_frame, source->frames.count);
    for (size_t i = 0; i < source->frames.count; i++) {
        const source_frame *frame = &source->frames.items[i];
        state->frames[i].name = model_keep_string(state, frame->name);
        state->frames[i].parent = frame->parent == NO_INDEX ? -1 : (int32_t)frame->parent;
    }
    scrim_model_animation *animations = ARENA_ARRAY(&state->memory, scrim_model_animation, source->animations.count);
    for (size_t i = 0; i < source->animations.count; i++) {
        const source_animation *animation = &source->animations.items[i];
        animations[i].name = model_keep_string(state, animation->name);
        animations[i].duration = source_animation_last_tick(animation) / animation->ticks_per_second;
    }
    state->model.animations = animations;
    state->model.animation_count = (uint32_t)source->animations.count;
}

static void copy_per_vertex(void *to, const void *from, size_t size, const source_mesh *mesh) {
    memcpy(to, from, size * mesh->position_count);
    for (uint32_t v = mesh->position_count; v < mesh->vertex_count; v++)
        memcpy((char *)to + v * size, (const char *)from + position_of(mesh, v) * size, size);
}

static void add_subset(loader *load, model_state *state, filling *fill, const source_mesh *mesh,
                       const source_group *group, bool reverse) {
    scrim_subset *subset = &state->subsets[fill->subset_count];
    model_apply_material(load, state, group->material, subset, &fill->materials[fill->subset_count++]);
    subset->first = fill->index_count;
    subset->count = group->index_count;
    subset->topology = group->topology;
    uint32_t *indices = fill->indices + fill->index_count;
    for (size_t i = 0; i < group->index_count; i++)
        indices[i] = fill->vertex_count + mesh->indices[group->first_index + i];
    for (size_t i = 0; reverse && group->topology == SCRIM_TOPOLOGY_TRIANGLE_LIST && i < group->index_count; i += 3) {
        const uint32_t second = indices[i + 1];
        indices[i + 1] = indices[i + 2];
        indices[i + 2] = second;
    }
    if (fill->colors && !mesh->colors)
        subset->diffuse_source = SCRIM_SOURCE_MATERIAL;
    fill->index_count += group->index_count;
    if (group->topology == SCRIM_TOPOLOGY_TRIANGLE_LIST)
        state->model.triangle_count += group->index_count / 3;
    else if (group->topology == SCRIM_TOPOLOGY_LINE_LIST)
        state->model.line_count += group->index_count / 2;
    else
        state->model.point_count += group->index_count;
}

static void add_instance(loader *load, model_state *state, filling *fill, const source_instance *instance) {
    const source_mesh *mesh = instance->mesh;
    for (uint32_t v = 0; fill->position_ids && v < mesh->vertex_count; v++)
        fill->position_ids[fill->vertex_count + v] = fill->vertex_count + position_of(mesh, v);
    for (uint32_t v = 0; fill->colors && !mesh->colors && v < mesh->vertex_count; v++)
        fill->colors[fill->vertex_count + v] = (scrim_color){1, 1, 1, 1};
    if (fill->colors && mesh->colors)
        copy_per_vertex(fill->colors + fill->vertex_count, mesh->colors, sizeof *mesh->colors, mesh);
    for (size_t set = 0; set < SCRIM_MAX_TEXCOORD_SETS; set++)
        if (mesh->texcoords[set])
            copy_per_vertex(fill->texcoords[set] + fill->vertex_count, mesh->texcoords[set], sizeof(scrim_vec2), mesh);
    /* A mirror turns faces inside out, unless the exporter foresaw that and wrote them inside out to begin with. */
    const bool reverse =
        model_is_mirrored(state, instance) && !(mesh->may_be_wound_for_mirror && model_is_inside_out(mesh));
    for (size_t g = 0; g < mesh->groups.count; g++)
        add_subset(load, state, fill, mesh, &mesh->groups.items[g], reverse);
    fill->vertex_count += mesh->vertex_count;
}

/* Direct3D ignores alpha until blending is on, and so do many exporters. */
static void settle_unused_alpha(const source_model *source) {
    for (int pass = 0; pass < 2; pass++)
        for (size_t i = 0; i < source->instances.count; i++)
            for (size_t g = 0; g < source->instances.items[i].mesh->groups.count; g++) {
                source_material *material = source->instances.items[i].mesh->groups.items[g].material;
                if (pass == 1)
                    material->colors.diffuse.a = 1;
                else if (!material->is_default && material->colors.diffuse.a > 0)
                    return;
            }
}

void model_assemble(loader *load, model_state *state) {
    drop_empty_instances(load);
    const totals sum = prepare_meshes(load);
    filling fill = allocate(state, &sum);
    state->model.path = model_keep_string(state, load->path);
    state->model.format = state->source.format;
    describe_frames_and_animations(state);
    model_place_frames(state);
    model_reserve_textures(load, state, sum.subsets);
    settle_unused_alpha(&state->source);
    for (size_t i = 0; i < state->source.instances.count; i++)
        add_instance(load, state, &fill, &state->source.instances.items[i]);
    model_place_vertices(state);
}
