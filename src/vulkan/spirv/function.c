/* Data and control flow. SPIR-V can leave only the innermost block or loop, so a BREAK that goes further sets a flag of
 * its target's, and each construct on the way tests that flag as it ends. */
#include "vulkan/spirv/function.h"

/* An instruction's length is 16 bits, and a table is one instruction. */
enum { LONGEST_TABLE = 65532 };

typedef struct open_construct {
    ir_value start;
    spirv_construct construct; /* all zeros for a block that nothing leaves */
    bool breakable;
    spirv_id leaving;        /* the flag, if any BREAK comes from a deeper construct */
    ir_value last_far_break; /* the latest such BREAK */
} open_construct;

typedef struct translator {
    spirv_function *function;
    spirv_module *module;
    const ir_code *code;
    spirv_id *variables, *arrays;
    bool *is_left; /* by the instruction that opens a construct */
    ARRAY(open_construct) open;
} translator;

static spirv_id convert(spirv_module *module, spirv_value value, spirv_id type) {
    if (value.type == type)
        return value.id;
    if (value.type == module->bool_type) {
        const spirv_id bits = spirv_choose(module, value.id, spirv_uint(module, UINT32_MAX), spirv_uint(module, 0));
        return type == module->uint_type ? bits : spirv_op(module, SpvOpBitcast, type, WORDS(bits));
    }
    if (type != module->bool_type)
        return spirv_op(module, SpvOpBitcast, type, WORDS(value.id));
    if (value.type != module->uint_type)
        value.id = spirv_op(module, SpvOpBitcast, module->uint_type, WORDS(value.id));
    return spirv_test(module, SpvOpINotEqual, value.id, spirv_uint(module, 0));
}

spirv_id spirv_operand(spirv_function *function, ir_value value, uint32_t index, spirv_id type) {
    spirv_module *module = function->module;
    const ir_value operand = ir_operands(&function->shader->code, value)[index];
    uint32_t bits = 0;
    if (operand != IR_NONE && !ir_is_constant(&function->shader->code, operand, &bits))
        return convert(module, function->values[operand], type);
    return type == module->bool_type ? spirv_bool(module, bits)
                                     : spirv_constant(module, SpvOpConstant, type, WORDS(bits));
}

/* ---- Data ---- */

static spirv_id output_variable(spirv_function *function, uint32_t slot) {
    if (!function->outputs[slot])
        function->outputs[slot] =
            spirv_variable(function->module, SpvStorageClassPrivate, function->module->uint_type, 0);
    return function->outputs[slot];
}

spirv_id spirv_output(spirv_function *function, uint32_t slot, spirv_id type) {
    spirv_module *module = function->module;
    const spirv_id bits = spirv_load_uint(module, output_variable(function, slot));
    return convert(module, (spirv_value){bits, module->uint_type}, type);
}

spirv_id spirv_pushed(spirv_function *function, uint32_t word) {
    spirv_module *module = function->module;
    if (!function->push_block)
        function->push_block = spirv_variable(module, SpvStorageClassPushConstant,
                                              spirv_block_type(module, 1, function->target->push_words), 0);
    return spirv_load_uint(
        module, spirv_word(module, SpvStorageClassPushConstant, function->push_block, spirv_uint(module, word)));
}

/* Word `index` of a block that is not pushed. */
static spirv_id load_constant(spirv_function *function, const constant_block *block, spirv_id index) {
    spirv_module *module = function->module;
    if (function->constants_place || block->home == HOME_RING) {
        const spirv_id place = function->constants_place ? spirv_load_uint(module, function->constants_place)
                                                         : spirv_pushed(function, block->push_word);
        return spirv_ring_word(module, spirv_uint_op(module, SpvOpIAdd, place, index));
    }
    if (!function->constant_block)
        function->constant_block =
            spirv_bound_variable(module, SpvStorageClassUniform, spirv_block_type(module, 1, block->words), SHARED_SET,
                                 BINDING_UNIFORMS + function->stage);
    return spirv_load_uint(module, spirv_word(module, SpvStorageClassUniform, function->constant_block, index));
}

