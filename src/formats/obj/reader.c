/* OBJ geometry, as one mesh with a group for each material. A first pass counts, so that the second fills arrays of the
 * right size. A position is repeated where its corners differ in their texture coordinates. */
#include <stdio.h>

#include "base/ascii.h"
#include "base/text.h"
#include "formats/obj/obj.h"

enum { MAX_COMPARED = 16 }; /* keeps the pole of a fine sphere from taking quadratic time */

typedef enum list_kind { LIST_POSITIONS, LIST_TEXCOORDS, LIST_NORMALS, LIST_COUNT } list_kind;

/* One use of a position. Those at first are the file's positions themselves. */
typedef struct usage {
    uint32_t texcoord; /* 0 until the position is used; then 1 for none, or 2 more than its index */
    uint32_t next;     /* of the same position; 0 ends the chain */
    const obj_material *mover;
} usage;

/* Consecutive indices that belong to one group. */
typedef struct run {
    uint32_t group, count;
} run;

typedef ARRAY(uint32_t) index_list;

typedef struct obj_reader {
    loader *load;
    const char *text, *end, *at;
    obj_library library;
    obj_material *material;
    source_mesh *mesh;
    size_t totals[LIST_COUNT], counts[LIST_COUNT];
    size_t face_lines;
    scrim_vec2 *texcoords;
    usage *originals;
    ARRAY(usage) copies;
    index_list copied_from;
    index_list indices, normal_indices;
    ARRAY(run) runs;
    index_list corners[LIST_COUNT]; /* of the current statement; texture coordinates are replaced by usages */
} obj_reader;

static _Noreturn void fail(const obj_reader *r, const char *cause) {
    loader_fail_in_text(r->load, SCRIM_ERROR_BAD_FILE, r->text, r->at, cause);
}

static bool is_blank(char c) { return c == ' ' || c == '\t'; }

/* Which list the statement at `at` adds to, or LIST_COUNT. */
static list_kind list_of(const char *at) {
    if (at[0] != 'v')
        return LIST_COUNT;
    return is_blank(at[1])                   ? LIST_POSITIONS
           : at[1] == 't' && is_blank(at[2]) ? LIST_TEXCOORDS
           : at[1] == 'n' && is_blank(at[2]) ? LIST_NORMALS
                                             : LIST_COUNT;
}

static void survey(obj_reader *r) {
    for (const char *at = r->text; at < r->end; at = obj_line_end(at) + 1) {
        at = obj_skip_blanks(at);
        const list_kind list = list_of(at);
        if (list != LIST_COUNT)
            r->totals[list]++;
        else if (*at == 'f')
            r->face_lines++;
        else if (obj_take_keyword(&at, "mtllib"))
            obj_read_library(&r->library, obj_copy_rest_of_line(&r->load->scratch, at));
    }
    for (size_t list = 0; list < LIST_COUNT; list++)
        loader_check_limit(r->load, r->totals[list], MODEL_MAX_VERTICES, "vertices");
}

static void set_color(obj_reader *r, size_t position, const float *rgb) {
    source_mesh *mesh = r->mesh;
    if (!mesh->colors)
        source_add_white_colors(r->load, mesh);
    const float unit = rgb[0] >= 2 || rgb[1] >= 2 || rgb[2] >= 2 ? 255 : 1;
    mesh->colors[position] = (scrim_color){rgb[0] / unit, rgb[1] / unit, rgb[2] / unit, 1};
}

