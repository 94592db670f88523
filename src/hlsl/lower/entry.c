/* An entry point's signatures, and the code that joins its parameters to them.
 *
 * A semantic on a struct, an array or a matrix numbers the registers within it in order, and overrides any that their
 * members have. Direct3D 9's inputs and outputs are all floats. Its names for system values also work in later models,
 * as with fxc's /Gec, wherever they could mean nothing else. */
#include "hlsl/lower/lower.h"

#include "base/ascii.h"

enum {
    VS_IN = 1 << 2 * SCRIM_STAGE_VERTEX,
    VS_OUT = VS_IN << 1,
    GS_IN = 1 << 2 * SCRIM_STAGE_GEOMETRY,
    GS_OUT = GS_IN << 1,
    PS_IN = 1 << 2 * SCRIM_STAGE_PIXEL,
    PS_OUT = PS_IN << 1,
    BETWEEN_STAGES = VS_OUT | GS_IN | GS_OUT | PS_IN,
};

enum { MOST_STREAMS = 4, MOST_EMITTED_SCALARS = 1024, MOST_TARGETS = 8, MOST_DISTANCES = 8 };

typedef struct system_semantic {
    const char *name;
    scrim_system_value value;
    uint32_t places, direct3d9_places;
    uint32_t most_components, index_count;
    bool is_integer;
} system_semantic;

static const system_semantic SYSTEM_SEMANTICS[] = {
    {"SV_POSITION", SCRIM_SV_POSITION, BETWEEN_STAGES, VS_OUT, 4, 1},
    {"POSITION", SCRIM_SV_POSITION, 0, VS_OUT | PS_IN, 4, 1},
    {"VPOS", SCRIM_SV_VPOS, PS_IN, PS_IN, 4, 1},
    {"PSIZE", SCRIM_SV_POINT_SIZE, 0, VS_OUT, 1, 1},
    {"FOG", SCRIM_SV_NONE, 0, VS_OUT, 4, 1},
    {"SV_CLIPDISTANCE", SCRIM_SV_CLIP_DISTANCE, BETWEEN_STAGES, 0, 4, MOST_DISTANCES},
    {"SV_CULLDISTANCE", SCRIM_SV_CULL_DISTANCE, BETWEEN_STAGES, 0, 4, MOST_DISTANCES},
    {"SV_RENDERTARGETARRAYINDEX", SCRIM_SV_RENDER_TARGET_ARRAY_INDEX, BETWEEN_STAGES, 0, 1, 1, true},
    {"SV_VIEWPORTARRAYINDEX", SCRIM_SV_VIEWPORT_ARRAY_INDEX, BETWEEN_STAGES, 0, 1, 1, true},
    {"SV_VERTEXID", SCRIM_SV_VERTEX_ID, VS_IN, 0, 1, 1, true},
    {"SV_INSTANCEID", SCRIM_SV_INSTANCE_ID, VS_IN, 0, 1, 1, true},
    {"SV_PRIMITIVEID", SCRIM_SV_PRIMITIVE_ID, GS_IN | GS_OUT | PS_IN, 0, 1, 1, true},
    {"SV_GSINSTANCEID", SCRIM_SV_GS_INSTANCE_ID, GS_IN, 0, 1, 1, true},
    {"SV_ISFRONTFACE", SCRIM_SV_IS_FRONT_FACE, PS_IN, PS_IN, 1, 1},
    {"VFACE", SCRIM_SV_IS_FRONT_FACE, PS_IN, PS_IN, 1, 1},
    {"SV_SAMPLEINDEX", SCRIM_SV_SAMPLE_INDEX, PS_IN, 0, 1, 1, true},
    {"SV_COVERAGE", SCRIM_SV_COVERAGE, PS_IN | PS_OUT, 0, 1, 1, true},
    {"SV_TARGET", SCRIM_SV_TARGET, PS_OUT, PS_OUT, 4, MOST_TARGETS},
    {"COLOR", SCRIM_SV_TARGET, PS_OUT, PS_OUT, 4, MOST_TARGETS},
    {"SV_DEPTH", SCRIM_SV_DEPTH, PS_OUT, PS_OUT, 1, 1},
    {"SV_DEPTHGREATEREQUAL", SCRIM_SV_DEPTH, PS_OUT, 0, 1, 1},
    {"SV_DEPTHLESSEQUAL", SCRIM_SV_DEPTH, PS_OUT, 0, 1, 1},
    {"DEPTH", SCRIM_SV_DEPTH, PS_OUT, PS_OUT, 1, 1},
};

