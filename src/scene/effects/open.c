/* Opening an effect file: which entry points stand in for a technique, and which technique is the default. */

#include "base/error.h"
#include "base/suggest.h"
#include "scene/effects/shading.h"

enum { MAX_NAME = 128 };

static const char *const profiles[2][SCRIM_STAGE_COUNT] = {{"vs_5_0", "gs_5_0", "ps_5_0"},
                                                           {"vs_3_0", "gs_5_0", "ps_3_0"}};

/* ---- Entry points of plain HLSL ---- */

/* "VS", "mainVS", "vs_main", "LightVertexShader"; but not "steps" or "vertexColor". */
static bool names_stage(const char *name, size_t length, scrim_stage stage) {
    static const char *const spellings[SCRIM_STAGE_COUNT][4] = {{"VS", "vertexshader", "vert", "vertex"},
                                                                {"GS", "geometryshader", "geom", "geometry"},
                                                                {"PS", "pixelshader", "frag", "pixel"}};
    const char *const initials = spellings[stage][0];
    char copy[MAX_NAME];
    snprintf(copy, sizeof copy, "%.*s", (int)length, name);
    const bool leads = ascii_after_prefix(copy, initials) && (length == 2 || *copy == *initials || copy[2] == '_' ||
                                                              ascii_equal_ignoring_case(copy + 2, "main"));
    const bool trails = length > 2 && ascii_equal_ignoring_case(copy + length - 2, initials) &&
                        (copy[length - 2] == *initials || copy[length - 3] == '_');
    return leads || trails || ascii_contains_ignoring_case(copy, spellings[stage][1]) ||
           ascii_equal_ignoring_case(copy, spellings[stage][2]) || ascii_equal_ignoring_case(copy, spellings[stage][3]);
}

static const char *skip_comment(const char *text) {
    if (*text == '#' || strncmp(text, "//", 2) == 0)
        return text + strcspn(text, "\r\n");
    if (strncmp(text, "/*", 2) != 0)
        return text;
    const char *const end = strstr(text + 2, "*/");
    return end ? end + 2 : strchr(text, '\0');
}

/* Takes the first function of a likely name for each stage. `main` is the pixel shader unless there is another. */
static void find_entries(const char *text, char names[SCRIM_STAGE_COUNT][MAX_NAME]) {
    bool has_main = false;
    for (int depth = 0; *text;) {
        const char *end = skip_comment(text);
        const bool is_name = end == text && ascii_is_word(*text);
        while (is_name && ascii_is_word(*end))
            end++;
        const size_t length = (size_t)(end - text);
        if (is_name && depth == 0 && length < MAX_NAME && end[strspn(end, " \t\r\n")] == '(') {
            has_main |= length == 4 && strncmp(text, "main", 4) == 0;
            for (scrim_stage stage = 0; stage < SCRIM_STAGE_COUNT; stage++)
                if (!*names[stage] && names_stage(text, length, stage))
                    memcpy(names[stage], text, length);
        }
        depth += (*text == '{') - (*text == '}');
        text += MAX(length, 1);
    }
    char *const unnamed = names[*names[SCRIM_STAGE_PIXEL] ? SCRIM_STAGE_VERTEX : SCRIM_STAGE_PIXEL];
    if (has_main && !*unnamed)
        memcpy(unnamed, "main", sizeof "main");
}

static scrim_effect *compile_entries(scrim_device *device, scrim_effect_desc desc, bool legacy, scrim_error *error) {
    for (scrim_stage stage = 0; stage < SCRIM_STAGE_COUNT; stage++)
        if (!desc.entries[stage].profile)
            desc.entries[stage].profile = profiles[legacy][stage];
    scrim_effect *const effect = scrim_effect_create(device, &desc, error);
    if (effect && scrim_effect_set_technique(effect, scrim_effect_current_technique(effect), error))
        return effect;
    scrim_effect_destroy(effect);
    return NULL;
}

/* System values mark a file as Direct3D 10's, but they may all be in its includes; so the other model gets a try too.
 */
static scrim_effect *open_entries(scrim_device *device, scrim_effect_desc desc, scrim_error *error) {
    const bool legacy = !ascii_contains_ignoring_case(desc.source.text, "SV_") && !strstr(desc.source.text, "#include");
    scrim_error first;
    scrim_effect *effect = compile_entries(device, desc, legacy, &first);
    desc.source.warnings = (scrim_warnings){0};
    if (!effect && first.code == SCRIM_ERROR_COMPILE)
        effect = compile_entries(device, desc, !legacy, NULL);
    if (!effect && error)
        *error = first;
    return effect;
}

