#include "hlsl/uniforms.h"

#include "hlsl/lower/arithmetic.h"

ast_buffer *hlsl_add_buffer(hlsl_module *module, const char *name, hlsl_location at) {
    ast_buffer *buffer = ARENA_NEW(&module->context.memory, ast_buffer);
    *buffer = (ast_buffer){.name = name, .at = at, .index = module->buffers.count};
    ARENA_PUSH(&module->context.memory, module->buffers, buffer);
    return buffer;
}

static void add_objects(hlsl_module *module, ast_variable *variable, const hlsl_type *type, const char *name,
                        uint32_t *ranks) {
    arena *memory = &module->context.memory;
    if (!hlsl_object_count(type))
        return;
    if (type->form == FORM_OBJECT)
        ARENA_PUSH(memory, module->objects, (ast_object){name, type, variable, ranks[type->object->kind]++});
    for (uint32_t i = 0; type->form == FORM_ARRAY && i < type->length; i++)
        add_objects(module, variable, type->element, arena_print(memory, "%.256s[%u]", name, i), ranks);
    for (size_t i = 0; i < type->fields.count; i++) {
        const hlsl_field *field = &type->fields.items[i];
        if (hlsl_object_count(field->type))
            add_objects(module, variable, field->type, arena_print(memory, "%.256s.%.256s", name, field->name->text),
                        ranks);
    }
}

void hlsl_add_uniform(hlsl_module *module, ast_variable *variable, ast_buffer *buffer) {
    if (module->objects.count + hlsl_object_count(variable->type) > HLSL_MAX_OBJECTS)
        hlsl_fail(&module->context, SCRIM_ERROR_LIMIT, variable->at,
                  "there are more than %d textures, samplers and other objects", HLSL_MAX_OBJECTS);
    module->uniform_components += hlsl_components(variable->type);
    if (module->uniform_components > HLSL_MAX_UNIFORM_COMPONENTS)
        hlsl_fail(&module->context, SCRIM_ERROR_LIMIT, variable->at, "the uniforms have more than %d components",
                  HLSL_MAX_UNIFORM_COMPONENTS);
    variable->index = module->uniforms.count;
    variable->first_object = module->objects.count;
    ARENA_PUSH(&module->context.memory, module->uniforms, variable);
    add_objects(module, variable, variable->type, variable->name->text, (uint32_t[HLSL_OBJECT_OTHER + 1]){0});
    if (buffer && hlsl_has_numbers(variable->type)) {
        variable->buffer = buffer;
        ARENA_PUSH(&module->context.memory, buffer->variables, variable);
    }
}

uint32_t hlsl_find_register(const ast_registers *registers, char letter, hlsl_profile profile) {
    uint32_t index = HLSL_NONE;
    for (size_t i = 0; i < registers->count; i++) {
        const ast_register *candidate = &registers->items[i];
        if (candidate->letter == letter && hlsl_profile_covers(candidate->profile, profile) &&
            (candidate->profile.kind || index == HLSL_NONE))
            index = candidate->index;
    }
    return index;
}

/* ---- Packing ---- */

static uint32_t packed_size(const ast_variable *variable) { return variable->type->size[LAYOUT_PACKED]; }

static void check_room(hlsl_module *module, const ast_buffer *buffer, const ast_variable *variable) {
    /* Each shader of a Direct3D 9 effect has registers of its own, so its $Globals may pass one buffer's size. */
    const uint32_t registers =
        HLSL_MAX_REGISTERS * (buffer->index == 0 || buffer->texture || hlsl_is_effect(module) ? 64 : 1);
    if ((uint64_t)variable->offset + packed_size(variable) > registers * 4)
        hlsl_fail(&module->context, SCRIM_ERROR_LIMIT, variable->at, "'%s' does not fit in the %u registers of %s",
                  variable->name->text, registers, buffer->name);
}

/* The offset that packoffset() gives or, in $Globals, register(). */
static bool take_stated_offset(const hlsl_module *module, const ast_buffer *buffer, ast_variable *variable) {
    if (buffer->index > 0 || hlsl_is_effect(module))
        return variable->has_packoffset;
    const uint32_t index = hlsl_find_register(&variable->registers, 'c', module->profile);
    variable->offset = index * 4;
    return index != HLSL_NONE;
}

static int compare_offsets(const void *a, const void *b) {
    const ast_variable *x = *(ast_variable *const *)a, *y = *(ast_variable *const *)b;
    return x->offset != y->offset ? (x->offset > y->offset) - (x->offset < y->offset) : (int)(x->order - y->order);
}

/* Returns where the last of them ends. */
static uint32_t place_stated(hlsl_module *module, ast_buffer *buffer, ast_variables stated) {
    uint32_t end = 0;
    if (stated.count)
        qsort(stated.items, stated.count, sizeof *stated.items, compare_offsets);
    for (size_t i = 0; i < stated.count; i++) {
        const ast_variable *variable = stated.items[i];
        check_room(module, buffer, variable);
        if (hlsl_align(variable->type, LAYOUT_PACKED, variable->offset) != variable->offset)
            hlsl_error(&module->context, variable->at, "'%s' cannot start at that component", variable->name->text);
        if (variable->offset < end)
            buffer->overlapping = variable;
        end = MAX(end, variable->offset + packed_size(variable));
    }
    return end;
}

