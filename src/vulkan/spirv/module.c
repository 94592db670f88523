#include "vulkan/spirv/module.h"

enum { VERSION_1_6 = 0x10600, MAX_FIXED_OPERANDS = 16, ROUNDS_PER_REFILL = 256 };

static void append(spirv_module *module, spirv_section section, spirv_words words) {
    if (!words.count)
        return;
    __typeof__(module->sections[0]) *to = &module->sections[section];
    array_succeeded(ARENA_RESERVE(module->memory, *to, to->count + words.count));
    memcpy(to->items + to->count, words.items, words.count * sizeof *words.items);
    to->count += words.count;
}

static spirv_words section_words(const spirv_module *module, spirv_section section) {
    return (spirv_words){module->sections[section].items, module->sections[section].count};
}

static void instruction(spirv_module *module, spirv_section section, SpvOp op, spirv_words first, spirv_words rest) {
    append(module, section, WORDS((uint32_t)(1 + first.count + rest.count) << SpvWordCountShift | op));
    append(module, section, first);
    append(module, section, rest);
}

static spirv_words string_words(spirv_module *module, const char *text) {
    const size_t length = strlen(text), count = length / 4 + 1;
    uint32_t *words = ARENA_ARRAY(module->memory, uint32_t, count);
    for (size_t i = 0; i < length; i++)
        words[i / 4] |= (uint32_t)text[i] << (i % 4 * 8);
    return (spirv_words){words, count};
}

/* Where the id of what `op`, `kind` and `operands` describe is kept; it is 0 until that has been declared. */
static spirv_id *shared_id(spirv_module *module, SpvOp op, uint32_t kind, spirv_words operands) {
    uint32_t small[MAX_FIXED_OPERANDS];
    const size_t count = operands.count + 2;
    uint32_t *key = count <= COUNT_OF(small) ? small : ARENA_ARRAY(module->memory, uint32_t, count);
    key[0] = op;
    key[1] = kind;
    for (size_t i = 0; i < operands.count; i++)
        key[i + 2] = operands.items[i];
    void **slot = map_slot(&module->shared, module->memory, key, count * sizeof *key);
    if (!*slot)
        *slot = ARENA_NEW(module->memory, spirv_id);
    return *slot;
}

spirv_module *spirv_module_create(const spirv_target *target, arena *memory) {
    spirv_module *module = ARENA_NEW(memory, spirv_module);
    *module = (spirv_module){
        .memory = memory, .glsl = 1, .entry = 2, .next_id = 3, .driver_loop_limit = target->driver_loop_limit};
    spirv_capability(module, SpvCapabilityShader);
    if (target->preserves_nan) {
        spirv_capability(module, SpvCapabilitySignedZeroInfNanPreserve);
        spirv_mode(module, WORDS(SpvExecutionModeSignedZeroInfNanPreserve, 32));
    }
    if (target->flushes_denormals) {
        spirv_capability(module, SpvCapabilityDenormFlushToZero);
        spirv_mode(module, WORDS(SpvExecutionModeDenormFlushToZero, 32));
    }
    module->void_type = spirv_type(module, SpvOpTypeVoid, NO_WORDS);
    module->bool_type = spirv_type(module, SpvOpTypeBool, NO_WORDS);
    module->uint_type = spirv_type(module, SpvOpTypeInt, WORDS(32, 0));
    module->int_type = spirv_type(module, SpvOpTypeInt, WORDS(32, 1));
    module->float_type = spirv_type(module, SpvOpTypeFloat, WORDS(32));
    return module;
}

spirv_binary spirv_module_finish(spirv_module *module, SpvExecutionModel model) {
    const bool has_addresses =
        *shared_id(module, SpvOpCapability, SpvCapabilityPhysicalStorageBufferAddresses, NO_WORDS);
    const uint32_t addressing = has_addresses ? SpvAddressingModelPhysicalStorageBuffer64 : SpvAddressingModelLogical;
    const spirv_words name = string_words(module, "main");
    instruction(module, SECTION_HEAD, SpvOpExtInstImport, WORDS(module->glsl), string_words(module, "GLSL.std.450"));
    instruction(module, SECTION_HEAD, SpvOpMemoryModel, WORDS(addressing, SpvMemoryModelGLSL450), NO_WORDS);
    instruction(module, SECTION_HEAD, SpvOpEntryPoint, WORDS(model, module->entry, name.items[0], name.items[1]),
                (spirv_words){module->globals.items, module->globals.count});

    append(module, SECTION_BODY, WORDS(SpvMagicNumber, VERSION_1_6, 0, module->next_id, 0));
    for (spirv_section section = 0; section <= SECTION_FUNCTIONS; section++)
        append(module, SECTION_BODY, section_words(module, section));
    return (spirv_binary){module->sections[SECTION_BODY].items, module->sections[SECTION_BODY].count};
}

