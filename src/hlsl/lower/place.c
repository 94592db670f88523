/* Where values are kept, and how members, elements and swizzles of them are read and written. */
#include "hlsl/lower/lower.h"

typedef enum storage_kind {
    STORAGE_VALUES,
    STORAGE_CONSTANT,
    STORAGE_UNIFORM,
    STORAGE_BUFFER,
    STORAGE_VARIABLES, /* only this and the next can be written */
    STORAGE_ARRAY,
} storage_kind;

/* Up to this many elements, a chain of selects is cheaper than an array. Six covers a geometry shader's input. */
enum { MOST_SELECTS = 6 };

typedef struct hlsl_storage {
    storage_kind kind;
    hlsl_layout layout;
    uint32_t size;
    uint32_t id; /* the first variable, the array, or the table made from `words` */
    bool has_table;
    const ir_value *values;
    const uint32_t *words; /* NULL for zeros */
    const ast_variable *uniform;
    hlsl_handle buffer;
} hlsl_storage;

/* ---- Making places ---- */

static void retype(hlsl_place *place, const hlsl_type *type) {
    place->type = type;
    for (uint32_t i = 0; hlsl_is_numeric(type) && i < hlsl_components(type); i++)
        place->components[i] = hlsl_component_offset(type, place->storage->layout, i);
}

static hlsl_place *whole(hlsl_lowering *lowering, const hlsl_type *type, hlsl_storage storage) {
    hlsl_place *place = ARENA_NEW(lowering->memory, hlsl_place);
    storage.size = type->size[storage.layout];
    place->storage = arena_copy(lowering->memory, &storage, sizeof storage);
    place->offset.variable = place->object_offset.variable = IR_NONE;
    retype(place, type);
    return place;
}

static hlsl_place *place_of_words(hlsl_lowering *lowering, const hlsl_type *type, const uint32_t *words) {
    return whole(lowering, type, (hlsl_storage){STORAGE_CONSTANT, .words = words});
}

hlsl_place *hlsl_place_of_values(hlsl_lowering *lowering, const hlsl_type *type, const ir_value *values) {
    if (type->has_array) {
        uint32_t *words = ARENA_ARRAY(lowering->memory, uint32_t, hlsl_components(type)), count = 0;
        while (count < hlsl_components(type) && ir_is_constant(&lowering->code, values[count], &words[count]))
            count++;
        if (count == hlsl_components(type))
            return place_of_words(lowering, type, words);
    }
    return whole(lowering, type, (hlsl_storage){STORAGE_VALUES, .values = values});
}

hlsl_place *hlsl_place_of_uniform(hlsl_lowering *lowering, const ast_variable *variable) {
    if (lowering->reads_defaults && !hlsl_object_count(variable->type))
        return place_of_words(lowering, variable->type, variable->words);
    return whole(lowering, variable->type,
                 (hlsl_storage){STORAGE_UNIFORM, lowering->uniform_layout, .uniform = variable});
}

hlsl_place *hlsl_new_place(hlsl_lowering *lowering, const hlsl_type *type, bool indexed) {
    const uint32_t count = hlsl_components(type);
    if (indexed && count)
        return whole(lowering, type, (hlsl_storage){STORAGE_ARRAY, .id = ir_add_array(lowering->ir, count, NULL)});
    const uint32_t first = lowering->code.variable_count;
    for (uint32_t i = 0; i < count; i++)
        ir_add_variable(lowering->ir);
    return whole(lowering, type, (hlsl_storage){STORAGE_VARIABLES, .id = first});
}

static bool is_writable(const hlsl_place *place) { return place->storage->kind >= STORAGE_VARIABLES; }

static bool suits_selects(const hlsl_type *type) {
    return type->form == FORM_ARRAY && type->length <= MOST_SELECTS && !type->element->has_array;
}

void hlsl_bind_variable(hlsl_lowering *lowering, ast_variable *variable, const hlsl_place *snapshot) {
    const hlsl_type *type = variable->type;

    variable->bound_stamp = lowering->stamp;
    if (!snapshot)
        snapshot = place_of_words(lowering, type, NULL);
    variable->place = snapshot;
    if (!variable->assigned && (!variable->indexed || snapshot->storage->kind != STORAGE_VALUES || suits_selects(type)))
        return;
    hlsl_spend(lowering, hlsl_components(type), variable->at);
    variable->place = hlsl_new_place(lowering, type, variable->indexed);
    const bool starts_as_zero = snapshot->storage->kind == STORAGE_CONSTANT && !snapshot->storage->words;
    if (!starts_as_zero || !variable->indexed)
        hlsl_store(lowering, variable->place, hlsl_load(lowering, snapshot));
}