typedef struct entry {
    hlsl_lowering *lowering;
    ast_function *function;
    hlsl_interface interface;
    hlsl_location input_places[HLSL_MAX_SIGNATURE_ELEMENTS];
    uint32_t stream; /* of the outputs being declared */
} entry;

/* What a declaration hands down to the registers within it. */
typedef struct varying {
    const char *name;
    hlsl_location at;
    bool is_output;
    uint32_t modifiers;
    const char *semantic; /* upper case; NULL until one is met */
    uint32_t *next_index;
} varying;

static bool is_direct3d9(const entry *point) { return hlsl_is_direct3d9(point->lowering->profile); }

/* ---- Declaring elements ---- */

static void take_semantic(entry *point, varying *part, const char *written) {
    size_t length = strlen(written);
    char *name = arena_string(point->lowering->memory, written, length);
    for (size_t i = 0; i < length; i++)
        name[i] = ascii_upper(name[i]);
    const size_t suffix = strlen("_CENTROID");
    if (length > suffix && strcmp(name + length - suffix, "_CENTROID") == 0) {
        part->modifiers |= MODIFIER_CENTROID;
        length -= suffix;
    }
    length = ascii_length_before_digits(name, length);
    part->next_index = ARENA_NEW(point->lowering->memory, uint32_t);
    *part->next_index = MIN(strtoul(name + length, NULL, 10), (unsigned long)INT32_MAX);
    name[length] = '\0';
    part->semantic = name;
    if (is_direct3d9(point) && !part->is_output && strcmp(name, "SV_POSITION") == 0)
        part->semantic = point->lowering->profile.stage == SCRIM_STAGE_VERTEX ? "POSITION" : "VPOS";
    const bool is_size = strcmp(name, "PSIZE") == 0;
    if (hlsl_is_texture_shader(point->lowering->profile) && (is_size || strcmp(name, "POSITION") == 0)) {
        part->semantic = "TEXCOORD";
        *part->next_index = is_size;
    }
}

static void mark_system_value(entry *point, const varying *part, scrim_signature_element *element) {
    hlsl_context *context = point->lowering->context;
    const hlsl_profile profile = point->lowering->profile;
    const uint32_t place = 1U << (2 * profile.stage + part->is_output);
    for (size_t i = 0; i < COUNT_OF(SYSTEM_SEMANTICS); i++) {
        const system_semantic *known = &SYSTEM_SEMANTICS[i];
        if (!(place & (is_direct3d9(point) ? known->direct3d9_places : known->places)) ||
            strcmp(known->name, element->semantic) != 0 || element->semantic_index >= known->index_count)
            continue;
        const bool is_fixed_fog = known->value == SCRIM_SV_NONE && profile.major < 3;
        if (element->components > (is_fixed_fog ? 1 : known->most_components))
            hlsl_error(context, part->at, "'%s' has too many components for %s", part->name, known->name);
        element->system_value = known->value;
        if (known->value == SCRIM_SV_IS_FRONT_FACE)
            element->type = SCRIM_SCALAR_BOOL;
        else if (known->value != SCRIM_SV_TARGET)
            element->type = known->is_integer ? SCRIM_SCALAR_UINT : SCRIM_SCALAR_FLOAT;
        return;
    }
    if (place == PS_OUT)
        hlsl_error(context, part->at, "a pixel shader cannot write %s%u", element->semantic, element->semantic_index);
}

