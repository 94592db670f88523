/* Sampling, fetches and queries. Robust access and null descriptors give Direct3D's zeros for reads out of range. */
#include "vulkan/spirv/function.h"

/* One resource operation, as it is translated. */
typedef struct access {
    spirv_function *function;
    spirv_module *module;
    ir_value value;
    ir_op op;
    const ir_value *operands;
    const program_resource *resource;
    uint32_t dimensions;
    spirv_id texel_type, image_type, image;
    bool chosen; /* from an array, and not alike throughout the workgroup */
} access;

/* An image instruction's operands. The optional ones follow their mask, in the order of its bits. */
typedef struct image_operands {
    uint32_t words[12];
    uint32_t count, mask_at;
} image_operands;

static void add(image_operands *list, spirv_id operand) { list->words[list->count++] = operand; }

static void add_optional(image_operands *list, SpvImageOperandsMask bit, spirv_id operand) {
    if (!list->mask_at) {
        list->mask_at = list->count;
        add(list, 0);
    }
    list->words[list->mask_at] |= bit;
    add(list, operand);
}

static bool has(const access *a, ir_texture_operand which) { return a->operands[which] != IR_NONE; }

static spirv_id operand(const access *a, ir_texture_operand which, spirv_id type) {
    return spirv_operand(a->function, a->value, which, type);
}

static spirv_id operand_vector(const access *a, ir_texture_operand first, spirv_id type) {
    spirv_id components[3];
    for (uint32_t i = 0; i < a->dimensions; i++)
        components[i] = operand(a, first + i, type);
    return spirv_vector(a->module, type, (spirv_words){components, a->dimensions});
}

static spirv_id component(const access *a, spirv_id type, spirv_id vector, uint32_t index) {
    return spirv_op(a->module, SpvOpCompositeExtract, type, WORDS(vector, index));
}

static spirv_id descriptor(const access *a, descriptor_kind kind, uint32_t slot, spirv_id type) {
    const program_descriptor wanted = {kind, a->function->stage, slot};
    uint32_t binding = 0;
    while (memcmp(&a->function->layout->descriptors.items[binding], &wanted, sizeof wanted) != 0)
        binding++;
    spirv_id *variable = &a->function->descriptors[binding];
    if (!*variable) {
        const bool raw = kind == DESCRIPTOR_RAW_BUFFER;
        *variable = spirv_bound_variable(a->module, raw ? SpvStorageClassStorageBuffer : SpvStorageClassUniformConstant,
                                         type, PROGRAM_SET, binding);
        if (raw)
            spirv_decorate(a->module, *variable, WORDS(SpvDecorationNonWritable));
    }
    return *variable;
}

static spirv_id mark_chosen(const access *a, spirv_id id) {
    if (a->chosen)
        spirv_decorate(a->module, id, WORDS(SpvDecorationNonUniform));
    return id;
}

