/* The methods of textures, buffers and streams, and Direct3D 9's sampling functions. */
#include "hlsl/lower/builtins.h"

static scrim_resource_kind kind_read(const hlsl_method *method, const hlsl_type *receiver) {
    return method && (method->receivers & ON_SAMPLER) ? (scrim_resource_kind)__builtin_ctz(method->receivers)
                                                      : receiver->object->dimension;
}

static uint32_t coordinates_of(scrim_resource_kind kind) {
    if (kind == SCRIM_RESOURCE_TEXTURE_3D || kind == SCRIM_RESOURCE_TEXTURE_CUBE)
        return 3;
    return kind == SCRIM_RESOURCE_TEXTURE_2D || kind == SCRIM_RESOURCE_TEXTURE_2D_MS ? 2 : 1;
}

uint32_t hlsl_coordinate_count(const hlsl_method *method, const hlsl_type *receiver) {
    return coordinates_of(kind_read(method, receiver));
}

uint32_t hlsl_dimension_count(const hlsl_type *receiver) {
    const scrim_resource_kind kind = receiver->object->dimension;
    const uint32_t extents = kind == SCRIM_RESOURCE_TEXTURE_CUBE ? 2 : coordinates_of(kind);
    return extents + hlsl_has_trait(receiver, TRAIT_LAYERS) +
           (kind == SCRIM_RESOURCE_TEXTURE_2D_MS || hlsl_has_trait(receiver, TRAIT_ELEMENT));
}

/* ---- Sampling and loading ---- */

static void check_offset(hlsl_lowering *lowering, const hlsl_request *request, const ast_expr *argument,
                         ir_value value) {
    uint32_t bits;
    if (request->op != IR_GATHER && ir_is_constant(&lowering->code, value, &bits) && bits + 8 > 15)
        hlsl_error(lowering->context, argument->at, "a texel offset must be from -8 to 7");
}

static void take_argument(hlsl_lowering *lowering, hlsl_request *request, char role, const ast_expr *argument) {
    if (role == 'S' || role == 'C') {
        request->sampler = hlsl_lower_handle(lowering, argument);
        return;
    }
    const ir_value *values = hlsl_lower_expr(lowering, argument);
    const uint32_t count = coordinates_of(request->kind);
    ir_value *operands = request->operands;
    for (uint32_t i = 0; i < count; i++) {
        if (strchr("cdpPL", role))
            operands[IR_TEXTURE_U + i] = values[i];
        else if (role == 'Q')
            operands[IR_TEXTURE_U + i] = ir_op2(lowering->ir, IR_FDIV, values[i], values[3]);
        else if (role == 'x' || role == 'y')
            operands[(role == 'x' ? IR_TEXTURE_DDX : IR_TEXTURE_DDY) + i] = values[i];
        else if (role == 'o')
            check_offset(lowering, request, argument, operands[IR_TEXTURE_OFFSET + i] = values[i]);
    }
    const ir_value last = values[hlsl_components(argument->type) - 1];
    if (strchr("cpP", role) && hlsl_has_trait(request->resource.type, TRAIT_LAYERS))
        operands[IR_TEXTURE_LAYER] = values[count];
    if (strchr("lnPL", role))
        operands[IR_TEXTURE_LOD] = last;
    else if (role == 'r' || role == 'm')
        operands[role == 'r' ? IR_TEXTURE_COMPARE : IR_TEXTURE_MIN_LOD] = last;
}

/* Direct3D 9 has no one-dimensional textures, so tex1D() reads a row of a two-dimensional one. */
static void widen_to_2d(hlsl_lowering *lowering, hlsl_request *request) {
    ir_value *operands = request->operands;
    request->kind = SCRIM_RESOURCE_TEXTURE_2D;
    operands[IR_TEXTURE_V] =
        hlsl_is_direct3d9(lowering->profile) ? operands[IR_TEXTURE_U] : ir_float(lowering->ir, 0.5f);
    if (request->op == IR_SAMPLE_GRAD)
        operands[IR_TEXTURE_DDX + 1] = operands[IR_TEXTURE_DDY + 1] = ir_float(lowering->ir, 0);
}

