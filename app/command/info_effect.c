/* scrim info, for effects: the techniques, and what each parameter would be bound to. */
#include "command/commands.h"
#include "common/json.h"

enum { MAX_SHOWN_NUMBERS = 16 };

typedef struct parameter_facts {
    const scrim_parameter_info *info;
    bool used;
    char source[65]; /* with its @, or empty */
    const char *resource;
    float numbers[MAX_SHOWN_NUMBERS]; /* its default */
    uint32_t number_count;
} parameter_facts;

static parameter_facts facts_of(const scrim_parameter *parameter) {
    const scrim_parameter_info *const info = scrim_parameter_describe(parameter);
    const scrim_annotation *const resource = scrim_annotation_find(info->annotations, "ResourceName");
    parameter_facts facts = {info, scrim_parameter_is_used(parameter), .resource = resource ? resource->string : NULL};
    if (scrim_scene_automatic_source(parameter, facts.source + 1))
        facts.source[0] = '@';
    const uint32_t count = MIN(info->rows * info->columns * MAX(info->elements, 1), MAX_SHOWN_NUMBERS);
    if (info->kind == SCRIM_PARAMETER_NUMBERS && info->has_default &&
        scrim_parameter_get_floats(parameter, facts.numbers, count, NULL))
        facts.number_count = count;
    return facts;
}

static json_t *parameter_json(const parameter_facts *facts) {
    const scrim_parameter_info *const info = facts->info;
    json_t *const annotations = json_array();
    for (uint32_t i = 0; i < info->annotations.count; i++) {
        const scrim_annotation *const note = &info->annotations.items[i];
        json_array_append_new(
            annotations, json_pack("{so so}", "name", json_text(note->name), "value",
                                   note->string ? json_text(note->string) : json_floats(note->numbers, note->count)));
    }
    return json_pack("{so so si so sb so so so}", "name", json_text(info->name), "type", json_text(info->type_name),
                     "elements", info->elements, "semantic", json_text(info->semantic), "used", facts->used, "source",
                     json_text(*facts->source ? facts->source : NULL), "default",
                     facts->number_count ? json_floats(facts->numbers, facts->number_count) : json_null(),
                     "annotations", annotations);
}

static void print_effect_json(const char *path, scrim_effect *effect) {
    json_t *const techniques = json_array(), *const parameters = json_array();
    for (uint32_t i = 0; i < scrim_effect_technique_count(effect); i++) {
        const scrim_technique_info *const technique = scrim_effect_technique_at(effect, i);
        json_t *const passes = json_array();
        for (uint32_t k = 0; k < technique->pass_count; k++)
            json_array_append_new(passes, json_text(technique->passes[k].name));
        json_array_append_new(
            techniques, json_pack("{so si sb so}", "name", json_text(technique->name), "version", technique->version,
                                  "chosen", technique == scrim_effect_current_technique(effect), "passes", passes));
    }
    for (uint32_t i = 0; i < scrim_effect_parameter_count(effect); i++) {
        const parameter_facts facts = facts_of(scrim_effect_parameter_at(effect, i));
        json_array_append_new(parameters, parameter_json(&facts));
    }
    json_print(json_pack("{so ss so so}", "file", json_text(path), "kind", "effect", "techniques", techniques,
                         "parameters", parameters));
}

static void print_parameter(const parameter_facts *facts) {
    const scrim_parameter_info *const info = facts->info;
    char declaration[256], length[16] = "";
    if (info->elements)
        snprintf(length, sizeof length, "[%u]", info->elements);
    snprintf(declaration, sizeof declaration, "%s %s%s%s%s", info->type_name, info->name, length,
             info->semantic ? " : " : "", info->semantic ? info->semantic : "");
    print_text(stdout, "  %c %-56s %s%s%s", facts->used ? '*' : ' ', declaration, facts->source,
               *facts->source && facts->resource ? " or " : "", facts->resource ? facts->resource : "");
    for (uint32_t i = 0; i < facts->number_count && !*facts->source; i++)
        printf("%s%g", i ? "," : "", facts->numbers[i]);
    putchar('\n');
}

static void print_effect(const char *path, scrim_effect *effect) {
    print_text(stdout, "%s", path);
    puts("\ntechniques (* chosen):");
    for (uint32_t i = 0; i < scrim_effect_technique_count(effect); i++) {
        const scrim_technique_info *const technique = scrim_effect_technique_at(effect, i);
        print_text(stdout, "  %c '%s': Direct3D %u, %u pass%s",
                   technique == scrim_effect_current_technique(effect) ? '*' : ' ', technique->name, technique->version,
                   technique->pass_count, technique->pass_count == 1 ? "" : "es");
        putchar('\n');
    }
    puts("parameters (* used by it), with their automatic sources or defaults:");
    for (uint32_t i = 0; i < scrim_effect_parameter_count(effect); i++) {
        const parameter_facts facts = facts_of(scrim_effect_parameter_at(effect, i));
        if (facts.info->kind <= SCRIM_PARAMETER_TEXTURE || (facts.info->has_dimension && !facts.info->texture))
            print_parameter(&facts);
    }
}

/* A file with nothing to draw, such as a header, still has parameters. */
static scrim_effect *open_for_reading(job *work, scrim_error *error) {
    scrim_effect *effect = scrim_scene_open_effect(NULL, &work->scene->effect, work->files, work->warnings, error);
    scrim_file file;
    scrim_source source;
    if (effect || work->scene->effect.technique ||
        (error->code != SCRIM_ERROR_NOT_FOUND && error->code != SCRIM_ERROR_UNSUPPORTED) ||
        !read_effect_source(work, &file, &source, error))
        return effect;
    effect = scrim_effect_create(NULL, &(scrim_effect_desc){source}, error);
    scrim_file_free(&file);
    return effect;
}

bool describe_effect(const options *given, job *work, scrim_error *error) {
    scrim_effect *const effect = open_for_reading(work, error);
    if (!effect)
        return false;
    (given->json ? print_effect_json : print_effect)(work->scene->effect.path, effect);
    scrim_effect_destroy(effect);
    return true;
}
