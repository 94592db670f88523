/* Code as text, one instruction a line, as in "%7 = FMUL %5, 0x40000000". Constants stand where they are used. */
#include <stdarg.h>
#include <stdio.h>

#include "ir/ir.h"

typedef struct printer {
    arena *memory;
    ARRAY(char) text;
} printer;

PRINTF_LIKE(2) static void put(printer *out, const char *format, ...) {
    enum { LONGEST_PIECE = 96 };
    (void)ARENA_RESERVE(out->memory, out->text, out->text.count + LONGEST_PIECE);
    va_list arguments;
    va_start(arguments, format);
    out->text.count += (size_t)vsnprintf(out->text.items + out->text.count, LONGEST_PIECE, format, arguments);
    va_end(arguments);
}

static void put_immediates(printer *out, const ir_instruction *instruction) {
    const uint32_t a = instruction->a, b = instruction->b;
    switch (instruction->op) {
    case IR_LOAD:
    case IR_STORE: put(out, " v%u", a); break;
    case IR_LOAD_ELEMENT:
    case IR_STORE_ELEMENT: put(out, " a%u[%u]", a, b); break;
    case IR_UNIFORM: put(out, " b%u[%u]", a, b); break;
    case IR_BREAK: put(out, " to %%%u if", a); break;
    default:
        if (ir_is_resource_op(instruction->op))
            put(out, " t%u s%u", a, b);
        else if (b)
            put(out, " #%u.%u", a, b);
        else if (instruction->op >= IR_CONSTANT && instruction->op <= IR_EXTRACT && instruction->op != IR_DISCARD)
            put(out, " #%u", a);
    }
}

static void put_operands(printer *out, const ir_code *code, ir_value value) {
    const ir_op op = code->instructions.items[value].op;
    const char *separator = " ";
    for (uint32_t i = 0; i < IR_OP_INFO[op].operand_count; i++) {
        const ir_value operand = ir_operands(code, value)[i];
        if (operand == IR_NONE)
            continue;
        put(out, "%s", separator);
        separator = ", ";
        if (ir_is_resource_op(op))
            put(out, "%u:", i);
        uint32_t bits;
        if (ir_is_constant(code, operand, &bits))
            put(out, bits < 0x10000 ? "%u" : "0x%08x", bits);
        else
            put(out, "%%%u", operand);
    }
}

const char *ir_print(const ir_code *code, arena *memory) {
    printer out = {.memory = memory};
    int depth = 0;
    for (uint32_t i = 0; i < code->instructions.count; i++) {
        const ir_instruction *instruction = &code->instructions.items[i];
        const ir_op op = instruction->op;
        if (op == IR_CONSTANT)
            continue;
        depth -= op == IR_ELSE || op == IR_END;
        put(&out, "%*s", 2 * CLAMP(depth, 0, 32), "");
        depth += op == IR_ELSE || ir_opens_construct(op);
        if (IR_OP_INFO[op].result_type != IR_TYPE_N || op == IR_BLOCK || op == IR_LOOP)
            put(&out, "%%%u = ", i);
        put(&out, "%s", IR_OP_INFO[op].name);
        put_immediates(&out, instruction);
        put_operands(&out, code, i);
        put(&out, "\n");
    }
    return out.text.items ? out.text.items : "";
}