/* ---- Narrowing places ---- */

static uint32_t common_divisor(uint32_t a, uint32_t b) { return b ? common_divisor(b, a % b) : a; }

static void add_variable_offset(hlsl_lowering *lowering, hlsl_offset *offset, ir_value amount, uint32_t step,
                                uint32_t span) {
    offset->variable = offset->variable == IR_NONE ? amount : ir_op2(lowering->ir, IR_IADD, offset->variable, amount);
    offset->step = common_divisor(offset->step, step);
    offset->span += span;
}

static void advance(hlsl_lowering *lowering, hlsl_offset *offset, ir_value index, uint32_t length, uint32_t stride) {
    uint32_t constant;
    if (ir_is_constant(&lowering->code, index, &constant) && constant < length)
        offset->constant += constant * stride;
    else if (stride)
        add_variable_offset(lowering, offset, ir_op2(lowering->ir, IR_IMUL, index, ir_uint(lowering->ir, stride)),
                            stride, (length - 1) * stride);
}

static void enter_field(hlsl_place *place, const hlsl_field *field) {
    place->offset.constant += field->offset[place->storage->layout];
    place->object_offset.constant += field->offset[LAYOUT_OBJECTS];
    retype(place, field->type);
}

static void enter_element(hlsl_lowering *lowering, hlsl_place *place, ir_value index) {
    const hlsl_type *array = place->type;
    advance(lowering, &place->offset, index, array->length, hlsl_stride(array->element, place->storage->layout));
    advance(lowering, &place->object_offset, index, array->length, hlsl_object_count(array->element));
    retype(place, array->element);
}

/* Keeps the components listed. The place's type stays that of the numbers stored, whatever a cast says of them. */
static void pick_components(hlsl_lowering *lowering, hlsl_place *place, const hlsl_type *shape, const uint8_t *picks) {
    const hlsl_place before = *place;
    place->type = hlsl_with_base(&lowering->module->types, shape, before.type->base);
    for (uint32_t i = 0; i < hlsl_components(shape); i++)
        place->components[i] = before.components[picks[i]];
}

/* Takes one row of a matrix, or one component of a vector. */
static void enter_line(hlsl_lowering *lowering, hlsl_place *place, const hlsl_type *line, ir_value index) {
    ir_builder *ir = lowering->ir;
    const uint32_t width = hlsl_components(line), length = hlsl_components(place->type) / width;
    uint32_t row = 0;
    if (!ir_is_constant(&lowering->code, index, &row) || row >= length) {
        /* A swizzle may have put the lines in any order, so each one's distance from the lowest is looked up. */
        row = 0;
        for (uint32_t i = 1; i < length; i++)
            row = place->components[i * width] < place->components[row * width] ? i : row;
        ir_value amount = ir_uint(ir, 0);
        uint32_t step = 0, span = 0;
        for (uint32_t i = 0; i < length; i++) {
            const uint32_t distance = place->components[i * width] - place->components[row * width];
            amount = hlsl_select(ir, hlsl_equals(ir, index, i), ir_uint(ir, distance), amount);
            step = common_divisor(step, distance);
            span = MAX(span, distance);
        }
        if (span)
            add_variable_offset(lowering, &place->offset, amount, step, span);
    }
    const uint8_t first = row * width;
    pick_components(lowering, place, line, (uint8_t[]){first, first + 1, first + 2, first + 3});
}

static hlsl_place *place_in_buffer(hlsl_lowering *lowering, const ast_expr *expr, ir_value index) {
    const hlsl_handle buffer = hlsl_lower_handle(lowering, expr->operands[0]);
    hlsl_place *place =
        whole(lowering, expr->type, (hlsl_storage){STORAGE_BUFFER, LAYOUT_STRUCTURED, .buffer = buffer});
    /* An index so large that its offset would wrap round must still be past the end. */
    const uint32_t stride = MAX(expr->type->size[LAYOUT_STRUCTURED], 1);
    index = ir_op2(lowering->ir, IR_UMIN, index, ir_uint(lowering->ir, INT32_MAX / stride));
    place->offset.variable = ir_op2(lowering->ir, IR_IMUL, index, ir_uint(lowering->ir, stride));
    return place;
}

