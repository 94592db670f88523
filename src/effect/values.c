/* Setting and reading parameters. A value that equals the old one marks nothing as changed. */
#include "base/error.h"
#include "effect/effect.h"

enum { REGISTER_SIZE = 16 };

static bool check_handle(const scrim_parameter *parameter, scrim_error *error) {
    return parameter || FAIL(error, SCRIM_ERROR_NOT_FOUND, "no such parameter: the handle is NULL");
}

static bool fail_type(const scrim_parameter *parameter, const char *given, scrim_error *error) {
    return FAIL(error, SCRIM_ERROR_INVALID_ARGUMENT, "parameter '%s' is %s %s, and cannot take %s",
                parameter->info.name, parameter->info.elements ? "an array of" : "a", parameter->info.type_name, given);
}

/* ---- Numbers ---- */

/* A run of the caller's numbers on its way to or from a buffer. */
typedef struct transfer {
    uint8_t *buffer;
    const uint8_t *source; /* NULL when reading */
    float *destination;
    scrim_scalar_type type;
    size_t left;
    bool changed;
} transfer;

static size_t count_numbers(const scrim_variable *variable, uint32_t elements) {
    size_t count = variable->type_class == SCRIM_CLASS_STRUCT ? 0 : variable->rows * variable->columns;
    for (uint32_t i = 0; i < variable->member_count; i++)
        count += count_numbers(&variable->members[i], variable->members[i].elements);
    return count * MAX(elements, 1);
}

static void move_number(transfer *run, const scrim_variable *variable, uint32_t offset, uint32_t row, uint32_t column) {
    const bool by_columns = variable->type_class == SCRIM_CLASS_MATRIX_COLUMNS;
    uint8_t *place =
        run->buffer + offset + (by_columns ? column : row) * REGISTER_SIZE + (by_columns ? row : column) * 4;
    uint32_t stored, given;
    memcpy(&stored, place, sizeof stored);
    run->left--;
    if (!run->source) {
        *run->destination++ = bits_float(effect_convert_number(stored, variable->type, SCRIM_SCALAR_FLOAT));
        return;
    }
    memcpy(&given, run->source, sizeof given);
    run->source += sizeof given;
    if (run->type != variable->type)
        given = effect_convert_number(given, run->type, variable->type);
    run->changed |= given != stored;
    memcpy(place, &given, sizeof given);
}

static void move_numbers(transfer *run, const scrim_variable *variable, uint32_t offset, uint32_t elements) {
    const uint32_t own = variable->type_class == SCRIM_CLASS_STRUCT ? 0 : variable->rows * variable->columns;
    for (uint32_t element = 0; element < MAX(elements, 1) && run->left; element++, offset += variable->element_stride) {
        for (uint32_t i = 0; i < own && run->left; i++)
            move_number(run, variable, offset, i / variable->columns, i % variable->columns);
        for (uint32_t i = 0; i < variable->member_count; i++) {
            const scrim_variable *member = &variable->members[i];
            move_numbers(run, member, offset + member->offset, member->elements);
        }
    }
}

static effect_buffer *buffer_of(const scrim_parameter *parameter) {
    return &parameter->effect->buffers[parameter->effect->declared->parameters[parameter->global].buffer];
}

static bool check_count(const scrim_parameter *parameter, const void *values, size_t count, scrim_error *error) {
    if (!check_handle(parameter, error))
        return false;
    const size_t room = parameter->variable ? count_numbers(parameter->variable, parameter->info.elements) : 0;
    if (!room)
        return fail_type(parameter, "numbers", error);
    if (count > room)
        return FAIL(error, SCRIM_ERROR_INVALID_ARGUMENT, "parameter '%s' holds %zu number%s, not %zu",
                    parameter->info.name, room, room == 1 ? "" : "s", count);
    return values || FAIL(error, SCRIM_ERROR_INVALID_ARGUMENT, "values is NULL");
}

static void finish_setting(scrim_parameter *parameter, const transfer *run) {
    parameter->effect->globals[parameter->global].is_set = true;
    parameter->effect->changed |= run->changed;
    buffer_of(parameter)->changed |= run->changed;
}

static bool set_numbers(scrim_parameter *parameter, const void *values, scrim_scalar_type type, size_t count,
                        scrim_error *error) {
    if (!check_count(parameter, values, count, error))
        return false;
    transfer run = {buffer_of(parameter)->bytes, .source = values, .type = type, .left = count};
    move_numbers(&run, parameter->variable, parameter->offset, parameter->info.elements);
    finish_setting(parameter, &run);
    return true;
}

bool scrim_parameter_set_floats(scrim_parameter *parameter, const float *values, size_t count, scrim_error *error) {
    return set_numbers(parameter, values, SCRIM_SCALAR_FLOAT, count, error);
}

bool scrim_parameter_set_ints(scrim_parameter *parameter, const int32_t *values, size_t count, scrim_error *error) {
    return set_numbers(parameter, values, SCRIM_SCALAR_INT, count, error);
}