static void set_interpolation(entry *point, const varying *part, scrim_signature_element *element) {
    const uint32_t modifiers = part->modifiers;
    if ((modifiers & MODIFIER_NOINTERPOLATION) || element->type != SCRIM_SCALAR_FLOAT) {
        element->interpolation = SCRIM_INTERPOLATE_FLAT;
        return;
    }
    const bool is_screen_position = element->system_value == SCRIM_SV_POSITION && !part->is_output &&
                                    point->lowering->profile.stage == SCRIM_STAGE_PIXEL;
    if ((modifiers & MODIFIER_NOPERSPECTIVE) || is_screen_position)
        element->interpolation = SCRIM_INTERPOLATE_LINEAR;
    if (modifiers & (MODIFIER_SAMPLE | MODIFIER_CENTROID))
        element->sampling = modifiers & MODIFIER_SAMPLE ? SCRIM_AT_SAMPLE : SCRIM_AT_CENTROID;
}

static bool is_same_register(const scrim_signature_element *a, const scrim_signature_element *b) {
    return a->semantic_index == b->semantic_index && a->stream == b->stream &&
           (strcmp(a->semantic, b->semantic) == 0 ||
            (a->system_value == b->system_value && a->system_value >= SCRIM_SV_TARGET));
}

/* Inputs may repeat a semantic, and then share its element. */
static uint32_t add_element(entry *point, const varying *part, scrim_signature_element element) {
    hlsl_context *context = point->lowering->context;
    hlsl_signature *signature = part->is_output ? &point->interface.outputs : &point->interface.inputs;
    for (uint32_t i = 0; i < signature->count; i++) {
        scrim_signature_element *other = &signature->items[i];
        if (!is_same_register(other, &element))
            continue;
        const bool agrees = other->components == element.components &&
                            (other->type == SCRIM_SCALAR_FLOAT) == (element.type == SCRIM_SCALAR_FLOAT);
        if (part->is_output || !(agrees || is_direct3d9(point)))
            hlsl_error(context, part->at, "%s%u is declared twice", element.semantic, element.semantic_index);
        other->components = MAX(other->components, element.components);
        return i;
    }
    if (signature->count == HLSL_MAX_SIGNATURE_ELEMENTS)
        hlsl_fail(context, SCRIM_ERROR_LIMIT, part->at, "a shader has more than %d inputs or outputs",
                  HLSL_MAX_SIGNATURE_ELEMENTS);
    if (!part->is_output)
        point->input_places[signature->count] = part->at;
    ARENA_PUSH(point->lowering->memory, *signature, element);
    return signature->count - 1;
}

static void declare_numbers(entry *point, const varying *part, const hlsl_type *type, uint32_t *slots) {
    if (!part->semantic)
        hlsl_error(point->lowering->context, part->at, "'%s' needs a semantic", part->name);
    if (type->base == BASE_DOUBLE && !is_direct3d9(point))
        hlsl_error(point->lowering->context, part->at, "'%s' cannot pass between stages as a double", part->name);
    const bool by_columns = hlsl_is_by_columns(type);
    for (uint32_t line = 0; line < (by_columns ? type->columns : type->rows); line++) {
        scrim_signature_element element = {
            .semantic = part->semantic,
            .semantic_index = (*part->next_index)++,
            .type = is_direct3d9(point) ? SCRIM_SCALAR_FLOAT : MIN(type->scalar, SCRIM_SCALAR_UINT),
            .components = by_columns ? type->rows : type->columns,
            .stream = part->is_output ? point->stream : 0,
            .matrix_line = type->rows > 1 && type->columns > 1 ? line + 1 : 0,
        };
        mark_system_value(point, part, &element);
        set_interpolation(point, part, &element);
        const uint32_t index = add_element(point, part, element);
        for (uint32_t i = 0; i < element.components; i++)
            slots[by_columns ? i * type->columns + line : line * type->columns + i] = index * 4 + i;
    }
}

/* Fills in the slot of each component, or HLSL_NONE for an object. */
static void declare(entry *point, varying part, const hlsl_type *type, const char *semantic, uint32_t *slots) {
    hlsl_spend(point->lowering, 1, part.at);
    if (semantic && !part.semantic)
        take_semantic(point, &part, semantic);
    if (hlsl_is_numeric(type)) {
        declare_numbers(point, &part, type, slots);
    } else if (type->form == FORM_OBJECT) {
        if (part.is_output || hlsl_is_effect(point->lowering->module))
            hlsl_error(point->lowering->context, part.at, "'%s' is an object, so it must be uniform", part.name);
        slots[0] = HLSL_NONE;
    } else if (type->form == FORM_ARRAY) {
        for (uint32_t i = 0; i < type->length; i++)
            declare(point, part, type->element, NULL, slots + i * hlsl_components(type->element));
    }
    for (size_t i = 0; i < type->fields.count; i++) {
        const hlsl_field *field = &type->fields.items[i];
        varying member = part;
        member.name = field->name->text;
        member.at = field->at;
        member.modifiers |= field->modifiers;
        declare(point, member, field->type, field->semantic, slots + field->offset[LAYOUT_COMPONENTS]);
    }
}