static const constant_run *find_run(const constant_block *block, uint32_t buffer, uint32_t word) {
    for (size_t low = 0, high = block->runs.count; low < high;) {
        const size_t middle = (low + high) / 2;
        const constant_run *run = &block->runs.items[middle];
        if (run->buffer == buffer && word - run->first < run->count)
            return run;
        if (run->buffer < buffer || (run->buffer == buffer && run->first < word))
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

/* Operand 0 plus the immediate `b`, made safe to use: `inside` says whether it was below `length`. */
static spirv_id checked_index(const translator *t, ir_value value, uint32_t length, spirv_id *inside) {
    spirv_module *module = t->module;
    const spirv_id index = spirv_plus(module, spirv_operand(t->function, value, 0, module->uint_type),
                                      t->code->instructions.items[value].b);
    *inside = spirv_test(module, SpvOpULessThan, index, spirv_uint(module, length));
    return spirv_choose(module, *inside, index, spirv_uint(module, 0));
}

static spirv_id translate_uniform(const translator *t, ir_value value) {
    const ir_instruction *instruction = &t->code->instructions.items[value];
    const constant_block *block = &t->function->layout->constants[t->function->stage];
    uint32_t word = 0;
    const bool fixed = ir_is_constant(t->code, ir_operands(t->code, value)[0], &word);
    const constant_run *run = find_run(block, instruction->a, fixed ? word + instruction->b : 0);
    if (!run)
        return spirv_uint(t->module, 0);
    if (fixed) {
        const uint32_t packed = run->packed + (word + instruction->b - run->first);
        return block->home == HOME_PUSH && !t->function->constants_place
                   ? spirv_pushed(t->function, block->push_word + packed)
                   : load_constant(t->function, block, spirv_uint(t->module, packed));
    }
    spirv_id inside;
    const spirv_id index = spirv_plus(t->module, checked_index(t, value, run->count, &inside), run->packed);
    return spirv_choose(t->module, inside, load_constant(t->function, block, index), spirv_uint(t->module, 0));
}

static spirv_id variable(const translator *t, uint32_t index) {
    if (!t->variables[index])
        t->variables[index] = spirv_variable(t->module, SpvStorageClassFunction, t->module->uint_type, 0);
    return t->variables[index];
}

static spirv_id table_constant(const translator *t, const ir_array *array, spirv_id type) {
    if (array->length > LONGEST_TABLE) {
        t->function->unsupported = "a constant array of more than 65532 scalars";
        return 0;
    }
    spirv_id *words = ARENA_ARRAY(t->module->memory, spirv_id, array->length);
    for (uint32_t i = 0; i < array->length; i++)
        words[i] = spirv_uint(t->module, array->table[i]);
    return spirv_constant(t->module, SpvOpConstantComposite, type, (spirv_words){words, array->length});
}

static spirv_id element_pointer(const translator *t, ir_value value, spirv_id *inside) {
    spirv_module *module = t->module;
    const uint32_t which = t->code->instructions.items[value].a;
    const ir_array *array = &t->code->arrays.items[which];
    if (!t->arrays[which]) {
        const spirv_id type = spirv_array_type(module, module->uint_type, MAX(array->length, 1));
        const spirv_id initial = array->table && array->length ? table_constant(t, array, type) : 0;
        t->arrays[which] = spirv_variable(module, SpvStorageClassFunction, type, initial);
    }
    const spirv_id index = checked_index(t, value, array->length, inside);
    return spirv_element(module, SpvStorageClassFunction, module->uint_type, t->arrays[which], index);
}

static spirv_id load_element(const translator *t, ir_value value) {
    spirv_id inside;
    const spirv_id word = spirv_load_uint(t->module, element_pointer(t, value, &inside));
    return spirv_choose(t->module, inside, word, spirv_uint(t->module, 0));
}

static void store_element(const translator *t, ir_value value) {
    spirv_id inside;
    const spirv_id pointer = element_pointer(t, value, &inside);
    spirv_construct selection = spirv_if(t->module, inside);
    spirv_store(t->module, pointer, spirv_operand(t->function, value, 1, t->module->uint_type));
    spirv_end(t->module, &selection);
}

/* A resource operation's value is a vector of four, and carries the type of its components. */
static spirv_value extract(const translator *t, ir_value value) {
    const spirv_value vector = t->function->values[ir_operands(t->code, value)[0]];
    const uint32_t component = t->code->instructions.items[value].a;
    return (spirv_value){spirv_op(t->module, SpvOpCompositeExtract, vector.type, WORDS(vector.id, component)),
                         vector.type};
}

/* ---- Control flow ---- */

static open_construct *innermost_breakable(const translator *t) {
    for (size_t i = t->open.count; i-- > 0;)
        if (t->open.items[i].breakable)
            return &t->open.items[i];
    return NULL;
}

static void open_new(translator *t, ir_value value) {
    const ir_instruction *instruction = &t->code->instructions.items[value];
    open_construct opened = {.start = value, .breakable = instruction->op == IR_LOOP || t->is_left[value]};
    if (instruction->op == IR_IF)
        opened.construct = spirv_if(t->module, spirv_operand(t->function, value, 0, t->module->bool_type));
    else if (instruction->op == IR_LOOP)
        opened.construct = spirv_loop(t->module, instruction->a == IR_LOOP_KEEP ? SpvLoopControlDontUnrollMask
                                                                                : SpvLoopControlMaskNone);
    else if (opened.breakable)
        opened.construct = spirv_block(t->module);
    ARENA_PUSH(t->module->memory, t->open, opened);
}

static void translate_break(const translator *t, ir_value value) {
    spirv_module *module = t->module;
    const spirv_id condition = spirv_operand(t->function, value, 0, module->bool_type);
    open_construct *innermost = innermost_breakable(t), *target = innermost;
    while (target->start != t->code->instructions.items[value].a)
        target--;
    if (target != innermost) {
        if (!target->leaving)
            target->leaving = spirv_variable(module, SpvStorageClassFunction, module->bool_type, 0);
        target->last_far_break = value;
        spirv_store(module, target->leaving, condition);
    }
    spirv_break_if(module, &innermost->construct, condition);
}

static void close_innermost(translator *t) {
    spirv_module *module = t->module;
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): in valid code, an END closes something */
    open_construct closed = t->open.items[--t->open.count];
    if (closed.construct.merge)
        spirv_end(module, &closed.construct);
    if (closed.leaving)
        spirv_store(module, closed.leaving, spirv_bool(module, false));
    spirv_id goes_on = 0;
    for (size_t i = 0; closed.breakable && i < t->open.count; i++) {
        const open_construct *outer = &t->open.items[i];
        if (outer->last_far_break > closed.start) {
            const spirv_id leaving = spirv_load(module, module->bool_type, outer->leaving);
            goes_on = goes_on ? spirv_test(module, SpvOpLogicalOr, goes_on, leaving) : leaving;
        }
    }
    if (goes_on)
        spirv_break_if(module, &innermost_breakable(t)->construct, goes_on);
}

static spirv_value translate_instruction(translator *t, ir_value value) {
    spirv_function *function = t->function;
    spirv_module *module = t->module;
    const ir_instruction *instruction = &t->code->instructions.items[value];
    const spirv_id uint = module->uint_type;
    switch (instruction->op) {
#define X(name, ...) case IR_##name:
        IR_ARITHMETIC_OPS(X) return spirv_translate_arithmetic(function, value);
        IR_RESOURCE_OPS(X) return spirv_translate_resource(function, value);
#undef X
    case IR_CONSTANT: break; /* each use declares it with the type that it wants */
    case IR_UNIFORM: return (spirv_value){translate_uniform(t, value), uint};
    case IR_LOAD: return (spirv_value){spirv_load_uint(module, variable(t, instruction->a)), uint};
    case IR_LOAD_ELEMENT: return (spirv_value){load_element(t, value), uint};
    case IR_EXTRACT: return extract(t, value);
    case IR_STORE: spirv_store(module, variable(t, instruction->a), spirv_operand(function, value, 0, uint)); break;
    case IR_STORE_ELEMENT: store_element(t, value); break;
    case IR_OUTPUT:
        spirv_store(module, output_variable(function, instruction->a), spirv_operand(function, value, 0, uint));
        break;
    case IR_IF:
    case IR_BLOCK:
    case IR_LOOP: open_new(t, value); break;
    case IR_ELSE: spirv_else(module, &t->open.items[t->open.count - 1].construct); break;
    case IR_BREAK: translate_break(t, value); break;
    case IR_END: close_innermost(t); break;
    default: return function->hook(function->user, function, value);
    }
    return (spirv_value){0};
}

spirv_id spirv_translate(spirv_function *function) {
    const ir_code *code = &function->shader->code;
    arena *memory = function->module->memory;
    translator t = {
        .function = function,
        .module = function->module,
        .code = code,
        .variables = ARENA_ARRAY(memory, spirv_id, code->variable_count),
        .arrays = ARENA_ARRAY(memory, spirv_id, code->arrays.count),
        .is_left = ARENA_ARRAY(memory, bool, code->instructions.count),
    };
    function->values = ARENA_ARRAY(memory, spirv_value, code->instructions.count);
    for (ir_value value = 0; value < code->instructions.count; value++)
        if (code->instructions.items[value].op == IR_BREAK)
            t.is_left[code->instructions.items[value].a] = true;

    const spirv_id id = spirv_new_id(t.module);
    spirv_begin_function(t.module, id);
    t.module->guards_loops = !function->trusted;
    for (ir_value value = 0; value < code->instructions.count; value++)
        function->values[value] = translate_instruction(&t, value);
    t.module->guards_loops = false;
    spirv_end_function(t.module);
    return id;
}