static hlsl_place *lower_index(hlsl_lowering *lowering, const ast_expr *expr, bool to_write) {
    const ast_expr *base = expr->operands[0], *subscript = expr->operands[1];
    const ir_value index = hlsl_lower_expr(lowering, subscript)[0];
    if (base->type->form == FORM_OBJECT)
        return place_in_buffer(lowering, expr, index);
    const uint32_t length = base->type->form == FORM_ARRAY    ? base->type->length
                            : base->type->form == FORM_MATRIX ? base->type->rows
                                                              : base->type->columns;
    if (subscript->kind == EXPR_CONSTANT && subscript->words[0] >= length)
        hlsl_error(lowering->context, subscript->at, "index %d is out of the bounds of '%s'", (int)subscript->words[0],
                   hlsl_type_name(&lowering->module->types, base->type));
    hlsl_place *place = hlsl_lower_place(lowering, base, to_write);
    if (base->type->form == FORM_ARRAY)
        enter_element(lowering, place, index);
    else
        enter_line(lowering, place, expr->type, index);
    return place;
}

/* A cast of a target narrows it. */
static hlsl_place *lower_cast_target(hlsl_lowering *lowering, const ast_expr *expr) {
    const hlsl_type *from = expr->operands[0]->type;
    hlsl_place *place = hlsl_lower_place(lowering, expr->operands[0], true);
    if (!hlsl_is_numeric(expr->type) || !hlsl_is_numeric(from)) {
        retype(place, expr->type);
        return place;
    }
    uint8_t picks[16] = {0};
    for (uint32_t i = 0; i < hlsl_components(expr->type); i++)
        picks[i] = hlsl_source_component(from, expr->type, i);
    pick_components(lowering, place, expr->type, picks);
    return place;
}

static hlsl_place *lower_variable(hlsl_lowering *lowering, const ast_expr *expr) {
    ast_variable *variable = expr->variable;
    /* Constants are bound on first use. So is a variable whose declaration a switch, or an earlier static, passes by.
     */
    if (variable->bound_stamp != lowering->stamp)
        hlsl_bind_variable(lowering, variable,
                           variable->storage == AST_UNIFORM
                               ? hlsl_place_of_uniform(lowering, variable)
                               : place_of_words(lowering, variable->type, variable->words));
    return arena_copy(lowering->memory, variable->place, sizeof(hlsl_place));
}

static bool is_path(const ast_expr *expr) { return expr->kind >= EXPR_VARIABLE && expr->kind <= EXPR_INDEX; }

hlsl_place *hlsl_lower_place(hlsl_lowering *lowering, const ast_expr *expr, bool to_write) {
    hlsl_descend(lowering, 0, expr->at);
    hlsl_place *place;
    if (expr->kind == EXPR_VARIABLE) {
        place = lower_variable(lowering, expr);
    } else if (expr->kind == EXPR_INDEX) {
        place = lower_index(lowering, expr, to_write);
    } else if (expr->kind == EXPR_MEMBER) {
        place = hlsl_lower_place(lowering, expr->operands[0], to_write);
        enter_field(place, &place->type->fields.items[expr->field]);
    } else if (expr->kind == EXPR_SWIZZLE) {
        place = hlsl_lower_place(lowering, expr->operands[0], to_write);
        pick_components(lowering, place, expr->type, expr->swizzle);
    } else if (expr->kind == EXPR_CONVERT && to_write) {
        place = lower_cast_target(lowering, expr);
    } else if (expr->kind == EXPR_CONSTANT) {
        place = place_of_words(lowering, expr->type, expr->words);
    } else {
        place = hlsl_place_of_values(lowering, expr->type, hlsl_lower_expr(lowering, expr));
    }
    place->at = expr->at;
    hlsl_ascend(lowering);
    return place;
}

const hlsl_place *hlsl_lower_snapshot(hlsl_lowering *lowering, const ast_expr *expr) {
    const hlsl_place *place = hlsl_lower_place(lowering, expr, false);
    if (is_writable(place) || (hlsl_is_numeric(expr->type) && is_path(expr)))
        return hlsl_place_of_values(lowering, expr->type, hlsl_load(lowering, place));
    return place;
}