static void read_vector(obj_reader *r, list_kind list) {
    float v[6] = {0};
    r->at = obj_skip_blanks(r->at + (list == LIST_POSITIONS ? 1 : 2));
    const size_t count = obj_take_floats(&r->at, v, COUNT_OF(v)), index = r->counts[list]++;
    if (count < (list == LIST_TEXCOORDS ? 1 : 3) || index >= r->totals[list])
        fail(r, r->at == r->end ? "the file is cut short" : "expected a number");
    const float w = count == 4 && v[3] != 0 && list == LIST_POSITIONS ? v[3] : 1;
    if (list == LIST_TEXCOORDS)
        r->texcoords[index] = (scrim_vec2){v[0], v[1]};
    else
        (list == LIST_NORMALS ? r->mesh->normals : r->mesh->positions)[index] =
            (scrim_vec3){v[0] / w, v[1] / w, v[2] / w};
    if (list == LIST_POSITIONS && count == 6)
        set_color(r, index, v + 3);
}

static _Noreturn void fail_index(const obj_reader *r, list_kind list, const char *end) {
    static const char *const names[] = {"vertex", "texture coordinate", "normal"};
    char cause[200];
    snprintf(cause, sizeof cause, "the %s index %.*s is out of range: the file has %zu", names[list],
             (int)MIN(end - r->at, 20), r->at, r->totals[list]);
    fail(r, end == r->at ? "expected an index" : cause);
}

/* From 1, or back from the latest. Exporters write indices for lists that they left out, and 0 for "none". */
static inline uint32_t read_index(obj_reader *r, list_kind list) {
    enum { MAX_DIGITS = 18 };
    const bool backwards = *r->at == '-';
    const char *at = r->at + (backwards || *r->at == '+');
    uint64_t value = 0;
    while (ascii_is_digit(*at))
        value = value * 10 + (uint8_t)(*at++ - '0');
    const uint64_t index = backwards ? r->counts[list] - value : value - 1;
    const bool is_valid = value && index < r->totals[list] && at - r->at <= MAX_DIGITS;
    if (!is_valid && (list == LIST_POSITIONS || (value && r->totals[list])))
        fail_index(r, list, at);
    r->at = at;
    return is_valid ? (uint32_t)index : NO_INDEX;
}

static usage *usage_at(const obj_reader *r, uint32_t index) {
    return index < r->mesh->position_count ? &r->originals[index] : &r->copies.items[index - r->mesh->position_count];
}

static uint32_t use_position(obj_reader *r, uint32_t position, uint32_t texcoord) {
    if (!r->originals)
        return position;
    usage wanted = {texcoord + 2, 0, r->material->moves_texture ? r->material : NULL},
          *original = &r->originals[position];
    if (!original->texcoord)
        *original = wanted;
    for (uint32_t index = position, compared = 0; compared < MAX_COMPARED && (index || !compared); compared++) {
        const usage *other = usage_at(r, index);
        if (other->texcoord == wanted.texcoord && other->mover == wanted.mover)
            return index;
        index = other->next;
    }
    wanted.next = original->next;
    original->next = r->mesh->position_count + (uint32_t)r->copies.count;
    loader_check_limit(r->load, original->next + 1, MODEL_MAX_VERTICES, "vertices");
    ARENA_PUSH(&r->load->scratch, r->copies, wanted);
    ARENA_PUSH(&r->load->scratch, r->copied_from, position);
    return original->next;
}

static uint32_t read_corners(obj_reader *r) {
    uint32_t count = 0;
    for (r->at = obj_skip_blanks(r->at + 1); !obj_ends_line(*r->at) && *r->at != '#'; r->at = obj_skip_blanks(r->at)) {
        uint32_t corner[LIST_COUNT] = {read_index(r, LIST_POSITIONS), NO_INDEX, NO_INDEX};
        for (list_kind list = LIST_TEXCOORDS; list < LIST_COUNT && *r->at == '/'; list++)
            r->at++, corner[list] = read_index(r, list);
        corner[LIST_TEXCOORDS] = use_position(r, corner[LIST_POSITIONS], corner[LIST_TEXCOORDS]);
        for (size_t list = 0; list < LIST_COUNT; list++) {
            (void)ARENA_RESERVE(&r->load->scratch, r->corners[list], count + 1);
            r->corners[list].items[count] = corner[list];
        }
        count++;
    }
    return count;
}