static hlsl_request *begin_request(hlsl_lowering *lowering, const ast_expr *expr) {
    const hlsl_handle resource = hlsl_lower_handle(lowering, expr->operands[0]);
    hlsl_request *request = ARENA_NEW(lowering->memory, hlsl_request);
    *request = hlsl_new_request(expr->method->op, resource, expr->at);
    request->kind = kind_read(expr->method, resource.type);
    if (hlsl_is_direct3d9(lowering->profile) && (request->op == IR_FETCH || request->op == IR_QUERY_SIZE))
        hlsl_error(lowering->context, expr->at, "this way of reading a resource needs shader model 4");
    const bool has_levels = request->kind < SCRIM_RESOURCE_TYPED_BUFFER;
    if (request->op == IR_GATHER)
        request->operands[IR_TEXTURE_LOD] = ir_uint(lowering->ir, expr->method->detail);
    else if (request->op == IR_SAMPLE_LEVEL || request->op == IR_QUERY_SIZE || (request->op == IR_FETCH && has_levels))
        request->operands[IR_TEXTURE_LOD] = ir_uint(lowering->ir, 0);
    return request;
}

static void read_texel(hlsl_lowering *lowering, const ast_expr *expr, ir_value *result) {
    const hlsl_method *method = expr->method;
    hlsl_request *request = begin_request(lowering, expr);
    for (uint32_t i = 1; i < expr->operand_count; i++)
        take_argument(lowering, request, method->parameters[i - 1], expr->operands[i]);
    if (method->receivers == (ON_SAMPLER | ON_1D))
        widen_to_2d(lowering, request);
    ir_value texel[4];
    hlsl_read_resource(lowering, request, texel);
    const uint32_t first = method->op == IR_QUERY_LOD ? method->detail : 0;
    for (uint32_t i = 0; i < hlsl_components(expr->type); i++)
        result[i] = expr->type->scalar == SCRIM_SCALAR_BOOL
                        ? hlsl_convert(lowering->ir, texel[i], SCRIM_SCALAR_UINT, SCRIM_SCALAR_BOOL)
                        : texel[first + i];
}

/* With four offsets, each result comes from a gather of its own. */
static void gather_scattered(hlsl_lowering *lowering, const ast_expr *expr, ir_value *result) {
    hlsl_request *request = begin_request(lowering, expr);
    const uint32_t first_offset = expr->operand_count - 4;
    for (uint32_t i = 1; i < expr->operand_count; i++) {
        take_argument(lowering, request, expr->method->parameters[i - 1], expr->operands[i]);
        if (i >= first_offset) {
            ir_value texels[4];
            hlsl_read_resource(lowering, request, texels);
            result[i - first_offset] = texels[i - first_offset];
        }
    }
}

static void read_bytes(hlsl_lowering *lowering, const ast_expr *expr, ir_value *result) {
    hlsl_request *request = begin_request(lowering, expr);
    const ir_value address = hlsl_lower_expr(lowering, expr->operands[1])[0];
    request->operands[IR_TEXTURE_U] = ir_op2(lowering->ir, IR_USHR, address, ir_uint(lowering->ir, 2));
    hlsl_read_resource(lowering, request, result);
}

/* ---- Sizes ---- */

/* Lists the sizes in the order of GetDimensions()' outputs. */
static void list_sizes(hlsl_lowering *lowering, const hlsl_type *receiver, const ir_value query[4], ir_value sizes[4]) {
    ir_builder *ir = lowering->ir;
    const scrim_resource_kind kind = receiver->object->dimension;
    uint32_t count = 0;
    if (hlsl_has_trait(receiver, TRAIT_ELEMENT)) {
        const uint32_t stride = MAX(receiver->element->size[LAYOUT_STRUCTURED], 1);
        sizes[0] = ir_op2(ir, IR_UDIV, query[0], ir_uint(ir, stride));
        sizes[1] = ir_uint(ir, stride * 4);
        return;
    }
    sizes[count++] = kind == SCRIM_RESOURCE_RAW_BUFFER ? ir_op2(ir, IR_SHL, query[0], ir_uint(ir, 2)) : query[0];
    if (coordinates_of(kind) > 1)
        sizes[count++] = query[1];
    if (kind == SCRIM_RESOURCE_TEXTURE_3D || hlsl_has_trait(receiver, TRAIT_LAYERS))
        sizes[count++] = query[2];
    sizes[count] = query[3];
}