void hlsl_pack_buffer(hlsl_module *module, ast_buffer *buffer) {
    ast_variables stated = {0}, others = {0};
    for (size_t i = 0; i < buffer->variables.count; i++) {
        ast_variables *list = take_stated_offset(module, buffer, buffer->variables.items[i]) ? &stated : &others;
        ARENA_PUSH(&module->context.memory, *list, buffer->variables.items[i]);
    }
    if (buffer->index > 0 && stated.count && others.count)
        hlsl_error(&module->context, others.items[0]->at, "'%s' needs a packoffset, since others in %s have one",
                   others.items[0]->name->text, buffer->name);
    uint32_t end = place_stated(module, buffer, stated);
    for (size_t i = 0; i < others.count; i++) {
        ast_variable *variable = others.items[i];
        variable->offset = hlsl_align(variable->type, LAYOUT_PACKED, end);
        check_room(module, buffer, variable);
        end = variable->offset + packed_size(variable);
    }
    buffer->size = round_up(end, 4);
}

/* ---- Reflection ---- */

static const char *copy_text(arena *memory, const char *text) {
    return text ? arena_string(memory, text, strlen(text)) : NULL;
}

static scrim_type_class class_of(const hlsl_type *type) {
    switch (type->form) {
    case FORM_VECTOR: return SCRIM_CLASS_VECTOR;
    case FORM_MATRIX: return hlsl_is_by_columns(type) ? SCRIM_CLASS_MATRIX_COLUMNS : SCRIM_CLASS_MATRIX_ROWS;
    case FORM_STRUCT: return SCRIM_CLASS_STRUCT;
    default: return SCRIM_CLASS_SCALAR;
    }
}

static scrim_variable reflect(arena *memory, const hlsl_field *field, hlsl_layout layout) {
    const hlsl_type *inner = hlsl_innermost(field->type);
    scrim_variable result = {
        .name = copy_text(memory, field->name->text),
        .semantic = copy_text(memory, field->semantic),
        .type_class = class_of(inner),
        .type = inner->scalar,
        .rows = inner->rows,
        .columns = inner->columns,
        .offset = field->offset[layout] * 4,
        .size = field->type->size[layout] * 4,
    };
    for (const hlsl_type *type = field->type; type != inner; type = type->element) {
        result.elements = MAX(result.elements, 1) * type->length;
        result.element_stride = hlsl_stride(inner, layout) * 4;
    }
    scrim_variable *members = inner->fields.count ? ARENA_ARRAY(memory, scrim_variable, inner->fields.count) : NULL;
    for (size_t i = 0; i < inner->fields.count; i++)
        if (hlsl_has_numbers(inner->fields.items[i].type))
            members[result.member_count++] = reflect(memory, &inner->fields.items[i], layout);
    result.members = members;
    return result;
}

scrim_variable hlsl_reflect_variable(arena *memory, const ast_variable *variable, hlsl_layout layout, uint32_t offset) {
    hlsl_field field = {.name = variable->name, .type = variable->type, .semantic = variable->semantic};
    field.offset[layout] = offset;
    return reflect(memory, &field, layout);
}

typedef struct default_writer {
    hlsl_layout layout;
    uint32_t *words, size;
} default_writer;

static void write_value(const default_writer *writer, const hlsl_type *type, const uint32_t *value, uint32_t offset) {
    const hlsl_layout layout = writer->layout;
    if (!hlsl_has_numbers(type))
        return;
    for (uint32_t i = 0; type->form == FORM_ARRAY && i < type->length; i++)
        write_value(writer, type->element, value + i * hlsl_components(type->element),
                    offset + i * hlsl_stride(type->element, layout));
    for (size_t i = 0; i < type->fields.count; i++) {
        const hlsl_field *field = &type->fields.items[i];
        write_value(writer, field->type, value + field->offset[LAYOUT_COMPONENTS], offset + field->offset[layout]);
    }
    for (uint32_t i = 0; hlsl_is_numeric(type) && i < hlsl_components(type); i++) {
        const uint32_t word = offset + hlsl_component_offset(type, layout, i);
        const scrim_scalar_type stored = layout == LAYOUT_REGISTERS          ? SCRIM_SCALAR_FLOAT
                                         : type->scalar == SCRIM_SCALAR_BOOL ? SCRIM_SCALAR_UINT
                                                                             : type->scalar;
        if (word < writer->size)
            writer->words[word] = hlsl_convert_word(value[i], type->scalar, stored);
    }
}

/* NOLINTNEXTLINE(readability-non-const-parameter): it is written through the writer */
void hlsl_write_default(const ast_variable *variable, hlsl_layout layout, uint32_t *words, uint32_t size) {
    if (variable->words)
        write_value(&(default_writer){layout, words, size}, variable->type, variable->words, 0);
}

const uint32_t *hlsl_buffer_defaults(arena *memory, const ast_buffer *buffer) {
    uint32_t *words = ARENA_ARRAY(memory, uint32_t, buffer->size);
    for (size_t i = 0; i < buffer->variables.count; i++) {
        const ast_variable *variable = buffer->variables.items[i];
        hlsl_write_default(variable, LAYOUT_PACKED, words + variable->offset, packed_size(variable));
    }
    return words;
}