/* Makes room for indices of primitives that have `corners` corners each. */
static uint32_t *add_indices(obj_reader *r, size_t corners, size_t count) {
    static const scrim_topology topologies[] = {SCRIM_TOPOLOGY_POINT_LIST, SCRIM_TOPOLOGY_LINE_LIST,
                                                SCRIM_TOPOLOGY_TRIANGLE_LIST};
    loader *load = r->load;
    uint32_t *group = &r->material->groups[corners - 1];
    if (!*group) {
        ARENA_PUSH(load->memory, r->mesh->groups,
                   (source_group){topologies[corners - 1], .material = &r->material->material});
        *group = (uint32_t)r->mesh->groups.count;
    }
    if (!r->runs.count || r->runs.items[r->runs.count - 1].group != *group - 1)
        ARENA_PUSH(&load->scratch, r->runs, (run){*group - 1});
    loader_check_limit(load, (r->indices.count += count) / 3, MODEL_MAX_INDICES / 3, "triangles");
    r->runs.items[r->runs.count - 1].count += (uint32_t)count;
    r->mesh->groups.items[*group - 1].index_count += (uint32_t)count;
    (void)ARENA_RESERVE(load->memory, r->indices, r->indices.count);
    (void)ARENA_RESERVE(load->memory, r->normal_indices, r->totals[LIST_NORMALS] ? r->indices.count : 0);
    return r->indices.items + r->indices.count - count;
}

static void read_primitive(obj_reader *r) {
    const char kind = *r->at;
    const uint32_t count = read_corners(r), corners = MIN(count, kind == 'f' ? 3 : kind == 'l' ? 2 : 1);
    if (kind == 'f' && count < 3 && r->at == r->end)
        fail(r, "the file is cut short");
    if (!count)
        return;
    const size_t total = (size_t)corners * (count - corners + 1);
    uint32_t *indices = add_indices(r, corners, total);
    if (corners == 3)
        source_cut_polygon(r->load, r->mesh->positions, r->corners[LIST_POSITIONS].items, count, indices);
    for (uint32_t i = 0; corners < 3 && i < total; i++)
        indices[i] = (i + corners - 1) / corners;
    for (size_t i = 0; i < total; i++) {
        if (r->totals[LIST_NORMALS])
            r->normal_indices.items[r->indices.count - total + i] = r->corners[LIST_NORMALS].items[indices[i]];
        indices[i] = r->corners[LIST_TEXCOORDS].items[indices[i]];
    }
}

static void use_material(obj_reader *r) {
    r->material = obj_material_named(&r->library, obj_copy_rest_of_line(&r->load->scratch, r->at));
    const bool is_new = !r->material->used;
    r->material->used = true;
    if (is_new && r->material->material.is_default && r->library.files.count && !r->library.incomplete)
        loader_warn(r->load, "the material \"%s\" is in none of its libraries",
                    text_show(r->material->material.name).text);
}

static void read_statements(obj_reader *r) {
    for (r->at = r->text; r->at < r->end; r->at = obj_line_end(r->at) + 1) {
        r->at = obj_skip_blanks(r->at);
        const list_kind list = list_of(r->at);
        if (list != LIST_COUNT)
            read_vector(r, list);
        else if ((*r->at == 'f' || *r->at == 'l' || *r->at == 'p') && is_blank(r->at[1]))
            read_primitive(r);
        else if (obj_take_keyword(&r->at, "usemtl"))
            use_material(r);
    }
}

/* Brings each group's runs together. */
static uint32_t *gather_runs(obj_reader *r, uint32_t *indices) {
    const source_mesh *mesh = r->mesh;
    if (!indices || r->runs.count == mesh->groups.count)
        return indices;
    uint32_t *gathered = ARRAY_TO_FILL(r->load->memory, uint32_t, mesh->index_count);
    uint32_t *filled = ARENA_ARRAY(&r->load->scratch, uint32_t, mesh->groups.count);
    for (const run *part = r->runs.items; part < r->runs.items + r->runs.count; indices += part++->count) {
        memcpy(gathered + mesh->groups.items[part->group].first_index + filled[part->group], indices,
               part->count * sizeof *indices);
        filled[part->group] += part->count;
    }
    return gathered;
}