static void get_dimensions(hlsl_lowering *lowering, const ast_expr *expr, ir_value *sizes) {
    const hlsl_type *receiver = expr->operands[0]->type,
                    *uint = hlsl_vector_type(&lowering->module->types, BASE_UINT, 1);
    hlsl_request *request = begin_request(lowering, expr);
    const uint32_t first = expr->operand_count - 1 > hlsl_dimension_count(receiver) ? 2 : 1;
    if (first == 2)
        take_argument(lowering, request, 'n', expr->operands[1]);
    ir_value query[4];
    hlsl_read_resource(lowering, request, query);
    list_sizes(lowering, receiver, query, sizes);
    for (uint32_t i = first; i < expr->operand_count; i++)
        hlsl_store_result(lowering, expr->operands[i], hlsl_lower_place(lowering, expr->operands[i], true), uint,
                          &sizes[i - first]);
}

static void get_length(hlsl_lowering *lowering, const ast_expr *expr, ir_value *result) {
    ir_value query[4];
    hlsl_read_resource(lowering, begin_request(lowering, expr), query);
    list_sizes(lowering, expr->operands[0]->type, query, result);
}

static void get_sample_position(hlsl_lowering *lowering, const ast_expr *expr, ir_value *result) {
    ir_value query[4];
    hlsl_read_resource(lowering, begin_request(lowering, expr), query);
    hlsl_sample_position(lowering, query[3], hlsl_lower_expr(lowering, expr->operands[1])[0], result);
}

/* ---- Streams ---- */

/* NOLINTNEXTLINE(readability-non-const-parameter): it has the type of the other methods */
static void write_stream(hlsl_lowering *lowering, const ast_expr *expr, ir_value *result) {
    (void)result;
    uint32_t number;
    if (!ir_is_constant(&lowering->code, hlsl_lower_expr(lowering, expr->operands[0])[0], &number) ||
        number >= lowering->streams.count ||
        !hlsl_same_type(lowering->streams.items[number].type, expr->operands[0]->type))
        hlsl_error(lowering->context, expr->at, "the stream must be a parameter of a geometry shader");
    hlsl_stream *stream = &lowering->streams.items[number];
    stream->used_at = expr->at;
    if (expr->method->op == IR_EMIT) {
        const ir_value *vertex = hlsl_lower_expr(lowering, expr->operands[1]);
        for (uint32_t i = 0; i < hlsl_components(stream->type->element); i++)
            ir_emit(lowering->ir, IR_OUTPUT, &vertex[i], stream->slots[i], 0);
    }
    ir_op0(lowering->ir, expr->method->op, number);
}

enum { ON_FLAT = ON_1D | ON_2D | ON_3D, ON_SAMPLED = ON_FLAT | ON_CUBE };

/* clang-format off */

#define GATHERS(suffix, channel) \
    {"Gather" suffix, ON_2D | ON_CUBE, "Sco", 2, 'g', read_texel, IR_GATHER, channel}, \
    {"Gather" suffix, ON_2D, "Scoooo", 6, 'g', gather_scattered, IR_GATHER, channel}, \
    {"GatherCmp" suffix, ON_2D | ON_CUBE, "Ccro", 3, '4', read_texel, IR_GATHER, channel}, \
    {"GatherCmp" suffix, ON_2D, "Ccroooo", 7, '4', gather_scattered, IR_GATHER, channel}

#define SAMPLING_FUNCTIONS(name, dimension) \
    {name, ON_SAMPLER | (dimension), "c", 1, '4', read_texel, IR_SAMPLE}, \
    {name, ON_SAMPLER | (dimension), "cxy", 3, '4', read_texel, IR_SAMPLE_GRAD}, \
    {name "grad", ON_SAMPLER | (dimension), "cxy", 3, '4', read_texel, IR_SAMPLE_GRAD}, \
    {name "bias", ON_SAMPLER | (dimension), "L", 1, '4', read_texel, IR_SAMPLE}, \
    {name "lod", ON_SAMPLER | (dimension), "L", 1, '4', read_texel, IR_SAMPLE_LEVEL}, \
    {name "proj", ON_SAMPLER | (dimension), "Q", 1, '4', read_texel, IR_SAMPLE}