/* ---- Declarations ---- */

void spirv_capability(spirv_module *module, SpvCapability capability) {
    spirv_id *declared = shared_id(module, SpvOpCapability, capability, NO_WORDS);
    if (!*declared)
        instruction(module, SECTION_CAPABILITIES, SpvOpCapability, WORDS(capability), NO_WORDS);
    *declared = 1;
}

void spirv_extension(spirv_module *module, const char *name) {
    instruction(module, SECTION_EXTENSIONS, SpvOpExtension, string_words(module, name), NO_WORDS);
}

void spirv_mode(spirv_module *module, spirv_words mode) {
    instruction(module, SECTION_MODES, SpvOpExecutionMode, WORDS(module->entry), mode);
}

void spirv_decorate(spirv_module *module, spirv_id id, spirv_words decoration) {
    instruction(module, SECTION_DECORATIONS, SpvOpDecorate, WORDS(id), decoration);
}

static spirv_id new_type(spirv_module *module, SpvOp op, spirv_words operands) {
    const spirv_id id = spirv_new_id(module);
    instruction(module, SECTION_GLOBALS, op, WORDS(id), operands);
    return id;
}

spirv_id spirv_type(spirv_module *module, SpvOp op, spirv_words operands) {
    spirv_id *id = shared_id(module, op, 0, operands);
    if (!*id)
        *id = new_type(module, op, operands);
    return *id;
}

spirv_id spirv_vector_type(spirv_module *module, spirv_id scalar, uint32_t count) {
    return count == 1 ? scalar : spirv_type(module, SpvOpTypeVector, WORDS(scalar, count));
}

spirv_id spirv_array_type(spirv_module *module, spirv_id element, uint32_t length) {
    return spirv_type(module, SpvOpTypeArray, WORDS(element, spirv_uint(module, length)));
}

spirv_id spirv_pointer_type(spirv_module *module, SpvStorageClass storage, spirv_id type) {
    return spirv_type(module, SpvOpTypePointer, WORDS(storage, type));
}

spirv_id spirv_block_type(spirv_module *module, uint32_t width, uint32_t length) {
    spirv_id *id = shared_id(module, SpvOpTypeStruct, width, WORDS(length));
    if (*id)
        return *id;
    const spirv_id element = spirv_vector_type(module, module->uint_type, width);
    const spirv_id words = length ? new_type(module, SpvOpTypeArray, WORDS(element, spirv_uint(module, length)))
                                  : new_type(module, SpvOpTypeRuntimeArray, WORDS(element));
    *id = new_type(module, SpvOpTypeStruct, WORDS(words));
    spirv_decorate(module, words, WORDS(SpvDecorationArrayStride, 4 * width));
    spirv_decorate(module, *id, WORDS(SpvDecorationBlock));
    instruction(module, SECTION_DECORATIONS, SpvOpMemberDecorate, WORDS(*id, 0, SpvDecorationOffset, 0), NO_WORDS);
    return *id;
}

spirv_id spirv_constant(spirv_module *module, SpvOp op, spirv_id type, spirv_words operands) {
    spirv_id *id = shared_id(module, op, type, operands);
    if (!*id) {
        *id = spirv_new_id(module);
        instruction(module, SECTION_GLOBALS, op, WORDS(type, *id), operands);
    }
    return *id;
}

spirv_id spirv_uint(spirv_module *module, uint32_t value) {
    return spirv_constant(module, SpvOpConstant, module->uint_type, WORDS(value));
}

spirv_id spirv_float(spirv_module *module, float value) {
    return spirv_constant(module, SpvOpConstant, module->float_type, WORDS(float_bits(value)));
}

spirv_id spirv_bool(spirv_module *module, bool value) {
    return spirv_constant(module, value ? SpvOpConstantTrue : SpvOpConstantFalse, module->bool_type, NO_WORDS);
}

spirv_id spirv_variable(spirv_module *module, SpvStorageClass storage, spirv_id type, spirv_id initial) {
    const bool local = storage == SpvStorageClassFunction;
    if (!initial && (local || storage == SpvStorageClassPrivate))
        initial = spirv_constant(module, SpvOpConstantNull, type, NO_WORDS);
    const spirv_id pointer = spirv_pointer_type(module, storage, type), id = spirv_new_id(module);
    instruction(module, local ? SECTION_LOCALS : SECTION_GLOBALS, SpvOpVariable, WORDS(pointer, id, storage),
                (spirv_words){&initial, initial != 0});
    if (!local)
        ARENA_PUSH(module->memory, module->globals, id);
    return id;
}