static const uint32_t *declare_variable(entry *point, const ast_variable *variable, const hlsl_type *type,
                                        bool is_output) {
    uint32_t *slots = ARENA_ARRAY(point->lowering->memory, uint32_t, hlsl_components(type));
    declare(point, (varying){variable->name->text, variable->at, is_output, variable->modifiers}, type,
            variable->semantic, slots);
    return slots;
}

/* ---- Reading and writing them ---- */

static ir_value read_input(entry *point, uint32_t slot, uint32_t vertex, scrim_scalar_type wanted) {
    ir_builder *ir = point->lowering->ir;
    const scrim_scalar_type given = point->interface.inputs.items[slot / 4].type;
    const ir_value value = ir_emit(ir, IR_INPUT, NULL, slot, vertex);
    if (given == SCRIM_SCALAR_BOOL && wanted == SCRIM_SCALAR_FLOAT)
        return hlsl_select(ir, value, ir_float(ir, 1), ir_float(ir, -1));
    return given == SCRIM_SCALAR_BOOL ? value : hlsl_convert(ir, value, given, wanted);
}

static const hlsl_place *read_inputs(entry *point, const ast_variable *parameter, const hlsl_type *type,
                                     uint32_t vertices) {
    hlsl_lowering *lowering = point->lowering;
    const uint32_t count = hlsl_components(type), *slots = declare_variable(point, parameter, type, false);
    const hlsl_type *const *leaves = hlsl_leaves(&lowering->module->types, type);
    ir_value *values = hlsl_new_values(lowering, count * vertices);
    for (uint32_t i = 0, objects = 0; i < count * vertices; i++)
        values[i] = slots[i % count] == HLSL_NONE
                        ? ir_uint(lowering->ir, parameter->first_object + ++objects)
                        : read_input(point, slots[i % count], i / count, leaves[i % count]->scalar);
    return hlsl_place_of_values(lowering, parameter->type, values);
}

static void write_outputs(entry *point, const hlsl_type *type, const uint32_t *slots, const ir_value *values) {
    ir_builder *ir = point->lowering->ir;
    const hlsl_type *const *leaves = hlsl_leaves(&point->lowering->module->types, type);
    for (uint32_t i = 0; i < hlsl_components(type); i++) {
        const scrim_scalar_type stored = point->interface.outputs.items[slots[i] / 4].type;
        const bool keeps_bits = leaves[i]->scalar == SCRIM_SCALAR_BOOL && stored == SCRIM_SCALAR_UINT;
        const ir_value value = keeps_bits ? values[i] : hlsl_convert(ir, values[i], leaves[i]->scalar, stored);
        ir_emit(ir, IR_OUTPUT, &value, slots[i], 0);
    }
}

/* ---- Geometry shaders ---- */

static const hlsl_place *read_primitive(entry *point, const ast_variable *parameter) {
    hlsl_context *context = point->lowering->context;
    const uint32_t vertices = parameter->modifiers >> MODIFIER_PRIMITIVE_SHIFT;
    scrim_primitive *input = &point->interface.geometry.input;
    if (parameter->type->form != FORM_ARRAY || parameter->type->length != vertices)
        hlsl_error(context, parameter->at, "'%s' must be an array of %u vertices", parameter->name->text, vertices);
    if (*input && *input != vertices)
        hlsl_error(context, parameter->at, "a geometry shader takes only one kind of primitive");
    *input = vertices;
    return read_inputs(point, parameter, parameter->type->element, vertices);
}

static uint32_t stream_limit(const entry *point) { return point->lowering->profile.major < 5 ? 1 : MOST_STREAMS; }

