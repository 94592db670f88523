/* The top level of a .x file, and its frames. References may point forward, so the file is first read into a tree, and
 * then flattened with each reference replaced by what it names. */
#include "formats/x/reader.h"

#include "base/ascii.h"
#include "base/text.h"

typedef enum node_kind { NODE_FRAME, NODE_MESH, NODE_REFERENCE } node_kind;

typedef struct node {
    node_kind kind;
    const char *name;
    struct node *next, *first_child, *last_child;
    struct node *target; /* of a reference */
    x_mesh *mesh;
    scrim_mat4 local;
    bool referenced; /* an object at the top level that frames refer to is drawn only there */
    bool named, being_placed;
} node;

typedef struct tree {
    x_reader reader;
    node root;
    map by_name;
    ARRAY(node *) references, meshes;
    map frames_by_name, frames_by_loose_name;
    size_t placed;
} tree;

static node *add_node(tree *t, node *parent, node_kind kind, const char *name) {
    node *added = ARENA_NEW(&t->reader.load->scratch, node);
    *added = (node){.kind = kind, .name = name, .local = scrim_mat4_identity()};
    *(parent->last_child ? &parent->last_child->next : &parent->first_child) = added;
    parent->last_child = added;
    return added;
}

/* Exporters often give a frame the name of its mesh, and a reference then means the mesh. */
static void declare(tree *t, node *item) {
    void **slot = map_slot(&t->by_name, &t->reader.load->scratch, item->name, strlen(item->name));
    if (*item->name && (!*slot || item->kind == NODE_MESH || ((node *)*slot)->kind == NODE_FRAME))
        *slot = item;
}

static void add_reference(tree *t, node *parent, const char *name) {
    node *reference = add_node(t, parent, NODE_REFERENCE, name);
    reference->target = map_get(&t->by_name, name, strlen(name));
    ARENA_PUSH(&t->reader.load->scratch, t->references, reference);
}

static void read_children(tree *t, node *parent) {
    x_reader *reader = &t->reader;
    x_stream *x = &reader->stream;
    for (x_object child; x_next(x, &child);) {
        if (!child.type) {
            add_reference(t, parent, child.name);
        } else if (x_is(&child, "Frame")) {
            node *frame = add_node(t, parent, NODE_FRAME, child.name);
            read_children(t, frame);
            declare(t, frame);
        } else if (x_is(&child, "Mesh")) {
            node *mesh = add_node(t, parent, NODE_MESH, child.name);
            mesh->mesh = x_read_mesh(reader, child.name);
            ARENA_PUSH(&reader->load->scratch, t->meshes, mesh);
            declare(t, mesh);
        } else if (x_is(&child, "FrameTransformMatrix")) {
            x_floats(x, (float *)&parent->local, 16);
            x_skip(x);
        } else if (x_is(&child, "Material")) {
            x_read_material(reader, child.name);
        } else if (x_is(&child, "AnimationSet")) {
            x_read_animation_set(reader, child.name);
        } else if (x_is(&child, "AnimTicksPerSecond")) {
            x_read_tick_rate(reader);
        } else {
            x_skip(x);
        }
    }
}

static void resolve_references(tree *t) {
    for (size_t i = 0; i < t->references.count; i++) {
        node *reference = t->references.items[i];
        const size_t length = strlen(reference->name);
        if (!reference->target || reference->target->kind == NODE_FRAME)
            reference->target = map_get(&t->by_name, reference->name, length);
        if (reference->target)
            reference->target->referenced = true;
        else if (!map_get(&t->reader.materials, reference->name, length))
            loader_warn(t->reader.load, "a frame refers to \"%s\", which is not in the file",
                        text_show(reference->name).text);
    }
}

/* Exporters replace the spaces and dots of a name in one place and forget to in another. */
static const char *loosen(tree *t, const char *name) {
    char *loose = arena_string(&t->reader.load->scratch, name, strlen(name));
    for (char *c = loose; *c; c++)
        *c = strchr(" .-:", *c) ? '_' : ascii_lower(*c);
    return loose;
}