const hlsl_method HLSL_METHODS[] = {
    {"Sample", ON_FLAT, "Scom", 2, 'e', read_texel, IR_SAMPLE},
    {"Sample", ON_CUBE, "Scm", 2, 'e', read_texel, IR_SAMPLE},
    {"SampleBias", ON_FLAT, "Sclom", 3, 'e', read_texel, IR_SAMPLE},
    {"SampleBias", ON_CUBE, "Sclm", 3, 'e', read_texel, IR_SAMPLE},
    {"SampleLevel", ON_FLAT, "Sclo", 3, 'e', read_texel, IR_SAMPLE_LEVEL},
    {"SampleLevel", ON_CUBE, "Scl", 3, 'e', read_texel, IR_SAMPLE_LEVEL},
    {"SampleGrad", ON_FLAT, "Scxyom", 4, 'e', read_texel, IR_SAMPLE_GRAD},
    {"SampleGrad", ON_CUBE, "Scxym", 4, 'e', read_texel, IR_SAMPLE_GRAD},
    {"SampleCmp", ON_1D | ON_2D, "Ccrom", 3, 'f', read_texel, IR_SAMPLE},
    {"SampleCmp", ON_CUBE, "Ccrm", 3, 'f', read_texel, IR_SAMPLE},
    {"SampleCmpLevelZero", ON_1D | ON_2D, "Ccro", 3, 'f', read_texel, IR_SAMPLE_LEVEL},
    {"SampleCmpLevelZero", ON_CUBE, "Ccr", 3, 'f', read_texel, IR_SAMPLE_LEVEL},
    {"CalculateLevelOfDetail", ON_SAMPLED, "Sd", 2, 'f', read_texel, IR_QUERY_LOD, 0},
    {"CalculateLevelOfDetailUnclamped", ON_SAMPLED, "Sd", 2, 'f', read_texel, IR_QUERY_LOD, 1},
    GATHERS("", 0),
    GATHERS("Red", 0),
    GATHERS("Green", 1),
    GATHERS("Blue", 2),
    GATHERS("Alpha", 3),
    {"Load", ON_FLAT, "Po", 1, 'e', read_texel, IR_FETCH},
    {"Load", ON_MS, "pno", 2, 'e', read_texel, IR_FETCH},
    {"Load", ON_BUFFER, "p", 1, 'e', read_texel, IR_FETCH},
    {"Load", ON_BYTES, "a", 1, 'u', read_bytes, IR_FETCH, 1},
    {"Load2", ON_BYTES, "a", 1, 'u', read_bytes, IR_FETCH, 2},
    {"Load3", ON_BYTES, "a", 1, 'u', read_bytes, IR_FETCH, 3},
    {"Load4", ON_BYTES, "a", 1, 'u', read_bytes, IR_FETCH, 4},
    {"[]", ON_FLAT | ON_MS | ON_BUFFER, "p", 1, 'e', read_texel, IR_FETCH},
    {"mips", ON_FLAT, "np", 2, 'e', read_texel, IR_FETCH},
    {"sample", ON_MS, "np", 2, 'e', read_texel, IR_FETCH},
    {"GetDimensions", ON_SAMPLED | ON_MS | ON_BUFFER | ON_BYTES | ON_STRUCTURED, "*", 1, '-', get_dimensions, IR_QUERY_SIZE},
    {"Length", ON_FLAT | ON_MS | ON_BUFFER | ON_BYTES | ON_STRUCTURED, "", 0, 'n', get_length, IR_QUERY_SIZE},
    {"GetSamplePosition", ON_MS, "n", 1, '2', get_sample_position, IR_QUERY_SIZE},
    {"Append", ON_STREAM, "e", 1, '-', write_stream, IR_EMIT},
    {"RestartStrip", ON_STREAM, "", 0, '-', write_stream, IR_CUT},
    SAMPLING_FUNCTIONS("tex1D", ON_1D),
    SAMPLING_FUNCTIONS("tex2D", ON_2D),
    SAMPLING_FUNCTIONS("tex3D", ON_3D),
    SAMPLING_FUNCTIONS("texCUBE", ON_CUBE),
    {NULL},
};

/* clang-format on */

const ir_value *hlsl_lower_method(hlsl_lowering *lowering, const ast_expr *expr) {
    ir_value *result = hlsl_new_values(lowering, 4);
    expr->method->lower(lowering, expr, result);
    return result;
}