static const hlsl_place *open_stream(entry *point, const ast_variable *parameter) {
    hlsl_lowering *lowering = point->lowering;
    const uint32_t both = MODIFIER_IN | MODIFIER_OUT;
    if ((parameter->modifiers & both) != both || hlsl_components(parameter->type) != 1)
        hlsl_error(lowering->context, parameter->at, "'%s' must be a single stream, declared inout",
                   parameter->name->text);

    const hlsl_type *type = hlsl_leaves(&lowering->module->types, parameter->type)[0];
    const size_t declared = point->interface.outputs.count;
    point->stream = lowering->streams.count;
    const hlsl_stream stream = {type, declare_variable(point, parameter, type->element, true)};
    if (point->stream >= stream_limit(point)) /* which is an error only if it is used */
        point->interface.outputs.count = declared;
    ARENA_PUSH(lowering->memory, lowering->streams, stream);
    ir_value *number = hlsl_new_values(lowering, 1);
    *number = ir_uint(lowering->ir, point->stream);
    return hlsl_place_of_values(lowering, parameter->type, number);
}

static const hlsl_place *read_geometry_parameter(entry *point, const ast_variable *parameter) {
    if (parameter->type->has_stream)
        return open_stream(point, parameter);
    if (parameter->modifiers & MODIFIER_PRIMITIVES)
        return read_primitive(point, parameter);
    const size_t declared = point->interface.inputs.count;
    const hlsl_place *place = read_inputs(point, parameter, parameter->type, 1);
    for (size_t i = declared; i < point->interface.inputs.count; i++) {
        const scrim_system_value value = point->interface.inputs.items[i].system_value;
        if (value != SCRIM_SV_PRIMITIVE_ID && value != SCRIM_SV_GS_INSTANCE_ID)
            hlsl_error(point->lowering->context, parameter->at, "'%s' needs a primitive type, such as 'triangle'",
                       parameter->name->text);
    }
    return place;
}

static void finish_geometry(entry *point) {
    hlsl_lowering *lowering = point->lowering;
    const ast_function *function = point->function;
    scrim_geometry_info *geometry = &point->interface.geometry;
    if (!geometry->input || !function->max_vertices)
        hlsl_error(lowering->context, function->at, "a geometry shader needs %s",
                   geometry->input ? "[maxvertexcount(n)]" : "a parameter with a primitive type, such as 'triangle'");
    geometry->max_vertices = function->max_vertices;
    geometry->instances = MAX(function->instances, 1);
    for (size_t i = 0; i < lowering->streams.count; i++) {
        const hlsl_stream *stream = &lowering->streams.items[i];
        const scrim_primitive primitive = stream->type->object->primitive;
        if (!stream->used_at)
            continue;
        if (i >= stream_limit(point))
            hlsl_error(lowering->context, stream->used_at, "a geometry shader has one stream, or %d in shader model 5",
                       MOST_STREAMS);
        if (geometry->output && (geometry->output != SCRIM_PRIMITIVE_POINT || primitive != SCRIM_PRIMITIVE_POINT))
            hlsl_error(lowering->context, stream->used_at, "with several streams, each must be a PointStream");
        if (hlsl_components(stream->type->element) * geometry->max_vertices > MOST_EMITTED_SCALARS)
            hlsl_error(lowering->context, function->at, "%u vertices of %u scalars are more than the %d allowed",
                       geometry->max_vertices, hlsl_components(stream->type->element), MOST_EMITTED_SCALARS);
        geometry->output = primitive;
    }
    if (!geometry->output)
        geometry->output =
            lowering->streams.count ? lowering->streams.items[0].type->object->primitive : SCRIM_PRIMITIVE_POINT;
}

/* ---- The entry point ---- */