static void load_image(access *a, uint32_t slot) {
    spirv_module *module = a->module;
    const scrim_resource_kind kind = a->resource->kind;
    const SpvDim shape = kind == SCRIM_RESOURCE_TEXTURE_3D     ? SpvDim3D
                         : kind == SCRIM_RESOURCE_TEXTURE_CUBE ? SpvDimCube
                         : kind == SCRIM_RESOURCE_TYPED_BUFFER ? SpvDimBuffer
                                                               : SpvDim2D;
    if (shape == SpvDimBuffer)
        spirv_capability(module, SpvCapabilitySampledBuffer);
    if (shape == SpvDimCube && a->resource->is_array)
        spirv_capability(module, SpvCapabilitySampledCubeArray);
    a->dimensions = shape == SpvDimBuffer ? 1 : shape == SpvDim2D ? 2 : 3;
    a->texel_type = a->resource->type == SCRIM_SCALAR_FLOAT ? module->float_type
                    : a->resource->type == SCRIM_SCALAR_INT ? module->int_type
                                                            : module->uint_type;
    a->image_type = spirv_type(module, SpvOpTypeImage,
                               WORDS(a->texel_type, shape, 0, a->resource->is_array,
                                     kind == SCRIM_RESOURCE_TEXTURE_2D_MS, 1, SpvImageFormatUnknown));
    const descriptor_kind as = shape == SpvDimBuffer ? DESCRIPTOR_TYPED_BUFFER : DESCRIPTOR_IMAGE;
    a->chosen = a->function->image_choice && as == DESCRIPTOR_IMAGE;
    spirv_id pointer = descriptor(
        a, as, slot,
        a->chosen ? spirv_array_type(module, a->image_type, a->function->target->image_choices) : a->image_type);
    if (a->chosen) {
        spirv_capability(module, SpvCapabilityShaderNonUniform);
        spirv_capability(module, SpvCapabilitySampledImageArrayNonUniformIndexing);
        pointer = spirv_element(module, SpvStorageClassUniformConstant, a->image_type, pointer,
                                spirv_load_uint(module, a->function->image_choice));
    }
    a->image = mark_chosen(a, spirv_load(module, a->image_type, mark_chosen(a, pointer)));
}

static spirv_id sampled_image(const access *a) {
    const spirv_id type = spirv_type(a->module, SpvOpTypeSampler, NO_WORDS);
    const descriptor_kind kind = has(a, IR_TEXTURE_COMPARE) ? DESCRIPTOR_COMPARISON_SAMPLER : DESCRIPTOR_SAMPLER;
    const uint32_t slot = a->function->shader->code.instructions.items[a->value].b;
    const spirv_id sampler = spirv_load(a->module, type, descriptor(a, kind, slot, type));
    const spirv_id combined = spirv_type(a->module, SpvOpTypeSampledImage, WORDS(a->image_type));
    return mark_chosen(a, spirv_op(a->module, SpvOpSampledImage, combined, WORDS(a->image, sampler)));
}

/* A fetch's coordinates include its offset. */
static spirv_id coordinates(const access *a) {
    const spirv_id type = a->op == IR_FETCH ? a->module->uint_type : a->module->float_type;
    spirv_id components[4];
    uint32_t count = 0;
    for (; count < a->dimensions; count++) {
        components[count] = operand(a, IR_TEXTURE_U + count, type);
        if (a->op == IR_FETCH && has(a, IR_TEXTURE_OFFSET + count))
            components[count] =
                spirv_uint_op(a->module, SpvOpIAdd, components[count], operand(a, IR_TEXTURE_OFFSET + count, type));
    }
    if (a->resource->is_array)
        components[count++] = operand(a, IR_TEXTURE_LAYER, type);
    return spirv_vector(a->module, type, (spirv_words){components, count});
}

static void add_offset(const access *a, image_operands *list) {
    spirv_module *module = a->module;
    spirv_id components[3];
    bool constant = true, zero = true;
    for (uint32_t i = 0; i < a->dimensions; i++) {
        const ir_value offset = a->operands[IR_TEXTURE_OFFSET + i];
        uint32_t bits = 0;
        constant &= offset == IR_NONE || ir_is_constant(&a->function->shader->code, offset, &bits);
        zero &= constant && !bits;
        components[i] = operand(a, IR_TEXTURE_OFFSET + i, module->int_type);
    }
    const spirv_words words = {components, a->dimensions};
    if (zero || a->resource->kind == SCRIM_RESOURCE_TEXTURE_CUBE)
        return;
    if (constant) {
        const spirv_id type = spirv_vector_type(module, module->int_type, a->dimensions);
        add_optional(list, SpvImageOperandsConstOffsetMask,
                     spirv_constant(module, SpvOpConstantComposite, type, words));
    } else if (a->op == IR_GATHER) {
        spirv_capability(module, SpvCapabilityImageGatherExtended);
        add_optional(list, SpvImageOperandsOffsetMask, spirv_vector(module, module->int_type, words));
    } else {
        a->function->unsupported = "a sample offset that is not constant";
    }
}