spirv_id spirv_bound_variable(spirv_module *module, SpvStorageClass storage, spirv_id type, uint32_t set,
                              uint32_t binding) {
    const spirv_id id = spirv_variable(module, storage, type, 0);
    spirv_decorate(module, id, WORDS(SpvDecorationDescriptorSet, set));
    spirv_decorate(module, id, WORDS(SpvDecorationBinding, binding));
    return id;
}

spirv_id spirv_builtin(spirv_module *module, SpvStorageClass storage, SpvBuiltIn builtin, spirv_id type) {
    spirv_id *id = shared_id(module, SpvOpVariable, storage, WORDS(builtin));
    if (!*id) {
        *id = spirv_variable(module, storage, type, 0);
        spirv_decorate(module, *id, WORDS(SpvDecorationBuiltIn, builtin));
    }
    return *id;
}

/* ---- Instructions ---- */

void spirv_begin_function(spirv_module *module, spirv_id id) {
    const spirv_id type = spirv_type(module, SpvOpTypeFunction, WORDS(module->void_type));
    instruction(module, SECTION_FUNCTIONS, SpvOpFunction, WORDS(module->void_type, id, 0, type), NO_WORDS);
    instruction(module, SECTION_FUNCTIONS, SpvOpLabel, WORDS(spirv_new_id(module)), NO_WORDS);
}

void spirv_end_function(spirv_module *module) {
    spirv_do(module, SpvOpReturn, NO_WORDS);
    spirv_do(module, SpvOpFunctionEnd, NO_WORDS);
    for (spirv_section section = SECTION_LOCALS; section <= SECTION_BODY; section++) {
        append(module, SECTION_FUNCTIONS, section_words(module, section));
        module->sections[section].count = 0;
    }
}

void spirv_do(spirv_module *module, SpvOp op, spirv_words operands) {
    instruction(module, SECTION_BODY, op, operands, NO_WORDS);
}

spirv_id spirv_op(spirv_module *module, SpvOp op, spirv_id type, spirv_words operands) {
    const spirv_id id = spirv_new_id(module);
    instruction(module, SECTION_BODY, op, WORDS(type, id), operands);
    return id;
}

spirv_id spirv_glsl(spirv_module *module, enum GLSLstd450 op, spirv_id type, spirv_words operands) {
    const spirv_id id = spirv_new_id(module);
    instruction(module, SECTION_BODY, SpvOpExtInst, WORDS(type, id, module->glsl, op), operands);
    return id;
}

spirv_id spirv_vector(spirv_module *module, spirv_id scalar, spirv_words components) {
    if (components.count == 1)
        return components.items[0];
    return spirv_op(module, SpvOpCompositeConstruct, spirv_vector_type(module, scalar, components.count), components);
}

spirv_id spirv_element(spirv_module *module, SpvStorageClass storage, spirv_id type, spirv_id array, spirv_id index) {
    return spirv_op(module, SpvOpAccessChain, spirv_pointer_type(module, storage, type), WORDS(array, index));
}

spirv_id spirv_word(spirv_module *module, SpvStorageClass storage, spirv_id block, spirv_id index) {
    const spirv_id pointer = spirv_pointer_type(module, storage, module->uint_type), member = spirv_uint(module, 0);
    return spirv_op(module, SpvOpAccessChain, pointer, WORDS(block, member, index));
}

spirv_id spirv_ring_word(spirv_module *module, spirv_id index) {
    if (!module->ring) {
        module->ring = spirv_bound_variable(module, SpvStorageClassStorageBuffer, spirv_block_type(module, 1, 0),
                                            SHARED_SET, BINDING_RING);
        spirv_decorate(module, module->ring, WORDS(SpvDecorationNonWritable));
    }
    return spirv_load_uint(module, spirv_word(module, SpvStorageClassStorageBuffer, module->ring, index));
}

/* ---- Structured control flow ---- */

static void jump(spirv_module *module, spirv_id target, spirv_id next_label) {
    spirv_do(module, SpvOpBranch, WORDS(target));
    spirv_do(module, SpvOpLabel, WORDS(next_label));
}

spirv_construct spirv_if(spirv_module *module, spirv_id condition) {
    const spirv_id then = spirv_new_id(module), otherwise = spirv_new_id(module), merge = spirv_new_id(module);
    spirv_do(module, SpvOpSelectionMerge, WORDS(merge, SpvSelectionControlMaskNone));
    spirv_do(module, SpvOpBranchConditional, WORDS(condition, then, otherwise));
    spirv_do(module, SpvOpLabel, WORDS(then));
    return (spirv_construct){.merge = merge, .otherwise = otherwise};
}

void spirv_else(spirv_module *module, spirv_construct *selection) {
    jump(module, selection->merge, selection->otherwise);
    selection->otherwise = 0;
}