static const hlsl_place *read_parameter(entry *point, const ast_variable *parameter) {
    hlsl_context *context = point->lowering->context;
    if (hlsl_has_trait(hlsl_innermost(parameter->type), TRAIT_INTERFACE))
        hlsl_fail(context, SCRIM_ERROR_UNSUPPORTED, parameter->at, "interfaces are not supported");
    if (parameter->type->is_patch)
        hlsl_fail(context, SCRIM_ERROR_UNSUPPORTED, parameter->at, "patches and tessellation are not supported");
    if (point->lowering->profile.stage == SCRIM_STAGE_GEOMETRY)
        return read_geometry_parameter(point, parameter);
    if (parameter->type->has_stream || (parameter->modifiers & MODIFIER_PRIMITIVES))
        hlsl_error(context, parameter->at, "only a geometry shader can have a parameter like '%s'",
                   parameter->name->text);
    return parameter->modifiers & MODIFIER_IN ? read_inputs(point, parameter, parameter->type, 1) : NULL;
}

static void bind_parameters(entry *point, const ast_exprs *arguments) {
    hlsl_lowering *lowering = point->lowering;
    const ast_variables *parameters = &point->function->parameters;
    const hlsl_place **sources = ARENA_ARRAY(lowering->memory, const hlsl_place *, parameters->count);
    for (size_t i = 0, taken = 0; i < parameters->count; i++) {
        ast_variable *parameter = parameters->items[i];
        parameter->reached_stamp = lowering->stamp;
        if (!hlsl_is_uniform_parameter(parameter))
            sources[i] = read_parameter(point, parameter);
        else if (parameter->modifiers & MODIFIER_OUT)
            hlsl_error(lowering->context, parameter->at, "'%s' cannot be an output", parameter->name->text);
        else if (arguments)
            sources[i] = hlsl_lower_snapshot(lowering, arguments->items[taken++]);
        else
            sources[i] = hlsl_place_of_uniform(lowering, parameter);
    }
    for (size_t i = 0; i < parameters->count; i++)
        hlsl_bind_variable(lowering, parameters->items[i], sources[i]);
}

static void write_variable(entry *point, const ast_variable *variable, const ir_value *values) {
    if (point->lowering->profile.stage == SCRIM_STAGE_GEOMETRY)
        hlsl_error(point->lowering->context, variable->at, "a geometry shader's only outputs are its streams");
    write_outputs(point, variable->type, declare_variable(point, variable, variable->type, true), values);
}

static void settle_position(entry *point) {
    scrim_signature_element *position = NULL, *named = NULL;
    for (size_t i = 0; i < point->interface.outputs.count; i++) {
        scrim_signature_element *element = &point->interface.outputs.items[i];
        if (element->system_value == SCRIM_SV_POSITION)
            position = element;
        else if (strcmp(element->semantic, "POSITION") == 0 && element->semantic_index == 0)
            named = element;
    }
    if (position ? position->components != 4 : is_direct3d9(point))
        hlsl_error(point->lowering->context, point->function->at, "'%s' must write all four components of the position",
                   point->function->name->text);
    if (!position && point->lowering->profile.stage == SCRIM_STAGE_VERTEX && named && named->components == 4 &&
        named->type == SCRIM_SCALAR_FLOAT)
        named->system_value = SCRIM_SV_POSITION;
}

hlsl_interface hlsl_lower_entry(hlsl_lowering *lowering, ast_function *function, const ast_exprs *arguments) {
    entry *point = ARENA_NEW(lowering->memory, entry);
    point->lowering = lowering;
    point->function = function;
    point->interface.input_places = point->input_places;
    hlsl_lower_statics(lowering, function, arguments ? arguments->items : NULL, arguments ? arguments->count : 0);
    bind_parameters(point, arguments);
    const ir_value *result = hlsl_lower_body(lowering, function, function->at);
    if (function->result->form != FORM_VOID) {
        const ast_variable returned = {function->name, function->result, function->at, .modifiers = function->modifiers,
                                       .semantic = function->semantic};
        write_variable(point, &returned, result);
    }
    for (size_t i = 0; i < function->parameters.count; i++)
        if (hlsl_is_output(function->parameters.items[i]))
            write_variable(point, function->parameters.items[i],
                           hlsl_load(lowering, function->parameters.items[i]->place));
    if (lowering->profile.stage == SCRIM_STAGE_GEOMETRY)
        finish_geometry(point);
    if (lowering->profile.stage != SCRIM_STAGE_PIXEL)
        settle_position(point);
    return point->interface;
}