/* The mip that would be read, and the level of detail before clamping. */
static spirv_id query_lod(const access *a) {
    spirv_module *module = a->module;
    spirv_capability(module, SpvCapabilityImageQuery);
    const spirv_id place = operand_vector(a, IR_TEXTURE_U, module->float_type);
    return spirv_op(module, SpvOpImageQueryLod, spirv_vector_type(module, module->float_type, 2),
                    WORDS(sampled_image(a), place));
}

static bool has_mips(const access *a) {
    return a->resource->kind != SCRIM_RESOURCE_TEXTURE_2D_MS && a->resource->kind != SCRIM_RESOURCE_TYPED_BUFFER;
}

/* Sets the components of `size` that the image has. */
static void query_extent(const access *a, spirv_id mip, spirv_id size[3]) {
    spirv_module *module = a->module;
    const uint32_t count =
        (a->resource->kind == SCRIM_RESOURCE_TEXTURE_CUBE ? 2 : a->dimensions) + a->resource->is_array;
    const spirv_id type = spirv_vector_type(module, module->uint_type, count);
    spirv_capability(module, SpvCapabilityImageQuery);
    const spirv_id extent = has_mips(a) ? spirv_op(module, SpvOpImageQuerySizeLod, type, WORDS(a->image, mip))
                                        : spirv_op(module, SpvOpImageQuerySize, type, WORDS(a->image));
    for (uint32_t i = 0; i < count; i++)
        size[i] = count == 1 ? extent : component(a, module->uint_type, extent, i);
}

/* The given gradient, or else that of the coordinates, widened by the bias. */
static spirv_id gradient(const access *a, bool down) {
    spirv_module *module = a->module;
    const spirv_id real = module->float_type;
    if (a->op == IR_SAMPLE_GRAD)
        return operand_vector(a, down ? IR_TEXTURE_DDY : IR_TEXTURE_DDX, real);
    spirv_id steps[3];
    for (uint32_t i = 0; i < a->dimensions; i++) {
        steps[i] = a->function->differentiate(module, down ? IR_DDY_COARSE : IR_DDX_COARSE,
                                              operand(a, IR_TEXTURE_U + i, real));
        if (has(a, IR_TEXTURE_LOD))
            steps[i] =
                spirv_float_op(module, SpvOpFMul, steps[i],
                               spirv_glsl(module, GLSLstd450Exp2, real, WORDS(operand(a, IR_TEXTURE_LOD, real))));
    }
    return spirv_vector(module, real, (spirv_words){steps, a->dimensions});
}

static spirv_id gradient_lod(const access *a) {
    spirv_module *module = a->module;
    const spirv_id real = module->float_type, vector = spirv_vector_type(module, real, a->dimensions);
    spirv_id size[3] = {0}, scale[3], lengths[2];
    if (a->resource->kind == SCRIM_RESOURCE_TEXTURE_CUBE)
        a->function->unsupported = "a clamp on SampleGrad of a cube without shaderResourceMinLod";
    query_extent(a, spirv_uint(module, 0), size);
    for (uint32_t i = 0; i < a->dimensions; i++)
        scale[i] = spirv_op(module, SpvOpConvertUToF, real, WORDS(size[i]));
    const spirv_id texels = spirv_vector(module, real, (spirv_words){scale, a->dimensions});
    for (uint32_t i = 0; i < 2; i++) {
        const spirv_id step = spirv_op(module, SpvOpFMul, vector, WORDS(gradient(a, i), texels));
        lengths[i] = spirv_glsl(module, GLSLstd450Length, real, WORDS(step));
    }
    const spirv_id longest = spirv_glsl(module, GLSLstd450NMax, real, WORDS(lengths[0], lengths[1]));
    return spirv_glsl(module, GLSLstd450Log2, real, WORDS(longest));
}

