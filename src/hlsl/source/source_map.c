#include "hlsl/source/source_map.h"

#define FIND_RANGE(array, key) \
    (&(array).items[hlsl_find_range((array).items, (array).count, sizeof *(array).items, key)])

const hlsl_expansion *hlsl_expansion_at(const hlsl_source_map *sources, hlsl_location at) {
    return at >= HLSL_FIRST_MACRO_LOCATION ? FIND_RANGE(sources->expansions, at) : NULL;
}

static hlsl_location in_file(const hlsl_source_map *sources, hlsl_location at) {
    const hlsl_expansion *expansion = hlsl_expansion_at(sources, at);
    return expansion ? expansion->used_at : at;
}

hlsl_location hlsl_map_reading(hlsl_source_map *sources, arena *memory, const hlsl_text *text,
                               hlsl_location included_at) {
    const hlsl_location first = sources->file_locations + 1;
    ARENA_PUSH(memory, sources->readings, (hlsl_reading){first, included_at, text});
    sources->file_locations += text->size + 1;
    return first;
}

hlsl_location hlsl_map_expansion(hlsl_source_map *sources, arena *memory, const hlsl_token *name,
                                 const hlsl_token *body, size_t length) {
    const hlsl_expansion expansion = {HLSL_FIRST_MACRO_LOCATION + sources->macro_locations,
                                      in_file(sources, name->location), name->symbol, body};
    ARENA_PUSH(memory, sources->expansions, expansion);
    sources->macro_locations += (uint32_t)length;
    return expansion.first;
}

void hlsl_map_renumber(hlsl_source_map *sources, arena *memory, hlsl_location at, uint32_t number, const char *path) {
    hlsl_reading *reading = FIND_RANGE(sources->readings, at);
    const hlsl_renumbering renumbering = {hlsl_text_line(reading->text, at - reading->first) + 1, number,
                                          path ? path : hlsl_position_of(sources, at).path};
    ARENA_PUSH(memory, reading->renumberings, renumbering);
}

hlsl_position hlsl_position_of(const hlsl_source_map *sources, hlsl_location at) {
    at = in_file(sources, at);
    const hlsl_reading *reading = FIND_RANGE(sources->readings, at);
    const hlsl_text *text = reading->text;
    const uint32_t line = hlsl_text_line(text, at - reading->first), start = text->lines.items[line];
    uint32_t end = line + 1 < text->lines.count ? text->lines.items[line + 1] : text->size;
    end -= end > start && text->bytes[end - 1] == '\n';
    hlsl_position position = {.path = text->path,
                              .line = line + 1,
                              .line_text = text->bytes + start,
                              .length = end - start,
                              .offset = MIN(at - reading->first, end) - start,
                              .included_at = reading->included_at};
    if (reading->renumberings.count && reading->renumberings.items[0].from_line <= line) {
        const hlsl_renumbering *renumbering = FIND_RANGE(reading->renumberings, line);
        position.path = renumbering->path;
        position.line = renumbering->number + (line - renumbering->from_line);
    }
    return position;
}
