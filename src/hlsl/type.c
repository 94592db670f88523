#include "hlsl/type.h"

#include "hlsl/bounds.h"

const hlsl_base_info HLSL_BASES[BASE_COUNT] = {
    [BASE_BOOL] = {"bool", SCRIM_SCALAR_BOOL, 3},
    [BASE_MIN12INT] = {"min12int", SCRIM_SCALAR_INT, 0},
    [BASE_MIN16INT] = {"min16int", SCRIM_SCALAR_INT, 1},
    [BASE_MIN16UINT] = {"min16uint", SCRIM_SCALAR_UINT, 1},
    [BASE_INT] = {"int", SCRIM_SCALAR_INT, 3},
    [BASE_UINT] = {"uint", SCRIM_SCALAR_UINT, 3},
    [BASE_MIN10FLOAT] = {"min10float", SCRIM_SCALAR_FLOAT, 0},
    [BASE_MIN16FLOAT] = {"min16float", SCRIM_SCALAR_FLOAT, 1},
    [BASE_HALF] = {"half", SCRIM_SCALAR_FLOAT, 2},
    [BASE_FLOAT] = {"float", SCRIM_SCALAR_FLOAT, 3},
    [BASE_DOUBLE] = {"double", SCRIM_SCALAR_FLOAT, 4},
};

