/* Emitting resource operations. Objects are numbers in the IR, so one that is not yet constant becomes a chain of `if`s
 * over those that it could be. Unrolling a loop usually leaves one link of it. */
#include "hlsl/lower/lower.h"

typedef struct reader {
    hlsl_lowering *lowering;
    const hlsl_request *request;
    uint32_t objects[2]; /* the resource and the sampler */
} reader;

hlsl_request hlsl_new_request(ir_op op, hlsl_handle resource, hlsl_location at) {
    hlsl_request request = {.op = op, .at = at, .resource = resource, .kind = resource.type->object->dimension};
    for (int i = 0; i < IR_TEXTURE_OPERAND_COUNT; i++)
        request.operands[i] = IR_NONE;
    return request;
}

static void emit(const reader *read, ir_value results[4]) {
    hlsl_lowering *lowering = read->lowering;
    const hlsl_request *request = read->request;
    const bool is_combined = request->resource.type->object->kind == HLSL_OBJECT_SAMPLER;
    const uint32_t key[] = {read->objects[0], read->objects[is_combined ? 0 : 1], request->kind};
    void **slot = map_slot(&lowering->access_indices, lowering->memory, key, sizeof key);
    if (!*slot) {
        ARENA_PUSH(lowering->memory, lowering->accesses, (hlsl_access){key[0], key[1], request->kind, request->at});
        *slot = (void *)(uintptr_t)lowering->accesses.count;
    }
    hlsl_spend(lowering, IR_TEXTURE_OPERAND_COUNT, request->at);
    const ir_value texel = ir_emit(lowering->ir, request->op, request->operands, (uintptr_t)*slot - 1, 0);
    for (uint32_t i = 0; i < 4; i++)
        results[i] = ir_emit(lowering->ir, IR_EXTRACT, &texel, i, 0);
}

static bool could_be(const hlsl_lowering *lowering, const hlsl_handle *handle, const ast_object *object) {
    return object->variable->reached_stamp == lowering->stamp && hlsl_leaf_converts(object->type, handle->type);
}

static void choose(reader *read, uint32_t which, ir_value results[4]);

static void choose_at_run_time(reader *read, uint32_t which, const hlsl_handle *handle, ir_value results[4]) {
    hlsl_lowering *lowering = read->lowering;
    ir_builder *ir = lowering->ir;
    const hlsl_type *texel = hlsl_vector_type(&lowering->module->types, BASE_UINT, 4);
    const hlsl_place *merged = hlsl_new_place(lowering, texel, false);
    const ir_value zero = ir_uint(ir, 0);
    hlsl_store(lowering, merged, (ir_value[]){zero, zero, zero, zero});
    hlsl_spend(lowering, handle->count, read->request->at);
    lowering->picks_objects = true;
    for (uint32_t i = handle->first; i < handle->first + handle->count; i++) {
        if (!could_be(lowering, handle, &lowering->module->objects.items[i]))
            continue;
        ir_op1(ir, IR_IF, hlsl_equals(ir, handle->value, i + 1));
        read->objects[which] = i;
        choose(read, which + 1, results);
        hlsl_store(lowering, merged, results);
        ir_op0(ir, IR_END, 0);
    }
    memcpy(results, hlsl_load(lowering, merged), 4 * sizeof *results);
}

/* Settles the resource, then the sampler. */
static void choose(reader *read, uint32_t which, ir_value results[4]) {
    hlsl_lowering *lowering = read->lowering;
    const hlsl_handle *handle = which == 0 ? &read->request->resource : &read->request->sampler;
    uint32_t number;
    if (which == 2 || (which == 1 && !handle->type)) {
        emit(read, results);
    } else if (!ir_is_constant(&lowering->code, handle->value, &number)) {
        choose_at_run_time(read, which, handle, results);
    } else {
        if (number == 0 || number > lowering->module->objects.count ||
            !hlsl_leaf_converts(lowering->module->objects.items[number - 1].type, handle->type))
            hlsl_error(lowering->context, read->request->at, "this is not a %s that the caller can bind",
                       handle->type->name);
        read->objects[which] = number - 1;
        choose(read, which + 1, results);
    }
}

void hlsl_read_resource(hlsl_lowering *lowering, const hlsl_request *request, ir_value results[4]) {
    if (IR_OP_INFO[request->op].flags & IR_USES_QUAD)
        hlsl_note_pixel_only(lowering, request->at);
    choose(&(reader){lowering, request, {HLSL_NONE, HLSL_NONE}}, 0, results);
}
