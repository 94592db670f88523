/* What the files that turn IR into steps share. */
#ifndef SCRIM_CPU_SHADER_COMPILER_H
#define SCRIM_CPU_SHADER_COMPILER_H

#include "cpu/shader/analysis.h"
#include "cpu/shader/assembler.h"

typedef struct compiler {
    const linked_program *program;
    scrim_stage stage;
    analysis facts;
    assembler out;
    cpu_shader *shader;
    cpu_shader_code *code;
    place *values, *variables;
    place zero;
} compiler;

/* layout.c: gives registers to inputs, outputs and arrays, and adds the steps that clear what must start as zero. */
void cpu_lay_out(compiler *c);

/* control.c */
void cpu_compile_control(compiler *c, ir_value value);

/* expression.c: where a value is, computing it first if it was deferred. */
place cpu_value(compiler *c, ir_value value);
/* Of the operands only the last to be computed stays in the accumulator. */
void cpu_operands(compiler *c, ir_value user, place *operands);
void cpu_compute(compiler *c, ir_value value);

static inline void emit1(compiler *c, uint32_t op, place x) { assembler_emit(&c->out, op, x, NOWHERE, NOWHERE); }
static inline void emit2(compiler *c, uint32_t op, place x, place y) { assembler_emit(&c->out, op, x, y, NOWHERE); }

/* to = x op y */
static inline void emit_into(compiler *c, uint32_t to_register, uint32_t op, place x, place y) {
    emit2(c, op, x, y);
    assembler_copy(&c->out, to_register, ACCUMULATOR);
}

static inline place mask_at(const compiler *c, ir_value value) {
    return in_register(c->facts.values[value].scope->masked->mask);
}

static inline place register_place(cpu_register words) { return in_register(words * sizeof(uint32_t)); }

#endif
