#include "ir/ir.h"

const ir_op_info IR_OP_INFO[IR_OP_COUNT] = {
#define X(name, operand_count, operand_type, result_type, flags) \
    {#name, operand_count, IR_TYPE_##operand_type, IR_TYPE_##result_type, flags},
    IR_OPS(X)
#undef X
};

#define COPY_ARRAY(memory, array)                                                              \
    ((array).items = arena_copy(memory, (array).items, (array).count * sizeof *(array).items), \
     (array).capacity = (array).count)

ir_code ir_copy(const ir_code *code, arena *memory) {
    ir_code copy = *code;
    COPY_ARRAY(memory, copy.instructions);
    COPY_ARRAY(memory, copy.operands);
    COPY_ARRAY(memory, copy.arrays);
    for (size_t i = 0; i < copy.arrays.count; i++) {
        ir_array *array = &copy.arrays.items[i];
        if (array->table)
            array->table = arena_copy(memory, array->table, array->length * sizeof *array->table);
    }
    return copy;
}