#define SAMPLER(name, dimension) \
    { name, HLSL_OBJECT_SAMPLER, TRAIT_DIMENSION | TRAIT_ANY_CASE, SCRIM_RESOURCE_##dimension }
#define READABLE(name, traits, dimension) \
    { name, HLSL_OBJECT_TEXTURE, TRAIT_DIMENSION | (traits), SCRIM_RESOURCE_##dimension }
#define WRITABLE(name, traits, dimension) \
    { name, HLSL_OBJECT_OTHER, TRAIT_DIMENSION | TRAIT_WRITABLE | (traits), SCRIM_RESOURCE_##dimension }
#define STREAM(name, shape) \
    { name, HLSL_OBJECT_OTHER, TRAIT_STREAM | TRAIT_ELEMENT, .primitive = SCRIM_PRIMITIVE_##shape }

const hlsl_object_type HLSL_OBJECT_TYPES[] = {
    [OBJECT_STRING] = {"string", HLSL_OBJECT_STRING, TRAIT_ANY_CASE},
    [OBJECT_ANY_SAMPLER] = {"sampler_state", HLSL_OBJECT_SAMPLER},
    [OBJECT_BYTES] = READABLE("ByteAddressBuffer", 0, RAW_BUFFER),
    [OBJECT_ANY_SHADER] = {"compiled shader", HLSL_OBJECT_SHADER},
    [OBJECT_INTERFACE] = {"interface type", HLSL_OBJECT_OTHER, TRAIT_INTERFACE},
    {"String", HLSL_OBJECT_STRING},
    {"sampler", HLSL_OBJECT_SAMPLER, TRAIT_ANY_CASE},
    {"SamplerState", HLSL_OBJECT_SAMPLER},
    {"SamplerComparisonState", HLSL_OBJECT_SAMPLER, TRAIT_COMPARISON},
    SAMPLER("sampler1D", TEXTURE_1D),
    SAMPLER("sampler2D", TEXTURE_2D),
    SAMPLER("sampler3D", TEXTURE_3D),
    SAMPLER("samplerCUBE", TEXTURE_CUBE),
    {"texture", HLSL_OBJECT_TEXTURE, TRAIT_ANY_CASE},
    READABLE("Texture1D", TRAIT_FORMAT | TRAIT_ANY_CASE, TEXTURE_1D),
    READABLE("Texture2D", TRAIT_FORMAT | TRAIT_ANY_CASE, TEXTURE_2D),
    READABLE("Texture3D", TRAIT_FORMAT | TRAIT_ANY_CASE, TEXTURE_3D),
    READABLE("TextureCube", TRAIT_FORMAT | TRAIT_ANY_CASE, TEXTURE_CUBE),
    READABLE("Texture2DMS", TRAIT_FORMAT, TEXTURE_2D_MS),
    READABLE("Texture1DArray", TRAIT_FORMAT | TRAIT_LAYERS, TEXTURE_1D),
    READABLE("Texture2DArray", TRAIT_FORMAT | TRAIT_LAYERS, TEXTURE_2D),
    READABLE("TextureCubeArray", TRAIT_FORMAT | TRAIT_LAYERS, TEXTURE_CUBE),
    READABLE("Texture2DMSArray", TRAIT_FORMAT | TRAIT_LAYERS, TEXTURE_2D_MS),
    READABLE("Buffer", TRAIT_FORMAT, TYPED_BUFFER),
    READABLE("StructuredBuffer", TRAIT_ELEMENT, RAW_BUFFER),
    WRITABLE("RWTexture1D", TRAIT_FORMAT, TEXTURE_1D),
    WRITABLE("RWTexture2D", TRAIT_FORMAT, TEXTURE_2D),
    WRITABLE("RWTexture3D", TRAIT_FORMAT, TEXTURE_3D),
    WRITABLE("RWTexture1DArray", TRAIT_FORMAT | TRAIT_LAYERS, TEXTURE_1D),
    WRITABLE("RWTexture2DArray", TRAIT_FORMAT | TRAIT_LAYERS, TEXTURE_2D),
    WRITABLE("RWBuffer", TRAIT_FORMAT, TYPED_BUFFER),
    WRITABLE("RWByteAddressBuffer", 0, RAW_BUFFER),
    WRITABLE("RWStructuredBuffer", TRAIT_ELEMENT, RAW_BUFFER),
    WRITABLE("AppendStructuredBuffer", TRAIT_ELEMENT, RAW_BUFFER),
    WRITABLE("ConsumeStructuredBuffer", TRAIT_ELEMENT, RAW_BUFFER),
    STREAM("PointStream", POINT),
    STREAM("LineStream", LINE),
    STREAM("TriangleStream", TRIANGLE),
    {"BlendState", HLSL_OBJECT_BLEND_STATE},
    {"DepthStencilState", HLSL_OBJECT_DEPTH_STENCIL_STATE},
    {"RasterizerState", HLSL_OBJECT_RASTERIZER_STATE},
    {"VertexShader", HLSL_OBJECT_SHADER, TRAIT_ANY_CASE},
    {"PixelShader", HLSL_OBJECT_SHADER, TRAIT_ANY_CASE},
    {"vertexshader", HLSL_OBJECT_SHADER},
    {"pixelshader", HLSL_OBJECT_SHADER},
    {"GeometryShader", HLSL_OBJECT_SHADER},
    {"HullShader", HLSL_OBJECT_SHADER},
    {"DomainShader", HLSL_OBJECT_SHADER},
    {"ComputeShader", HLSL_OBJECT_SHADER},
    {"RenderTargetView", HLSL_OBJECT_OTHER},
    {"DepthStencilView", HLSL_OBJECT_OTHER},
    {NULL},
};

const hlsl_type HLSL_VOID = {.form = FORM_VOID, .name = "void"};

/* ---- Layout ---- */

static bool has_registers(hlsl_layout layout) { return layout == LAYOUT_PACKED || layout == LAYOUT_REGISTERS; }

uint32_t hlsl_align(const hlsl_type *type, hlsl_layout layout, uint32_t offset) {
    if (!has_registers(layout) || type->form == FORM_OBJECT)
        return offset;
    if (layout == LAYOUT_PACKED && hlsl_is_numeric(type)) {
        const uint32_t scalar_size = type->size[LAYOUT_STRUCTURED] / hlsl_components(type);
        offset = round_up(offset, scalar_size);
        if (offset % 4 + type->size[layout] <= 4)
            return offset;
    }
    return round_up(offset, 4);
}

uint32_t hlsl_stride(const hlsl_type *element, hlsl_layout layout) {
    return has_registers(layout) ? round_up(element->size[layout], 4) : element->size[layout];
}

uint32_t hlsl_component_offset(const hlsl_type *numeric, hlsl_layout layout, uint32_t component) {
    if (layout == LAYOUT_COMPONENTS || numeric->form != FORM_MATRIX)
        return component;
    const uint32_t row = component / numeric->columns, column = component % numeric->columns;
    if (hlsl_is_by_columns(numeric))
        return column * (has_registers(layout) ? 4 : numeric->rows) + row;
    return row * (has_registers(layout) ? 4 : numeric->columns) + column;
}

static void measure_numeric(const hlsl_types *types, hlsl_type *type) {
    const uint32_t words = type->base == BASE_DOUBLE && types->wide_doubles ? 2 : 1;
    const uint32_t registers = hlsl_is_by_columns(type) ? type->columns : type->rows;
    const uint32_t width = (hlsl_is_by_columns(type) ? type->rows : type->columns) * words;
    type->size[LAYOUT_COMPONENTS] = type->rows * type->columns;
    type->size[LAYOUT_STRUCTURED] = registers * width;
    type->size[LAYOUT_PACKED] = type->size[LAYOUT_REGISTERS] = (registers - 1) * round_up(width, 4) + width;
}

/* ---- Making types ---- */

static const hlsl_type *find_numeric(hlsl_types *types, hlsl_base base, hlsl_form form, uint32_t rows, uint32_t columns,
                                     hlsl_majority majority) {
    const hlsl_type **slot = &types->numeric[base][form + majority][rows - 1][columns - 1];
    if (!*slot) {
        hlsl_type *type = ARENA_NEW(&types->context->memory, hlsl_type);
        type->form = form;
        type->base = base;
        type->scalar = HLSL_BASES[base].scalar;
        type->rows = rows;
        type->columns = columns;
        type->majority = majority;
        measure_numeric(types, type);
        *slot = type;
    }
    return *slot;
}

const hlsl_type *hlsl_numeric_type(hlsl_types *types, hlsl_base base, hlsl_form form, uint32_t rows, uint32_t columns) {
    return find_numeric(types, base, form, rows, columns, MAJORITY_UNSET);
}

const hlsl_type *hlsl_with_majority(hlsl_types *types, const hlsl_type *matrix, hlsl_majority majority) {
    return find_numeric(types, matrix->base, FORM_MATRIX, matrix->rows, matrix->columns, majority);
}

static void enclose(hlsl_types *types, hlsl_type *outer, const hlsl_type *inner, uint64_t count, hlsl_location at) {
    if (inner->form == FORM_VOID || inner->is_incomplete)
        hlsl_error(types->context, at, "'%s' has no size here", inner->name);
    if (hlsl_components(outer) + hlsl_components(inner) * count > HLSL_MAX_COMPONENTS)
        hlsl_fail(types->context, SCRIM_ERROR_LIMIT, at, "a type has more than %d components", HLSL_MAX_COMPONENTS);
    if (inner->depth >= HLSL_MAX_TYPE_DEPTH)
        hlsl_fail(types->context, SCRIM_ERROR_LIMIT, at, "types nest more than %d deep", HLSL_MAX_TYPE_DEPTH);
    outer->depth = MAX(outer->depth, inner->depth + 1);
    outer->has_array |= inner->has_array;
    outer->has_stream |= inner->has_stream;
}

hlsl_type *hlsl_array_type(hlsl_types *types, const hlsl_type *element, uint32_t length, hlsl_location at) {
    if (length < 1 || length > HLSL_MAX_ARRAY_LENGTH)
        hlsl_error(types->context, at, "an array's length must be from 1 to %d", HLSL_MAX_ARRAY_LENGTH);
    hlsl_type *type = ARENA_NEW(&types->context->memory, hlsl_type);
    *type = (hlsl_type){.form = FORM_ARRAY, .element = element, .length = length, .has_array = true};
    enclose(types, type, element, length, at);
    for (hlsl_layout layout = 0; layout < LAYOUT_COUNT; layout++)
        type->size[layout] = (length - 1) * hlsl_stride(element, layout) + element->size[layout];
    return type;
}

hlsl_type *hlsl_new_object_type(hlsl_types *types, const hlsl_object_type *object, const hlsl_type *element) {
    hlsl_type *type = ARENA_NEW(&types->context->memory, hlsl_type);
    *type = (hlsl_type){.form = FORM_OBJECT, .object = object, .name = object->name, .element = element};
    type->size[LAYOUT_COMPONENTS] = type->size[LAYOUT_OBJECTS] = 1;
    type->has_stream = object->traits & TRAIT_STREAM;
    return type;
}

void hlsl_add_field(hlsl_types *types, hlsl_type *structure, hlsl_field field) {
    if (structure->fields.count == HLSL_MAX_LIST_LENGTH)
        hlsl_fail(types->context, SCRIM_ERROR_LIMIT, field.at, "a struct has more than %d members",
                  HLSL_MAX_LIST_LENGTH);
    enclose(types, structure, field.type, 1, field.at);
    for (hlsl_layout layout = 0; layout < LAYOUT_COUNT; layout++) {
        field.offset[layout] = hlsl_align(field.type, layout, structure->size[layout]);
        structure->size[layout] = field.offset[layout] + field.type->size[layout];
    }
    ARENA_PUSH(&types->context->memory, structure->fields, field);
}

/* ---- Questions ---- */

const hlsl_type *hlsl_innermost(const hlsl_type *type) {
    while (type->form == FORM_ARRAY)
        type = type->element;
    return type;
}

static void list_leaves(const hlsl_type *type, const hlsl_type **leaves) {
    if (!hlsl_components(type))
        return;
    if (type->form == FORM_ARRAY) {
        for (uint32_t i = 0; i < type->length; i++)
            list_leaves(type->element, leaves + i * hlsl_components(type->element));
    } else if (type->form == FORM_STRUCT) {
        for (size_t i = 0; i < type->fields.count; i++)
            list_leaves(type->fields.items[i].type, leaves + type->fields.items[i].offset[LAYOUT_COMPONENTS]);
    } else {
        for (uint32_t i = 0; i < hlsl_components(type); i++)
            leaves[i] = type;
    }
}

const hlsl_type *const *hlsl_leaves(hlsl_types *types, const hlsl_type *type) {
    types->work += hlsl_components(type);
    if (types->work > HLSL_MAX_CONVERTED)
        hlsl_fail(types->context, SCRIM_ERROR_LIMIT, 0, "the code converts more than %d components",
                  HLSL_MAX_CONVERTED);
    if (!type->leaves && hlsl_components(type)) {
        const hlsl_type **leaves = ARENA_ARRAY(&types->context->memory, const hlsl_type *, hlsl_components(type));
        list_leaves(type, leaves);
        ((hlsl_type *)type)->leaves = leaves;
    }
    return type->leaves;
}

const char *hlsl_type_name(hlsl_types *types, const hlsl_type *type) {
    arena *memory = &types->context->memory;
    const char *base = HLSL_BASES[type->base].name;
    switch (type->form) {
    case FORM_SCALAR: return base;
    case FORM_VECTOR: return arena_print(memory, "%s%u", base, type->columns);
    case FORM_MATRIX: return arena_print(memory, "%s%ux%u", base, type->rows, type->columns);
    case FORM_ARRAY: {
        const char *name = hlsl_type_name(types, hlsl_innermost(type));
        for (; type->form == FORM_ARRAY; type = type->element)
            name = arena_print(memory, "%s[%u]", name, type->length);
        return name;
    }
    default:
        return type->element ? arena_print(memory, "%s<%s>", type->name, hlsl_type_name(types, type->element))
                             : type->name;
    }
}

/* ---- Conversion ---- */

bool hlsl_same_type(const hlsl_type *a, const hlsl_type *b) {
    if (a == b || a->form != b->form)
        return a == b;
    if (hlsl_is_numeric(a))
        return a->base == b->base && a->rows == b->rows && a->columns == b->columns;
    if (a->form == FORM_STRUCT || hlsl_has_trait(a, TRAIT_INTERFACE))
        return false;
    return a->object == b->object && a->length == b->length && (!a->element || hlsl_same_type(a->element, b->element));
}

static bool object_converts(const hlsl_type *from, const hlsl_type *to) {
    const hlsl_object_type *a = from->object, *b = to->object;
    if (hlsl_same_type(from, to) || (a == &HLSL_OBJECT_TYPES[OBJECT_ANY_SAMPLER] && b->kind == HLSL_OBJECT_SAMPLER))
        return true;
    if (a->kind != b->kind || a->kind == HLSL_OBJECT_OTHER || ((a->traits ^ b->traits) & TRAIT_COMPARISON))
        return false;
    if (!(a->traits & b->traits & TRAIT_DIMENSION))
        return true;
    return a == b && from->element && hlsl_is_numeric(from->element) && hlsl_is_numeric(to->element) &&
           from->element->scalar == to->element->scalar &&
           hlsl_components(from->element) == hlsl_components(to->element);
}

bool hlsl_leaf_converts(const hlsl_type *from, const hlsl_type *to) {
    if (from->form == FORM_OBJECT && to->form == FORM_OBJECT)
        return object_converts(from, to);
    return hlsl_is_numeric(from) && hlsl_is_numeric(to);
}

static bool is_line(const hlsl_type *matrix) { return matrix->rows == 1 || matrix->columns == 1; }

/* Between types of which at most one is a matrix. Only a matrix of one row can come from a longer list. */
static bool list_fits(const hlsl_type *from, const hlsl_type *to) {
    if (hlsl_components(from) <= hlsl_components(to))
        return hlsl_components(from) == hlsl_components(to);
    return (from->form != FORM_MATRIX || is_line(from)) && (to->form != FORM_MATRIX || to->rows == 1);
}

static bool numeric_converts(const hlsl_type *from, const hlsl_type *to) {
    if (hlsl_is_single(from) || hlsl_is_single(to))
        return true;
    if (from->form == FORM_MATRIX && to->form == FORM_MATRIX)
        return from->rows >= to->rows && from->columns >= to->columns;
    return list_fits(from, to);
}

static bool leaves_convert(hlsl_types *types, const hlsl_type *from, const hlsl_type *to, bool exactly) {
    const hlsl_type *const *sources = hlsl_leaves(types, from), *const *targets = hlsl_leaves(types, to);
    for (uint32_t i = 0; i < hlsl_components(to); i++)
        if (!hlsl_leaf_converts(sources[i], targets[i]) || (exactly && sources[i]->scalar != targets[i]->scalar))
            return false;
    return true;
}

bool hlsl_derives_from(const hlsl_type *type, const hlsl_type *ancestor) {
    while (type && type != ancestor)
        type = type->parent;
    return type != NULL;
}

bool hlsl_converts(hlsl_types *types, const hlsl_type *from, const hlsl_type *to, bool by_cast) {
    if (hlsl_is_numeric(from) && hlsl_is_numeric(to))
        return numeric_converts(from, to);
    if (hlsl_same_type(from, to) || hlsl_derives_from(from, to))
        return true;
    if (from->form == FORM_VOID || to->form == FORM_VOID)
        return by_cast && to->form == FORM_VOID;
    if (hlsl_has_trait(to, TRAIT_INTERFACE))
        return from->form == FORM_STRUCT;
    if (by_cast && hlsl_is_single(from))
        return !hlsl_object_count(to);
    if (by_cast)
        return list_fits(from, to) && leaves_convert(types, from, to, false);
    return !hlsl_is_numeric(from) && !hlsl_is_numeric(to) && hlsl_components(from) == hlsl_components(to) &&
           leaves_convert(types, from, to, true);
}

uint32_t hlsl_source_component(const hlsl_type *from, const hlsl_type *to, uint32_t component) {
    if (hlsl_components(from) == 1)
        return 0;
    if (from->form == FORM_MATRIX && to->form == FORM_MATRIX)
        return component / to->columns * from->columns + component % to->columns;
    return component;
}

const hlsl_type *hlsl_common_shape(const hlsl_type *a, const hlsl_type *b) {
    if (hlsl_is_single(a) || hlsl_is_single(b))
        return hlsl_is_single(a) && b->form != FORM_SCALAR ? b : a;
    const hlsl_type *smaller = hlsl_components(b) < hlsl_components(a) ? b : a, *larger = smaller == a ? b : a;
    if (a->form == b->form)
        return numeric_converts(larger, smaller) ? smaller : NULL;
    return hlsl_components(a) == hlsl_components(b) || (is_line(a) && is_line(b)) ? smaller : NULL;
}