/* The level of detail as a number, for when the sampler cannot be left to find it. */
static spirv_id explicit_lod(const access *a, bool implicit, bool by_gradient) {
    spirv_module *module = a->module;
    spirv_id lod = by_gradient ? gradient_lod(a) : operand(a, IR_TEXTURE_LOD, module->float_type);
    if (implicit)
        lod = spirv_float_op(module, SpvOpFAdd, lod, component(a, module->float_type, query_lod(a), 1));
    if (!has(a, IR_TEXTURE_MIN_LOD))
        return lod;
    return spirv_glsl(module, GLSLstd450NMax, module->float_type,
                      WORDS(lod, operand(a, IR_TEXTURE_MIN_LOD, module->float_type)));
}

static spirv_id sample(const access *a) {
    spirv_module *module = a->module;
    const spirv_id real = module->float_type;
    const bool compares = has(a, IR_TEXTURE_COMPARE), clamps = has(a, IR_TEXTURE_MIN_LOD);
    const bool by_quad = a->op == IR_SAMPLE && a->function->stage == SCRIM_STAGE_PIXEL;
    const bool implicit = by_quad && !a->function->differentiate,
               by_gradient = a->op == IR_SAMPLE_GRAD || (by_quad && !implicit);
    const bool by_lod = (!implicit && !by_gradient) || (clamps && !a->function->target->clamps_lod);

    image_operands list = {.count = 1};
    add(&list, coordinates(a));
    if (compares)
        add(&list, operand(a, IR_TEXTURE_COMPARE, real));
    if (by_lod) {
        add_optional(&list, SpvImageOperandsLodMask, explicit_lod(a, implicit, by_gradient));
    } else if (by_gradient) {
        add_optional(&list, SpvImageOperandsGradMask, gradient(a, false));
        add(&list, gradient(a, true));
    } else if (has(a, IR_TEXTURE_LOD)) {
        add_optional(&list, SpvImageOperandsBiasMask, operand(a, IR_TEXTURE_LOD, real));
    }
    add_offset(a, &list);
    if (clamps && !by_lod) {
        spirv_capability(module, SpvCapabilityMinLod);
        add_optional(&list, SpvImageOperandsMinLodMask, operand(a, IR_TEXTURE_MIN_LOD, real));
    }
    list.words[0] = sampled_image(a);

    const spirv_words words = {list.words, list.count};
    const bool automatic = implicit && !by_lod;
    if (!compares)
        return spirv_op(module, automatic ? SpvOpImageSampleImplicitLod : SpvOpImageSampleExplicitLod,
                        spirv_vector_type(module, a->texel_type, 4), words);
    const spirv_id lit = spirv_op(module, automatic ? SpvOpImageSampleDrefImplicitLod : SpvOpImageSampleDrefExplicitLod,
                                  a->texel_type, words);
    return spirv_vector(module, a->texel_type, WORDS(lit, lit, lit, lit));
}

static spirv_id gather(const access *a) {
    spirv_module *module = a->module;
    const bool compares = has(a, IR_TEXTURE_COMPARE);
    image_operands list = {.count = 1};
    add(&list, coordinates(a));
    add(&list,
        compares ? operand(a, IR_TEXTURE_COMPARE, module->float_type) : operand(a, IR_TEXTURE_LOD, module->uint_type));
    add_offset(a, &list);
    list.words[0] = sampled_image(a);
    return spirv_op(module, compares ? SpvOpImageDrefGather : SpvOpImageGather,
                    spirv_vector_type(module, a->texel_type, 4), (spirv_words){list.words, list.count});
}

