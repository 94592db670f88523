/* From a state as the file wrote it to a checked assignment, and from that to a stored value. */
#include <math.h>

#include "base/error.h"
#include "base/suggest.h"
#include "effect/effect.h"

#define FAIL_AT(error, place, format, ...) FAIL(error, SCRIM_ERROR_COMPILE, "%s: error: " format, place, __VA_ARGS__)

/* ---- Finding names ---- */

static bool same_word(const char *a, const char *b) {
    for (;; a++, b++) {
        a += strspn(a, "_");
        b += strspn(b, "_");
        if (ascii_lower(*a) != ascii_lower(*b))
            return false;
        if (!*a)
            return true;
    }
}

static const state_row *find_row(const state_row *rows, const char *name, suggestion *nearest) {
    for (const state_row *row = rows; row->name; row++)
        if (same_word(row->name, name))
            return row;
    for (const state_row *row = rows; nearest && row->name; row++)
        suggest_offer(nearest, row->name);
    return NULL;
}

static const state_word *find_word(const state_type *type, const char *name) {
    for (const state_word *word = type->words; word && word->name; word++)
        if (same_word(word->name, name))
            return word;
    return NULL;
}

static const state_word *find_number(const state_type *type, uint32_t number) {
    for (const state_word *word = type->words; word->name; word++)
        if (word->value == number)
            return word;
    return NULL;
}

/* ---- Numbers ---- */

uint32_t effect_convert_number(uint32_t bits, scrim_scalar_type from, scrim_scalar_type to) {
    if (from == SCRIM_SCALAR_BOOL)
        bits = bits != 0;
    if (to == SCRIM_SCALAR_BOOL)
        return from == SCRIM_SCALAR_FLOAT ? bits_float(bits) != 0 : bits != 0;
    if ((from == SCRIM_SCALAR_FLOAT) == (to == SCRIM_SCALAR_FLOAT))
        return bits;
    if (to == SCRIM_SCALAR_FLOAT)
        return float_bits(from == SCRIM_SCALAR_INT ? (float)(int32_t)bits : (float)bits);
    const double value = bits_float(bits), most = to == SCRIM_SCALAR_INT ? INT32_MAX : UINT32_MAX;
    return isnan(value) ? 0 : (uint32_t)(int64_t)CLAMP(value, INT32_MIN, most);
}

static state_value unpack_color(uint32_t argb) {
    state_value color = {0};
    static const int shifts[] = {16, 8, 0, 24};
    for (int i = 0; i < 4; i++)
        color.floats[i] = (float)(argb >> shifts[i] & 0xff) / 255;
    return color;
}

static state_value evaluate(const scrim_effect *effect, const assignment *state) {
    const hlsl_value *value = state->value;
    const state_type *type = state->row->type;
    state_value result = {.floats = {0}};
    if (state->has_word || value->kind != HLSL_VALUE_NUMBERS) {
        result.bits = state->word;
        return result;
    }
    uint32_t evaluated[STATE_MAX_NUMBERS];
    if (!value->numbers)
        hlsl_expression_evaluate(value->expression, effect->buffer_bytes, evaluated);
    const uint32_t *numbers = value->numbers ? value->numbers : evaluated;
    if (type->form == FORM_ENUM || type->form == FORM_BITS) {
        result.bits = effect_convert_number(numbers[0], value->type, SCRIM_SCALAR_UINT);
        return result;
    }
    if (type->form == FORM_COLOR && value->count == 1 && value->type != SCRIM_SCALAR_FLOAT)
        return unpack_color(numbers[0]);
    for (uint32_t i = 0; i < type->count && (value->count == 1 || i < value->count); i++)
        result.floats[i] =
            bits_float(effect_convert_number(numbers[value->count == 1 ? 0 : i], value->type, SCRIM_SCALAR_FLOAT));
    return result;
}