static void *with_copies(const obj_reader *r, void *items, size_t size) {
    const size_t count = r->mesh->position_count;
    if (!items || !r->copies.count)
        return items;
    char *all = memcpy(arena_alloc(r->load->memory, count + r->copies.count, size), items, count * size);
    for (size_t i = 0; i < r->copies.count; i++)
        memcpy(all + (count + i) * size, all + r->copied_from.items[i] * size, size);
    return all;
}

static void finish_mesh(obj_reader *r) {
    source_mesh *mesh = r->mesh;
    const uint32_t count = mesh->position_count + (uint32_t)r->copies.count;
    for (size_t g = 0; g < mesh->groups.count; g++) {
        mesh->groups.items[g].first_index = mesh->index_count;
        mesh->index_count += mesh->groups.items[g].index_count;
    }
    mesh->indices = gather_runs(r, r->indices.items);
    mesh->corner_normals = gather_runs(r, r->normal_indices.items);
    mesh->texcoords[0] = r->originals ? ARRAY_TO_FILL(r->load->memory, scrim_vec2, count) : NULL;
    for (uint32_t i = 0; r->originals && i < count; i++) {
        const usage *use = usage_at(r, i);
        const scrim_vec2 uv = use->texcoord >= 2 ? r->texcoords[use->texcoord - 2] : (scrim_vec2){0};
        const scrim_vec2 scale = use->mover ? use->mover->texture_scale : (scrim_vec2){1, 1};
        const scrim_vec2 offset = use->mover ? use->mover->texture_offset : (scrim_vec2){0};
        mesh->texcoords[0][i] = (scrim_vec2){uv.x * scale.x + offset.x, 1 - (uv.y * scale.y + offset.y)};
    }
    mesh->positions = with_copies(r, mesh->positions, sizeof *mesh->positions);
    mesh->colors = with_copies(r, mesh->colors, sizeof *mesh->colors);
    mesh->position_count = count;
    if (!mesh->index_count)
        source_make_point_cloud(r->load, mesh, &r->material->material);
}

void obj_read(loader *load, const char *data, size_t size) {
    source_mesh *mesh = ARENA_NEW(load->memory, source_mesh);
    obj_reader r = {.load = load, .text = data, .end = data + size, .library.load = load, .mesh = mesh};
    load->source->format = "obj";
    survey(&r);
    r.material = obj_material_named(&r.library, "");
    mesh->position_count = (uint32_t)r.totals[LIST_POSITIONS];
    mesh->normal_count = (uint32_t)r.totals[LIST_NORMALS];
    mesh->positions = ARRAY_TO_FILL(load->memory, scrim_vec3, mesh->position_count);
    mesh->normals = ARRAY_TO_FILL(load->memory, scrim_vec3, mesh->normal_count);
    r.texcoords = ARRAY_TO_FILL(&load->scratch, scrim_vec2, r.totals[LIST_TEXCOORDS]);
    r.originals = r.totals[LIST_TEXCOORDS] ? ARRAY_TO_FILL(&load->scratch, usage, mesh->position_count) : NULL;
    /* Room for quadrilaterals; pages that are never written cost nothing. */
    const size_t likely = MIN(6 * r.face_lines, size / 2);
    (void)ARENA_RESERVE(load->memory, r.indices, likely);
    (void)ARENA_RESERVE(load->memory, r.normal_indices, mesh->normal_count ? likely : 0);
    read_statements(&r);
    finish_mesh(&r);
    ARENA_PUSH(load->memory, load->source->frames, (source_frame){"", NO_INDEX, source_from_right_handed()});
    ARENA_PUSH(load->memory, load->source->instances, (source_instance){mesh, 0});
}