static void name_frame(tree *t, map *names, const char *name, uint32_t frame) {
    void **slot = map_slot(names, &t->reader.load->scratch, name, strlen(name));
    if (!*slot)
        *slot = arena_copy(&t->reader.load->scratch, &frame, sizeof frame);
}

static uint32_t find_frame(tree *t, const char *name) {
    const uint32_t *frame = map_get(&t->frames_by_name, name, strlen(name));
    if (!frame)
        frame = map_get(&t->frames_by_loose_name, loosen(t, name), strlen(name));
    return frame && *name ? *frame : NO_INDEX;
}

static void place(tree *t, node *item, uint32_t parent, uint32_t depth) {
    loader *load = t->reader.load;
    source_model *source = load->source;
    loader_check_limit(load, ++t->placed, MODEL_MAX_OBJECTS, "frames, meshes and references");
    item = item->kind == NODE_REFERENCE ? item->target : item;
    if (item && item->kind == NODE_MESH)
        ARENA_PUSH(load->memory, source->instances, (source_instance){&item->mesh->mesh, parent});
    if (!item || item->kind == NODE_MESH)
        return;
    if (item->being_placed)
        loader_fail(load, SCRIM_ERROR_BAD_FILE, "the frame \"%s\" contains itself", text_show(item->name).text);
    loader_check_limit(load, depth, MODEL_MAX_DEPTH, "levels of frames");
    loader_check_limit(load, strlen(item->name), MODEL_MAX_NAME, "bytes in a frame's name");
    const uint32_t index = (uint32_t)source->frames.count;
    ARENA_PUSH(load->memory, source->frames,
               (source_frame){.name = item->name, .parent = parent, .local = item->local});
    if (!item->named) {
        name_frame(t, &t->frames_by_name, item->name, index);
        name_frame(t, &t->frames_by_loose_name, loosen(t, item->name), index);
    }
    item->named = item->being_placed = true;
    for (node *child = item->first_child; child; child = child->next)
        place(t, child, index, depth + 1);
    item->being_placed = false;
}

static void link_frames(tree *t) {
    source_model *source = t->reader.load->source;
    const char *lost = NULL;
    for (size_t i = 0; i < t->meshes.count; i++) {
        x_mesh *mesh = t->meshes.items[i]->mesh;
        for (size_t b = 0; b < mesh->mesh.bones.count; b++) {
            source_bone *bone = &mesh->mesh.bones.items[b];
            bone->frame = find_frame(t, mesh->bone_frames.items[b]);
            if (bone->frame == NO_INDEX && bone->count)
                lost = mesh->bone_frames.items[b];
        }
    }
    if (lost)
        loader_warn(t->reader.load, "the bone \"%s\" names no frame, so its vertices will not move",
                    text_show(lost).text);
    for (size_t a = 0, next = 0; a < source->animations.count; a++)
        for (size_t c = 0; c < source->animations.items[a].channels.count; c++)
            source->animations.items[a].channels.items[c].frame = find_frame(t, t->reader.channel_frames.items[next++]);
}

/* A file whose meshes have no faces at all is a cloud of points. */
static void make_point_clouds(tree *t) {
    for (size_t i = 0; i < t->meshes.count; i++)
        if (t->meshes.items[i]->mesh->mesh.index_count)
            return;
    for (size_t i = 0; i < t->meshes.count; i++)
        source_make_point_cloud(t->reader.load, &t->meshes.items[i]->mesh->mesh, t->reader.default_material);
}

void x_read(loader *load, const char *data, size_t size) {
    tree t = {.reader = {.load = load, .memory = load->memory, .default_material = x_default_material(load, "")}};
    load->source->format = "x";
    load->source->keeps_positions = true;
    x_open(&t.reader.stream, load, data, size);
    read_children(&t, &t.root);
    resolve_references(&t);
    for (node *top = t.root.first_child; top; top = top->next)
        if (!top->referenced)
            place(&t, top, NO_INDEX, 1);
    link_frames(&t);
    make_point_clouds(&t);
    x_report_missing_materials(&t.reader);
    x_settle_tick_rates(&t.reader);
}