static spirv_id fetch(const access *a) {
    image_operands list = {{a->image}, 1};
    add(&list, coordinates(a));
    if (a->resource->kind != SCRIM_RESOURCE_TYPED_BUFFER)
        add_optional(&list, has_mips(a) ? SpvImageOperandsLodMask : SpvImageOperandsSampleMask,
                     operand(a, IR_TEXTURE_LOD, a->module->uint_type));
    return spirv_op(a->module, SpvOpImageFetch, spirv_vector_type(a->module, a->texel_type, 4),
                    (spirv_words){list.words, list.count});
}

/* A mip past the last has a size of zero, which Vulkan leaves undefined. */
static spirv_id query_size(const access *a) {
    spirv_module *module = a->module;
    const spirv_id uint = module->uint_type, zero = spirv_uint(module, 0), one = spirv_uint(module, 1);
    spirv_id size[4] = {zero, one, one, one};
    if (a->resource->kind == SCRIM_RESOURCE_TEXTURE_2D_MS)
        size[3] = spirv_op(module, SpvOpImageQuerySamples, uint, WORDS(a->image));
    else if (has_mips(a))
        size[3] = spirv_op(module, SpvOpImageQueryLevels, uint, WORDS(a->image));
    const spirv_id mip = has_mips(a) ? operand(a, IR_TEXTURE_LOD, uint) : zero;
    const spirv_id exists = spirv_test(module, SpvOpULessThan, mip, size[3]);
    query_extent(a, spirv_choose(module, exists, mip, zero), size);
    for (uint32_t i = 0; i < 3; i++)
        size[i] = spirv_choose(module, exists, size[i], zero);
    return spirv_vector(module, uint, (spirv_words){size, 4});
}

static spirv_id access_raw_buffer(const access *a, uint32_t slot) {
    spirv_module *module = a->module;
    const spirv_id uint = module->uint_type, zero = spirv_uint(module, 0);
    const spirv_id block = descriptor(a, DESCRIPTOR_RAW_BUFFER, slot, spirv_block_type(module, 1, 0));
    if (a->op == IR_QUERY_SIZE)
        return spirv_vector(module, uint,
                            WORDS(spirv_op(module, SpvOpArrayLength, uint, WORDS(block, 0)), zero, zero, zero));
    /* Any further, and the offset in bytes would wrap round into the buffer. */
    const spirv_id farthest = spirv_uint(module, UINT32_MAX / 4 - 7);
    const spirv_id first = spirv_glsl(module, GLSLstd450UMin, uint, WORDS(operand(a, IR_TEXTURE_U, uint), farthest));
    spirv_id words[4];
    for (uint32_t i = 0; i < 4; i++)
        words[i] = spirv_load_uint(
            module, spirv_word(module, SpvStorageClassStorageBuffer, block, spirv_plus(module, first, i)));
    return spirv_vector(module, uint, (spirv_words){words, 4});
}

spirv_value spirv_translate_resource(spirv_function *function, ir_value value) {
    spirv_module *module = function->module;
    const ir_instruction *instruction = &function->shader->code.instructions.items[value];
    access a = {function,
                module,
                value,
                instruction->op,
                ir_operands(&function->shader->code, value),
                &function->shader->resources[instruction->a]};
    if (a.resource->kind == SCRIM_RESOURCE_RAW_BUFFER)
        return (spirv_value){access_raw_buffer(&a, instruction->a), module->uint_type};
    load_image(&a, instruction->a);
    switch (a.op) {
    case IR_GATHER: return (spirv_value){gather(&a), a.texel_type};
    case IR_FETCH: return (spirv_value){fetch(&a), a.texel_type};
    case IR_QUERY_SIZE: return (spirv_value){query_size(&a), module->uint_type};
    case IR_QUERY_LOD: {
        const spirv_id lods = query_lod(&a), type = spirv_vector_type(module, module->float_type, 4);
        return (spirv_value){spirv_op(module, SpvOpCompositeConstruct, type, WORDS(lods, lods)), module->float_type};
    }
    default: return (spirv_value){sample(&a), a.texel_type};
    }
}
