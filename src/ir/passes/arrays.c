/* An array that is only ever indexed by constants becomes variables. One that is filled with constants before anything
 * reads it becomes a table, which all lanes share. */
#include "ir/passes/passes.h"

typedef struct array_use {
    bool used, indexed; /* by a value that is not constant */
    bool stored, loaded, changes;
    uint32_t filled_in;   /* the run of straight-line code that holds the stores */
    uint32_t filled_till; /* the end of the branch that holds them */
    uint32_t first_variable, *table;
} array_use;

static bool is_access(ir_op op) { return op == IR_LOAD_ELEMENT || op == IR_STORE_ELEMENT; }

static array_use *find_uses(const ir_code *code, arena *memory) {
    const ir_structure structure = ir_find_structure(code, memory);
    array_use *uses = ARENA_ARRAY(memory, array_use, code->arrays.count);
    for (uint32_t i = 0, run = 0, bits; i < code->instructions.count; i++) {
        const ir_instruction *instruction = &code->instructions.items[i];
        run += ir_is_control(instruction->op);
        if (!is_access(instruction->op) || code->arrays.items[instruction->a].table)
            continue;
        array_use *use = &uses[instruction->a];
        const bool constant_index = ir_is_constant(code, ir_operands(code, i)[0], &bits);
        use->used = true;
        use->indexed |= !constant_index;
        if (instruction->op == IR_LOAD_ELEMENT) {
            use->loaded = true;
            use->changes |= use->stored && i > use->filled_till;
            continue;
        }
        use->changes |= use->loaded || (use->stored && use->filled_in != run) || !constant_index ||
                        !ir_is_constant(code, ir_operands(code, i)[1], &bits);
        use->stored = true;
        use->filled_in = run;
        use->filled_till = ir_closer_around(&structure, i);
    }
    return uses;
}

static void rewrite_access(ir_code *code, uint32_t index, const array_use *use) {
    ir_instruction *instruction = &code->instructions.items[index];
    const bool is_load = instruction->op == IR_LOAD_ELEMENT;
    if (!use->used || (use->indexed && (is_load || !use->table)))
        return;
    const ir_value *operands = ir_operands(code, index);
    const uint32_t element = code->instructions.items[operands[0]].a + instruction->b;
    const bool in_range = element < code->arrays.items[instruction->a].length;
    if (in_range && use->table)
        use->table[element] = code->instructions.items[operands[1]].a;
    if (!in_range || use->table)
        ir_erase(code, index);
    else
        *instruction = (ir_instruction){is_load ? IR_LOAD : IR_STORE, instruction->first_operand + 1,
                                        use->first_variable + element};
}

bool ir_split_arrays(ir_code *code, arena *memory) {
    if (!code->arrays.count)
        return false;
    array_use *uses = find_uses(code, memory);
    bool any = false;
    for (size_t i = 0; i < code->arrays.count; i++) {
        ir_array *array = &code->arrays.items[i];
        if (!uses[i].used || (uses[i].indexed && uses[i].changes))
            continue;
        any = true;
        uses[i].first_variable = code->variable_count;
        if (uses[i].indexed)
            array->table = uses[i].table = ARENA_ARRAY(memory, uint32_t, array->length);
        else
            code->variable_count += array->length;
    }
    for (uint32_t i = 0; any && i < code->instructions.count; i++)
        if (is_access(code->instructions.items[i].op))
            rewrite_access(code, i, &uses[code->instructions.items[i].a]);
    return any && ir_simplify(code, memory);
}
