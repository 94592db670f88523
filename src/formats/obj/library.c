/* MTL files. A statement that is unknown or malformed is passed over, as every exporter has its own. */
#include "base/text.h"
#include "formats/obj/obj.h"

/* What decides a material's values only once all its statements are read. */
typedef struct draft {
    obj_material *result;
    float transparency, illumination;
    bool has_color, has_dissolve, has_specular_map, has_emissive_map;
} draft;

obj_material *obj_material_named(obj_library *library, const char *name) {
    void **slot = map_slot(&library->materials, &library->load->scratch, name, strlen(name));
    if (!*slot) {
        loader_check_limit(library->load, library->materials.count, MODEL_MAX_OBJECTS, "materials");
        obj_material *added = ARENA_NEW(library->load->memory, obj_material);
        *added = (obj_material){.material = source_default_material(), .texture_scale = {1, 1}};
        added->material.name = arena_string(library->load->memory, name, strlen(name));
        *slot = added;
    }
    return *slot;
}

static bool take_color(const char *at, scrim_color *color) {
    float rgb[3];
    const size_t count = obj_take_floats(&at, rgb, 3);
    if (count)
        *color = (scrim_color){rgb[0], rgb[count == 3 ? 1 : 0], rgb[count == 3 ? 2 : 0], color->a};
    return count;
}

static const char *after_word(const char *at) { return obj_skip_blanks(at + strcspn(at, " \t\r\n")); }

static void take_pair(const char **at, scrim_vec2 *pair) {
    float values[3] = {pair->x, pair->y};
    obj_take_floats(at, values, 3);
    *pair = (scrim_vec2){values[0], values[1]};
}

/* Options come first; the rest of the line is the name, spaces and all. */
static source_texture take_map(loader *load, const char *at, obj_material *placement) {
    static const char *const with_one_word[] = {"-blendu", "-blendv",  "-bm",     "-boost",
                                                "-cc",     "-imfchan", "-texres", "-type"};
    for (const char *before = NULL; at != before;) {
        before = at;
        if (obj_take_keyword(&at, "-s")) {
            take_pair(&at, &placement->texture_scale);
        } else if (obj_take_keyword(&at, "-o")) {
            take_pair(&at, &placement->texture_offset);
        } else if (obj_take_keyword(&at, "-t") || obj_take_keyword(&at, "-mm")) {
            take_pair(&at, &(scrim_vec2){0});
        } else if (obj_take_keyword(&at, "-clamp")) {
            if (obj_take_keyword(&at, "on"))
                placement->material.address_u = placement->material.address_v = SCRIM_ADDRESS_CLAMP;
            else
                at = after_word(at);
        }
        for (size_t i = 0; i < COUNT_OF(with_one_word); i++)
            if (obj_take_keyword(&at, with_one_word[i]))
                at = after_word(at);
    }
    return (source_texture){.name = obj_copy_rest_of_line(load->memory, at)};
}

static void read_property(loader *load, draft *d, const char *at) {
    source_material *material = &d->result->material;
    if (obj_take_keyword(&at, "kd"))
        d->has_color = take_color(at, &material->colors.diffuse);
    else if (obj_take_keyword(&at, "ks"))
        take_color(at, &material->colors.specular);
    else if (obj_take_keyword(&at, "ke"))
        take_color(at, &material->colors.emissive);
    else if (obj_take_keyword(&at, "ns"))
        obj_take_floats(&at, &material->colors.power, 1);
    else if (obj_take_keyword(&at, "d"))
        d->has_dissolve = obj_take_floats(&at, &material->colors.diffuse.a, 1);
    else if (obj_take_keyword(&at, "tr"))
        obj_take_floats(&at, &d->transparency, 1);
    else if (obj_take_keyword(&at, "illum"))
        obj_take_floats(&at, &d->illumination, 1);
    else if (obj_take_keyword(&at, "map_kd"))
        material->texture = take_map(load, at, d->result);
    else if (obj_take_keyword(&at, "norm") || obj_take_keyword(&at, "map_kn") || obj_take_keyword(&at, "map_bump"))
        material->normal_map = take_map(load, at, &(obj_material){0});
    else if (obj_take_keyword(&at, "map_ks"))
        d->has_specular_map = true;
    else if (obj_take_keyword(&at, "map_ke"))
        d->has_emissive_map = true;
}

static void finish(const draft *d) {
    enum { FIRST_MODEL_WITH_HIGHLIGHTS = 2 };
    if (!d->result)
        return;
    obj_material *m = d->result;
    scrim_material *colors = &m->material.colors;
    if (m->material.texture.name && !d->has_color)
        colors->diffuse = (scrim_color){1, 1, 1, colors->diffuse.a};
    if (!d->has_dissolve)
        colors->diffuse.a = 1 - d->transparency;
    /* A colour that is meant to be masked by its own map would cover the whole surface. */
    if (d->has_specular_map || (d->illumination >= 0 && d->illumination < FIRST_MODEL_WITH_HIGHLIGHTS))
        colors->specular = (scrim_color){0};
    if (d->has_emissive_map)
        colors->emissive = (scrim_color){0};
    m->moves_texture =
        m->texture_scale.x != 1 || m->texture_scale.y != 1 || m->texture_offset.x != 0 || m->texture_offset.y != 0;
    m->material.is_default = false;
}

static void read_statements(obj_library *library, const char *text, size_t size) {
    draft current = {0};
    for (const char *at = text; at < text + size; at = obj_line_end(at) + 1) {
        at = obj_skip_blanks(at);
        if (obj_take_keyword(&at, "newmtl")) {
            finish(&current);
            current = (draft){obj_material_named(library, obj_copy_rest_of_line(&library->load->scratch, at)),
                              .illumination = -1};
        } else if (current.result) {
            read_property(library->load, &current, at);
        }
    }
    finish(&current);
}

static bool read_file(obj_library *library, const char *name, scrim_error *error) {
    loader *load = library->load;
    scrim_file *file = &load->side_file;
    const char *path = scrim_files_find(load->options.files, name, load->path, SCRIM_FIND_FILE, error);
    if (path && map_get(&library->files, path, strlen(path)))
        return true;
    if (!path || !scrim_files_read(load->options.files, path, file, error)) {
        if (error->code != SCRIM_ERROR_NOT_FOUND)
            loader_fail(load, error->code, "%s", error->message);
        return false;
    }
    *map_slot(&library->files, &load->scratch, path, strlen(path)) = library;
    loader_drop_byte_order_mark(load, file);
    read_statements(library, file->data, file->size);
    scrim_file_free(file);
    return true;
}

/* The statement holds one name that has spaces, or several that do not. When an OBJ file is renamed, its library
 * usually is too, and the statement is not. */
void obj_read_library(obj_library *library, const char *names) {
    loader *load = library->load;
    scrim_error error, later;
    if (read_file(library, names, &error))
        return;
    const char *base = text_base_name(load->path);
    char *list = arena_string(&load->scratch, names, strlen(names)), *rest;
    bool found = false, lost = false;
    for (char *name = strtok_r(list, " \t", &rest); name && strpbrk(names, " \t"); name = strtok_r(NULL, " \t", &rest))
        *(read_file(library, name, found && !lost ? &error : &later) ? &found : &lost) = true;
    if (found ? !lost
              : read_file(library, arena_print(&load->scratch, "%.*smtl", (int)(text_extension(base) - base), base),
                          &later))
        return;
    library->incomplete = true;
    loader_warn(load, "the material library %s", error.message);
}