bool scrim_parameter_set_float(scrim_parameter *parameter, float value, scrim_error *error) {
    return scrim_parameter_set_floats(parameter, &value, 1, error);
}

bool scrim_parameter_get_floats(const scrim_parameter *parameter, float *values, size_t count, scrim_error *error) {
    if (!check_count(parameter, values, count, error))
        return false;
    transfer run = {buffer_of(parameter)->bytes, .destination = values, .left = count};
    move_numbers(&run, parameter->variable, parameter->offset, parameter->info.elements);
    return true;
}

bool scrim_parameter_set_vector(scrim_parameter *parameter, scrim_vec4 value, scrim_error *error) {
    if (!check_handle(parameter, error))
        return false;
    if (parameter->info.rows != 1)
        return fail_type(parameter, "a vector", error);
    const float values[] = {value.x, value.y, value.z, value.w};
    return scrim_parameter_set_floats(parameter, values, parameter->info.columns, error);
}

bool scrim_parameter_set_color(scrim_parameter *parameter, scrim_color value, scrim_error *error) {
    return scrim_parameter_set_vector(parameter, (scrim_vec4){value.r, value.g, value.b, value.a}, error);
}

bool scrim_parameter_set_matrices(scrim_parameter *parameter, const scrim_mat4 *values, size_t count,
                                  scrim_error *error) {
    if (!check_handle(parameter, error))
        return false;
    const scrim_variable *variable = parameter->variable;
    if (!variable ||
        (variable->type_class != SCRIM_CLASS_MATRIX_ROWS && variable->type_class != SCRIM_CLASS_MATRIX_COLUMNS))
        return fail_type(parameter, "a matrix", error);
    if (!values || count > MAX(parameter->info.elements, 1))
        return FAIL(error, SCRIM_ERROR_INVALID_ARGUMENT, "parameter '%s' holds %u of the %zu matrices given",
                    parameter->info.name, values ? MAX(parameter->info.elements, 1) : 0, count);
    transfer run = {buffer_of(parameter)->bytes, .type = SCRIM_SCALAR_FLOAT, .left = SIZE_MAX};
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t row = 0; row < variable->rows; row++) {
            run.source = (const uint8_t *)values[i].m[row];
            for (uint32_t column = 0; column < variable->columns; column++)
                move_number(&run, variable, parameter->offset + i * variable->element_stride, row, column);
        }
    }
    finish_setting(parameter, &run);
    return true;
}

bool scrim_parameter_set_matrix(scrim_parameter *parameter, scrim_mat4 value, scrim_error *error) {
    return scrim_parameter_set_matrices(parameter, &value, 1, error);
}

/* ---- Textures and samplers ---- */

void effect_release_view(scrim_view *view) {
    scrim_texture_release(view->texture);
    scrim_buffer_release(view->buffer);
}

static bool same_view(const scrim_view *a, const scrim_view *b) {
    return a->texture == b->texture && a->buffer == b->buffer && a->format == b->format &&
           a->first_mip == b->first_mip && a->mip_count == b->mip_count && a->first_layer == b->first_layer &&
           a->layer_count == b->layer_count;
}

static void mark_object(scrim_parameter *parameter) {
    parameter->effect->objects[parameter->first_object].values_known = false;
    parameter->effect->changed = true;
}

bool scrim_parameter_set_view(scrim_parameter *parameter, const scrim_view *view, scrim_error *error) {
    if (!check_handle(parameter, error))
        return false;
    if (parameter->info.kind != SCRIM_PARAMETER_TEXTURE && parameter->info.kind != SCRIM_PARAMETER_SAMPLER)
        return fail_type(parameter, "a texture", error);
    const scrim_view given = view ? *view : (scrim_view){0};
    scrim_view *held = &parameter->effect->objects[parameter->first_object].view;
    parameter->effect->globals[parameter->global].is_set = true;
    if (same_view(held, &given))
        return true;
    if (given.texture)
        scrim_texture_retain(given.texture);
    if (given.buffer)
        scrim_buffer_retain(given.buffer);
    effect_release_view(held);
    *held = given;
    mark_object(parameter);
    return true;
}

bool scrim_parameter_set_texture(scrim_parameter *parameter, scrim_texture *texture, scrim_error *error) {
    return scrim_parameter_set_view(parameter, &(scrim_view){texture}, error);
}

bool scrim_parameter_set_sampler(scrim_parameter *parameter, scrim_sampler *sampler, scrim_error *error) {
    if (!check_handle(parameter, error))
        return false;
    if (parameter->info.kind != SCRIM_PARAMETER_SAMPLER)
        return fail_type(parameter, "a sampler", error);
    scrim_sampler **held = &parameter->effect->objects[parameter->first_object].given_sampler;
    if (sampler)
        scrim_sampler_retain(sampler);
    scrim_sampler_release(*held);
    *held = sampler;
    parameter->effect->globals[parameter->global].is_set = true;
    mark_object(parameter);
    return true;
}