hlsl_handle hlsl_lower_handle(hlsl_lowering *lowering, const ast_expr *expr) {
    const hlsl_place *place = hlsl_lower_place(lowering, expr, false);
    hlsl_handle handle = {hlsl_load(lowering, place)[0], expr->type, 0, lowering->module->objects.count};
    if (place->storage->kind == STORAGE_UNIFORM) {
        handle.first = place->storage->uniform->first_object + place->object_offset.constant;
        handle.count = place->object_offset.span + 1;
    }
    return handle;
}

/* ---- Reading ---- */

static ir_value variable_part(hlsl_lowering *lowering, const hlsl_offset *offset) {
    return offset->variable == IR_NONE ? ir_uint(lowering->ir, 0) : offset->variable;
}

static ir_value read_fixed(hlsl_lowering *lowering, const hlsl_storage *storage, uint32_t word) {
    if (storage->kind == STORAGE_VARIABLES)
        return ir_op0(lowering->ir, IR_LOAD, storage->id + word);
    if (storage->kind == STORAGE_VALUES)
        return storage->values[word];
    return ir_uint(lowering->ir, storage->words ? storage->words[word] : 0);
}

static ir_value read_by_selects(hlsl_lowering *lowering, const hlsl_place *place, uint32_t word) {
    const hlsl_offset *offset = &place->offset;
    ir_value result = read_fixed(lowering, place->storage, word);
    hlsl_spend(lowering, offset->span / offset->step, place->at);
    for (uint32_t distance = offset->step; distance <= offset->span; distance += offset->step) {
        const ir_value chosen = hlsl_equals(lowering->ir, offset->variable, distance);
        result = hlsl_select(lowering->ir, chosen, read_fixed(lowering, place->storage, word + distance), result);
    }
    return result;
}

/* Fetches whole groups of four words, so that neighbours share one fetch. */
static ir_value read_buffer(hlsl_lowering *lowering, const hlsl_place *place, hlsl_handle buffer, uint32_t word) {
    hlsl_request request = hlsl_new_request(IR_FETCH, buffer, place->at);
    const ir_value start = variable_part(lowering, &place->offset);
    request.operands[IR_TEXTURE_U] = ir_op2(lowering->ir, IR_IADD, start, ir_uint(lowering->ir, word & ~3U));
    ir_value words[4];
    hlsl_read_resource(lowering, &request, words);
    return words[word % 4];
}

static ir_value read_uniform(hlsl_lowering *lowering, const hlsl_place *place, uint32_t word) {
    const ast_variable *variable = place->storage->uniform, *texture = variable->buffer->texture;
    if (texture) {
        const hlsl_handle buffer = {ir_uint(lowering->ir, texture->first_object + 1), texture->type};
        return read_buffer(lowering, place, buffer, variable->offset + word);
    }
    if (place->offset.variable != IR_NONE && lowering->indexed_words) {
        uint32_t *reach = &lowering->indexed_words[variable->index];
        *reach = MAX(*reach, word + place->offset.span + 1);
    }
    const ir_value start = variable_part(lowering, &place->offset);
    return ir_emit(lowering->ir, IR_UNIFORM, &start, variable->index, word);
}

/* Gives a word that the caller wrote the form that it has in the IR. Direct3D 9's constants are all floats. */
static ir_value import_word(hlsl_lowering *lowering, const hlsl_place *place, ir_value word) {
    const scrim_scalar_type scalar = place->type->scalar;
    if (place->type->base == BASE_DOUBLE && lowering->module->types.wide_doubles)
        hlsl_fail(lowering->context, SCRIM_ERROR_UNSUPPORTED, place->at, "double precision is not supported");
    if (place->storage->layout != LAYOUT_REGISTERS)
        return scalar == SCRIM_SCALAR_BOOL ? hlsl_convert(lowering->ir, word, SCRIM_SCALAR_UINT, scalar) : word;
    if (scalar == SCRIM_SCALAR_INT || scalar == SCRIM_SCALAR_UINT)
        word = ir_op1(lowering->ir, IR_ROUND, word);
    return hlsl_convert(lowering->ir, word, SCRIM_SCALAR_FLOAT, scalar);
}