bool effect_pick_object(const scrim_effect *effect, const assignment *state, uint32_t *object, scrim_error *error) {
    const hlsl_value *value = state->value;
    *object = value->kind == HLSL_VALUE_OBJECT ? value->object : HLSL_NONE;
    if (value->kind != HLSL_VALUE_OBJECT || !value->expression)
        return true;
    uint32_t index;
    hlsl_expression_evaluate(value->expression, effect->buffer_bytes, &index);
    if (index >= value->count)
        return FAIL(error, SCRIM_ERROR_INVALID_ARGUMENT, "%s: error: %s picks element %d of an array of %u",
                    state->place, state->row->name, (int32_t)index, value->count);
    *object += index;
    return true;
}

bool effect_store(const scrim_effect *effect, const assignment *state, void *target, scrim_error *error) {
    const state_row *row = state->row;
    const state_type *type = row->type;
    if (row->target == TARGET_NOTHING)
        return true;
    state_value value = {0};
    if (type->form != FORM_OBJECT)
        value = evaluate(effect, state);
    else if (!effect_pick_object(effect, state, &value.bits, error))
        return false;
    const bool all = state->index == HLSL_NONE;
    for (uint32_t i = all ? 0 : state->index; i < (all ? row->indices : state->index + 1); i++) {
        void *field = (char *)target + row->offset + (size_t)i * row->stride;
        if (type->store)
            type->store(field, &value);
        else
            memcpy(field, &value, MAX(type->count, 1) * sizeof(float));
    }
    return true;
}

/* ---- Checking ---- */

static bool read_words(assignment *state) {
    const hlsl_value *value = state->value;
    for (uint32_t i = 0; i < value->name_count; i++)
        if (!find_word(state->row->type, value->names[i]))
            return false;
    for (uint32_t i = 0; i < value->name_count; i++)
        state->word |= find_word(state->row->type, value->names[i])->value;
    return state->has_word = value->name_count > 0;
}

static bool fail_unknown_word(const assignment *state, scrim_error *error) {
    const state_type *type = state->row->type;
    const char *const *name = state->value->names;
    while (find_word(type, *name))
        name++;
    suggestion nearest = {*name};
    for (const state_word *word = type->words; word && word->name; word++)
        suggest_offer(&nearest, word->name);
    return FAIL_AT(error, state->place, "'%s' is neither a value of %s nor a variable%s", *name, state->row->name,
                   suggest_phrase(&nearest, "", ""));
}

static bool check_object(const scrim_effect *effect, assignment *state, scrim_error *error) {
    static const char *const kinds[] = {
        [HLSL_OBJECT_TEXTURE] = "texture",        [HLSL_OBJECT_SAMPLER] = "sampler",
        [HLSL_OBJECT_BLEND_STATE] = "BlendState", [HLSL_OBJECT_RASTERIZER_STATE] = "RasterizerState",
        [HLSL_OBJECT_SHADER] = "shader",          [HLSL_OBJECT_DEPTH_STENCIL_STATE] = "DepthStencilState",
    };
    const hlsl_value *value = state->value;
    const hlsl_object_kind kind = state->row->type->object;
    if (value->kind == HLSL_VALUE_NULL || (value->kind == HLSL_VALUE_NUMBERS && value->numbers && !value->numbers[0]))
        return true;
    if (value->kind != HLSL_VALUE_OBJECT || effect->objects[value->object].declared->kind != kind)
        return FAIL_AT(error, state->place, "%s takes a %s, or NULL", state->row->name, kinds[kind]);
    state->dynamic = value->expression || kind == HLSL_OBJECT_TEXTURE || kind == HLSL_OBJECT_SAMPLER ||
                     effect->objects[value->object].dynamic;
    return true;
}

static bool check_numbers(const scrim_effect *effect, assignment *state, scrim_error *error) {
    const hlsl_value *value = state->value;
    const state_type *type = state->row->type;
    if (!state->has_word && value->kind != HLSL_VALUE_NULL) {
        if (value->kind != HLSL_VALUE_NUMBERS || !value->count || value->count > STATE_MAX_NUMBERS ||
            (type->count == STATE_MAX_NUMBERS) != (value->count == STATE_MAX_NUMBERS))
            return FAIL_AT(error, state->place, "%s takes %s", state->row->name,
                           type->count == STATE_MAX_NUMBERS ? "a 4x4 matrix"
                           : type->count > 1                ? "a vector"
                                                            : "a number");
        state->dynamic = !value->numbers;
    }
    if (type->form != FORM_ENUM || state->dynamic)
        return true;
    const uint32_t number = evaluate(effect, state).bits;
    const state_word *word = find_number(type, number);
    if (!word)
        return FAIL_AT(error, state->place, "%u is not a value of %s", number, state->row->name);
    state->unsupported = word->unsupported;
    return true;
}