/* A switch with only a default, which is the one construct besides a loop that can be left early. */
spirv_construct spirv_block(spirv_module *module) {
    const spirv_id body = spirv_new_id(module), merge = spirv_new_id(module), selector = spirv_uint(module, 0);
    spirv_do(module, SpvOpSelectionMerge, WORDS(merge, SpvSelectionControlMaskNone));
    spirv_do(module, SpvOpSwitch, WORDS(selector, body));
    spirv_do(module, SpvOpLabel, WORDS(body));
    return (spirv_construct){.merge = merge};
}

void spirv_break_if(spirv_module *module, const spirv_construct *innermost, spirv_id condition) {
    const spirv_id leave = spirv_new_id(module), stay = spirv_new_id(module);
    spirv_do(module, SpvOpSelectionMerge, WORDS(stay, SpvSelectionControlMaskNone));
    spirv_do(module, SpvOpBranchConditional, WORDS(condition, leave, stay));
    spirv_do(module, SpvOpLabel, WORDS(leave));
    jump(module, innermost->merge, stay);
}

/* A round costs one decrement. Only when the fuel runs out does an invocation look at the limit, and at whether another
 * has reached it, so that an endless loop costs the limit once and not once for each pixel. An invocation that has
 * stopped gets no more fuel, and so leaves every loop. */
static void guard_loop(spirv_module *module, const spirv_construct *loop) {
    const spirv_id zero = spirv_uint(module, 0), one = spirv_uint(module, 1);
    const spirv_id full = spirv_uint(module, ROUNDS_PER_REFILL), scope = spirv_uint(module, SpvScopeDevice);
    if (!module->fuel) {
        module->fuel = spirv_variable(module, SpvStorageClassPrivate, module->uint_type, full);
        module->refills = spirv_variable(module, SpvStorageClassPrivate, module->uint_type, 0);
        module->status = spirv_bound_variable(module, SpvStorageClassStorageBuffer, spirv_block_type(module, 1, 1),
                                              SHARED_SET, BINDING_STATUS);
    }
    const spirv_id fuel = spirv_uint_op(module, SpvOpISub, spirv_load_uint(module, module->fuel), one);
    spirv_store(module, module->fuel, fuel);

    spirv_construct empty = spirv_if(module, spirv_test(module, SpvOpSLessThan, fuel, one));
    const spirv_id refills = spirv_plus(module, spirv_load_uint(module, module->refills), 1);
    const spirv_id status = spirv_word(module, SpvStorageClassStorageBuffer, module->status, zero);
    /* The error must come before a driver that has a limit of its own leaves the loop. */
    const spirv_id most =
        spirv_uint(module, module->driver_loop_limit ? module->driver_loop_limit / ROUNDS_PER_REFILL - 2
                                                     : SCRIM_MAX_LOOP_ITERATIONS / ROUNDS_PER_REFILL);
    const spirv_id spent = spirv_test(module, SpvOpUGreaterThan, refills, most);
    spirv_store(module, module->refills, refills);
    spirv_construct report = spirv_if(module, spent);
    spirv_do(module, SpvOpAtomicStore, WORDS(status, scope, zero, one));
    spirv_end(module, &report);
    const spirv_id reported = spirv_op(module, SpvOpAtomicLoad, module->uint_type, WORDS(status, scope, zero));
    spirv_break_if(module, loop,
                   spirv_test(module, SpvOpLogicalOr, spent, spirv_test(module, SpvOpINotEqual, reported, zero)));
    spirv_store(module, module->fuel, full);
    spirv_end(module, &empty);
}

spirv_construct spirv_loop(spirv_module *module, SpvLoopControlMask control) {
    const spirv_id header = spirv_new_id(module), body = spirv_new_id(module), next_round = spirv_new_id(module);
    const spirv_construct loop = {.merge = spirv_new_id(module), .header = header, .next_round = next_round};
    jump(module, header, header);
    spirv_do(module, SpvOpLoopMerge, WORDS(loop.merge, next_round, control));
    jump(module, body, body);
    if (module->guards_loops || module->driver_loop_limit)
        guard_loop(module, &loop);
    return loop;
}

void spirv_end(spirv_module *module, spirv_construct *construct) {
    if (construct->otherwise)
        spirv_else(module, construct);
    if (construct->header)
        jump(module, construct->next_round, construct->next_round);
    jump(module, construct->header ? construct->header : construct->merge, construct->merge);
}

void spirv_refuel(spirv_module *module) {
    if (!module->fuel || module->driver_loop_limit)
        return;
    spirv_store(module, module->fuel, spirv_uint(module, ROUNDS_PER_REFILL));
    spirv_store(module, module->refills, spirv_uint(module, 0));
}