static ir_value read_word(hlsl_lowering *lowering, const hlsl_place *place, uint32_t relative) {
    hlsl_storage *storage = place->storage;
    const uint32_t word = place->offset.constant + relative;
    if (storage->kind == STORAGE_UNIFORM)
        return import_word(lowering, place, read_uniform(lowering, place, word));
    if (storage->kind == STORAGE_BUFFER)
        return import_word(lowering, place, read_buffer(lowering, place, storage->buffer, word));
    if (storage->kind != STORAGE_ARRAY && place->offset.variable == IR_NONE)
        return read_fixed(lowering, storage, word);
    if (storage->kind == STORAGE_CONSTANT && storage->words && !storage->has_table) {
        hlsl_spend(lowering, storage->size, place->at);
        storage->id = ir_add_array(lowering->ir, storage->size, storage->words);
        storage->has_table = true;
    }
    if (storage->kind != STORAGE_ARRAY && !storage->has_table)
        return read_by_selects(lowering, place, word);
    const ir_value start = variable_part(lowering, &place->offset);
    return ir_emit(lowering->ir, IR_LOAD_ELEMENT, &start, storage->id, word);
}

static ir_value read_uniform_object(hlsl_lowering *lowering, const hlsl_place *place) {
    const uint32_t first = place->storage->uniform->first_object + place->object_offset.constant;
    const ir_value start = variable_part(lowering, &place->object_offset);
    return ir_op2(lowering->ir, IR_IADD, start, ir_uint(lowering->ir, first + 1));
}

static void load_into(hlsl_lowering *lowering, const hlsl_place *place, ir_value *values) {
    const hlsl_type *type = place->type;
    if (hlsl_is_numeric(type) || place->storage->layout == LAYOUT_COMPONENTS || !hlsl_components(type)) {
        for (uint32_t i = 0; i < hlsl_components(type); i++)
            values[i] = read_word(lowering, place, hlsl_is_numeric(type) ? place->components[i] : i);
    } else if (type->form == FORM_OBJECT) {
        values[0] = read_uniform_object(lowering, place);
    } else {
        const bool is_array = type->form == FORM_ARRAY;
        for (uint32_t i = 0; i < (is_array ? type->length : type->fields.count); i++) {
            hlsl_place part = *place;
            if (is_array)
                enter_element(lowering, &part, ir_uint(lowering->ir, i));
            else
                enter_field(&part, &type->fields.items[i]);
            load_into(lowering, &part, values);
            values += hlsl_components(part.type);
        }
    }
}

const ir_value *hlsl_load(hlsl_lowering *lowering, const hlsl_place *place) {
    hlsl_spend(lowering, hlsl_components(place->type), place->at);
    ir_value *values = hlsl_new_values(lowering, hlsl_components(place->type));
    load_into(lowering, place, values);
    return values;
}

/* ---- Writing ---- */

static void write_word(hlsl_lowering *lowering, const hlsl_place *place, uint32_t relative, ir_value value) {
    ir_builder *ir = lowering->ir;
    const hlsl_offset *offset = &place->offset;
    const uint32_t id = place->storage->id, word = offset->constant + relative;
    if (place->storage->kind == STORAGE_ARRAY) {
        ir_emit(ir, IR_STORE_ELEMENT, (ir_value[]){variable_part(lowering, offset), value}, id, word);
    } else if (offset->variable == IR_NONE) {
        ir_emit(ir, IR_STORE, &value, id + word, 0);
    } else {
        hlsl_spend(lowering, offset->span / offset->step, place->at);
        for (uint32_t distance = 0; distance <= offset->span; distance += offset->step) {
            const ir_value chosen = hlsl_equals(ir, offset->variable, distance);
            const ir_value merged = hlsl_select(ir, chosen, value, ir_op0(ir, IR_LOAD, id + word + distance));
            ir_emit(ir, IR_STORE, &merged, id + word + distance, 0);
        }
    }
}

void hlsl_store(hlsl_lowering *lowering, const hlsl_place *place, const ir_value *values) {
    if (!is_writable(place))
        hlsl_error(lowering->context, place->at, "a method cannot change an object that is constant");
    for (uint32_t i = 0; i < hlsl_components(place->type); i++)
        write_word(lowering, place, hlsl_is_numeric(place->type) ? place->components[i] : i, values[i]);
}

void hlsl_store_result(hlsl_lowering *lowering, const ast_expr *target, const hlsl_place *place, const hlsl_type *type,
                       const ir_value *values) {
    values = hlsl_convert_values(lowering, values, type, target->type);
    hlsl_store(lowering, place, hlsl_convert_values(lowering, values, target->type, place->type));
}