static scrim_effect *open_usual_entries(scrim_device *device, scrim_effect_desc desc, scrim_error *error) {
    char names[SCRIM_STAGE_COUNT][MAX_NAME] = {0};
    find_entries(desc.source.text, names);
    if (!*names[SCRIM_STAGE_VERTEX] && !*names[SCRIM_STAGE_PIXEL]) {
        error_set(error, SCRIM_ERROR_NOT_FOUND,
                  "%s has no technique and no function of a usual name; name its shaders with --vs and --ps",
                  desc.source.path);
        return NULL;
    }
    for (scrim_stage stage = 0; stage < SCRIM_STAGE_COUNT; stage++)
        desc.entries[stage].name = *names[stage] ? names[stage] : NULL;
    desc.source.warnings = (scrim_warnings){0};
    return open_entries(device, desc, error);
}

/* ---- Techniques ---- */

static bool use_named_technique(scrim_effect *effect, const char *name, const char *path, scrim_error *error) {
    const scrim_technique_info *const technique = scrim_effect_technique(effect, name);
    if (technique)
        return scrim_effect_set_technique(effect, technique, error);
    suggestion meant = {name};
    char all[512] = "; it has";
    for (uint32_t i = 0; i < scrim_effect_technique_count(effect); i++) {
        const char *const other = scrim_effect_technique_at(effect, i)->name;
        suggest_offer(&meant, other);
        snprintf(all + strlen(all), sizeof all - strlen(all), "%s '%s'", i ? "," : "", other);
    }
    return FAIL(error, SCRIM_ERROR_NOT_FOUND, "%s has no technique '%s'%s", path, name,
                suggest_phrase(&meant, "", all));
}

/* MikuMikuEffect's files also hold techniques for outlines and shadows. Those for materials with a texture serve the
 * others too, which get a white one. */
static bool draws_objects(const scrim_technique_info *technique) {
    const char *const purpose = annotation_text(technique->annotations, "MMDPass");
    const scrim_annotation *const textured = scrim_annotation_find(technique->annotations, "UseTexture");
    if (purpose && textured && textured->count && textured->numbers[0] == 0)
        return false;
    return technique->pass_count && (!purpose || ascii_after_prefix(purpose, "object"));
}

/* As Direct3D's hosts do, it passes over a technique that needs what is not here. A mistake in one is reported. */
static bool use_default_technique(scrim_effect *effect, scrim_error *error) {
    for (uint32_t i = 0; i < scrim_effect_technique_count(effect); i++) {
        const scrim_technique_info *const technique = scrim_effect_technique_at(effect, i);
        scrim_error cause;
        if (!draws_objects(technique))
            continue;
        if (scrim_effect_set_technique(effect, technique, &cause))
            return true;
        if (cause.code != SCRIM_ERROR_UNSUPPORTED)
            return FAIL(error, cause.code, "%s", cause.message);
    }
    return scrim_effect_set_technique(effect, scrim_effect_technique_at(effect, 0), error);
}

static scrim_effect *open_source(scrim_device *device, const scrim_scene_effect *wanted, scrim_effect_desc desc,
                                 scrim_error *error) {
    bool has_entries = false;
    for (scrim_stage stage = 0; stage < SCRIM_STAGE_COUNT; stage++) {
        const scrim_scene_entry *const entry = &wanted->entries[stage];
        if (entry->name && (!entry->path || strcmp(entry->path, wanted->path) == 0)) {
            desc.entries[stage] = (scrim_entry_point){entry->name, entry->profile};
            has_entries = true;
        }
    }
    if (has_entries)
        return open_entries(device, desc, error);
    scrim_effect *const effect = scrim_effect_create(device, &desc, error);
    if (effect && !scrim_effect_technique_count(effect)) {
        scrim_effect_destroy(effect);
        return open_usual_entries(device, desc, error);
    }
    if (!effect || (wanted->technique ? use_named_technique(effect, wanted->technique, wanted->path, error)
                                      : use_default_technique(effect, error)))
        return effect;
    scrim_effect_destroy(effect);
    return NULL;
}

scrim_effect *shading_open_file(const assets *store, const scrim_scene_effect *desc, scrim_error *error) {
    scrim_files *const files = store->files;
    scrim_file file;
    if (!scrim_files_read(files, desc->path, &file, error))
        return NULL;
    /* The compiler could read it as it is, but not the search for entry points. */
    if (!scrim_file_drop_byte_order_mark(&file, error)) {
        scrim_file_free(&file);
        return NULL;
    }
    const scrim_source source = {file.data,      file.size,         file.path,
                                 desc->macros,   desc->macro_count, scrim_files_includer(files, file.path),
                                 store->warnings};
    scrim_effect *const effect = open_source(store->device, desc, (scrim_effect_desc){source, store->fixed}, error);
    scrim_file_free(&file);
    return effect;
}

scrim_effect *scrim_scene_open_effect(scrim_device *device, const scrim_scene_effect *desc, scrim_files *files,
                                      scrim_warnings warnings, scrim_error *error) {
    return shading_open_file(&(assets){.device = device, .files = files, .warnings = warnings}, desc, error);
}