static bool check(const scrim_effect *effect, assignment *state, scrim_error *error) {
    const state_row *row = state->row;
    if (state->index != HLSL_NONE && state->index >= MAX(row->indices, 1))
        return FAIL_AT(error, state->place, "%s[%u] is past the last, which is %u", row->name, state->index,
                       MAX(row->indices, 1) - 1);
    if (state->index == HLSL_NONE && !row->all_without_index)
        state->index = 0;
    state->unsupported = row->type->unsupported;
    if (row->type->form == FORM_ANYTHING)
        return true;
    if (!read_words(state) && state->value->kind == HLSL_VALUE_NAMES)
        return fail_unknown_word(state, error);
    return row->type->form == FORM_OBJECT ? check_object(effect, state, error) : check_numbers(effect, state, error);
}

static bool add(const scrim_effect *effect, assignments *loaded, const state_row *row, const hlsl_state *declared,
                uint32_t value, scrim_error *error) {
    assignment *state = &loaded->items[loaded->count++];
    *state = (assignment){row, declared->place, &declared->values[value], declared->index};
    return check(effect, state, error);
}

static const state_call *find_call(const hlsl_state *declared) {
    for (const state_call *call = effect_state_calls; declared->is_call && call->name; call++)
        if (strcmp(call->name, declared->name) == 0)
            return call;
    return NULL;
}

/* The compiler has checked the count of arguments. */
static bool add_call(const scrim_effect *effect, assignments *loaded, const state_call *call,
                     const hlsl_state *declared, scrim_error *error) {
    for (uint32_t i = 0; i < MIN(declared->value_count, COUNT_OF(call->states)); i++) {
        const state_row *row = call->states[i] ? find_row(effect_pass_states, call->states[i], NULL) : NULL;
        if (row && !add(effect, loaded, row, declared, i, error))
            return false;
    }
    return true;
}

bool effect_load_states(scrim_effect *effect, hlsl_object_kind kind, hlsl_states declared, assignments *loaded,
                        scrim_error *error) {
    static const struct {
        const char *name;
        const state_row *rows;
    } owners[HLSL_OBJECT_OTHER + 1] = {
        [HLSL_OBJECT_NONE] = {"pass", effect_pass_states},
        [HLSL_OBJECT_SAMPLER] = {"sampler", effect_sampler_states},
        [HLSL_OBJECT_BLEND_STATE] = {"blend", effect_blend_states},
        [HLSL_OBJECT_DEPTH_STENCIL_STATE] = {"depth-stencil", effect_depth_stencil_states},
        [HLSL_OBJECT_RASTERIZER_STATE] = {"rasterizer", effect_rasterizer_states},
    };
    if (!declared.count || !owners[kind].rows)
        return true;
    loaded->items = ARENA_ARRAY(&effect->memory, assignment, declared.count * COUNT_OF(effect_state_calls->states));
    for (const hlsl_state *state = declared.items; state < declared.items + declared.count; state++) {
        const state_call *call = kind == HLSL_OBJECT_NONE ? find_call(state) : NULL;
        if (call) {
            if (!add_call(effect, loaded, call, state, error))
                return false;
            continue;
        }
        suggestion nearest = {state->name};
        const state_row *row = find_row(owners[kind].rows, state->name, &nearest);
        if (!row && kind == HLSL_OBJECT_NONE)
            row = find_row(effect_sampler_states, state->name, &nearest);
        if (!row || state->value_count != 1)
            return FAIL_AT(error, state->place, "unknown %s state '%s'%s", owners[kind].name, state->name,
                           suggest_phrase(&nearest, "", ""));
        if (!add(effect, loaded, row, state, 0, error))
            return false;
    }
    return true;
}
